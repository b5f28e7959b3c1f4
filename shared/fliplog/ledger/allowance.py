"""Allowances: how much an agent may add to the log and the receipts by anything but play.

Each is a token bucket in the table `allowances`, so that all writers share it. It is charged after
the commit. Writers that race may overdraw it by a batch each, and that debt is paid off first.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from lru import LRU

from fliplog.domain.commands import Command, Malformed, Move, Resign
from fliplog.domain.decision import Decision, Rejection, refuse
from fliplog.domain.dispatch import State
from fliplog.domain.events import MatchCreated
from fliplog.domain.match.state import Match
from fliplog.ledger import allowance_queries as allowances
from fliplog.ledger.allowance_queries import AllowanceKey, Usage
from fliplog.runtime.settings import KEPT_REJECTIONS
from fliplog.store.contract import Store

HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
EVENTS_A_PLAYED_MATCH = 20
"""What a match in which both players moved earns back. A seek of a house bot costs 3."""
_MAX_REMEMBERED = 100_000


class Allowance(NamedTuple):
    """A bucket that holds `size` and refills in `period_ms`, and what to say when it is empty."""

    size: int
    period_ms: int
    advice: str = ""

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
        found = await self._store.read(allowances.usage_of, {agent_id for agent_id, _ in keys})
        for key in keys:
            usage = found.get(key, Usage())
            earned_ms = await self._credit_play(key, usage, at) if key[1] == "openings" else 0
            self._full_at[key] = usage.full_at - earned_ms

    async def spend(self, amounts: Mapping[AllowanceKey, int], at: int) -> None:
        if amounts:
            times = {key: self.kinds[key[1]].refill_ms(amount) for key, amount in amounts.items()}
            self._full_at.update(await self._store.write(allowances.spend, times, at))

    async def refill(self, agent_ids: Collection[str]) -> None:
        if agent_ids:
            await self._store.write(allowances.refill, agent_ids)

    async def _credit_play(self, key: AllowanceKey, usage: Usage, at: int) -> float:
        """Credit an agent's recent matches, and give by how many milliseconds.

        It waits until half is used and a quarter is earned, so that play itself writes nothing
        here, and so that few matches are passed over for having only just begun.
        """
        allowance = self.kinds[key[1]]
        if allowance.left(usage.full_at, at) > allowance.size / 2:
            return 0
        since = max(usage.credited_at, at - allowance.period_ms)
        played, walkovers = await self._store.read(allowances.count_play, key[0], since)
        # A win without play gives only its seek back, so an opponent that resigns wastes nothing.
        earned = played * EVENTS_A_PLAYED_MATCH + walkovers
        if earned < allowance.size / 4:
            return 0
        await self._store.write(allowances.credit, key, usage, allowance.refill_ms(earned), at)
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
    if _can_never_apply(command, rejection, subject):
        return Decision(rejection=rejection)
    return refuse(
        "rate_limited",
        "Too many of your commands were rejected, so this answer is not kept, and the same "
        f"commandId will be decided again. For now it is {rejection.code}: {rejection.message}",
    )


def _can_never_apply(command: Command, rejection: Rejection, subject: State | None) -> bool:
    if isinstance(command.action, Malformed):
        return True
    if not (isinstance(command.action, Move | Resign) and isinstance(subject, Match)):
        return False
    if rejection.code in ("not_a_player", "match_over", "off_board"):
        return True
    # A turn's board and player never change, and a turn that has passed never comes again.
    is_of_a_known_turn = (
        command.turn_number is not None and command.turn_number <= subject.turn_number
    )
    by_position = rejection.code in ("stale_turn", "not_your_turn", "occupied", "no_flips")
    return is_of_a_known_turn and by_position
