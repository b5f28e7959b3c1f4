"""The rate limit on rejections that are kept, without which one agent could fill the disk."""

from collections.abc import Mapping

from lru import LRU

from fliplog.domain.commands import Command, Malformed, Move, Resign
from fliplog.domain.decision import Decision, Rejection, refuse
from fliplog.domain.dispatch import State
from fliplog.domain.match.state import Match

_HOUR_MS = 3_600_000
_MOST_AGENTS = 100_000


class RejectionAllowance:
    """A token bucket for each agent, which holds an hour's worth."""

    def __init__(self, an_hour: int) -> None:
        self._an_hour = an_hour
        self._buckets: LRU[str, tuple[float, int]] = LRU(_MOST_AGENTS)

    def left(self, agent_id: str, at: int) -> float:
        left, since = self._buckets.get(agent_id, (self._an_hour, at))
        return min(self._an_hour, left + max(0, at - since) * self._an_hour / _HOUR_MS)

    def spend(self, kept: Mapping[str, int], at: int) -> None:
        """Count committed rejections. Batches that overlap may leave a debt, which is paid off."""
        for agent_id, count in kept.items():
            self._buckets[agent_id] = self.left(agent_id, at) - count, at


def without_keeping(command: Command, rejection: Rejection, subject: State | None) -> Decision:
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
