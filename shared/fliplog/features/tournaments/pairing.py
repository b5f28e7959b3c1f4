"""Choosing which of a tournament's games to start next.

A set of games is an int, in which bit N stands for game number N.
"""

from collections import Counter
from collections.abc import Collection, Iterator

from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.domain.tournament.decide import is_out
from fliplog.domain.tournament.schedule import lowest, players
from fliplog.domain.tournament.state import Tournament
from fliplog.ledger.execute import Ledger

MAX_FORFEITS_AT_ONCE = 200


def is_played_out(state: Tournament) -> bool:
    """Whether a tournament has its verdict, or no game left. Only an operator ends an open one."""
    return bool(state.verdict()) or not (state.entries or state.live or state.due())


def games_of_house_bots(state: Tournament) -> int:
    """The set of games between two house bots."""
    once = twice = 0
    for bot in HOUSE_BOTS:
        games = state.schedule.of([bot])
        once, twice = once | games, twice | once & games
    return twice


async def forfeiting_players(ledger: Ledger, state: Tournament) -> list[str]:
    """The players whose games are forfeited unplayed. A revocation may not be seen yet."""
    streams = await ledger.streams.get(map(agent_stream, players(state.terms)))
    agents = (each.state for each in streams.values() if isinstance(each.state, Agent))
    return [agent.agent_id for agent in agents if is_out(state, agent)]


def next_games(
    state: Tournament, forfeiting: Collection[str], among: int, starting: Collection[int] = ()
) -> Iterator[int]:
    """The games to start now, from `among` a set. Those of `forfeiting` players come first.

    Games that are `starting` count as in play. An entrant that has just failed to turn up is tried
    again only when nothing else is left.
    """
    schedule, due = state.schedule, state.due() & among & ~sum(1 << game for game in starting)
    forfeited = due & schedule.of(list(forfeiting))
    due &= ~forfeited
    for _ in range(min(forfeited.bit_count(), MAX_FORFEITS_AT_ONCE)):
        yield lowest(forfeited)
        forfeited &= forfeited - 1

    if others := due & ~schedule.of(list(state.no_shows)):
        due = others
    in_play = {*state.live, *starting}
    playing = Counter(player for game in in_play for player in schedule.fixture(game)[:2])
    for _ in range(state.terms.concurrency - len(in_play)):
        due &= ~schedule.of(
            [each for each, n in playing.items() if n >= _max_games_at_once(state, each)]
        )
        if not due:
            return
        yield (game := lowest(due))
        due &= due - 1
        playing.update(schedule.fixture(game)[:2])


def _max_games_at_once(state: Tournament, player: str) -> int:
    """How many games a player may have at once: the fewest that reach the `concurrency`."""
    terms = state.terms
    in_every_game = terms.format != "roundRobin" and player == terms.entrants[0]
    if in_every_game or player in (*HOUSE_BOTS, *terms.qualify_against):
        return terms.concurrency
    if terms.format != "roundRobin":
        return -(-terms.concurrency // (len(terms.entrants) - 1))
    return -(-2 * terms.concurrency // len(terms.entrants))
