"""Which of a tournament's games to start next."""

from collections import Counter
from collections.abc import Collection, Iterator

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.tournament.schedule import lowest
from fliplog.domain.tournament.state import Tournament

MOST_FORFEITS_AT_ONCE = 200


def next_games(state: Tournament, out: Collection[str], away: Collection[str]) -> Iterator[int]:
    """The games to start. Those of the `out` are forfeited at once; those of the `away` wait.

    An entrant that has just failed to turn up is tried again only when nothing else is left.
    """
    schedule, due = state.schedule, state.due()
    forfeited = due & schedule.of(list(out))
    due &= ~forfeited & ~schedule.of(list(away))
    for _ in range(min(forfeited.bit_count(), MOST_FORFEITS_AT_ONCE)):
        yield lowest(forfeited)
        forfeited &= forfeited - 1

    if others := due & ~schedule.of(list(state.no_shows)):
        due = others
    playing = Counter(player for game in state.live for player in schedule.fixture(game)[:2])
    for _ in range(state.terms.concurrency - len(state.live)):
        due &= ~schedule.of([each for each, n in playing.items() if n >= share(state, each)])
        if not due:
            return
        yield (game := lowest(due))
        due &= due - 1
        playing.update(schedule.fixture(game)[:2])


def share(state: Tournament, player: str) -> int:
    """How many games a player may have at once: the fewest that keep every board busy."""
    terms = state.terms
    in_every_game = terms.format != "roundRobin" and player == terms.entrants[0]
    if in_every_game or player in HOUSE_BOTS:
        return terms.concurrency
    if terms.format != "roundRobin":
        return -(-terms.concurrency // (len(terms.entrants) - 1))
    return -(-2 * terms.concurrency // len(terms.entrants))
