"""A tournament's pages as the server renders them: long lists, stages, history and rulings."""

import html
import re

from fliplog.domain.commands import AnnulMatch, RecordGame
from fliplog.features.tournaments.loading import find_tournament
from fliplog.gateway.tuning import PageSizes
from fliplog.projections.follow import catch_up
from tests.gateway.web.test_pages import browser, sign_in
from tests.support.gateway_parts import tuned_gateway
from tests.support.tournaments import create, play_game, play_out, report


async def walk(client, path, label, pattern):
    """What `pattern` finds on each page, from `path` on by the links with this label."""
    found = []
    while path:
        text = (await client.get(path)).text
        found.append(re.findall(pattern, text))
        link = re.search(rf'href="([^"]+)">{label}<', text)
        path = link and html.unescape(link[1])
    return found


async def test_every_cut_list_leads_to_its_rest(arena):
    sizes = PageSizes(tournaments=2, tournament_games=2, tournament_changes=2)
    *_, cup = made = [await create(arena, "alice", "bob", games=4) for _ in range(3)]
    played = await play_out(arena, cup)
    for game, match_id in enumerate(played[:3], 1):
        await arena.order(AnnulMatch(f"<why {game}>"), match_id)
        await arena.order(RecordGame(cup, game, match_id))
    await play_out(arena, cup)
    await catch_up(arena.store)
    async with tuned_gateway(arena, page_sizes=sizes) as http, browser(http.url) as client:
        listed = await walk(client, "/tournaments", "Older tournaments", r'data-key="(\w+)"')
        assert (len(listed), sorted(listed[0] + listed[1])) == (2, sorted(made))
        short = f"/tournaments/{cup[:8]}"
        games = await walk(client, f"{short}?of=ALICE", "Later games", r">Game (\d)</a>")
        assert games == [["1", "2"], ["3", "4"]]
        reasons = await walk(client, short, "Earlier changes", r"&lt;why (\d)&gt;")
        assert reasons == [["3", "2"], ["1"]]
        assert "No one named <bdi>eve" in (await client.get(f"{short}?of=eve")).text


async def test_qualifying_games_stand_apart(arena):
    cup = await create(arena, "alice", "bob", qualify=True)
    schedule = (await find_tournament(arena.ledger, cup)).schedule
    for bot in ("greedy", "positional"):
        arena.tokens[bot] = await arena.database.token(bot)
    for game in schedule.qualifying.games:
        await play_game(arena, cup, game)
    await play_out(arena, cup)
    async with arena.running("gateway") as url, browser(url) as client:
        text = (await client.get(f"/tournaments/{cup}?of=alice")).text
    qualifying, main = text.split("<h3>Qualifying games")[1].split("<h3>Main stage")
    assert (qualifying.count(">Game "), "bob" in qualifying) == (4, False)
    assert (main.count(">Game "), "greedy" in main) == (2, False)


async def test_only_an_operator_starts_and_cancels_and_a_refused_form_comes_back(arena):
    form = {"name": "<Cup>", "entrants": ["ALICE", "bob", "greedy"], "size": "6", "move_ms": "100"}
    async with arena.running("gateway") as url, browser(url) as client:

        async def start(**fields):
            return await client.post("/tournaments/new", data=form | fields)

        assert (await client.get("/tournaments/new")).url.path == "/signin"
        assert (await start()).status_code == 401
        key = await sign_in(client, boss := await arena.add("boss", "operator"))
        assert (await start(key="stale")).status_code == 403
        for mistake, cause in (
            ({"entrants": ["alice", "bbo"]}, "bbo"),
            ({"entrants": ["alice", "\0"]}, "named by its agent id"),
            ({"entrants": "alice"}, "not 1"),
            ({"games": "3"}, "must be even"),
            ({"games": "8" * 30}, "at most"),
            ({"size": "7"}, "even number from 4"),
            ({"move_ms": "0"}, "from the lists"),
        ):
            refused = await start(key=key, **mistake)
            assert refused.status_code == 422 and 'value="&lt;Cup&gt;"' in refused.text
            assert cause in re.search(r'role="alert">(.*)', refused.text)[1]
        [here] = {(await start(key=key, commandId="once")).url.path for _ in "12"}
        cup = here.removeprefix("/tournaments/")
        terms = (await find_tournament(arena.ledger, cup)).terms
        assert (terms.name, terms.entrants) == ("<Cup>", ("alice", "bob", "greedy"))
        assert (terms.size, terms.clock.per_move_ms, terms.qualify) == (6, 100, False)

        key = await sign_in(client, arena.tokens["bob"])
        assert (await client.get("/tournaments/new")).status_code == 403
        assert (await start(key=key)).status_code == 403
        assert (await client.post(f"{here}/cancel", data={"key": key})).status_code == 403
        assert (await report(arena, cup)).status == "running"
        await client.post(f"{here}/cancel", data={"key": await sign_in(client, boss)})
        assert (await report(arena, cup)).status == "cancelled"


async def test_only_an_operators_own_form_rules(arena):
    cup = await create(arena, "alice", "bob")
    await play_out(arena, cup)
    here, form = f"/tournaments/{cup}", {"agent": "alice", "reason": "Copied"}
    paths = f"{here}/disqualify", f"{here}/finalize"
    async with arena.running("gateway") as url, browser(url) as client:

        async def statuses(**fields):
            return [(await client.post(path, data=form | fields)).status_code for path in paths]

        assert await statuses() == [401, 401]
        assert await statuses(key=await sign_in(client, arena.tokens["bob"])) == [403, 403]
        assert "Rulings" not in (await client.get(here)).text
        key = await sign_in(client, await arena.add("boss", "operator"))
        assert await statuses(key="stale") == [403, 403]
        assert await statuses(key=key, reason="\0") == [422, 422]
        assert not (await find_tournament(arena.ledger, cup)).amendments
        for path in paths:
            for _ in "12":
                page = await client.post(path, data=form | {"key": key, "commandId": path})
                assert (page.status_code, page.url.path) == (200, here)
        assert len((await find_tournament(arena.ledger, cup)).amendments) == 2
        assert "Rulings" not in page.text
