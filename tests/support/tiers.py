"""The pytest plugin that marks each test with what it needs, so that `-m` can choose a tier.

A marker is derived from the fixtures that a test uses, its parameters, and the names in its own
code. A test that starts a server in some other way must carry the marker itself.
"""

import pytest

from deploy.stack.kafka import Kafka
from deploy.stack.postgres import Postgres
from deploy.stack.process import Process
from tests.support import outside

# For each marker, the fixtures, parameters and names that show a test to need it.
SIGNS = {
    "postgres": {"postgres", "private_postgres", "private_standby"},
    "kafka": {"kafka", "private_kafka", "private_kafka_cluster"},
    "server": {"server", "Service", "running", "site", "served"},
    "command_line": {"fliplog", "on_terminal", "PROGRAM"},
}


def pytest_configure():
    if outside.FOLDER and not outside.FOLDER.is_dir():
        raise pytest.UsageError(f"{outside.SETTING} names no folder: {outside.FOLDER}")


def pytest_report_header():
    return f"outside data: {outside.FOLDER or f'none, as {outside.SETTING} is not set'}"


def pytest_itemcollected(item):
    used = {*item.fixturenames, *_text_parameters(item), *item.function.__code__.co_names}
    for marker, signs in SIGNS.items():
        if used & signs:
            item.add_marker(marker)
    if item.get_closest_marker("postgres") or item.get_closest_marker("kafka"):
        item.add_marker("server")


def pytest_collection_modifyitems(config, items):
    """Deselect the tests whose outside data is absent."""
    config.hook.pytest_deselected(items=[item for item in items if not _has_its_data(item)])
    items[:] = filter(_has_its_data, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Fail a test that starts a server, itself or through a fixture, without that marker."""
    start = Process.start

    def start_if_marked(process, **options):
        marker = {Postgres: "postgres", Kafka: "kafka"}.get(type(process), "server")
        if not item.get_closest_marker(marker):
            pytest.fail(f"This test starts {process.name}: add @pytest.mark.{marker}")
        return start(process, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Process, "start", start_if_marked)
        return (yield)


def _text_parameters(item):
    """A fixture that is given "postgres" or "kafka" asks for that server only when it runs."""
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return [value for value in values if isinstance(value, str)]


def _has_its_data(item):
    markers = item.iter_markers("outside_data")
    return all(outside.has_data(path) for marker in markers for path in marker.args)
