"""`fliplog gtp`: a house bot as an engine, on any size, with passes sent or left out."""

import re
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from inspect import signature
from typing import Annotated, BinaryIO

import typer

from fliplog.display.terminal import note
from fliplog.engine import bots
from fliplog.engine.endgame import count_empties, solve_in_python
from fliplog.rules import SIZES, Board, Mark, NotationError, Square, other, parse_square
from fliplog.rules.notation import diagram
from fliplog.rules.squares import COLOURS, MARKS

MAX_LINE_LENGTH = 4096
_MARKS: dict[str, Mark] = {"b": "B", "black": "B", "w": "W", "white": "W"}
_NUMBER = re.compile(r"-?[0-9]{1,9}(\.[0-9]{0,9})?")
_MAX_UNDO_STEPS = 2 * SIZES[-1] ** 2


def gtp(
    bot: Annotated[str, typer.Option(metavar="NAME", help="The house bot to play.")] = "master",
    think_ms: Annotated[
        int, typer.Option(min=1, max=3_600_000, metavar="N", help="The time limit for a move.")
    ] = 1000,
) -> None:
    """Speak the Go Text Protocol on stdin and stdout, so that any program can use a house bot."""
    if bot not in bots.BOTS:
        raise typer.BadParameter(f"choose from {', '.join(bots.BOTS)}", param_hint="--bot")
    for reply in GtpEngine(bot, think_ms, note).replies(sys.stdin.buffer):
        print(reply, end="\n\n", flush=True)


class _RefusedError(Exception):
    """A refused command. The message begins with GTP's own words for the failure."""


class GtpEngine:
    """A house bot behind GTP. A refused command changes nothing; `say` hears of compiling."""

    def __init__(self, bot: str, think_ms: int, say: Callable[[str], object]) -> None:
        self._has_quit = False
        self._bot, self._think_ms, self._say = bot, think_ms, say
        self._board = Board.start()
        self._turn: Mark = "B"
        self._history: list[tuple[Board, Mark]] = []
        self._allowed_ms: dict[Mark, float] = {}
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: f"Fliplog {bot}",
            "version": lambda: version("fliplog"),
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": self._quit,
            "list_games": lambda: "Othello",
            "set_game": _set_game,
            "boardsize": self._boardsize,
            "clear_board": lambda: self._begin(self._board.size),
            "komi": _komi,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": lambda colour: str(self._choose(_mark(colour)) or "pass"),
            "undo": self._undo,
            "time_settings": self._time_settings,
            "time_left": self._time_left,
            "showboard": self._showboard,
            "final_score": self._final_score,
        }

    def replies(self, source: BinaryIO) -> Iterator[str]:
        """Answer each line of a stream, until it ends or says quit."""
        while not self._has_quit and (line := source.readline(MAX_LINE_LENGTH + 1)):
            if len(line) > MAX_LINE_LENGTH:
                while line and not line.endswith(b"\n"):
                    line = source.readline(MAX_LINE_LENGTH)
                yield f"? the line is longer than {MAX_LINE_LENGTH} bytes"
            elif reply := self.answer(line.decode("utf-8-sig", "replace")):
                yield reply

    def answer(self, line: str) -> str | None:
        """The reply, without its closing empty line; None for a blank line or a comment."""
        words = line.partition("#")[0].lower().split()
        if not words:
            return None
        number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
        name, *arguments = words or [""]
        try:
            if not (command := self._commands.get(name)):
                raise _RefusedError("unknown command")
            if len(arguments) != len(expected := signature(command).parameters):
                raise _RefusedError(f"syntax error: write {' '.join([name, *expected])}")
            return f"={number} {command(*arguments) or ''}"
        except _RefusedError as refusal:
            return f"?{number} {refusal}"

    def think_ms(self, mark: Mark) -> int:
        """The time for a move of this side, which the controller's clock may shorten."""
        return int(min(self._think_ms, self._allowed_ms.get(mark, self._think_ms)))

    def _quit(self) -> None:
        self._has_quit = True

    def _boardsize(self, size: str) -> None:
        if _number(size) not in SIZES:
            raise _RefusedError("unacceptable size")
        self._begin(int(_number(size)))

    def _begin(self, size: int) -> None:
        self._board, self._turn, self._history = Board.start(size), "B", []
        # Now, since the controller starts its clock with the first genmove.
        bots.prepare(self._bot, size, self._say)

    def _play(self, colour: str, vertex: str) -> None:
        mark, square = _mark(colour), _square(vertex)
        self._check_turn(mark)
        if square and not self._board.flips(mark, square):
            raise _RefusedError("illegal move")
        if not square and self._board.can_move(mark):
            raise _RefusedError(f"illegal move: {COLOURS[mark]} can move, so cannot pass")
        self._advance(mark, square)

    def _genmove(self, colour: str) -> str:
        mark = _mark(colour)
        square = self._choose(mark)
        self._advance(mark, square)
        return str(square or "pass")

    def _choose(self, mark: Mark) -> Square | None:
        self._check_turn(mark)
        if not self._board.can_move(mark):
            return None
        bots.prepare(self._bot, self._board.size, self._say)
        return bots.choose_move(self._bot, self._board, mark, self.think_ms(mark))

    def _check_turn(self, mark: Mark) -> None:
        if mark != self._turn and self._board.can_move(self._turn):
            raise _RefusedError(f"illegal move: it is {COLOURS[self._turn]}'s turn")

    def _advance(self, mark: Mark, square: Square | None) -> None:
        self._history = [*self._history[-_MAX_UNDO_STEPS:], (self._board, self._turn)]
        self._board = self._board.play(mark, square) if square else self._board
        self._turn = other(mark)

    def _undo(self) -> None:
        if not self._history:
            raise _RefusedError("cannot undo")
        self._board, self._turn = self._history.pop()

    def _time_settings(self, main_time: str, byo_yomi_time: str, byo_yomi_stones: str) -> None:
        main, extra, stones = map(_number, (main_time, byo_yomi_time, byo_yomi_stones))
        each_s = main / (self._board.size**2 / 2) + (extra / stones if stones > 0 else 0)
        # GTP spells "no limit" as a period with no stones; controllers also send all zeros.
        unlimited = (extra > 0 and stones <= 0) or each_s <= 0
        self._allowed_ms = {} if unlimited else dict.fromkeys(MARKS, 1000 * each_s)

    def _time_left(self, colour: str, seconds: str, stones: str) -> None:
        moves = max(0, _number(stones)) or count_empties(self._board) / 2 + 2
        self._allowed_ms[_mark(colour)] = 1000 * max(0, _number(seconds)) / moves

    def _showboard(self) -> str:
        letters = " ".join(chr(ord("a") + col) for col in range(self._board.size))
        rows = (f"{n:2} {' '.join(row)}" for n, row in enumerate(diagram(self._board), 1))
        return "\n".join(["", f"   {letters}", *rows])

    def _final_score(self) -> str:
        if self._board.next_to_move("B"):
            raise _RefusedError("cannot score: the game is not over")
        lead = solve_in_python(self._board, "B").score
        return f"{'B' if lead > 0 else 'W'}+{abs(lead)}" if lead else "0"


def _set_game(game: str) -> None:
    if game not in ("othello", "reversi"):
        raise _RefusedError("unsupported game")


def _komi(komi: str) -> None:
    """Ignore komi, which controllers made for Go send although Reversi has none."""
    _number(komi)


def _mark(colour: str) -> Mark:
    if colour not in _MARKS:
        raise _RefusedError("syntax error: a colour is black or white")
    return _MARKS[colour]


def _square(vertex: str) -> Square | None:
    try:
        return None if vertex in ("pass", "pa", "ps") else parse_square(vertex)
    except NotationError:
        raise _RefusedError("syntax error: a move is a square such as d3, or pass") from None


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text):
        raise _RefusedError("syntax error: a number is expected")
    return float(text)
