"""Standings, the leaderboard and agents' figures as CSV. The headings are their JSON's keys."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import fields

from fliplog.features.leaderboard.ranking import Leader, Leaderboard
from fliplog.features.stats.figures import AgentStats, Tally
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.features.tournaments.standings.table import Standing
from fliplog.records.writing.tables import csv_line


def standings_csv(
    summary: TournamentReport, extra_columns: Mapping[str, Mapping[str, object]] | None = None
) -> str:
    header, rows = standings_table(summary, extra_columns)
    return as_csv(header, *rows.values())


def standings_table(
    summary: TournamentReport, extra_columns: Mapping[str, Mapping[str, object]] | None
) -> tuple[list[str], dict[str, list[object]]]:
    """A row for every entrant. After its own figures come its qualifying points and cross-table.

    `extra_columns` has further cells by agent id. An id that is no entrant's gets only those.
    The last columns tell of struck matches and disqualifications, if there are any.
    """
    extra_columns = dict(extra_columns or {})
    added = list(dict.fromkeys(key for cells in extra_columns.values() for key in cells))
    for heading, column in _history_columns(summary):
        added.append(heading)
        for name, cell in column.items():
            extra_columns[name] = {**extra_columns.get(name, {}), heading: cell}
    nested = ("against", "qualifying", "disqualified")
    plain = [f.encode_name for f in fields(Standing) if f.name not in nested]
    bots = summary.qualify_against
    main_stage = [row.agent_id for row in summary.standings if row.qualified]

    def cells(row: Standing) -> list[object]:
        own = to_builtins(row)
        return [
            *map(own.get, plain),
            *map(row.qualifying.get, bots),
            *map(row.against.get, main_stage),
        ]

    header = [
        *plain,
        *(f"qualifying:{bot}" for bot in bots),
        *(f"vs:{name}" for name in main_stage),
    ]
    rows = {row.agent_id: cells(row) for row in summary.standings}
    for name in extra_columns:
        rows.setdefault(name, [{"agentId": name, "qualified": False}.get(key) for key in header])
    for name, row in rows.items():
        row += map(extra_columns.get(name, {}).get, added)
    return [*header, *added], rows


def _history_columns(summary: TournamentReport) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Each heading that the tournament's history calls for, with its cells by entrant."""
    struck = [game for change in summary.history for game in change.games if game.fate != "stands"]
    if struck:
        replayed = [game for game in struck if game.fate == "replayed"]
        for heading, games in (("struckOut", struck), ("replayed", replayed)):
            counts = Counter(name for game in games for name in (game.black, game.white))
            yield heading, {row.agent_id: counts[row.agent_id] for row in summary.standings}
    if reasons := {row.agent_id: row.disqualified for row in summary.standings if row.disqualified}:
        yield "disqualified", reasons


def leaderboard_csv(board: Leaderboard) -> str:
    header = [f.encode_name for f in fields(Leader)]
    return as_csv(header, *(to_builtins(agent).values() for agent in board.agents))


def agent_stats_csv(found: Sequence[AgentStats]) -> str:
    """A row for each agent. Nested keys are joined by dots. Columns keep their places."""
    rows = [dict(_flattened(to_builtins(stats))) for stats in found]
    fixed = dict(_flattened(to_builtins(Tally("").stats(None, complete=True))))
    header = [key for key in fixed if key not in ("analysis", "walkovers")]
    header += dict.fromkeys(key for row in rows for key in row if key.startswith("analysis."))
    header += sorted({key for row in rows for key in row if key.startswith("numbers.")})
    header.append("walkovers")
    return as_csv(header, *(map(row.get, header) for row in rows))


def _flattened(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def as_csv(*rows: Iterable[object]) -> str:
    return "".join(csv_line(map(_cell, row)) for row in rows)


def _cell(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
