"""Export, read back by our own importer and by other programs."""

import io
import random
import re
from xml.etree import ElementTree

import httpx
import pandas
import pytest

from fliplog.domain.commands import AnnulMatch, ImportMatch
from fliplog.domain.events import Start
from fliplog.errors import NewerEventError
from fliplog.features.matches import export as exporting
from fliplog.features.matches import search as match_search
from fliplog.features.matches.queries import MatchFilter
from fliplog.ledger.execute import trusted
from fliplog.projections.follow import catch_up
from fliplog.protocol.envelope import UnreadableEventError
from fliplog.records.reading import read_records
from fliplog.records.writing.game import game_of
from fliplog.rules import Board, other, transcript
from fliplog.runtime.clock import now
from fliplog.store.queries import log
from tests.support.arena import RESIGN, both_stores
from tests.support.command_line import fliplog, on_terminal

NAMES = ["=1+1", "'quoted", 'a "b" \\', "x];)(;PB[y", "<b>&amp;", "Zoë, 村上; {z}", "@\x1b[2J\x9b!"]
DETAILS = {"event": 'Cup ] "A"', "site": "Paris", "round": "3", "date": "1997-05-02", "gameId": "7"}
SET_UP = Start(("......", "..B...", "..BB..", "..BW..", "......", "......"), "W")
BLACK_IS_SKIPPED = Start(("WB..", "....", "....", "...."), "B")
ENDINGS = [
    ("resignation", "B"),
    ("timeout", "W"),
    ("forfeit", "B"),
    ("agreement", None),
    ("agreement", "W"),
    ("aborted", None),
    ("unfinished", None),
]


def random_moves(seed, size=8, start=None):
    board = Board.from_rows(start.board) if start else Board.start(size)
    mover = board.next_to_move(other(start.to_move) if start else "W")
    chance, moves = random.Random(seed), []
    while mover:
        moves.append(chance.choice(board.legal_moves(mover)))
        board = board.play(mover, moves[-1])
        mover = board.next_to_move(mover)
    return transcript(moves)


def varied_games():
    boards = [(8, None), (12, None), (6, SET_UP), (4, BLACK_IS_SKIPPED), *[(4, None)] * 12]
    for n, (size, start) in enumerate(boards):
        details = [DETAILS, {"date": "1977"}, {}][n % 3]
        moves = random_moves(n, size, start)
        yield ImportMatch(f"a{n:019}", "Ann", "Bo", moves, size, start, details=details)
    for n, (name, (reason, winner)) in enumerate(zip(NAMES, ENDINGS, strict=True)):
        moves = "f5d6c3"[: n % 4 * 2]
        yield ImportMatch(f"b{n:019}", name, NAMES[n - 1], moves, reason=reason, winner=winner)


@pytest.fixture
async def games(arena):
    """Imported games, newest first."""
    made = {game.match_id: game for game in varied_games()}
    for game in made.values():
        await arena.order(game)
    await catch_up(arena.store)
    pages = match_search.pages(arena.store, MatchFilter(), None)
    return [made[match.match_id] async for page in pages for match in page]


async def exported(arena, name, chosen=None, at=None, **options):
    form = exporting.FORMATS[name]
    pieces = exporting.export(arena.store, form, chosen or MatchFilter(), at, **options)
    return "".join([piece async for piece in pieces])


async def test_export_then_import_gives_the_same_games_in_every_format(arena, games, tmp_path):
    assert '"TurnSkipped"' in await exported(arena, "events")
    for name in ("events", "csv", "pgn", "ggf", "sgf", "transcript"):
        path = tmp_path / "games"
        path.write_bytes((await exported(arena, name)).encode())
        for game, found in zip(games, read_records(path), strict=True):
            read = found.record
            assert read, (name, found)
            played = (transcript(read.moves), read.size, read.start)
            assert played == (game.moves, game.size, game.start), name
            if name == "transcript":
                continue
            assert (read.black, read.white) == (game.black, game.white), name
            assert {k: v for k, v in read.details.items() if k in DETAILS} == game.details, name
            if game.match_id.startswith("b"):
                assert (read.reason, read.winner) == (game.reason, game.winner), name


@both_stores
async def test_every_match_is_exported_once_as_its_stored_bytes(arena, games):
    more = [ImportMatch(f"c{n:019}", "Cy", "Di", "f5") for n in range(match_search.PAGE_SIZE)]
    await arena.ledger.execute([trusted("@cli:op", game, now()) for game in more])
    await catch_up(arena.store)
    ids = [game.match_id for game in (*reversed(more), *games)]
    stored = [body for each in ids for _, body in await arena.store.streams({each: 1})]
    for ahead in (0, 3):
        assert await exported(arena, "events", reads_ahead=ahead) == "\n".join(stored) + "\n"
    assert (await exported(arena, "csv")).count("matchId") == 1


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (rb'"row":4', rb'"row":"4"', UnreadableEventError),
        (rb'(?m)^.*"version":2,.*$', b"", UnreadableEventError),
        (rb'"DiscPlaced","schema":1', rb'"DiscPlaced","schema":2', NewerEventError),
        (rb'"DiscPlaced"', rb'"DiscMoved"', NewerEventError),
    ],
)
async def test_no_game_is_made_of_events_that_are_damaged_or_newer(arena, old, new, error):
    match_id = await arena.match(opening="f5d6")
    lines = (await arena.store.read(log.lines_of, [match_id]))[match_id]
    assert game_of(lines).moves == "f5d6"
    with pytest.raises(error):
        game_of(re.sub(old, new, lines))


async def test_pandas_reads_both_tables_and_no_name_is_a_formula(arena, games):
    await arena.order(AnnulMatch("a test"), games[0].match_id)
    matches = pandas.read_csv(io.StringIO(await exported(arena, "csv")), index_col="matchId")
    moves = pandas.read_csv(io.StringIO(await exported(arena, "moves-csv")))
    assert list(matches.index) == [game.match_id for game in games]
    assert matches.annulled.sum() == 1
    assert {"'=1+1", "''quoted", NAMES[5]} <= set(matches.black)
    last, discs = moves.groupby("matchId").last(), ["blackDiscs", "whiteDiscs"]
    assert last[discs].equals(matches.loc[last.index, discs])


async def test_a_picture_is_xml_with_the_discs_of_that_moment(arena, games):
    for game in games:
        picture = ElementTree.fromstring(await exported(arena, "svg", [game.match_id]))
        assert picture[0].text.startswith(game.black.partition("\x1b")[0])
    picture = ElementTree.fromstring(await exported(arena, "svg", [f"a{0:019}"], at=1))
    kinds = [each.get("class") for each in picture]
    assert [kinds.count(kind) for kind in ("black", "white", "last")] == [4, 1, 1]


async def test_control_characters_reach_a_pipe_but_not_a_terminal(games):
    command = ("export", "--search", "[2j", "--format", "pgn")
    assert NAMES[-1] in fliplog(*command).out
    assert r"@\x1b[2J\x9b!" in on_terminal(*command)


async def test_a_refused_export_leaves_the_file_as_it_was(arena, tmp_path):
    path, match_id = tmp_path / "board.svg", await arena.match(opening="f5d6")
    command = ("export", match_id[:6], "--format", "svg", "--output", path)
    fliplog(*command)
    assert "from 0 to 2" in fliplog(*command, "--at", 3, exits=1).err
    assert "alice against bob, after move 2" in path.read_text()


async def test_the_gateway_streams_exports_and_explains_refusals(arena):
    ended, going = await arena.match(opening="f5"), await arena.match(size=6)
    await arena.send("bob", ended, RESIGN)
    await catch_up(arena.store)
    async with arena.running("gateway") as url, httpx.AsyncClient(base_url=url) as http:
        won = await http.get("/v1/export?format=pgn&agent=alice&result=win")
        assert won.headers["content-disposition"] == (
            'attachment; filename="fliplog-matches-agent-alice-result-win.pgn"'
        )
        assert won.text.endswith(f'[GameId "{ended}"]\n\n1. f5 1-0\n\n')
        assert (await http.get(f"/v1/export?format=transcript&match={going}")).text == "6x6 -\n"
        listed = (await http.get("/v1/matches?result=in play")).json()["matches"]
        assert [match["matchId"] for match in listed] == [going]
        assert (await http.get("/v1/export?match=nothing")).status_code == 404
        for query in ("format=doc", "format=svg", "at=1", "since=May", "agent=%00", "result=win"):
            assert (await http.get(f"/v1/export?{query}")).json()["code"] == "malformed"
