"""A match as the export formats need it, read from its events."""

import re

from msgspec import Struct

from fliplog.domain.events import (
    DiscPlaced,
    MatchAnnulled,
    MatchCreated,
    MatchEnded,
    Reason,
    TurnSkipped,
)
from fliplog.protocol.envelope import read_event
from fliplog.protocol.event_lines import read_match_events
from fliplog.records.record import first_position
from fliplog.rules import Board, Mark
from fliplog.rules.notation import square_name

PlyEvent = DiscPlaced | TurnSkipped

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


class Game(Struct, frozen=True):
    """A match as the writers need it. `end` is None while it is in play."""

    match_id: str
    created_at: str
    setup: MatchCreated
    plies: list[PlyEvent]
    placements: list[DiscPlaced]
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
    def moves(self) -> str:
        return "".join([square_name(placed.row, placed.col) for placed in self.placements])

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
        board, _ = first_position(self.setup.size, self.setup.start)
        for placed in self.placements[:placements]:
            board = board.with_discs(placed.mark, ((placed.row, placed.col), *placed.flipped))
        return board


def game_of(lines: bytes) -> Game:
    """Read a match from its stored events, one on a line. Raises ValueError for no match."""
    happened = read_match_events(lines)
    if not happened or not isinstance(setup := happened[0], MatchCreated):
        raise ValueError("it does not begin with MatchCreated")
    first = read_event(lines.partition(b"\n")[0])
    plies = [each for each in happened if isinstance(each, PlyEvent)]
    return Game(
        match_id=first.stream_id,
        created_at=first.at,
        setup=setup,
        plies=plies,
        placements=[ply for ply in plies if isinstance(ply, DiscPlaced)],
        end=next((each for each in happened[-2:] if isinstance(each, MatchEnded)), None),
        annulled=isinstance(happened[-1], MatchAnnulled),
    )


def square_of(ply: PlyEvent, skip: str = "") -> str:
    return square_name(ply.row, ply.col) if isinstance(ply, DiscPlaced) else skip


def escaped(text: str, closer: str) -> str:
    """Escape a value that `closer` ends. No format can write a line break, so it is a space."""
    return _LINE_BREAK.sub(" ", text).replace("\\", "\\\\").replace(closer, f"\\{closer}")


def write_transcript(game: Game) -> str:
    size = game.setup.size
    board = game.start_text or (f"{size}x{size}" if size != 8 else "")
    remark = " # annulled" if game.annulled else ""
    return f"{board} {game.moves or '-'}{remark}\n".lstrip()
