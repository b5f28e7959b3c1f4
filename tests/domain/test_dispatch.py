from typing import get_args

import pytest

from fliplog.domain import dispatch
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.aggregates import evolve
from fliplog.domain.commands import Action, Command, CreateMatch, ImportMatch, Seek
from fliplog.domain.events import AgentRevoked, DiscPlaced
from fliplog.domain.handlers.contract import Context

AGENTS = {
    agent_stream(name): Agent(name, role, "salt")
    for name, role in {"alice": "player", "op": "operator", "greedy": "house"}.items()
}


def decided(states, sender, action, at_limit=False):
    """A command's decision, given only the streams that the table says it reads."""
    command = Command("one id", sender, None, None, action)
    read = {stream_id: states.get(stream_id) for stream_id in dispatch.streams_read(command)}
    decision = dispatch.decide(Context(command, read, at_limit=at_limit))
    after = dict(states)
    own = [(dispatch.subject(command), event) for event in decision.events]
    for stream_id, event in (*own, *decision.elsewhere):
        after[stream_id] = evolve(read[stream_id], event)
        read[stream_id] = after[stream_id]
    return decision.rejection and decision.rejection.code, after


def test_every_action_has_a_row_in_the_table():
    assert set(dispatch.HANDLERS) == set(get_args(Action))


CHALLENGE, SEEK = CreateMatch("alice", "greedy"), Seek("greedy")


@pytest.mark.parametrize("second", [CHALLENGE, SEEK])
@pytest.mark.parametrize("first", [CHALLENGE, SEEK])
def test_one_command_id_makes_no_second_match(first, second):
    code, states = decided(AGENTS, "alice", first)
    assert code is None
    assert decided(states, "alice", second) == ("command_id_reused", states)


def test_a_game_is_imported_once():
    game = ImportMatch("game", "Ann", "Ben", "f5")
    _, states = decided(AGENTS, "op", game)
    assert decided(states, "@cli:ann", game) == ("command_id_reused", states)


@pytest.mark.parametrize(("sender", "code"), [("alice", "too_many_matches"), ("op", None)])
def test_the_limit_on_open_matches_binds_players_alone(sender, code):
    assert decided(AGENTS, sender, SEEK, at_limit=True)[0] == code


@pytest.mark.parametrize(
    ("state", "event"),
    [(None, AgentRevoked()), (AGENTS["agent:op"], DiscPlaced("B", 2, 3, (), 0))],
)
def test_an_event_cannot_follow_in_a_stream_of_another_kind(state, event):
    with pytest.raises(ValueError, match="cannot happen"):
        evolve(state, event)
