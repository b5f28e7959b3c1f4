"""A tournament's schedule. Events name games by their number, from 1, so it must never change.

A set of games is an integer with a bit for each, which is quick for tens of thousands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import islice
from math import isqrt
from typing import NamedTuple

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.events import EntrySubmitted, Event, TournamentCreated

QUALIFYING_BOTS = ("greedy", "positional")
"""The house bots that an entrant must beat to qualify, unless the terms name others."""

MAX_GAMES = 100_000

Pair = tuple[str, str]


class Fixture(NamedTuple):
    """One scheduled game."""

    black: str
    white: str
    opening: str


class Stage:
    """The qualifying stage or the main one. In each lap, every pair plays both colours.

    Games are numbered lap by lap. In a stage that `grows` they are numbered pair by pair, so that
    a further pair changes no number.

    Raises ValueError for more games than a tournament can have, which only forged terms ask for.
    """

    def __init__(self, pairs: Iterable[Pair], laps: int, first: int, grows: bool = False) -> None:
        self.pairs, self._laps, self._grows = list(islice(pairs, MAX_GAMES)), laps, grows
        count = len(self.pairs)
        if not 0 < 2 * laps * max(count, 1) <= MAX_GAMES:
            raise ValueError(f"a tournament has from 2 to {MAX_GAMES:,} games")
        self.games = range(first, first + 2 * laps * count)
        self._pair_step, self._lap_step = (2 * laps, 2) if grows else (2, 2 * count)

    def place(self, game: int) -> tuple[int, Pair]:
        """A game's lap, and its Black and White."""
        within = game - self.games.start
        if self._grows:
            place, lap = divmod(within // 2, self._laps)
        else:
            lap, place = divmod(within // 2, len(self.pairs))
        one, other = self.pairs[place]
        return lap, (other, one) if within % 2 else (one, other)

    def between(self, pair: Pair) -> list[int]:
        start = self.games.start + self._pair_step * self._places[pair]
        return [start + lap * self._lap_step + n for lap in range(self._laps) for n in (0, 1)]

    def of(self, players: Iterable[str]) -> int:
        """The set of games in which any of them plays."""
        games = 0
        for player in players:
            games |= self._by_player.get(player, 0)
        return games

    def with_pairs(self, pairs: Sequence[Pair]) -> "Stage":
        """A stage that grows, with these pairs after its own."""
        grown = Stage([*self.pairs, *pairs], self._laps, self.games.start, grows=True)
        grown._by_player = known = self._by_player.copy()
        for player, games in Stage(pairs, self._laps, 0, grows=True)._by_player.items():
            known[player] = known.get(player, 0) | games << self.games.stop
        return grown

    @cached_property
    def _places(self) -> dict[Pair, int]:
        return {pair: place for place, pair in enumerate(self.pairs)}

    @cached_property
    def _by_player(self) -> dict[str, int]:
        in_a_lap: dict[str, int] = defaultdict(int)
        for place, pair in enumerate(self.pairs):
            for player in pair:
                in_a_lap[player] |= 0b11 << self._pair_step * place
        every_lap = sum(1 << self.games.start + lap * self._lap_step for lap in range(self._laps))
        return {player: games * every_lap for player, games in in_a_lap.items()}


class Schedule:
    """All of a tournament's games: the qualifying stage, and then the main stage.

    An open tournament's begins empty, and has its pairs in the order in which the entrants joined.
    """

    def __init__(self, terms: TournamentCreated) -> None:
        entrants, laps, bots = terms.entrants, terms.games // 2, bots_to_beat(terms)
        if len(set(entrants)) < len(entrants):
            raise ValueError("an entrant is in the tournament twice")
        grows = terms.season is not None
        pairs: Iterable[Pair]
        if grows:
            trials = ((each, bot) for each in entrants for bot in bots)
            pairs = ((other, new) for n, new in enumerate(entrants) for other in entrants[:n])
        else:
            trials = ((each, bot) for bot in bots for each in entrants if each != bot)
            challenges = ((entrants[0], other) for other in entrants[1:])
            pairs = _rounds(entrants) if terms.format == "roundRobin" else challenges
        self.qualifying = Stage(trials, laps, 1, grows)
        first = first_main_game(terms)
        self.main = Stage(() if terms.qualifying_only else pairs, laps, first, grows)
        self._openings = terms.openings or ("",)

    def __contains__(self, game: int) -> bool:
        return game in self.main.games or game in self.qualifying.games

    @property
    def total(self) -> int:
        return len(self.qualifying.games) + len(self.main.games)

    @property
    def all_games(self) -> int:
        """The set of all games."""
        return _set_of(self.qualifying.games) | _set_of(self.main.games)

    def with_entrant(self, terms: TournamentCreated) -> "Schedule":
        """An open tournament's schedule once the last entrant of these terms has joined."""
        (*others, new), grown = terms.entrants, copy(self)
        grown.qualifying = self.qualifying.with_pairs([(new, bot) for bot in bots_to_beat(terms)])
        grown.main = self.main.with_pairs([(other, new) for other in others])
        return grown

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


def first_main_game(terms: TournamentCreated) -> int:
    """The number at which the main stage begins. All lower ones are qualifying games.

    An open tournament keeps numbers for the qualifying games of all the entrants that it may have.
    """
    trials = max_entrants(terms) * len(bots_to_beat(terms)) if terms.season else _trials(terms)
    return 1 + terms.games * trials


def players(terms: TournamentCreated) -> tuple[str, ...]:
    """The entrants, and then any other bots that they must beat."""
    return tuple(dict.fromkeys((*terms.entrants, *bots_to_beat(terms))))


def players_in(stream: Iterable[Event]) -> list[str]:
    """The players that some of a tournament's events name, with those who join an open one."""
    names: list[str] = []
    for event in stream:
        if isinstance(event, TournamentCreated):
            names += players(event)
        elif isinstance(event, EntrySubmitted) and event.version == 1:
            names.append(event.agent_id)
    return names


def remote_players(terms: TournamentCreated) -> list[str]:
    """The players who connect by themselves."""
    hosted = {name.lower() for name in (*terms.hosted, *HOUSE_BOTS)}
    return [name for name in players(terms) if name.lower() not in hosted]


def count_games(terms: TournamentCreated) -> int:
    """Count the most games that there can be, without listing them."""
    count = len(terms.entrants)
    pairs = count * (count - 1) // 2 if terms.format == "roundRobin" else count - 1
    return terms.games * (_trials(terms) + (0 if terms.qualifying_only else pairs))


def _trials(terms: TournamentCreated) -> int:
    """Count the pairings of the qualifying stage."""
    return sum(each != bot for each in terms.entrants for bot in bots_to_beat(terms))


def max_entrants(terms: TournamentCreated) -> int:
    """How many entrants an open tournament may have, so that it stays within `MAX_GAMES`."""
    # The largest n for which n(n - 1)/2 + n × bots is at most the number of pairings.
    linear, pairings = 2 * len(bots_to_beat(terms)) - 1, MAX_GAMES // terms.games
    return (isqrt(linear**2 + 8 * pairings) - linear) // 2


def each_game(games: int) -> Iterator[int]:
    """The games of a set, in order."""
    while games:
        yield lowest(games)
        games &= games - 1


def _set_of(games: range) -> int:
    return (1 << games.stop) - (1 << games.start)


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
