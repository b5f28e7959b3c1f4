"""Other languages' standard HTTP clients, with their default settings."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.servers import require

HERE = Path(__file__).parent


async def output_of(*command, **env):
    options = {"env": os.environ | env, "capture_output": True, "text": True, "timeout": 120}
    done = await asyncio.to_thread(subprocess.run, command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "package", "arguments"),
    [
        ("java", "default-jdk-headless", [HERE / "Player.java"]),
        ("go", "golang-go", ["run", HERE / "player.go"]),
        ("node", "nodejs", [HERE / "player.mjs"]),
    ],
    ids=["java", "go", "node"],
)
async def test_a_standard_client_plays_a_game(arena, program, package, arguments):
    command = require(program, package), *arguments
    async with arena.running() as url:
        match_id = await output_of(*command, FLIPLOG_URL=url, FLIPLOG_TOKEN=arena.tokens["alice"])
    match = await arena.state(match_id)
    assert (match.setup.size, match.result.reason) == (6, "completed")


async def test_curl_that_asks_for_http2_gets_the_seek_that_it_posted(arena):
    token, body = f"Authorization: Bearer {arena.tokens['alice']}", '{"opponent":"greedy","size":6}'
    async with arena.running() as url:
        seek = await output_of(
            require("curl"), "--http2", "-H", token, "-d", body, f"{url}/v1/seeks"
        )
    assert (await arena.state(json.loads(seek)["matchId"])).setup.size == 6
