"""A request that waits for a match's turn is answered from the queue, and never with a past one."""

import asyncio

import pytest
from msgspec import Raw

from fliplog.gateway.api import responses
from fliplog.gateway.live.heard_turns import MatchInbox
from fliplog.gateway.queries import Queries
from fliplog.protocol.messages import Turn, encode
from fliplog.protocol.signatures import sign
from fliplog.queue.contract import Message
from tests.support.arena import RESIGN, move, until
from tests.support.over_http import gateway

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
    assert inbox.heard_since(5) is None
    inbox.put(published(5))
    inbox.put(published(9, match="other", key="other"))
    assert bytes(inbox.heard_since(5)) == published(5).value


@pytest.fixture
def reads(monkeypatch):
    """The gateway's finished reads of matches and of open turns. No wait ends by polling."""
    made = []

    def count(name, original):
        async def counted(*arguments):
            found = await original(*arguments)
            made.append(name)
            return found

        monkeypatch.setattr(Queries, name, counted)

    count("match", Queries.match)
    count("open_turn", Queries.open_turn)
    monkeypatch.setattr(responses, "POLL_SECONDS", 60)
    return made


@pytest.mark.server
@pytest.mark.parametrize("action", [move(2, 3), RESIGN])
async def test_a_move_costs_one_read_and_the_heard_turn_is_the_stored_one(arena, reads, action):
    match = await arena.match()
    async with gateway(arena, "projector") as http:
        waiting = asyncio.create_task(http.get("/v1/turns", "bob", match=match, wait=60))
        await until(lambda: reads)
        await http.act("alice", match, action)
        heard = await waiting
        assert reads == ["match"]
        [stored] = await http.turns("bob", match=match)
    [turn] = heard.json()["turns"]
    # An outage that is learnt of in between may move the deadline.
    assert turn | UNTIMED == stored | UNTIMED
    assert bool(turn["deadline"]) == bool(stored["deadline"])


@pytest.mark.server
async def test_a_late_turn_that_was_answered_elsewhere_is_not_given(arena, reads, monkeypatch):
    match, inboxes = await arena.match(), []
    heard_since = MatchInbox.heard_since
    monkeypatch.setattr(
        MatchInbox, "heard_since", lambda *given: inboxes.append(given[0]) or heard_since(*given)
    )
    async with gateway(arena) as http:
        waiting = asyncio.create_task(http.turns("alice", match=match, wait=60))
        await until(lambda: "open_turn" in reads)
        await arena.send("alice", match, move(2, 3))
        inboxes[0].interrupt()
        await until(lambda: reads.count("match") == 2)
        token, epoch = arena.tokens["alice"], arena.database.identity.epoch
        inboxes[0].put(published(0, match, match, token, epoch))
        await until(lambda: reads.count("match") == 3)
        inboxes[0].put(published(2, match, match, token, epoch))
        assert [turn["view"] for turn in await waiting] == [{"turnNumber": 2}]
