"""The command history: receipts, and samples of the messages that got none."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, select, tuple_

from fliplog.domain import instants
from fliplog.domain.json_struct import JsonStruct
from fliplog.store.tables import receipts, refusals
from fliplog.store.upsert import insert_new

_REFUSALS_LOCK = 0x726566757365

Status = Literal["accepted", "rejected"]
PageCursor = tuple[Any, ...]
"""The `place` of a page's last row."""
CommandPlace = tuple[int, str, str]
RefusalPlace = tuple[int, str, str, str, int]
_Query = Select[*tuple[Any, ...]]


class HistoryFilter(Struct, frozen=True):
    """Which commands to list: from `since` to just before `until`. `agent` ignores case."""

    match_id: str | None = None
    agent: str | None = None
    code: str | None = None
    status: Status | None = None
    since: int | None = None
    until: int | None = None
    turn_number: int | None = None


class SentCommand(JsonStruct, frozen=True):
    """A command's text, `sent`, and its receipt. `turnNumber` is the match's after the command."""

    entered_at: str
    agent_id: str
    command_id: str
    match_id: str | None
    turn_number: int | None
    status: Status
    code: str | None
    message: str | None
    sent: str

    @property
    def place(self) -> CommandPlace:
        return instants.from_text(self.entered_at), self.agent_id, self.command_id


Tries = dict[int, tuple[list[SentCommand], int]]
"""For each turn number, the first rejected commands, and how many there were."""


class Refusal(JsonStruct, frozen=True):
    """A refused message, cut short: number `number` of `count` with its source, code and agent."""

    refused_at: str
    source: str
    code: str
    agent_id: str | None
    match_id: str | None
    number: int
    count: int
    sent: str

    @property
    def place(self) -> RefusalPlace:
        at = instants.from_text(self.refused_at)
        return at, self.source, self.code, self.agent_id or "", self.number


class RefusalKind(NamedTuple):
    """What refusals are counted by. Only an authenticated sender is named, which bounds them."""

    source: str
    reason: str
    agent_id: str = ""


class Sample(NamedTuple):
    """The beginning of one refused message."""

    refused_at: int
    match_id: str | None
    sample: str


def commands(
    connection: Connection, wanted: HistoryFilter, limit: int, after: PageCursor | None = None
) -> list[SentCommand]:
    """A page of commands, oldest first."""
    r = receipts.c
    query = select(receipts).where(*_conditions(wanted, r.entered_at, r.code, r))
    if wanted.status:
        accepted = r.code.is_(None)
        query = query.where(accepted if wanted.status == "accepted" else ~accepted)
    if wanted.turn_number is not None:
        query = query.where(r.turn_number == wanted.turn_number)
    page = _page(query, (r.entered_at, r.agent_id, r.command_id), limit, after)
    return list(map(_command, connection.execute(page)))


def latest_rejected(
    connection: Connection, wanted: HistoryFilter, limit: int, among: int
) -> list[SentCommand]:
    """Rejected commands, newest first: a match's, or those in the last `among` commands."""
    r = receipts.c
    query = select(receipts).where(
        r.code.is_not(None), *_conditions(wanted, r.entered_at, r.code, r)
    )
    if wanted.match_id is None:
        times = select(r.entered_at).order_by(r.entered_at.desc())
        since = connection.scalar(times.offset(among).limit(1))
        query = query.where(r.entered_at >= (since or 0))
    return list(map(_command, connection.execute(query.order_by(r.entered_at.desc()).limit(limit))))


def latest_codes(connection: Connection, limit: int) -> list[str | None]:
    """The rejection codes of the latest commands, with None for an accepted one."""
    codes = select(receipts.c.code).order_by(receipts.c.entered_at.desc()).limit(limit)
    return list(connection.scalars(codes))


def refused(
    connection: Connection, wanted: HistoryFilter, limit: int, after: PageCursor | None = None
) -> list[Refusal]:
    """A page of the stored samples of refusals, oldest first."""
    r, kin = refusals.c, refusals.alias().c
    count = select(func.max(kin.number)).where(
        kin.source == r.source, kin.reason == r.reason, kin.agent_id == r.agent_id
    )
    query = select(refusals, count.scalar_subquery())
    query = query.where(*_conditions(wanted, r.refused_at, r.reason, r))
    page = _page(query, (r.refused_at, r.source, r.reason, r.agent_id, r.number), limit, after)
    return [
        Refusal(instants.to_text(at), source, code, agent or None, match_id, number, total, sent)
        for source, code, agent, number, at, match_id, sent, total in connection.execute(page)
    ]


def refusal_counts(connection: Connection) -> dict[RefusalKind, int]:
    kind = (refusals.c.source, refusals.c.reason, refusals.c.agent_id)
    query = select(*kind, func.max(refusals.c.number)).group_by(*kind)
    return {RefusalKind(*row[:3]): row[3] for row in connection.execute(query)}


def record_refusals(
    connection: Connection,
    added: Mapping[RefusalKind, int],
    samples: Mapping[RefusalKind, Sequence[Sample]],
    kept: int,
) -> None:
    """Add samples, and keep each kind's latest. Its highest sample number is its total count."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_REFUSALS_LOCK)))
    for kind, count in added.items():
        of_kind = [refusals.c[name] == value for name, value in kind._asdict().items()]
        before = connection.scalar(select(func.max(refusals.c.number)).where(*of_kind))
        total = (before or 0) + count
        numbered = enumerate(samples[kind], total - len(samples[kind]) + 1)
        insert_new(connection, refusals, [(*kind, number, *sample) for number, sample in numbered])
        too_old = refusals.c.number <= total - kept
        connection.execute(delete(refusals).where(*of_kind, too_old))


def tries(connection: Connection, match_id: str, players: list[str], most: int) -> Tries:
    """The players' rejected commands in a match, at most `most` for each turn."""
    r = receipts.c
    ids = [player.lower() for player in players]
    rank = func.row_number().over(partition_by=r.turn_number, order_by=(r.entered_at, r.command_id))
    total = func.count().over(partition_by=r.turn_number)
    ranked = (
        select(receipts, rank.label("rank"), total.label("total"))
        .where(r.match_id == match_id, r.code.is_not(None), func.lower(r.agent_id).in_(ids))
        .subquery()
    )
    first = select(ranked).where(ranked.c.rank <= most).order_by(ranked.c.rank)
    found: Tries = {}
    for row in connection.execute(first):
        found.setdefault(row.turn_number, ([], row.total))[0].append(_command(row))
    return found


def _conditions(
    wanted: HistoryFilter, at: ColumnElement[int], code: ColumnElement[str], columns: Any
) -> list[ColumnElement[bool]]:
    # `lower` also keeps the planner off the agent's index, with which each page would sort it all.
    agent = wanted.agent and wanted.agent.lower()
    equal = (
        (columns.match_id, wanted.match_id),
        (func.lower(columns.agent_id), agent),
        (code, wanted.code),
    )
    found = [column == value for column, value in equal if value is not None]
    if wanted.since is not None:
        found.append(at >= wanted.since)
    if wanted.until is not None:
        found.append(at < wanted.until)
    return found


def _page(
    query: _Query, order: tuple[ColumnElement[Any], ...], limit: int, after: PageCursor | None
) -> _Query:
    if after:
        query = query.where(order[0] >= after[0], tuple_(*order) > after)
    return query.order_by(*order).limit(limit)


def _command(row: Row[Any]) -> SentCommand:
    return SentCommand(
        entered_at=instants.to_text(row.entered_at),
        agent_id=row.agent_id,
        command_id=row.command_id,
        match_id=row.match_id,
        turn_number=row.turn_number,
        status="rejected" if row.code else "accepted",
        code=row.code,
        message=row.message,
        sent=row.sent,
    )
