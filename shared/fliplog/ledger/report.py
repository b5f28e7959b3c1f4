"""One match as `match show` and the gateway report it, from the log."""

from msgspec.structs import asdict

from fliplog.domain.clock import Clock
from fliplog.domain.match import Match
from fliplog.ledger.project import match_row
from fliplog.ledger.stream import Stream
from fliplog.rules import Mark
from fliplog.store.directory import MatchSummary, summary


class MatchReport(MatchSummary, frozen=True):
    """`board` has a string of `B`, `W` and `.` for each row."""

    board: list[str]
    current_player: str | None
    clock: Clock | None
    banks_ms: dict[Mark, int] | None
    max_illegal_moves: int | None


def report(match_id: str, stream: Stream, match: Match) -> MatchReport:
    row, clock = match_row(match_id, 0, stream, match), match.setup.clock
    return MatchReport(
        **asdict(summary(row)),
        board=row.board.split("/"),
        current_player=match.players[match.to_move] if match.to_move else None,
        clock=clock,
        banks_ms=match.banks_ms if clock and clock.initial_ms else None,
        max_illegal_moves=match.setup.max_illegal_moves,
    )
