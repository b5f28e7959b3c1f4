"""How each protocol asks a program for its move: JSON lines, GTP, NBoard and the lab's game."""

import json
import re
from typing import Annotated

import msgspec

from fliplog.domain.match.view import View
from fliplog.host.programs.errors import ProgramError, excerpt
from fliplog.host.programs.history import History, Placement
from fliplog.host.programs.process import Process
from fliplog.protocol.notes import Note, read_note
from fliplog.rules import Mark, NotationError, Square, other, parse_square
from fliplog.rules.notation import diagram

DEFAULT_DEPTH = 8
MAX_JSON_OUTPUT_BYTES = 8 << 20
"""Room for a note far past its own limit, which is then cut and costs no move."""

_JSON_LINE = re.compile(rb"^[ \t\r]*+(\S[^\n]*+)\n", re.MULTILINE)
_GTP_REPLY = re.compile(rb"^([=?])([^\n]*)\n", re.MULTILINE)
_GTP_COLOURS = {"B": "black", "W": "white"}
_NBOARD_ANSWER = re.compile(rb"^===[ \t]*+([^\s/]*+)[^\n]*\n", re.MULTILINE)
_GGF_DISCS = str.maketrans("BW.", "*O-")
_LAB_MOVE_OR_PROMPT = re.compile(
    rb"Computer places [BW] at ([^\n]{0,2})[^\n]{0,80}\n|Enter move for colou?r [BW]", re.IGNORECASE
)
_Index = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]


class _Move(msgspec.Struct, tag="move"):
    row: _Index
    col: _Index


class _Resign(msgspec.Struct, tag="resign"):
    pass


_decode_move = msgspec.json.Decoder(_Move | _Resign).decode


def _split_note(line: str) -> tuple[str, Note | None]:
    """An answer without its note, and the note.

    `json` is lenient where msgspec is not: a NaN or half a character in a note costs no move.
    """
    if '"note"' not in line:
        return line, None
    try:
        answer = json.loads(line, strict=False)
        if isinstance(answer, dict) and "note" in answer:
            note = read_note(answer.pop("note"))
            return json.dumps(answer), note
    except (ValueError, RecursionError):
        pass  # Reading the move will say what is wrong.
    return line, None


class JsonLines:
    """The jsonl protocol: a view in, an action out. `said` and `note` are of the latest answer."""

    def __init__(self, process: Process) -> None:
        self._process = process
        process.max_output_bytes = MAX_JSON_OUTPUT_BYTES
        self._asked_twice = False
        self.said = ""
        self.note: Note | None = None

    async def choose(self, view: View, rejected: ProgramError | None = None) -> Square | None:
        """The program's square, legal or not; None if it resigns.

        The reason why its last answer was `rejected` goes in one more key of the view.
        """
        self.said, self.note = "", None
        question: object = view
        if rejected:
            why = {"kind": rejected.kind, "message": f"You {rejected}."}
            question = {**msgspec.to_builtins(view), "rejected": why}
            self._asked_twice = True
        if self._asked_twice:
            # A bad answer may have had more lines, which would put it out of step for good.
            self._process.discard_output()
        self._process.send_line(msgspec.json.encode(question))
        line = (await self._process.expect(_JSON_LINE))[1].strip().removeprefix(b"\xef\xbb\xbf")
        self.said, self.note = _split_note(line.decode(errors="replace"))
        try:
            action = _decode_move(self.said)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ProgramError(
                "unreadable",
                f"answered `{excerpt(self.said)}` ({excerpt(str(error))});"
                ' an answer is {"type":"move","row":2,"col":3} or {"type":"resign"},'
                " and all else belongs on standard error",
                self.said,
            ) from None
        return Square(action.row, action.col) if isinstance(action, _Move) else None


class Gtp:
    """GTP, in the part that Reversi engines agree on: no ids, no passes, lower-case colours.

    It sends only the moves that the engine lacks, or else starts over.
    """

    def __init__(self, process: Process) -> None:
        self._process = process
        self._size = 0
        self._sent_moves: list[Placement] = []

    async def choose(self, history: History) -> Square | None:
        """The engine's square, legal or not; None if it resigns."""
        if history.is_set_up:
            raise ProgramError("not_started", "speaks GTP, which cannot take a set-up position")
        size, mark, moves = history.board.size, history.to_move, list(history.moves)
        if size != self._size or moves[: len(self._sent_moves)] != self._sent_moves:
            await self.greet(size)
        for move in moves[len(self._sent_moves) :]:
            await self._ask(f"play {_GTP_COLOURS[move.mark]} {move.square}")
            self._sent_moves.append(move)
        answer = await self._ask(f"genmove {_GTP_COLOURS[mark]}")
        if answer.lower() == "resign":
            return None
        square = _read_square(answer)
        self._sent_moves.append(Placement(mark, square))
        return square

    async def greet(self, size: int) -> None:
        """Set up an empty board."""
        await self._ask(f"boardsize {size}")
        await self._ask("clear_board")
        self._size, self._sent_moves = size, []

    async def _ask(self, command: str) -> str:
        self._process.send_line(command.encode())
        reply = await self._process.expect(_GTP_REPLY)
        text = reply[2].decode(errors="replace").strip()
        if reply[1] == b"?":
            raise ProgramError(
                "unreadable" if self._size else "not_started",
                f"refused `{command}`: {excerpt(text)}",
                text,
            )
        return text


def _read_square(answer: str) -> Square:
    """Read an engine's move. It is asked only when it has one, so a pass is illegal."""
    if answer.lower() in ("pa", "pass"):
        raise ProgramError("illegal_move", "passed, though it has a legal move", answer)
    try:
        return parse_square(answer)
    except NotationError:
        what = f"answered `{excerpt(answer)}`, which is not a square such as d3"
        raise ProgramError("unreadable", what, answer) from None


class NBoard:
    """NBoard 2. The whole game goes with each question, so an engine is never out of step."""

    def __init__(self, process: Process, depth: int = DEFAULT_DEPTH) -> None:
        self._process = process
        self._pings = 0
        process.send_line(b"nboard 2")
        process.send_line(b"set depth %d" % depth)

    async def choose(self, history: History) -> Square:
        """The engine's square, legal or not."""
        if history.board.size != 8:
            raise ProgramError("not_started", "speaks NBoard, which is for size 8 only")
        self._process.send_line(f"set game {_ggf(history)}".encode())
        # All that comes before the pong is about an earlier position.
        await self.ping()
        self._process.send_line(b"go")
        answer = await self._process.expect(_NBOARD_ANSWER)
        return _read_square(answer[1].decode(errors="replace"))

    async def ping(self) -> None:
        """Wait until the engine has dealt with all that it was told."""
        self._pings += 1
        self._process.send_line(b"ping %d" % self._pings)
        await self._process.expect(re.compile(rb"^pong %d\s" % self._pings, re.MULTILINE))


def _ggf(history: History) -> str:
    due, plies = history.first, []
    for mark, square in history.moves:
        if mark != due:
            plies.append(f"{due}[PA]")
        plies.append(f"{mark}[{str(square).upper()}]")
        due = other(mark)
    if history.to_move != due:
        plies.append(f"{due}[PA]")
    start = " ".join([*diagram(history.start), history.first]).translate(_GGF_DISCS)
    heading = "GM[Othello]PC[Fliplog]PB[black]PW[white]RE[?]TI[15:00]TY[8]"
    return f"(;{heading}BO[8 {start}]{''.join(plies)};)"


class Lab:
    """The protocol of a first-year lab's text game, in which the host types the human's moves.

    The process is on a terminal: on a pipe, C would hold its output back. We type ahead of the
    prompts, since not every C library shows one that has no newline.
    """

    def __init__(self, process: Process) -> None:
        self._process = process
        self._begun = False
        self._seen = 0
        self._typed_ahead = 0
        self._announced = ""

    async def choose(self, history: History) -> Square:
        """The program's square, legal or not. Mid-game, it must first repeat its own moves."""
        if history.opening or history.is_set_up:
            what = "an opening" if history.opening else "a set-up position"
            raise ProgramError(
                "not_started",
                f"speaks the lab protocol, which cannot take {what}: it always plays from the"
                " first move. Create the match without one, or link makeMove with"
                " examples/c/main.c and use the jsonl protocol",
            )
        if not self._begun:
            self._process.send_line(b"%d" % history.board.size)
            self._process.send_line(history.to_move.encode())
            self._begun = True
        for move in history.moves[self._seen :]:
            await self._catch_up(move, history.to_move)
        square = await self._its_move()
        self._check_sides(history, square)
        self._seen = len(history.moves) + 1
        return square

    async def _catch_up(self, move: Placement, its_mark: Mark) -> None:
        if move.mark != its_mark:
            self._process.send_line(_letters(move.square).encode())
            self._typed_ahead += 1
        elif (square := await self._its_move()) != move.square:
            raise ProgramError(
                "not_started",
                f"cannot resume the match: the lab protocol cannot tell it its own moves, and it"
                f" chose {_letters(square)} where the match has {_letters(move.square)}",
            )

    def _check_sides(self, history: History, square: Square) -> None:
        """Refuse a move from a game that the program is playing by itself."""
        if self._typed_ahead and self._process.has_unread_input():
            sign = "it moved again without reading the opponent's move"
        elif f"places {other(history.to_move)}".lower() in self._announced.lower() and (
            not history.board.flips(history.to_move, square)
        ):
            sign = f"it moved for {other(history.to_move)}, though it was given {history.to_move}"
        else:
            return
        what = f"plays both sides: {sign}. It must ask for each move of its opponent"
        raise ProgramError("unreadable", what, self._announced)

    async def _its_move(self) -> Square:
        while (found := await self._process.expect(_LAB_MOVE_OR_PROMPT))[1] is None:
            self._typed_ahead -= 1
            if self._typed_ahead < 0:
                raise ProgramError("illegal_move", "asked for the opponent's move on its own turn")
        letters, self._announced = found[1], found[0].decode(errors="replace").strip()
        if len(letters) != 2:
            raise ProgramError("unreadable", "named no square; ba is row 1, col 0", self._announced)
        return Square(letters[0] - ord("a"), letters[1] - ord("a"))


def _letters(square: Square) -> str:
    return "".join(chr(ord("a") + index) for index in square)
