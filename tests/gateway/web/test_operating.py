"""The operators' forms with no script, and who may have a token or a code again."""

import html
import re

from fliplog.domain.commands import RegisterAgent, RotateKey
from fliplog.domain.tournament.create import MAX_ENTRANTS
from fliplog.features.accounts import invitations
from fliplog.features.accounts.agents import REPEAT_MINUTES, recently_issued, tokens_issued
from fliplog.features.presence.queries import record_presence
from fliplog.features.tournaments.loading import find_tournament
from fliplog.gateway.tuning import PageSizes
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from tests.gateway.web.test_account import shown
from tests.gateway.web.test_pages import browser, shows, sign_in
from tests.gateway.web.test_tournament_pages import walk
from tests.support.arena import both_stores
from tests.support.gateway_parts import execute_all, tuned_gateway
from tests.support.seasons import open_season, upload
from tests.support.tournaments import create, events, play_out


def hidden(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))


def ticked(page):
    return re.findall(r'name="entrants" value="([^"]+)"[^>]* checked', page.text)


async def test_only_the_browser_that_joined_has_the_token_again_and_not_for_long(arena):
    code = await invitations.invite(arena.ledger, "@cli:test", 1, 1)
    async with arena.running("gateway") as url, browser(url) as client, browser(url) as other:
        form = hidden(await client.get("/join")) | {"invitation": code, "agentId": "carol"}
        token = shown(await client.post("/join", data=form), "token")
        client.cookies.clear()
        assert shown(again := await client.post("/join", data=form), "token") == token

        [issued] = await tokens_issued(arena.store, "carol")
        for guess in ("", issued.command_id, hidden(await other.get("/join"))["retrySecret"]):
            copied = form | {"commandId": issued.command_id, "retrySecret": guess}
            assert (await other.post("/join", data=copied)).status_code == 403
        assert (await other.get(again.url)).status_code == 404
        await sign_in(other, token)
        assert (await other.get(again.url)).status_code == 404
        assert (await client.get("/account/token")).status_code == 404

        later = now() + REPEAT_MINUTES * 60_000
        assert not await recently_issued(arena.ledger, "carol", issued.command_id, later)
        await arena.order(RotateKey("carol"))
        assert (await client.post("/join", data=form)).status_code == 403
        assert (await client.get(again.url)).status_code == 404


async def test_an_old_token_and_its_cookie_do_not_repeat_a_change(arena):
    old = arena.tokens["alice"]
    async with arena.running("gateway") as url, browser(url) as client, browser(url) as thief:
        await sign_in(client, old)
        thief.cookies = dict(client.cookies)
        form = hidden(await client.get("/account")) | {"token": old}
        first, again = [shown(await client.post("/account", data=form), "token") for _ in "12"]
        _, issued = await tokens_issued(arena.store, "alice")
        assert first == again == await arena.database.token("alice")
        for guess in ("", issued.command_id, form["commandId"]):
            stolen = form | {"commandId": issued.command_id, "retrySecret": guess}
            assert (await thief.post("/account", data=stolen)).status_code == 401


@both_stores
async def test_the_list_of_agents_is_paged_and_searched(arena):
    await execute_all(
        arena, [RegisterAgent(name) for name in ("Team_1", "team_2", "team_3", "teams")]
    )
    boss = await arena.add("boss", "operator")
    await catch_up(arena.store)
    await arena.store.write(
        record_presence, {"socket": ["team_2"], "queue": ["teams"]}, now() + 10**6
    )
    await arena.store.write(record_presence, {"socket": ["team_3"]}, now() - 10**6)
    async with (
        tuned_gateway(arena, page_sizes=PageSizes(agents=2)) as http,
        browser(http.url) as client,
    ):

        async def listed(query):
            return await walk(
                client, f"/operator/agents?{query}", "Next page", r'li data-key="(\w+)"'
            )

        await sign_in(client, arena.tokens["bob"])
        assert (await client.get("/operator/agents")).status_code == 403
        await sign_in(client, boss)
        assert await listed("q=TEAM_") == [["Team_1", "team_2"], ["team_3"]]
        assert await listed("connected=on&q=team") == [["team_2"]]
        assert await shows(client, "/operator/agents?q=team_3", "min ago")
        assert (await client.get("/operator/agents?after=x")).status_code == 422


async def test_whom_an_operator_may_give_a_token_or_revoke(arena):
    boss, _ = [await arena.add(name, "operator") for name in ("boss", "chief")]
    async with arena.running("gateway") as url, browser(url) as client:

        async def send(name, change, **fields):
            return await client.post(
                f"/operator/agents/{name}/{change}", data={"key": key} | fields
            )

        key = await sign_in(client, arena.tokens["bob"])
        for change in ("token", "revoke"):
            assert (await send("alice", change)).status_code == 403
        key = await sign_in(client, boss)
        for change in ("token", "revoke"):
            for name, cause in (("BOSS", "This is you"), ("greedy", "house bot")):
                refused = await send(name, change, token=boss)
                assert (refused.status_code, cause in refused.text) == (403, True)
            assert (await send("chief", change, token=arena.tokens["bob"])).status_code == 403
            assert (await send("nobody", change)).status_code == 404
        assert len(await arena.events("agent:chief")) == 1
        made = await send("chief", "token", token=boss, commandId="once")
        assert shown(made, "token") == await arena.database.token("chief")
        await arena.order(RotateKey("chief"))
        assert (await client.get(made.url)).status_code == 404
        assert (await send("chief", "token", token=boss, commandId="once")).status_code == 404
        assert "chief is revoked" in (await send("chief", "revoke", token=boss)).text


async def test_the_most_entrants_are_picked_from_more(arena):
    names = [f"{'w' * 59}{number:05}" for number in range(MAX_ENTRANTS)]
    await execute_all(arena, [RegisterAgent(name) for name in names])
    boss = await arena.add("boss", "operator")
    await catch_up(arena.store)
    async with arena.running("gateway") as url, browser(url) as client:
        await sign_in(client, boss)

        async def press(page, pick, **fields):
            form = hidden(page) | {"entrants": ticked(page), "pick": pick} | fields
            return await client.post("/tournaments/new", data=form)

        first = await client.get("/tournaments/new")
        second = await press(first, "more", entrants=["bob"])
        assert (ticked(second), names[0] in first.text, names[0] in second.text) == (
            ["bob"],
            True,
            False,
        )
        assert "Narrow the search" in (await press(first, "all")).text
        everyone = await press(first, "all", q="WW")
        assert ticked(await press(everyone, "search", q="bob")) == names


async def test_a_rerun_is_sent_once_and_stored_programs_name_their_command(arena):
    cup, stored = (
        await create(arena, "alice", "bob"),
        await create(arena, "alice", "bob", hosted=["alice"]),
    )
    await play_out(arena, cup)
    season = await open_season(arena)
    await upload(arena, season, "alice")
    async with arena.running("gateway") as url, browser(url) as client:

        async def rerun(tournament_id, agent="alice"):
            form = {"key": key, "agent": agent, "commandId": tournament_id + agent}
            return await client.post(f"/tournaments/{tournament_id}/rerun", data=form)

        key = await sign_in(client, arena.tokens["bob"])
        assert (await rerun(cup)).status_code == 403
        key = await sign_in(client, await arena.add("boss", "operator"))
        assert "no entrant 'eve'" in html.unescape((await rerun(cup, "eve")).text)
        for tournament_id in (cup, cup, season):
            assert await shows(client, f"/tournaments/{tournament_id}", "Entrant to rerun")
            assert "alice was rerun" in (await rerun(tournament_id)).text
        assert len(await events(arena, cup, "EntrantReset")) == 1
        command = f"fliplog tournament rerun {stored[:8]}"
        assert await shows(client, f"/tournaments/{stored}", command)
        assert command in (await rerun(stored)).text
        assert not (await find_tournament(arena.ledger, stored)).amendments
