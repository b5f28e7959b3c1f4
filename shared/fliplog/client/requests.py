"""HTTP requests that outlast lost answers, restarts and limits."""

import secrets
from typing import Any, TypeVar

import httpx
import msgspec

from fliplog.client.errors import ClientError
from fliplog.client.retries import Retries
from fliplog.domain.json_struct import JsonStruct
from fliplog.protocol.messages import Receipt, encode

_T = TypeVar("_T")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Problem(JsonStruct, frozen=True):
    code: str
    detail: str
    receipt: Receipt | None = None


class RefusedError(ClientError):
    """The server's last word on a request. A rejected command has a `receipt`."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail, problem.code)
        self.receipt = problem.receipt


def http_client(url: str, token: str, silence: float) -> httpx.AsyncClient:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        raise ClientError("The server's URL (FLIPLOG_URL) must look like http://127.0.0.1:8000.")
    return httpx.AsyncClient(
        base_url=address,
        headers={"Authorization": f"Bearer {token}"},
        timeout=httpx.Timeout(silence, connect=min(silence, 3)),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=32),
        # A proxy that the environment names would have a loopback address of its own.
        trust_env=address.host not in _LOOPBACK,
    )


def new_key() -> str:
    return secrets.token_hex(12)


async def insist(
    http: httpx.AsyncClient, request: httpx.Request, retries: Retries
) -> httpx.Response:
    """Send the very same request until it succeeds. Raises ClientError."""
    while True:
        try:
            response = await http.send(request)
        except httpx.RequestError as error:
            await retries.failed(error)
            continue
        if response.is_success:
            return response
        await outwait(response, retries)


def build(
    http: httpx.AsyncClient, method: str, path: str, body: object, key: str | None, **query: Any
) -> httpx.Request:
    """A request that changes something carries a key, so that sending it again is safe."""
    headers = {"Idempotency-Key": key or new_key(), "Content-Type": "application/json"}
    read = (http.timeout.read or 0) + query.get("wait", 0)
    return http.build_request(
        method,
        path,
        params={name: value for name, value in query.items() if value is not None},
        content=None if body is None else encode(body),
        headers=None if method == "GET" else headers,
        timeout=httpx.Timeout(read, connect=http.timeout.connect),
    )


async def outwait(response: httpx.Response, retries: Retries) -> None:
    """Pause after a failure that may pass, and raise ClientError for any other."""
    status = response.status_code
    try:
        problem = msgspec.json.decode(await response.aread(), type=Problem)
    except (msgspec.DecodeError, UnicodeError):
        problem = Problem("unexpected", f"{_foreign(response)} (status {status}).")
    if status == 401:
        raise ClientError(
            "The server refused the token: it is mistyped, rotated, revoked, or another server's. "
            "`fliplog agent token NAME` prints the current one.",
            "unauthenticated",
        )
    if problem.receipt or not (status in (408, 429) or status >= 500):
        raise RefusedError(problem)
    asked = response.headers.get("retry-after", "")
    await retries.failed(problem.detail, int(asked) if asked.isdecimal() else 0)


def decode(response: httpx.Response, kind: type[_T], content: str | None = None) -> _T:
    try:
        return msgspec.json.decode(content or response.content, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ClientError(f"{_foreign(response)} ({error}).", "unexpected") from None


def _foreign(response: httpx.Response) -> str:
    return f"{response.url.netloc.decode()} does not answer as a Fliplog server does"
