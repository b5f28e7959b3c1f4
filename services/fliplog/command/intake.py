"""One batch of messages, from bytes to published receipts."""

from collections.abc import Sequence

from fliplog.command.matchmaker import Matchmaker
from fliplog.domain.commands import Seek
from fliplog.ledger.entry import Answer, Entry, Unauthenticated
from fliplog.ledger.execute import Ledger
from fliplog.protocol import signatures, tickets
from fliplog.protocol.commands import UnreadableError, json_text, read_command
from fliplog.protocol.messages import encode
from fliplog.queue.contract import Message, Queue
from fliplog.store.refusals import Kind, Refusals

MOST_HELD = 1000


class Intake:
    """`held` are the late moves that wait to be decided; they join every batch until they are."""

    def __init__(
        self, ledger: Ledger, queue: Queue, epoch: str, secret: str, matchmaker: Matchmaker
    ) -> None:
        self._ledger, self._queue, self._epoch = ledger, queue, epoch
        self._secret, self._matchmaker = secret, matchmaker
        self.refusals = Refusals(ledger.store)
        self.held: list[Message] = []

    async def handle(self, messages: Sequence[Message]) -> None:
        read, refused = self._read([*self.held, *messages])
        outcomes = await self._ledger.execute([entry for entry, _ in read])
        receipts, held = [], []
        for (_, message), outcome in zip(read, outcomes, strict=True):
            if isinstance(outcome, Answer):
                receipts.append(self._receipt(outcome, message))
            elif isinstance(outcome, Unauthenticated):
                refused.append((outcome.reason, message))
            else:
                held.append(message)
        if any(type(entry.command.action) is Seek for entry, _ in read):
            await self._matchmaker.sweep(unprojected=True)
        await self._queue.publish("receipts", receipts)
        self.held = held
        for reason, message in refused:
            self.refusals.add(Kind("queue", reason), message.at, message.value)

    def _read(
        self, messages: Sequence[Message]
    ) -> tuple[list[tuple[Entry, Message]], list[tuple[str, Message]]]:
        """The readable commands in the order in which they entered, and the rest with why not."""
        read, refused = [], []
        may_wait = len(self.held) < MOST_HELD
        for message in messages:
            try:
                text = json_text(message.value)
                command = read_command(text)
            except UnreadableError as error:
                refused.append((error.reason, message))
                continue
            signature, ticket = message.headers.get("signature", ""), message.headers.get("ticket")
            entered_at = ticket and tickets.time_of(self._secret, ticket, signature)
            entry = Entry(
                command, text, entered_at or message.at, message.value, signature, may_wait
            )
            read.append((entry, message))
        read.sort(key=lambda pair: pair[0].entered_at)
        return read, refused

    def _receipt(self, answer: Answer, command: Message) -> Message:
        value = encode(answer.receipt)
        headers = {
            "signature": signatures.sign(answer.token, "receipt", value),
            "epoch": self._epoch,
        }
        if ticket := command.headers.get("ticket"):
            headers["ticket"] = ticket[: tickets.LONGEST]
        return Message(answer.receipt.agent_id, value, headers)
