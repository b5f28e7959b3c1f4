"""A log's identity: its id, its partitions, its secret's fingerprint and its epoch."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select, text

from fliplog.errors import RolledBackError
from fliplog.protocol.envelope import FIRST_LOG_HASH
from fliplog.store import schema, tables
from fliplog.store.dialect import on_postgres
from fliplog.store.upsert import insert_new, upsert

MIRROR_FINGERPRINT = "mirror"
"""What a copy of another arena's log has for a fingerprint, since it has no secret."""
_RESTORED_AT = "restored at"
_CLOSED = "closed epoch:"
_SERVER = "server:"
# A promotion or a recovery begins a timeline, and a dump that is restored makes a new table.
_SERVER_ID = text("""
SELECT concat_ws(
    '/', system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8), database.oid,
    'events'::regclass::oid
)
FROM pg_control_system(), pg_database AS database
WHERE datname = current_database() AND NOT pg_is_in_recovery()""")


class Identity(NamedTuple):
    """The rows of `meta` that tell one log, and one history of it, from another."""

    log_id: str
    partitions: int
    fingerprint: str
    epoch: str

    @property
    def is_mirror(self) -> bool:
        return self.fingerprint == MIRROR_FINGERPRINT


def read(connection: Connection) -> Identity:
    """Read the identity. Raises OldSchemaError if the database needs upgrading first."""
    schema.check(connection)
    if identity := find(connection):
        return identity
    raise schema.OldSchemaError("The database is not set up. Run: fliplog db upgrade")


def read_meta(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(select(tables.meta)).all())


def find(connection: Connection) -> Identity | None:
    found = read_meta(connection)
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


def begin_epoch(connection: Connection, epoch: str, at: int) -> None:
    """Accept the log as it now is, on this server: what was seen of it before counts no more."""
    insert_new(connection, tables.meta, [(_CLOSED + read_meta(connection)["epoch"], "")])
    set_epoch(connection, epoch)
    upsert(connection, tables.meta, [(_RESTORED_AT, str(at))])
    confirm_server(connection)


def is_superseded(meta: Mapping[str, str], epoch: str, seen_at: int) -> bool:
    """Whether what was seen in an epoch was given up by a `db restored`.

    An epoch that the log does not know of was lost too, so only its time can tell.
    """
    if epoch == meta["epoch"]:
        return False
    return _CLOSED + epoch in meta or seen_at <= int(meta.get(_RESTORED_AT, 0))


def confirm_server(connection: Connection, server: str | None = None) -> None:
    """Note that the log is whole on a Postgres server: by default, on this one."""
    if server := server or unconfirmed_server(connection, {}):
        insert_new(connection, tables.meta, [(server, "")])


def confirm_first_server(connection: Connection) -> None:
    if not any(name.startswith(_SERVER) for name in read_meta(connection)):
        confirm_server(connection)


def unconfirmed_server(connection: Connection, meta: Mapping[str, str]) -> str | None:
    """The name of this Postgres server, unless `meta` has the log as whole there."""
    server_id = connection.scalar(_SERVER_ID) if on_postgres(connection) else None
    return None if not server_id or _SERVER + server_id in meta else _SERVER + server_id


def note_rollback(connection: Connection, lost: str) -> None:
    """Note a loss, for the processes that saw nothing or start later."""
    meta = read_meta(connection)
    insert_new(connection, tables.meta, [(rollback_key(meta["log_id"], meta["epoch"]), lost)])


def rollback_key(log_id: str, epoch: str) -> str:
    """The name in `meta` of the note that this history of the log has lost events."""
    return f"rolled back:{log_id}:{epoch}"


def find_rollback(connection: Connection) -> RolledBackError | None:
    """The loss that a process has noted in the present epoch, if any."""
    return rollback_in(read_meta(connection))


def rollback_in(meta: Mapping[str, str]) -> RolledBackError | None:
    lost = meta.get(rollback_key(meta.get("log_id", ""), meta.get("epoch", "")))
    return RolledBackError(lost) if lost else None


def has_had_fingerprint(connection: Connection, fingerprint: str) -> bool:
    """Whether a secret's fingerprint is the current one or a retired one."""
    return connection.execute(select(tables.meta).filter_by(value=fingerprint)).first() is not None


def replace_fingerprint(connection: Connection, old: str, new: str) -> None:
    upsert(connection, tables.meta, [(f"retired:{old}", old), ("fingerprint", new)])
