"""The alert rules and the dashboard, against promtool and a Prometheus that scrapes a cluster.

Grafana itself is not run here.
"""

import json
import math
import re
from pathlib import Path

import httpx
import pytest
import yaml

from deploy.stack.process import HOST, Process, free_port
from deploy.stack.programs import run
from fliplog.bootstrap import SERVICES
from fliplog.features.operations.status_metrics import MAX_CACHE_SECONDS
from tests.support.arena import RESIGN, move, until
from tests.support.cluster import private_cluster
from tests.support.over_http import over_http
from tests.support.servers import require

ROOT = Path(__file__).parents[2]
MONITORING = ROOT / "deploy" / "monitoring"
CONFIG = yaml.safe_load((MONITORING / "prometheus.yml").read_text())
ALERTS = {
    rule["alert"]: rule["expr"]
    for group in yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
}
QUERIES = [
    target
    for panel in json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    if panel["type"] != "row"
    for target in panel["targets"]
]
METRIC = re.compile(r"\b(?:fliplog|process)_\w+")
PAST_THE_CACHE = MAX_CACHE_SECONDS + 30


class Prometheus(Process):
    """A Prometheus with our rules, which scrapes these loopback ports every second."""

    READY = "Server is ready to receive web requests"

    def __init__(self, directory, ports):
        super().__init__("Prometheus", directory / "prometheus.log")
        self._program, self._directory = require("prometheus"), directory
        self._address = f"{HOST}:{free_port()}"
        self._client = httpx.Client(trust_env=False, timeout=30, headers={"Connection": "close"})
        targets = [f"{HOST}:{port}" for port in ports]
        self._config = {
            "global": dict.fromkeys(CONFIG["global"], "1s"),
            "rule_files": [str(MONITORING / name) for name in CONFIG["rule_files"]],
            "scrape_configs": [{"job_name": "any", "static_configs": [{"targets": targets}]}],
        }

    def _launch(self):
        (self._directory / "prometheus.yml").write_text(yaml.safe_dump(self._config))
        options = ("--config.file=prometheus.yml", "--storage.tsdb.path=samples")
        listen = f"--web.listen-address={self._address}"
        self._spawn(self._program, *options, listen, cwd=self._directory)

    def get(self, path, **params):
        answer = self._client.get(f"http://{self._address}/api/v1/{path}", params=params).json()
        assert answer["status"] == "success", (params, answer)
        return answer["data"]

    def series(self, query):
        """The labels of each series that has a finite number for the query now."""
        found = self.get("query", query=query.replace("$__rate_interval", "1m"))["result"]
        return [each["metric"] for each in found if math.isfinite(float(each["value"][1]))]

    def draws(self, target):
        """Whether a panel's query gives data, with the labels that its legend names."""
        named = set(re.findall(r"{{(\w+)}}", target["legendFormat"]))
        return any(named <= labels.keys() for labels in self.series(target["expr"]))


def test_promtool_accepts_the_rules_and_their_tests_pass():
    promtool = require("promtool", "prometheus")
    for arguments in (
        ("check", "config", "prometheus.yml"),
        ("check", "rules", "--lint-fatal", "alerts.yml"),
        ("test", "rules", "alerts_test.yml"),
    ):
        assert "SUCCESS" in run(promtool, *arguments, cwd=MONITORING)


def test_every_alert_is_tested_both_firing_and_silent_and_is_documented():
    cases = yaml.safe_load((MONITORING / "alerts_test.yml").read_text())["tests"]
    checks = [check for case in cases for check in case["alert_rule_test"]]
    tested = {(check["alertname"], bool(check["exp_alerts"])) for check in checks}
    assert tested == {(name, fires) for name in ALERTS for fires in (True, False)}
    manual = (ROOT / "docs" / "operators" / "monitoring.md").read_text()
    assert set(re.findall(r"`(Fliplog\w+)`", manual)) == ALERTS.keys()


def test_the_sample_configuration_scrapes_each_service_of_the_compose_file():
    composed = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_text())["services"]
    [job] = CONFIG["scrape_configs"]
    assert set(job["static_configs"][0]["targets"]) == {
        f"{name}:{composed[name]['command'][-1]}" for name in SERVICES
    }


@pytest.mark.slow
async def test_every_query_finds_data_in_a_prometheus_that_scrapes_a_cluster(
    postgres, kafka, tmp_path
):
    ports = {name: free_port() for name in ("command", "projector", "gateway", "bot")}
    with (
        Prometheus(tmp_path, ports.values()) as prometheus,
        private_cluster(postgres, kafka, tmp_path) as cluster,
    ):
        for name, port in ports.items():
            cluster.add(name, "run", name, "--port", str(port))
        cluster.start(*ports)
        await until(lambda: len(prometheus.series("fliplog_database_bytes")) == len(ports))

        # A service that goes away is a problem, which the panel of problems needs.
        cluster.services["bot"].kill()
        async with (
            cluster.connect() as arena,
            over_http(cluster.services["gateway"].url, arena.tokens) as http,
        ):
            black, white = await arena.new_agents(2)
            empty = QUERIES

            async def play_until_all_is_drawn():
                nonlocal empty
                match = await arena.match(black, white)
                await http.act(None, match, move(2, 3))
                await http.act(white, match, move(2, 3))
                await http.act(black, match, RESIGN)
                empty = [target for target in empty if not prometheus.draws(target)]
                return not empty

            try:
                await until(play_until_all_is_drawn)
            except TimeoutError:
                pytest.fail(f"No data for {[target['expr'] for target in empty]}")

        for query in (
            "increase(fliplog_matches_ended_total{reason='resignation'}[1m]) > 0",
            "ALERTS{alertname='FliplogPlayStopped', code='bot_down'}",
            f"ALERTS{{alertname='FliplogProcessDown', instance='{HOST}:{ports['bot']}'}}",
        ):
            await until(lambda query=query: prometheus.series(query), PAST_THE_CACHE)

        # An `or` or a threshold would hide a mistyped name.
        expressions = [*ALERTS.values(), *(target["expr"] for target in QUERIES)]
        names = {name for expression in expressions for name in METRIC.findall(expression)}
        assert names - set(prometheus.get("label/__name__/values")) == set()
        assert prometheus.series("fliplog_commands_total{code='internal'} == 0")
        rules = [rule for group in prometheus.get("rules")["groups"] for rule in group["rules"]]
        assert {rule["name"]: rule["health"] for rule in rules} == dict.fromkeys(ALERTS, "ok")

        credit = "max(fliplog_credited_seconds_total{players='house_bots'})"
        [before] = prometheus.get("query", query=credit)["result"]
        cluster.start("bot")
        await until(
            lambda: prometheus.series(f"{credit} > {before['value'][1]} + 2"), PAST_THE_CACHE
        )
