"""`fliplog rebuild`: the projections, made again from the log."""

import typer
from rich.progress import Progress

from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database
from fliplog.display.terminal import console, note, print_json, printable
from fliplog.domain.wording import plural
from fliplog.features.database import Database
from fliplog.projections import rebuild as rebuilding
from fliplog.store.queries import projections


def rebuild(as_json: JsonFlag = False) -> None:
    """Make every projection again from the log. Matches go on, and stopping does no harm."""
    tally = on_database(_rebuild)
    for each in tally.damage:
        note(printable(f"{each.stream_id} is damaged, and was left as it is: {each.cause}"))
    if untold := tally.damaged - len(tally.damage):
        note(f"...and {untold} more.")
    if as_json:
        print_json(tally)
    else:
        print(
            f"Rebuilt {plural(tally.streams, 'stream')} from {plural(tally.events, 'event')}: "
            f"{plural(tally.mended, 'row')} mended, {tally.removed} removed."
        )
    if tally.damaged:
        note("To learn more, run: fliplog audit verify")
        raise typer.Exit(1)


async def _rebuild(database: Database) -> rebuilding.Tally:
    store, out, tally = database.store, console(stderr=True), rebuilding.Tally()
    total = sum(at.appended for at in (await store.read(projections.progress)).values())
    with Progress(console=out, transient=True, disable=not out.is_terminal) as bar:
        task = bar.add_task("Rebuilding", total=total or None)
        async for tally in rebuilding.rebuild(store):
            bar.update(task, completed=tally.events)
    return tally
