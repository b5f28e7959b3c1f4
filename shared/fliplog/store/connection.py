"""Choosing the store that a database URL names."""

from pathlib import Path

from fliplog.errors import UsageError
from fliplog.store.contract import Store
from fliplog.store.witness import Witness


def connect(url: str, witness_file: Path | None = None) -> Store:
    """The store at a URL. Nothing is opened until it is first used."""
    scheme, _, rest = url.partition("://")
    family = scheme.partition("+")[0].lower()
    if family in ("postgres", "postgresql"):
        from fliplog.store.postgres.store import PostgresStore

        return PostgresStore(f"postgresql://{rest}", Witness(witness_file))
    if family == "sqlite" and rest.startswith("/") and rest[1:] not in ("", ":memory:"):
        from fliplog.store.sqlite import SqliteStore

        return SqliteStore(rest[1:], Witness(witness_file))
    raise UsageError(
        "FLIPLOG_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
    )
