"""One request: who makes it, what it carries, and how to answer it."""

import asyncio
import hmac
import secrets
from dataclasses import dataclass
from typing import Annotated, TypeVar

import msgspec
from fastapi import Depends, Request, Response

from fliplog.domain.agent import Agent
from fliplog.domain.commands import Action
from fliplog.gateway.context import GatewayContext, context_of
from fliplog.gateway.problems import ProblemError, accepted
from fliplog.gateway.reading import KEY_AGE_MS
from fliplog.protocol.commands import DEEPEST_NESTING, UnreadableError, checked_text, is_id
from fliplog.protocol.messages import Receipt, encode
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.runtime.wallclock import now

LARGEST_BODY = 15 * 1024
"""Leaves room for the rest of a command within the queue's 16 KiB."""
BODY_SECONDS = 10

_T = TypeVar("_T")
_UNREADABLE = {
    "empty": "The body is empty; send a JSON object.",
    "not_utf8": "The body is not UTF-8.",
    "nul": "The body holds a NUL; send JSON in UTF-8.",
    "too_deep": f"The body nests deeper than {DEEPEST_NESTING - 1} levels.",
}


@dataclass
class Call:
    """`caller` is whom the limits count: the agent, or else the client's address."""

    request: Request
    desk: GatewayContext
    caller: str
    token: str = ""
    known: Agent | None = None
    body: bytes = b""

    @property
    def agent(self) -> Agent:
        if self.known is None:
            raise ProblemError(
                "unauthenticated",
                "Send an agent's current token, as in Authorization: Bearer TOKEN.",
            )
        return self.known

    def require_operator(self) -> None:
        if self.agent.role != "operator":
            raise ProblemError("forbidden", "Only an operator may do that.")

    async def authenticate(self) -> None:
        """Look at the token (again). A mismatch asks the log, so that a new one works at once."""
        self.known, claimed = None, agent_of(self.token)
        for age_ms in (KEY_AGE_MS, 0) if claimed else ():
            agent = await self.desk.reading.agent(claimed or "", age_ms)
            if agent and hmac.compare_digest(token_of(self.desk.secret, agent), self.token):
                self.known = None if agent.revoked else agent
                return

    def command_id(self) -> str:
        key = self.request.headers.get("idempotency-key")
        if key is not None and not is_id(key):
            raise ProblemError(
                "malformed", "Idempotency-Key is 1 to 128 printable ASCII characters."
            )
        return key or secrets.token_hex(12)

    def wants_stream(self) -> bool:
        return "text/event-stream" in self.request.headers.get("accept", "")

    async def whole_body(self, largest: int) -> bytes:
        too_large = ProblemError("too_large", f"The body may have at most {largest} bytes.")
        if int(self.request.headers.get("content-length", 0)) > largest:
            raise too_large
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in self.request.stream():
                    self.body += chunk
                    if len(self.body) > largest:
                        raise too_large
        except TimeoutError:
            raise ProblemError("too_slow", f"The body took over {BODY_SECONDS} seconds.") from None
        return self.body

    async def text(self, largest: int = LARGEST_BODY, empty: str = "") -> str:
        """The body, which must be JSON in UTF-8 whatever its content type says."""
        body = await self.whole_body(largest)
        try:
            text = checked_text(body or empty.encode(), DEEPEST_NESTING - 1)
            msgspec.json.decode(text, type=msgspec.Raw)
        except UnreadableError as error:
            raise ProblemError("malformed", _UNREADABLE[error.reason]) from None
        except msgspec.DecodeError as error:
            raise ProblemError("malformed", f"{error}.") from None
        return text

    async def read(self, kind: type[_T], largest: int = LARGEST_BODY, empty: str = "") -> _T:
        try:
            return msgspec.json.decode(await self.text(largest, empty), type=kind)
        except msgspec.DecodeError as error:
            raise ProblemError("malformed", f"{error}.") from None

    async def order(self, action: Action, match_id: str | None = None) -> Receipt:
        """Execute a command that the queue does not carry. A rejection is raised."""
        ledger, actor = self.desk.ledger, self.agent.agent_id
        return await ledger.submit(actor, action, match_id, self.command_id())

    async def relay(
        self, action: str, match_id: str | None = None, turn_number: int | None = None
    ) -> Receipt:
        """Send an action by the queue. Its time is now, when the whole of it has arrived."""
        sender = self.token, self.agent.agent_id, self.command_id(), now()
        if self.desk.life.draining:
            raise ProblemError("unavailable", "This gateway is stopping; send the action again.")
        with self.desk.life.delaying_stop():
            return accepted(await self.desk.relay.send(*sender, action, match_id, turn_number))


def address_of(request: Request) -> str:
    return f"from {request.client.host if request.client else 'nowhere'}"


async def _admit(request: Request) -> Call:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    address = address_of(request)
    call = Call(request, context_of(request), address, token.strip() * (scheme.lower() == "bearer"))
    request.state.call = call
    await call.authenticate()
    call.caller = call.known.agent_id if call.known else address
    call.desk.limits.charge(call.caller)
    return call


async def _admit_agent(request: Request) -> Call:
    call = await _admit(request)
    _ = call.agent
    return call


AnyCall = Annotated[Call, Depends(_admit)]
AgentCall = Annotated[Call, Depends(_admit_agent)]


def answer(value: object, status: int = 200, location: str | None = None) -> Response:
    headers = {"Location": location} if location else None
    return Response(encode(value), status, headers, "application/json")
