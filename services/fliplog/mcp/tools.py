"""The tools that a model calls. A tool's docstring is the description that the model reads."""

from contextlib import suppress
from typing import Annotated

from lru import LRU
from pydantic import Field, SkipValidation

from fliplog.client.session import SeekReport, Session
from fliplog.display.terminal import json_line
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.clock import DEFAULT_CLOCK, Clock
from fliplog.errors import UsageError
from fliplog.mcp import wording
from fliplog.protocol.notes import FaultReport, Note, read_note
from fliplog.rules import Mark, NotationError, Square, parse_square

WAIT_SECONDS = 25
MAX_LISTED = 20
MAX_REMEMBERED_TURNS = 10_000
_ILLEGAL = ("off_board", "occupied", "no_flips")

MatchId = Annotated[
    str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$", description="The match's whole id.")
]
Wait = Annotated[int, Field(ge=0, le=WAIT_SECONDS, description="The longest time to wait.")]

# The SDK does not check these: an unreadable move is to be counted, and a note never fails a move.
SquareName = Annotated[str | None, SkipValidation, Field(description="A legal move, such as d3.")]
RowOrCol = Annotated[int | None, SkipValidation, Field(description="From 0, in place of `square`.")]
Reasoning = Annotated[
    str, SkipValidation, Field(description="Why you chose this move. It is kept beside the move.")
]
Numbers = Annotated[
    dict[str, float] | None,
    SkipValidation,
    Field(description="Figures to keep with it, such as eval: the lead in discs that you expect."),
]
Public = Annotated[
    bool, SkipValidation, Field(description="Let anyone read both, once the match is over.")
]


class Tools:
    """One agent's tools. Each description of a match ends with what to do next."""

    def __init__(
        self, session: Session, clock: Clock = DEFAULT_CLOCK, hide_legal_moves: bool = False
    ) -> None:
        self._session, self._clock, self._hide_legal_moves = session, clock, hide_legal_moves
        self._answered: LRU[tuple[str, int], None] = LRU(MAX_REMEMBERED_TURNS)
        self._seeks: dict[tuple[str | None, int, Mark | None], SeekReport] = {}

    async def read_rules(self) -> str:
        """The rules of Reversi, and how squares are named."""
        return wording.RULES

    async def list_games(self) -> str:
        """Whom you can play, who is seeking a match, and which matches wait for your move."""
        lines = [f"House bots, which start_match seats at once: {', '.join(HOUSE_BOTS)}."]
        me = self._session.agent_id
        seeks = [
            seek
            for seek in await self._session.open_seeks()
            if seek.agent_id != me and seek.opponent in (None, me) and seek.clock == self._clock
        ]
        for seek in seeks[:MAX_LISTED]:
            terms = json_line({"opponent": seek.agent_id, "size": seek.size})
            lines.append(f"{seek.agent_id} seeks a match. To join, call start_match with {terms}.")
        turns = await self._session.turns(0)
        for turn in turns[:MAX_LISTED]:
            lines.append(f"It is your turn in match {turn.match_id}. Call view_match.")
        if not seeks and not turns:
            lines.append("No one seeks a match with you, and no match waits for your move.")
        return "\n".join(lines)

    async def start_match(
        self,
        opponent: Annotated[
            str | None,
            Field(max_length=64, description=f"{', '.join(HOUSE_BOTS)}, or another agent's id."),
        ] = None,
        size: Annotated[int, Field(ge=4, le=26, multiple_of=2)] = 8,
        mark: Annotated[Mark | None, Field(description="B moves first.")] = None,
        wait_seconds: Wait = WAIT_SECONDS,
    ) -> str:
        """Start or join a match. A house bot (random is the weakest) accepts at once.

        Any other agent must seek you too. With no opponent, you meet anyone who seeks that size.
        While no one has come, calling again with the same arguments keeps the same seek.
        """
        await self._session.check_key()
        terms = (opponent, size, mark)
        if terms not in self._seeks:
            self._seeks[terms] = await self._session.seek(opponent, size, mark, self._clock)
        seek = await self._session.wait_for_seek(self._seeks[terms].seek_id, wait_seconds)
        if seek.status == "open":
            return (
                "No one has accepted yet. To go on waiting, call start_match again with the same "
                "arguments. To stop, call cancel_seeks. To play at once, name a house bot."
            )
        self._seeks.pop(terms, None)
        if seek.match_id is None:
            return f"No one came, and the seek is {seek.status}. Call start_match for a new one."
        return await self._show(seek.match_id, 0)

    async def cancel_seeks(self) -> str:
        """Withdraw each request of start_match that no one has accepted yet."""
        lines = ["You have no open seek now."]
        for terms, seek in list(self._seeks.items()):
            # A refusal means that the seek has made its match, which the next look shows.
            with suppress(UsageError):
                await self._session.cancel_seek(seek.seek_id)
            if match_id := (await self._session.wait_for_seek(seek.seek_id, 0)).match_id:
                lines.append(f"One had already made match {match_id}. Call view_match.")
            self._seeks.pop(terms, None)
        return "\n".join(lines)

    async def wait_for_turn(
        self, match_id: MatchId | None = None, wait_seconds: Wait = WAIT_SECONDS
    ) -> str:
        """Wait until it is your turn or the match is over, and show the board.

        Without a match_id, wait for your turn in any match, such as one that an operator made.
        """
        if match_id:
            return await self._show(match_id, wait_seconds)
        for turn in await self._session.turns(wait_seconds):
            return wording.describe(
                turn.match_id, turn.view, turn.result, turn.deadline, self._hide_legal_moves
            )
        return "No match waits for your move. Call wait_for_turn again, or start_match."

    async def view_match(self, match_id: MatchId) -> str:
        """Show a match of yours as it stands: the whole view as JSON, and the board as text."""
        return await self._show(match_id, 0, with_json=True)

    async def make_move(
        self,
        match_id: MatchId,
        turn_number: Annotated[
            int, Field(ge=0, description="The turn_number shown with the board that you answer.")
        ],
        square: SquareName = None,
        row: RowOrCol = None,
        col: RowOrCol = None,
        wait_seconds: Wait = WAIT_SECONDS,
        reasoning: Reasoning = "",
        numbers: Numbers = None,
        public: Public = False,
    ) -> str:
        """Place a disc, wait for the opponent's reply, and show the new board.

        Give `square`, or `row` and `col`. Repeating a call never moves twice. An illegal move is
        rejected with the reason. Your opponent cannot read `reasoning` or `numbers` during play.
        """
        note = read_note({"text": reasoning, "numbers": numbers, "public": public})
        try:
            chosen = _chosen(square, row, col)
        except NotationError as error:
            given = {"square": square, "row": row, "col": col}
            said = repr({name: value for name, value in given.items() if value is not None})
            fault = FaultReport("unreadable", said=said, message=f"{error}.")
            self._session.note(match_id, turn_number, note, fault)
            raise await self._rejection(match_id, "malformed", f"{error}.") from None
        move = {"type": "move", "row": chosen.row, "col": chosen.col}
        receipt = await self._session.act(match_id, move, turn_number)
        self._send_note(match_id, turn_number, note, receipt.code)
        if receipt.code:
            raise await self._rejection(match_id, receipt.code, receipt.message)
        return f"You played {chosen}.\n{await self._show(match_id, wait_seconds)}"

    async def resign(self, match_id: MatchId) -> str:
        """Give up a match, and lose it. This cannot be undone."""
        receipt = await self._session.act(match_id, {"type": "resign"}, None)
        if receipt.code:
            raise await self._rejection(match_id, receipt.code, receipt.message)
        return await self._show(match_id, 0)

    def _send_note(
        self, match_id: str, turn_number: int, note: Note | None, code: str | None
    ) -> None:
        """Keep the note of each try, but not again for a call repeated after its move was made."""
        if code in _ILLEGAL:
            self._session.note(match_id, turn_number, note)
        elif code is None or (match_id, turn_number) not in self._answered:
            self._answered[match_id, turn_number] = None
            self._session.note(match_id, turn_number, note)

    async def _rejection(self, match_id: str, code: str, message: str | None) -> UsageError:
        cause = wording.rejection(code, message or "", self._hide_legal_moves)
        return UsageError(f"{cause}\n{await self._show(match_id, 0)}")

    async def _show(self, match_id: str, wait: int, with_json: bool = False) -> str:
        turns = await self._session.turns(wait, match_id)
        view = turns[0].view if turns else await self._session.view(match_id)
        if not turns and view.current_player is None:  # It ended between the two looks.
            return await self._show(match_id, 1, with_json)
        result, deadline = (turns[0].result, turns[0].deadline) if turns else (None, None)
        text = wording.describe(match_id, view, result, deadline, self._hide_legal_moves)
        if with_json:
            return f"{wording.view_json(view, self._hide_legal_moves)}\n\n{text}"
        return text


def _chosen(square: object, row: object, col: object) -> Square:
    if any(type(line) is not int for line in (row, col) if line is not None):
        raise NotationError("row and col are whole numbers")
    if square is None and isinstance(row, int) and isinstance(col, int):
        return Square(row, col)
    if not isinstance(square, str):
        raise NotationError("give a square such as d3, or both row and col")
    chosen = parse_square(square)
    if row not in (None, chosen.row) or col not in (None, chosen.col):
        raise NotationError(f"{chosen} is row {chosen.row}, col {chosen.col}; give only one form")
    return chosen
