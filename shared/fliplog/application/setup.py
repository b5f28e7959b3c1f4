"""Bringing a database up to date: its schema, its identity and its house bots."""

from collections.abc import Callable

from sqlalchemy import Connection

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import RegisterAgent
from fliplog.errors import UsageError
from fliplog.ledger.batch import trusted
from fliplog.ledger.execute import Ledger
from fliplog.runtime.wallclock import now
from fliplog.store import schema
from fliplog.store.contract import Store
from fliplog.store.queries import identity
from fliplog.store.queries.identity import DEFAULT_PARTITIONS, Identity


async def upgrade_database(
    store: Store, secret: Callable[[], str], partitions: int | None = None
) -> Identity:
    """Safe to repeat, and to run twice at once. `secret` is asked only for a new database."""
    log = await store.write(_upgrade, secret, partitions)
    await register_house_bots(Ledger(store, log.partitions))
    return log


async def register_house_bots(ledger: Ledger) -> None:
    await ledger.execute(
        [
            trusted("@setup", RegisterAgent(bot, "house"), now(), command_id=f"register:{bot}")
            for bot in HOUSE_BOTS
        ]
    )


def _upgrade(connection: Connection, secret: Callable[[], str], partitions: int | None) -> Identity:
    schema.upgrade(connection)
    log = identity.find(connection)
    if log is None:
        return identity.found(connection, partitions or DEFAULT_PARTITIONS, secret(), now())
    if partitions not in (None, log.partitions):
        raise UsageError(f"This log has {log.partitions} partitions, and that is fixed for good.")
    return log
