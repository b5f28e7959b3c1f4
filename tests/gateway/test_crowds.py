"""Idle connections and streams, against the limit on open files."""

import asyncio
import os
import resource
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from time import monotonic
from urllib.parse import urlsplit

import pytest

from deploy.stack.services import FLIPLOG, Service
from fliplog.gateway.http.limits import Limits
from fliplog.gateway.http.problems import ProblemError
from fliplog.runtime.http import connections
from fliplog.runtime.http.server import HttpServer, listen
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.settings import load_settings
from tests.support.arena import move, until
from tests.support.over_http import over_http

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
HALF_A_FORM = b"POST /signin HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nt"
IDLERS = (b"", HEALTH[:20], HEALTH, HALF_A_FORM)


class LimitedService(Service):
    def _launch(self):
        limited = ("/bin/sh", "-c", 'ulimit -n 1024 && exec "$@"', "-", *FLIPLOG, *self.args)
        self._spawn(*limited, env=os.environ | self.env, cwd=self.log_path.parent)


@pytest.mark.slow
@pytest.mark.server
async def test_with_1024_files_play_goes_on_beside_idlers_and_watchers(arena, tmp_path):
    assert connections.raise_file_limit() > 4000, "the test itself needs more files"
    watched, match = await arena.match(), await arena.match("alice", "positional", size=4)
    watch = f"GET /v1/matches/{watched}/events HTTP/1.1\r\nAccept: text/event-stream\r\n\r\n"
    server = LimitedService(["serve", "--port", "0"], {}, tmp_path / "serve.log")
    with server, ExitStack() as crowd:

        def connect(sending):
            address = "127.0.0.1", urlsplit(server.url).port
            client = crowd.enter_context(socket.create_connection(address, timeout=60))
            with suppress(ConnectionError):
                client.sendall(sending)
            return client

        watchers = [connect(watch.encode()) for _ in range(500)]
        statuses = [watcher.recv(12)[-3:] for watcher in watchers]
        assert (statuses.count(b"200"), statuses.count(b"429")) == (384, 116)
        server.pause()  # So that it meets them all at once.
        for number in range(1800):
            connect(IDLERS[number % len(IDLERS)])
        server.resume()

        async with over_http(server.url, arena.tokens) as http:
            while not (turn := (await http.turns("alice", match=match, wait=60))[0])["result"]:
                played = await http.act("alice", match, move(*turn["view"]["validMoves"][0]))
                assert played.is_success
            assert turn["result"]["reason"] == "completed"
            # This one has to start a process.
            analysis = await http.get(f"/v1/matches/{match}/analysis", "alice", wait=60)
            assert analysis.status_code == 200
            assert (await http.act("alice", watched, move(2, 3))).is_success
        with watchers[statuses.index(b"200")].makefile("rb") as stream:
            assert any(b"DiscPlaced" in line for line in stream)
        await until(lambda: "shed idle connections" in server.log())
        assert server.running
    assert "Too many open files" not in server.log() and "Traceback" not in server.log()


def test_the_soft_limit_is_raised_to_the_hard_one_and_a_quarter_is_kept_back():
    code = (
        f"import resource as r; r.setrlimit({resource.RLIMIT_NOFILE}, (1024, 4096));"
        f"import {connections.__name__} as c;"
        "print(c.connection_limit(), r.getrlimit(r.RLIMIT_NOFILE)[0])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "3072 4096\n"


async def test_a_connection_with_no_whole_request_is_closed_but_a_stream_is_not():
    life, skipped, may_go_on = Lifetime(), 0, asyncio.Event()

    async def stream(_scope, _receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": b"first", "more_body": True})
        await may_go_on.wait()
        await send({"type": "http.response.body", "body": b"second"})

    with listen("127.0.0.1", 0) as listener, ExitStack() as writers:
        server = HttpServer(listener, life, load_settings(), True, lambda: monotonic() + skipped)
        server.app = stream
        serving = asyncio.create_task(server.run())

        async def connect(request=b"", awaited=b"", unfinished=b""):
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            writers.callback(writer.close)
            writer.write(request)
            if awaited:
                await reader.readuntil(awaited)
            writer.write(unfinished)
            return reader

        idlers = [await connect(), await connect(unfinished=HEALTH[:20])]
        idlers += [await connect(HEALTH, b"}}"), await connect(HEALTH, b"}}", HEALTH[:20])]
        watcher = await connect(HEALTH.replace(b"healthz", b"stream"), b"first")
        skipped = connections.KEEP_ALIVE_SECONDS + 1
        async with asyncio.timeout(10):
            assert [await idler.read() for idler in idlers] == [b""] * 4
            may_go_on.set()
            await watcher.readuntil(b"second")
        life.stop()
        await serving


@pytest.mark.parametrize(("connections", "buffer_bytes"), [(8, 2**30), (50_000, 6 * 2**14)])
def test_streams_fit_the_files_and_the_memory_and_visitors_leave_room_for_agents(
    connections, buffer_bytes
):
    limits = Limits(1, 1000, connections, buffer_bytes)
    with ExitStack() as streams:

        def admitted(caller):
            try:
                streams.enter_context(limits.stream(caller))
            except ProblemError:
                return False
            return True

        assert sum(admitted(f"from 192.0.2.{number}") for number in range(8)) == 4
        assert sum(admitted(f"agent{number}") for number in range(8)) == 2
    with limits.stream("from 192.0.2.1"):
        pass
