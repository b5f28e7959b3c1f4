"""The pages in Chromium on Postgres and Kafka, while one service and then another is down."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import Site, hurry, visitor
from tests.support.cluster import private_cluster

pytestmark = pytest.mark.slow


def test_a_service_that_is_down_is_shown_and_a_move_made_meanwhile_is_played_once(
    postgres, kafka, chromium, tmp_path
):
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        boss = cluster.cli("agent", "add", "boss", "--operator")
        cluster.start("command", "projector", "gateway")
        command, gateway = cluster.services["command"], cluster.services["gateway"]
        site = Site(gateway, gateway.url, tmp_path)
        ann, ben = (site.post("/v1/agents", boss, agentId=name)["token"] for name in ("ann", "ben"))
        match_id = site.post("/v1/matches", boss, black="ann", white="ben", size=4)["matchId"]
        with visitor(chromium, site.url) as operator, visitor(chromium, site.url) as player:
            operator.clock.install()  # To skip the ten seconds between its refreshes.
            site.sign_in(operator, boss)
            site.sign_in(player, ann)
            player.goto(f"/matches/{match_id}")
            state = operator.locator("dt:text-is('command') + dd .tag:visible")
            expect(state).to_have_text("up")

            command.stop()
            hurry(player)
            player.get_by_label("b1, legal move").click()
            expect(player.locator("#unconfirmed")).to_be_visible()
            expect(player.locator("#offline")).to_be_hidden()
            operator.clock.fast_forward(10_000)
            expect(state).to_have_text("down")

            command.start()
            expect(player.get_by_label("b1, Black")).to_be_visible()
            expect(player.locator("#unconfirmed")).to_be_hidden()
            site.post(f"/v1/matches/{match_id}/actions", ben, type="move", row=0, col=0)
            expect(player.get_by_label("a1, White")).to_be_visible()
            sent = httpx.get(
                f"{site.url}/v1/me/commands",
                headers={"Authorization": f"Bearer {ann}"},
                trust_env=False,
                timeout=60,
            )
            assert [each["status"] for each in sent.json()["commands"]] == ["accepted"]
            operator.reload()
            expect(state).to_have_text("up")

            gateway.kill()
            expect(player.locator("#offline")).to_be_visible()
            operator.clock.fast_forward(10_000)
            expect(state).to_have_text("unknown")
            expect(operator.locator("dd .tag.good:visible")).to_have_count(0)
