"""Choosing the store that a database URL names."""

import re
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.runtime.settings import sqlite_path
from fliplog.store.contract import Store
from fliplog.store.rollback_detector import RollbackDetector


def connect(url: str, witness_file: Path | None = None) -> Store:
    """The store at a URL. Nothing is opened until it is first used."""
    if re.match(r"postgres(ql)?(\+[a-z0-9]+)?://", url, re.IGNORECASE):
        from fliplog.store.postgres.store import PostgresStore

        return PostgresStore(url, RollbackDetector(witness_file))
    if path := sqlite_path(url):
        from fliplog.store.sqlite.store import SqliteStore

        return SqliteStore(str(path), RollbackDetector(witness_file))
    raise UsageError(
        "FLIPLOG_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
    )
