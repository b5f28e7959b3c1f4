"""Estimating how long a tournament takes: first from its terms, and then from its pace."""

from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import longest_ms
from fliplog.domain.tournament.schedule import Schedule, remote_players
from fliplog.domain.wording import plural

REMOTE_MOVE_MS, HOSTED_MOVE_MS = 5, 0.2
"""What the arena itself spends on a move: in a game with a remote agent, and in any other."""
THINKING_MS = 100
"""The guess for a player whose speed is unknown, unless its clock allows less."""
INSTANT_BOTS = ("random", "greedy", "positional")
MIN_GAMES_FOR_PACE = 2
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


def likely_ms(terms: TournamentCreated) -> int:
    """A guess at how long all the games take. It is never above `longest_ms`."""
    schedule = Schedule(terms)
    thinkers = [each for each in terms.entrants if each.lower() not in INSTANT_BOTS]
    thinking_seats = sum(schedule.of([each]).bit_count() for each in thinkers)
    remote = schedule.of(remote_players(terms)).bit_count()
    per_move = remote * REMOTE_MOVE_MS + (schedule.total - remote) * HOSTED_MOVE_MS
    per_move += thinking_seats * THINKING_MS / 2
    boards = min(terms.concurrency, schedule.total)
    return min(longest_ms(terms), int((terms.size**2 - 4) * per_move / boards))


def duration_text(ms: float) -> str:
    """A duration, rounded up in the largest unit of which it has two."""
    seconds = max(1, int(-(-ms // 1000)))
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), _UNITS[-1])
    return plural(-(-seconds // size), unit)


class Pace:
    """The rate at which games have ended since we first looked. Earlier games do not count."""

    def __init__(self) -> None:
        self._first: tuple[int, float] | None = None

    def left_ms(self, played: int, planned: int, now_seconds: float) -> float | None:
        """How long the other games take at this rate; None if it is too soon to say, or over."""
        if self._first is None or played < self._first[0]:
            self._first = played, now_seconds
        games, seconds = played - self._first[0], now_seconds - self._first[1]
        if games < MIN_GAMES_FOR_PACE or played >= planned:
            return None
        return 1000 * seconds / games * (planned - played)
