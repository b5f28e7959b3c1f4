"""The deployments that are measured, each with its imported games and real processes."""

import re
import shutil
import sqlite3
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from deploy.stack.services import Service
from fliplog.audit.tree.growth import wait_for_tree
from fliplog.bootstrap import SERVICES, open_database
from fliplog.runtime.settings import load_settings
from fliplog.store.tables import REVISION
from tests.benchmarks.neighbours.costly.big_tournament import hold_big_tournament
from tests.benchmarks.neighbours.scenes import feed_lag, write_games
from tests.support.arena import SECRET, Arena, until
from tests.support.cluster import Cluster
from tests.support.servers import private_kafka, private_postgres

KINDS = ("serve", "serve-postgres", "cluster")


class Site(NamedTuple):
    """A running deployment. `arena` is the operator's hold on its database."""

    arena: Arena
    gateway: Service
    env: dict
    folder: Path

    @property
    def url(self):
        return self.gateway.url

    @property
    def peak_bytes(self):
        """The most memory that the gateway's process has had resident since it started."""
        status = Path(f"/proc/{self.gateway.pid}/status").read_text()
        return 1024 * int(re.search(r"VmHWM:\s*(\d+) kB", status)[1])


async def copy_big_tournament(cache, folder):
    """Give a folder a SQLite database with the big tournament, made now unless `cache` has it."""
    cached, building = cache / f"big-tournament-{REVISION}.db", folder / "building"
    if not cached.exists():
        async with open_database(load_settings(home=building, secret=SECRET)) as database:
            arena = Arena(database)
            await hold_big_tournament(arena)

            async def is_level():
                return not await feed_lag(arena.store)

            async with arena.running("projector"):
                await until(is_level, 600)
            await wait_for_tree(arena.store, None)
        cache.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(building / "fliplog.db")) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        Path(shutil.move(building / "fliplog.db", cached.with_suffix(".part"))).rename(cached)
    shutil.copy(cached, folder / "fliplog.db")


@asynccontextmanager
async def site(kind, folder):
    with ExitStack() as stack:
        url, kafka = f"sqlite:///{folder}/fliplog.db", SimpleNamespace(bootstrap="")
        if kind != "serve":
            url = stack.enter_context(private_postgres()).create_database("neighbours")
        if kind == "cluster":
            kafka = stack.enter_context(private_kafka())
        cluster = Cluster(url, kafka, folder)
        stack.callback(lambda: [service.kill() for service in cluster.services.values()])
        cluster.env = {name: value for name, value in cluster.env.items() if value}
        cluster.env["FLIPLOG_HOME"] = str(folder)
        del cluster.env["FLIPLOG_BOT_THINKERS"]
        cluster.cli("db", "upgrade")
        cluster.cli("import", write_games(folder / "games.pgn", "First"))
        named = {name.removeprefix("FLIPLOG_").lower(): v for name, v in cluster.env.items()}
        async with open_database(load_settings(**named)) as database:
            arena = Arena(database)
            for agent_id in ("alice", "bob", "hog"):
                await arena.add(agent_id)
            if kind == "cluster":
                # The projector last, as it begins on the backlog at once.
                cluster.start(*(name for name in SERVICES if name != "projector"))
                cluster.start("projector")
            else:
                cluster.add("gateway", "serve", "--port", "0").start()
            yield Site(arena, cluster.services["gateway"], cluster.env, folder)
