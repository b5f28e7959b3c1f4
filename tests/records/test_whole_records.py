"""A record is stored whole or not at all, and a refusal names its cause."""

import pytest

from fliplog.domain.commands import AnnulMatch, ImportMatch
from fliplog.projections.follow import catch_up
from fliplog.records.reading import RecordError, read_records
from fliplog.rules import transcript
from tests.features.matches.test_export import exported
from tests.records.test_files import load
from tests.records.test_reading import created, ended, placed, wthor
from tests.support.arena import RESIGN, both_stores
from tests.support.command_line import fliplog

GAME = "e6f4e3f6g5d6e7f5c5"
NAMES = '[Black "Ann"]\n[White "Bo"]\n'


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "games"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def read(path):
    """A file's games, and its problems."""
    found, problems = [], []
    try:
        found.extend(read_records(path))
    except RecordError as error:
        problems.append(str(error))
    problems += [each.problem for each in found if each.problem]
    return [each.record for each in found if each.record], problems


HALF_UNDERSTOOD = {
    "quotes": ('black,event,moves\nAnn,"Cup,f5d6\nCy,Cup,f5f6\nEd,Cup",f5f4\n', "mark on line 2"),
    "padded quotes": ('moves; event\nf5d6; "Cup\nf5f6; Cup"\n', "mark on line 2"),
    "columns": ("Player 1,Player 2,moves\nAnn,Bo,f5\n", "'Player 1' and column 'Player 2'"),
    "tag among tags": (f'{NAMES}[Round 2]\n[Site "x"]\n\n1. f5 *', "'[Round 2]' on line 3"),
    "first tag": ('[Black Ann]\n[White "Bo"]\n\n1. f5 *', "'[Black Ann]' on line 1"),
    "tags run together": ('[Black "Ann] [White "Bo"]\n1. f5 *', "is not closed"),
    "tag twice": (f'{NAMES}[Black "Cy"]\n\n1. f5 *', "given again on line 3"),
    "words among tags": (f'{NAMES}oops\n[Site "x"]\n\n1. f5 *', "'oops"),
    "only tags": (NAMES, "tags but no moves"),
    "wrapped": ("e6f4e3f6g5\nd6e7f5c5\n", "go on at line 2"),
    "wrapped twice": ("Black: Ann\ne6f4e3\n\nf6g5d6\n\ne7f5c5\n", "go on at line 4"),
    "wrapped, mistyped": ("e6f4e3f6g5\nd6e7xxf5c5\n", "go on at line 2"),
    "wrapped on 6x6": ("6x6 e4c5b6f4\nb3d2e1a3\n", "go on at line 2"),
    "wrapped row": ("black,white,moves\nAnn,Bo,e6f4e3f6g5\nd6e7f5c5\n", "go on at line 3"),
    "tag among moves": (f'{NAMES}1. e6 f4 2. e3 f6\n[Site "x"]\n3. g5 d6 *', "go on at line 4"),
    "bracket": ("(;GM[Othello]PB[Ann PW[Bo]B[f5];)", "'PB[Ann PW[Bo' is not closed"),
    "comment's bracket": ("(;GM[2];B[f5]C[good;W[d6])", "is not closed"),
    "early parenthesis": ("(;GM[2];B[f5])\n;W[d6])", "closing parenthesis, on line 2"),
    "remark": ("(;GM[2];B[f5] (good) ;W[d6])", "goes on after parentheses"),
    "pairing": ("Club night\nAnn Example vs Bo Sample\nf5d6\n", "on line 2, may name its players"),
    "players": ("Player 1: Ann\nPlayer 2: Bo\nf5d6\n", "may name its players"),
    "names between": ("f5\nBlack: Ann\ne6\n", "on line 2, may name its players"),
    "result": (f'{NAMES}[Result "gewonnen"]\nf5', "'gewonnen' cannot be read"),
    "winner": ("black,white,winner,moves\nAnn,Bo,Anne,f5\n", "'Anne' cannot be read"),
    "name or colour": ("black,white,winner,moves\nA,B,B,f5\n", "'B' cannot be read"),
    "two results": (f'{NAMES}[Result "1-0"]\nf5 0-1', "'1-0' and '0-1' disagree"),
    "long event": (f'[Event "{"x" * 1001}"]\nf5', "event is longer than 1,000"),
    "annulled": ("moves,annulled\nf5,WAHR\n", "write true or false"),
    "last event": (created("m") + placed("m", 2, "B", 4, 5) + ended("m", 3)[:40], "has no end"),
}


@pytest.mark.parametrize("kind", HALF_UNDERSTOOD)
def test_a_record_that_is_half_understood_gives_no_game(saved, kind):
    text, cause = HALF_UNDERSTOOD[kind]
    games, problems = read(saved(text))
    assert games == []
    assert any(cause in problem for problem in problems), problems


@pytest.mark.parametrize("between", ["[]", "[ ]", "{a remark}", "; a remark", "{on\ne6 lines}"])
def test_an_empty_tag_or_a_comment_does_not_part_a_game(saved, between):
    [game], problems = read(saved(f'{NAMES}{between}\n[Round "2"]\n\n{GAME}'))
    assert (game.black, game.details["round"], transcript(game.moves)) == ("Ann", "2", GAME)
    assert problems == []


def test_openings_that_could_follow_each_other_are_games_of_their_own(saved):
    games, problems = read(saved("f5d6\nc4\nf5f6\ne6f4\n"))
    assert (len(games), problems) == (4, [])


@pytest.mark.parametrize(
    ("content", "reason", "winner"),
    [
        (f'{NAMES}[Result "1-0"]\n1. f5 d6 1-0', "unfinished", "B"),
        (f'{NAMES}[Result "*"]\n1. f5 d6 0-1', "unfinished", "W"),
        (f'{NAMES}[Result "1/2-1/2"]\n1. f5 d6', "agreement", None),
        (f'{NAMES}[Termination "Bo resigned"]\n1. f5 d6', "resignation", "B"),
        ("(;GM[Othello]RE[-12]B[f5];)", "unfinished", "W"),
        ("(;GM[2]PB[w]PW[b]RE[B+];B[f5])", "unfinished", "B"),
        ("black,white,winner,moves\nAnn,Nan,nan,f5", "unfinished", "W"),
        ("black,white,winnerMark,moves\nA,B,B,f5", "unfinished", "B"),
        ("result,moves\nWhite wins on time,f5", "timeout", "W"),
        ("Black: Ann\nWinner: Ann\nf5d6", "unfinished", "B"),
        ("f5d6c3 20-44", "unfinished", "W"),
        ("f5d6c3 5-2", "unfinished", None),
        (wthor([56, 64]), "unfinished", "B"),
    ],
)
def test_a_game_that_stops_early_keeps_its_stated_winner(saved, content, reason, winner):
    [game], _ = read(saved(content))
    assert (game.reason, game.winner) == (reason, winner)


def test_a_stated_winner_is_stored_shown_exported_and_verified(saved):
    fliplog("import", saved(f'{NAMES}[Result "1-0"]\n\n1. f5 d6 2. c3 1-0'))
    [match] = fliplog("match", "list", "--result", "black", "--json").json()
    assert "Ann (Black) wins" in fliplog("match", "show", match["matchId"]).out
    assert '[Result "1-0"]' in fliplog("export", "--all", "--format", "pgn").out
    fliplog("audit", "verify")


async def test_a_winner_that_the_moves_contradict_is_refused(arena, saved):
    tally = await load(arena, saved(f'{NAMES}{GAME} 0-1\n{NAMES}[Result "won"]\n{GAME}'))
    assert (tally.imported, tally.rejected) == (1, 1)
    assert "win for White, but its moves end Black 13, White 0" in tally.problems[0].problem


@pytest.mark.parametrize(
    ("other", "date"), [("25/03/2025", "2025-03-04"), ("03/25/2025", "2025-04-03")]
)
@pytest.mark.parametrize(
    "form", ["date,moves\n{},f5\n", '[Date "{}"]\nf5 *\n', "(;GM[2]DT[{}];B[f5])", "Date: {}\nf5\n"]
)
def test_a_files_other_dates_settle_the_order_of_day_and_month(saved, form, other, date):
    games, _ = read(saved(form.format("04/03/2025") * 60 + form.format(other)))
    assert [game.details["date"] for game in games] == [date] * 60 + ["2025-03-25"]


@pytest.mark.parametrize("others", ["", "25/03/2025,f5\n03/25/2025,f5\n"])
def test_an_ambiguous_date_is_refused_until_its_order_is_given(saved, others):
    path = saved(f"date,moves\n04/03/2025,e6\n{others}")
    assert "line 2: the date '04/03/2025' is ambiguous" in fliplog("import", path, exits=1).err
    assert fliplog("import", path, "--date-order", "mdy", "--json").json()["imported"] == 1
    assert "2025-04-03" in [each["date"] for each in fliplog("match", "list", "--json").json()]


@pytest.mark.parametrize("others", ["", "25/03/2025,f5\n"])
async def test_a_game_that_was_stored_with_only_its_year_is_found_again(arena, saved, others):
    await load(arena, saved("date,moves\n2025,e6\n"))
    tally = await load(arena, saved(f"date,moves\n04/03/2025,e6\n{others}"))
    assert (tally.duplicates, tally.rejected) == (1, 0)


async def test_a_date_that_is_not_read_in_full_gets_a_warning_and_still_finds_its_game(
    arena, saved
):
    await load(arena, saved("date,moves\n2019-05-03,e6\n"))
    tally = await load(arena, saved("date,moves\n3-5 May 2019,e6\n2019,e6\n"))
    assert (tally.duplicates, tally.imported) == (1, 1)
    assert "'3-5 May 2019' is not read in full" in tally.warnings[0].problem


@pytest.mark.parametrize("name", ["events", "csv", "pgn", "ggf", "sgf", "transcript"])
async def test_an_annulled_game_has_no_plain_result_and_imports_as_annulled(
    arena, saved, tmp_path, name
):
    await arena.order(ImportMatch("whole", "Ann", "Bo", GAME))
    await arena.order(ImportMatch("early", "Cy", "Di", "f5", reason="timeout", winner="W"))
    elsewhere = {
        "FLIPLOG_HOME": str(tmp_path / "elsewhere"),
        "FLIPLOG_DATABASE_URL": "",
        "FLIPLOG_SECRET": "",
    }
    fliplog("import", saved(await exported(arena, name, ["early"])), env=elsewhere)
    for match_id in ("whole", "early"):
        await arena.order(AnnulMatch("A wrong pairing"), match_id)
    text = await exported(arena, name, ["whole", "early"])
    assert not any(plain in text for plain in ('[Result "64', '[Result "0', "RE[+", "RE[B", "RE[W"))
    fliplog("import", saved(text), env=elsewhere)
    matches = fliplog("match", "list", "--json", env=elsewhere).json()
    assert [match["annulled"] for match in matches] == [True, True]
    assert name == "transcript" or {m["result"]["winnerMark"] for m in matches} == {"B", "W"}
    fliplog("audit", "verify", env=elsewhere)


@both_stores
async def test_a_file_annuls_its_own_games_and_no_match_that_was_played_here(arena, saved):
    played = await arena.match(opening="f5")
    await arena.send("bob", played, RESIGN)
    text = (await exported(arena, "csv", [played])).replace(",false,", ",true,")
    for _ in range(2):
        tally = await load(arena, saved(text + text.replace("alice", "Cy")))
        assert (tally.rejected, tally.warnings) == (0, [])
    await catch_up(arena.store)
    assert await arena.sql("SELECT black FROM matches WHERE annulled") == [("imported:Cy",)]


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("f5d6", "f5d6c3zz"),
        ("f5d6", "not a game"),
        ("f5d6", "INFO: not a game"),
        ("moves\nf5d6", "not a game"),
        (f"{NAMES}f5 *", "not a game"),
        ("(;GM[2];B[f5])", "not a game"),
        (created("m") + ended("m", 2), "not a game"),
    ],
    ids=range(7),
)
async def test_a_file_that_turns_bad_is_given_up_and_says_so(arena, saved, good, bad):
    tally = await load(arena, saved(f"{good}\n" + f"{bad}\n" * 40_000))
    assert tally.imported == 1 and 1 <= tally.rejected <= 1050
    assert "the rest is not read" in tally.problems[-1].problem
