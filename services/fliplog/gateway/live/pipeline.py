"""The commands that a gateway's sockets have in flight, from the queue to their receipts.

No command has a task or a timer of its own. One task publishes them in batches, in the order in
which they came, and two sweeps cover the receipts that do not arrive.
"""

import asyncio
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import takewhile
from time import monotonic

from fliplog.application.note_writer import NoteWriter, from_action
from fliplog.errors import UnavailableError
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.commands import MAX_IN_FLIGHT, RECEIPT_SECONDS
from fliplog.gateway.live.frames import FramedCommand, frame_of
from fliplog.gateway.live.peer import Peer
from fliplog.gateway.live.subscriptions import EVERY_ADDRESS, Inbox, Subscriptions
from fliplog.protocol import signatures
from fliplog.protocol.messages import Receipt, decode_receipt, encode
from fliplog.protocol.stored_text import is_same_command
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.store.contract import Store
from fliplog.store.queries import receipts

MAX_OF_ONE_SOCKET = 1000
LOOK_UP_SECONDS = 1.0
"""How long a receipt may take before it is looked for in the database."""


@dataclass(slots=True)
class _InFlight:
    peer: Peer
    command: FramedCommand
    since: float

    @property
    def key(self) -> receipts.ReceiptKey:
        return self.peer.agent_id, self.command.command_id


class Pipeline(Inbox):
    """Answers each command exactly once: with its receipt, or else with `outcome_unknown`.

    It is the inbox of all receipts. A command outlives its socket, so that its note is kept.
    """

    def __init__(
        self, store: Store, queue: Queue, notes: NoteWriter, secret: str, life: Lifetime
    ) -> None:
        super().__init__(0)
        self._store, self._queue, self._notes = store, queue, notes
        self._secret, self._life = secret, life
        self._by_ticket: dict[str, _InFlight] = {}
        self._unpublished: list[Message] = []
        self._has_unpublished = asyncio.Event()
        self._delaying_stop = ExitStack()

    async def run(self, subscriptions: Subscriptions) -> None:
        with subscriptions.listen("receipts", EVERY_ADDRESS, self):
            await together(self._publish(), self._look_up_missed(), self._give_up_overdue())

    def send(self, peer: Peer, command: FramedCommand, received_at: int) -> None:
        """Sign a command for its agent and put it in line. Raises a problem if it is not taken."""
        if self._life.draining:
            raise ProblemError("unavailable", "This gateway is stopping; send the command again.")
        if peer.in_flight >= MAX_OF_ONE_SOCKET or len(self._by_ticket) >= MAX_IN_FLIGHT:
            raise ProblemError("overloaded", "Too many commands are under way; send it again soon.")
        signature = signatures.sign(peer.token, "command", command.value)
        ticket = signatures.issue_ticket(self._secret, received_at, signature)
        if not self._by_ticket:
            self._delaying_stop.enter_context(self._life.delaying_stop())
        self._by_ticket[ticket] = _InFlight(peer, command, monotonic())
        peer.in_flight += 1
        peer.note_bytes += len(command.note or b"")
        headers = {"signature": signature, "ticket": ticket}
        self._unpublished.append(Message(command.match_id or peer.agent_id, command.value, headers))
        self._has_unpublished.set()

    def put(self, message: Message) -> None:
        """Pass on a published receipt, if it is genuine and answers a command of ours."""
        ticket, value = message.headers.get("ticket", ""), message.value or b""
        if (waiting := self._by_ticket.get(ticket)) and signatures.verify(
            waiting.peer.token, "receipt", value, message.headers.get("signature", "")
        ):
            receipt = decode_receipt(value)
            if receipt.command_id == waiting.command.command_id:
                self._decided(ticket, receipt, value)

    def _decided(self, ticket: str, receipt: Receipt, value: bytes) -> None:
        command = self._by_ticket[ticket].command
        if command.note is not None:
            self._notes.submit(from_action(command.note, receipt, command.turn_number, now()))
        self._answer(ticket, frame_of("receipt", value))

    def _answer(self, ticket: str, frame: str) -> None:
        waiting = self._by_ticket.pop(ticket)
        waiting.peer.in_flight -= 1
        waiting.peer.note_bytes -= len(waiting.command.note or b"")
        waiting.peer.send(frame)
        if not self._by_ticket:
            self._delaying_stop.close()

    def _older_than(self, seconds: float) -> dict[str, _InFlight]:
        before = monotonic() - seconds
        return dict(takewhile(lambda each: each[1].since < before, self._by_ticket.items()))

    async def _publish(self) -> None:
        while True:
            await self._has_unpublished.wait()
            self._has_unpublished.clear()
            batch = [m for m in self._unpublished if m.headers["ticket"] in self._by_ticket]
            self._unpublished = []
            # A failed publish may have got through in part, so the sweeps settle its commands.
            with suppress(TimeoutError, UnavailableError):
                async with asyncio.timeout(RECEIPT_SECONDS):
                    await self._queue.publish("commands", batch)

    async def _look_up_missed(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            if not (late := self._older_than(LOOK_UP_SECONDS)):
                continue
            try:
                rows = await self._store.read(receipts.find, {each.key for each in late.values()})
            except UnavailableError:
                continue
            for ticket, waiting in late.items():
                row = rows.get(waiting.key) if ticket in self._by_ticket else None
                if row and is_same_command(row.sent, waiting.command.value.decode()):
                    receipt = receipts.receipt_of(row)
                    self._decided(ticket, receipt, encode(receipt))

    async def _give_up_overdue(self) -> None:
        advice = "The command may or may not have been applied. Send it again; that is safe."
        while True:
            await asyncio.sleep(TICK)
            for ticket, waiting in self._older_than(RECEIPT_SECONDS).items():
                error = ProblemError("outcome_unknown", advice, None, waiting.command.command_id)
                self._answer(ticket, frame_of("problem", encode(error.problem)))
