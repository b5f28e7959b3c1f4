"""A failover to a standby, with the services running."""

import json

import pytest

from deploy.stack.process import free_port
from fliplog.errors import RolledBackError
from fliplog.features.operations.setup import upgrade_database
from fliplog.store.connection import connect
from fliplog.store.queries import identity
from fliplog.store.rows import Append
from tests.faults.player import playing
from tests.store.test_store_contract import event
from tests.support.arena import SECRET, until
from tests.support.cluster import private_cluster
from tests.support.command_line import fliplog
from tests.support.servers import private_postgres, private_standby

pytestmark = pytest.mark.long


def take_over(primary, standby):
    """Promote the standby at the primary's address."""
    primary.kill()
    standby.promote()
    standby.stop()
    standby.port = primary.port
    standby.start()


async def test_services_stop_on_a_replica_that_was_behind_until_a_new_epoch(kafka, tmp_path):
    port = free_port()
    with (
        private_postgres() as primary,
        private_standby(primary, synchronous=False) as standby,
        private_cluster(primary, kafka, tmp_path) as cluster,
    ):
        server = cluster.add("serve", "serve", "--port", str(port)).start(wait=False)
        bystander = cluster.add("arena").start(wait=False)
        async with cluster.connect() as arena, playing(port, await arena.add("alice")) as alice:
            match = await alice.begin(size=6)
            await alice.move(match)
            replicated = (await alice.turn(match))["view"]
            bystander.wait_ready()
            primary.wait_for_standby()
            standby.fall_behind()
            for _ in range(3):
                await alice.move(match)
            del alice.acknowledged[match][1:]
            take_over(primary, standby)

            await until(lambda: not (server.running or bystander.running))
            for service in (server, bystander):
                assert service.returncode == 1
                assert "fliplog db restored" in service.log()
                assert "Traceback" not in service.log()
            assert "went back" in fliplog("run", "command", env=cluster.env, exits=1).err
            status = json.loads(fliplog("status", "--json", env=cluster.env, exits=1).out)
            assert status["problems"][0]["code"] == "log_rolled_back"

            cluster.cli("db", "restored")
            server.start()
            alice.use(cluster.cli("agent", "token", "alice"))
            assert (await alice.turn(match))["view"] == replicated
            await alice.finish(match)
        cluster.cli("audit", "verify")


@pytest.mark.parametrize("witness", ["writer", "reader"])
async def test_a_loss_is_seen_though_the_stream_has_grown_again(witness):
    with private_postgres() as primary, private_standby(primary, synchronous=False) as standby:
        stores = {name: connect(primary.url()) for name in ("writer", "reader", "newcomer")}
        await upgrade_database(stores["writer"], lambda: SECRET)
        primary.wait_for_standby()
        standby.fall_behind()
        await stores["writer"].append(Append([], [event("m", 1)], []))
        await stores["reader"].log({0: 0}, 100)
        take_over(primary, standby)
        await stores["newcomer"].append(Append([], [event("m", 1)._replace(body="other")], []))
        assert await stores["newcomer"].read(identity.find_rollback) is None

        with pytest.raises(RolledBackError, match="version 1 of the stream m"):
            await stores[witness].streams({"m": 1})
        assert await stores["newcomer"].read(identity.find_rollback)
        for store in stores.values():
            await store.close()
