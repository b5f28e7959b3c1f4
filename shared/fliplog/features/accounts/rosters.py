"""Courses' rosters. They are private, lie outside the log, and can be erased.

A row is stored for each invitation, and the log tells which agent joined by it.
"""

import json
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from fliplog.domain.commands import IssueInvitation
from fliplog.domain.events import InvitationUsed
from fliplog.domain.invitation import invitation_stream
from fliplog.errors import UsageError
from fliplog.features.accounts.invitations import new_code
from fliplog.ledger.execute import Ledger, trusted
from fliplog.ledger.unit_of_work import Answered
from fliplog.protocol.signatures import invitation_id
from fliplog.records.reading.roster import INVITATION, Student
from fliplog.records.writing.tables import csv_line
from fliplog.runtime.clock import now
from fliplog.store.queries.typed_events import events_of_types
from fliplog.store.tables import roster_rows

TERM_DAYS = 180


class Member(NamedTuple):
    """A student as last listed, with the agents that joined by the student's invitations."""

    student: Student
    agents: tuple[str, ...] = ()


Roster = dict[tuple[str, ...], Member]
"""A course's members by their keys, in the order in which they were first listed."""


class Invited(NamedTuple):
    """A roster's id, and a code for each student. One who has joined has an empty code."""

    roster_id: str
    codes: list[str]


async def invite(ledger: Ledger, actor: str, students: Sequence[Student], days: int) -> Invited:
    """Invite those who have not joined. Their earlier codes stay valid. Raises UsageError.

    The students join the stored roster that has most of them. If this fails, no code is known.
    """
    keys = [student.key for student in students]
    stored = await ledger.store.read(read_rosters)
    roster_id = max(stored, key=lambda id_: len(stored[id_].keys() & keys), default="")
    known = stored.get(roster_id, {})
    if 2 * len(known.keys() & keys) <= min(len(known), len(keys)):
        roster_id, known = secrets.token_hex(4), {}
    codes = ["" if key in known and known[key].agents else new_code() for key in keys]
    issues = [IssueInvitation(invitation_id(code), 1, days) for code in codes if code]
    for outcome in await ledger.execute([trusted(actor, each, now()) for each in issues]):
        if not isinstance(outcome, Answered) or outcome.receipt.status != "accepted":
            raise UsageError("The arena refused an invitation, so no one was invited.")
    await ledger.store.write(_add, roster_id, zip(students, codes, strict=True))
    return Invited(roster_id, codes)


def invitations_csv(students: Sequence[Student], codes: Sequence[str]) -> Iterator[str]:
    yield csv_line([*students[0].headings, INVITATION])
    for student, code in zip(students, codes, strict=True):
        yield csv_line([*student.cells, code])


def read_rosters(connection: Connection) -> dict[str, Roster]:
    """Every roster, by its id."""
    r = roster_rows.c
    rows = connection.execute(select(roster_rows).order_by(r.roster_id, r.number)).all()
    streams = [invitation_stream(row.invitation_id) for row in rows]
    joined = {
        event.stream_id: (event.data.agent_id,)
        for event in events_of_types(connection, streams, [InvitationUsed])
        if isinstance(event.data, InvitationUsed)
    }
    found: dict[str, Roster] = {}
    for row, stream in zip(rows, streams, strict=True):
        student = Student(json.loads(row.headings), json.loads(row.cells))
        _merge(found.setdefault(row.roster_id, {}), Member(student, joined.get(stream, ())))
    return found


def with_any_of(rosters: dict[str, Roster], agent_ids: Iterable[str]) -> dict[str, Roster]:
    """The rosters from which at least one of these agents joined."""
    wanted = set(agent_ids)
    return {
        roster_id: roster
        for roster_id, roster in rosters.items()
        if any(wanted.intersection(member.agents) for member in roster.values())
    }


def members_of(rosters: Iterable[Roster]) -> list[Member]:
    """The members of several rosters, each student once."""
    merged: Roster = {}
    for roster in rosters:
        for member in roster.values():
            _merge(merged, member)
    return list(merged.values())


def as_table(members: Sequence[Member]) -> tuple[list[str], list[list[str]]]:
    """All the members' headings, and each one's cells under them. A heading may repeat."""
    rows = [dict(zip(_numbered(m.student.headings), m.student.cells, strict=True)) for m in members]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return [name for name, _ in columns], [[row.get(c, "") for c in columns] for row in rows]


def roster_csv(members: Sequence[Member]) -> Iterator[str]:
    """The members' own columns, and the agent of each."""
    headings, rows = as_table(members)
    yield csv_line([*headings, "agentId"])
    for member, row in zip(members, rows, strict=True):
        yield csv_line([*row, " ".join(member.agents)])


def erase(connection: Connection, roster_id: str) -> bool:
    """Erase a roster; False if there is none. Its agents and its unused codes stay."""
    return bool(connection.execute(delete(roster_rows).filter_by(roster_id=roster_id)).rowcount)


def _merge(roster: Roster, member: Member) -> None:
    key = member.student.key
    earlier = roster[key].agents if key in roster else ()
    roster[key] = Member(member.student, earlier + member.agents)


def _numbered(headings: Sequence[str]) -> Iterator[tuple[str, int]]:
    seen = Counter[str]()
    for heading in headings:
        seen[heading] += 1
        yield heading, seen[heading]


def _add(connection: Connection, roster_id: str, invited: Iterable[tuple[Student, str]]) -> None:
    last = connection.scalar(select(func.max(roster_rows.c.number)).filter_by(roster_id=roster_id))
    rows = [
        {
            "roster_id": roster_id,
            "number": number,
            "invitation_id": code and invitation_id(code),
            "headings": json.dumps(student.headings),
            "cells": json.dumps(student.cells),
        }
        for number, (student, code) in enumerate(invited, (last or 0) + 1)
    ]
    connection.execute(insert(roster_rows), rows)
