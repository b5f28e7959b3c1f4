"""Internal. One agent's hold on a gateway."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any, Self
from urllib.parse import quote

import httpx

from fliplog.client import requests
from fliplog.client.errors import ClientError
from fliplog.client.requests import RefusedError, decode
from fliplog.client.retries import Retries
from fliplog.client.transport import Action, ClockTerms, Sightings, on_wire, owner_of, seek_terms
from fliplog.domain.commands import Seek, derived_id
from fliplog.domain.events import SeekPosted
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.view import View
from fliplog.protocol.messages import Receipt, Turn

LONGEST_WAIT = 60
MOST_ACTIONS_AT_ONCE = 16
WITHDRAWAL_SECONDS = 2


class SeekReport(SeekPosted, frozen=True):
    """`status` is `open`, `matched`, `cancelled` or `expired`."""

    seek_id: str
    status: str
    match_id: str | None


class _Seeks(JsonStruct, frozen=True):
    seeks: list[SeekReport]


class _Turns(JsonStruct, frozen=True):
    turns: list[Turn[View]]


class Session:
    """Every method retries for `patience` seconds (None: for ever), and raises ClientError.

    A connection that says nothing for `silence` seconds counts as lost.
    """

    def __init__(
        self, url: str, token: str, patience: float | None = 30, silence: float = 12
    ) -> None:
        self.agent_id, self.patience = owner_of(token), patience
        self._http = requests.http_client(url, token, silence)
        self._place = str(self._http.base_url.copy_with(userinfo=b"")).rstrip("/")
        self._sightings = Sightings()
        self._unchecked: set[str] = set()
        self._acting = asyncio.Semaphore(MOST_ACTIONS_AT_ONCE)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def request(
        self, method: str, path: str, body: object = None, key: str | None = None, **query: Any
    ) -> httpx.Response:
        request = requests.build(self._http, method, path, body, key, **query)
        return await requests.insist(self._http, request, Retries(self._place, self.patience))

    async def begin(self) -> list[str]:
        return [self._watch(turn.match_id) for turn in await self.turns()]

    async def seek(
        self,
        opponent: str | None = None,
        size: int = 8,
        clock: ClockTerms = None,
        mark: str | None = None,
    ) -> SeekReport:
        terms = seek_terms(opponent, size, clock, mark)
        return decode(await self.request("POST", "/v1/seeks", terms), SeekReport)

    async def wait_for_seek(self, seek_id: str, wait: float = 0) -> SeekReport:
        """The seek as soon as it is no longer open, or else after `wait` seconds."""
        path = _path("seeks", seek_id)
        return decode(await self.request("GET", path, wait=min(wait, LONGEST_WAIT)), SeekReport)

    async def cancel_seek(self, seek_id: str) -> None:
        """Raises ClientError with the code `seek_closed` if it has made a match already."""
        await self.request("DELETE", _path("seeks", seek_id))

    async def open_seeks(self) -> list[SeekReport]:
        return decode(await self.request("GET", "/v1/seeks"), _Seeks).seeks

    async def find_match(self, terms: Seek) -> str:
        """Renews a seek that expires, and withdraws it when cancelled."""
        while True:
            key = requests.new_key()
            try:
                seek = decode(await self.request("POST", "/v1/seeks", terms, key), SeekReport)
                while seek.status == "open":
                    seek = await self.wait_for_seek(seek.seek_id, LONGEST_WAIT)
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
        wait = min(wait, LONGEST_WAIT)
        response = await self.request("GET", "/v1/turns", wait=wait, match=match_id)
        return decode(response, _Turns).turns

    async def view(self, match_id: str) -> View:
        return decode(await self.request("GET", _path("matches", match_id) + "/view"), View)

    async def act(self, match_id: str, action: Action, turn_number: int | None) -> Receipt:
        """Applied once, however often it has to be sent. A rejection is a receipt too."""
        path, key = _path("matches", match_id) + "/actions", requests.new_key()
        try:
            async with self._acting:
                response = await self.request(
                    "POST", path, on_wire(action), key, turnNumber=turn_number
                )
        except RefusedError as refusal:
            return refusal.receipt or Receipt(
                key, self.agent_id, match_id, "rejected", refusal.code, str(refusal), None, None
            )
        return decode(response, Receipt)

    async def stream_turns(self) -> AsyncGenerator[Turn[View], None]:
        """Each turn and each ending once, also an ending that fell while we were cut off."""
        retries = Retries(self._place, self.patience, loud=True)
        while True:
            try:
                async with aclosing(self._listen(retries)) as turns:
                    async for turn in turns:
                        if self._sightings.is_new(turn):
                            yield turn
            except httpx.RequestError as error:
                await retries.failed(error)

    async def _listen(self, retries: Retries) -> AsyncGenerator[Turn[View], None]:
        accept = {"Accept": "text/event-stream"}
        async with self._http.stream("GET", "/v1/turns", headers=accept) as response:
            if not response.is_success:
                await requests.outwait(response, retries)
                return
            self._sightings.enter(response.headers.get("fliplog-epoch"))
            self._unchecked.update(self._sightings.open)
            async for line in response.aiter_lines():
                if line.startswith(("data:", ":")):
                    retries.succeeded()
                if line.startswith("data:"):
                    turn = decode(response, Turn[View], line.removeprefix("data:"))
                    self._unchecked.discard(turn.match_id)
                    yield turn
                elif line.startswith(":"):
                    for turn in await self._catch_up():
                        yield turn
        await retries.failed("the stream of turns ended")

    def _watch(self, match_id: str) -> str:
        """Make sure that the stream tells this match's ending, even if that is past."""
        if match_id not in self._sightings.ended and match_id not in self._sightings.open:
            self._sightings.open[match_id] = None
            self._unchecked.add(match_id)
        return match_id

    async def _catch_up(self) -> list[Turn[View]]:
        turns: list[Turn[View]] = []
        while self._unchecked:
            match_id = self._unchecked.pop()
            try:
                turns += await self.turns(match_id=match_id)
            except RefusedError:
                self._sightings.open.pop(match_id, None)
        return turns


def _path(kind: str, name: str) -> str:
    return f"/v1/{kind}/{quote(name, safe='').replace('.', '%2E')}"
