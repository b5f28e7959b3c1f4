"""A request that waits for a match's turn is answered from the queue, and never with a past one."""

import asyncio

import pytest
from msgspec import Raw

from fliplog.gateway.live.match_inbox import MatchInbox
from fliplog.protocol.messages import Turn, encode
from fliplog.protocol.signatures import sign
from fliplog.queue.contract import Message
from tests.support.arena import RESIGN, move, until
from tests.support.gateway_parts import FaultyQueue, tuned_gateway

UNTIMED = {"deadline": None, "leftMs": None}


def published(number, match="m", key="m", token="token", epoch="1", seed=None):
    value = encode(Turn(match, "bob", Raw(encode({"turnNumber": number})), None, None, None, seed))
    return Message(key, value, {"signature": sign(token, "turn", value), "epoch": epoch})


@pytest.mark.parametrize(
    "unfit",
    [
        published(4),
        published(5, token="an earlier token"),
        published(5, epoch="before a restore"),
        published(5, match="other"),
        published(5, seed=7),
        Message("m", None, {"epoch": "1"}),
    ],
)
def test_only_a_signed_turn_of_this_match_and_epoch_that_is_not_past_is_an_answer(unfit):
    inbox = MatchInbox("m", "token", "1")
    inbox.put(unfit)
    assert inbox.turn_since(5) is None
    inbox.put(published(5))
    inbox.put(published(9, match="other", key="other"))
    assert bytes(inbox.turn_since(5)) == published(5).value


async def wait_for_turn(http, agent, match):
    """Start a long poll, and give its task once the gateway has it open."""
    waiting = asyncio.create_task(http.turns(agent, match=match, wait=60))
    await until(lambda: http.context.limits.open_streams[agent])
    return waiting


@pytest.mark.server
@pytest.mark.parametrize("action", [move(2, 3), RESIGN])
async def test_a_turn_from_the_queue_needs_no_poll_and_is_the_stored_one(arena, action):
    match = await arena.match()
    async with tuned_gateway(arena, projector=True, poll_seconds=60) as http:
        waiting = await wait_for_turn(http, "bob", match)
        await http.act("alice", match, action)
        [turn] = await asyncio.wait_for(waiting, 30)
        [stored] = await http.turns("bob", match=match)
    # An outage that is learnt of in between may move the deadline.
    assert turn | UNTIMED == stored | UNTIMED
    assert bool(turn["deadline"]) == bool(stored["deadline"])


@pytest.mark.server
async def test_a_late_turn_that_was_answered_elsewhere_is_not_given_but_a_newer_one_is(arena):
    match, queue = await arena.match(), FaultyQueue(arena)
    await arena.send("alice", match, move(2, 3))

    async def deliver(number):
        turn = published(number, match, match, arena.tokens["alice"], arena.database.identity.epoch)
        turn.headers["agent"] = "alice"
        await queue.publish("turns", [turn])
        await http.context.subscriptions.confirm()

    async with tuned_gateway(arena, queue=queue, poll_seconds=60) as http:
        waiting = await wait_for_turn(http, "alice", match)
        await deliver(0)
        assert await http.turns("alice", match=match) == []
        # The log has no turn 2, so this answer can come only from the queue.
        await deliver(2)
        assert [turn["view"] for turn in await waiting] == [{"turnNumber": 2}]
