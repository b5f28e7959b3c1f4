"""A match as the export formats need it, read from its events."""

import re
from collections.abc import Sequence

from msgspec import Struct

from fliplog.domain.events import (
    DiscPlaced,
    Event,
    MatchAnnulled,
    MatchCreated,
    MatchEnded,
    Reason,
    TurnSkipped,
)
from fliplog.domain.match.state import begin
from fliplog.protocol.envelope import Envelope
from fliplog.rules import Board, Mark, transcript

PlyEvent = DiscPlaced | TurnSkipped

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


class Game(Struct, frozen=True):
    """A match as the writers need it. `end` is None while it is in play."""

    match_id: str
    created_at: str
    setup: MatchCreated
    plies: list[PlyEvent]
    end: MatchEnded | None
    annulled: bool
    tournament_name: str | None = None

    def name(self, mark: Mark) -> str:
        seat = self.setup.seats[mark]
        return seat.agent_id or seat.name or ""

    @property
    def imported(self) -> bool:
        return self.setup.origin.kind == "import"

    @property
    def details(self) -> dict[str, str]:
        """The game's details. An import keeps its source's, so that a re-import is detected."""
        if self.imported:
            return self.setup.origin.details
        details = {"site": "Fliplog", "date": self.created_at[:10], "gameId": self.match_id}
        if event := self.tournament_name or self.setup.origin.tournament_id:
            details["event"] = event
        return details

    @property
    def placements(self) -> list[DiscPlaced]:
        return [ply for ply in self.plies if isinstance(ply, DiscPlaced)]

    @property
    def moves(self) -> str:
        return transcript((placed.row, placed.col) for placed in self.placements)

    @property
    def first_mover(self) -> Mark:
        return self.setup.start.to_move if self.setup.start else "B"

    @property
    def start_text(self) -> str:
        """A set-up position's rows and first mover; empty for the usual one."""
        start = self.setup.start
        return f"{'/'.join(start.board)} {start.to_move}" if start else ""

    @property
    def early_reason(self) -> Reason | None:
        """Why the match ended, where its moves do not show it."""
        return self.end.reason if self.end and self.end.reason != "completed" else None

    @property
    def winner(self) -> Mark | None:
        return self.end.winner_mark if self.end else None

    @property
    def drawn(self) -> bool:
        return bool(self.end) and not self.winner and self.early_reason in (None, "agreement")

    @property
    def margin(self) -> int | None:
        """Black's lead in a game played out. As in tournaments, empty squares are the winner's."""
        if not self.end or self.early_reason:
            return None
        black, white = self.end.piece_counts["B"], self.end.piece_counts["W"]
        empty = self.setup.size**2 - black - white
        return black - white + {"B": empty, "W": -empty, None: 0}[self.winner]

    def board(self, placements: int | None = None) -> Board:
        """The position after so many placements, or after all."""
        board = begin(self.setup).board
        for placed in self.placements[:placements]:
            board = board.with_discs(placed.mark, ((placed.row, placed.col), *placed.flipped))
        return board


def game_of(events: Sequence[Envelope[Event]]) -> Game:
    """Read a match from its events. Raises ValueError for a stream that is no match."""
    if not events or not isinstance(setup := events[0].data, MatchCreated):
        raise ValueError("it does not begin with MatchCreated")
    happened = [event.data for event in events]
    return Game(
        match_id=events[0].stream_id,
        created_at=events[0].at,
        setup=setup,
        plies=[each for each in happened if isinstance(each, PlyEvent)],
        end=next((each for each in happened[-2:] if isinstance(each, MatchEnded)), None),
        annulled=isinstance(happened[-1], MatchAnnulled),
    )


def square_of(ply: PlyEvent, skip: str = "") -> str:
    return transcript([(ply.row, ply.col)]) if isinstance(ply, DiscPlaced) else skip


def escaped(text: str, closer: str) -> str:
    """Escape a value that `closer` ends. No format can write a line break, so it is a space."""
    return _LINE_BREAK.sub(" ", text).replace("\\", "\\\\").replace(closer, f"\\{closer}")


def write_transcript(game: Game) -> str:
    size = game.setup.size
    board = game.start_text or (f"{size}x{size}" if size != 8 else "")
    remark = " # annulled" if game.annulled else ""
    return f"{board} {game.moves or '-'}{remark}\n".lstrip()
