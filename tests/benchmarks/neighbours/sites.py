"""The deployments that are measured, each with its imported games and real processes."""

from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from fliplog.bootstrap import SERVICES, open_database
from fliplog.runtime.settings import Settings
from tests.benchmarks.neighbours.scenes import write_games
from tests.support.arena import Arena
from tests.support.cluster import Cluster
from tests.support.servers import private_kafka, private_postgres

KINDS = ("serve", "serve-postgres", "cluster")


class Site(NamedTuple):
    """A running deployment. `arena` is the operator's hold on its database."""

    arena: Arena
    url: str
    env: dict
    folder: Path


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
        async with open_database(Settings(**named)) as database:
            arena = Arena(database)
            for agent_id in ("alice", "bob", "hog"):
                await arena.add(agent_id)
            if kind == "cluster":
                # The projector last, as it begins on the backlog at once.
                cluster.start(*(name for name in SERVICES if name != "projector"))
                cluster.start("projector")
            else:
                cluster.add("gateway", "serve", "--port", "0").start()
            yield Site(arena, cluster.services["gateway"].url, cluster.env, folder)
