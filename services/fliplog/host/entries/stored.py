"""What is stored of a tournament's programs: their sources, their options and their authors' names.

All of it is private, lies outside the log, and can be erased. The log has only ids and digests.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, select

from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import (
    Setup,
    Source,
    from_json,
    load_setup,
    remove_setup,
    save_setup,
    to_json,
)
from fliplog.host.handins.handin import Student
from fliplog.records.reading.entrants import ProtocolName
from fliplog.store.contract import Store
from fliplog.store.dialect import on_postgres
from fliplog.store.tables import program_ids, programs
from fliplog.store.upsert import upsert

_MAX_NAMED = 4
_ID = re.compile(r"[A-Za-z0-9](?:[\w.-]*\w)?")


class CommandLine(JsonStruct, frozen=True):
    """How to start a program that needs no build. `own` is what a sandbox shows it."""

    words: tuple[str, ...]
    cwd: str
    own: tuple[str, ...]
    protocol: ProtocolName = "jsonl"
    depth: int | None = None


class Entry(JsonStruct, frozen=True):
    """The stored description of one program in a tournament: a hand-in, or else a `command`.

    The organiser knows it by `name` and `file`, and the log by `agent_id`. `place` is the path from
    which a rerun reads it again: its own, its class's folder or its entrants file. `build`, `kind`
    and `log` describe a hand-in's build, and `failure` says why a program cannot play.
    """

    name: str
    source: Source
    file: str
    place: str
    agent_id: str = ""
    command: CommandLine | None = None
    author: Student | None = None
    problem: str | None = None
    digest: str | None = None
    build: Literal["ok", "failed"] | None = None
    kind: str = ""
    log: str = ""
    failure: str | None = None

    @property
    def key(self) -> str:
        """The identity of the program's author, which stays the same when it is handed in again."""
        author = self.author
        return f"{author.system}:{author.id.lower()}" if author else f"name:{self.name.lower()}"

    @property
    def is_renamed(self) -> bool:
        return bool(self.author) or self.agent_id.lower() != self.name.lower()

    @property
    def real_name(self) -> str:
        return self.author.name if self.author else self.name

    @property
    def name_columns(self) -> dict[str, object]:
        """The author's name and student id, as keys of JSON or columns of CSV."""
        return {"name": self.real_name, "studentId": self.author.id if self.author else None}

    @property
    def label(self) -> str:
        return f"{self.author.name}, {self.author.id}" if self.author else self.name


class StoredPrograms(NamedTuple):
    """All that a tournament's builds depend on. `linked` and each of the `sources` is a zip."""

    setup: Setup
    linked: bytes
    entries: list[Entry]
    sources: Mapping[str, bytes]


def save_programs(connection: Connection, tournament_id: str, stored: StoredPrograms) -> None:
    save_setup(connection, tournament_id, stored.setup, stored.linked)
    rows = [
        (tournament_id, entry.agent_id, to_json(entry), stored.sources.get(entry.agent_id))
        for entry in stored.entries
    ]
    upsert(connection, programs, rows)


def load_programs(connection: Connection, tournament_id: str) -> StoredPrograms | None:
    if not (setup := load_setup(connection, tournament_id)):
        return None
    zips = select(programs.c.agent_id, programs.c.sources).filter_by(tournament_id=tournament_id)
    sources = {agent_id: data for agent_id, data in connection.execute(zips) if data is not None}
    return StoredPrograms(*setup, read_entries(connection, tournament_id), sources)


def read_entries(connection: Connection, tournament_id: str) -> list[Entry]:
    ours = select(programs.c.details).filter_by(tournament_id=tournament_id)
    return [
        from_json(text, Entry) for text in connection.scalars(ours.order_by(programs.c.agent_id))
    ]


def read_entries_if_allowed(connection: Connection, tournament_id: str) -> list[Entry]:
    """A tournament's entries, or none under a database role that may not read students' names."""
    may_read = select(func.has_table_privilege("programs", "SELECT"))
    if on_postgres(connection) and not connection.scalar(may_read):
        return []
    return read_entries(connection, tournament_id)


async def entrant_id(store: Store, tournament_id: str, typed: str) -> str:
    """The agent id that a hand-in's name or a student's id stands for; any other text as it is."""
    found = find_entry(await store.read(read_entries, tournament_id), typed)
    if len(found) > 1:
        some = ", ".join(f"{each.agent_id} ({each.label})" for each in found[:_MAX_NAMED])
        raise UsageError(f"Several entrants go by {typed!r}. Give one of these ids: {some}.")
    return found[0].agent_id if found else typed


def find_entry(among: Iterable[Entry], typed: str) -> list[Entry]:
    """The entries with this agent id, or else with this name or student id. Case is ignored."""
    wanted, listed = typed.casefold(), list(among)
    return [each for each in listed if each.agent_id.casefold() == wanted] or [
        each
        for each in listed
        if wanted in map(str.casefold, (each.name, each.real_name))
        or (each.author and each.author.id.casefold() == wanted)
    ]


def with_labels(text: str, among: Iterable[Entry]) -> str:
    """The text with the author's real name after each agent id that is an alias."""
    labels = {each.agent_id: each.label for each in among if each.is_renamed}
    return _ID.sub(lambda id_: f"{id_[0]} ({labels[id_[0]]})" if id_[0] in labels else id_[0], text)


def delete_programs(connection: Connection, tournament_id: str) -> int:
    """Erase all that is stored of a tournament's programs, and count them.

    A student's alias is forgotten with the last tournament that knows their name.
    """
    erased = read_entries(connection, tournament_id)
    connection.execute(delete(programs).filter_by(tournament_id=tournament_id))
    remove_setup(connection, tournament_id)
    aliases = program_ids.c.agent_id.in_([each.agent_id for each in erased if each.author])
    unused = program_ids.c.agent_id.not_in(select(programs.c.agent_id))
    connection.execute(delete(program_ids).where(aliases, unused))
    return len(erased)


def id_of_key(connection: Connection, key: str) -> str | None:
    return connection.scalars(select(program_ids.c.agent_id).filter_by(key=key)).first()


def key_of_id(connection: Connection, agent_id: str) -> str | None:
    return connection.scalars(select(program_ids.c.key).filter_by(agent_id=agent_id)).first()


def claim_ids(connection: Connection, claimants: Iterable[Entry]) -> None:
    """Reserve these agent ids for the entries' authors, who get them again another time."""
    upsert(connection, program_ids, sorted((each.key, each.agent_id) for each in claimants))
