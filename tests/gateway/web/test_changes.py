"""What the pages' script asks of the server: its own modules, and news of several matches."""

import re

from tests.support.arena import RESIGN, move, until
from tests.support.over_http import gateway, problem


async def test_one_stream_gives_the_versions_of_several_matches(arena):
    first, second = await arena.match(size=4), await arena.match(size=4)
    both = f"/changes?match={first}&match={second}&match=%00&match=none"
    async with gateway(arena, "projector") as http:
        async with http.stream(both) as (_, news):

            async def says(versions):
                return await anext(news) == versions

            assert await says({first: 1, second: 1})
            await http.act("alice", second, move(0, 1))
            await until(lambda: says({first: 1, second: 2}))
            await http.act("alice", first, RESIGN)
            await until(lambda: says({first: 3, second: 2}))
        assert problem(await http.get("/changes", match="none")) == (404, "unknown_match")
        assert problem(await http.get("/changes")) == (422, "malformed")
        assert problem(await http.get("/changes", match=[first] * 33)) == (422, "malformed")


async def test_each_match_in_a_stream_counts_toward_the_limit(arena):
    arena.database.settings.max_open_streams = 2
    matches = [await arena.match() for _ in range(3)]
    async with gateway(arena) as http:
        assert "data:" not in (await http.get("/changes", match=matches)).text
        async with http.stream(f"/changes?match={matches[0]}&match={matches[1]}") as (_, news):
            assert len(await anext(news)) == 2
            refused = await http.get("/changes", match=matches[2])
            assert problem(refused) == (429, "too_many_streams")


async def test_a_module_is_cached_only_under_the_version_that_it_belongs_to(arena):
    async with gateway(arena) as http:
        folder = re.search(r'src="(/static/\w+)/page.js"', (await http.get("/")).text)[1]
        for name in re.findall(r'"\./(\w+\.js)"', (await http.get(f"{folder}/page.js")).text):
            assert "immutable" in (await http.get(f"{folder}/{name}")).headers["cache-control"]
        of_another_release = await http.get("/static/0123456789ab/page.js")
        assert of_another_release.headers["cache-control"] == "no-store"
