"""The API's responses: JSON, its description for OpenAPI, streams and long polls.

FastAPI formats server-sent events. Its generator endpoints cannot also answer with JSON or a 204,
and their keep-alive comes every 15 s, while our client gives up after 12 s of silence.
"""

import hashlib
import time
import unicodedata
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import ExitStack, aclosing, suppress
from functools import cache, wraps
from itertools import groupby
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event
from msgspec import NODEFAULT, Struct, structs
from pydantic import create_model
from starlette.types import Receive, Scope, Send

from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UnavailableError
from fliplog.gateway.api.admission import ApiRoute, requirement_of
from fliplog.gateway.http.problems import ProblemError, ProblemResponse
from fliplog.gateway.live.subscriptions import Inbox
from fliplog.gateway.request import RequestContext
from fliplog.protocol.commands import InputModel
from fliplog.protocol.messages import encode
from fliplog.queue.contract import Topic
from fliplog.runtime.lifetime import first_completed

NO_STORE = {"Cache-Control": "no-store"}
MAX_FILE_STEM = 200
DOWNLOAD_STATE_BYTES = 512 * 1024

_T = TypeVar("_T")
_Headers = dict[str, str]
_PROBLEM = {ProblemResponse.media_type: {"schema": {"$ref": "#/components/schemas/Problem"}}}


class Events(JsonStruct, frozen=True):
    """Stored events, oldest first."""

    events: list[Any]


class ApiRouter(APIRouter):
    """A router whose endpoints return a struct, which their annotation describes, or a response."""

    def __init__(self, prefix: str, tag: str) -> None:
        problem = {"description": "A problem", "content": _PROBLEM}
        responses: dict[int | str, Any] = {"4XX": problem, 503: problem}
        super().__init__(prefix=prefix, tags=[tag], route_class=ApiRoute, responses=responses)

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @wraps(endpoint)
        async def encoding(**arguments: Any) -> Response:
            result = await endpoint(**arguments)
            return result if isinstance(result, Response) else json_response(result)

        returns = endpoint.__annotations__["return"]
        struct, *_ = get_args(returns) or [returns]
        options["response_model"] = None if struct is Response else model_of(struct)
        if required := requirement_of(endpoint):
            given = options.get("openapi_extra") or {}
            added = {key: [*own, *given.get(key, ())] for key, own in required.described().items()}
            options["openapi_extra"] = given | added
        super().add_api_route(path, encoding, **options)


def json_response(value: object, status: int = 200, headers: _Headers | None = None) -> Response:
    return Response(encode(value), status, headers, "application/json")


def attachment(file_name: str) -> _Headers:
    """The header that names a download. The caller may have chosen all but the name's suffix.

    A name with letters beyond ASCII is given twice, as RFC 6266 says: without them, and with them.
    """
    stem, _, suffix = file_name.rpartition(".")
    plain, lettered = _safe_stem(stem, str.isascii), _safe_stem(stem, str.isprintable)
    header = f'attachment; filename="{plain}.{suffix}"'
    if lettered != plain:
        header += f"; filename*=UTF-8''{quote(lettered)}.{suffix}"
    return {"Content-Disposition": header}


def _safe_stem(stem: str, may_keep: Callable[[str], bool]) -> str:
    """A stem of letters, accents and digits. A changed one gains a digest, to stay distinct."""

    def is_safe(char: str) -> bool:
        return may_keep(char) and (char in "_.-" or unicodedata.category(char)[0] in "LMN")

    joined = "".join("".join(run) if safe else "-" for safe, run in groupby(stem, is_safe))
    cut = joined.encode()[:MAX_FILE_STEM].decode(errors="ignore")
    if cut == stem:
        return stem
    return f"{cut.rstrip('-')}-{hashlib.sha256(stem.encode(errors='replace')).hexdigest()[:8]}"


def query_suffix(request: RequestContext, *terms: str) -> str:
    """The end of a download's name: those of these query parameters that were given."""
    given = request.query_params
    return "".join(f"-{term}-{given[term]}" for term in terms if given.get(term))


@cache
def model_of(kind: Any, closed: bool = False) -> Any:
    """The same type with a pydantic model, built from its fields, for each struct in it.

    `closed` models are for a request's body, and take no unknown key at any depth.
    """
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if isinstance(origin, type) and issubclass(origin, Struct):
        fields: dict[str, Any] = {}
        for each in structs.fields(kind):
            default = None if each.default is NODEFAULT else each.default
            default = list(default) if isinstance(default, tuple) else default
            fields[each.name] = model_of(each.type, closed), ... if each.required else default
        config = InputModel.model_config | {"extra": "forbid" if closed else "ignore"}
        name = f"{origin.__name__}Body" if closed else origin.__name__
        return create_model(name, __config__=config, __doc__=origin.__doc__, **fields)
    if origin is Annotated:
        return model_of(arguments[0], closed)
    if origin is Literal or not arguments:
        return kind
    if origin is tuple and arguments[-1] is ...:
        origin, arguments = list, arguments[:1]
    generic: Any = Union if origin is UnionType else origin
    return generic[tuple(model_of(each, closed) for each in arguments)]


class CountedStream(StreamingResponse):
    """A streamed response that counts toward its caller's limit until either side ends it.

    It keeps no chunk once that is sent, and a HEAD asks for none. A failure breaks it off, so that
    it never looks whole.
    """

    def __init__(
        self, request: RequestContext, first: bytes, rest: AsyncGenerator[bytes], **more: Any
    ) -> None:
        super().__init__(rest, **more)
        self._first, self._rest, self._is_head = first, rest, request.is_head
        self._open = ExitStack()
        self._open.enter_context(request.gateway.limits.stream(request.caller))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._open, suppress(OSError):
            async with aclosing(self._rest):
                await first_completed(self._send_all(send), self.listen_for_disconnect(receive))

    async def _send_all(self, send: Send) -> None:
        await send(
            {"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers}
        )
        more = {"type": "http.response.body", "more_body": True}
        await send(more | {"body": self._first})
        self._first = b""
        with suppress(StopAsyncIteration):
            while not self._is_head:
                await send(more | {"body": await anext(self._rest)})
        await send({"type": "http.response.body"})


def download(
    request: RequestContext,
    first: bytes,
    rest: AsyncGenerator[str] | AsyncGenerator[bytes],
    state_bytes: int = DOWNLOAD_STATE_BYTES,
    **more: Any,
) -> CountedStream:
    """Stream pieces that are each made in the request's gate.

    What `rest` keeps between its pieces counts toward the caller's buffers as `state_bytes`.
    Half of those are left for the pieces themselves.
    """
    limits, reservation = request.gateway.limits, request.reservation
    if not reservation.has_room(limits.buffers.max_per_caller // 2):
        raise limits.buffers_full()
    reservation.add(min(state_bytes, limits.buffers.max_per_caller // 2))
    return CountedStream(request, first, request.reads.paced(request.caller, rest), **more)


def json_list(
    request: RequestContext,
    key: str,
    first: Sequence[object],
    rest: AsyncGenerator[Sequence[object]] | None,
    state_bytes: int = DOWNLOAD_STATE_BYTES,
) -> Response:
    """An object with one list, which is streamed if its `first` page is not all of it."""
    whole = encode({key: first})
    if rest is None:
        return Response(whole, 200, NO_STORE, "application/json")

    async def pieces() -> AsyncGenerator[bytes]:
        async with aclosing(rest):
            async for page in rest:
                yield b"".join(b"," + encode(item) for item in page)
        yield b"]}"

    opening = whole.removesuffix(b"]}")
    return download(
        request, opening, pieces(), state_bytes, headers=NO_STORE, media_type="application/json"
    )


def event_stream(request: RequestContext, batches: AsyncGenerator[bytes]) -> CountedStream:
    """Send batches of events, and a keep-alive for an empty one. An outage ends the stream."""

    async def chunks() -> AsyncGenerator[bytes]:
        with suppress(UnavailableError, ProblemError, StopAsyncIteration):
            async with aclosing(batches):
                while True:
                    yield await anext(batches) or format_sse_event(comment="keep-alive")

    first = format_sse_event(comment="keep-alive", retry=1000)
    headers = NO_STORE | {"X-Accel-Buffering": "no"}
    return CountedStream(request, first, chunks(), headers=headers, media_type="text/event-stream")


async def long_poll(
    request: RequestContext,
    seconds: float,
    address: tuple[Topic, str],
    look: Callable[[], Awaitable[_T]],
    enough: Callable[[_T], object] = bool,
    inbox: Inbox | None = None,
) -> _T:
    """Call `look` at each message, until its result is `enough` or time is up.

    No database connection is held in between.
    """
    if not seconds or request.is_head:
        return await look()
    gateway, ends = request.gateway, time.monotonic() + seconds
    inbox = inbox or Inbox(1)
    with gateway.limits.stream(request.caller), gateway.subscriptions.listen(*address, inbox):
        while True:
            found, left = await look(), ends - time.monotonic()
            if enough(found) or left <= 0 or not gateway.life.running:
                return found
            woken = await inbox.take(min(left, gateway.tuning.poll_seconds))
            if not woken and await request.is_disconnected():
                return found
            request.signed_in = await gateway.authenticator.by_token(request.token)
