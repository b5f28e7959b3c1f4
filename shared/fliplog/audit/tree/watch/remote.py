"""A log's signed tree head, key and tiles, fetched from a server that is not trusted."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from io import BytesIO
from typing import IO

import httpx

from fliplog.audit.tree.merkle import HASH_SIZE
from fliplog.audit.tree.tiles import Tile, checked_subtrees, tiles_for
from fliplog.audit.tree.tree_head import MAX_SIGNED_HEAD_LENGTH, TreeHead, TreeHeadError

TIMEOUT_SECONDS = 30.0
BUSY_PAUSE_SECONDS = 1.0
MAX_KEY_LENGTH = 1024


class UnreachableError(Exception):
    """The server gave no answer, or said that it cannot give one now."""


class BusyError(UnreachableError):
    """The server asks its caller to come again soon."""


class RefusedError(ValueError):
    """The server answered with an HTTP `status` that trying again will not change."""

    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status


class BadTilesError(Exception):
    """The server's tiles are not those of the tree that it signed."""


class RemoteLog:
    """A log at an HTTP client's base URL. Every answer is limited in size and in time."""

    def __init__(
        self,
        client: httpx.AsyncClient,
        timeout_seconds: float = TIMEOUT_SECONDS,
        tries_while_busy: int = 1,
    ) -> None:
        self._client, self._timeout_seconds = client, timeout_seconds
        self._tries_while_busy = tries_while_busy

    async def signed_head(self) -> str:
        return await self._text("checkpoint", MAX_SIGNED_HEAD_LENGTH)

    async def key(self) -> str:
        return await self._text("key", MAX_KEY_LENGTH)

    async def tiles(self, head: TreeHead, indexes: Iterable[int]) -> dict[Tile, bytes]:
        """The tiles for the root and these leaves, once they are shown to be this head's."""
        try:
            loaded = {
                tile: await self.get(f"/v1/log/{tile.path}", tile.width * HASH_SIZE)
                for tile in sorted(tiles_for(head.size, indexes))
            }
            checked_subtrees(loaded, head.size, head.root)
        except ValueError as error:
            raise BadTilesError(str(error)) from None
        return loaded

    async def _text(self, name: str, limit: int) -> str:
        try:
            return (await self.get(f"/v1/log/{name}", limit)).decode()
        except ValueError as error:
            raise TreeHeadError(str(error)) from None

    async def get(
        self,
        path: str,
        limit: int,
        query: Mapping[str, str] | None = None,
        on_sent: Callable[[], None] | None = None,
    ) -> bytes:
        """One resource. Raises ValueError if it is refused, or longer than `limit` bytes.

        `on_sent` is called once the request is on its way.
        """
        body = BytesIO()
        for _ in range(self._tries_while_busy - 1):
            with suppress(BusyError):
                await self.copy(path, limit, body, query, on_sent)
                return body.getvalue()
            await asyncio.sleep(BUSY_PAUSE_SECONDS)
        await self.copy(path, limit, body, query, on_sent)
        return body.getvalue()

    async def copy(
        self,
        path: str,
        limit: int,
        to: IO[bytes],
        query: Mapping[str, str] | None = None,
        on_sent: Callable[[], None] | None = None,
    ) -> None:
        """As `get`, but into an empty file, and with one try."""

        async def trace(step: str, details: object) -> None:
            if on_sent and step.endswith(".receive_response_headers.started"):
                on_sent()

        # Nothing is decompressed, since a few bytes could unpack to any size.
        headers = {"Accept-Encoding": "identity", "Cache-Control": "no-cache"}
        request = self._client.stream(
            "GET", path, params=query, headers=headers, extensions={"trace": trace}
        )
        try:
            async with asyncio.timeout(self._timeout_seconds), request as response:
                status = f"{path} was answered with HTTP {response.status_code}"
                if response.status_code in (429, 503):
                    raise BusyError(status)
                if response.is_server_error or response.status_code == 408:
                    raise UnreachableError(status)
                if response.status_code != 200:
                    raise RefusedError(status, response.status_code)
                async for chunk in response.aiter_raw():
                    to.write(chunk)
                    if to.tell() > limit:
                        raise ValueError(f"{path} is longer than {limit} bytes")
        except TimeoutError:
            raise UnreachableError(f"{path} took over {self._timeout_seconds:g} seconds") from None
        except httpx.RequestError as error:
            raise UnreachableError(str(error) or type(error).__name__) from None
