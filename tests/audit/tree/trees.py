"""Made-up trees, and a server of them that a test can make misbehave."""

from contextlib import asynccontextmanager
from functools import cache

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.audit.tree.merkle import leaf_hash, root_of
from fliplog.audit.tree.tiles import WIDTH, parse_path
from fliplog.audit.tree.tree_head import TreeHead, origin_of, sign, verifier_key
from fliplog.audit.tree.watch.remote import RemoteLog

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
OTHER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
ORIGIN = origin_of("abc", "1")


def public(key):
    return key.public_key().public_bytes_raw()


@cache
def hashes(count, history="true"):
    return tuple(leaf_hash(f"{history} {number}\n".encode()) for number in range(count))


class Tree:
    """A tree in memory. `answers` replaces what is served at a path under /v1/log/."""

    def __init__(self, leaf_hashes, origin=ORIGIN, key=KEY):
        self.levels = [leaf_hashes]
        while row := self.levels[-1]:
            starts = range(0, len(row) - WIDTH + 1, WIDTH)
            self.levels.append([root_of(row[at : at + WIDTH]) for at in starts])
        self.head = TreeHead(origin, len(leaf_hashes), root_of(leaf_hashes))
        self.note, self.key = sign(self.head, key), verifier_key(origin, public(key))
        self.answers = {"checkpoint": self.note.encode(), "key": self.key.encode()}
        self.asked = []

    def tile(self, tile):
        return b"".join(self.levels[tile.level][tile.index * WIDTH :][: tile.width])

    def answer(self, request):
        name = request.url.path.removeprefix("/v1/log/")
        self.asked.append(name)
        found = self.answers[name] if name in self.answers else self.tile(parse_path(name)[0])
        if isinstance(found, int):
            return httpx.Response(found)
        return httpx.Response(200, content=_chunks(found) if isinstance(found, bytes) else found)

    @asynccontextmanager
    async def served(self, **options):
        transport = httpx.MockTransport(self.answer)
        async with httpx.AsyncClient(base_url="http://127.0.0.1", transport=transport) as client:
            yield RemoteLog(client, **options)


async def _chunks(data):
    yield data
