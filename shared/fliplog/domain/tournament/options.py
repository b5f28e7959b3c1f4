"""A tournament's options as an operator gives them, their defaults, and how long it can take."""

from collections.abc import Callable, Sequence

from fliplog.domain.clock import Clock
from fliplog.domain.events import Format, SequentialTest, TournamentCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.schedule import count_games
from fliplog.rules import SIZES, parse_transcript

TOURNAMENT_CLOCK = Clock(per_move_ms=1000)
MOST_COMPARED = 2000


class TournamentOptions(JsonStruct, frozen=True, forbid_unknown_fields=True):
    """What an operator asks for. The arena picks `openings` if None; an empty list means none."""

    entrants: tuple[str, ...]
    format: Format = "roundRobin"
    games: int | None = None
    qualify: bool = False
    size: int = 8
    clock: Clock | None = None
    openings: tuple[str, ...] | None = None
    concurrency: int | None = None
    name: str = ""
    test: SequentialTest | None = None


def terms_of(
    wishes: TournamentOptions,
    cores: int,
    pick: Callable[[int], Sequence[str]],
    hosted: Sequence[str] = (),
) -> TournamentCreated:
    """Fill in the defaults. `pick` gives up to so many openings; `terms_fault` checks the rest."""
    comparing, openings = wishes.format == "compare", wishes.openings
    usual = MOST_COMPARED if comparing else 2
    if openings is None and wishes.size in SIZES:
        openings = tuple(pick(max(1, (wishes.games or usual) // 2)))
    games = (2 * len(openings or ()) or usual) if wishes.games is None else wishes.games
    return TournamentCreated(
        name=wishes.name,
        format=wishes.format,
        entrants=wishes.entrants,
        games=games,
        size=wishes.size,
        clock=wishes.clock or TOURNAMENT_CLOCK,
        openings=(openings or ())[: games // 2],
        qualify=wishes.qualify,
        concurrency=cores if wishes.concurrency is None else wishes.concurrency,
        hosted=tuple(hosted),
        test=wishes.test or (SequentialTest() if comparing else None),
    )


def longest_ms(terms: TournamentCreated) -> int:
    """How long a tournament lasts if every move takes all its time and every board is busy."""
    clock, shortest = terms.clock, min(map(len, map(parse_transcript, terms.openings)), default=0)
    moves = terms.size**2 - 4 - shortest
    limits = [moves * clock.per_move_ms] if clock.per_move_ms else []
    limits += [2 * clock.initial_ms + moves * clock.increment_ms] if clock.initial_ms else []
    return -(-count_games(terms) // terms.concurrency) * min(limits)
