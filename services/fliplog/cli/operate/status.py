"""`fliplog status`: how the services are doing."""

from collections.abc import Iterable, Iterator
from functools import partial

import typer

from fliplog.bootstrap import make_queue, open_database
from fliplog.cli.options import JsonFlag
from fliplog.display.terminal import print_json, print_table, printable
from fliplog.domain.wording import plural
from fliplog.errors import UnavailableError, UsageError
from fliplog.features.operations.status import Problem, Status, database_unavailable, survey
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop
from fliplog.runtime.settings import load_settings


def status(json: JsonFlag = False) -> None:
    """Show how the services are doing, and what to do if something is wrong (then exit 1)."""
    found = run_loop(_read_status())
    if json:
        print_json(found)
    else:
        _show(found)
    if not found.ok:
        raise typer.Exit(1)


async def _read_status() -> Status:
    settings = load_settings()
    logs.configure("error")
    queue = make_queue(settings, None)
    try:
        async with open_database(settings) as database:
            check_topics = partial(queue.check_topics, database.identity.partitions)
            return await survey(database.store, queue.backlog, bool(settings.kafka), check_topics)
    except UnavailableError as error:
        return Status(False, [database_unavailable(str(error))])
    except UsageError as error:
        return Status(False, [Problem("database_unusable", "Cannot use the database", str(error))])


def _show(found: Status) -> None:
    if found.is_mirror and (figures := found.figures):
        print("This is a mirror: a read-only copy of another arena's log. It needs no services.")
        leaves = plural(figures.tree_leaves, "leaf", "leaves")
        print(f"It has {plural(figures.events, 'event')} and {leaves}.")
    elif found.services:
        rows = [(each.name, each.state, _ago(each.heartbeat_age_ms)) for each in found.services]
        print_table(("Service", "State", "Heartbeat"), rows)
        print()
        for heading, text in _figures(found):
            print(f"{heading:<17}{printable(text)}")
        print()
    for problem in found.problems:
        print(f"{printable(problem.message)}.\n  {printable(problem.advice)}")
    if found.ok:
        print("All is well.")


def _figures(found: Status) -> Iterator[tuple[str, str]]:
    if figures := found.figures:
        behind = f"{figures.projector_lag:,} to project, {figures.feed_lag:,} to publish"
        oldest = (
            f", the oldest offered {_ago(figures.oldest_turn_ms)}" if figures.open_turns else ""
        )
        refusals = ((f"{each.reason} ({each.source})", each.count) for each in figures.refusals)
        yield "Events", f"{figures.events:,}; {behind}"
        yield (
            "Results tree",
            f"{plural(figures.tree_leaves, 'leaf', 'leaves')}; "
            f"{plural(figures.tree_lag, 'event')} to go",
        )
        yield "Open turns", f"{figures.open_turns:,}{oldest}"
        yield "Latest commands", _counts(figures.latest_commands.items())
        yield "Refusals", _counts(refusals)
    if found.consumer_lag:
        yield "Queued", _counts((f"for the {name}", n) for name, n in found.consumer_lag.items())


def _counts(counted: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counted) or "none"


def _ago(ms: int | None) -> str:
    if ms is None:
        return "-"
    for unit, size in (("d", 86_400_000), ("h", 3_600_000), ("min", 60_000)):
        if ms >= 2 * size:
            return f"{ms // size} {unit} ago"
    return f"{ms / 1000:.1f} s ago"
