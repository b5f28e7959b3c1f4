"""Attributing failed logins."""

from tests.support.arena import until
from tests.support.over_http import gateway


async def test_a_failed_login_in_another_spelling_names_the_registered_agent(arena):
    async with gateway(arena) as http:
        wrong = {"Authorization": f"Bearer flp.ALICE.{'0' * 40}"}
        assert (await http.client.get("/v1/turns", headers=wrong)).status_code == 401
        await until(lambda: arena.sql("SELECT 1 FROM refusals"))
    [(claimed,)] = await arena.sql("SELECT agent_id FROM refusals")
    assert claimed.endswith("alice")
