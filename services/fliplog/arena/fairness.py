"""Which hosted programs' time-outs were not their own doing, and telling the organiser so."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from fliplog.arena.director import MOST_REPLAYS, TimeOut
from fliplog.arena.lobby import Lobby
from fliplog.display.terminal import printable
from fliplog.domain.tournament.state import Tournament
from fliplog.host.programs.player import TurnTime
from fliplog.runtime.wallclock import now
from fliplog.store.queries.annulments import Annulment

UNFAIR_SHARE = 0.25
UNFAIR_MS = 50
"""A turn is unfair if a program lost both this share of its time and this much."""
MOST_EXCUSES = 6
"""The replays that one entrant gets in a run, since one that loops is never done in time."""

_ADVICE = "Stop other work on this machine, lower --concurrency, or allow more time for a move."


@dataclass(frozen=True)
class UnfairTimeOut:
    """A loss on time in which the machine took `lost_ms` of the turn's `allowed_ms`.

    Unless it was `replayed`, the result stands. `reason` is a sentence without its full stop.
    """

    game: int
    match_id: str
    agent_id: str
    allowed_ms: int
    lost_ms: int
    reason: str
    replayed: bool


class FairTime:
    """A host's part in directing its tournament. `measure` takes an agent, a match and a turn."""

    def __init__(
        self,
        lobby: Lobby,
        measure: Callable[[str, str, int], TurnTime | None],
        say: Callable[[str], None],
    ) -> None:
        self._lobby, self._measure, self._say = lobby, measure, say
        self.since, self.news = now(), lobby.news
        self.unfair: dict[str, UnfairTimeOut] = {}

    def admit(self, state: Tournament, out: Collection[str]) -> list[int]:
        """The games to start. Once the clock has been unfair, no more are in play than cores."""
        games = self._lobby.admit(state, out)
        room = max(0, (os.cpu_count() or 1) - len(state.live))
        return games[:room] if self.unfair else games

    def excuse(self, loss: TimeOut) -> str | None:
        """The reason to annul a loss on time, if there is one."""
        if not (found := self.unfair.get(loss.match_id) or self._judge(loss)):
            return None
        if not self.unfair:
            self._say(
                "Warning: this machine is too busy for the clock to be fair, first in game"
                f" {found.game} ({found.match_id[:8]}). {_ADVICE}"
            )
        self.unfair[loss.match_id] = found
        return found.reason if found.replayed else None

    def _judge(self, loss: TimeOut) -> UnfairTimeOut | None:
        name, allowed = loss.agent_id, loss.allowed_ms
        spent = self._measure(name, loss.match_id, loss.turn_number)
        lost = allowed - (spent.own_ms if spent else 0)
        if lost < max(UNFAIR_MS, UNFAIR_SHARE * allowed):
            return None
        if spent:
            how = spent.hindrance or "the rest went in passing the turn and the move"
            reason = f"{name} had only {spent.own_ms} of its {allowed} ms: {how}"
        else:
            reason = f"The turn had not reached {name} when its {allowed} ms ran out"
        excused = Counter(each.agent_id for each in self.unfair.values() if each.replayed)
        replayed = loss.replays < MOST_REPLAYS and excused[name] < MOST_EXCUSES
        return UnfairTimeOut(loss.game, loss.match_id, name, allowed, lost, reason, replayed)


def summary(annulments: Sequence[Annulment], unfair: Sequence[UnfairTimeOut]) -> Iterator[str]:
    """Lines that list each annulment, and each unfair result that stands."""
    for each in annulments:
        yield printable(f"Game {each.game} ({each.match_id[:8]}) was annulled: {each.reason}")
    for loss in unfair:
        if not loss.replayed:
            yield (
                f"Game {loss.game} ({loss.match_id[:8]}) stands, past the limit on replays, though"
                f" {loss.reason}. To play it again: fliplog match annul {loss.match_id[:8]}"
            )
    if unfair:
        count = "1 time-out" if len(unfair) == 1 else f"{len(unfair):,} time-outs"
        yield f"This machine was too busy for the clock to be fair in {count}. {_ADVICE}"
