"""The starter bots and the guide's commands, as a newcomer gets them from a running site."""

import json
import os
import re
import subprocess
import sys
import time
from subprocess import PIPE

import httpx
import pytest

from tests.support.servers import require

pytestmark = [pytest.mark.slow, pytest.mark.server]

RUNNERS = {
    "bot.py": lambda: [sys.executable, "-I", "-S"],  # Without any installed package.
    "bot.mjs": lambda: [require("node", "nodejs")],
    "Bot.java": lambda: [require("java", "default-jdk-headless")],
}


class Newcomer:
    """Someone with a folder, who has joined by the guide's own command."""

    def __init__(self, site, folder, invitation):
        self.site, self.folder, self.name = site, folder, folder.name
        self.env = {"PATH": os.environ["PATH"], "FLIPLOG_URL": site.url}
        joining = self.commands("Joining").replace("YOUR-CODE", invitation)
        joined = self.shell(joining.replace("YOUR-NAME", self.name))
        self.env["FLIPLOG_TOKEN"] = json.loads(joined)["token"]

    def get(self, path):
        headers = {"Authorization": f"Bearer {self.env.get('FLIPLOG_TOKEN')}"}
        sent = headers if path.startswith("/v1") else {}
        answer = httpx.get(self.site.url + path, headers=sent, trust_env=False, timeout=60)
        return answer.raise_for_status()

    def commands(self, heading):
        return re.search(rf"(?s)# {heading}\n.*?```sh\n(.*?)```", self.get("/llms.txt").text)[1]

    def run(self, *command, **env):
        options = {"capture_output": True, "text": True, "timeout": 120}
        return subprocess.run(command, cwd=self.folder, env=self.env | env, **options)

    def shell(self, script):
        require("curl")
        done = self.run("sh", "-ec", script)
        assert done.returncode == 0, done
        return done.stdout

    def download(self, starter):
        """The command that runs it."""
        (self.folder / starter).write_bytes(self.get(f"/guide/{starter}").content)
        return [*RUNNERS[starter](), starter]

    def checked_entry(self):
        deadline, command = time.monotonic() + 120, self.commands("Your report")
        while True:
            entries = json.loads(self.shell(command))["entries"]
            if entries and entries[-1]["status"] != "checking":
                return entries[-1]
            assert time.monotonic() < deadline, entries
            time.sleep(0.2)


@pytest.fixture(scope="module")
def invitation(site):
    return site.fliplog("agent", "invite", "--uses", "20").out


@pytest.fixture(scope="module")
def operator(site):
    return site.fliplog("agent", "add", "teacher", "--operator").out


@pytest.fixture
def newcomer(site, invitation, tmp_path_factory):
    return Newcomer(site, tmp_path_factory.mktemp("newcomer"), invitation)


@pytest.fixture
def tournament(site, operator, newcomer):
    """An open tournament with qualifying games, which the newcomer's environment names."""
    terms = {"season": {}, "qualify": True, "size": 6, "clock": {"perMoveMs": 20_000}}
    made = site.post("/v1/tournaments", operator, **terms)
    newcomer.env |= dict.fromkeys(("tournament", "FLIPLOG_TOURNAMENT"), made["tournamentId"])


@pytest.mark.parametrize("starter", RUNNERS)
def test_a_starter_plays_greedy_or_says_what_is_wrong_with_its_token(newcomer, starter):
    command = newcomer.download(starter)
    played = newcomer.run(*command)
    assert played.returncode == 0, played
    match = newcomer.get(f"/v1/matches/{played.stdout.strip().rpartition('/')[2]}").json()
    assert match["result"]["reason"] == "completed"
    assert {match["black"], match["white"]} == {newcomer.name, "greedy"}
    for token, advice in (("", "Set FLIPLOG_TOKEN"), ("wrong", "does not accept FLIPLOG_TOKEN")):
        refused = newcomer.run(*command, FLIPLOG_TOKEN=token)
        [line] = refused.stderr.splitlines()
        assert (refused.returncode, advice in line) == (1, True), line


def test_the_guides_game_by_curl_works_as_written(newcomer):
    [turn] = json.loads(newcomer.shell(newcomer.commands("A game by curl")))["turns"]
    assert turn["result"]["reason"] == "completed"


def assert_was_played_out(entry):
    """A starter may win or lose its qualifying games, but not by any fault."""
    assert entry["status"] in ("current", "failed")
    assert "greedy" in entry["report"] and "positional" in entry["report"]
    assert "Faults\n------\nNone." in entry["report"]


@pytest.mark.parametrize("starter", ["bot.c", "bot.py"])
def test_an_uploaded_starter_plays_its_qualifying_games(newcomer, tournament, starter):
    require("gcc")
    require("bwrap", "bubblewrap")
    newcomer.shell(newcomer.commands("By upload").replace("bot.c", starter))
    assert_was_played_out(newcomer.checked_entry())


@pytest.mark.parametrize("starter", RUNNERS)
def test_a_starter_enters_and_plays_from_its_own_machine(newcomer, tournament, starter):
    command, where = newcomer.download(starter), {"cwd": newcomer.folder, "env": newcomer.env}
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, **where) as bot:
        try:
            assert "Version 1 is entered" in bot.stdout.readline()
            assert_was_played_out(entry := newcomer.checked_entry())
            if entry["status"] == "failed":
                assert (bot.wait(120), "did not qualify" in bot.stderr.read()) == (1, True)
            else:
                assert "Its status is now: current\n" in bot.stdout
        finally:
            bot.kill()
