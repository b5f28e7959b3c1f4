"""Creating a tournament: who may enter, and on what terms."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from fliplog.domain.agent import Agent, unknown_agent
from fliplog.domain.decision import Decision, accept, refuse
from fliplog.domain.events import TournamentCreated
from fliplog.domain.match.create import opening_fault
from fliplog.domain.tournament.schedule import count_games
from fliplog.rules import SIZES

MOST_ENTRANTS, MOST_GAMES, MOST_AT_ONCE = 1000, 100_000, 1000
LONGEST_NAME = 100
LONGEST_OPENINGS = 100_000
"""Characters in all."""


def create_tournament(terms: TournamentCreated, agents: Sequence[Agent | None]) -> Decision:
    """Check the terms and the entrants' `agents`, and spell each id as it was registered."""
    if problem := terms_fault(terms):
        return refuse("malformed", problem)
    spelling = {}
    for name, agent in zip(terms.entrants, agents, strict=True):
        if agent is None or agent.revoked:
            return unknown_agent(name, agent)
        spelling[name] = agent.agent_id
    hosted = tuple(spelling[name] for name in terms.hosted)
    return accept(replace(terms, entrants=tuple(spelling.values()), hosted=hosted))


def terms_fault(terms: TournamentCreated) -> str | None:
    """Say what is wrong with the terms, whoever the entrants turn out to be."""
    count, test = len(terms.entrants), terms.test
    if not 2 <= count <= MOST_ENTRANTS:
        return f"A tournament has 2 to {MOST_ENTRANTS:,} entrants, not {count:,}."
    name, times = Counter(each.lower() for each in terms.entrants).most_common(1)[0]
    if times > 1:
        return f"{name[:64]!r} is entered {times} times. Ids ignore case."
    if not set(terms.hosted) <= set(terms.entrants):
        return "Only an entrant can be hosted."
    if not terms.name.isprintable() or len(terms.name) > LONGEST_NAME:
        return f"A tournament's name is one line of at most {LONGEST_NAME} characters."
    if terms.games < 2 or terms.games % 2:
        return "The number of games for each pairing must be even, so that both colours are played."
    if (games := count_games(terms)) > MOST_GAMES:
        return f"That makes {games:,} games; a tournament has at most {MOST_GAMES:,}."
    if terms.size not in SIZES:
        return "The size must be an even number from 4 to 26."
    if not 1 <= terms.concurrency <= MOST_AT_ONCE:
        return f"From 1 to {MOST_AT_ONCE:,} games may be played at once."
    if (terms.format == "compare") != bool(test) or (test and (count > 2 or terms.qualify)):
        return "A comparison, and nothing else, has a test. It has two entrants and no qualifying."
    if test and not (1 <= test.margin_elo <= 800 and 1 <= test.error_percent <= 25):
        return "The margin runs from 1 to 800 Elo, and the error rate from 1% to 25%."
    if sum(len(opening) + 1 for opening in terms.openings) > LONGEST_OPENINGS:
        return f"The openings have over {LONGEST_OPENINGS:,} characters in all."
    for number, opening in enumerate(terms.openings, 1):
        if problem := opening_fault(terms.size, opening):
            return f"Opening {number}: {problem}"
    return None
