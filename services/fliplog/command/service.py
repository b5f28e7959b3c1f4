"""The command service's loop: take all that waits, execute it, publish receipts, commit offsets."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from fliplog.command.matchmaker import Matchmaker
from fliplog.command.metrics import record_commands
from fliplog.command.note_consumer import NOT_REFUSED_STATUSES, NoteConsumer
from fliplog.command.timekeeper import Timekeeper
from fliplog.command.topic_check import watch_topics
from fliplog.command.watermark import Watermark
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.domain.commands import Command, Seek
from fliplog.features.command_history.queries import RefusalKind
from fliplog.features.command_history.refusals import OVER_ALLOWANCE, RefusalRecorder, claimed_name
from fliplog.features.notes.writer import NoteStatus, NoteWriter, from_action
from fliplog.features.presence.recorder import PresenceRecorder
from fliplog.ledger.execute import Answered, Incoming, Ledger, Unauthenticated
from fliplog.ledger.streams import LIVE_MATCHES
from fliplog.protocol import signatures
from fliplog.protocol.commands import UnreadableError, json_text, read_command
from fliplog.protocol.messages import encode
from fliplog.protocol.note_json import split_command
from fliplog.protocol.partitions import partition_of
from fliplog.protocol.sealing import UNSEALED, unseal
from fliplog.protocol.signatures import MAX_TICKET_LENGTH, ticket_time
from fliplog.queue.contract import Message, Queue, Subscription
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.logs import log
from fliplog.runtime.settings import KEPT_REJECTIONS, NOTE_QUOTA_MB
from fliplog.runtime.stalls import Stalls
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity

MAX_BATCH_MESSAGES = 1000
DEFERRED_RETRY_SECONDS = 0.1
"""How soon a deferred move is tried again."""


class CommandService:
    """The consumer of the commands topic, with the timekeeper and the matchmaker beside it."""

    def __init__(
        self,
        store: Store,
        queue: Queue,
        identity: Identity,
        secret: str,
        stalls: Stalls,
        max_open: int,
        note_quota: int = NOTE_QUOTA_MB * 2**20,
        kept_rejections: int = KEPT_REJECTIONS,
    ) -> None:
        self._store, self._queue, self._partitions = store, queue, identity.partitions
        self._ledger = ledger = Ledger(
            store, identity, secret, max_open, LIVE_MATCHES, kept_rejections, stalls
        )
        self._matchmaker = Matchmaker(ledger)
        self._notes = NoteWriter(ledger, note_quota)
        self._intake = Intake(ledger, queue, identity.epoch, secret, self._matchmaker, self._notes)
        self._note_consumer = NoteConsumer(
            ledger, queue, secret, self._notes, self._intake.refusals
        )
        self._timekeeper = Timekeeper(ledger, queue, secret)

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("commands")
        life.mark_starting("topics")
        if not isinstance(self._queue, MemoryQueue):
            self._intake.presence.see_open_queue()
        await together(
            life.retry_while_unavailable("commands", partial(self._read, life)),
            life.repeat("refusals", self._intake.refusals.flush, every=TICK),
            life.repeat("seeks", self._matchmaker.sweep, every=6 * TICK),
            life.until_stopped(self._intake.presence.run(life)),
            self._timekeeper.run(life),
            watch_topics(self._queue, self._partitions, life),
            self._note_consumer.run(life),
        )
        await self._notes.flush()

    async def _read(self, life: Lifetime) -> None:
        async with self._queue.subscribe("commands", "command-service") as commands:
            life.mark_ready("commands")
            watermark = Watermark(self._store, self._queue, commands, life.stalls)
            advance = partial(watermark.advance, lambda: self._intake.deferred_since)
            beating = life.repeat("command heartbeat", advance, every=watermark.seconds)
            await together(self._work(commands, life), life.until_stopped(beating))

    async def _work(self, commands: Subscription, life: Lifetime) -> None:
        while life.running:
            wait = DEFERRED_RETRY_SECONDS if self._intake.deferred else TICK
            messages = await commands.take(MAX_BATCH_MESSAGES, wait)
            if messages or self._intake.deferred:
                # The same batch again is safe, and no later one may overtake it.
                handle = partial(self._handle, messages, life.stalls)
                await life.retry_while_unavailable("executing", handle)
                commands.done(keeping=self._intake.unfinished())
            elif self._intake.storing:
                commands.done(keeping=self._intake.unfinished())

    async def _handle(self, messages: Sequence[Message], stalls: Stalls) -> None:
        with stalls.waiting():
            if self._intake.deferred:
                await self._ledger.read_uptime()
            await self._intake.handle(messages)


MAX_DEFERRED = 1000
MIN_COMMANDS_PER_LANE = 60
MAX_LANES = 4

_Parsed = tuple[Incoming, Message, bytes | None]
"""A command, the message that it came in, and the note that its action had."""


class _Refused(NamedTuple):
    """A message that leaves no receipt, and the agent and match that it names."""

    reason: str
    message: Message
    name: str | None
    match_id: str | None = None
    proven: bool = False


class Intake:
    """The handler of one batch of messages, from bytes to published receipts.

    `deferred` are the late moves that cannot be decided yet; they join every batch until they are.
    `deferred_since` is when the first of them entered.
    Actions' notes go to `notes`, if there is one. `storing` has those that are on their way.
    """

    def __init__(
        self,
        ledger: Ledger,
        queue: Queue,
        epoch: str,
        secret: str,
        matchmaker: Matchmaker,
        notes: NoteWriter | None = None,
    ) -> None:
        self._ledger, self._queue, self._epoch = ledger, queue, epoch
        self._secret, self._matchmaker, self._notes = secret, matchmaker, notes
        self.refusals = RefusalRecorder(ledger.store)
        self.presence = PresenceRecorder(ledger.store)
        self.deferred: list[Message] = []
        self.deferred_since: int | None = None
        self.storing: list[tuple[Message, Command, asyncio.Future[NoteStatus]]] = []

    def unfinished(self) -> list[Message]:
        """The messages that a crash must redeliver: deferred moves, and unstored notes' actions.

        A note that has been dropped meanwhile is recorded as a refusal, since no receipt tells.
        """
        for message, command, status in self.storing:
            if status.done() and status.result() not in NOT_REFUSED_STATUSES:
                kind = RefusalKind("queue", f"note_{status.result()}", command.agent_id)
                self.refusals.add(kind, message.at, None, command.match_id)
        self.storing = [each for each in self.storing if not each[2].done()]
        return [*self.deferred, *(message for message, _, _ in self.storing)]

    async def handle(self, messages: Sequence[Message]) -> None:
        read, refused = self._read([*self.deferred, *messages])
        deferred: list[_Parsed] = []
        lanes = [self._answer(lane, deferred, refused) for lane in self._lanes(read)]
        await (lanes[0] if len(lanes) == 1 else together(*lanes))
        if refused:
            await self._record_refusals(refused)
        self.deferred = [message for _, message, _ in deferred]
        self.deferred_since = min((each.entered_at for each, _, _ in deferred), default=None)

    async def _record_refusals(self, refused: list[_Refused]) -> None:
        """Record refusals, each under the registered agent that it names, if there is one."""
        names = {each.name for each in refused if each.name}
        streams = await self._ledger.streams.get(set(map(agent_stream, names)))
        for reason, message, name, match_id, proven in refused:
            agent = streams[agent_stream(name)].state if name else None
            agent_id = agent.agent_id if isinstance(agent, Agent) else ""
            if proven:
                kind = RefusalKind("queue", reason, agent_id)
            else:
                kind = RefusalKind.claiming("queue", reason, agent_id)
            self.refusals.add(kind, message.at, message.value, match_id)

    def _lanes(self, read: list[_Parsed]) -> list[list[_Parsed]]:
        """Split a large batch into lanes that share no match, to decide one as another commits."""
        count = min(MAX_LANES, len(read) // MIN_COMMANDS_PER_LANE)
        if count < 2:
            return [read]
        lanes: list[list[_Parsed]] = [[] for _ in range(count)]
        partitions = self._ledger.partitions
        for each in read:
            lanes[partition_of(each[0].command.match_id or "", partitions) % count].append(each)
        return lanes

    async def _answer(
        self, read: list[_Parsed], deferred: list[_Parsed], refused: list[_Refused]
    ) -> None:
        batch = [incoming for incoming, _, _ in read]
        outcomes = await self._ledger.execute(batch, overlap=True)
        receipts, noted = [], []
        for (incoming, message, note), outcome in zip(read, outcomes, strict=True):
            command = incoming.command
            if isinstance(outcome, Answered):
                receipts.append(self._receipt(outcome, message))
                if "ticket" not in message.headers and command.agent_id not in HOUSE_BOTS:
                    self.presence.see(outcome.receipt.agent_id, "queue")
                if outcome.over_allowance:
                    refused.append(
                        _Refused(OVER_ALLOWANCE, message, command.agent_id, command.match_id, True)
                    )
                if note and (opened := unseal(outcome.token, note)) is not None:
                    turn_number, at = command.turn_number, incoming.entered_at
                    sent = from_action(opened, outcome.receipt, turn_number, at)
                    noted.append((message, command, sent))
                elif note:
                    reason = f"note_{UNSEALED}"
                    refused.append(
                        _Refused(reason, message, command.agent_id, command.match_id, True)
                    )
            elif isinstance(outcome, Unauthenticated):
                refused.append(
                    _Refused(outcome.reason, message, command.agent_id, command.match_id)
                )
            else:
                deferred.append((incoming, message, note))
        if posted := [seek for each in batch if type(seek := each.command.action) is Seek]:
            await self._matchmaker.sweep(posted)
        await self._copy_to_inboxes(receipts)
        await self._queue.publish("receipts", receipts)
        record_commands(batch, outcomes)
        if self._notes:
            for message, command, sent in noted:
                self.storing.append((message, command, self._notes.submit(sent)))

    async def _copy_to_inboxes(self, receipts: list[Message]) -> None:
        """The senders' streams are cached and current, since the append has just checked them."""
        senders = await self._ledger.streams.get(map(agent_stream, {r.key for r in receipts}))
        agents = (stream.state for stream in senders.values())
        if owners := {each.agent_id for each in agents if isinstance(each, Agent) and each.inbox}:
            copies = [(receipt.key, receipt) for receipt in receipts if receipt.key in owners]
            self._queue.copy_to_inboxes("receipt", copies)

    def _read(self, messages: Sequence[Message]) -> tuple[list[_Parsed], list[_Refused]]:
        """Parse messages: the commands in the order in which they entered, and the refused."""
        read: list[_Parsed] = []
        refused: list[_Refused] = []
        may_defer = len(self.deferred) < MAX_DEFERRED
        for message in messages:
            if message.undecodable:
                refused.append(_Refused("undecodable", message, None))
                continue
            try:
                bare, note = split_command(message.value or b"")
                read.append((self._parse(message, bare, may_defer), message, note))
            except UnreadableError as error:
                refused.append(_Refused(error.reason, message, claimed_name(message.value)))
            except Exception:
                log.exception("command failed", key=message.key[:128])
                refused.append(_Refused("internal", message, claimed_name(message.value)))
        read.sort(key=lambda parsed: parsed[0].entered_at)
        return read, refused

    def _parse(self, message: Message, bare: bytes, may_defer: bool) -> Incoming:
        """Read one command, `bare` of its note. It entered at its gateway, or else the queue."""
        text = json_text(bare)
        signature, ticket = message.headers.get("signature", ""), message.headers.get("ticket")
        received_at = ticket_time(self._secret, ticket, signature) if ticket else None
        entered_at = min(received_at, now()) if received_at else message.at
        return Incoming(read_command(text), text, entered_at, message.value, signature, may_defer)

    def _receipt(self, answer: Answered, command: Message) -> Message:
        value = encode(answer.receipt)
        headers = {
            "signature": signatures.sign(answer.token, "receipt", value),
            "epoch": self._epoch,
        }
        if ticket := command.headers.get("ticket"):
            headers["ticket"] = ticket[:MAX_TICKET_LENGTH]
        return Message(answer.receipt.agent_id, value, headers)
