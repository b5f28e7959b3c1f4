"""Setting a database up, or upgrading it: its schema, its identity and its house bots."""

import secrets
from collections.abc import Callable

from sqlalchemy import Connection

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import RegisterAgent
from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger, trusted
from fliplog.projections import snapshots
from fliplog.protocol.signatures import MIN_SECRET_LENGTH, fingerprint, is_weak
from fliplog.runtime.clock import now
from fliplog.store import schema
from fliplog.store.contract import Store
from fliplog.store.queries import identity
from fliplog.store.queries.identity import Identity

DEFAULT_PARTITIONS = 8


async def upgrade_database(
    store: Store, secret: Callable[[], str], partitions: int | None = None
) -> Identity:
    """Add what is missing. Idempotent, even run twice at once. Only a new log calls `secret`."""
    log = await store.write(_upgrade, secret, partitions)
    await snapshots.save_missing(store)
    if not log.is_mirror:
        await register_house_bots(Ledger(store, log))
    return log


async def register_house_bots(ledger: Ledger) -> None:
    actions = {f"register:{bot}": RegisterAgent(bot, "house") for bot in HOUSE_BOTS}
    await ledger.execute([trusted("@setup", a, now(), command_id=c) for c, a in actions.items()])


def new_fingerprint(secret: str) -> str:
    """The fingerprint of a secret that a log is to adopt. Raises UsageError for a weak one."""
    if is_weak(secret):
        raise UsageError(
            "That secret is too weak: whoever guesses it has every token. Set FLIPLOG_SECRET to at "
            f"least {MIN_SECRET_LENGTH} random characters, as from: openssl rand -hex 32"
        )
    return fingerprint(secret)


def _upgrade(connection: Connection, secret: Callable[[], str], partitions: int | None) -> Identity:
    schema.upgrade(connection)
    log = identity.find(connection)
    if log is None:
        count = partitions or DEFAULT_PARTITIONS
        log = Identity(secrets.token_hex(16), count, new_fingerprint(secret()), epoch="1")
        identity.create(connection, log, now())
    elif partitions not in (None, log.partitions):
        raise UsageError(
            f"This log has {plural(log.partitions, 'partition')}, and that is fixed for good."
        )
    identity.confirm_first_server(connection)
    return log
