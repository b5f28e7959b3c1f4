"""One batch of messages, from bytes to published receipts."""

from collections.abc import Sequence

from fliplog.application.refusals import RefusalRecorder
from fliplog.command.matchmaker import Matchmaker
from fliplog.command.metrics import note_commands
from fliplog.domain.commands import Seek
from fliplog.ledger.batch import Answered, Incoming, Unauthenticated
from fliplog.ledger.execute import Ledger
from fliplog.protocol import signatures, tickets
from fliplog.protocol.commands import UnreadableError, json_text, read_command
from fliplog.protocol.messages import encode
from fliplog.protocol.partitions import partition_of
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.lifetime import together
from fliplog.store.queries.refusals import RefusalKind

MOST_HELD = 1000
LANE, MOST_LANES = 60, 4

Read = tuple[Incoming, Message]


class Intake:
    """`held` are the late moves that wait to be decided; they join every batch until they are."""

    def __init__(
        self, ledger: Ledger, queue: Queue, epoch: str, secret: str, matchmaker: Matchmaker
    ) -> None:
        self._ledger, self._queue, self._epoch = ledger, queue, epoch
        self._secret, self._matchmaker = secret, matchmaker
        self.refusals = RefusalRecorder(ledger.store)
        self.held: list[Message] = []

    async def handle(self, messages: Sequence[Message]) -> None:
        read, refused = self._read([*self.held, *messages])
        held: list[Message] = []
        lanes = [self._answer(lane, held, refused) for lane in self._lanes(read)]
        await (lanes[0] if len(lanes) == 1 else together(*lanes))
        self.held = held
        for reason, message in refused:
            self.refusals.add(RefusalKind("queue", reason), message.at, message.value)

    def _lanes(self, read: list[Read]) -> list[list[Read]]:
        """A large batch's parts share no partition, so one is decided as another commits."""
        count = min(MOST_LANES, len(read) // LANE)
        if count < 2:
            return [read]
        lanes: list[list[Read]] = [[] for _ in range(count)]
        partitions = self._ledger.partitions
        for each in read:
            lanes[partition_of(each[0].command.match_id or "", partitions) % count].append(each)
        return lanes

    async def _answer(
        self, read: list[Read], held: list[Message], refused: list[tuple[str, Message]]
    ) -> None:
        entries = [entry for entry, _ in read]
        outcomes = await self._ledger.execute_beside(entries)
        receipts = []
        for (_, message), outcome in zip(read, outcomes, strict=True):
            if isinstance(outcome, Answered):
                receipts.append(self._receipt(outcome, message))
            elif isinstance(outcome, Unauthenticated):
                refused.append((outcome.reason, message))
            else:
                held.append(message)
        if any(type(entry.command.action) is Seek for entry in entries):
            await self._matchmaker.sweep(unprojected=True)
        await self._queue.publish("receipts", receipts)
        note_commands(entries, outcomes)

    def _read(self, messages: Sequence[Message]) -> tuple[list[Read], list[tuple[str, Message]]]:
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
            entry = Incoming(
                command, text, entered_at or message.at, message.value, signature, may_wait
            )
            read.append((entry, message))
        read.sort(key=lambda pair: pair[0].entered_at)
        return read, refused

    def _receipt(self, answer: Answered, command: Message) -> Message:
        value = encode(answer.receipt)
        headers = {
            "signature": signatures.sign(answer.token, "receipt", value),
            "epoch": self._epoch,
        }
        if ticket := command.headers.get("ticket"):
            headers["ticket"] = ticket[: tickets.LONGEST]
        return Message(answer.receipt.agent_id, value, headers)
