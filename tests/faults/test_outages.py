"""One set of service processes lives through every fault here, and none is ever restarted."""

import asyncio
import itertools
import json
import tempfile
from pathlib import Path

import pytest
from aiokafka.admin import AIOKafkaAdminClient

from deploy.stack.kafka import Kafka
from deploy.stack.process import free_port
from fliplog.bootstrap import SERVICES
from fliplog.domain.commands import RegisterAgent
from fliplog.errors import UnavailableError
from fliplog.protocol.partitions import partition_of
from tests.faults.disk import no_room
from tests.faults.player import playing
from tests.support.arena import until
from tests.support.cluster import Cluster
from tests.support.servers import private_postgres, require

pytestmark = pytest.mark.long

PARTITIONS = 4

# Runs at the commit, when a real append has taken its head row and written its event.
DAWDLE = """
CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_sleep(10);
    IF NEW.stream_id LIKE 'agent:doomed%' THEN RAISE query_canceled; END IF;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER dawdle AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.stream_id ~ '^agent:(slow|doomed)') EXECUTE FUNCTION dawdle()
"""
DAWDLING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


class Site(Cluster):
    """A cluster with servers of its own to break, and the agent alice."""

    def __init__(self, postgres, kafka, directory):
        super().__init__(postgres.url(), kafka, directory)
        self.postgres, self.port = postgres, free_port()
        broker = self.env.pop("FLIPLOG_KAFKA")
        self.cli("db", "upgrade", "--partitions", str(PARTITIONS))
        self.token = self.cli("agent", "add", "alice")
        self.env["FLIPLOG_KAFKA"] = broker
        for name in SERVICES:
            self.add(name, "run", name, "--port", str(self.port if name == "gateway" else 0))

    def are_waiting_for(self, server):
        self.check_services()
        # The arena and the host reach the log directly, and have no use for the broker.
        exempt = ("arena", "host") if server == "Kafka" else ()
        waiting = (service for name, service in self.services.items() if name not in exempt)
        return all(f"{server} " in service.log() for service in waiting)

    def check_services(self):
        for service in self.services.values():
            assert service.running and "Traceback" not in service.log(), service.log()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Neither the broker nor a service has been started."""
    require("java", "default-jre-headless")
    with private_postgres() as postgres, tempfile.TemporaryDirectory() as directory:
        site = Site(postgres, Kafka(Path(directory)), tmp_path_factory.mktemp("site"))
        yield site
        for process in (*site.services.values(), site.kafka):
            process.kill()


@pytest.fixture
async def alice(site):
    site.postgres.start()
    site.kafka.start()
    site.start(*SERVICES)
    async with playing(site.port, site.token) as player:
        yield player
    site.check_services()


async def test_services_started_before_their_database_and_broker_wait_for_both(site):
    for process in (*site.services.values(), site.kafka, site.postgres):
        process.stop()
    for service in site.services.values():
        service.start(wait=False)

    await until(lambda: site.are_waiting_for("Postgres"))
    site.postgres.start()
    await until(lambda: site.are_waiting_for("Kafka"))
    site.kafka.start()

    async with playing(site.port, site.token) as alice:
        await alice.finish(await alice.begin())
    for service in site.services.values():
        service.wait_ready()
    site.check_services()


@pytest.mark.kafka
async def test_a_long_transaction_skips_no_event_whether_it_commits_or_rolls_back(site, alice):
    matches = {}
    while len(matches) < 2:
        match = await alice.begin()
        matches[partition_of(match, PARTITIONS)] = match
    slow, doomed = map(name_in, ("slow", "doomed"), matches)
    quick = name_in("quick", min(set(range(PARTITIONS)) - set(matches)))
    site.postgres.sql(DAWDLE)

    async with site.connect() as arena, site.connect() as other, site.connect() as third:
        committing = asyncio.create_task(other.order(RegisterAgent(slow)))
        failing = asyncio.create_task(third.order(RegisterAgent(doomed)))
        await until(lambda: site.postgres.sql(DAWDLING) == "2")
        games = asyncio.gather(*map(alice.finish, matches.values()))
        # A later event is committed and projected first. A reader that went by one
        # sequence number would now be past the slow one.
        await arena.order(RegisterAgent(quick))
        await until(lambda: arena.sql(f"SELECT 1 FROM agents WHERE agent_id = '{quick}'"))
        assert not committing.done() and not alice.acknowledged

        await committing
        with pytest.raises(UnavailableError):
            await failing
        await games
        await arena.settled()

        agents = {name for (name,) in await arena.sql("SELECT agent_id FROM agents")}
        assert slow in agents and doomed not in agents
        streams = {f"agent:{slow}", f"agent:{quick}", *matches.values()}
        logged = await arena.store.streams(dict.fromkeys(streams, 1))
        fed = {record.value.decode() for record in await arena.read("events")}
        assert {body for _, body in logged} <= fed
    assert json.loads(site.cli("audit", "verify", "--json"))["ok"]


@pytest.mark.postgres
async def test_play_goes_on_after_every_topic_is_deleted(site, alice):
    match = await alice.begin(size=6)
    await alice.move(match)
    admin = AIOKafkaAdminClient(bootstrap_servers=site.kafka.bootstrap)
    await admin.start()
    try:
        topics = {name for name in await admin.list_topics() if name.startswith(site.prefix)}
        deleted = await admin.delete_topics(list(topics))
        assert [code for _, code in deleted.topic_error_codes] == [0] * 7

        await alice.finish(match)
        await alice.finish(await alice.begin())
        assert topics <= set(await admin.list_topics())
    finally:
        await admin.close()
    async with site.connect() as arena:
        await arena.settled()
        # Only a topic that we made, and not one with the defaults, has the broker's time.
        assert {record.timestamp_type for record in await arena.read("commands")} == {1}


@pytest.mark.kafka
async def test_no_acknowledged_move_is_lost_when_the_disk_of_postgres_fills(site, alice):
    match, postgres = await alice.begin(size=6), site.postgres
    await alice.move(match)
    await alice.turn(match)
    others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"

    with no_room(postgres.pid, *map(int, postgres.sql(others).split())):
        game = asyncio.create_task(alice.finish(match))
        # Postgres gives up when it cannot write its log, so it is started again with room.
        await until(lambda: alice.failures and not postgres.running)
        assert len(alice.acknowledged[match]) == 1
    postgres.start()

    await game
    assert json.loads(site.cli("audit", "verify", "--json"))["ok"]


def name_in(stem, partition):
    """An agent id whose stream is in this partition."""
    names = (f"{stem}{number}" for number in itertools.count())
    return next(name for name in names if partition_of(f"agent:{name}", PARTITIONS) == partition)
