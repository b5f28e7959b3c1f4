from fliplog.bootstrap import open_database
from fliplog.protocol.signatures import token_of
from fliplog.runtime.settings import load_settings
from tests.releases.restoring import each_release, restore, secret_of, upgrade
from tests.support.arena import Arena, both_stores, move
from tests.support.command_line import fliplog
from tests.support.over_http import over_http


@both_stores
@each_release
async def test_a_released_database_opens_verifies_and_goes_on_playing(release, database_url):
    store = restore(release, database_url)
    upgrade(release)
    # Alice and Bob have a forfeit, a time-out and a resignation after an opening, but no move.
    board = fliplog("leaderboard", "--json", "--size", "all").json()
    assert {row["agentId"]: row["games"] for row in board["agents"]} == {"greedy": 1, "random": 1}
    async with open_database(load_settings()) as database:
        arena, tokens = Arena(database), {"alice": await database.token("alice")}
        released_token = (release / f"{store}.token").read_text().strip()
        assert token_of(secret_of(release), await database.agent("alice")) == released_token
        [(match,)] = await arena.sql("SELECT match_id FROM receipts WHERE command_id = 'first'")
        [(forfeited,)] = await arena.sql("SELECT match_id FROM matches WHERE reason = 'forfeit'")
        async with arena.running() as url, over_http(url, tokens) as http:
            notes = (await http.get(f"/v1/matches/{forfeited}/notes", "alice")).json()["notes"]
            assert ("A corner, if I can" in str(notes)) == (release.name != "1.0")
            again = await http.act("alice", match, move(0, 1), "first", turnNumber=0)
            assert (again.status_code, again.json()["turnNumber"]) == (200, 1)
            while not (turn := (await http.turns("alice", match=match, wait=60))[0])["result"]:
                await http.act("alice", match, move(*turn["view"]["validMoves"][0]))
    assert turn["result"]["reason"] == "completed"
    standings = fliplog("tournament", "show", "--json").json()["standings"]
    assert [(row["agentId"], row["points"]) for row in standings] == [("bob", 1), ("alice", 0)]
    fliplog("audit", "verify", "--checkpoint", release / f"{store}.checkpoint")
