import re

from tests.support.command_line import fliplog


def test_an_agent_is_added_rotated_and_revoked_with_no_set_up():
    first = fliplog("agent", "add", "carol", "--operator").out
    assert re.fullmatch(r"flp\.carol\.[0-9a-f]{40}", first)
    second = fliplog("agent", "rotate", "carol").out
    assert first != second == fliplog("agent", "token", "carol").out
    fliplog("agent", "revoke", "carol")
    assert "revoked" in fliplog("agent", "token", "carol", exits=1).err
    agents = {agent["agentId"]: agent for agent in fliplog("agent", "list", "--json").json()}
    assert (agents["carol"]["role"], agents["carol"]["revoked"]) == ("operator", True)
    assert (agents["classic"]["role"], agents["classic"]["revoked"]) == ("house", False)


async def test_the_wrong_secret_changes_nothing_and_starts_nothing(arena):
    for command in (("agent", "add", "carol"), ("serve", "--port", "0")):
        refused = fliplog(*command, env={"FLIPLOG_SECRET": "another"}, exits=1)
        assert "another secret" in refused.err
    assert await arena.events("agent:carol") == []
