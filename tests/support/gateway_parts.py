"""A gateway that a test builds itself, to give it a tuning or a faulty queue, or to look inside."""

import asyncio
from contextlib import asynccontextmanager

from fliplog.command.service import CommandService
from fliplog.errors import UnavailableError
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.service import Gateway
from fliplog.gateway.tuning import Tuning
from fliplog.ledger.execute import trusted
from fliplog.projector.service import Projector
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.http.server import HttpServer, listen
from fliplog.runtime.lifetime import Lifetime, together
from tests.support.over_http import over_http


class FaultyQueue(MemoryQueue):
    """A queue that loses all messages of the topics in `losing`, and can break a subscription."""

    def __init__(self, arena, losing=()):
        super().__init__(arena.database.identity.partitions)
        self.losing, self.lost = losing, []
        self._to_break = set()

    async def publish(self, topic, messages):
        if topic in self.losing:
            self.lost += messages
        else:
            await super().publish(topic, messages)

    def break_subscription(self, topic):
        """Fail the next read of a topic."""
        self._to_break.add(topic)

    @asynccontextmanager
    async def subscribe(self, topic, group):
        async with super().subscribe(topic, group) as subscription:
            take = subscription.take

            async def take_or_fail(limit, wait):
                if topic in self._to_break:
                    self._to_break.remove(topic)
                    raise UnavailableError("the subscription broke")
                return await take(limit, wait)

            subscription.take = take_or_fail
            yield subscription


@asynccontextmanager
async def tuned_gateway(arena, projector=False, queue=None, **tuning):
    """A client of a gateway with these fields of `Tuning`. Its `context` is the gateway's.

    A command service runs beside it, and a projector if one is asked for.
    """
    database, life = arena.database, Lifetime()
    settings, queue = database.settings, queue or MemoryQueue(database.identity.partitions)
    shared = database.store, queue, database.identity, database.secret
    context = GatewayContext(*shared, settings, life, Tuning(**tuning))
    with listen("127.0.0.1", 0) as listener:
        server = HttpServer(listener, life, settings, True)
        services = [
            CommandService(*shared, life.stalls, settings.max_open_matches).run(life),
            Gateway(context, server, relied_on=False).run(),
        ]
        if projector:
            services.append(Projector(*shared).run(life))
        work = asyncio.create_task(together(*services, server.run()))
        work.add_done_callback(lambda _: life.stop())
        try:
            assert await life.ready()
            async with over_http(server.url, arena.tokens) as http:
                http.url, http.context = server.url, context
                yield http
        finally:
            life.stop()
            await asyncio.wait_for(work, 30)


def record_calls(monkeypatch, owner, name):
    """A list that gains the arguments of each call of a method."""
    calls, method = [], getattr(owner, name)

    def recording(*args, **kwargs):
        calls.append(args)
        return method(*args, **kwargs)

    monkeypatch.setattr(owner, name, recording)
    return calls


async def execute_all(arena, actions, actor="@cli:test", match_ids=None):
    """The receipts of many actions in one batch, which must all be accepted."""
    pairs = zip(actions, match_ids or [None] * len(actions), strict=True)
    batch = [trusted(actor, action, now(), match_id) for action, match_id in pairs]
    receipts = [answered.receipt for answered in await arena.ledger.execute(batch)]
    assert [receipt.message for receipt in receipts if receipt.code] == []
    return receipts
