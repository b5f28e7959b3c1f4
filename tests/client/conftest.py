"""One `fliplog serve` for all these tests, each of which gets agents of its own."""

import itertools

import httpx
import pytest

from deploy.stack.process import free_port
from deploy.stack.services import Service
from tests.support.command_line import fliplog


class Server(Service):
    def __init__(self, home):
        port, env = free_port(), {"FLIPLOG_HOME": str(home), "FLIPLOG_BOT_THINKERS": "1"}
        super().__init__(["serve", "--port", str(port)], env, home / "serve.log")
        self.port = port
        self._operator = fliplog("agent", "add", "root", "--operator", env=env).out
        self._numbers = itertools.count(1)

    def ask(self, path, body=None):
        """As the operator: a POST if there is a body, else a GET."""
        response = httpx.request(
            "POST" if body else "GET",
            f"{self.url}/v1/{path}",
            json=body,
            headers={"Authorization": f"Bearer {self._operator}"},
            trust_env=False,
        )
        return response.raise_for_status().json()

    def agent(self):
        """A new agent's id, and the arguments with which it connects."""
        name = f"agent{next(self._numbers)}"
        return name, {"url": self.url, "token": self.ask("agents", {"agentId": name})["token"]}

    def match(self, black, white, size=4):
        return self.ask("matches", {"black": black, "white": white, "size": size})["matchId"]

    def seeks(self, agent_id):
        return [seek for seek in self.ask("seeks")["seeks"] if seek["agentId"] == agent_id]


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server
        assert "Traceback" not in server.log()


@pytest.fixture(autouse=True)
def _away_from_any_dotenv(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
