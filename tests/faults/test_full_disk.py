"""`fliplog serve` on SQLite, where the database and the server's own log share the disk."""

import asyncio
import os
import subprocess
import sys

import pytest

from deploy.stack.process import free_port
from deploy.stack.services import Service
from tests.faults.disk import small_disk
from tests.faults.player import playing
from tests.support.arena import until
from tests.support.command_line import fliplog

pytestmark = pytest.mark.slow


@pytest.fixture
def fill(fliplog_home):
    with small_disk(fliplog_home) as fill:
        yield fill


async def test_play_waits_while_the_disk_is_full_and_goes_on_with_room(fill, arena, fliplog_home):
    port, settings = free_port(), {"FLIPLOG_BOT_THINKERS": "1"}
    with Service(("serve", "--port", str(port)), settings, fliplog_home / "serve.log") as server:
        async with playing(port, arena.tokens["alice"]) as alice:
            match = await alice.begin(size=6)
            await alice.move(match)
            await alice.turn(match)

            with fill(server.pid):
                game = asyncio.create_task(alice.finish(match))
                await until(lambda: alice.failures)
                assert server.running and not game.done()

                async def silent():
                    status = await asyncio.to_thread(fliplog, "status", "--json", exits=None)
                    return [p["code"] for p in status.json()["problems"] if "server" in p["code"]]

                assert await until(silent) == ["server_unavailable"]

            await game
    assert server.returncode == 0
    fliplog("audit", "verify")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_log_line_that_finds_no_room_stops_nothing():
    program = (
        "from fliplog.runtime import logs; logs.configure('info');"
        "logs.log.warning('waiting'); print('went on')"
    )
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=full)
    assert done.stdout == b"went on\n"
