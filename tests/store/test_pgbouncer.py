"""Fliplog behind a real PgBouncer."""

import asyncio
import os

import pytest

from deploy.stack.process import HOST, Process, free_port
from fliplog.errors import UnavailableError, UsageError
from fliplog.store.contract import DatabaseLockedError
from tests.store.connecting import eventually, opened, relay_to, scalar
from tests.support.arena import SECRET
from tests.support.command_line import fliplog
from tests.support.servers import require


class PgBouncer(Process):
    """A pooler with its default settings, in front of one database."""

    READY = "process up"

    def __init__(self, directory, postgres, direct_url, mode):
        super().__init__("PgBouncer", directory / "pgbouncer.log")
        self._program = require("pgbouncer")
        self.port, self._settings = free_port(), directory / "pgbouncer.ini"
        self.url = direct_url.replace(f":{postgres.port}/", f":{self.port}/")
        self._settings.write_text(
            f"[databases]\n* = host={HOST} port={postgres.port} user=fliplog\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {self.port}\n"
            f"unix_socket_dir =\nauth_type = any\npool_mode = {mode}\n"
        )

    def _launch(self):
        not_root = ("--user", "nobody") if os.geteuid() == 0 else ()
        self._spawn(self._program, *not_root, self._settings)


@pytest.fixture
def pooler(request, tmp_path, postgres, postgres_url):
    pooler = PgBouncer(tmp_path, postgres, postgres_url, getattr(request, "param", "session"))
    yield pooler.start()
    pooler.kill()


@pytest.mark.slow
def test_a_match_is_played_through_session_mode(pooler):
    env = {
        "FLIPLOG_DATABASE_URL": pooler.url,
        "FLIPLOG_SECRET": SECRET,
        "FLIPLOG_BOT_THINKERS": "1",
    }
    fliplog("db", "upgrade", env=env)
    fliplog("demo", env=env)
    [match] = fliplog("match", "list", "--json", env=env).json()
    assert match["result"]
    fliplog("audit", "verify", env=env)


async def test_settings_hold_and_a_slow_statement_is_found_behind_the_pooler(pooler):
    async with opened(f"{pooler.url}?search_path=mine", probe_seconds=0.05) as store:
        assert await store.read(scalar, "SHOW search_path") == "mine"
        assert await store.read(scalar, "SHOW lock_timeout") == "5s"
        assert await store.read(scalar, "SELECT 7 FROM pg_sleep(0.5)") == 7


@pytest.mark.slow
async def test_the_lock_is_taken_back_from_a_session_that_the_pooler_keeps(pooler):
    async with (
        relay_to(pooler.port) as relay,
        opened(relay.url(pooler.url), probe_seconds=0.1) as store,
    ):
        await store.acquire_lock("alone")
        relay.forget()
        with pytest.raises(UnavailableError, match="gone silent"):
            await asyncio.wait_for(store.acquire_lock("alone"), 60)
        assert await eventually(lambda: store.acquire_lock("alone")) is True
        async with opened(pooler.url) as other:
            with pytest.raises(DatabaseLockedError):
                await other.acquire_lock("shared")


async def test_a_key_that_the_pooler_refuses_is_named(pooler):
    async with opened(f"{pooler.url}?options=-c%20work_mem%3D7MB") as store:
        with pytest.raises(UsageError, match=r"unsupported startup parameter.*(options|work_mem)"):
            await store.read(scalar, "SELECT 1")


@pytest.mark.parametrize("pooler", ["transaction"], indirect=True)
async def test_transaction_mode_is_refused(pooler):
    async with opened(pooler.url) as store:
        with pytest.raises(UsageError, match="transaction mode"):
            await store.read(scalar, "SELECT 1")
