"""Go's `golang.org/x/mod/sumdb` packages verify what a gateway serves."""

import asyncio
import json
import os
import subprocess
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from fliplog.audit.log_key import signing_key
from fliplog.audit.tree import growth, reading
from fliplog.audit.tree.tiles import WIDTH, Tile, read_bundle, tiles_for
from fliplog.audit.tree.tree_head import read_key, read_signed_head, sign
from fliplog.store.queries import tree
from tests.support.over_http import gateway
from tests.support.servers import require

pytestmark = [pytest.mark.slow, pytest.mark.server]

DEBIAN_GOPATH = Path("/usr/share/gocode")
SIZES = (1, 255, 256, 257, 513, 65_535, 65_536, 65_537)


@pytest.fixture(scope="module")
def go_verifies(tmp_path_factory):
    """Gives the Go program's verdict on a claim. It is built from Debian's sources, offline."""
    go = require("go", "golang-go")
    if not (DEBIAN_GOPATH / "src/golang.org/x/mod/sumdb").is_dir():
        pytest.skip("Go's x/mod is missing: install the Debian package golang-golang-x-mod-dev")
    program = tmp_path_factory.mktemp("go") / "sumdb"
    env = os.environ | {"GO111MODULE": "off", "GOPATH": str(DEBIAN_GOPATH), "GOFLAGS": ""}
    source = Path(__file__).parent / "sumdb" / "main.go"
    subprocess.run([go, "build", "-o", program, source], env=env, check=True)

    def run(claim):
        text = json.dumps(claim, default=lambda data: b64encode(data).decode())
        done = subprocess.run([program], input=text, capture_output=True, text=True)
        assert (done.returncode == 0) == done.stdout.startswith("size"), done.stderr
        return done.stdout.strip()

    return lambda claim: asyncio.to_thread(run, claim)


def pad(connection, size):
    """Grow the stored tree with leaves of no event, since so many matches would take minutes."""
    before = tree.size(connection)
    rows = [tree.LeafRow(n, f"m{n}", 1, sha256(b"%d" % n).digest()) for n in range(before, size)]
    growth.append_leaves(connection, rows)


async def fetch(http, path):
    return (await http.get(f"/v1/log/{path}")).raise_for_status().content


async def claim_of(arena, http, size, earlier):
    """What is served for the tree, with our paths for the leaves around each boundary."""
    indexes = sorted({0, size // 2, *(n for edge in SIZES for n in (edge - 1, edge) if n < size)})
    tiles = {tile.path: await fetch(http, tile.path) for tile in tiles_for(size, indexes)}
    leaves = []
    for index in indexes:
        number, at = divmod(index, WIDTH)
        bundle = Tile(0, number, min(WIDTH, size - number * WIDTH))
        text = read_bundle(await fetch(http, bundle.entries_path))[at].decode()
        stream_id, version, _ = text.split()
        *_, paths = await reading.inclusion(arena.store, [(stream_id, int(version))])
        [(found, path)] = paths.values()
        leaves.append({"index": found, "text": text, "path": path})
    return {
        "key": (await fetch(http, "key")).decode().strip(),
        "checkpoint": (await fetch(http, "checkpoint")).decode(),
        "tiles": tiles,
        "leaves": leaves,
        "earlier": earlier,
    }


async def test_go_verifies_notes_inclusion_and_consistency_across_tiles(arena, go_verifies):
    # The arena's agents would be the first leaves, and there could be no tree of one.
    heads = dict(await arena.sql("SELECT partition, position FROM heads"))
    await arena.store.write(tree.move_cursors, heads)
    checkpoints = []
    async with gateway(arena) as http:
        for size in SIZES:
            await arena.store.write(pad, size)
            claim = await claim_of(arena, http, size, checkpoints)
            counts = f"{len(claim['leaves'])} included, {len(checkpoints)} consistent"
            assert await go_verifies(claim) == f"size {size}, {counts}"
            checkpoints.append(claim["checkpoint"])


async def test_go_accepts_a_real_tree_and_refuses_each_tampered_part(arena, go_verifies):
    async with gateway(arena) as http:
        earlier = (await fetch(http, "checkpoint")).decode()
        await arena.store.write(pad, 513)
        claim = await claim_of(arena, http, 513, [earlier])
    leaf = claim["leaves"][0]
    assert leaf["text"].startswith("agent:")
    assert (await go_verifies(claim)).startswith("size 513")

    forked = replace(read_signed_head(earlier, read_key(claim["key"])), root=bytes(32))
    key = await signing_key(arena.store, arena.database.settings)
    for part, change in [
        ("note", {"checkpoint": claim["checkpoint"].replace("\n513\n", "\n514\n")}),
        ("inclusion", {"leaves": [leaf | {"text": leaf["text"].replace("agent", "agenT")}]}),
        ("inclusion", {"leaves": [leaf | {"path": [bytes(32), *leaf["path"][1:]]}]}),
        ("inclusion", {"leaves": [leaf | {"index": 1}]}),
        ("tiles", {"tiles": claim["tiles"] | {"tile/0/000": bytes(8192)}}),
        ("consistency", {"earlier": [sign(forked, key)]}),
    ]:
        assert (await go_verifies(claim | change)).startswith(f"{part}: ")
