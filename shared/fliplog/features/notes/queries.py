"""The SQL for storing, reading and erasing notes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, insert, select, tuple_, update

from fliplog.protocol.notes import FaultKind
from fliplog.store.tables import matches, note_usage, notes
from fliplog.store.upsert import insert_new

_ORDER = notes.c.turn_number, notes.c.agent_id, notes.c.place

Dropped = Literal["over_quota", "erased"]
Added = Literal["stored", "duplicate", "over_quota", "too_many"]


class NoteRow(NamedTuple):
    """A row of `notes`."""

    match_id: str
    agent_id: str
    turn_number: int
    note_id: str
    place: int
    noted_at: int
    public: bool
    numbers: str | None
    fault_kind: FaultKind | None
    fatal: bool
    size: int
    dropped: Dropped | None
    fault_details: str | None
    text: str | None


NotePlace = tuple[int, str, int]
"""A note's turn number, its agent and its place in that turn: the order of a match's notes."""


class NoteFilter(NamedTuple):
    """The notes of a match that a reader may see, perhaps only of some `turns` or one agent.

    Those are the `owned` agents' notes and, once it is `over`, public ones and faults' kinds.
    """

    match_id: str
    owned: Collection[str]
    over: bool
    turns: Collection[int] | None = None
    agent_id: str | None = None


class LastNote(NamedTuple):
    """An agent's last note in a turn. Its text is cut, and `numbers` is JSON."""

    turn_number: int
    agent_id: str
    fault_kind: FaultKind | None
    numbers: str | None
    excerpt: str | None


def add(
    connection: Connection, rows: Sequence[NoteRow], quota: int, max_per_turn: int
) -> list[Added]:
    """Store rows, each as the last of its turn. Past the quota, one loses its text and details."""
    if not rows:
        return []
    used = {each: _lock_usage(connection, each) for each in sorted({row.agent_id for row in rows})}
    turn_key = notes.c.match_id, notes.c.agent_id, notes.c.turn_number
    nearby = (column.in_({row[n] for row in rows}) for n, column in enumerate(turn_key))
    known: dict[tuple[object, ...], set[str]] = defaultdict(set)
    for *turn, note_id in connection.execute(select(*turn_key, notes.c.note_id).where(*nearby)):
        known[tuple(turn)].add(note_id)
    new: list[dict[str, object]] = []

    def admit(row: NoteRow) -> Added:
        in_turn = known[row[:3]]
        if row.note_id in in_turn:
            return "duplicate"
        # One place more for a fatal fault, which tends to come after many tries.
        if len(in_turn) >= (max_per_turn + 1 if row.fatal else max_per_turn):
            return "too_many"
        if row.size and used[row.agent_id] + row.size > quota:
            row = row._replace(size=0, dropped="over_quota", fault_details=None, text=None)
        new.append(row._replace(place=len(in_turn))._asdict())
        in_turn.add(row.note_id)
        used[row.agent_id] += row.size
        return "over_quota" if row.dropped else "stored"

    added = list(map(admit, rows))
    if new:
        connection.execute(insert(notes), new)
        for agent_id, size in used.items():
            _set_usage(connection, agent_id, size)
    return added


def ended_at(connection: Connection, match_id: str) -> int | None:
    """When a match ended; None while it is in play, or the projector has yet to see its end."""
    found: int | None = connection.scalar(select(matches.c.ended_at).filter_by(match_id=match_id))
    return found


def page(
    connection: Connection, wanted: NoteFilter, after: NotePlace | None, limit: int, max_bytes: int
) -> tuple[list[NoteRow], NotePlace | None]:
    """Some notes in order, and the `after` of the next page if there is one.

    A page has at least one note, and more while their text and details fit `max_bytes`. Text that
    the reader may not see is not read.
    """
    where = _conditions(wanted)
    if after:
        where.append(tuple_(*_ORDER) > after)
    size = _if_readable(wanted, notes.c.size)
    sized = connection.execute(
        select(*_ORDER, size).where(*where).order_by(*_ORDER).limit(limit + 1)
    ).all()
    if not sized:
        return [], None
    totals = accumulate(row[-1] or 0 for row in sized[:limit])
    count = max(1, sum(total <= max_bytes for total in totals))
    last: NotePlace = tuple(sized[count - 1][:-1])
    details = case((notes.c.agent_id.in_(wanted.owned), notes.c.fault_details))
    found = connection.execute(
        select(*[*notes.columns][:-2], details, _if_readable(wanted, notes.c.text))
        .where(*where, tuple_(*_ORDER) <= last)
        .order_by(*_ORDER)
    )
    return list(map(NoteRow._make, found)), last if count < len(sized) else None


def last_of_turns(connection: Connection, wanted: NoteFilter, length: int) -> list[LastNote]:
    """Each agent's last note in each turn, in order, with `length` characters of its text."""
    turn = notes.c.turn_number, notes.c.agent_id
    lasts = select(*turn, func.max(notes.c.place)).where(*_conditions(wanted)).group_by(*turn)
    numbers = _if_readable(wanted, notes.c.numbers)
    excerpt = _if_readable(wanted, func.substr(notes.c.text, 1, length))
    found = connection.execute(
        select(*turn, notes.c.fault_kind, numbers, excerpt)
        .where(notes.c.match_id == wanted.match_id, tuple_(*_ORDER).in_(lasts.correlate(None)))
        .order_by(*turn)
    )
    return list(map(LastNote._make, found))


def fault_kinds(connection: Connection, wanted: NoteFilter) -> list[tuple[int, str, FaultKind]]:
    """The kinds of fault that each agent reported in each turn, each once, earliest first."""
    key = notes.c.turn_number, notes.c.agent_id, notes.c.fault_kind
    found = connection.execute(
        select(*key)
        .where(*_conditions(wanted), notes.c.fault_kind.is_not(None))
        .group_by(*key)
        .order_by(func.min(notes.c.place))
    )
    return [(turn_number, agent_id, kind) for turn_number, agent_id, kind in found]


def last_fatal(connection: Connection, match_id: str, agent_id: str) -> NotePlace | None:
    """The place of the last fault that an agent reported as fatal in a match."""
    found = connection.execute(
        select(*_ORDER)
        .filter_by(match_id=match_id, agent_id=agent_id, fatal=True)
        .order_by(notes.c.turn_number.desc(), notes.c.place.desc())
        .limit(1)
    ).first()
    return (found.turn_number, agent_id, found.place) if found else None


def _conditions(wanted: NoteFilter) -> list[ColumnElement[bool]]:
    visible: ColumnElement[bool] = notes.c.agent_id.in_(wanted.owned)
    if wanted.over:
        visible |= notes.c.public | notes.c.fault_kind.is_not(None)
    conditions = [notes.c.match_id == wanted.match_id, visible]
    if wanted.turns is not None:
        conditions.append(notes.c.turn_number.in_(wanted.turns))
    if wanted.agent_id:
        conditions.append(notes.c.agent_id == wanted.agent_id)
    return conditions


def _if_readable(wanted: NoteFilter, column: ColumnElement[Any]) -> ColumnElement[Any]:
    return case((notes.c.agent_id.in_(wanted.owned) | notes.c.public, column))


def noted(connection: Connection, match_ids: Collection[str]) -> set[str]:
    """The ids of those matches that have any note."""
    found = select(notes.c.match_id).where(notes.c.match_id.in_(match_ids)).distinct()
    return set(connection.scalars(found))


def fatal_kind(
    connection: Connection, match_id: str, agent_id: str, turn_number: int
) -> FaultKind | None:
    """The kind of the last fault that an agent reported as fatal in a turn."""
    kind: FaultKind | None = connection.scalar(
        select(notes.c.fault_kind)
        .filter_by(match_id=match_id, agent_id=agent_id, turn_number=turn_number, fatal=True)
        .order_by(notes.c.place.desc())
        .limit(1)
    )
    return kind


def writers(connection: Connection) -> list[str]:
    """The agents that have any text stored."""
    return list(connection.scalars(select(note_usage.c.agent_id).where(note_usage.c.size > 0)))


def erase(
    connection: Connection, agent_id: str, before: int, limit: int, tournament_id: str | None = None
) -> list[int]:
    """Drop the text and details of up to `limit` of an agent's old notes; return their sizes."""
    used = _lock_usage(connection, agent_id)
    old = [notes.c.agent_id == agent_id, notes.c.noted_at < before, notes.c.size > 0]
    if tournament_id:
        played = select(matches.c.match_id).filter_by(tournament_id=tournament_id)
        old.append(notes.c.match_id.in_(played))
    key = notes.primary_key.columns
    batch = connection.execute(select(notes.c.size, *key).where(*old).limit(limit)).all()
    if batch:
        connection.execute(
            update(notes)
            .where(*old, tuple_(*key).in_([row[1:] for row in batch]))
            .values(size=0, dropped="erased", fault_details=None, text=None)
        )
    sizes = [row[0] for row in batch]
    _set_usage(connection, agent_id, used - sum(sizes))
    return sizes


def _lock_usage(connection: Connection, agent_id: str) -> int:
    """The bytes that an agent has stored. Others who would change them wait for our commit."""
    insert_new(connection, note_usage, [(agent_id, 0)])
    usage = select(note_usage.c.size).filter_by(agent_id=agent_id).with_for_update()
    return int(connection.execute(usage).scalar_one())


def _set_usage(connection: Connection, agent_id: str, size: int) -> None:
    connection.execute(update(note_usage).filter_by(agent_id=agent_id).values(size=size))
