"""The Kafka transport, which plays as one agent directly on the topics."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable
from contextlib import AbstractAsyncContextManager, suppress
from typing import Literal, TypeVar

import msgspec
from msgspec.structs import replace

from fliplog.client.errors import ClientError
from fliplog.client.outbox import Outbox, OutgoingNote
from fliplog.client.signer import KeyPath, Signer, raise_if_badly_signed
from fliplog.client.transport import Action, Retries, TurnTracker, agent_of_token, log, new_key
from fliplog.domain.commands import Move, Seek
from fliplog.domain.match.view import View
from fliplog.domain.seek import SEEK_LIFETIME_MS
from fliplog.errors import UnavailableError
from fliplog.protocol.messages import Receipt, Turn, decode_receipt, decode_turn, encode
from fliplog.protocol.notes import FaultReport, Note, NoteMessage, read_note
from fliplog.protocol.sealing import seal
from fliplog.protocol.signatures import sign, verify
from fliplog.queue.contract import Message, Subscription
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.inbox_reader import InboxReader, read_inbox
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.runtime.clock import wall_time
from fliplog.runtime.lifetime import together

RESEND_SECONDS = 2
RESENDS_BEFORE_WARNING = 5
LOOK_BACK_MS = 30_000
"""An open turn is offered again about every ten seconds, so each is in this much of an inbox."""

_T = TypeVar("_T")
_Topic = Literal["turns", "receipts"]

# In an outage aiokafka logs a flood. Only a program that sets up logging should see it.
logging.getLogger("aiokafka").addHandler(logging.NullHandler())


class KafkaSession(AbstractAsyncContextManager["KafkaSession"]):
    """An agent's Kafka connection. It checks signatures, and resends until it has a receipt."""

    def __init__(
        self, broker: Broker, token: str, patience: float | None = 30, signing_key: KeyPath = None
    ) -> None:
        self.agent_id, self.patience = agent_of_token(token), patience
        self._signer = Signer(self.agent_id, signing_key)
        self._token, self._broker, self._queue = token, broker, KafkaQueue(broker)
        self._address = f"Kafka at {broker.servers}"
        self._retries, self._ready = Retries(self._address, patience), asyncio.Event()
        self._tracker = TurnTracker()
        self._turns: asyncio.Queue[Turn[View]] = asyncio.Queue()
        self._receipts: dict[str, asyncio.Future[Receipt]] = {}
        self._seeks: list[asyncio.Future[str]] = []
        self._consumers: list[asyncio.Task[None]] = []
        self._probes: dict[str, asyncio.Task[None]] = {}
        # A failed publish closes its producer, which a note must not do to a move on its way.
        self._notes_queue = KafkaQueue(broker)
        self._outbox = Outbox(self._publish_note)
        self._warned = False

    async def __aexit__(self, *_: object) -> None:
        tasks = [*self._consumers, *self._probes.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        try:
            await self._outbox.flush()
        finally:
            await asyncio.gather(self._queue.close(), self._notes_queue.close())

    async def begin(self) -> list[str]:
        """Start consuming. It returns no match: open turns come from `stream_turns`.

        From an inbox they come at once, and from the shared topics when they are next offered.
        """
        if not self._consumers:
            self._consumers = [asyncio.create_task(self._listen())]
            await self._while_consuming(self._ready.wait())
        return []

    async def announce(self) -> None:
        """Send a move that can never apply, since on Kafka only commands show who is there."""
        await self._command(Move(0, 0), "hello", -1)

    async def stream_turns(self) -> AsyncGenerator[Turn[View], None]:
        while True:
            yield await self._while_consuming(self._turns.get())

    async def act(self, match_id: str, action: Action, turn_number: int | None) -> Receipt:
        if isinstance(action, dict) and action.get("note") is not None:
            sealed = seal(self._token, encode(read_note(action["note"])))
            action = action | {"note": {"sealed": sealed}}
        signed = self._signer.sign(match_id, action, turn_number)
        return raise_if_badly_signed(await self._command(signed, match_id, turn_number))

    def note(
        self, match_id: str, turn_number: int, note: Note | None, fault: FaultReport | None = None
    ) -> None:
        self._outbox.put(match_id, turn_number, note, fault)

    async def _publish_note(self, note: OutgoingNote) -> None:
        sealed, turn_number = seal(self._token, encode(note.body)), note.body["turnNumber"]
        value = encode(NoteMessage(self.agent_id, note.match_id, note.key, turn_number, sealed))
        retries = Retries(self._address, self.patience)
        message = Message(note.match_id, value, {"signature": sign(self._token, "note", value)})
        while True:
            try:
                return await self._notes_queue.publish("notes", [message])
            except UnavailableError as error:
                await retries.failed(error.__cause__)

    async def find_match(self, terms: Seek) -> str:
        """Seek a match. If the receipt names none, the next new match is taken to be it."""
        found: asyncio.Future[str] = asyncio.Future()
        self._seeks.append(found)
        try:
            while not found.done():
                receipt = await self._command(terms, None, None)
                if receipt.code:
                    raise ClientError(receipt.message or receipt.code, receipt.code)
                if receipt.match_id:
                    if receipt.match_id not in self._tracker.ended:
                        self._tracker.open.setdefault(receipt.match_id, None)
                    return receipt.match_id
                await asyncio.wait([found], timeout=SEEK_LIFETIME_MS / 1000)
            return found.result()
        finally:
            self._seeks.remove(found)

    async def _command(self, action: object, match_id: str | None, number: int | None) -> Receipt:
        key, retries, sent = new_key(), Retries(self._address, self.patience), 0
        sender = {"commandId": key, "agentId": self.agent_id}
        value = encode({**sender, "matchId": match_id, "turnNumber": number, "action": action})
        signature = sign(self._token, "command", value)
        message = Message(match_id or self.agent_id, value, {"signature": signature})
        receipt = self._receipts[key] = asyncio.Future()
        try:
            while not receipt.done():
                try:
                    await self._queue.publish("commands", [message])
                except UnavailableError as error:
                    await retries.failed(error.__cause__)
                    continue
                await asyncio.wait([receipt], timeout=RESEND_SECONDS)
                if (sent := sent + 1) == RESENDS_BEFORE_WARNING:
                    self._warn("No receipt comes: the services are down, or the token is refused.")
            return receipt.result()
        finally:
            del self._receipts[key]

    async def _listen(self) -> None:
        """Read the agent's inbox, or else the shared topics. After a failure, choose again."""
        # A group for this run alone: an earlier run's would bring that run's endings.
        group = f"agent.{self.agent_id}.{new_key()}"
        self._retries = Retries(self._address, self.patience)
        while True:
            try:
                async with read_inbox(self._broker, self.agent_id) as inbox:
                    if inbox:
                        await self._read_inbox(inbox)
                await self._read_shared(group)
            except UnavailableError as error:
                await self._retries.failed(error.__cause__)

    async def _read_inbox(self, inbox: InboxReader) -> None:
        self._resume(await inbox.since(wall_time() - LOOK_BACK_MS))
        self._on_connected()
        while True:
            for message in await inbox.take():
                self._take(_topic_of(message), message)

    def _resume(self, recent: list[Message]) -> None:
        """Take the turns that are still open, and the endings of the matches that we know."""
        latest: dict[str, tuple[Turn[View], Message]] = {}
        reached: dict[str | None, int] = {}
        for message in recent:
            topic, value = _topic_of(message), message.value or b""
            if not self._is_ours(topic, message):
                continue
            with suppress(msgspec.DecodeError):
                if topic == "receipts":
                    receipt = decode_receipt(value)
                    number = max(receipt.turn_number or 0, reached.get(receipt.match_id, 0))
                    reached[receipt.match_id] = number
                    self._take_receipt(message)
                    continue
                turn = decode_turn(value)
                if turn.match_id not in latest or _progress_of(turn) >= _progress_of(
                    latest[turn.match_id][0]
                ):
                    latest[turn.match_id] = turn, message
        for match_id, (turn, message) in latest.items():
            is_open = not turn.result and turn.view.turn_number >= reached.get(match_id, 0)
            if is_open or (turn.result and match_id in self._tracker.open):
                self._take_turn(message)

    async def _read_shared(self, group: str) -> None:
        async with (
            self._queue.subscribe("turns", group) as turns,
            self._queue.subscribe("receipts", None) as receipts,
        ):
            self._on_connected()
            await together(self._follow("turns", turns), self._follow("receipts", receipts))

    async def _follow(self, topic: _Topic, subscription: Subscription) -> None:
        while True:
            for message in await subscription.take(1000, 1):
                self._take(topic, message)
            subscription.done()

    def _on_connected(self) -> None:
        """Retry without limit from now on. After an outage, ask what ended meanwhile."""
        self._retries = Retries(self._address, None, warns=True)
        if self._ready.is_set():
            self._probe_open_matches()
        self._ready.set()

    def _take(self, topic: _Topic, message: Message) -> None:
        if self._is_ours(topic, message):
            with suppress(msgspec.DecodeError):
                (self._take_turn if topic == "turns" else self._take_receipt)(message)

    def _is_ours(self, topic: _Topic, message: Message) -> bool:
        headers, is_turn = message.headers, topic == "turns"
        if (headers.get("agent") if is_turn else message.key) != self.agent_id:
            return False
        value, signature = message.value or b"", headers.get("signature", "")
        if verify(self._token, "turn" if is_turn else "receipt", value, signature):
            return True
        self._warn("Ignoring messages with a wrong signature. Is the token the current one?")
        return False

    def _take_receipt(self, message: Message) -> None:
        receipt = decode_receipt(message.value or b"")
        if (waiting := self._receipts.get(receipt.command_id)) and not waiting.done():
            waiting.set_result(receipt)

    def _take_turn(self, message: Message) -> None:
        self._tracker.set_epoch(message.headers.get("epoch"))
        turn = decode_turn(message.value or b"")
        if not turn.result:
            self._signer.confirm(message.headers.get("log", ""), message.headers.get("key"))
        self._offer(turn)

    def _offer(self, turn: Turn[View]) -> None:
        known = turn.match_id in self._tracker.open
        if self._tracker.is_new(turn):
            self._signer.see(turn.match_id, turn.view)
            self._turns.put_nowait(turn)
            if not known and (seek := next((s for s in self._seeks if not s.done()), None)):
                seek.set_result(turn.match_id)

    def _probe_open_matches(self) -> None:
        self._probes = {name: task for name, task in self._probes.items() if not task.done()}
        for match_id, latest in self._tracker.open.items():
            if latest and match_id not in self._probes:
                self._probes[match_id] = asyncio.create_task(self._probe(latest))

    async def _probe(self, latest: Turn[View]) -> None:
        """Learn whether a match has ended, from the receipt of a move that can never apply."""
        receipt = await self.act(latest.match_id, Move(0, 0), -1)
        if receipt.result:
            self._offer(replace(latest, deadline=None, result=receipt.result))

    async def _while_consuming(self, job: Awaitable[_T]) -> _T:
        """Wait for the job, unless a listener fails first."""
        task = asyncio.ensure_future(job)
        try:
            await asyncio.wait([task, *self._consumers], return_when=asyncio.FIRST_COMPLETED)
            for listener in self._consumers:
                if listener.done():
                    listener.result()
            return task.result()
        finally:
            task.cancel()

    def _warn(self, warning: str) -> None:
        if not self._warned:
            log.warning(warning)
        self._warned = True


def _topic_of(message: Message) -> _Topic:
    """The shared topic that has the same message as an inbox."""
    return "turns" if message.headers.get("kind") == "turn" else "receipts"


def _progress_of(turn: Turn[View]) -> tuple[bool, int]:
    return turn.result is not None, turn.view.turn_number
