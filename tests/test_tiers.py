"""The markers that put each test in its tier, and the setting for outside data."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from deploy.stack.services import Service

ROOT = Path(__file__).parents[1]
SAMPLE = """
import pytest
from tests.support.arena import both_stores
from tests.support.command_line import fliplog

def test_pure(): pass
def test_command(): fliplog("--help")
def test_services(arena): arena.running()
def test_database(postgres_url): pass
def test_broker(kafka): pass
@both_stores
def test_store(arena): pass
@pytest.mark.outside_data("here")
def test_present(): pass
@pytest.mark.outside_data("here", "absent")
def test_absent(): pass
"""


def collect(folder, *options, data=""):
    """Collect the sample's tests in another pytest, with this project's settings and plugins."""
    (folder / "test_sample.py").write_text(SAMPLE)
    project = ["-c", ROOT / "pyproject.toml", "-p", "tests.conftest", "-p", "no:cacheprovider"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *project, "--collect-only", "-q", *options, folder],
        env={**os.environ, "FLIPLOG_TEST_DATA": str(data), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )


def names(run):
    return {line.partition("::test_")[2] for line in run.stdout.splitlines() if "::" in line}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "chosen"),
    [
        ("postgres", {"database", "store[postgres]"}),
        ("kafka", {"broker"}),
        ("server and not (postgres or kafka)", {"services"}),
        ("not (server or command_line)", {"pure", "store[sqlite]"}),
    ],
)
def test_a_test_is_marked_with_what_it_uses(tmp_path, expression, chosen):
    assert names(collect(tmp_path, "-m", expression)) == chosen


@pytest.mark.slow
def test_only_tests_whose_outside_data_is_all_there_are_selected(tmp_path):
    (tmp_path / "here").touch()
    assert names(collect(tmp_path, "-m", "outside_data", data=tmp_path)) == {"present"}


@pytest.mark.slow
def test_a_setting_that_names_no_folder_stops_the_run(tmp_path):
    run = collect(tmp_path, data=tmp_path / "mistyped")
    assert run.returncode == pytest.ExitCode.USAGE_ERROR
    assert "FLIPLOG_TEST_DATA names no folder" in run.stderr


def test_a_test_that_starts_a_server_without_its_marker_fails(tmp_path):
    with pytest.raises(pytest.fail.Exception, match=r"add @pytest\.mark\.server"):
        start_a_service(tmp_path)


def start_a_service(folder):
    Service(["--help"], {}, folder / "service.log").start()
