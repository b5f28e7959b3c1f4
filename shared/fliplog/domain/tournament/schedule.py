"""A tournament's schedule. Events name games by their number, from 1, so it must never change.

A set of games is an integer with a bit for each, which is quick for tens of thousands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.events import TournamentCreated

QUALIFYING_BOTS = ("greedy", "positional")
"""The house bots that an entrant must beat to qualify, unless the terms name others."""

Pair = tuple[str, str]


class Fixture(NamedTuple):
    """One scheduled game."""

    black: str
    white: str
    opening: str


class Stage:
    """The qualifying stage or the main one. In each lap, every pair plays both colours."""

    def __init__(self, pairs: Sequence[Pair], laps: int, first: int) -> None:
        self.pairs, self._lap = pairs, 2 * len(pairs)
        self.games = range(first, first + laps * self._lap)

    def place(self, game: int) -> tuple[int, Pair]:
        """A game's lap, and its Black and White."""
        lap, within = divmod(game - self.games.start, self._lap)
        one, other = self.pairs[within // 2]
        return lap, (other, one) if within % 2 else (one, other)

    def between(self, pair: Pair) -> list[int]:
        start = self.games.start + 2 * self._places[pair]
        return [game + n for game in range(start, self.games.stop, self._lap) for n in (0, 1)]

    def of(self, players: Iterable[str]) -> int:
        """The set of games in which any of them plays."""
        games = 0
        for player in players:
            games |= self._by_player.get(player, 0)
        return games

    @cached_property
    def _places(self) -> dict[Pair, int]:
        return {pair: place for place, pair in enumerate(self.pairs)}

    @cached_property
    def _by_player(self) -> dict[str, int]:
        in_a_lap: dict[str, int] = defaultdict(int)
        for place, pair in enumerate(self.pairs):
            for player in pair:
                in_a_lap[player] |= 0b11 << 2 * place
        every_lap = sum(1 << start for start in self.games[:: self._lap or 1])
        return {player: games * every_lap for player, games in in_a_lap.items()}


class Schedule:
    """All of a tournament's games: the qualifying stage, and then the main stage."""

    def __init__(self, terms: TournamentCreated) -> None:
        entrants, laps = terms.entrants, terms.games // 2
        trials = [(each, bot) for bot in bots_to_beat(terms) for each in entrants if each != bot]
        challenges = ((entrants[0], other) for other in entrants[1:])
        pairs = _rounds(entrants) if terms.format == "roundRobin" else challenges
        self.qualifying = Stage(trials, laps, 1)
        self.main = Stage(
            [] if terms.qualifying_only else list(pairs), laps, self.qualifying.games.stop
        )
        self.total = self.main.games.stop - 1
        self._openings = terms.openings or ("",)

    def fixture(self, game: int) -> Fixture:
        lap, seats = (self.main if game in self.main.games else self.qualifying).place(game)
        return Fixture(*seats, self._openings[lap % len(self._openings)])

    def seed_parts(self, game: int) -> tuple[int | str, ...]:
        """What sets a game's seed apart. Every entrant's qualifying games have the same seeds."""
        if game in self.main.games:
            return (game,)
        lap, (black, white) = self.qualifying.place(game)
        bot_is_black = (game - self.qualifying.games.start) % 2
        return (lap, "B", black) if bot_is_black else (lap, "W", white)

    def of(self, players: Sequence[str]) -> int:
        """The set of games in which any of them plays."""
        return self.qualifying.of(players) | self.main.of(players)

    def own_games(self, entrant: str) -> int:
        """An entrant's games, less any in which it is only the bot that another must beat."""
        stage = self.qualifying
        trials = (
            game for pair in stage.pairs if pair[0] == entrant for game in stage.between(pair)
        )
        return self.main.of([entrant]) | sum(1 << game for game in trials)


def bots_to_beat(terms: TournamentCreated) -> tuple[str, ...]:
    """The opponents of the qualifying stage; none if there is no such stage."""
    return (terms.qualify_against or QUALIFYING_BOTS) if terms.qualify else ()


def players(terms: TournamentCreated) -> tuple[str, ...]:
    """The entrants, and then any other bots that they must beat."""
    return tuple(dict.fromkeys((*terms.entrants, *bots_to_beat(terms))))


def remote_players(terms: TournamentCreated) -> list[str]:
    """The players who connect by themselves."""
    hosted = {name.lower() for name in (*terms.hosted, *HOUSE_BOTS)}
    return [name for name in players(terms) if name.lower() not in hosted]


def count_games(terms: TournamentCreated) -> int:
    """Count the most games that there can be, without listing them."""
    count = len(terms.entrants)
    pairs = count * (count - 1) // 2 if terms.format == "roundRobin" else count - 1
    trials = sum(each != bot for each in terms.entrants for bot in bots_to_beat(terms))
    return terms.games * (trials if terms.qualifying_only else pairs + trials)


def lowest(games: int) -> int:
    """The first game of a set."""
    return (games & -games).bit_length() - 1


def _rounds(entrants: Sequence[str]) -> Iterator[Pair]:
    """Pair by the circle method: no one plays twice in a round, so all advance at one pace."""
    circle: list[str | None] = [*entrants, *[None] * (len(entrants) % 2)]
    for _ in range(len(circle) - 1):
        for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one and other:
                yield one, other
        circle.insert(1, circle.pop())
