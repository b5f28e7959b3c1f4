"""The HTTP transport. It retries requests through lost answers, restarts and rate limits.

While turns are streamed, they and the actions go by a WebSocket, where one can be opened.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from fliplog.client.errors import ClientError
from fliplog.client.outbox import Outbox, OutgoingNote
from fliplog.client.signer import KeyPath, Signer, raise_if_badly_signed
from fliplog.client.socket import Socket
from fliplog.client.transport import (
    Action,
    Retries,
    TurnTracker,
    agent_of_token,
    new_key,
    seek_terms,
)
from fliplog.domain.clock import Clock
from fliplog.domain.commands import Seek, derived_id
from fliplog.domain.events import SeekPosted
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.view import View
from fliplog.protocol.messages import Receipt, Turn, encode
from fliplog.protocol.notes import FaultReport, Note

MAX_WAIT_SECONDS = 60
MAX_POLL_SECONDS = 25
"""A longer wait is several requests, since proxies cut one that is silent for 30 or 60 s."""
MAX_ACTIONS_AT_ONCE = 16
WITHDRAWAL_SECONDS = 2
_T = TypeVar("_T")
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class SeekReport(SeekPosted, frozen=True):
    """A seek. `status` is `open`, `matched`, `cancelled` or `expired`."""

    seek_id: str
    status: str
    match_id: str | None


class KeyStatus(JsonStruct, frozen=True):
    """The part of `GET /v1/me` that signing needs: the log's id and the agent's public key."""

    log_id: str
    key: str | None
    key_nonce: int


class _Seeks(JsonStruct, frozen=True):
    seeks: list[SeekReport]


class _Turns(JsonStruct, frozen=True):
    turns: list[Turn[View]]


class _Events(JsonStruct, frozen=True):
    events: list[Any]


class Session(AbstractAsyncContextManager["Session"]):
    """An agent's connection to a gateway. Every method retries, and raises ClientError.

    It retries for `patience` seconds (None: for ever), also after `silence` seconds with no data.
    It signs actions with the key in the file `signing_key`. Without `use_socket` it keeps to
    plain HTTP.
    """

    def __init__(
        self,
        url: str,
        token: str,
        patience: float | None = 30,
        silence: float = 12,
        signing_key: KeyPath = None,
        use_socket: bool = True,
        max_poll_seconds: float = MAX_POLL_SECONDS,
    ) -> None:
        self.agent_id, self.patience = agent_of_token(token), patience
        self._signer, self._key_checked = Signer(self.agent_id, signing_key), False
        self._http = _http_client(url, token, silence)
        self._address = str(self._http.base_url.copy_with(userinfo=b"")).rstrip("/")
        self._tracker = TurnTracker()
        self._unchecked: set[str] = set()
        self._acting = asyncio.Semaphore(MAX_ACTIONS_AT_ONCE)
        self._outbox = Outbox(self._post_note)
        self._use_socket, self._silence = use_socket, silence
        self._max_poll_seconds = max_poll_seconds
        self._socket: Socket | None = None

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._outbox.flush()
        finally:
            if self._socket:
                await self._socket.aclose()
            await self._http.aclose()

    async def request(
        self, method: str, path: str, body: object = None, key: str | None = None, **query: Any
    ) -> httpx.Response:
        """Send a request until it succeeds. A change has an idempotency key, so it applies once."""
        http, retries = self._http, Retries(self._address, self.patience)
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        headers = {"Idempotency-Key": key or new_key(), "Content-Type": kind}
        read = (http.timeout.read or 0) + query.get("wait", 0)
        request = http.build_request(
            method,
            path,
            params={name: value for name, value in query.items() if value is not None},
            content=body if body is None or isinstance(body, bytes) else encode(body),
            headers=None if method == "GET" else headers,
            timeout=httpx.Timeout(read, connect=http.timeout.connect),
        )
        while True:
            try:
                response = await http.send(request)
            except httpx.RequestError as error:
                await retries.failed(error)
                continue
            if response.is_success:
                return response
            await _back_off_or_raise(response, retries)

    async def key_status(self) -> KeyStatus:
        return decode(await self.request("GET", "/v1/me"), KeyStatus)

    async def check_key(self) -> None:
        """Raise ClientError unless our key, or our lack of one, is what the server expects."""
        if not self._key_checked:
            status = await self.key_status()
            self._signer.confirm(status.log_id, status.key)
            self._key_checked = True

    async def begin(self) -> list[str]:
        await self.check_key()
        return [self._watch(turn.match_id) for turn in await self.turns()]

    async def announce(self) -> None:
        """Nothing, since a gateway sees who is connected."""

    async def seek(
        self,
        opponent: str | None = None,
        size: int = 8,
        mark: str | None = None,
        clock: Clock | None = None,
    ) -> SeekReport:
        terms = seek_terms(opponent, size, clock, mark)
        return decode(await self.request("POST", "/v1/seeks", terms), SeekReport)

    async def wait_for_seek(self, seek_id: str, wait: float = 0) -> SeekReport:
        """The seek as soon as it is no longer open, or else after `wait` seconds."""
        path = path_of("seeks", seek_id)
        for seconds in _polls(wait, self._max_poll_seconds):
            seek = decode(await self.request("GET", path, wait=seconds), SeekReport)
            if seek.status != "open":
                break
        return seek

    async def cancel_seek(self, seek_id: str) -> None:
        """Withdraw a seek. Raises ClientError (`seek_closed`) if it has made a match already."""
        await self.request("DELETE", path_of("seeks", seek_id))

    async def open_seeks(self) -> list[SeekReport]:
        return decode(await self.request("GET", "/v1/seeks"), _Seeks).seeks

    async def find_match(self, terms: Seek) -> str:
        """Seek until matched. An expired seek is renewed, and cancelling withdraws it."""
        while True:
            key = new_key()
            try:
                seek = decode(await self.request("POST", "/v1/seeks", terms, key), SeekReport)
                while seek.status == "open":
                    seek = await self.wait_for_seek(seek.seek_id, MAX_WAIT_SECONDS)
            except asyncio.CancelledError:
                with suppress(ClientError, TimeoutError):
                    async with asyncio.timeout(WITHDRAWAL_SECONDS):
                        await self.cancel_seek(derived_id(self.agent_id, key))
                raise
            except RefusedError as refusal:
                # Only a restored backup makes the server forget a seek.
                if refusal.code != "unknown_seek":
                    raise
            else:
                if seek.match_id:
                    return self._watch(seek.match_id)

    async def turns(self, wait: float = 0, match_id: str | None = None) -> list[Turn[View]]:
        """The open turns; with `match_id`, that match's, or its final turn once it is over."""
        for seconds in _polls(wait, self._max_poll_seconds):
            response = await self.request("GET", "/v1/turns", wait=seconds, match=match_id)
            if turns := decode(response, _Turns).turns:
                break
        for turn in turns:
            self._signer.see(turn.match_id, turn.view)
        return turns

    async def view(self, match_id: str) -> View:
        view = decode(await self.request("GET", path_of("matches", match_id) + "/view"), View)
        self._signer.see(match_id, view)
        return view

    async def events(self, match_id: str) -> list[Any]:
        return decode(await self.request("GET", f"/v1/matches/{match_id}/events"), _Events).events

    async def act(self, match_id: str, action: Action, turn_number: int | None) -> Receipt:
        """Send an action, which applies once however often it is sent.

        Rejections are receipts, except `bad_signature`, which raises ClientError.
        """
        while True:
            key = new_key()
            try:
                receipt = await self._post_action(match_id, action, turn_number, key)
            except RefusedError as refusal:
                receipt = refusal.receipt or Receipt(
                    key, self.agent_id, match_id, "rejected", refusal.code, str(refusal), None, None
                )
            # An action for any turn is signed for the present one, which may pass on the way.
            if turn_number is not None or receipt.code != "stale_turn":
                return raise_if_badly_signed(receipt)

    async def _post_action(
        self, match_id: str, action: Action, turn_number: int | None, key: str
    ) -> Receipt:
        if self._signer.key:
            await self.check_key()
            if not self._signer.has_seen(match_id, turn_number):
                present = (await self.view(match_id)).turn_number
                turn_number = present if turn_number is None else turn_number
            action = self._signer.sign(match_id, action, turn_number)
        if self._socket and (receipt := await self._socket.act(key, match_id, action, turn_number)):
            return receipt
        path = path_of("matches", match_id) + "/actions"
        async with self._acting:
            response = await self.request("POST", path, action, key, turnNumber=turn_number)
        return decode(response, Receipt)

    def note(
        self, match_id: str, turn_number: int, note: Note | None, fault: FaultReport | None = None
    ) -> None:
        self._outbox.put(match_id, turn_number, note, fault)

    async def _post_note(self, note: OutgoingNote) -> None:
        await self.request(
            "POST", path_of("matches", note.match_id) + "/notes", note.body, note.key
        )

    async def stream_turns(self) -> AsyncGenerator[Turn[View], None]:
        """Each turn and each ending once, also an ending that fell while we were cut off."""
        retries = Retries(self._address, self.patience, warns=True)
        while True:
            try:
                async with aclosing(self._listen(retries)) as turns:
                    async for turn in turns:
                        if self._tracker.is_new(turn):
                            self._signer.see(turn.match_id, turn.view)
                            yield turn
            except httpx.RequestError as error:
                await retries.failed(error)

    async def _listen(self, retries: Retries) -> AsyncGenerator[Turn[View], None]:
        async with aclosing(self._read_connection(retries)) as heard:
            async for turn in heard:
                retries.succeeded()
                if turn:
                    self._unchecked.discard(turn.match_id)
                    yield turn
                else:
                    for missed in await self._catch_up():
                        yield missed

    async def _read_connection(self, retries: Retries) -> AsyncGenerator[Turn[View] | None, None]:
        """The turns of one connection, a socket or else a stream, and None for a sign of life."""
        socket = await Socket.open(self._http, self._silence) if self._use_socket else None
        if socket is None:
            accept = {"Accept": "text/event-stream"}
            async with self._http.stream("GET", "/v1/turns", headers=accept) as response:
                if not response.is_success:
                    await _back_off_or_raise(response, retries)
                    return
                # A server that had a socket may have come back only between the two attempts.
                socket = await Socket.open(self._http, self._silence) if self._socket else None
                if socket is None:
                    self._connected(response.headers.get("fliplog-epoch"))
                    # Read by hand: httpx-sse drops the keep-alives, which trigger the catch-up.
                    async for line in response.aiter_lines():
                        if line.startswith("data:"):
                            yield decode(response, Turn[View], line.removeprefix("data:"))
                        elif line.startswith(":"):
                            yield None
        if socket:
            async with aclosing(socket):
                self._socket = socket
                self._connected(socket.epoch)
                while (turn := await socket.turns.get()) or socket.is_open:
                    yield turn
        await retries.failed("the stream of turns ended")

    def _connected(self, epoch: str | None) -> None:
        self._tracker.set_epoch(epoch)
        self._unchecked.update(self._tracker.open)

    def _watch(self, match_id: str) -> str:
        """Make sure that the stream tells this match's ending, even if that is past."""
        if match_id not in self._tracker.ended and match_id not in self._tracker.open:
            self._tracker.open[match_id] = None
            self._unchecked.add(match_id)
        return match_id

    async def _catch_up(self) -> list[Turn[View]]:
        turns: list[Turn[View]] = []
        while self._unchecked:
            match_id = self._unchecked.pop()
            try:
                turns += await self.turns(match_id=match_id)
            except RefusedError:
                self._tracker.open.pop(match_id, None)
        return turns


def _polls(wait: float, max_seconds: float) -> list[float]:
    """The seconds of each of the long polls that make up a wait."""
    left, polls = min(wait, MAX_WAIT_SECONDS), list[float]()
    while left > max_seconds:
        polls.append(max_seconds)
        left -= max_seconds
    return [*polls, left]


def path_of(kind: str, name: str) -> str:
    return f"/v1/{kind}/{quote(name, safe='').replace('.', '%2E')}"


class _Problem(JsonStruct, frozen=True):
    code: str
    detail: str
    receipt: Receipt | None = None


class RefusedError(ClientError):
    """A refusal that retrying would not change. A rejected command has a `receipt`."""

    def __init__(self, problem: _Problem) -> None:
        super().__init__(problem.detail, problem.code)
        self.receipt = problem.receipt


def _http_client(url: str, token: str, silence: float) -> httpx.AsyncClient:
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
        trust_env=address.host not in LOOPBACK,
    )


async def _back_off_or_raise(response: httpx.Response, retries: Retries) -> None:
    """Pause after a failure that may pass, and raise ClientError for any other."""
    status = response.status_code
    try:
        problem = msgspec.json.decode(await response.aread(), type=_Problem)
    except (msgspec.DecodeError, UnicodeError):
        problem = _Problem("unexpected", f"{_not_fliplog(response)} (status {status}).")
    if status == 401:
        raise ClientError(
            "The server refused the token: it is mistyped, rotated, revoked, or another server's. "
            "Its operator can print the current one, with `fliplog agent token NAME`.",
            "unauthenticated",
        )
    may_pass = (status in (408, 429) or status >= 500) and problem.code != "too_many_entries"
    if problem.receipt or not may_pass:
        raise RefusedError(problem)
    asked = response.headers.get("retry-after", "")
    await retries.failed(problem.detail, int(asked) if asked.isdecimal() else 0)


def decode(response: httpx.Response, kind: type[_T], content: str | None = None) -> _T:
    try:
        return msgspec.json.decode(content or response.content, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ClientError(f"{_not_fliplog(response)} ({error}).", "unexpected") from None


def _not_fliplog(response: httpx.Response) -> str:
    return f"{response.url.netloc.decode()} does not answer as a Fliplog server does"
