"""The command sender, which puts agents' actions on the queue and waits for their receipts."""

import asyncio
from functools import partial

from msgspec import Raw

from fliplog.errors import UnavailableError
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.subscriptions import Inbox, Subscriptions
from fliplog.protocol import signatures
from fliplog.protocol.messages import Receipt, decode_receipt, encode
from fliplog.protocol.signatures import issue_ticket
from fliplog.protocol.stored_text import is_same_command
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.batcher import Batcher
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.contract import Store
from fliplog.store.queries import receipts
from fliplog.store.rows import ReceiptRow

RECEIPT_SECONDS = 5.0
MAX_IN_FLIGHT = 4000


class CommandSender:
    """Signs each command for its agent. Those sent together share one publish."""

    def __init__(
        self, store: Store, queue: Queue, subscriptions: Subscriptions, secret: str, life: Lifetime
    ) -> None:
        self._subscriptions, self._secret, self._life = subscriptions, secret, life
        self._publish = Batcher(partial(queue.publish, "commands"))
        self._stored: Batcher[receipts.ReceiptKey, dict[receipts.ReceiptKey, ReceiptRow]] = Batcher(
            lambda keys: store.read(receipts.find, keys)
        )
        self._in_flight = 0

    async def send(
        self,
        token: str,
        agent_id: str,
        command_id: str,
        action: str,
        match_id: str | None,
        turn_number: int | None,
    ) -> Receipt:
        """Send an action's JSON unchanged, timed from now. A rejection is raised."""
        if self._life.draining:
            raise ProblemError("unavailable", "This gateway is stopping; send the action again.")
        if self._in_flight >= MAX_IN_FLIGHT:
            raise ProblemError("overloaded", "Too many actions are under way; send it again soon.")
        value = encode(
            {
                "commandId": command_id,
                "agentId": agent_id,
                "matchId": match_id,
                "turnNumber": turn_number,
                "action": Raw(action),
            }
        )
        signature = signatures.sign(token, "command", value)
        ticket = issue_ticket(self._secret, now(), signature)
        message = Message(match_id or agent_id, value, {"signature": signature, "ticket": ticket})
        self._in_flight += 1
        try:
            with (
                self._life.delaying_stop(),
                self._subscriptions.inbox("receipts", ticket, 4) as inbox,
            ):
                async with asyncio.timeout(RECEIPT_SECONDS):
                    await self._publish(message)
                    receipt = await self._receipt(inbox, token, (agent_id, command_id), value)
        except (TimeoutError, UnavailableError):
            raise ProblemError(
                "outcome_unknown",
                "The action may or may not have been applied. Send it again with this commandId "
                "as its Idempotency-Key; that is safe.",
                command_id=command_id,
            ) from None
        finally:
            self._in_flight -= 1
        if receipt.code:
            raise ProblemError(receipt.code, receipt.message or "", receipt)
        return receipt

    async def _receipt(
        self, inbox: Inbox, token: str, key: receipts.ReceiptKey, sent: bytes
    ) -> Receipt:
        """Wait for the published receipt, and look for a stored one in case it was missed."""
        while True:
            for message in await inbox.take(1):
                value = message.value or b""
                if signatures.verify(token, "receipt", value, message.headers.get("signature", "")):
                    receipt = decode_receipt(value)
                    if receipt.command_id == key[1]:
                        return receipt
            stored = (await self._stored(key)).get(key)
            if stored and is_same_command(stored.sent, sent.decode()):
                return receipts.receipt_of(stored)
