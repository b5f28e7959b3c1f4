"""What the database shows of the running system, read in one snapshot."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from fliplog.store.queries import instances, projections, refusals, tournaments
from fliplog.store.tables import heartbeats, receipts, turns

LATEST = 1000


class Vitals(NamedTuple):
    silent_ms: dict[str, int]
    """For each service with a heartbeat: the age of that of its least recently served partition."""
    processes: Counter[str]
    """For the services whose processes announce themselves."""
    unattended: int
    """The running tournaments that no `tournament run` sees to."""
    events: int
    unprojected: int
    unpublished: int
    open_turns: int
    oldest_turn_ms: int
    latest_commands: dict[str, int]
    """The latest commands by rejection code, or `accepted`."""
    refusals: Counter[tuple[str, str]]
    """By source and reason, since the log began."""


def read(connection: Connection, now: int) -> Vitals:
    beats = select(heartbeats.c.service, func.min(heartbeats.c.beat_at))
    silent_ms = {
        name: now - at for name, at in connection.execute(beats.group_by(heartbeats.c.service))
    }
    alive = [
        instance.service
        for name in ("projector", "gateway", "arena")
        for instance in instances.alive(connection, name, now)
    ]
    attended = {host.address for host in instances.alive(connection, "host", now)}
    progress = projections.progress(connection).values()
    waiting = connection.execute(select(func.count(), func.min(turns.c.offered_at))).one()
    codes = select(receipts.c.code).order_by(receipts.c.entered_at.desc()).limit(LATEST)
    latest = Counter(code or "accepted" for code in connection.scalars(codes))
    refused: Counter[tuple[str, str]] = Counter()
    for kind, count in refusals.counts(connection).items():
        refused[kind.source, kind.reason] += count
    return Vitals(
        silent_ms=silent_ms,
        processes=Counter(alive),
        unattended=len(set(tournaments.running(connection)) - attended),
        events=sum(at.appended for at in progress),
        unprojected=sum(at.appended - at.projected for at in progress),
        unpublished=sum(at.appended - at.published for at in progress),
        open_turns=waiting[0],
        oldest_turn_ms=max(0, now - (waiting[1] or now)),
        latest_commands=dict(latest.most_common()),
        refusals=refused,
    )
