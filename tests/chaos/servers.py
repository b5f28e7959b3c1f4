"""Kafka and Postgres for a run, plain or replicated, with a proxy in front of each server."""

from contextlib import ExitStack, contextmanager

from deploy.stack.kafka import QUICK_START
from deploy.stack.kafka_cluster import BROKERS
from deploy.stack.postgres import USER
from tests.chaos.proxy import Proxy
from tests.support.servers import (
    private_kafka,
    private_kafka_cluster,
    private_postgres,
    private_standby,
)
from tests.support.wrong_clock import WrongClock


class Databases:
    """A `primary` and perhaps its synchronous `standby`, which a failover swaps."""

    def __init__(self, primary, standby, proxies):
        self.primary, self.standby, self.proxies = primary, standby, proxies
        self.clocks = {server: WrongClock() for server in (primary, standby) if server}
        for server, clock in self.clocks.items():
            server.env = clock.env
            server.restart()

    def create_database(self, name):
        """Gives a URL that names every server's proxy."""
        self.primary.create_database(name)
        hosts = ",".join(proxy.address for proxy in self.proxies)
        query = "?target_session_attrs=read-write" if self.standby else ""
        return f"postgresql://{USER}@{hosts}/{name}{query}"

    def drop_database(self, name):
        if self.primary.running:
            self.primary.drop_database(name)


class Brokers:
    """The brokers, which name their proxies as their addresses. One alone has no `cluster`."""

    def __init__(self, brokers, cluster, proxies, clocks):
        self.clocks = clocks
        self.brokers, self.cluster, self.proxies = brokers, cluster, proxies
        self.bootstrap = ",".join(proxy.address for proxy in proxies)
        for proxy, broker in zip(proxies, brokers, strict=True):
            proxy.target = broker.port


class Servers:
    def __init__(self, postgres, kafka):
        self.postgres, self.kafka = postgres, kafka

    def logs(self):
        """Each server's log, by a name for its copy."""
        databases = filter(None, (self.postgres.primary, self.postgres.standby))
        logs = {f"postgres-{server.port}.log": server.log() for server in databases}
        logs |= {f"broker-{n}.log": broker.log() for n, broker in enumerate(self.kafka.brokers)}
        if self.kafka.cluster:
            logs["controller.log"] = self.kafka.cluster.controller.log()
        return logs


@contextmanager
def private_servers(replicated=False):
    with ExitStack() as stack:
        yield Servers(_databases(stack, replicated), _brokers(stack, replicated))


def _databases(stack, replicated):
    primary, standby = stack.enter_context(private_postgres(max_connections=300)), None
    if replicated:
        standby = stack.enter_context(private_standby(primary, synchronous=True))
    proxies = [stack.enter_context(Proxy(each.port)) for each in (primary, standby) if each]
    return Databases(primary, standby, proxies)


def _brokers(stack, replicated):
    proxies = [stack.enter_context(Proxy()) for _ in range(BROKERS if replicated else 1)]
    clocks = [WrongClock() for _ in proxies]
    if replicated:
        ports = [proxy.port for proxy in proxies]
        cluster = stack.enter_context(private_kafka_cluster(advertised_ports=ports, clocks=clocks))
        return Brokers(cluster.brokers, cluster, proxies, clocks)
    properties = {"advertised.listeners": f"PLAINTEXT://{proxies[0].address}"}
    broker = stack.enter_context(private_kafka(properties, QUICK_START, clocks[0]))
    return Brokers([broker], None, proxies, clocks)
