"""One HTTP request with its gateway and its caller, and the route class that admits it.

FastAPI reads a body before it runs any dependency. So a route class admits the request first,
and a stranger's body is read only where strangers may send one.
"""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.routing import APIRoute
from msgspec import Raw
from starlette.datastructures import QueryParams
from starlette.types import Receive, Scope, Send

from fliplog.domain.agent import Agent
from fliplog.domain.commands import Action
from fliplog.errors import ReadOnlyError
from fliplog.features.notes.reading import Reader
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.authentication import token_required
from fliplog.gateway.http.bodies import BodyReader
from fliplog.gateway.http.buffers import Reservation
from fliplog.gateway.http.parameters import KEY_PATTERN, random_key
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.commands import Decided, OutgoingCommand
from fliplog.gateway.tuning import PageSizes
from fliplog.protocol.messages import Receipt, encode
from fliplog.runtime.pacing import Gate

_T = TypeVar("_T")
_is_key = re.compile(KEY_PATTERN).fullmatch


class RequestContext(Request):
    """A request with its gateway and its caller. `query` and `content` are as admitted."""

    token = ""
    idempotency_key: str | None = None
    signed_in: Agent | None = None
    query: QueryParams | None = None
    content = b""
    note: bytes | None = None
    """The JSON of the note that was taken out of an action."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        scope["request_context"] = self
        super().__init__(scope, receive)
        gateway: GatewayContext = self.app.state.gateway
        self.gateway, self.store = gateway, gateway.store
        self.queries, self.reports, self.reads = gateway.queries, gateway.reports, gateway.reads
        self.reservation: Reservation = scope["reservation"]
        self.incoming = BodyReader(scope, receive, self.reservation, gateway.limits)

    @property
    def query_params(self) -> QueryParams:
        return super().query_params if self.query is None else self.query

    @property
    def agent(self) -> Agent:
        """The signed-in agent. Raises a 401 if there is none."""
        if self.signed_in is None:
            raise token_required(self.token)
        return self.signed_in

    @property
    def caller(self) -> str:
        """The name whose budget the request counts against: its agent's, or else its address's."""
        return self.reservation.caller

    @property
    def reader(self) -> Reader:
        """The caller, as a reader of notes."""
        return Reader.of(self.signed_in)

    @property
    def gate(self) -> Gate:
        """The gate that throttles this request, if it is a costly read."""
        return self.reads.gate

    @property
    def page_sizes(self) -> PageSizes:
        return self.gateway.tuning.page_sizes

    @property
    def is_head(self) -> bool:
        """Whether this GET is really a HEAD, which must not wait or start long work."""
        return "head" in self.scope

    def wants_stream(self) -> bool:
        return "text/event-stream" in self.headers.get("accept", "")

    def identify(self, agent: Agent | None, token: str) -> None:
        """Record who is calling, and count the request against that caller. Raises a 429."""
        self.signed_in, self.token = agent, token
        if agent:
            self.reservation.caller = agent.agent_id
        self.gateway.limits.charge(self.caller)

    def require_agent(self) -> None:
        if self.signed_in is None:
            raise token_required(self.token)

    def require_operator(self) -> None:
        if self.agent.role != "operator":
            raise ProblemError("forbidden", "Only an operator may do that.")

    async def is_playing(self) -> bool:
        """Whether the request is about a match in play in which its agent has a seat."""
        if self.signed_in and (match_id := self.path_params.get("match_id")):
            with suppress(ProblemError):
                if self.caller in await self.queries.seats(match_id):
                    return not (await self.queries.match(match_id))[1].result
        return False

    async def run_throttled(self, read: Callable[[], Awaitable[Response]]) -> Response:
        """Answer a costly read. Those of a player's own live match have a gate to themselves."""
        if await self.is_playing():
            self.reads = self.gateway.live_match_reads
        question = (
            self.method,
            self.is_head,
            str(self.url),
            self.wants_stream(),
            self.headers.get("last-event-id"),
        )
        return await self.reads.answer(self.caller, None if self.signed_in else question, read)

    async def body(self) -> bytes:
        return self.content

    async def stream(self) -> AsyncGenerator[bytes]:
        """The admitted body, from which Starlette parses a form."""
        yield self.content

    def command_id(self) -> str:
        """The id of this request's command: its idempotency key, or else a random one."""
        if self.idempotency_key is None:
            sent = self.headers.get("idempotency-key")
            self.idempotency_key = random_key() if sent is None else sent
        if not _is_key(self.idempotency_key):
            advice = "Idempotency-Key is 1 to 128 printable ASCII characters."
            raise ProblemError("malformed", advice)
        return self.idempotency_key

    async def execute(self, action: Action, match_id: str | None = None) -> Receipt:
        """Execute a command that the queue does not carry. A rejection is raised."""
        ledger, actor = self.gateway.ledger, self.agent.agent_id
        return await ledger.submit(actor, action, match_id, self.command_id())

    async def send_action(self, action: bytes, match_id: str | None, turn: int | None) -> Decided:
        """Send an action's JSON unchanged by the queue, with the request's note if it has one."""
        agent_id, command_id = self.agent.agent_id, self.command_id()
        value = encode(
            {
                "commandId": command_id,
                "agentId": agent_id,
                "matchId": match_id,
                "turnNumber": turn,
                "action": Raw(action),
            }
        )
        command = OutgoingCommand(
            agent_id, self.token, command_id, match_id, turn, value, self.note
        )
        return await self.gateway.commands.send(command)

    async def enqueue(
        self, action: Action, match_id: str | None = None, turn: int | None = None
    ) -> Receipt:
        """Send an action by the queue. A rejection is raised."""
        decided = await self.send_action(encode(action), match_id, turn)
        if rejection := decided.rejection():
            raise rejection
        return decided.receipt


def ungated(endpoint: _T) -> _T:
    """Mark a GET route that is not throttled as a costly read.

    Its work must not grow with the arena, or it must throttle the part that does.
    """
    vars(endpoint)["ungated"] = True
    return endpoint


class GatewayRoute(APIRoute):
    """A route that admits a request before FastAPI validates it.

    A GET is a costly read unless it is marked `ungated`.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint, **options)
        self._is_gated = "GET" in (self.methods or ()) and not hasattr(endpoint, "ungated")
        self._answer, self.app = self.get_route_handler(), self._serve

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = RequestContext(scope, receive)
        if request.gateway.identity.is_mirror and request.method != "GET":
            raise ProblemError("forbidden", str(ReadOnlyError()))
        await self.admit(request)
        if self._is_gated:
            response = await request.run_throttled(partial(self._answer, request))
        else:
            response = await self._answer(request)
        await response(scope, receive, send)

    async def admit(self, request: RequestContext) -> None:
        """Identify the caller and read the body, or raise a problem. This takes no credentials."""
        request.identify(None, "")
