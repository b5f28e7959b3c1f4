"""Puts an agent's action on the queue, signed for it, and waits for the receipt."""

import asyncio
from functools import partial

from msgspec import Raw

from fliplog.errors import UnavailableError
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.subscriptions import Inbox, Subscriptions
from fliplog.protocol import signatures, tickets
from fliplog.protocol.commands import is_same_command
from fliplog.protocol.messages import Receipt, decode_receipt, encode
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.batcher import Batcher
from fliplog.store.contract import Store
from fliplog.store.queries import receipts
from fliplog.store.rows import ReceiptRow

PATIENCE = 5.0
MOST_IN_FLIGHT = 4000


class Relay:
    def __init__(self, store: Store, queue: Queue, news: Subscriptions, secret: str) -> None:
        self._news, self._secret = news, secret
        self._publish = Batcher(partial(queue.publish, "commands"))
        self._stored: Batcher[receipts.ReceiptKey, dict[receipts.ReceiptKey, ReceiptRow]] = Batcher(
            lambda keys: store.read(receipts.find, keys)
        )
        self.in_flight = 0

    async def send(
        self,
        token: str,
        agent_id: str,
        command_id: str,
        received_at: int,
        action: str,
        match_id: str | None = None,
        turn_number: int | None = None,
    ) -> Receipt:
        """`action` is the JSON that the agent sent; the command service is its judge."""
        if self.in_flight >= MOST_IN_FLIGHT:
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
        ticket = tickets.issue(self._secret, received_at, signature)
        message = Message(match_id or agent_id, value, {"signature": signature, "ticket": ticket})
        self.in_flight += 1
        try:
            with self._news.inbox("receipts", ticket, capacity=4) as inbox:
                async with asyncio.timeout(PATIENCE):
                    await self._publish(message)
                    return await self._receipt(inbox, token, (agent_id, command_id), value)
        except (TimeoutError, UnavailableError):
            raise ProblemError(
                "outcome_unknown",
                "The action may or may not have been applied. Send it again with this commandId "
                "as its Idempotency-Key; that is safe.",
                command_id=command_id,
            ) from None
        finally:
            self.in_flight -= 1

    async def _receipt(
        self, inbox: Inbox, token: str, key: receipts.ReceiptKey, sent: bytes
    ) -> Receipt:
        while True:
            for heard in await inbox.take(1):
                value = heard.value or b""
                if signatures.verify(token, "receipt", value, heard.headers.get("signature", "")):
                    receipt = decode_receipt(value)
                    if receipt.command_id == key[1]:
                        return receipt
            stored = (await self._stored(key)).get(key)
            if stored and is_same_command(stored.sent, sent.decode()):
                return receipts.receipt_of(stored)
