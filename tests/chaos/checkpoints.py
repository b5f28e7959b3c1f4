"""A visitor who notes the results tree's checkpoints during a run, and its leaves at the end."""

import asyncio
import itertools
from contextlib import suppress

import httpx

from fliplog.audit.tree.tiles import WIDTH, Tile, read_bundle

PATIENCE = 5.0
"""Longer than a gateway waits for the tree before it answers."""


async def collect_checkpoints(urls, seen, closing):
    """Ask the gateways in turn until the event `closing` is set, and then once more."""
    gateways = itertools.cycle(urls)
    async with httpx.AsyncClient(timeout=PATIENCE, trust_env=False) as client:

        async def get(path):
            while True:
                with suppress(httpx.TransportError):
                    response = await client.get(f"{next(gateways)}/v1/log/{path}")
                    if response.is_success:
                        return response
                    if response.status_code not in (429, 503):
                        seen.surprises.append(f"GET /v1/log/{path} was answered {response.text}")
                await asyncio.sleep(0.1)

        while not closing.is_set():
            seen.checkpoints.append((await get("checkpoint")).text)
            await asyncio.sleep(0.5)
        seen.checkpoints.append((await get("checkpoint")).text)
        size = int(seen.checkpoints[-1].split("\n")[1])
        for start in range(0, size, WIDTH):
            tile = Tile(0, start // WIDTH, min(WIDTH, size - start))
            seen.leaves += read_bundle((await get(tile.entries_path)).content)
