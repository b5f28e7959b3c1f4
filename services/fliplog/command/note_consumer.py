"""The consumer of the notes topic. Play does not depend on it, so its troubles are warnings."""

import asyncio

from fliplog.domain.commands import AGENT_ID
from fliplog.errors import UnavailableError
from fliplog.features.command_history.queries import RefusalKind
from fliplog.features.command_history.refusals import RefusalRecorder, claimed_name
from fliplog.features.notes.writer import NoteWriter, SentNote, from_body
from fliplog.ledger.execute import Ledger
from fliplog.protocol import signatures
from fliplog.protocol.commands import is_id
from fliplog.protocol.note_json import MAX_BYTES_WITH_NOTE, parse_leniently
from fliplog.protocol.sealing import UNSEALED, unseal
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.lifetime import Lifetime, first_completed
from fliplog.runtime.logs import log

MAX_BATCH_MESSAGES = 32
RETRY_SECONDS = 10
NOT_REFUSED_STATUSES = ("stored", "cut", "duplicate", "over_quota")


class NoteConsumer:
    """Authenticates and unseals queued notes, and acknowledges them once they are stored."""

    def __init__(
        self,
        ledger: Ledger,
        queue: Queue,
        secret: str,
        writer: NoteWriter,
        refusals: RefusalRecorder,
    ) -> None:
        self._ledger, self._queue, self._secret = ledger, queue, secret
        self._writer, self._refusals = writer, refusals

    async def run(self, life: Lifetime) -> None:
        while life.running:
            try:
                await first_completed(self._read(life), life.stopped())
            except UnavailableError as error:
                words = f"Notes sent by Kafka are not being stored: {error}"
                if life.warnings.get("notes") != words:
                    life.warnings["notes"] = words
                    log.warning("notes unread", cause=str(error))
                await life.pause(RETRY_SECONDS)

    async def _read(self, life: Lifetime) -> None:
        async with self._queue.subscribe("notes", "note-reader") as subscription:
            life.warnings.pop("notes", None)
            while True:
                if messages := await subscription.take(MAX_BATCH_MESSAGES, wait=5):
                    await self._handle(messages)
                    subscription.done()

    async def _handle(self, messages: list[Message]) -> None:
        read = [(message, await self._authenticated(message)) for message in messages]
        outcomes = [
            (message, sent if isinstance(sent, str) else self._writer.submit(sent))
            for message, sent in read
        ]
        for message, outcome in outcomes:
            status = outcome if isinstance(outcome, str) else await asyncio.shield(outcome)
            if status == "unavailable":
                raise UnavailableError("the database does not take them")
            if status not in NOT_REFUSED_STATUSES:
                name = claimed_name(message.value)
                agent = await self._ledger.agent(name) if name else None
                registered = agent.agent_id if agent else None
                kind = RefusalKind.claiming("queue", f"note_{status}", registered)
                self._refusals.add(kind, message.at, None)

    async def _authenticated(self, message: Message) -> SentNote | str:
        """The note in a message, or why it is refused."""
        value = message.value or b""
        if message.undecodable or len(value) > MAX_BYTES_WITH_NOTE:
            return "malformed"
        body = await asyncio.to_thread(parse_leniently, value)
        if not isinstance(body, dict):
            return "malformed"
        agent_id, match_id, note_id = (body.get(k, "") for k in ("agentId", "matchId", "noteId"))
        if not (all(map(is_id, (agent_id, match_id, note_id))) and AGENT_ID.fullmatch(agent_id)):
            return "malformed"
        agent = await self._ledger.agent(agent_id)
        if agent is None or agent.revoked or agent.agent_id != agent_id:
            return "unauthenticated"
        token = signatures.token_of(self._secret, agent)
        if not signatures.verify(token, "note", value, message.headers.get("signature", "")):
            return "unauthenticated"
        if (opened := await asyncio.to_thread(unseal, token, value)) is None:
            return UNSEALED
        content = await asyncio.to_thread(parse_leniently, opened)
        if not isinstance(content, dict):
            return "malformed"
        body = content | {"turnNumber": body.get("turnNumber")}
        return from_body(body, agent_id, match_id, note_id, message.at, len(value)) or "malformed"
