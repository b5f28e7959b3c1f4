"""The loop: take all that is waiting, execute it, publish the receipts, and only then move on."""

from functools import partial

from fliplog.command.intake import Intake
from fliplog.command.matchmaker import Matchmaker
from fliplog.command.timekeeper import Timekeeper
from fliplog.ledger.execute import Ledger
from fliplog.ledger.uptime import record_heartbeat
from fliplog.queue.contract import Queue, Subscription
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.wallclock import now
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity

BATCH = 1000


class CommandService:
    def __init__(
        self, store: Store, queue: Queue, identity: Identity, secret: str, most_open: int
    ) -> None:
        self._store, self._queue = store, queue
        ledger = Ledger(store, identity.partitions, secret, most_open)
        self._matchmaker = Matchmaker(ledger)
        self._intake = Intake(ledger, queue, identity.epoch, secret, self._matchmaker)
        self._timekeeper = Timekeeper(ledger, queue, secret)

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("commands")
        await together(
            life.retry_while_unavailable("commands", partial(self._read, life)),
            life.repeat("refusals", self._intake.refusals.flush, every=TICK),
            life.repeat("seeks", self._matchmaker.sweep, every=6 * TICK),
            self._timekeeper.run(life),
        )

    async def _read(self, life: Lifetime) -> None:
        async with self._queue.subscribe("commands", "command-service") as commands:
            life.mark_ready("commands")
            beating = life.repeat("command heartbeat", partial(self._beat, commands), every=TICK)
            await together(self._work(commands, life), life.until_stopped(beating))

    async def _work(self, commands: Subscription, life: Lifetime) -> None:
        while life.running:
            messages = await commands.take(BATCH, wait=TICK)
            if messages or self._intake.held:
                # The same batch again is safe, and no later one may overtake it.
                await life.retry_while_unavailable(
                    "executing", partial(self._intake.handle, messages)
                )
                commands.done(keeping=self._intake.held)

    async def _beat(self, commands: Subscription) -> None:
        """Our heartbeat is the time up to which every command has been read."""
        at = now()
        if partitions := await commands.caught_up():
            await record_heartbeat(self._store, "command", partitions, at)
