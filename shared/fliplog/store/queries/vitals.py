"""The queries behind `fliplog status`."""

from sqlalchemy import Connection, func, select

from fliplog.store.tables import heartbeats, receipts, turns


def silences(connection: Connection, now: int) -> dict[str, int]:
    """For each service, the age in ms of its least recently served partition's heartbeat."""
    beats = select(heartbeats.c.service, func.min(heartbeats.c.beat_at))
    return {name: now - at for name, at in connection.execute(beats.group_by(heartbeats.c.service))}


def open_turns(connection: Connection) -> tuple[int, int | None]:
    """How many turns are open, and when the oldest was offered."""
    count, oldest = connection.execute(select(func.count(), func.min(turns.c.offered_at))).one()
    return count, oldest


def latest_codes(connection: Connection, limit: int) -> list[str | None]:
    """The rejection codes of the latest commands, with None for an accepted one."""
    codes = select(receipts.c.code).order_by(receipts.c.entered_at.desc()).limit(limit)
    return list(connection.scalars(codes))
