"""What the faults act on: the servers, the services, and the proxies between them."""

import asyncio
import os
import signal
import sys
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from deploy.stack.postgres import USER
from deploy.stack.process import free_port
from deploy.stack.programs import StackError
from deploy.stack.services import Service
from tests.chaos.journal import Journal
from tests.chaos.proxy import Proxy
from tests.support.cluster import private_cluster
from tests.support.wrong_clock import WrongClock

SERVICES = ("command", "projector", "bot", "gateway", "arena", "host")
SPARE = 2
"""Instances 0 and 1 of a service are meant to run; this one runs only while scaled up."""

KEEP_STALLS = """
CREATE TABLE every_stall (LIKE stalls);
CREATE FUNCTION keep_stall() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO every_stall VALUES (NEW.*); RETURN NULL; END';
CREATE TRIGGER keep_stall AFTER INSERT ON stalls FOR EACH ROW EXECUTE FUNCTION keep_stall()
"""
"""The services forget their stalls after a minute, and the checker needs them all."""


class Instance(Service):
    """A service whose database role is its `role`, so that `pg_stat_activity` shows it."""

    def __init__(self, service, number, cluster, module):
        self.role, self._module = f"{service}_{number}", module
        self.port = free_port() if service == "gateway" else 0
        url = cluster.env["FLIPLOG_DATABASE_URL"].replace(f"{USER}@", f"{self.role}@")
        roots = os.pathsep.join(os.path.abspath(root) for root in sys.path)
        self.clock = WrongClock()
        env = cluster.env | self.clock.env | {"FLIPLOG_DATABASE_URL": url, "PYTHONPATH": roots}
        args = ("run", service, "--port", str(self.port))
        super().__init__(args, env, cluster.directory / f"{self.role}.log")
        self.wanted, self.claim = False, asyncio.Lock()

    def client_ports(self):
        """The local ports of its TCP connections, from Linux's /proc."""
        if not self.running:
            return set()
        files, rows = set(), []
        with suppress(OSError):
            for descriptor in Path(f"/proc/{self.pid}/fd").iterdir():
                with suppress(OSError):
                    files.add(os.readlink(descriptor))
            rows = map(str.split, Path(f"/proc/{self.pid}/net/tcp").read_text().splitlines()[1:])
        return {int(row[1].split(":")[1], 16) for row in rows if f"socket:[{row[9]}]" in files}

    def links(self, proxies):
        """Its connections through these proxies."""
        ports = self.client_ports()
        return [link for each in proxies for link in list(each.links) if link.client_port in ports]

    def _launch(self):
        self.wanted = True
        self._spawn(sys.executable, "-m", self._module, *self.args, cwd=self.log_path.parent)


class Rig:
    """`failures` are the services' own: an exit, a stop that hangs, a traceback."""

    def __init__(self, servers, cluster, module):
        self.postgres, self.kafka = servers.postgres, servers.kafka
        self.cluster, self.failures = cluster, []
        self.database = urlsplit(cluster.env["FLIPLOG_DATABASE_URL"]).path.removeprefix("/")
        self.journal = Journal(cluster.directory / "faults.log")
        self.claims = {self.postgres: asyncio.Lock(), self.kafka: asyncio.Lock()}
        self.servers_down = 0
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
            self.journal.note(f"{instance.role} is struck")
            yield instance
            self.journal.note(f"{instance.role} is let go")

    @contextmanager
    def down(self, server):
        """Note the time for which a server, given in words, is out of service."""
        self.journal.note(f"{server} goes down")
        self.servers_down += 1
        try:
            yield
        finally:
            self.servers_down -= 1
            self.journal.note(f"{server} is back or replaced")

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
        cluster.env["FLIPLOG_CHECKPOINT_KEY"] = bytes(range(32)).hex()
        # The load makes illegal moves on purpose, and every one must get the same receipt again.
        cluster.env["FLIPLOG_KEPT_REJECTIONS"] = "1000000"
        rig = Rig(servers, cluster, module)
        for proxy in rig.gateway_proxies:
            proxies.enter_context(proxy)
        roles = [f"DROP ROLE IF EXISTS {r}; CREATE USER {r} SUPERUSER" for r in cluster.services]
        servers.postgres.primary.sql(";".join(roles))
        servers.postgres.primary.sql(KEEP_STALLS, rig.database)
        cluster.start(*(each.role for group in rig.instances.values() for each in group[:copies]))
        yield rig
