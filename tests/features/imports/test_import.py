import asyncio
import struct

import pytest

from fliplog.domain.commands import ImportMatch
from fliplog.domain.events import Start
from fliplog.features.imports.importing import BATCH_SIZE, Importer
from fliplog.projections.follow import catch_up
from fliplog.records.reading.errors import MAX_BAD_IN_A_ROW
from tests.support.arena import both_stores
from tests.support.command_line import fliplog
from tests.support.outside import archive_score, data_path


async def load(arena, *paths, dry_run=False):
    importer = Importer(arena.another_ledger(), "@cli:op", dry_run)
    for path in paths:
        async for _ in importer.load(path):
            pass
    tally = importer.tally
    return tally.imported, tally.duplicates, tally.rejected


def pgn(black, white, moves, event="Open"):
    return f'[Event "{event}"]\n[Black "{black}"]\n[White "{white}"]\n\n{moves}\n\n'


@pytest.mark.slow
@both_stores
@pytest.mark.outside_data("wthor")
async def test_some_years_of_the_archive_import_with_every_score_agreeing(arena):
    years = [data_path("wthor", f"WTH_{year}.wtb") for year in range(1977, 1981)]
    games = sum((path.stat().st_size - 16) // 68 for path in years)
    assert await load(arena, *years) == (games, 0, 0)
    assert await load(arena, *years) == (0, games, 0)
    await catch_up(arena.store)
    finished = await arena.sql("SELECT match_id FROM matches WHERE reason = 'completed'")
    assert len(finished) > 0.8 * games
    for stream in (await arena.ledger.streams.fresh([match for (match,) in finished])).values():
        counts, details = stream.state.piece_counts, stream.state.setup.origin.details
        assert archive_score(counts["B"], counts["W"]) == int(details["score"])


@pytest.mark.slow
@pytest.mark.outside_data("wthor", "wthor-older-edition")
async def test_a_later_edition_adds_only_its_new_games(arena):
    older, later = (
        data_path(folder, "WTH_2011.wtb") for folder in ("wthor-older-edition", "wthor")
    )
    old, new = (
        [m for (m,) in struct.iter_unpack("8x60s", p.read_bytes()[16:])] for p in (older, later)
    )
    added = len(set(new) - set(old))
    await load(arena, older)
    assert await load(arena, later) == (added, len(new) - added, 0)


async def test_different_games_with_the_same_moves_are_all_kept(arena, tmp_path):
    files = {
        "one.pgn": pgn("Ann", "Ben", "1. f5 d6") * 2,
        "two.pgn": pgn("Ann", "Cat", "1. f5 d6") + pgn("Ann", "Ben", "1. f5 d6", "Cup"),
    }
    paths = [tmp_path / name for name in files]
    for path in paths:
        path.write_text(files[path.name])
    assert await load(arena, *paths, *paths, dry_run=True) == (4, 4, 0)
    racing = await asyncio.gather(load(arena, *paths), load(arena, *paths))
    assert [sum(counts) for counts in zip(*racing, strict=True)] == [4, 4, 0]


async def test_bad_games_are_reported_in_order_and_nothing_is_stored_after_too_many(
    arena, tmp_path
):
    path = tmp_path / "games.txt"
    path.write_text("f5d6\n" * BATCH_SIZE + "f5a1\n" * MAX_BAD_IN_A_ROW + "f5f6\n" * BATCH_SIZE)
    importer = Importer(arena.ledger, "@cli:op")
    await importer.load_all([path], lambda _: None)
    *bad, rest = importer.tally.problems
    lines = [int(each.place.split()[-1]) for each in bad]
    assert lines == list(range(BATCH_SIZE + 1, BATCH_SIZE + MAX_BAD_IN_A_ROW + 1))
    assert "the rest is not read" in rest.problem
    [(stored,)] = await arena.sql("SELECT count(*) FROM events WHERE type = 'MatchCreated'")
    assert stored == importer.tally.imported == BATCH_SIZE


async def test_an_imported_name_cannot_pass_for_an_agent(arena):
    game = ImportMatch("imported", "alice", "bob", "f5", reason="resignation", winner="B")
    assert (await arena.attempt("alice", game)).code == "forbidden"
    result = (await arena.order(game)).result
    assert (result.winner, result.winner_mark, result.reason) == (None, "B", "resignation")
    assert (await arena.send("alice", "imported", {"type": "resign"})).code == "not_a_player"


async def test_a_set_up_position_may_begin_with_a_skip(arena):
    start = Start(("BW..", "....", "....", "...."), "W")
    await arena.order(ImportMatch("setup", "?", "?", "c1", 4, start))
    types = [event["type"] for event in await arena.events("setup")]
    assert types == ["MatchCreated", "TurnSkipped", "DiscPlaced", "MatchEnded"]


def test_a_bad_game_is_named_and_the_rest_load(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5d6c3\nf5d6a1\nf5f6\n")
    done = fliplog("import", path, tmp_path / "absent.pgn", "--json", exits=1)
    report = done.json()
    bad, absent = report.pop("problems")
    assert report == {"imported": 2, "duplicates": 0, "rejected": 2, "warnings": []}
    assert (bad["file"], "line 2" in bad["place"]) == (str(path), True)
    assert bad["problem"].startswith("move 3, a1, is illegal for Black")
    assert "absent.pgn" in absent["file"]
    assert [m["result"]["reason"] for m in fliplog("match", "list", "--json").json()] == [
        "unfinished"
    ] * 2
