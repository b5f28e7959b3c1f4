"""`fliplog db restored`: putting a restore on the record, and listing what it lost."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note, print_json, print_table
from fliplog.domain.events import Losses
from fliplog.domain.restore import describe
from fliplog.domain.wording import plural
from fliplog.features.accounts.agents import inbox_owners
from fliplog.features.database import Database
from fliplog.features.operations.guards import confirm_nothing_lost
from fliplog.features.operations.restore.record import RestoreReport, record_restore
from fliplog.queue.kafka.backlog import discard_pending
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.history import published_events

_UNDONE = """\
Every token and invitation is withdrawn, since the backup may hold some that were revoked.
  Print each agent's new token with `fliplog agent token NAME`, and revoke again those that were.
  Repeat any `db replace-secret` and `audit checkpoint --new-key` that came after the backup.
  Checkpoints taken after the backup no longer verify, and the results tree has a new origin."""
_NO_FEED = """\
No feed shows what was lost, so every match in play is aborted ({:,} in all): it may have ended.
  If you kept an export of events, or lines from /v1/events, run this again with --feed FILE."""
_FATES = {
    "aborted": "aborted",
    "lost": "lost; its id is retired",
    "replayed": "the log has another result",
}


def restored(
    feed: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Kept events: an export, or lines from /v1/events. Repeatable."
        ),
    ] = None,
    skip_topic: Annotated[
        bool, typer.Option("--skip-topic", help="Do not read Kafka's events topic.")
    ] = False,
    nothing_lost: Annotated[
        bool,
        typer.Option(
            "--nothing-lost",
            help="Only confirm that a moved or promoted Postgres has every commit.",
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run this after restoring a backup: it logs what was lost, and changes every token."""
    if nothing_lost:
        if feed or skip_topic or as_json:
            raise typer.BadParameter("--nothing-lost goes with no other option")
        on_database(confirm_nothing_lost)
        note("The log is taken as whole on this server. Its epoch and its tokens stay.")
        return

    async def recorded(database: Database) -> RestoreReport:
        topic = None
        if database.settings.kafka and not skip_topic:
            topic = published_events(Broker.from_settings(database.settings))
        discard = partial(_empty_topics, database)
        return await record_restore(database, operator(), discard, topic, feed or [])

    report = on_database(recorded)
    event = report.restored
    note(f"The log is in a new epoch, {event.epoch}.")
    if as_json:
        print_json(report)
    else:
        _print_losses(event.lost)
    if not report.events_read:
        note(_NO_FEED.format(len(report.aborted_in_doubt)))
    elif not event.lost.events:
        note(f"The feed's {plural(report.events_read, 'event shows', 'events show')} no new loss.")
    if report.unreadable:
        note(f"Warning: passed over {report.unreadable:,} of the feed's messages as no events.")
    note(_UNDONE)


def _print_losses(lost: Losses) -> None:
    if lost.matches:
        rows = (
            (m.match_id, describe(m.result) if m.result else "no result", _FATES[m.fate])
            for m in lost.matches
        )
        print_table(("Match", "The feed showed", "Now"), rows)
        print()
    if lost.changes:
        changes = ((change.at, change.type, change.stream_id) for change in lost.changes)
        print_table(("At", "Lost change", "Of"), changes)
        print()
    if lost.events:
        print_table(("Lost events", "Count"), lost.events.items())


async def _empty_topics(database: Database) -> None:
    if database.settings.kafka:
        broker = Broker.from_settings(database.settings)
        emptied = await discard_pending(broker, database.identity.partitions)
        note(f"Emptied the topics {broker.name('commands')} and {broker.name('turns')}.")
        if emptied:
            note(f"Emptied the inboxes, {len(emptied)} in all.")
        known = set(map(broker.inbox, await database.store.read(inbox_owners)))
        if unknown := [topic for topic in emptied if topic not in known]:
            note(
                f"Warning: no active agent has {', '.join(unknown)}, so nothing goes there. "
                "Repeat `fliplog agent inbox`, or delete the topic."
            )
    elif not database.settings.sqlite_file():
        note("FLIPLOG_KAFKA is not set. If the services use Kafka, set it and run this again.")
