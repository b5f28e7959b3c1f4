"""Allowances: how much an agent may add to the log and the receipts by anything but play.

Each is a token bucket in the table `allowances`, so that all writers share it. It is charged after
the commit. Writers that race may overdraw it by a batch each, and that debt is paid off first.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from lru import LRU
from sqlalchemy import Connection, delete, func, select, text, update

from fliplog.domain.aggregates import State
from fliplog.domain.commands import Command
from fliplog.domain.decision import Decision, Rejection, reject
from fliplog.domain.dispatch import HANDLERS
from fliplog.domain.events import MatchCreated
from fliplog.runtime.settings import KEPT_REJECTIONS
from fliplog.store.contract import Store
from fliplog.store.tables import allowances, matches

HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
EVENTS_EARNED_PER_MATCH = 20
"""What a match in which both players moved earns back. A seek of a house bot costs 3."""
_MAX_REMEMBERED = 100_000

AllowanceKey = tuple[str, str]
"""An agent's id, and a kind of allowance."""


class Usage(NamedTuple):
    """When an allowance will be full again, and when play was last credited to it."""

    full_at: float = 0
    credited_at: int = 0


class Allowance(NamedTuple):
    """A bucket that holds `size` and refills in `period_ms`, and what to say when it is empty."""

    size: int
    period_ms: int
    advice: str = ""
    is_earned_by_play: bool = False

    def refill_ms(self, amount: float) -> float:
        return amount * self.period_ms / self.size

    def left(self, full_at: float, at: int) -> float:
        return self.size - max(0, full_at - at) * self.size / self.period_ms


ALLOWANCES: Mapping[str, Allowance] = {
    "rejections": Allowance(KEPT_REJECTIONS, HOUR_MS),
    "rotations": Allowance(
        20, DAY_MS, "You have rotated your token too often today. An operator can rotate it now."
    ),
    "keys": Allowance(
        20, DAY_MS, "You have changed your signing key too often today. Try again in a few hours."
    ),
    "signOuts": Allowance(
        100, DAY_MS, "You have signed out too often today. Rotate your token to end every session."
    ),
    "openings": Allowance(
        10_000,
        HOUR_MS,
        "Too many of your seeks and matches came to no play. Play those that you have, or wait.",
        is_earned_by_play=True,
    ),
}
"""By kind. Each but `rejections` is the `bound` of a row of `HANDLERS`, and counts events."""


class Allowances:
    """Every agent's allowances, as this process last read or charged them."""

    def __init__(self, store: Store, kinds: Mapping[str, Allowance]) -> None:
        self.kinds, self._store = kinds, store
        self._full_at: LRU[AllowanceKey, float] = LRU(_MAX_REMEMBERED)

    def left(self, key: AllowanceKey, at: int) -> float:
        return self.kinds[key[1]].left(self._full_at.get(key, 0), at)

    async def refresh(self, keys: Collection[AllowanceKey], at: int) -> None:
        """Read these allowances. No one can foresee a rejection, so those are learnt by `spend`."""
        if not keys:
            return
        found = await self._store.read(_usage_of, {agent_id for agent_id, _ in keys})
        for key in keys:
            usage = found.get(key, Usage())
            is_earned = self.kinds[key[1]].is_earned_by_play
            earned_ms = await self._credit_play(key, usage, at) if is_earned else 0
            self._full_at[key] = usage.full_at - earned_ms

    async def spend(self, amounts: Mapping[AllowanceKey, int], at: int) -> None:
        if amounts:
            times = {key: self.kinds[key[1]].refill_ms(amount) for key, amount in amounts.items()}
            self._full_at.update(await self._store.write(_spend, times, at))

    async def refill(self, agent_ids: Collection[str]) -> None:
        if agent_ids:
            await self._store.write(_refill, agent_ids)

    async def _credit_play(self, key: AllowanceKey, usage: Usage, at: int) -> float:
        """Credit an agent's recent matches. Returns how much sooner its allowance is full, in ms.

        It waits until half is used and a quarter is earned, so that play itself writes nothing
        here, and so that few matches are passed over for having only just begun.
        """
        allowance = self.kinds[key[1]]
        if allowance.left(usage.full_at, at) > allowance.size / 2:
            return 0
        since = max(usage.credited_at, at - allowance.period_ms)
        played, walkovers = await self._store.read(_count_play, key[0], since)
        # A win without play gives only its seek back, so an opponent that resigns wastes nothing.
        earned = played * EVENTS_EARNED_PER_MATCH + walkovers
        if earned < allowance.size / 4:
            return 0
        await self._store.write(_credit, key, usage, allowance.refill_ms(earned), at)
        return allowance.refill_ms(earned)


def cost_of(decision: Decision) -> int:
    """A decision's events, and the illegal moves that a match which it creates may record."""
    events = [*decision.events, *(event for _, event in decision.elsewhere)]
    created = (event for event in events if isinstance(event, MatchCreated))
    return len(events) + sum(match.max_illegal_moves or 0 for match in created)


def unstored_rejection(command: Command, rejection: Rejection, subject: State | None) -> Decision:
    """The answer to a rejected command whose receipt is not stored.

    A copy of it will be decided afresh. So it keeps its code only if no copy can ever be applied;
    otherwise it is told that it has no final answer yet.
    """
    if HANDLERS[type(command.action)].rejection_is_final(command, rejection, subject):
        return Decision(rejection=rejection)
    return reject(
        "rate_limited",
        "Too many of your commands were rejected, so this answer is not kept, and the same "
        f"commandId will be decided again. For now it is {rejection.code}: {rejection.message}",
    )


_SPEND = text("""
INSERT INTO allowances (agent_id, kind, full_at, credited_at) VALUES (:agent_id, :kind, :full_at, 0)
ON CONFLICT (agent_id, kind) DO UPDATE SET full_at = CASE
    WHEN allowances.full_at > :at THEN allowances.full_at + :ms ELSE excluded.full_at END
RETURNING full_at""")


def _usage_of(connection: Connection, agent_ids: Collection[str]) -> dict[AllowanceKey, Usage]:
    rows = connection.execute(select(allowances).where(allowances.c.agent_id.in_(agent_ids)))
    return {(agent_id, kind): Usage(*usage) for agent_id, kind, *usage in rows}


def _spend(
    connection: Connection, refill_ms: Mapping[AllowanceKey, float], at: int
) -> dict[AllowanceKey, float]:
    """Put off the time at which each of these allowances is full, and give those times."""
    full_at = {}
    # In one order, so that two writers cannot each wait for the other's row.
    for (agent_id, kind), ms in sorted(refill_ms.items()):
        values = {"agent_id": agent_id, "kind": kind, "full_at": at + ms, "at": float(at), "ms": ms}
        full_at[agent_id, kind] = connection.execute(_SPEND, values).scalar_one()
    return full_at


def _credit(connection: Connection, key: AllowanceKey, seen: Usage, ms: float, at: int) -> None:
    """Credit an allowance for play, unless another writer has done so since it was `seen`."""
    row = update(allowances).filter_by(agent_id=key[0], kind=key[1], credited_at=seen.credited_at)
    connection.execute(row.values(full_at=allowances.c.full_at - ms, credited_at=at))


def _refill(connection: Connection, agent_ids: Collection[str]) -> None:
    connection.execute(delete(allowances).where(allowances.c.agent_id.in_(agent_ids)))


def _count_play(connection: Connection, agent_id: str, since: int) -> tuple[int, int]:
    """Of an agent's matches made since a time: those in which both moved, and other wins."""
    played = walkovers = 0
    for mark, seat in (("B", matches.c.black), ("W", matches.c.white)):
        is_walkover = ~matches.c.both_moved & (matches.c.winner_mark == mark)
        counts = select(func.count().filter(matches.c.both_moved), func.count().filter(is_walkover))
        found = connection.execute(counts.where(seat == agent_id, matches.c.created_at > since))
        both_moved, won = found.one()
        played, walkovers = played + both_moved, walkovers + won
    return played, walkovers
