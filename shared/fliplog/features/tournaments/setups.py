"""How a tournament's programs are built and run: its options, and the teacher's linked files."""

import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar
from urllib.parse import quote, unquote_to_bytes
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from sqlalchemy import Connection, delete, select

from fliplog.domain.json_struct import JsonStruct
from fliplog.store.tables import program_setups
from fliplog.store.upsert import upsert

Source = Literal["submissions", "entrants", "path"]
_T = TypeVar("_T")


class Setup(JsonStruct, frozen=True):
    """The options that say where a tournament's programs come from, and how they are built and run.

    Paths are absolute. `hidden` are further paths that no sandbox may show, such as the reports'
    folder.
    """

    entrants: str | None = None
    submissions: str | None = None
    sandbox: bool | None = None
    memory_mb: int | None = None
    link: tuple[str, ...] = ()
    cflags: tuple[str, ...] | None = None
    hidden: tuple[str, ...] = ()

    def is_sandboxed(self, source: Source) -> bool:
        """Whether programs from this source are sandboxed. By default, only a path is not."""
        return source != "path" if self.sandbox is None else self.sandbox


def save_setup(connection: Connection, tournament_id: str, setup: Setup, linked: bytes) -> None:
    upsert(connection, program_setups, [(tournament_id, to_json(setup), linked)])


def load_setup(connection: Connection, tournament_id: str) -> tuple[Setup, bytes] | None:
    """A tournament's options, and its linked files as `pack` gave them."""
    ours = select(program_setups.c.options, program_setups.c.linked)
    row = connection.execute(ours.filter_by(tournament_id=tournament_id)).first()
    return (from_json(row.options, Setup), row.linked) if row else None


def remove_setup(connection: Connection, tournament_id: str) -> None:
    connection.execute(delete(program_setups).filter_by(tournament_id=tournament_id))


def pack(contents: Mapping[Path, bytes]) -> bytes:
    """A zip of these files, for `unpack`. Names are percent-encoded, so that any name survives."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for path, data in contents.items():
            archive.writestr(ZipInfo(quote(os.fsencode(path))), data, ZIP_DEFLATED)
    return packed.getvalue()


def unpack(packed: bytes) -> dict[Path, bytes]:
    """The files that `pack` was given. It checks no limit, so it is not for a student's zip."""
    with ZipFile(io.BytesIO(packed)) as archive:
        return {
            Path(os.fsdecode(unquote_to_bytes(name))): archive.read(name)
            for name in archive.namelist()
        }


def to_json(value: JsonStruct) -> str:
    # Unlike msgspec, json takes the halves of characters that stand for a file name's odd bytes.
    return json.dumps(msgspec.to_builtins(value))


def from_json(text: str, kind: type[_T]) -> _T:
    return msgspec.convert(json.loads(text), kind)
