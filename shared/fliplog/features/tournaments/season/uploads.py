"""The `uploads` table. It is private, lies outside the log, and can be erased."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from fliplog.store.tables import uploads
from fliplog.store.upsert import insert_new


class UploadedFile(NamedTuple):
    """A file as it was uploaded."""

    file: str
    content: bytes


class UploadBuild(NamedTuple):
    """An upload's file name, and its build's log. It has a `kind` once its build has ended."""

    file: str
    kind: str | None
    build_log: str | None


def add(connection: Connection, tournament_id: str, entry_id: str, sent: UploadedFile) -> None:
    insert_new(
        connection, uploads, [(tournament_id, entry_id, sent.file, None, None, sent.content)]
    )


def read_file(connection: Connection, tournament_id: str, entry_id: str) -> UploadedFile | None:
    query = select(uploads.c.file, uploads.c.content)
    row = connection.execute(
        query.filter_by(tournament_id=tournament_id, entry_id=entry_id)
    ).first()
    return UploadedFile(*row) if row else None


def read_builds(
    connection: Connection, tournament_id: str, entry_ids: Collection[str]
) -> dict[str, UploadBuild]:
    """The builds of those of these uploads that are stored."""
    u = uploads.c
    query = select(u.entry_id, u.file, u.kind, u.build_log).filter_by(tournament_id=tournament_id)
    rows = connection.execute(query.where(u.entry_id.in_(entry_ids)))
    return {entry_id: UploadBuild(*rest) for entry_id, *rest in rows}


def save_build(
    connection: Connection, tournament_id: str, entry_id: str, kind: str | None, log: str
) -> None:
    ours = update(uploads).filter_by(tournament_id=tournament_id, entry_id=entry_id)
    connection.execute(ours.values(kind=kind, build_log=log))


def remove(connection: Connection, tournament_id: str, entry_id: str | None = None) -> int:
    """Delete one of a tournament's uploads, or all. Gives their number."""
    ours = delete(uploads).filter_by(tournament_id=tournament_id)
    return connection.execute(ours.filter_by(entry_id=entry_id) if entry_id else ours).rowcount
