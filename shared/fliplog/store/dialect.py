"""Telling the two stores apart, where their SQL differs."""

from sqlalchemy import Connection


def on_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def on_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"
