"""Request bodies: receiving one within the limits of size and time, and checking its JSON."""

import asyncio
import json
from collections import Counter
from typing import Annotated, TypeVar

import msgspec
from fastapi import Body
from pydantic import BeforeValidator
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope

from fliplog.gateway.http.buffers import Reservation
from fliplog.gateway.http.limits import BYTES_PER_WORK_UNIT, Limits
from fliplog.gateway.http.problems import ProblemError, quoted, unknown_field
from fliplog.protocol.commands import MAX_NESTING, UnreadableError, json_text
from fliplog.runtime.clock import now
from fliplog.runtime.http.connections import HAS_ARRIVED

MAX_BODY_BYTES = 15 * 1024
"""The largest ordinary body. It leaves room for the rest of a command in the queue's 16 KiB."""

_T = TypeVar("_T")
_UNREADABLE = {
    "empty": "The body is empty; send a JSON object.",
    "not_utf8": "The body is not UTF-8.",
    "nul": "The body holds a NUL; send JSON in UTF-8.",
    "too_deep": f"The body nests deeper than {MAX_NESTING - 1} levels.",
}


def _object_of(members: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object. Raises a problem for a key that it has twice, as one value would be lost."""
    if len(found := dict(members)) < len(members):
        [(key, _)] = Counter(key for key, _ in members).most_common(1)
        raise ProblemError("malformed", f"The body has the field {quoted(key)} twice.")
    return found


# A number may have more digits than `int` reads; no field allows a hundred.
parse_json = json.JSONDecoder(
    parse_int=lambda digits: int(digits[:100]), object_pairs_hook=_object_of
).decode
JsonBody = Annotated[_T, Body(), BeforeValidator(lambda body: parse_json(body.decode()))]


class BodyReader:
    """Receives one request's body. `sample` is its start, even if it was then refused.

    `received_at` is when its last byte came. The body counts toward its caller's buffers until
    the request is answered, and a large one waits for the caller's allowance for parsing.
    """

    def __init__(
        self, scope: Scope, receive: Receive, reservation: Reservation, limits: Limits
    ) -> None:
        self._scope, self._receive = scope, receive
        self._reservation, self._limits = reservation, limits
        self.sample, self.received_at = b"", 0

    async def read(self, max_bytes: int, sampled: bool = True) -> bytes:
        """Read the whole body. Raises a problem if it is too large or too slow."""
        if int(Headers(scope=self._scope).get("content-length", 0)) > max_bytes:
            raise _too_large(max_bytes)
        received = bytearray()
        try:
            if HAS_ARRIVED in self._scope["state"]:  # As nearly every move has: it needs no timer.
                await self._receive_into(received, max_bytes)
            else:
                async with asyncio.timeout(self._limits.body_seconds):
                    await self._receive_into(received, max_bytes)
        except TimeoutError:
            advice = f"The body took over {self._limits.body_seconds} seconds."
            raise ProblemError("too_slow", advice) from None
        finally:
            if sampled:
                self.sample = bytes(received[:MAX_BODY_BYTES])
        self.received_at = now()
        if len(received) > MAX_BODY_BYTES:
            await self._limits.parsing.wait(
                self._reservation.caller, len(received) / BYTES_PER_WORK_UNIT
            )
        return bytes(received)

    async def _receive_into(self, received: bytearray, max_bytes: int) -> None:
        has_more = True
        while has_more:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            chunk, has_more = message.get("body", b""), message.get("more_body", False)
            received += chunk
            if len(received) > max_bytes:
                raise _too_large(max_bytes)
            if len(received) > MAX_BODY_BYTES and not self._reservation.has_room(len(chunk)):
                raise self._limits.buffers_full()
            self._reservation.add(len(chunk))


def _too_large(max_bytes: int) -> ProblemError:
    return ProblemError("too_large", f"The body may have at most {max_bytes} bytes.")


def checked_json(body: bytes, max_bytes: int) -> bytes:
    """The body without a byte order mark, if it is one JSON value that is safe to store."""
    try:
        content = json_text(body, max_bytes, MAX_NESTING - 1).encode()
        msgspec.json.decode(content, type=msgspec.Raw)
    except UnreadableError as error:
        raise ProblemError("malformed", _UNREADABLE[error.reason]) from None
    except msgspec.DecodeError as error:
        raise ProblemError("malformed", f"{error}.") from None
    return content


def require_empty_body(body: bytes) -> None:
    """Raise a problem unless the body is empty or `{}`, for a route that takes none."""
    if not body:
        return
    sent = parse_json(checked_json(body, MAX_BODY_BYTES).decode())
    if not isinstance(sent, dict):
        raise ProblemError("malformed", "This route takes no body.")
    if sent:
        raise ProblemError("malformed", unknown_field(next(iter(sent))))
