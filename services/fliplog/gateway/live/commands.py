"""The command sender, which signs agents' commands, publishes them and awaits their receipts.

No command has a task or a timer of its own. One task publishes them in batches, in the order in
which they came, and two sweeps cover the receipts that do not arrive.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from itertools import takewhile
from typing import NamedTuple

from fliplog.errors import UnavailableError
from fliplog.features.notes.writer import NoteStatus, NoteWriter, from_action
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.subscriptions import EVERY_ADDRESS, Inbox, Subscriptions
from fliplog.gateway.tuning import Tuning
from fliplog.protocol import signatures
from fliplog.protocol.messages import Receipt, decode_receipt, encode
from fliplog.protocol.stored_text import is_same_command
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.pacing import ActivityTracker
from fliplog.store.contract import Store
from fliplog.store.queries import receipts

LOOK_UP_SECONDS = 1.0
"""How long a receipt may take before it is looked for in the database."""
RETRY_SECONDS = 0.1


class OutgoingCommand(NamedTuple):
    """An agent's command that is fit for the queue, as `value`, and the note taken out of it."""

    agent_id: str
    token: str
    command_id: str
    match_id: str | None
    turn_number: int | None
    value: bytes
    note: bytes | None

    @property
    def key(self) -> receipts.ReceiptKey:
        return self.agent_id, self.command_id


class Decided(NamedTuple):
    """A command's receipt, also as JSON, and what will become of its note if it had one."""

    receipt: Receipt
    encoded: bytes
    note_status: asyncio.Future[NoteStatus] | None

    def rejection(self) -> ProblemError | None:
        receipt = self.receipt
        return ProblemError(receipt.code, receipt.message or "", receipt) if receipt.code else None


Outcome = Decided | ProblemError


class _InFlight(NamedTuple):
    command: OutgoingCommand
    answer: Callable[[Outcome], None]
    since: int


class CommandSender(Inbox):
    """The sender of commands. Each gets one answer: its receipt, or else `outcome_unknown`.

    It is the inbox of all receipts. A command outlives its connection, so that its note is kept.
    """

    def __init__(
        self,
        store: Store,
        queue: Queue,
        notes: NoteWriter,
        activity: ActivityTracker,
        secret: str,
        life: Lifetime,
        tuning: Tuning,
    ) -> None:
        super().__init__(0)
        self._store, self._queue, self._notes, self._activity = store, queue, notes, activity
        self._secret, self._life, self._tuning = secret, life, tuning
        self._by_ticket: dict[str, _InFlight] = {}
        self._count_by_agent: Counter[str] = Counter()
        self._unpublished: list[Message] = []
        self._has_unpublished = asyncio.Event()
        self._delaying_stop = ExitStack()

    async def run(self, subscriptions: Subscriptions) -> None:
        """Work until cancelled, and then give up whatever is still in flight."""
        try:
            with subscriptions.listen("receipts", EVERY_ADDRESS, self):
                await together(self._publish(), self._look_up_missed(), self._give_up_overdue())
        finally:
            for ticket in list(self._by_ticket):
                self._give_up(ticket)

    async def send(self, command: OutgoingCommand) -> Decided:
        """Submit a command that has just arrived, and wait for its receipt. Raises a problem."""
        answered: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

        def answer(outcome: Outcome) -> None:
            if not answered.cancelled():
                answered.set_result(outcome)

        self.submit(command, now(), answer)
        if isinstance(outcome := await answered, ProblemError):
            raise outcome
        return outcome

    def submit(
        self, command: OutgoingCommand, received_at: int, answer: Callable[[Outcome], None]
    ) -> None:
        """Sign a command for its agent and queue it. Raises a problem if it is not taken."""
        self._activity.notice()
        if self._life.draining:
            raise ProblemError("unavailable", "This gateway is stopping; send the command again.")
        if (
            len(self._by_ticket) >= self._tuning.max_in_flight
            or self._count_by_agent[command.agent_id] >= self._tuning.max_in_flight_per_agent
        ):
            raise ProblemError("overloaded", "Too many commands are under way; send it again soon.")
        signature = signatures.sign(command.token, "command", command.value)
        ticket = signatures.issue_ticket(self._secret, received_at, signature)
        if not self._by_ticket:
            self._delaying_stop.enter_context(self._life.delaying_stop())
        self._by_ticket[ticket] = _InFlight(command, answer, now())
        self._count_by_agent[command.agent_id] += 1
        headers = {"signature": signature, "ticket": ticket}
        self._unpublished.append(
            Message(command.match_id or command.agent_id, command.value, headers)
        )
        self._has_unpublished.set()

    def put(self, message: Message) -> None:
        """Pass on a published receipt, if it is genuine and answers a command of ours."""
        ticket, value = message.headers.get("ticket", ""), message.value or b""
        if (waiting := self._by_ticket.get(ticket)) and signatures.verify(
            waiting.command.token, "receipt", value, message.headers.get("signature", "")
        ):
            receipt = decode_receipt(value)
            if receipt.command_id == waiting.command.command_id:
                self._decided(ticket, receipt, value)

    def _decided(self, ticket: str, receipt: Receipt, encoded: bytes) -> None:
        command, note_status = self._by_ticket[ticket].command, None
        if command.note is not None:
            note = from_action(command.note, receipt, command.turn_number, now())
            note_status = self._notes.submit(note)
        self._answer(ticket, Decided(receipt, encoded, note_status))

    def _give_up(self, ticket: str) -> None:
        advice = (
            "The command may or may not have been applied. Send it again with this commandId, "
            "which over HTTP is its Idempotency-Key; that is safe."
        )
        command_id = self._by_ticket[ticket].command.command_id
        self._answer(ticket, ProblemError("outcome_unknown", advice, command_id=command_id))

    def _answer(self, ticket: str, outcome: Outcome) -> None:
        waiting = self._by_ticket.pop(ticket)
        agent_id = waiting.command.agent_id
        self._count_by_agent[agent_id] -= 1
        if not self._count_by_agent[agent_id]:
            del self._count_by_agent[agent_id]
        waiting.answer(outcome)
        if not self._by_ticket:
            self._delaying_stop.close()

    def _older_than(self, seconds: float) -> dict[str, OutgoingCommand]:
        before = now() - 1000 * seconds
        late = takewhile(lambda each: each[1].since < before, self._by_ticket.items())
        return {ticket: waiting.command for ticket, waiting in late}

    async def _publish(self) -> None:
        while True:
            await self._has_unpublished.wait()
            self._has_unpublished.clear()
            batch = [m for m in self._unpublished if m.headers["ticket"] in self._by_ticket]
            self._unpublished = []
            try:
                with self._life.stalls.waiting():
                    async with asyncio.timeout(self._tuning.receipt_seconds):
                        await self._queue.publish("commands", batch)
            except (TimeoutError, UnavailableError):
                # It may have got through in part, but a command that comes twice applies once.
                self._unpublished[:0] = batch
                self._has_unpublished.set()
                await asyncio.sleep(RETRY_SECONDS)

    async def _look_up_missed(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            if not (late := self._older_than(LOOK_UP_SECONDS)):
                continue
            try:
                rows = await self._store.read(receipts.find, {each.key for each in late.values()})
            except UnavailableError:
                continue
            for ticket, command in late.items():
                row = rows.get(command.key) if ticket in self._by_ticket else None
                if row and is_same_command(row.sent, command.value.decode()):
                    self._life.stalls.waited_since(self._by_ticket[ticket].since)
                    receipt = receipts.receipt_of(row)
                    self._decided(ticket, receipt, encode(receipt))

    async def _give_up_overdue(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            for ticket in self._older_than(self._tuning.receipt_seconds):
                self._give_up(ticket)
