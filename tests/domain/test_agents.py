"""Registering an agent, rotating its key, and revoking it."""

import pytest

from fliplog.domain.agent import Agent, agent_stream, decide, evolve
from fliplog.domain.commands import RegisterAgent, RevokeAgent, RotateKey
from fliplog.domain.events import AgentRegistered, AgentRevoked, KeyRotated
from tests.domain.streams import player, refusal


def after(agent, action, salt="new"):
    [event] = decide(agent, action, salt).events
    return evolve(agent, event)


def test_an_agent_is_registered_given_a_new_key_and_revoked():
    agent = after(None, RegisterAgent("Ann", "operator"), "first")
    assert agent == Agent("Ann", "operator", "first")
    agent = after(agent, RotateKey("ann"), "second")
    assert agent == Agent("Ann", "operator", "second")
    assert after(agent, RevokeAgent("ann")) == Agent("Ann", "operator", "second", revoked=True)


@pytest.mark.parametrize("agent_id", ["a", "7", "A.b_c-d", "a" * 64])
def test_an_id_has_letters_digits_dots_underscores_and_hyphens(agent_id):
    assert after(None, RegisterAgent(agent_id)).agent_id == agent_id


@pytest.mark.parametrize("agent_id", ["", "@clock", ".a", "a b", "a:b", "é", "a\n", "a" * 65])
def test_any_other_id_is_refused(agent_id):
    assert refusal(decide(None, RegisterAgent(agent_id), "salt")) == "malformed"


@pytest.mark.parametrize("revoked", [False, True])
def test_an_id_is_never_used_again_in_any_letter_case(revoked):
    assert agent_stream("ANN") == agent_stream("ann")
    assert refusal(decide(player("ann", revoked), RegisterAgent("ANN"), "salt")) == "agent_exists"


@pytest.mark.parametrize("agent_id", ["greedy", "Master", "house.new"])
def test_only_a_house_bot_may_have_a_house_bots_id(agent_id):
    assert refusal(decide(None, RegisterAgent(agent_id), "salt")) == "forbidden"
    assert after(None, RegisterAgent(agent_id, "house")).role == "house"


def test_a_house_bot_can_get_a_new_key_but_cannot_be_revoked():
    greedy = Agent("greedy", "house", "old")
    assert after(greedy, RotateKey("greedy")).salt == "new"
    assert refusal(decide(greedy, RevokeAgent("greedy"), "salt")) == "forbidden"


@pytest.mark.parametrize("action", [RotateKey("ann"), RevokeAgent("ann")])
@pytest.mark.parametrize("agent", [None, player("ann", revoked=True)])
def test_an_absent_or_revoked_agent_cannot_be_changed(agent, action):
    assert refusal(decide(agent, action, "salt")) == "unknown_agent"


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        (None, KeyRotated("salt")),
        (None, AgentRevoked()),
        (player("ann"), AgentRegistered("ann", "player", "salt")),
    ],
)
def test_an_event_out_of_order_is_an_error(agent, event):
    with pytest.raises(ValueError, match=type(event).__name__):
        evolve(agent, event)
