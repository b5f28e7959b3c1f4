import csv
import json

import pytest

from fliplog.cli.operate.audit import commands
from fliplog.domain.clock import Clock
from fliplog.domain.commands import AnnulMatch, RegisterAgent
from fliplog.features.command_history.queries import HistoryFilter
from fliplog.ledger.execute import trusted
from tests.support.arena import both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem


@pytest.mark.server
@pytest.mark.slow
async def test_match_show_explains_a_time_out_and_an_annulment(arena):
    match = await arena.match(clock=Clock(per_move_ms=300))
    async with gateway(arena, "projector") as http:
        await until(lambda: arena.result(match))
        await http.act("alice", match, b"\x1b[2J not JSON")
        await http.act("alice", match, move(2, 3))
        await until(lambda: arena.sql("SELECT * FROM refusals"))
        assert "timeout" not in (await http.get(f"/v1/matches/{match}")).json()
    await arena.order(AnnulMatch("The switch failed"), match)
    shown = fliplog("match", "show", match, "--json").json()
    [late], [refused] = shown["timeout"]["commands"], shown["timeout"]["refusals"]
    assert (late["code"], refused["code"]) == ("match_over", "malformed") and late["lateMs"] > 0
    text = fliplog("match", "show", match).out
    assert "offered, with 300 ms to move" in text and "\x1b" not in text
    assert f"{late['enteredAt']}  {late['lateMs']} ms late, rejected as match_over" in text
    assert f"by @cli:test at {shown['annulment']['at']}: The switch failed" in text
    assert "1 of 1" in fliplog("audit", "commands", "--refused", "--agent", "alice").out


@both_stores
async def test_commands_are_filtered_and_paged_without_loss(arena, capsys):
    match = await arena.match()
    for at, agent in ((1000, "alice"), (1000, "bob"), (1000, "alice"), (2000, "alice")):
        await arena.send(agent, match, move(0, 0), at=at)
    await arena.send("alice", match, move(2, 3), at=3000)

    async def listed(limit=None, **wanted):
        await commands.print_history(arena.store, HistoryFilter(**wanted), limit, False, "json")
        return [json.loads(line)["commandId"] for line in capsys.readouterr().out.splitlines()]

    assert await listed(status="rejected") == ["c1", "c3", "c2", "c4"]
    assert await listed(3, match_id=match, agent="ALICE") == ["c1", "c3", "c4"]
    assert await listed(code="not_your_turn") == ["c2"]
    assert await listed(since=2000, until=3000) == ["c4"]
    assert len(await listed(agent="@cli:test", status="accepted")) == 3

    # More than a page, all at one instant.
    many = [trusted("@cli:bulk", RegisterAgent("alice"), 5000) for _ in range(commands.PAGE + 2)]
    await arena.ledger.execute(many)
    ids = await listed(agent="@cli:bulk")
    assert len(set(ids)) == len(ids) == len(many)
    assert await listed(commands.PAGE + 1, agent="@cli:bulk") == ids[:-1]


async def test_commands_stay_text_in_a_spreadsheet_and_bad_options_are_named(arena):
    match = await arena.match()
    await arena.send("alice", match, move(0, 0), command_id="=1+1")
    listed = fliplog("audit", "commands", "--match", match[:6], "--status", "rejected", "--csv")
    [row] = csv.DictReader(listed.out.splitlines())
    assert (row["commandId"], json.loads(row["sent"])["action"]) == ("'=1+1", move(0, 0))
    assert "2026-03-01" in fliplog("audit", "commands", "--since", "noon", exits=2).err


@pytest.mark.server
@both_stores
async def test_only_operators_read_commands_abort_and_annul_over_http(arena):
    await arena.add("olga", "operator")
    match = await arena.match()
    abort, annul, why = f"/v1/matches/{match}/abort", f"/v1/matches/{match}/annul", {"reason": "x"}
    async with gateway(arena) as http:
        for agent, status in (("alice", 403), (None, 401)):
            answers = [await http.get(path, agent) for path in ("/v1/commands", "/v1/refusals")]
            answers += [await http.post(path, agent, why) for path in (abort, annul)]
            assert [problem(answer)[0] for answer in answers] == [status] * 4
        assert problem(await http.post(annul, "olga", why)) == (409, "match_in_play")
        assert (await http.post(abort, "olga")).json()["result"]["reason"] == "aborted"
        assert (await http.post(annul, "olga", why)).status_code == 200
        first = (await http.get("/v1/commands", "olga", agent="olga", limit=2)).json()
        rest = (await http.get("/v1/commands", "olga", agent="olga", after=first["next"])).json()
        codes = [each["code"] for each in first["commands"] + rest["commands"]]
        assert (codes, rest["next"]) == (["match_in_play", None, None], None)
        for bad in ({"after": "é"}, {"after": "W10"}, {"since": "noon"}, {"status": "lost"}):
            assert problem(await http.get("/v1/commands", "olga", **bad)) == (422, "malformed")
        await until(lambda: arena.sql("SELECT * FROM refusals WHERE number = 2 AND agent_id > ''"))
        page = (await http.get("/v1/refusals", "olga", agent="alice", match=match, limit=1)).json()
        page = (await http.get("/v1/refusals", "olga", agent="alice", after=page["next"])).json()
        assert [(r["code"], r["number"], r["count"]) for r in page["refusals"]] == [
            ("forbidden", 2, 2)
        ]
    assert [event["actor"] for event in await arena.events(match)][1:] == ["olga", "olga"]
