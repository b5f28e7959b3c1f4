"""Finding and exporting one tournament's matches."""

import csv
import io

import pytest
from sqlalchemy import text

from fliplog.domain.commands import StartGame
from fliplog.features.matches.export import FORMATS, export
from fliplog.features.matches.queries import MatchFilter
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores
from tests.support.command_line import fliplog
from tests.support.migrations import migrate
from tests.support.over_http import gateway, problem
from tests.support.tournaments import create

NAME = '=Cup <b>"A"]'


async def hold(arena, name=NAME):
    """A tournament's id and that of its one finished match."""
    tournament = await create(arena, "alice", "bob", name=name)
    match = (await arena.order(StartGame(tournament, 1, "alice", "bob"))).match_id
    await arena.send("alice", match, RESIGN)
    await catch_up(arena.store)
    return tournament, match


@both_stores
async def test_the_routes_and_the_page_filter_by_tournament_and_name_it(arena):
    friendly, (_, other) = await arena.match(), await hold(arena, "")
    cup, match = await hold(arena)
    async with gateway(arena) as http:
        [listed] = (await http.get("/v1/matches", tournament=cup[:8].upper())).json()["matches"]
        assert (listed["matchId"], listed["tournamentId"]) == (match, cup)
        assert listed["tournamentName"] == NAME
        assert (await http.get(f"/v1/matches/{friendly}")).json()["tournamentId"] is None
        sheet = await http.get("/v1/export", tournament=cup[:8], format="csv")
        [row] = csv.DictReader(io.StringIO(sheet.text))
        assert (row["matchId"], row["event"]) == (match, f"'{NAME}")
        assert list(row.items())[-1] == ("tournamentId", cup)
        page = (await http.get("/", tournament=cup[:8])).text
        assert [each in page for each in (match, other, friendly)] == [True, False, False]
        assert "=Cup &lt;b&gt;" in page
        assert "Cup <b>" not in page
        for path in ("/v1/matches", "/v1/export", "/v1/agents/alice/stats"):
            refused = await http.get(path, tournament="zzz")
            assert problem(refused) == (422, "malformed")
            assert "No tournament's id begins with 'zzz'" in refused.text
        assert (await http.get("/", tournament="zzz")).status_code == 422


@pytest.mark.slow
async def test_the_commands_filter_by_tournament_and_its_exports_import_as_nothing_new(
    arena, tmp_path
):
    await arena.match()
    cup, match = await hold(arena)
    [_, line] = fliplog("match", "list", "--tournament", cup[:6]).out.splitlines()
    assert line.startswith(match)
    assert line.endswith(f"{NAME} ({cup})")
    assert "No tournament's id" in fliplog("export", "--tournament", "zzz", exits=1).err
    files = []
    for form, named in [
        ("csv", cup),
        ("pgn", f'[TournamentId "{cup}"]'),
        ("ggf", 'EV[=Cup <b>"A"\\]]'),
        ("sgf", 'EV[=Cup <b>"A"\\]]'),
    ]:
        pieces = export(arena.store, FORMATS[form], MatchFilter(tournament=cup))
        files.append(tmp_path / f"cup.{form}")
        files[-1].write_text("".join([piece async for piece in pieces]))
        assert named in files[-1].read_text()
    imported = fliplog("import", *files)
    assert "warning" not in (imported.out + imported.err).lower()
    assert "not read" not in imported.out + imported.err
    assert await arena.sql("SELECT count(*) FROM events WHERE type = 'MatchCreated'") == [(2,)]


@both_stores
async def test_the_upgrade_gives_stored_matches_their_tournaments(arena):
    def back_to_the_older_schema(connection):
        connection.execute(text("DROP INDEX matches_by_tournament"))
        connection.execute(text("ALTER TABLE matches DROP COLUMN tournament_id"))

    friendly = await arena.match()
    cup, match = await hold(arena)
    await arena.store.write(back_to_the_older_schema)
    await arena.store.write(migrate, "0006")
    filled = await arena.sql("SELECT match_id, tournament_id FROM matches")
    assert dict(filled) == {friendly: None, match: cup}
