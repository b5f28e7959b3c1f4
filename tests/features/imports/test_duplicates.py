import pytest

from fliplog.bootstrap import open_database
from fliplog.domain.commands import ImportMatch
from fliplog.features.imports.duplicates import FileDuplicates
from fliplog.features.matches.export import FORMATS, export
from fliplog.protocol.envelope import read_event
from fliplog.records.record import Record
from fliplog.rules import parse_transcript, transcript
from fliplog.runtime.settings import load_settings
from fliplog.store.queries import log
from tests.features.imports.test_import import load
from tests.releases.restoring import RELEASES, restore
from tests.support.arena import RESIGN, Arena, both_stores, move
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


async def note_upgrade(arena, at="9999"):
    await arena.sql(f"INSERT INTO meta VALUES ('upgraded_from_1_0', '{at}')")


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


def read_as_western(text, encoding):
    return text.encode(encoding).decode("cp1252", "replace")


MISREAD = [
    (game("?", "?"), game(date="2019", event="Open", round="2", gameId="7")),
    (game("?", "?", format="transcript"), game(format="transcript")),
    (game("?", "?", format="transcript"), game()),
    (game(read_as_western("高梨悠介", "shift-jis")), game("高梨悠介")),
    (game(event=read_as_western("Plzeň", "cp1250")), game(event="Plzeň")),
    (game(read_as_western("Lévy", "mac-roman")), game("Lévy")),
    (game("Voilà tout"), game(read_as_western("Voilà tout", "utf-8"))),
    (game(date="2019-03"), game(date="2019")),
    (game(date="2019-03-05"), game(date="2019-05-05")),
]
DIFFERENT = [
    (game(), game("Cat")),
    (game(), game("?")),
    (game("Müller"), game("Möller")),
    (game("高梨"), game("末國")),
    (game(), game("高梨")),
    (game("?", "?"), game(format="pgn")),
    (game(date="2019-03"), game(date="2020")),
    (game(date="2019-03-05"), game(date="2019-03-06")),
    (game(gameId="1"), game(gameId="2")),
]


@pytest.mark.parametrize(("then", "today"), MISREAD)
async def test_what_release_1_0_misread_is_known_again_but_only_once(arena, then, today):
    await store(arena, then)
    assert await known(arena, today) == [False]
    await note_upgrade(arena)
    assert await known(arena, today, today) == [True, False]


@pytest.mark.parametrize(("then", "today"), DIFFERENT)
async def test_a_different_game_is_not_taken_for_one_that_1_0_stored(arena, then, today):
    await store(arena, then)
    await note_upgrade(arena)
    assert await known(arena, today) == [False]


async def test_a_game_stored_since_the_upgrade_is_taken_as_it_is(arena):
    await note_upgrade(arena, "2000-01-01T00:00:00.000Z")
    await store(arena, game("?", "?"))
    assert await known(arena, game()) == [False]


async def test_a_record_takes_the_old_game_that_says_most_about_it(arena):
    await store(arena, game("?", "?"), game("Ann", "?"))
    await note_upgrade(arena)
    assert await known(arena, game("Ann"), game("Cat")) == [True, True]


async def test_a_file_of_one_line_reads_the_log_once_and_itself_no_more(arena, monkeypatch):
    await store(arena, game(round="0"))
    asked, query = [], log.beginning_with
    monkeypatch.setattr(log, "beginning_with", lambda *args: asked.append(args) or query(*args))
    duplicates = FileDuplicates(arena.store, lambda: pytest.fail("The file was read again."))
    for number in range(5):
        record = game(round=str(number))
        found = await duplicates.already_stored([(duplicates.match_id(record), record)])
        assert len(found) == (number == 0)
    assert len(asked) == 1


@both_stores
async def test_upgrading_notes_a_time_after_all_that_release_1_0_wrote(database_url):
    restore(RELEASES[0], database_url)
    fliplog("db", "upgrade")
    async with open_database(load_settings()) as database:
        upgraded = await database.store.read(log.upgraded_from_1_0)
        bodies = await Arena(database).sql("SELECT body FROM events")
    assert max(read_event(body).at for (body,) in bodies) < upgraded


@both_stores
async def test_a_new_log_notes_no_upgrade(arena):
    assert await arena.store.read(log.upgraded_from_1_0) == ""


def test_two_exports_of_one_tournament_bring_its_games_once(tmp_path):
    fliplog("tournament", "run", "random", "greedy", "--size", 4, "--name", "Cup")
    elsewhere, counts = {"FLIPLOG_HOME": str(tmp_path)}, []
    for name in ("events", "pgn"):
        fliplog("export", "--all", "--format", name, "-o", file := tmp_path / f"all.{name}")
        counts.append(fliplog("import", file, "--json", env=elsewhere).json()["imported"])
    assert counts == [2, 0]
