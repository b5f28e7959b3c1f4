"""Recovering from a lost or leaked secret, and from a clock that ran ahead."""

from fliplog.errors import UsageError
from fliplog.features.accounts.invitations import withdraw_all
from fliplog.features.clock import queries as clocks
from fliplog.features.database import Database
from fliplog.features.operations.guards import exclude_services
from fliplog.features.operations.setup import new_fingerprint
from fliplog.protocol.signatures import fingerprint
from fliplog.runtime.clock import now
from fliplog.store.queries import identity, instances


async def replace_secret(database: Database, actor: str) -> str:
    """Adopt a new secret, and return where it is. A retired secret can never come back.

    Open invitations are withdrawn, since the old secret gives their codes.
    """
    store, settings = database.store, database.settings
    if settings.kafka and not settings.secret:
        raise UsageError("Set FLIPLOG_SECRET to the new secret, as from: openssl rand -hex 32")
    await exclude_services(database)
    file = settings.home.expanduser().absolute() / "secret"
    if await store.read(
        identity.has_had_fingerprint, fingerprint(settings.server_secret(may_generate=True))
    ):
        if settings.secret:
            raise UsageError(
                "FLIPLOG_SECRET is a secret that this database has or once had. "
                "Set it to a new one, as from: openssl rand -hex 32"
            )
        try:
            # Another database may share the home folder, and still need it.
            file.replace(file.with_suffix(".old"))
        except OSError as error:
            raise UsageError(f"Cannot replace {file}: {error.strerror}.") from None
    new = new_fingerprint(settings.server_secret(may_generate=True))
    await withdraw_all(database.ledger, actor)
    await store.write(identity.replace_fingerprint, database.identity.fingerprint, new)
    return "FLIPLOG_SECRET" if settings.secret else str(file)


async def reset_clock(database: Database) -> int:
    """Take arena time back to the database's clock, and give by how many milliseconds."""
    await exclude_services(database)
    if await database.store.read(instances.hosts, now()):
        raise UsageError("A host is running on this database. Stop it, and run this again.")
    return await database.store.write(clocks.reset)
