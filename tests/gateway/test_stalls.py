import asyncio

from fliplog.errors import UnavailableError
from fliplog.gateway.live.turn_lag import TurnLag
from fliplog.protocol.signatures import TURNS_TICKET, issue_ticket
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.stalls import Stalls
from tests.support.arena import SECRET, move, until
from tests.support.over_http import gateway


def turns(secret, sent_at):
    return [Message("m", b"{}", {"ticket": issue_ticket(secret, sent_at, TURNS_TICKET)})]


async def test_a_late_turn_is_a_stall_but_a_forged_or_copied_ticket_is_not():
    stalls, sent_at = Stalls(), now() - 500
    lag, late = TurnLag(SECRET, stalls), turns(SECRET, sent_at)
    lag.record(
        [*turns("a guess", sent_at), *turns(SECRET, sent_at - 60_000), Message("m", b"", {})]
    )
    assert stalls.recent() == ()
    lag.record(late)
    [stall] = stalls.recent()
    assert stall[0] == sent_at
    await until(lambda: now() > stall[1])
    lag.record(late)
    assert stalls.recent() == (stall,)


async def test_a_move_that_the_queue_refused_is_sent_again_and_the_break_is_credited(
    arena, monkeypatch
):
    publish, refused = MemoryQueue.publish, asyncio.Event()

    async def refuse_once(queue, topic, messages):
        if topic == "commands" and not refused.is_set():
            refused.set()
            raise UnavailableError("no broker")
        await publish(queue, topic, messages)

    monkeypatch.setattr(MemoryQueue, "publish", refuse_once)
    async with gateway(arena, "projector") as http:
        match, began = await arena.match(), now()
        await until(lambda: arena.sql("SELECT 1 FROM turns"))
        answer = await http.act("alice", match, move(2, 3))
        assert answer.status_code == 200 and refused.is_set()
        await until(lambda: arena.sql(f"SELECT 1 FROM outages WHERE ended_at > {began}"), 15)
