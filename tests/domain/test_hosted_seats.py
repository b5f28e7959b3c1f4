"""A hosted seat: only the host acts in it, and only the host keeps its clock."""

import pytest

from fliplog.domain.agent import HOST
from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    CreateMatch,
    HostedMove,
    HostedResign,
    HostedTimeOut,
    Move,
    Resign,
    TimeOut,
)
from fliplog.domain.match.create import create_match
from fliplog.domain.match.timing import Timing
from tests.domain.streams import MatchStream, player, refusal

HOSTS_ACTIONS = [HostedMove(2, 3, 0), HostedResign("B"), HostedTimeOut(0, 0)]


def hosting(*marks):
    action = CreateMatch("alice", "bob", clock=Clock(per_move_ms=1000))
    made = create_match(action, player("alice"), player("bob"), "tournament", marks)
    return MatchStream(made.events)


@pytest.mark.parametrize("action", [Move(2, 3), Resign()])
def test_an_agent_has_no_say_in_the_seat_that_is_hosted_under_its_id(action):
    assert refusal(hosting("B").send("alice", action)) == "not_a_player"


@pytest.mark.parametrize("action", HOSTS_ACTIONS)
def test_only_the_host_sends_its_actions_and_only_for_a_hosted_seat(action):
    for actor in ("alice", "bob", "@cli:root"):
        assert refusal(hosting("B").send(actor, action)) == "forbidden"
    assert refusal(hosting("W").send(HOST, action)) == "forbidden"
    assert hosting("B").send(HOST, action).rejection is None


def test_a_hosted_move_is_charged_what_the_host_measured_within_the_allowance():
    match = hosting("B")
    for charged_ms in (-1, 1001):
        assert refusal(match.send(HOST, HostedMove(2, 3, charged_ms))) == "malformed"
    [placed] = match.send(HOST, HostedMove(2, 3, 1000), timing=Timing(0, 9000, 1000)).events
    assert placed.charged_ms == 1000
    assert match.send("bob", Move(2, 2)).rejection is None


def test_only_the_host_times_a_hosted_seat_out():
    match = hosting("B")
    assert refusal(match.send("@clock", TimeOut(), 0, Timing(0, 9000, 1000))) == "forbidden"
    match.send(HOST, HostedTimeOut(0, 500))
    assert (match.state.result.reason, match.state.result.winner) == ("timeout", "bob")


def test_a_hosted_seat_resigns_on_its_opponents_turn_too():
    match = hosting("W")
    match.send(HOST, HostedResign("W"))
    assert (match.state.result.reason, match.state.result.winner) == ("resignation", "alice")
