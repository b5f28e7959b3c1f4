"""What holds for every test: no outside settings, seeded examples, and no quiet skips in CI."""

import os
import signal

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.servers", "tests.support.arena", "tests.support.tiers"]

SKIPS_FAIL = os.environ.get("SKIPS_FAIL") == "1"

settings.register_profile(
    "fliplog",
    derandomize=True,
    max_examples=50,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("fliplog")


def pytest_configure():
    """Let Ctrl-C reach the processes that tests start.

    A shell starts a background job with SIGINT ignored, and its children would inherit that.
    """
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    """Isolate the fixtures that many tests share, which are set up before `fliplog_home`."""
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, tmp_path_factory)
        yield


@pytest.fixture(autouse=True)
def fliplog_home(monkeypatch, tmp_path_factory):
    """An empty FLIPLOG_HOME, which is the only FLIPLOG_* variable set."""
    return _isolate(monkeypatch, tmp_path_factory)


def _isolate(patch, tmp_path_factory):
    for name in [name for name in os.environ if name.startswith("FLIPLOG_")]:
        patch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    patch.setenv("FLIPLOG_HOME", str(home))
    return home


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


def _fail_if_skipped(report):
    if SKIPS_FAIL and report.skipped and isinstance(report.longrepr, tuple):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        report.outcome = "failed"
        report.longrepr = f"With SKIPS_FAIL=1 a skip is a failure: {reason}"
    return report
