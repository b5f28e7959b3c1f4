"""Real servers and programs for tests. Where one is missing, the skip says what to install."""

import contextlib
import tempfile
import uuid
from pathlib import Path

import pytest

from deploy.stack.kafka import Kafka
from deploy.stack.kafka_cluster import KafkaCluster
from deploy.stack.postgres import Postgres
from deploy.stack.programs import MissingProgram, find

# Debian puts gtp-rhino here, which is not on root's PATH.
GAMES = Path("/usr/games")


def require(program, package=None):
    """The full path of a program, or a skip that names its Debian package."""
    with _skip_if_missing():
        return find(program, package or program, GAMES, Path("/usr/sbin"))


@contextlib.contextmanager
def private_postgres(**settings):
    """A running server that a test may crash. Its data is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="fliplog-postgres-") as directory:
        Path(directory).chmod(0o711)  # Under root, the server runs as another user.
        with _skip_if_missing():
            server = Postgres(Path(directory), settings=settings)
        try:
            yield server.start()
        finally:
            server.destroy()


@contextlib.contextmanager
def private_standby(primary, *, synchronous):
    """A running standby that streams from a private server. Its data is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="fliplog-standby-") as directory:
        Path(directory).chmod(0o711)
        server = Postgres(Path(directory), settings=primary.settings)
        try:
            yield server.follow(primary, synchronous=synchronous)
        finally:
            server.destroy()


@contextlib.contextmanager
def private_kafka_cluster(properties=None, advertised_ports=None, clocks=()):
    """Three running brokers that a test may freeze and crash. Their data is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="fliplog-kafka-") as directory:
        with _skip_if_missing():
            cluster = KafkaCluster(Path(directory), properties, advertised_ports)
        for broker, clock in zip(cluster.brokers, clocks, strict=False):
            broker.env = clock.env
        try:
            yield cluster.start()
        finally:
            cluster.kill()


@contextlib.contextmanager
def private_kafka(properties=None, java_options=(), clock=None):
    """A running broker that a test may crash. Its data is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="fliplog-kafka-") as directory:
        with _skip_if_missing():
            broker = Kafka(Path(directory), properties=properties, java_options=java_options)
        broker.env = clock.env if clock else {}
        try:
            yield broker.start()
        finally:
            broker.kill()


@pytest.fixture(scope="session")
def postgres():
    """The server that tests share. None of them crashes it, so it does not wait for the disk."""
    with private_postgres(fsync="off", full_page_writes="off") as server:
        yield server


@pytest.fixture(scope="session")
def kafka():
    """The broker that tests share. Each has topics of its own, through `topic_prefix`."""
    with private_kafka() as broker:
        yield broker


@pytest.fixture
def postgres_url(postgres):
    """The URL of a new, empty database."""
    name = f"test_{uuid.uuid4().hex[:12]}"
    yield postgres.create_database(name)
    postgres.drop_database(name)


@pytest.fixture
def topic_prefix():
    """A prefix that no other test's topics have."""
    return f"test-{uuid.uuid4().hex[:12]}"


@contextlib.contextmanager
def _skip_if_missing():
    try:
        yield
    except MissingProgram as missing:
        pytest.skip(str(missing))
