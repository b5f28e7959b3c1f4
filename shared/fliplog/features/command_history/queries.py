"""The SQL of the command history: receipts, and samples of the messages that got none."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, or_, select, tuple_

from fliplog.domain import instants
from fliplog.domain.json_struct import JsonStruct
from fliplog.features.paging import PageCursor
from fliplog.store.dialect import on_postgres
from fliplog.store.tables import agents, receipts, refusals
from fliplog.store.upsert import insert_new

_REFUSALS_LOCK = 0x726566757365
_CLAIMED_PREFIX = "?"
"""The prefix of an unproven name in the column `agent_id`. No agent id can begin so."""
_LOCAL_ACTORS = ("@cli:", "@play:", "@operator")
"""The prefixes of the actors that stand for people with direct access to the database."""

Status = Literal["accepted", "rejected"]
CommandPlace = tuple[int, str, str]
RefusalPlace = tuple[int, str, str, str, int]
_Query = Select[*tuple[Any, ...]]
_REFUSAL_ORDER = tuple(
    refusals.c[name] for name in ("refused_at", "source", "reason", "agent_id", "number")
)


class HistoryFilter(Struct, frozen=True):
    """Which commands to list: from `since` to just before `until`. `agent` ignores case.

    With `own`, `agent` is spelled as it was registered, and no other agent's rows are searched.
    """

    match_id: str | None = None
    agent: str | None = None
    code: str | None = None
    status: Status | None = None
    since: int | None = None
    until: int | None = None
    turn_number: int | None = None
    operators: bool = False
    own: bool = False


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
    """A refused message, cut short: number `number` of `count` with its source, code and agent.

    `agentId` is a `proven` sender. `claimedAgentId` is only a name that the message gave.
    """

    refused_at: str
    source: str
    code: str
    agent_id: str | None
    match_id: str | None
    number: int
    count: int
    sent: str
    claimed_agent_id: str | None
    proven: bool

    @property
    def place(self) -> RefusalPlace:
        at = instants.from_text(self.refused_at)
        named = _CLAIMED_PREFIX + self.claimed_agent_id if self.claimed_agent_id else self.agent_id
        return at, self.source, self.code, named or "", self.number


class RefusalKind(NamedTuple):
    """The key by which refusals are counted. It names only registered agents, so keys are few."""

    source: str
    reason: str
    agent_id: str = ""

    @classmethod
    def claiming(cls, source: str, reason: str, registered_id: str | None) -> "RefusalKind":
        """The kind of a message whose sender is not proven, and that may give an agent's name."""
        return cls(source, reason, _CLAIMED_PREFIX + registered_id if registered_id else "")

    @property
    def is_claim(self) -> bool:
        return self.agent_id.startswith(_CLAIMED_PREFIX)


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
    query = select(receipts).where(*_command_conditions(wanted))
    page = _page(query, (r.entered_at, r.agent_id, r.command_id), limit, after)
    return list(map(_command, connection.execute(page)))


def latest_commands(
    connection: Connection,
    wanted: HistoryFilter,
    limit: int,
    before: PageCursor | None,
    max_searched: int,
) -> tuple[list[SentCommand], PageCursor | None]:
    """A page of commands, newest first, and the `before` of the next page if any.

    Unless an index narrows the search, a page looks through only `max_searched` commands.
    """
    r, since = receipts.c, None
    query = select(receipts).where(*_command_conditions(wanted))
    if wanted.match_id is None and not wanted.own:
        times = select(r.entered_at).order_by(r.entered_at.desc())
        if before:
            times = times.where(r.entered_at < before[0])
        since = connection.scalar(times.offset(max_searched).limit(1))
        query = query.where(r.entered_at >= (since or 0))
    page = _page_back(query, (r.entered_at, r.agent_id, r.command_id), limit + 1, before)
    rows = list(map(_command, connection.execute(page)))
    if len(rows) > limit:
        return rows[:limit], rows[limit - 1].place
    return rows, None if since is None else (since, "", "")


def latest_codes(connection: Connection, limit: int) -> list[str | None]:
    """The rejection codes of the latest commands, with None for an accepted one."""
    codes = select(receipts.c.code).order_by(receipts.c.entered_at.desc()).limit(limit)
    return list(connection.scalars(codes))


def refused(
    connection: Connection, wanted: HistoryFilter, limit: int, after: PageCursor | None = None
) -> list[Refusal]:
    """A page of the stored samples of refusals, oldest first."""
    page = _page(_refusals(wanted), _REFUSAL_ORDER, limit, after)
    return list(map(_refusal, connection.execute(page)))


def latest_refusals(
    connection: Connection, wanted: HistoryFilter, limit: int, before: PageCursor | None = None
) -> list[Refusal]:
    """A page of the stored samples of refusals, newest first."""
    page = _page_back(_refusals(wanted), _REFUSAL_ORDER, limit, before)
    return list(map(_refusal, connection.execute(page)))


def refusal_codes(connection: Connection) -> set[str]:
    return set(connection.scalars(select(refusals.c.reason).distinct()))


def refusal_counts(connection: Connection) -> dict[RefusalKind, int]:
    kind = (refusals.c.source, refusals.c.reason, refusals.c.agent_id)
    query = select(*kind, func.max(refusals.c.number)).group_by(*kind)
    return {RefusalKind(*row[:3]): row[3] for row in connection.execute(query)}


def record_refusals(
    connection: Connection,
    added: Mapping[RefusalKind, int],
    samples: Mapping[RefusalKind, Sequence[Sample]],
    kept: Callable[[RefusalKind], int],
) -> None:
    """Add samples, and keep each kind's latest. Its highest sample number is its total count."""
    if on_postgres(connection):
        connection.execute(select(func.pg_advisory_xact_lock(_REFUSALS_LOCK)))
    for kind, count in added.items():
        of_kind = [refusals.c[name] == value for name, value in kind._asdict().items()]
        before = connection.scalar(select(func.max(refusals.c.number)).where(*of_kind))
        total = (before or 0) + count
        numbered = enumerate(samples[kind], total - len(samples[kind]) + 1)
        insert_new(connection, refusals, [(*kind, number, *sample) for number, sample in numbered])
        too_old = refusals.c.number <= total - kept(kind)
        connection.execute(delete(refusals).where(*of_kind, too_old))


def tries(connection: Connection, match_id: str, players: list[str], limit: int) -> Tries:
    """The players' rejected commands in a match, at most `limit` for each turn."""
    r = receipts.c
    ids = [player.lower() for player in players]
    rank = func.row_number().over(partition_by=r.turn_number, order_by=(r.entered_at, r.command_id))
    total = func.count().over(partition_by=r.turn_number)
    ranked = (
        select(receipts, rank.label("rank"), total.label("total"))
        .where(r.match_id == match_id, r.code.is_not(None), func.lower(r.agent_id).in_(ids))
        .subquery()
    )
    first = select(ranked).where(ranked.c.rank <= limit).order_by(ranked.c.rank)
    found: Tries = {}
    for row in connection.execute(first):
        found.setdefault(row.turn_number, ([], row.total))[0].append(_command(row))
    return found


def _refusals(wanted: HistoryFilter) -> _Query:
    r, same_kind = refusals.c, refusals.alias().c
    count = select(func.max(same_kind.number)).where(
        same_kind.source == r.source, same_kind.reason == r.reason, same_kind.agent_id == r.agent_id
    )
    query = select(refusals, count.scalar_subquery())
    if wanted.agent is not None:
        name = wanted.agent.lower()
        query = query.where(func.lower(r.agent_id).in_([name, _CLAIMED_PREFIX + name]))
    return query.where(*_conditions(wanted, r.refused_at, r.reason, r))


def _command_conditions(wanted: HistoryFilter) -> list[ColumnElement[bool]]:
    r = receipts.c
    found = _conditions(wanted, r.entered_at, r.code, r)
    if wanted.status:
        accepted = r.code.is_(None)
        found.append(accepted if wanted.status == "accepted" else ~accepted)
    if wanted.turn_number is not None:
        found.append(r.turn_number == wanted.turn_number)
    if wanted.own:
        found.append(r.agent_id == wanted.agent)
    elif wanted.agent is not None:
        # `lower` also keeps the planner off the agent's index, with which each page would sort.
        found.append(func.lower(r.agent_id) == wanted.agent.lower())
    return found


def _conditions(
    wanted: HistoryFilter, at: ColumnElement[int], code: ColumnElement[str], columns: Any
) -> list[ColumnElement[bool]]:
    equal = (columns.match_id, wanted.match_id), (code, wanted.code)
    found = [column == value for column, value in equal if value is not None]
    if wanted.operators:
        registered = select(agents.c.agent_id).where(agents.c.role == "operator")
        local = (columns.agent_id.startswith(start) for start in _LOCAL_ACTORS)
        found.append(or_(columns.agent_id.in_(registered), *local))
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


def _page_back(
    query: _Query, order: tuple[ColumnElement[Any], ...], limit: int, before: PageCursor | None
) -> _Query:
    if before:
        query = query.where(order[0] <= before[0], tuple_(*order) < before)
    return query.order_by(*(column.desc() for column in order)).limit(limit)


def _refusal(row: Row[*tuple[Any, ...]]) -> Refusal:
    source, code, named, number, at, match_id, sent, count = row
    claimed = named.removeprefix(_CLAIMED_PREFIX) if named.startswith(_CLAIMED_PREFIX) else None
    sender = None if claimed else named or None
    when = instants.to_text(at)
    return Refusal(when, source, code, sender, match_id, number, count, sent, claimed, bool(sender))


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
