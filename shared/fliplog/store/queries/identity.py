"""A log's identity: its id, its partitions, its secret's fingerprint and its epoch."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.errors import RolledBackError
from fliplog.protocol.envelope import FIRST_LOG_HASH
from fliplog.store import schema, tables
from fliplog.store.upsert import insert_new, upsert


class Identity(NamedTuple):
    """The rows of `meta` that tell one log, and one history of it, from another."""

    log_id: str
    partitions: int
    fingerprint: str
    epoch: str


def read(connection: Connection) -> Identity:
    """Read the identity. Raises OldSchemaError if the database needs upgrading first."""
    schema.check(connection)
    if identity := find(connection):
        return identity
    raise schema.OldSchemaError("The database is not set up. Run: fliplog db upgrade")


def find(connection: Connection) -> Identity | None:
    found: dict[str, str] = dict(connection.execute(select(tables.meta)).all())
    if "log_id" not in found:
        return None
    return Identity(found["log_id"], int(found["partitions"]), found["fingerprint"], found["epoch"])


def create(connection: Connection, identity: Identity, now: int) -> None:
    """Store a new log's identity, with its heads, cursors and first heartbeats."""
    each = range(identity.partitions)
    insert_new(connection, tables.meta, [(k, str(v)) for k, v in identity._asdict().items()])
    insert_new(connection, tables.heads, [(p, 0, FIRST_LOG_HASH) for p in each])
    insert_new(connection, tables.cursors, [(p, 0, 0) for p in each])
    insert_new(connection, tables.tree_cursors, [(p, 0) for p in each])
    # A service that has never run is as absent as one that has stopped.
    needed = ("command", "projector", "bot")
    insert_new(connection, tables.heartbeats, [(name, p, now) for name in needed for p in each])


def set_epoch(connection: Connection, epoch: str) -> None:
    upsert(connection, tables.meta, [("epoch", epoch)])


def rollback_key(log_id: str, epoch: str) -> str:
    """The name in `meta` of the note that this history of the log has lost events."""
    return f"rolled back:{log_id}:{epoch}"


def find_rollback(connection: Connection) -> RolledBackError | None:
    """The loss that a process has noted in the present epoch, if any."""
    found: dict[str, str] = dict(connection.execute(select(tables.meta)).all())
    lost = found.get(rollback_key(found.get("log_id", ""), found.get("epoch", "")))
    return RolledBackError(lost) if lost else None


def has_had(connection: Connection, fingerprint: str) -> bool:
    """Whether this fingerprint is the current one or a retired one."""
    return connection.execute(select(tables.meta).filter_by(value=fingerprint)).first() is not None


def replace_fingerprint(connection: Connection, old: str, new: str) -> None:
    upsert(connection, tables.meta, [(f"retired:{old}", old), ("fingerprint", new)])
