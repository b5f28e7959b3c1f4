"""Standings and the leaderboard as CSV. The headings are the keys of their JSON."""

from collections.abc import Iterator

from msgspec import to_builtins
from msgspec.structs import fields

from fliplog.domain.tournament.schedule import QUALIFYING_BOTS
from fliplog.records.writing.spreadsheet import csv_line
from fliplog.standings.leaderboard import Leader, Leaderboard
from fliplog.standings.report import TournamentReport
from fliplog.standings.table import Standing


def standings_csv(shown: TournamentReport) -> str:
    """A row for every entrant. After its own figures come its qualifying points and cross-table."""
    plain = [f.encode_name for f in fields(Standing) if f.name not in ("against", "qualifying")]
    bots = QUALIFYING_BOTS if shown.qualify else ()
    ring = [row.agent_id for row in shown.standings if row.qualified]

    def rows() -> Iterator[list[object]]:
        yield [*plain, *(f"qualifying:{bot}" for bot in bots), *(f"vs:{name}" for name in ring)]
        for row in shown.standings:
            own = to_builtins(row)
            yield [
                *map(own.get, plain),
                *map(row.qualifying.get, bots),
                *map(row.against.get, ring),
            ]

    return "".join(csv_line(map(_cell, row)) for row in rows())


def leaderboard_csv(board: Leaderboard) -> str:
    rows = [
        [f.encode_name for f in fields(Leader)],
        *(to_builtins(a).values() for a in board.agents),
    ]
    return "".join(csv_line(map(_cell, row)) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return int(value) if isinstance(value, float) and value.is_integer() else value
