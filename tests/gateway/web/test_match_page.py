"""A match's page and downloads, as the server gives them to each kind of visitor."""

import re
from urllib.parse import unquote

import pytest

from fliplog.audit.verify import verify
from fliplog.domain import instants
from fliplog.domain.clock import Clock
from fliplog.domain.commands import ImportMatch, StartGame
from fliplog.runtime.clock import now
from fliplog.store.queries import heartbeats
from tests.gateway.web.test_pages import browser, shows, sign_in
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.tournaments import create, hold_a_tournament, play_game

WITH_A_SKIP = "d3c3b3b2f5a3a1c1"


def clocks(page):
    """Each figure, by its mark and its label."""
    found = re.findall(r'data-key="([BW])-\w+"[^>]*>(\w+) <span[^>]*>([\d:.]+)<', page)
    return {f"{mark} {label}": figure for mark, label, figure in found}


@pytest.mark.slow
async def test_a_time_out_stops_the_clock_and_is_explained_to_the_loser_and_operators(arena):
    await arena.add("boss", "operator")
    in_bank = await arena.match(clock=Clock(per_move_ms=20_000, initial_ms=300))
    in_move = await arena.match(clock=Clock(per_move_ms=300, initial_ms=20_000))
    await arena.send("alice", in_bank, move(0, 0), command_id="<b>mine")
    async with arena.running() as url, browser(url) as client:
        for match_id, left in ((in_bank, ("0:19.7", "0:00.0")), (in_move, ("0:00.0", "0:19.7"))):
            await until(lambda: arena.result(match_id))  # noqa: B023
            shown = clocks((await client.get(f"/matches/{match_id}")).text)
            assert (shown["B move"], shown["B game"]) == left
        assert (shown["W move"], shown["W game"]) == ("0:00.3", "0:20.0")
        for name, may_see in ((None, False), ("bob", False), ("alice", True), ("boss", True)):
            if name:
                await sign_in(client, arena.tokens[name])
            page = (await client.get(f"/matches/{in_bank}")).text
            for words in (
                " ran out of time at move 1</b>",
                "1 try came in time, but was not accepted",
                "with 300 ms to move",
                "before the deadline, rejected as no_flips",
                "&lt;b&gt;mine",
            ):
                assert (words in page) == may_see, (name, words)
            assert f"/v1/matches/{in_bank}/proof" in page


@both_stores
async def test_a_resignation_leaves_the_clock_as_it_stood_less_any_outage(arena):
    match_id = await arena.match(opening="f5", clock=Clock(initial_ms=60_000))
    began = instants.from_text((await arena.events(match_id))[0]["at"])
    await until(lambda: now() > began + 300)
    await arena.send("alice", match_id, RESIGN)
    spent = instants.from_text((await arena.events(match_id))[-1]["at"]) - began
    async with arena.running("gateway") as url, browser(url) as client:
        left = f"0:{(60_000 - spent) // 100 / 10:04.1f}"
        page = await client.get(f"/matches/{match_id}")
        assert clocks(page.text) == {"B game": "1:00.0", "W game": left}
        await arena.store.write(heartbeats.add_outage, "command", began, began + spent)
        assert clocks((await client.get(f"/matches/{match_id}")).text)["W game"] == "1:00.0"


async def test_only_an_operator_aborts_and_annuls_and_everyone_reads_why(arena):
    going, ended = await arena.match(), await arena.match()
    await arena.send("bob", ended, RESIGN)
    forms = {f"/matches/{going}/abort": "Aborted", f"/matches/{ended}/annul": "Annulled"}
    why = "<i>" + "語" * 497
    async with arena.running("gateway") as url, browser(url) as client:
        for path, done in forms.items():
            page = path.rpartition("/")[0]
            client.cookies.clear()
            assert (await client.post(path, data={"reason": why})).status_code == 401
            key = await sign_in(client, arena.tokens["alice"])
            assert not await shows(client, page, path)
            assert (await client.post(path, data={"key": key, "reason": why})).status_code == 403
            key = await sign_in(client, await arena.add(f"boss{done}", "operator"))
            assert await shows(client, page, path)
            assert (await client.post(path, data={"reason": why})).status_code == 403
            for bad, advice in (
                ("", "`reason` is missing"),
                (" \xa0\u200b", "Give a reason"),
                ("a\0b", "character 2 is U+0000"),
                ("x" * 501, "this has 501"),
            ):
                refused = await client.post(path, data={"key": key, "reason": bad})
                assert refused.is_client_error and advice in refused.text
                assert f'name="reason" value="{bad}"' in refused.text
            form = {"key": key, "reason": why, "commandId": "once"}
            assert (
                await client.post(path.replace(page, "/matches/%00"), data=form)
            ).is_client_error
            for _ in range(2):
                answer = await client.post(path, data=form)
                assert answer.status_code == 200 and 'id="operating"' not in answer.text
            client.cookies.clear()
            text = (await client.get(page)).text
            assert f"<b>{done}</b> by boss{done}" in text and f"&lt;i&gt;{why[3:]}" in text
    assert not (await verify(arena.store, arena.database.identity, going)).faults


async def test_an_abort_over_http_takes_a_reason_or_no_body_and_nothing_else(arena):
    headers = {"Authorization": f"Bearer {await arena.add('boss', 'operator')}"}
    unusable = '{"reason": 5}', '{"reason": "two\\nlines"}', '{"reason": "\\ud800"}', "[]", "now"
    async with arena.running("gateway") as url, browser(url) as client:
        for body, status, kept in (
            ('{"reason": "Wrong room"}', 200, "Wrong room"),
            ("", 200, None),
            *((each, 422, None) for each in unusable),
        ):
            match_id = await arena.match()
            path = f"/v1/matches/{match_id}/abort"
            answer = await client.post(path, content=body, headers=headers)
            assert answer.status_code == status, body
            assert bool(await arena.result(match_id)) == (status == 200)
            assert (await arena.events(match_id))[-1]["data"].get("abortReason") == kept


@pytest.mark.slow
async def test_an_abort_on_the_command_line_takes_a_reason_that_match_show_gives(arena):
    fliplog("match", "abort", match_id := await arena.match(), "--reason", "Wrong room")
    assert re.search("was aborted, by .*: Wrong room", fliplog("match", "show", match_id).out)


async def test_a_second_click_on_another_square_changes_nothing_and_is_no_error(arena):
    path = f"/matches/{await arena.match()}"
    async with arena.running() as url, browser(url) as client:
        await sign_in(client, arena.tokens["alice"])
        board = (await client.get(path)).text.partition('class="board')[2].partition("</form>")[0]
        form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]+)', board))
        assert "commandId" in form
        for square in ("d3", "c4"):
            page = await client.post(f"{path}/actions", data=form | {"square": square})
            assert "d3, Black" in page.text and "c4, empty" in page.text


async def test_a_skip_is_said_also_once_the_opponent_has_moved_again(arena):
    match_id = await arena.match(opening=WITH_A_SKIP)
    path = f"/matches/{match_id}"
    async with arena.running("gateway") as url, browser(url) as client:
        assert await shows(client, path, 'role="status">Black is skipped: no legal move.')
        assert await shows(client, f"{path}?at=7", 'id="skipped" role="status"><')
        await arena.send("bob", match_id, move(2, 4))
        assert await shows(client, path, 'role="status">Black was skipped: no legal move.')
        page = await client.get(f"{path[:-8]}?at=3&as=W")
        assert (page.url.path, page.url.query) == (path, b"at=3&as=W")


async def test_every_download_has_a_safe_name_of_its_own(arena):
    await hold_a_tournament(arena)
    await arena.order(ImportMatch("imported", 'Zoë";/..\\', "語" * 40, "f5"))
    await arena.send("bob", ended := await arena.match(opening="f5"), RESIGN)
    async with arena.running() as url, browser(url) as client:
        cup = (await client.get("/v1/tournaments")).json()["tournaments"][-1]["tournamentId"]
        paths = [f"/v1/tournaments/{cup}{each}" for each in ("/proof", "?format=csv")]
        paths += [f"/v1/leaderboard?format=csv{each}" for each in ("", "&size=6")]
        for query in ("", "search=é", "search=è", "search=%0D%0A" + "x" * 250, "limit=1"):
            paths.append(f"/v1/export?{query}")
        paths += [f"/v1/export?match={ended}&{q}" for q in ("match=imported", "format=csv")]
        paths.append(f"/v1/export?match={ended}&format=svg&at=0")
        for match_id in (ended, "imported"):
            page = (await client.get(f"/matches/{match_id}")).text.replace("&amp;", "&")
            paths += re.findall(r'class="button small" href="(/v1/[^"]+)', page)
        names = {path: (await client.get(path)).headers["content-disposition"] for path in paths}
    assert len(set(names.values())) == len(paths) == 28
    safe = r"""attachment; filename="\w[\w.-]{1,240}"(; filename\*=UTF-8''\w[\w.%-]+)?"""
    assert all(re.fullmatch(safe, name, re.A) for name in names.values())
    assert f"fliplog-Zoë-..--{'語' * 24}-" in unquote(names["/v1/export?match=imported&format=pgn"])
    assert all(cup in names[path] for path in paths[:2])
    assert f'"fliplog-alice-bob-{ended}.pgn"' in names[f"/v1/export?match={ended}&format=pgn"]


async def test_a_walkover_is_not_shown_as_a_win(arena):
    cup = await create(arena, "alice", "bob")
    walkover = (await arena.order(StartGame(cup, 1, "alice", "bob"))).match_id
    played, casual = await play_game(arena, cup, 2, loser="alice"), await arena.match()
    for match_id in (walkover, casual):
        await arena.send("alice", match_id, RESIGN)
    async with arena.running("gateway") as url, browser(url) as client:
        for match_id in (walkover, played, casual):
            page = (await client.get(f"/matches/{match_id}")).text
            assert (">walkover<" in page) == (match_id == walkover)
            assert ("wins by resignation" in page) == (match_id != walkover)
