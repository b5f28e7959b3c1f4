"""`fliplog agent stats`: each agent's results, times, faults and numbers."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from msgspec.structs import astuple, replace
from rich.progress import MofNCompleteColumn, Progress

from fliplog.cli import options
from fliplog.cli.running import on_database
from fliplog.display.terminal import console, note, print_json, print_table
from fliplog.features.database import Database
from fliplog.features.matches.replay import replay
from fliplog.features.spreadsheets import agent_stats_csv
from fliplog.features.stats.figures import AgentStats, BadAnswers, Results, figure
from fliplog.features.stats.reading import CountedStats, read_many_stats
from fliplog.store.contract import Store


def stats(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="The agents to show. By default, every agent that has a match.",
        ),
    ] = None,
    tournament: options.Tournament = None,
    analyze: Annotated[
        bool,
        typer.Option(
            "--analyze",
            help="Add the discs lost and the blunders. This takes seconds for each match.",
        ),
    ] = False,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
) -> None:
    """Show agents' results, thinking times, faults, and the numbers in their notes."""
    style = options.style_of(as_json, as_csv)

    async def read(database: Database) -> list[AgentStats]:
        counted = await read_many_stats(database, names or [], tournament)
        return await _analyzed(database.store, counted) if analyze else [c.stats for c in counted]

    found = on_database(read)
    if style == "json":
        print_json(found)
    elif style == "csv":
        print(agent_stats_csv(found), end="")
    elif found:
        _print_tables(found)
    else:
        note("No agent has a match yet.")


async def _analyzed(store: Store, counted: Sequence[CountedStats]) -> list[AgentStats]:
    """Add each agent's quality of play. A match between two of them is analysed once."""
    # The engine is slow to load, and the other commands of `agent` do without it.
    from fliplog.features.stats.move_quality import MoveJudge

    judge, out = MoveJudge(note), console(stderr=True)
    match_ids = dict.fromkeys(match_id for each in counted for match_id in each.match_ids)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=out, transient=True, disable=not out.is_terminal) as bar:
        for match_id in bar.track(match_ids, description="Analysing"):
            judge.add(await replay(store, match_id))
    return [replace(each.stats, analysis=judge.quality(each.stats.agent_id)) for each in counted]


def _print_tables(found: Sequence[AgentStats]) -> None:
    tables = {
        ("AGENT", "MATCHES", "BLACK W-D-L", "WHITE W-D-L", "WALKOVERS", "LEFT OUT"): _results,
        ("AGENT", "TURNS", "ILLEGAL", "UNREADABLE", "MEAN MS", "MEDIAN MS", "SLOWEST MS"): _turns,
        ("AGENT", "FAULT", "COUNT", "MATCHES LOST"): _faults,
        ("AGENT", "NUMBER", "COUNT", "SUM", "MEAN"): _numbers,
        ("AGENT", "MOVES JUDGED", "DISCS LOST", "PER MOVE", "BLUNDERS"): _quality,
    }
    for place, (headings, rows_of) in enumerate(tables.items()):
        if rows := [(each.agent_id, *row) for each in found for row in rows_of(each)]:
            if place:
                print()
            print_table(headings, rows)


def _results(stats: AgentStats) -> Iterator[tuple[object, ...]]:
    def record(results: Results) -> str:
        return f"{results.wins}-{results.draws}-{results.losses}"

    records = record(stats.as_black), record(stats.as_white)
    yield stats.matches, *records, stats.walkovers or "", stats.left_out.in_words


def _turns(stats: AgentStats) -> Iterator[tuple[object, ...]]:
    def answers(bad: BadAnswers) -> str:
        return f"{bad.count} ({bad.per_turn:.3f} a turn)" if bad.per_turn else str(bad.count)

    times = stats.thinking.mean_ms, stats.thinking.median_ms, stats.thinking.slowest_ms
    yield stats.turns, answers(stats.illegal), answers(stats.unreadable), *map(figure, times)


def _faults(stats: AgentStats) -> Iterator[tuple[object, ...]]:
    return ((kind, n, stats.fatal_faults[kind]) for kind, n in stats.faults.items() if n)


def _numbers(stats: AgentStats) -> Iterator[tuple[object, ...]]:
    return ((name, n.count, figure(n.sum), figure(n.mean)) for name, n in stats.numbers.items())


def _quality(stats: AgentStats) -> Iterator[tuple[object, ...]]:
    if judged := stats.analysis:
        yield tuple(map(figure, astuple(judged)))
