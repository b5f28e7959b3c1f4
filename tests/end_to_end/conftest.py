"""One cluster for all these tests. Its bot worker has tokens and a broker, but no database."""

import asyncio

import pytest

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.features.operations.setup import register_house_bots
from tests.support.cluster import private_cluster


@pytest.fixture(scope="package")
def cluster(postgres, kafka, tmp_path_factory):
    with private_cluster(postgres, kafka, tmp_path_factory.mktemp("cluster")) as cluster:
        env = {**cluster.env, "FLIPLOG_BOT_TOKENS": ",".join(asyncio.run(house_tokens(cluster)))}
        del env["FLIPLOG_DATABASE_URL"], env["FLIPLOG_SECRET"]
        cluster.add("bot", env=env)
        yield cluster


@pytest.fixture
async def arena(cluster):
    cluster.start("command", "projector", "bot")
    async with cluster.connect() as arena:
        yield arena
    for service in cluster.services.values():
        assert "Traceback" not in service.log()


async def house_tokens(cluster):
    async with cluster.connect() as arena:
        await register_house_bots(arena.ledger)
        return [await arena.database.token(bot) for bot in HOUSE_BOTS]
