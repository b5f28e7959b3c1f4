"""Logging a restore, and retiring the matches that it lost."""

import secrets
from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import AbortMatch, RecordRestore, RetireMatch, RotateKey
from fliplog.domain.events import LogRestored, Losses, MatchLoss
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.domain.restore import RESTORES_STREAM, LostMatch
from fliplog.errors import UsageError
from fliplog.features.accounts import invitations
from fliplog.features.database import Database
from fliplog.features.matches.queries import list_agents
from fliplog.features.operations.guards import exclude_services
from fliplog.features.operations.restore import queries as survivors
from fliplog.features.operations.restore.comparison import FeedComparison
from fliplog.features.operations.restore.feed_file import event_texts
from fliplog.ledger.execute import Answered, Incoming, trusted
from fliplog.ledger.streams import read_bodies
from fliplog.protocol.envelope import read_event
from fliplog.runtime.clock import now
from fliplog.store.queries import identity, projections

MAX_LISTED = 100
"""How many matches, changes and epochs a `LogRestored` event lists, of each."""
PAGE_SIZE = 500

FeedPages = AsyncIterable[Sequence[tuple[bytes, str | None]]]


class RestoreReport(JsonStruct, frozen=True):
    """The logged restore with its lists in full, and how many messages were events or not.

    `abortedInDoubt` are the matches that were in play, where no feed showed whether they had ended.
    """

    restored: LogRestored
    events_read: int
    unreadable: int
    aborted_in_doubt: list[str]


async def record_restore(
    database: Database,
    actor: str,
    discard_pending: Callable[[], Awaitable[None]],
    topic: FeedPages | None,
    files: Sequence[Path],
    max_listed: int = MAX_LISTED,
) -> RestoreReport:
    """Find what was lost, log it, withdraw every token, and start a new epoch. Raises UsageError.

    The epoch changes last. So a run that was interrupted is made good by the next, which finds
    the same losses.
    """
    await exclude_services(database)
    await _refuse_a_new_log(database)
    database.store.witness.allow_restore_appends()
    store, feeds = database.store, list[Literal["topic", "file"]]()
    comparison = FeedComparison(store, await _settled_epochs(database))
    if files:
        feeds.append("file")
    for path in files:
        await _compare_file(comparison, path)
    await discard_pending()
    if topic is not None:
        feeds.append("topic")
        async for page in topic:
            await comparison.compare(page)

    matches, to_retire = await _lost_matches(database, comparison)
    changes = sorted((change for _, change in comparison.changes), key=lambda change: change.at)
    counts, epochs = dict(sorted(comparison.counts.items())), sorted(comparison.epochs)[:max_listed]
    progress = await store.read(projections.progress)
    restored = LogRestored(
        # Random, since a count would repeat the epochs of the history that was lost.
        epoch=secrets.token_hex(8),
        previous_epoch=database.identity.epoch,
        cuts=tuple(progress[partition].appended for partition in sorted(progress)),
        feeds=tuple(feeds),
        lost=Losses(counts, tuple(epochs), tuple(matches), tuple(changes), unlisted=0),
    )
    await database.ledger.submit(actor, RecordRestore(_truncated(restored, max_listed)))
    retiring = [
        trusted(actor, RetireMatch(loss.result), now(), loss.match_id) for loss in to_retire
    ]
    await _execute_all(database, retiring)
    in_doubt = [] if comparison.read else await _abort_unfinished(database, actor)
    await _withdraw_credentials(database, actor)
    await store.write(identity.begin_epoch, restored.epoch, now())
    store.witness.forget()
    return RestoreReport(restored, comparison.read, comparison.unreadable, in_doubt)


async def _refuse_a_new_log(database: Database) -> None:
    """SQLite's `.restore` of a file that is not there empties the database, and says nothing."""
    progress = (await database.store.read(projections.progress)).values()
    is_new = sum(each.appended for each in progress) <= len(HOUSE_BOTS)
    if is_new and database.store.witness.knows_another_log:
        raise UsageError(
            "This is a new, empty log, and not the one that was here: no backup was restored. "
            "Check the backup's name, and restore it again."
        )


async def _settled_epochs(database: Database) -> set[str]:
    """The epochs whose lost messages an earlier run found on the topic, and dealt with in full."""
    bodies = (await read_bodies(database.store, {RESTORES_STREAM: 1})).get(RESTORES_STREAM, [])
    earlier = [data for body in bodies if isinstance(data := read_event(body).data, LogRestored)]
    begun = {database.identity.epoch, *(each.previous_epoch for each in earlier)}
    return {epoch for each in earlier if each.epoch in begun for epoch in each.lost.epochs}


async def _compare_file(comparison: FeedComparison, path: Path) -> None:
    texts, before = event_texts(path), comparison.read
    while page := [(text, None) for text in islice(texts, PAGE_SIZE)]:
        await comparison.compare(page)
    if comparison.read == before:
        raise UsageError(
            f"{path} holds no events. Give an export in the events format, "
            "or lines saved from /v1/events."
        )


async def _lost_matches(
    database: Database, comparison: FeedComparison
) -> tuple[list[MatchLoss], list[MatchLoss]]:
    """The matches that were lost or lost their endings, and those of them not yet retired.

    An imported game is left out: its id follows from the game, and it may be imported again.
    """
    ids = sorted(comparison.matches.keys() - comparison.imported)
    losses, to_retire = [], []
    for first in range(0, len(ids), PAGE_SIZE):
        streams = await database.ledger.streams.fresh(ids[first : first + PAGE_SIZE])
        for match_id, stream in streams.items():
            shown, state = comparison.matches[match_id], stream.state
            if isinstance(state, LostMatch):
                losses.append(MatchLoss(match_id, "lost", shown or state.result))
            elif not (stream.version or stream.damage):
                to_retire.append(MatchLoss(match_id, "lost", shown))
            elif shown and isinstance(state, Match):
                if (ended := state.result) is None:
                    to_retire.append(MatchLoss(match_id, "aborted", shown))
                elif ended.reason == "aborted":
                    losses.append(MatchLoss(match_id, "aborted", shown))
                elif (ended.winner_mark, ended.reason, ended.piece_counts) != (
                    shown.winner_mark,
                    shown.reason,
                    shown.piece_counts,
                ):
                    losses.append(MatchLoss(match_id, "replayed", shown))
    return sorted(losses + to_retire, key=lambda loss: (not loss.result, loss.match_id)), to_retire


async def _abort_unfinished(database: Database, actor: str) -> list[str]:
    """Abort the matches in play. Any may have had a result, and must not get a second one."""
    match_ids = await database.read_current(survivors.in_play)
    abort = AbortMatch("A backup was restored, and the match may have ended since it was taken.")
    await _execute_all(database, [trusted(actor, abort, now(), each) for each in match_ids])
    return match_ids


async def _withdraw_credentials(database: Database, actor: str) -> None:
    """End every token and invitation. The log cannot say which were ended after the backup."""
    active = [agent for agent in await database.read_current(list_agents) if not agent.revoked]
    await _execute_all(database, [trusted(actor, RotateKey(a.agent_id), now()) for a in active])
    await invitations.withdraw_all(database.ledger, actor)


async def _execute_all(database: Database, commands: Sequence[Incoming]) -> None:
    for first in range(0, len(commands), PAGE_SIZE):
        for outcome in await database.ledger.execute(commands[first : first + PAGE_SIZE]):
            if isinstance(outcome, Answered) and (receipt := outcome.receipt).code:
                subject = f"The match {receipt.match_id}" if receipt.match_id else "A token"
                raise UsageError(
                    f"{subject} could not be retired: {receipt.message} "
                    "Run this again before you start the services."
                )


def _truncated(restored: LogRestored, max_listed: int) -> LogRestored:
    lost = restored.lost
    matches, changes = lost.matches[:max_listed], lost.changes[:max_listed]
    unlisted = len(lost.matches) + len(lost.changes) - len(matches) - len(changes)
    lost = replace(lost, matches=matches, changes=changes, unlisted=unlisted)
    return replace(restored, lost=lost)
