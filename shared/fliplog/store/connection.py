"""Choosing the store that a database URL names."""

from fliplog.errors import UsageError
from fliplog.store.contract import Store


def connect(url: str) -> Store:
    """The store at a URL. Nothing is opened until it is first used."""
    scheme, _, rest = url.partition("://")
    family = scheme.partition("+")[0].lower()
    if family in ("postgres", "postgresql"):
        from fliplog.store.postgres.store import PostgresStore

        return PostgresStore(f"postgresql://{rest}")
    if family == "sqlite" and rest.startswith("/") and rest[1:] not in ("", ":memory:"):
        from fliplog.store.sqlite import SqliteStore

        return SqliteStore(rest[1:])
    raise UsageError(
        "FLIPLOG_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
    )
