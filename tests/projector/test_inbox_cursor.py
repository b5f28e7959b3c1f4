import asyncio
from functools import partial

import pytest

from fliplog.command.service import CommandService
from fliplog.domain.commands import OpenInbox
from fliplog.domain.match.timing import GAP_MS
from fliplog.ledger.uptime import read_uptime
from fliplog.projections.follow import LogFollower
from fliplog.projector.publisher import Publisher
from fliplog.projector.service import Projector
from fliplog.queue.contract import Delivery
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.stalls import Stalls
from tests.support.arena import SECRET, until


class SlowInboxes(MemoryQueue):
    def __init__(self):
        super().__init__(1)
        self.copies = []

    def copy_to_inboxes(self, kind, messages):
        self.copies.append(([agent_id for agent_id, _ in messages], Delivery(len(messages))))
        return self.copies[-1][1]


async def test_a_new_inbox_gets_its_open_turn_and_the_stored_cursor_waits_for_its_final_one(arena):
    identity, queue = arena.database.identity, SlowInboxes()
    start = dict.fromkeys(range(identity.partitions), 0)
    follower = LogFollower(arena.store, dict(start))
    publisher = Publisher(arena.store, queue, SECRET, identity, start)

    async def publish():
        step = await follower.step(publisher.delivered)
        await publisher.announce(step, await arena.store.read(read_uptime, now()))

    match = await arena.match()
    await publish()
    assert queue.copies == []
    await arena.order(OpenInbox("alice"))
    await publish()
    assert [agents for agents, _ in queue.copies] == [["alice"]]

    before = dict(publisher.published)
    await arena.send("bob", match, {"type": "resign"})
    await publish()
    assert publisher.delivered == before != publisher.published
    queue.copies[-1][1].pending = 0
    assert publisher.delivered == publisher.published


@pytest.mark.parametrize(
    ("name", "service"),
    [("projector", Projector), ("command", partial(CommandService, stalls=Stalls(), max_open=9))],
)
async def test_time_for_which_inboxes_are_behind_is_credited(arena, name, service):
    queue, life = MemoryQueue(arena.database.identity.partitions), Lifetime()
    running = asyncio.create_task(
        service(arena.store, queue, arena.database.identity, SECRET).run(life)
    )
    await until(lambda: arena.sql(f"SELECT 1 FROM heartbeats WHERE service = '{name}'"))
    began = now()
    queue.inboxes_are_behind = lambda: now() < began + GAP_MS + 500
    await until(lambda: arena.sql(f"SELECT 1 FROM outages WHERE service = '{name}'"), 15)
    life.stop()
    await running
