"""What a log is given when it is made: an id, its partitions, and its secret's fingerprint."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.errors import UsageError
from fliplog.protocol.envelope import FIRST_LOG_HASH
from fliplog.protocol.signatures import fingerprint
from fliplog.store import schema, tables
from fliplog.store.upsert import insert_new, upsert

DEFAULT_PARTITIONS = 8


class Identity(NamedTuple):
    log_id: str
    partitions: int
    fingerprint: str
    epoch: str

    def check(self, secret: str) -> str:
        if fingerprint(secret) != self.fingerprint:
            raise UsageError(
                "This database was made with another secret. Set FLIPLOG_SECRET to that one, "
                "or FLIPLOG_HOME to the folder that has it."
            )
        return secret


def read(connection: Connection) -> Identity:
    """Raises a UsageError unless the schema is ours."""
    schema.check(connection)
    identity = find(connection)
    if identity is None:
        raise schema.OldSchemaError("The database is not set up. Run: fliplog db upgrade")
    return identity


def find(connection: Connection) -> Identity | None:
    found: dict[str, str] = dict(connection.execute(select(tables.meta)).all())
    if "log_id" not in found:
        return None
    return Identity(found["log_id"], int(found["partitions"]), found["fingerprint"], found["epoch"])


def found(connection: Connection, partitions: int, secret: str, now: int) -> Identity:
    """Give a new log its identity, its heads and its first heartbeats."""
    identity = Identity(secrets.token_hex(16), partitions, fingerprint(secret), "1")
    each = range(partitions)
    insert_new(connection, tables.meta, [(k, str(v)) for k, v in identity._asdict().items()])
    insert_new(connection, tables.heads, [(p, 0, FIRST_LOG_HASH) for p in each])
    insert_new(connection, tables.cursors, [(p, 0, 0) for p in each])
    # A service that has never run is as absent as one that has stopped.
    needed = ("command", "projector", "bot")
    insert_new(connection, tables.heartbeats, [(name, p, now) for name in needed for p in each])
    return identity


def begin_epoch(connection: Connection) -> str:
    """Drawn at random, since a count would repeat the epochs of the history that was lost."""
    epoch = secrets.token_hex(8)
    upsert(connection, tables.meta, [("epoch", epoch)])
    return epoch


def has_had(connection: Connection, secret: str) -> bool:
    """Whether this is the log's secret, or one that was replaced."""
    mark = fingerprint(secret)
    return connection.execute(select(tables.meta).filter_by(value=mark)).first() is not None


def adopt_secret(connection: Connection, secret: str) -> None:
    """The old fingerprint is kept, so that a leaked secret cannot come back by mistake."""
    old = read(connection).fingerprint
    rows = [(f"retired:{old}", old), ("fingerprint", fingerprint(secret))]
    upsert(connection, tables.meta, rows)


def confirm(connection: Connection, known: Identity) -> None:
    """Raise a UsageError if the log was given a new epoch or secret since it was opened."""
    if find(connection) not in (None, known):
        raise UsageError(
            "The database was restored or replaced, or its secret was, while this service ran. "
            "Start it again."
        )
