"""Running services, for good or for as long as a command needs them."""

import asyncio
import socket
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from fliplog.cli.assembly import Plan, run_bot_without_database, run_services, tenancy
from fliplog.cli.database import Database, open_database, user_name
from fliplog.cli.signals import on_signals
from fliplog.protocol import passes
from fliplog.runtime.errors import UsageError
from fliplog.runtime.front import Front
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.listener import listen
from fliplog.runtime.logs import log
from fliplog.runtime.settings import Settings
from fliplog.runtime.wallclock import now
from fliplog.store import instances, uptime
from fliplog.store.contract import OccupiedError

FOR_MATCHES = ("command", "bot", "gateway", "projector")
SERVICES = (*FOR_MATCHES, "arena")
DRAIN_SECONDS = 10
INVITATION_HOURS = 12
STARTING_MS = 10_000


async def serve(settings: Settings, names: Collection[str], host: str, port: int | None) -> None:
    """Run services until SIGTERM or Ctrl-C, waiting for a database or broker that is not up."""
    life = Lifetime()
    on_signals(lambda: _on_signal(life))
    async with AsyncExitStack() as stack:
        listener = None if port is None else stack.enter_context(listen(host, port))
        front = Front(listener, life, awaits_app="gateway" in names) if listener else None
        if set(names) == {"bot"} and settings.bot_tokens:
            work = run_bot_without_database(settings, life)
        else:
            work = _open_and_run(stack, settings, Plan(names, front), life)
        life.expect("start")
        where = {"url": front.url} if front else {}
        log.info("starting", services=list(names), **where)
        serving = asyncio.ensure_future(together(work, front.run()) if front else work)
        await together(_drained(life, serving), _announce(life, settings, names, where))
    log.info("stopped")


@asynccontextmanager
async def services_at_hand(database: Database, port: int = 0) -> AsyncIterator[str]:
    """A gateway's URL. What a match needs and no one runs, we run until the block ends."""
    missing, url = await _missing(database)
    if not missing:
        yield url
        return
    async with running(database, missing, 0 if url else port) as own_url:
        yield url or own_url


@asynccontextmanager
async def running(database: Database, names: Collection[str], port: int = 0) -> AsyncIterator[str]:
    """Run services beside the block, which is cancelled if they fail. Gives the gateway's URL."""
    life, user = Lifetime(), asyncio.current_task()
    assert user
    life.expect("start")
    with _listen_locally(port) as listener:
        front = Front(listener, life, awaits_app="gateway" in names)
        services = run_services(database, Plan(names, front, lasting=False), life)
        work = asyncio.create_task(together(services, front.run()))
        work.add_done_callback(lambda _: life.running and user.cancel())
        try:
            await life.ready()
            yield front.url
        finally:
            life.stop()
            await _drained(life, work)


def _listen_locally(port: int) -> socket.socket:
    """On any port, if that one is taken."""
    with suppress(UsageError):
        return listen("127.0.0.1", port)
    return listen("127.0.0.1", 0)


async def _open_and_run(
    stack: AsyncExitStack, settings: Settings, plan: Plan, life: Lifetime
) -> None:
    database = await life.insist(
        "database", lambda: stack.enter_async_context(open_database(settings))
    )
    try:
        await run_services(database, plan, life)
    except OccupiedError as error:
        gateways = await database.store.read(instances.alive, "gateway", now())
        where = f" They serve at {gateways[0].address}" if gateways else ""
        raise UsageError(f"{error}{where}") from None


async def _missing(database: Database) -> tuple[Collection[str], str]:
    """The services that no one runs, and the URL of a gateway that someone does."""
    store, settings = database.store, database.settings
    gives_up_at = now() + STARTING_MS
    while True:
        gateways = await store.read(instances.alive, "gateway", now())
        url = gateways[0].address if gateways else ""
        try:
            await store.occupy(tenancy(settings))
            break
        except OccupiedError:
            if url:
                return (), url
            if now() > gives_up_at:
                raise
            await asyncio.sleep(0.2)
    if not settings.kafka:
        return FOR_MATCHES, ""
    down = (await store.read(uptime.read, now())).down - {"gateway"}
    return down if url else {*down, "gateway"}, url


def _on_signal(life: Lifetime) -> None:
    """A second signal does not wait for the actions in flight."""
    if life.draining:
        life.stop()
    else:
        log.info("draining")
        life.drain()


async def _announce(
    life: Lifetime, settings: Settings, names: Collection[str], where: Mapping[str, str]
) -> None:
    if not await life.ready():
        return
    if set(names) == set(SERVICES) and (url := where.get("url")):
        until = now() + INVITATION_HOURS * 3_600_000
        invitation = passes.issue(settings.server_secret(), "invitation", user_name(), until)
        with suppress(OSError):
            print(f"Watch at {url}\nPlay at  {url}/signin?pass={invitation}", flush=True)
    log.info("ready", services=list(names), **where)


async def _drained(life: Lifetime, work: asyncio.Future[None]) -> None:
    """Wait for the work, which once told to stop has a while to finish the batch in hand."""
    await life.until_stopped(asyncio.wait([work]))
    await asyncio.wait([work], timeout=DRAIN_SECONDS)
    work.cancel()
    with suppress(asyncio.CancelledError):
        await work
