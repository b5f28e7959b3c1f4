"""One HTTP request: admitting it, reading its body, and sending its command.

FastAPI reads a body before it runs any dependency. So a route class admits the request first,
and a stranger's body is read only where strangers may send one.
"""

import asyncio
import hmac
import json
import secrets
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Body, Depends, Header, Query, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BeforeValidator, ValidationError, WrapValidator

from fliplog.application.notes import NOBODY, Reader
from fliplog.domain.agent import Agent
from fliplog.domain.commands import Action
from fliplog.domain.match.state import Match
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.ignored import Shape, query_names, shapes_of, unknown_keys
from fliplog.gateway.http.limits import VISITOR
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.queries import KEY_AGE_MS, Queries
from fliplog.protocol.commands import DEEPEST_NESTING, UnreadableError, json_text
from fliplog.protocol.messages import Receipt
from fliplog.protocol.note_json import LARGEST_NOTED, split_action
from fliplog.protocol.notes import Note
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.runtime.pacing import ActivityTracker, Gate
from fliplog.store.contract import Store

MAX_BODY_BYTES = 15 * 1024
"""Leaves room for the rest of a command within the queue's 16 KiB."""
BODY_SECONDS = 10

_T = TypeVar("_T")
_NO_KEYS = [Shape({})]
_NOTE_KEYS = [Shape(dict.fromkeys(Note.__struct_encode_fields__, ()))]
_UNREADABLE = {
    "empty": "The body is empty; send a JSON object.",
    "not_utf8": "The body is not UTF-8.",
    "nul": "The body holds a NUL; send JSON in UTF-8.",
    "too_deep": f"The body nests deeper than {DEEPEST_NESTING - 1} levels.",
}


MAX_VERSION = 2**31 - 2

Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait, at most.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
Version = Annotated[int, Query(ge=0, le=MAX_VERSION)]
TurnNumber = Annotated[int | None, Query(ge=0)]
MatchCursor = Annotated[str | None, Query(pattern="^[0-9]{1,15}-[a-z0-9]{1,32}$")]
BoardSize = Annotated[int | None, Query(ge=4, le=26, description="Only games on this board.")]
TournamentPrefix = Annotated[str | None, Query(description="A tournament's id, or its start.")]
Text = Annotated[str, Query(max_length=300, pattern=r"^[^\x00]*$")]
TournamentName = Annotated[str, Query(min_length=1, max_length=300)]


KEY_PATTERN = "^[ -~]{1,128}$"


def random_key() -> str:
    """The idempotency key of a request that sends none."""
    return secrets.token_hex(12)


def _empty_if_invalid(key: str, validate: Callable[[str], str]) -> str:
    try:
        return validate(key)
    except ValidationError:
        return ""


_Key = Annotated[
    str,
    Header(
        default_factory=random_key,
        pattern=KEY_PATTERN,
        description="The commandId. The same request again gets the first answer again.",
    ),
    WrapValidator(_empty_if_invalid),
]
"""An invalid key becomes "", which `command_id` refuses: it fails only what makes a command."""
# An ignored key may hold more digits than `int` reads; no field allows a hundred.
_parse_json = json.JSONDecoder(parse_int=lambda digits: int(digits[:100])).decode
JsonBody = Annotated[_T, Body(), BeforeValidator(lambda body: _parse_json(body.decode()))]


class RequestContext(Request):
    """A request with its gateway and its caller. `sample` is what a refusal keeps of its body."""

    token = idempotency_key = ""
    signed_in: Agent | None = None
    sample = content = b""
    note: bytes | None = None
    """The JSON of the note that was taken out of an action."""
    gate: Gate
    """The gate that a costly read is in."""

    def __init__(self, plain: Request) -> None:
        # With no content type FastAPI hands the bytes to pydantic, so that any type is accepted.
        headers = [each for each in plain.scope["headers"] if each[0] != b"content-type"]
        plain.scope.update(headers=headers, request_context=self)
        super().__init__(plain.scope, plain.receive)
        self.gateway: GatewayContext = self.app.state.gateway
        self.queries: Queries = self.gateway.queries
        self.store: Store = self.gateway.store

    @property
    def agent(self) -> Agent:
        """The signed-in agent. Raises a 401 if there is none."""
        if self.signed_in is None:
            advice = "Send an agent's current token, as in Authorization: Bearer TOKEN."
            raise ProblemError("unauthenticated", advice)
        return self.signed_in

    @property
    def reader(self) -> Reader:
        """The caller, as a reader of notes."""
        agent = self.signed_in
        return Reader(agent.agent_id, agent.role == "operator") if agent else NOBODY

    def require_operator(self) -> None:
        if self.agent.role != "operator":
            raise ProblemError("forbidden", "Only an operator may do that.")

    def ignore(self, names: Sequence[str]) -> None:
        """Have the response name these parameters or keys in `Fliplog-Ignored`."""
        if names:
            self.scope.setdefault("ignored", []).extend(names)

    def charge(self) -> None:
        """Count the request against its `caller`: the agent, or else the client's address."""
        if self.signed_in:
            self.caller = self.signed_in.agent_id
        else:
            self.caller = f"{VISITOR}{self.client.host if self.client else 'nowhere'}"
        self.gateway.limits.charge(self.caller)

    async def owner_of(self, token: str) -> Agent | None:
        """Authenticate a token. A mismatch asks the log, so that a new token works at once."""
        if claimed := agent_of(token):
            for age_ms in (KEY_AGE_MS, 0):
                agent = await self.queries.agent(claimed, age_ms)
                if agent and hmac.compare_digest(token_of(self.gateway.secret, agent), token):
                    return None if agent.revoked else agent
        return None

    async def is_playing(self) -> bool:
        """Whether the request is about a match in play in which its agent has a seat."""
        if self.signed_in is None or "match_id" not in self.path_params:
            return False
        match = (await self.queries.stream(self.path_params["match_id"])).state
        seated = isinstance(match, Match) and not match.result and match.own_mark(self.caller)
        return bool(seated)

    async def run_throttled(self, read: Callable[[], Awaitable[Response]]) -> Response:
        """Answer a costly read. A player's own match is play: it is sliced, but never waits."""
        if await self.is_playing():
            self.gate = Gate(ActivityTracker())
            async with self.gate.enter(self.caller):
                return await read()
        self.gate = self.gateway.reads.gate
        question = (
            self.method,
            self.is_head,
            str(self.url),
            self.wants_stream(),
            self.headers.get("last-event-id"),
        )
        return await self.gateway.reads.answer(
            self.caller, None if self.signed_in else question, read
        )

    @property
    def is_head(self) -> bool:
        """Whether this GET is really a HEAD, which must not wait or start long work."""
        return "head" in self.scope

    def wants_stream(self) -> bool:
        return "text/event-stream" in self.headers.get("accept", "")

    async def receive_body(self, largest: int, sampled: bool = True) -> bytes:
        """Read the whole body, within the limits of size and time."""
        too_large = f"The body may have at most {largest} bytes."
        if int(self.headers.get("content-length", 0)) > largest:
            raise ProblemError("too_large", too_large)
        received, counted, held = bytearray(), 0, None
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in self.stream():
                    received += chunk
                    if len(received) > largest:
                        raise ProblemError("too_large", too_large)
                    if len(received) > counted + MAX_BODY_BYTES:
                        more, counted = len(received) - counted, len(received)
                        held = held or ExitStack()
                        held.enter_context(self.gateway.limits.uploading(self.caller, more))
        except TimeoutError:
            raise ProblemError("too_slow", f"The body took over {BODY_SECONDS} seconds.") from None
        finally:
            if sampled:
                self.sample = bytes(received[:MAX_BODY_BYTES])
            if held:
                held.close()
        return bytes(received)

    async def body(self) -> bytes:
        """What FastAPI validates: the `content` that the route class has admitted."""
        return self.content

    def command_id(self) -> str:
        """The id of this request's command: its idempotency key, or else a random one."""
        if not self.idempotency_key:
            advice = "Idempotency-Key is 1 to 128 printable ASCII characters."
            raise ProblemError("malformed", advice)
        return self.idempotency_key

    async def execute(self, action: Action, match_id: str | None = None) -> Receipt:
        """Execute a command that the queue does not carry. A rejection is raised."""
        ledger, actor = self.gateway.ledger, self.agent.agent_id
        return await ledger.submit(actor, action, match_id, self.command_id())

    async def enqueue(self, action: str, match_id: str | None, turn: int | None) -> Receipt:
        """Send an action's JSON by the queue. A rejection is raised."""
        self.gateway.activity.notice()
        send, actor = self.gateway.commands.send, self.agent.agent_id
        return await send(self.token, actor, self.command_id(), action, match_id, turn)


class TokenRequired(HTTPBearer):
    """The dependency that declares what a route asks of its caller. `ApiRoute` enforces it."""

    def __init__(
        self, operator: bool = False, max_body: int = MAX_BODY_BYTES, sampled: bool = True
    ) -> None:
        super().__init__(scheme_name="token")
        self.operator, self.max_body, self.sampled = operator, max_body, sampled

    async def admit(self, request: RequestContext) -> bool:
        """Refuse a caller that may not use the route. Returns whether that took its body too."""
        _ = request.agent
        if self.operator:
            request.require_operator()
        return False

    def content(self, request: RequestContext, body: bytes) -> bytes:
        """What the route is given of a body. Raises a problem if that is not fit to validate."""
        return _checked_json(body, self.max_body)

    async def __call__(self, request: RequestContext) -> Any:  # type: ignore[override]
        return request


class CommandToken(TokenRequired):
    """The same for a route that makes a command, and so takes an `Idempotency-Key`."""

    async def __call__(self, request: RequestContext, idempotency_key: _Key) -> Any:  # type: ignore[override]
        request.idempotency_key = request.idempotency_key or idempotency_key
        return request


class ActionToken(CommandToken):
    """The same for an action, whose note is taken out first and counts toward no other limit."""

    def content(self, request: RequestContext, body: bytes) -> bytes:
        action, request.note = split_action(body)
        if len(action) > MAX_BODY_BYTES:
            advice = f"Apart from its note, the body may have at most {MAX_BODY_BYTES} bytes."
            raise ProblemError("too_large", advice)
        return _checked_json(action, MAX_BODY_BYTES)


AgentRequest = Annotated[RequestContext, Depends(TokenRequired())]
AgentCommand = Annotated[RequestContext, Depends(CommandToken())]
AgentAction = Annotated[RequestContext, Depends(ActionToken(max_body=LARGEST_NOTED))]
OperatorCommand = Annotated[RequestContext, Depends(CommandToken(operator=True))]


def ungated(endpoint: _T) -> _T:
    """Mark a GET route that does not wait at the gate: it is play, or it waits for something."""
    vars(endpoint)["ungated"] = True
    return endpoint


class ApiRoute(APIRoute):
    """A route that admits a request before FastAPI validates it: 429, 401, 403, then the body.

    A GET is a costly read unless it is marked `ungated`.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        calls = (dependency.call for dependency in self.dependant.dependencies)
        self._required = next((call for call in calls if isinstance(call, TokenRequired)), None)
        is_gated = "GET" in (self.methods or ()) and not hasattr(self.endpoint, "ungated")
        parameters = query_names(self.dependant) if self.path.startswith("/v1/") else None

        async def admit_and_handle(plain: Request) -> Response:
            request = RequestContext(plain)
            if parameters is not None and plain.scope["query_string"]:
                request.ignore([name for name in request.query_params if name not in parameters])
            await self.admit(request)
            if is_gated:
                return await request.run_throttled(partial(handle, request))
            return await handle(request)

        return admit_and_handle

    async def admit(self, request: RequestContext) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            request.token = token.strip()
            request.signed_in = await request.owner_of(request.token)
        request.charge()
        required = self._required
        if required is None:
            return
        has_body = await required.admit(request)
        if self.body_field:
            if not has_body:
                body = await request.receive_body(required.max_body, required.sampled)
                if body or self.body_field.field_info.is_required():
                    request.content = required.content(request, body)
            request.ignore(unknown_keys(request.content, self._body_shapes))
            if request.note:
                request.ignore(unknown_keys(request.note, _NOTE_KEYS, "note."))
        elif request.method != "GET":
            with suppress(ProblemError):  # A route that takes no body refuses none.
                body = await request.receive_body(MAX_BODY_BYTES, sampled=False)
                request.ignore(unknown_keys(body, _NO_KEYS))

    @cached_property
    def _body_shapes(self) -> list[Shape]:
        assert self.body_field
        declared = self.body_field.field_info
        return shapes_of(Annotated[declared.annotation, None, *declared.metadata])


def _checked_json(body: bytes, largest: int) -> bytes:
    """The body without a byte order mark, if it is one JSON value that is safe to store."""
    try:
        content = json_text(body, largest, DEEPEST_NESTING - 1).encode()
        msgspec.json.decode(content, type=msgspec.Raw)
    except UnreadableError as error:
        raise ProblemError("malformed", _UNREADABLE[error.reason]) from None
    except msgspec.DecodeError as error:
        raise ProblemError("malformed", f"{error}.") from None
    return content
