"""A match's stream in memory: `decide` gives events, and `evolve` folds them into the state."""

import json
from functools import reduce

from fliplog.domain.agent import Agent
from fliplog.domain.commands import Command, CreateMatch, Move
from fliplog.domain.match.create import create_match
from fliplog.domain.match.decide import decide_action
from fliplog.domain.match.state import begin, evolve
from fliplog.protocol.messages import encode
from fliplog.rules import parse_transcript

WIPE_OUT = "d3c3b3d2e1d6d7e3f4"
"""A game on 8x8 that Black wins 13 to 0."""
BLACK_IS_SKIPPED = "d3c3b3b2f5a3a1c1"
"""A beginning on 8x8 after which Black has no move."""


def player(agent_id, revoked=False):
    return Agent(agent_id, "player", "salt", revoked)


def as_json(value):
    return json.loads(encode(value))


def refusal(decision):
    """The code of a rejection that left no event."""
    assert (decision.events, decision.elsewhere) == ((), ())
    return decision.rejection.code


def create(**options):
    """The decision on a new match, with alice as Black and bob as White."""
    action = CreateMatch("alice", "bob", **options)
    return create_match(action, player("alice"), player("bob"), "operator")


class MatchStream:
    """A match's `state`, which each command's events advance."""

    def __init__(self, events):
        created, *later = events
        self.state = reduce(evolve, later, begin(created))

    def send(self, actor, action, turn=None, timing=None):
        decision = decide_action(self.state, Command("c", actor, "m", turn, action), timing)
        self.state = reduce(evolve, decision.events, self.state)
        return decision

    def play(self, transcript, timing=None):
        """Send each move as the player whose turn it is, and give the last decision."""
        for square in parse_transcript(transcript):
            mover = self.state.players[self.state.to_move]
            decision = self.send(mover, Move(*square), timing=timing)
            assert decision.rejection is None
        return decision


def new_match(**options):
    return MatchStream(create(**options).events)
