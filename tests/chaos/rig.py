"""What the faults act on: the two servers, the services, and the proxies between them."""

import asyncio
import os
import signal
import sys
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from typing import NamedTuple
from unittest import mock

from deploy.stack.kafka import Kafka
from deploy.stack.postgres import USER, Postgres
from deploy.stack.process import HOST, free_port
from deploy.stack.programs import StackError
from deploy.stack.services import Service
from tests.chaos.proxy import Proxy
from tests.support.cluster import private_cluster
from tests.support.servers import private_kafka, private_postgres

SERVICES = ("command", "projector", "bot", "gateway", "arena")
SPARE = 2
"""Instances 0 and 1 of a service are meant to run; this one runs only while scaled up."""


class Servers(NamedTuple):
    postgres: Postgres
    kafka: Kafka
    kafka_proxy: Proxy


@contextmanager
def private_servers():
    """The broker names the proxy as its address, so that every client goes through it."""
    with (
        # Without its second compiler, the broker restarts much sooner on a busy machine.
        mock.patch.dict(os.environ, JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1"),
        Proxy() as proxy,
        private_postgres(max_connections=300) as postgres,
        private_kafka({"advertised.listeners": f"PLAINTEXT://{HOST}:{proxy.port}"}) as kafka,
    ):
        proxy.target = kafka.port
        yield Servers(postgres, kafka, proxy)


class Instance(Service):
    """A service whose database role is its `role`, so that `pg_stat_activity` shows it."""

    def __init__(self, service, number, cluster, module):
        self.role, self._module = f"{service}_{number}", module
        self.port = free_port() if service == "gateway" else 0
        url = cluster.env["FLIPLOG_DATABASE_URL"].replace(f"{USER}@", f"{self.role}@")
        roots = os.pathsep.join(os.path.abspath(root) for root in sys.path)
        env = cluster.env | {"FLIPLOG_DATABASE_URL": url, "PYTHONPATH": roots}
        args = ("run", service, "--port", str(self.port))
        super().__init__(args, env, cluster.directory / f"{self.role}.log")
        self.wanted, self.claim = False, asyncio.Lock()

    def _launch(self):
        self.wanted, env = True, os.environ | self.env
        self._spawn(
            sys.executable, "-m", self._module, *self.args, env=env, cwd=self.log_path.parent
        )


class Rig:
    """`failures` are the services' own: an exit, a stop that hangs, a traceback."""

    def __init__(self, servers, cluster, module):
        self.postgres, self.kafka, self.kafka_proxy = servers
        self.cluster, self.failures = cluster, []
        self.database_url = cluster.env["FLIPLOG_DATABASE_URL"]
        self.claims = {self.postgres: asyncio.Lock(), self.kafka: asyncio.Lock()}
        self.instances = {
            service: [Instance(service, number, cluster, module) for number in range(SPARE + 1)]
            for service in SERVICES
        }
        self.gateway_proxies = [Proxy(gateway.port) for gateway in self.instances["gateway"]]
        cluster.services |= {each.role: each for group in self.instances.values() for each in group}

    @asynccontextmanager
    async def claim(self, service, number):
        """An instance that no other fault holds: this one, or else its free twin."""
        group = self.instances[service]
        taken = number != SPARE and group[number].claim.locked()
        instance = group[1 - number if taken else number]
        async with instance.claim:
            await self._revive(instance)
            yield instance

    async def start(self, instance):
        """Wait a while for it to be ready, which it cannot be while a server is down."""
        await asyncio.to_thread(instance.start, wait=False)
        for _ in range(40):
            with suppress(StackError):
                return instance.wait_ready(0)
            await asyncio.sleep(0.2)
        return None

    async def stop(self, instance):
        instance.wanted = False
        # SIGTERM itself ends a process that has yet to set its handlers.
        if (status := await asyncio.to_thread(instance.stop)) not in (0, -signal.SIGTERM):
            self.failures.append(f"{instance.role} ended with status {status} on SIGTERM")

    async def roll_call(self):
        for instance in self.cluster.services.values():
            await self._revive(instance)

    def tracebacks(self):
        started = [each for each in self.cluster.services.values() if each.log_path.exists()]
        return [f"{each.role} logged a traceback" for each in started if "Traceback" in each.log()]

    async def _revive(self, instance):
        if instance.wanted and not instance.running:
            self.failures.append(f"{instance.role} exited by itself, status {instance.returncode}")
            await self.start(instance)


@contextmanager
def private_rig(servers, directory, module, copies):
    """`copies` of each service are ready, each as `python -m MODULE run SERVICE`."""
    with (
        private_cluster(servers.postgres, servers.kafka, directory) as cluster,
        ExitStack() as proxies,
    ):
        rig = Rig(servers, cluster, module)
        for proxy in rig.gateway_proxies:
            proxies.enter_context(proxy)
        roles = [f"DROP ROLE IF EXISTS {r}; CREATE USER {r} SUPERUSER" for r in cluster.services]
        servers.postgres.sql(";".join(roles))
        cluster.start(*(each.role for group in rig.instances.values() for each in group[:copies]))
        yield rig
