"""The header `Fliplog-Ignored`."""

from tests.support.arena import move
from tests.support.over_http import gateway


def ignored(response):
    assert response.is_success, response.text
    return response.headers.get("fliplog-ignored")


async def test_a_response_names_the_parameters_and_keys_that_were_not_read(arena):
    match_id = await arena.match()
    await arena.add("boss", "operator")
    async with gateway(arena) as http:
        assert ignored(await http.get("/v1/matches", agent="alice", limit=1)) is None
        assert ignored(await http.get("/v1/matches", player="alice", limt=1)) == "player, limt"
        assert ignored(await http.get("/v1/leaderboard", format="csv", size=8)) is None
        assert ignored(await http.get("/", anything=1)) is None
        seek = {"size": 6, "colour": "B", "clock": {"perMoveMs": 9000, "perMove": 1}}
        assert ignored(await http.post("/v1/seeks", "bob", seek)) == "colour, clock.perMove"
        noted = move(2, 3) | {"note": {"text": "hm"}}
        assert ignored(await http.act("alice", match_id, noted, turnNumber=0)) is None
        odd = move(2, 2) | {"why": 1, "note": {"txt": "hm"}}
        assert ignored(await http.act("bob", match_id, odd, turn=1)) == "turn, why, note.txt"
        abort = f"/v1/matches/{match_id}/abort"
        assert ignored(await http.post(abort, "boss", {"reason": "Why", "x": 1})) == "x"
        new = {"agentId": "carol", "invitation": "x", "role": "operator"}
        assert ignored(await http.post("/v1/agents", "boss", new)) == "role, invitation"
        assert ignored(await http.post("/v1/me/rotate", "alice", {"token": "mine"})) == "token"


async def test_the_header_is_bounded_and_repeats_no_token_or_control_character(arena):
    async with gateway(arena) as http:
        names = [arena.tokens["bob"], "a\r\nb, é", "", "x" * 99, *map(str, range(30))]
        listed = ignored(await http.post("/v1/seeks", "bob", dict.fromkeys(names))).split(", ")
    assert listed[:4] == ["flp.%28withheld%29", "a%0D%0Ab%2C%20%C3%A9", '""', "x" * 64 + "..."]
    assert listed[20:] == ["..."]
