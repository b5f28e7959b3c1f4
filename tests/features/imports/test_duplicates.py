from types import SimpleNamespace

import pytest

from fliplog.domain.commands import ImportMatch
from fliplog.features.imports.duplicates import FileDuplicates
from fliplog.features.matches.export import FORMATS, export
from fliplog.records.record import Record
from fliplog.rules import parse_transcript, transcript
from tests.features.imports.test_import import load
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog

WITH_IDENTITY = ("events", "csv", "pgn", "ggf", "sgf")


def game(black="Ann", white="Ben", moves="f5d6", **details):
    squares = tuple(parse_transcript(moves))
    return Record(black, white, squares, details={"format": "csv", **details})


async def known(arena, *records):
    """For each record of a file, whether the log has it."""
    duplicates = FileDuplicates(arena.store, lambda: records)
    games = [(duplicates.match_id(record), record) for record in records]
    return [bool(await duplicates.already_stored([each])) for each in games]


async def store(arena, *records):
    ids = FileDuplicates(arena.store, lambda: records)
    match_ids = [ids.match_id(record) for record in records]
    for match_id, r in zip(match_ids, records, strict=True):
        moves = transcript(r.moves)
        await arena.order(ImportMatch(match_id, r.black, r.white, moves, details=r.details))
    return match_ids


async def exported(arena, folder, match_ids):
    for name in WITH_IDENTITY:
        text = "".join([part async for part in export(arena.store, FORMATS[name], match_ids)])
        (folder / f"export.{FORMATS[name].suffix}").write_bytes(text.encode())
    return sorted(folder.glob("export.*"))


@both_stores
async def test_the_arenas_own_export_adds_nothing_even_if_made_during_play(arena, tmp_path):
    in_play, ended = await arena.match(opening="f5d6"), await arena.match(opening="f5")
    await arena.send("alice", ended, RESIGN)
    imported = await store(
        arena,
        game("Ann\nLee", " Ben ", event="Spring\r\nOpen", round="3.0", gameId="17.0"),
        game("=Ann", "?"),
        game("=Ann", "?"),
    )
    paths = await exported(arena, tmp_path, [in_play, ended, *imported])
    turn = (await arena.state(in_play)).turn_number
    assert (await arena.send("alice", in_play, move(2, 2), turn)).code is None
    for path in paths:
        assert await load(arena, path) == (0, 5, 0), path.name


async def test_a_record_that_only_borrows_a_matchs_id_is_kept(arena):
    played = await arena.match(opening="f5d6")
    assert await known(
        arena,
        game("alice", "bob", gameId=played),
        game("bob", "alice", gameId=played),
        game("alice", "bob", "f5f6", gameId=played),
        game("alice", "bob", "f5d6c3", gameId=played),
        game("alice", "bob", gameId="another"),
        game("?", "?", format="transcript"),
    ) == [True, False, False, False, False, False]


async def test_a_stored_game_stands_for_one_record_and_first_for_its_twin(arena):
    await store(arena, game("Ann Lee"))
    assert await known(arena, game("Ann  Lee"), game("Ann\tLee")) == [True, False]
    assert await known(arena, game("Ann  Lee"), game("Ann Lee")) == [False, True]


DIFFERENT = [
    (game(), game("Cat")),
    (game(), game("?")),
    (game("Müller"), game("Möller")),
    (game("高梨"), game("末國")),
    (game(), game("高梨")),
    (game("?", "?"), game()),
    (game(date="2019-03"), game(date="2020")),
    (game(date="2019-03-05"), game(date="2019-03-06")),
    (game(gameId="1"), game(gameId="2")),
]


@pytest.mark.parametrize(("stored", "other"), DIFFERENT)
async def test_a_game_with_other_players_or_details_is_no_duplicate(arena, stored, other):
    await store(arena, stored)
    assert await known(arena, other) == [False]


async def test_many_games_with_the_same_moves_are_fetched_only_for_the_first_batch(arena, tmp_path):
    rows = "".join(f"Ann,Ben,{number},f5d6\n" for number in range(1000))
    (path := tmp_path / "games.csv").write_text(f"black,white,round,moves\n{rows}")
    await load(arena, path)
    fetched = []

    async def read(*query):
        fetched.extend(rows := await arena.store.read(*query))
        return rows

    store = SimpleNamespace(read=read)
    duplicates = FileDuplicates(store, lambda: pytest.fail("The file was read again."))
    for number in range(50):
        record = game(round=f"new {number}")
        assert not await duplicates.already_stored([(duplicates.match_id(record), record)])
    assert len(fetched) == 1000


def test_two_exports_of_one_tournament_bring_its_games_once(tmp_path):
    fliplog("tournament", "run", "random", "greedy", "--size", 4, "--name", "Cup")
    elsewhere, counts = {"FLIPLOG_HOME": str(tmp_path)}, []
    for name in ("events", "pgn"):
        fliplog("export", "--all", "--format", name, "-o", file := tmp_path / f"all.{name}")
        counts.append(fliplog("import", file, "--json", env=elsewhere).json()["imported"])
    assert counts == [2, 0]
