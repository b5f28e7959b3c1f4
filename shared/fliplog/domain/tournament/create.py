"""Creating a tournament: an operator's options, the terms that they make, and who may enter."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from fliplog.domain import instants
from fliplog.domain.agent import Agent, unknown_agent
from fliplog.domain.clock import Clock
from fliplog.domain.decision import Decision, accept, reject
from fliplog.domain.events import Format, Season, SequentialTest, TournamentCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.create import opening_fault, range_fault
from fliplog.domain.tournament.schedule import MAX_GAMES, count_games, max_entrants, players
from fliplog.domain.wording import is_blank, line_fault
from fliplog.rules import SIZES, parse_transcript

MAX_ENTRANTS, MAX_AT_ONCE, MAX_ENTRIES_PER_DAY = 1000, 1000, 1000
MAX_BOTS_TO_BEAT = 20
MAX_NAME_LENGTH = 100
MAX_OPENINGS_LENGTH = 100_000
"""Characters in all."""
TOURNAMENT_CLOCK = Clock(per_move_ms=1000)
MAX_COMPARED = 2000


class TournamentOptions(JsonStruct, frozen=True, forbid_unknown_fields=True):
    """What an operator asks for. The arena picks `openings` if None; an empty list means none.

    With a `season` the tournament is open, and names no `entrants`.
    """

    entrants: tuple[str, ...] = ()
    format: Format = "roundRobin"
    games: int | None = None
    qualify: bool = False
    size: int = 8
    clock: Clock | None = None
    openings: tuple[str, ...] | None = None
    concurrency: int | None = None
    name: str = ""
    test: SequentialTest | None = None
    seed: int | None = None
    max_illegal_moves: int | None = None
    qualify_against: tuple[str, ...] = ()
    season: Season | None = None


def terms_of(
    options: TournamentOptions,
    cores: int,
    pick: Callable[[int], Sequence[str]],
    hosted: Sequence[str] = (),
) -> TournamentCreated:
    """Fill in the defaults. `pick` gives up to so many openings; `terms_fault` checks the rest."""
    comparing, openings = options.format == "compare", options.openings
    usual = MAX_COMPARED if comparing else 2
    if openings is None and options.size in SIZES:
        openings = tuple(pick(max(1, (options.games or usual) // 2)))
    games = (2 * len(openings or ()) or usual) if options.games is None else options.games
    return TournamentCreated(
        name="" if is_blank(options.name) else options.name,
        format=options.format,
        entrants=options.entrants,
        games=games,
        size=options.size,
        clock=options.clock or TOURNAMENT_CLOCK,
        openings=(openings or ())[: games // 2],
        qualify=options.qualify or bool(options.qualify_against),
        concurrency=cores if options.concurrency is None else options.concurrency,
        hosted=tuple(hosted),
        test=options.test or (SequentialTest() if comparing else None),
        seed=options.seed,
        max_illegal_moves=options.max_illegal_moves,
        qualify_against=options.qualify_against,
        season=options.season,
    )


def longest_ms(terms: TournamentCreated) -> int:
    """How long a tournament lasts if every move takes all its time and every board is busy."""
    clock, shortest = terms.clock, min(map(len, map(parse_transcript, terms.openings)), default=0)
    moves = terms.size**2 - 4 - shortest
    limits = [moves * clock.per_move_ms] if clock.per_move_ms else []
    limits += [2 * clock.initial_ms + moves * clock.increment_ms] if clock.initial_ms else []
    return -(-count_games(terms) // terms.concurrency) * min(limits)


def create_tournament(terms: TournamentCreated, agents: Sequence[Agent | None]) -> Decision:
    """Check the terms and the `agents` of their players, and spell each id as it was registered."""
    if problem := terms_fault(terms):
        return reject("malformed", problem)
    spelling = {}
    for name, agent in zip(players(terms), agents, strict=True):
        if agent is None or agent.revoked:
            return unknown_agent(name, agent)
        spelling[name] = agent.agent_id

    def spelled(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(spelling[name] for name in names)

    entrants, hosted, against = map(spelled, (terms.entrants, terms.hosted, terms.qualify_against))
    return accept(replace(terms, entrants=entrants, hosted=hosted, qualify_against=against))


def terms_fault(terms: TournamentCreated) -> str | None:
    """Say what is wrong with the terms, whoever the entrants turn out to be."""
    count, test = len(terms.entrants), terms.test
    if terms.qualifying_only and not terms.qualify:
        return "A tournament with no main stage must have a qualifying one."
    if not terms.season and not (1 if terms.qualifying_only else 2) <= count <= MAX_ENTRANTS:
        return f"A tournament has 2 to {MAX_ENTRANTS:,} entrants, not {count:,}."
    for name, times in Counter(each.lower() for each in terms.entrants).most_common(1):
        if times > 1:
            return f"{name[:64]!r} is entered {times} times. Ids ignore case."
    against = terms.qualify_against
    if against and not terms.qualify:
        return "A tournament with bots to beat must have a qualifying stage."
    if not len(against) == len({each.lower() for each in against}) <= MAX_BOTS_TO_BEAT:
        return f"Name at most {MAX_BOTS_TO_BEAT} bots to beat, each once."
    if not set(terms.hosted) <= set(players(terms)):
        return "Only an entrant or a bot to beat can be hosted."
    if problem := line_fault("A tournament's name", terms.name, MAX_NAME_LENGTH):
        return problem
    if terms.games < 2 or terms.games % 2:
        return "The number of games for each pairing must be even, so that both colours are played."
    if terms.season and (problem := _season_fault(terms, terms.season)):
        return problem
    if (games := count_games(terms)) > MAX_GAMES:
        return f"That makes {games:,} games; a tournament has at most {MAX_GAMES:,}."
    if terms.size not in SIZES:
        return "The size must be an even number from 4 to 26."
    if not 1 <= terms.concurrency <= MAX_AT_ONCE:
        return f"From 1 to {MAX_AT_ONCE:,} games may be played at once."
    if (terms.format == "compare") != bool(test) or (test and (count > 2 or terms.qualify)):
        return "A comparison, and nothing else, has a test. It has two entrants and no qualifying."
    if test and not (1 <= test.margin_elo <= 800 and 1 <= test.error_percent <= 25):
        return "The margin runs from 1 to 800 Elo, and the error rate from 1% to 25%."
    if problem := range_fault(terms.max_illegal_moves, terms.seed):
        return problem
    if sum(len(opening) + 1 for opening in terms.openings) > MAX_OPENINGS_LENGTH:
        return f"The openings have over {MAX_OPENINGS_LENGTH:,} characters in all."
    for number, opening in enumerate(terms.openings, 1):
        if problem := opening_fault(terms.size, opening):
            return f"Opening {number}: {problem}"
    return None


def _season_fault(terms: TournamentCreated, season: Season) -> str | None:
    if terms.entrants or terms.format != "roundRobin" or terms.qualifying_only:
        return "An open tournament is a round robin, whose entrants join it by themselves."
    if max_entrants(terms) < 2:
        return (
            f"That leaves no room for two entrants; a tournament has at most {MAX_GAMES:,} games."
        )
    if not 1 <= season.entries_per_day <= MAX_ENTRIES_PER_DAY:
        return f"An agent may have from 1 to {MAX_ENTRIES_PER_DAY:,} entries a day."
    try:
        times = [
            instants.from_text(t) for t in (season.closes_at, season.late_until) if t is not None
        ]
    except (ValueError, OverflowError):
        return "Write a closing time as 2027-03-31T18:00:00Z."
    if season.late_until and not (season.closes_at and times[0] < times[1]):
        return "A late period needs a closing time, and must end after it."
    return None
