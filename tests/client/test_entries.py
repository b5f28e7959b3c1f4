"""Entering an open tournament with `run` and with `fliplog submit`."""

import asyncio

import pytest

from fliplog.client import ClientError, run_async
from fliplog.client.entries import enter
from tests.support.command_line import fliplog

pytestmark = pytest.mark.server


def opened(server, name, *terms):
    return fliplog("tournament", "open", name, "--size", 4, *terms, env=server.env).out


async def test_only_a_new_label_declares_a_version_and_the_daily_limit_is_reported(server):
    tournament, (_, way) = opened(server, "Labels", "--entries-per-day", 2), server.agent()
    page = f"{server.url}/tournaments/{tournament}"
    for named, label in [
        (tournament, None),
        ("Labels", None),
        (page, "b"),
        (page, "b"),
        (page, None),
    ]:
        await enter(named, label, **way)
    entries = server.ask(f"tournaments/{tournament}/entries")["entries"]
    assert [entry["label"] for entry in entries] == [None, "b"]
    with pytest.raises(ClientError) as refusal:
        await enter(tournament, "c", **way)
    assert refusal.value.code == "too_many_entries"


@pytest.mark.slow
async def test_an_absent_agent_holds_up_no_one_and_leaving_loses_no_game(server):
    tournament = opened(server, "Absence")
    absent, leaver, stayer = (server.agent()[1] for _ in range(3))

    def play(way, games=None):
        return run_async(lambda v: v.valid_moves[0], tournament=tournament, games=games, **way)

    def report():
        return server.ask(f"tournaments/{tournament}")

    await enter(tournament, None, **absent)
    async with asyncio.timeout(60), asyncio.TaskGroup() as group:
        results = asyncio.Queue()
        staying = group.create_task(play(stayer | {"on_result": results.put_nowait}))
        await play(leaver, games=1)
        await results.get()
        assert (await results.get()).reason == "timeout"
        back = group.create_task(play(leaver))
        while (await asyncio.to_thread(report))["played"] < 2:
            await asyncio.sleep(0.1)
        staying.cancel()
        back.cancel()
    assert [row["forfeits"] for row in report()["standings"]] == [0, 0, 0]


@pytest.mark.slow
def test_submit_prints_the_report_of_a_folder_and_fails_with_a_broken_file(server, tmp_path):
    tournament, (_, way) = opened(server, "Uploads"), server.agent()
    env = {"FLIPLOG_URL": way["url"], "FLIPLOG_TOKEN": way["token"]}
    (folder := tmp_path / "mine").mkdir()
    (folder / "bot.py").write_text("def choose(view):\n    return view.valid_moves[0]\n")
    (broken := tmp_path / "bad.c").write_text("int makeMove( {")
    entry = fliplog("submit", "Uploads", folder, "--json", "--label", "one", env=env).json()
    assert (entry["status"], entry["file"], entry["label"]) == ("current", "mine.zip", "one")
    assert "Version 1 plays." in fliplog("submit", tournament[:6], broken, env=env, exits=1).out
