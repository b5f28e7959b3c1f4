"""A server or a connection that goes silent ends every wait; a slow statement is left alone."""

import asyncio
from functools import partial

import pytest

from deploy.stack.services import Service
from fliplog.errors import UnavailableError
from fliplog.store.contract import DatabaseLockedError
from fliplog.store.postgres import statements
from tests.store import connecting
from tests.store.connecting import eventually, relay_to, scalar
from tests.support.arena import SECRET, until
from tests.support.command_line import fliplog
from tests.support.probing import address, ask
from tests.support.servers import private_postgres

opened = partial(connecting.opened, probe_seconds=0.1)


@pytest.fixture
async def relay(postgres):
    async with relay_to(postgres.port) as relay:
        yield relay


@pytest.fixture
async def store(relay, postgres, postgres_url):
    """A plain role's store behind the relay. It holds the lock, listens, and has full pools."""
    if not postgres.sql("SELECT 1 FROM pg_roles WHERE rolname = 'ordinary'"):
        postgres.sql("CREATE ROLE ordinary LOGIN")
    url = relay.url(postgres_url).replace("fliplog@", "ordinary@")
    async with opened(f"{url}?connect_timeout=1") as store:
        await store.acquire_lock("alone")
        await store.wait_for_append(0)
        await use_every_connection(store)
        yield store


async def use_every_connection(store):
    nap = "SELECT pg_sleep(0.02)"
    await asyncio.gather(
        *(store.read(scalar, nap) for _ in range(4)), *(store.fetch(nap) for _ in range(6))
    )


async def test_every_wait_on_a_silent_server_ends_and_the_store_recovers(relay, store):
    relay.silence()
    waits = [
        store.read(scalar, "SELECT 1"),
        store.write(scalar, "SELECT 1"),
        store.acquire_lock("alone"),
        *(store.fetch("SELECT 1") for _ in range(600)),
    ]
    errors = await asyncio.wait_for(asyncio.gather(*waits, return_exceptions=True), 60)
    assert {type(error) for error in errors} == {UnavailableError}
    assert all("has gone silent: no answer in 1 s" in str(error) for error in errors[:4])

    relay.silent = False
    assert await eventually(lambda: store.acquire_lock("alone")) is True
    await use_every_connection(store)


@pytest.mark.parametrize("pool", ["read", "hot"])
async def test_one_forgotten_connection_is_enough_to_replace_the_pools(relay, store, pool):
    relay.forget()
    first = store.read(scalar, "SELECT 1") if pool == "read" else store.fetch("SELECT 1")
    with pytest.raises(UnavailableError, match=r"a connection to .* has gone silent"):
        await asyncio.wait_for(first, 60)
    await use_every_connection(store)


async def test_the_lock_is_taken_back_from_our_own_forgotten_session(relay, store, postgres_url):
    assert await store.acquire_lock("alone") is False
    relay.forget()
    assert await eventually(lambda: store.acquire_lock("alone")) is True
    async with opened(postgres_url) as other:
        with pytest.raises(DatabaseLockedError):
            await other.acquire_lock("shared")


@pytest.mark.slow
async def test_a_forgotten_listener_is_replaced(relay, store, postgres, postgres_url):
    relay.forget()
    await asyncio.wait_for(store.wait_for_append(3600), 60)
    await store.wait_for_append(0)
    postgres.sql(statements.NOTIFY, postgres_url.rpartition("/")[2])
    await asyncio.wait_for(store.wait_for_append(3600), 60)


@pytest.mark.slow
async def test_cancelling_and_closing_do_not_wait_for_a_silent_server(relay, store):
    relay.silence()
    async with asyncio.timeout(60):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(store.write(scalar, "SELECT 1"), 0.05)
        await store.close()


@pytest.mark.slow
async def test_a_slow_statement_on_a_live_server_is_left_to_finish(store):
    slow = "SELECT 7 FROM pg_sleep(2)"
    read, [(hot,)] = await asyncio.gather(store.read(scalar, slow), store.fetch(slow))
    assert (read, hot) == (7, 7)


@pytest.mark.slow
async def test_a_commit_that_waits_for_a_standby_is_reported_and_never_cancelled():
    with private_postgres(synchronous_standby_names="absent", fsync="off") as server:
        async with opened(server.url()) as store:
            await store.acquire_lock("alone")
            commit = asyncio.create_task(store.fetch("CREATE TABLE unreplicated ()"))

            async def trouble():
                try:
                    await store.acquire_lock("alone")
                except UnavailableError as error:
                    return str(error)

            assert "waits for a synchronous standby" in await until(trouble)
            assert not commit.done()
            commit.cancel()
            await asyncio.wait([commit])
            await use_every_connection(store)
        assert (
            server.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'") == "1"
        )
        assert server.sql("SELECT to_regclass('unreplicated')") == ""


@pytest.mark.slow
async def test_a_silent_host_and_a_standby_are_passed_over_until_it_is_promoted(
    relay, postgres, postgres_url
):
    name = postgres_url.rpartition("/")[2]
    with private_postgres(fsync="off") as standby:
        standby.create_database(name)
        standby.stop()
        (standby.directory / "data" / "standby.signal").touch()
        standby.READY = "ready to accept read-only connections"
        standby.start()
        hosts = f"127.0.0.1:{standby.port},127.0.0.1:{relay.port}"
        async with opened(f"postgresql://fliplog@{hosts}/{name}?connect_timeout=1") as store:

            def port():
                return store.read(scalar, "SELECT inet_server_port()")

            assert await port() == postgres.port
            relay.silence()
            with pytest.raises(UnavailableError, match="gone silent"):
                await port()
            with pytest.raises(UnavailableError, match="the server is not read-write"):
                await port()
            standby.sql("SELECT pg_promote()")
            assert await eventually(port) == standby.port
        hosts = f"127.0.0.1:{relay.port},127.0.0.1:{standby.port}"
        async with opened(f"postgresql://fliplog@{hosts}/{name}?connect_timeout=1") as store:
            assert await port() == standby.port


@pytest.mark.slow
async def test_a_server_is_not_ready_while_postgres_is_silent(relay, postgres_url, tmp_path):
    env = {"FLIPLOG_SECRET": SECRET, "FLIPLOG_BOT_THINKERS": "1"}
    fliplog("db", "upgrade", env=env | {"FLIPLOG_DATABASE_URL": postgres_url})
    env["FLIPLOG_DATABASE_URL"] = relay.url(postgres_url) + "?connect_timeout=1"
    service = Service(("serve", "--port", "0"), env, tmp_path / "serve.log")

    async def answers(status):
        return (await ask(address(service), "/readyz")).status_code == status

    async def has_lost_its_lock():
        return '"lock":"Postgres is unavailable' in (await ask(address(service), "/readyz")).text

    try:
        await asyncio.to_thread(service.start)
        relay.silence()
        await until(has_lost_its_lock)
        assert await answers(503)
        relay.silent = False
        await until(lambda: answers(200))
        async with opened(postgres_url) as other:
            with pytest.raises(DatabaseLockedError):
                await other.acquire_lock("shared")
        assert await asyncio.to_thread(service.stop) == 0
        assert "Traceback" not in service.log()
    finally:
        service.kill()
