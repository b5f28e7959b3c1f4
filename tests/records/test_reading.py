import json
import struct

import pytest

from fliplog.domain.events import Start
from fliplog.records.reading import RecordError, read_records
from fliplog.rules import transcript

# After these moves Black has none, so White plays again.
BEFORE_A_PASS, AFTER_IT = "d3c3b3b2f5a3a1c1", "e3"
USUAL = "BO[8 " + "-" * 24 + " ---O*--- ---*O--- " + "-" * 24 + " *]"


def event(stream, version, kind, **data):
    envelope = {"streamId": stream, "version": version, "type": kind, "schema": 1, "data": data}
    when = {"at": "2026-03-04T05:06:07.000Z", "actor": "a", "commandId": "c", "prevHash": None}
    return json.dumps(envelope | when) + "\n"


def created(stream, kind="direct", **details):
    seats = {"B": {"agentId": "ann"}, "W": {"name": "Ben"}}
    origin = {"kind": kind, "details": details}
    return event(
        stream, 1, "MatchCreated", size=8, seats=seats, start=None, clock=None, origin=origin
    )


def placed(stream, version, mark, row, col):
    return event(
        stream, version, "DiscPlaced", mark=mark, row=row, col=col, flipped=[], chargedMs=0
    )


def ended(stream, version):
    end = {"winner": None, "winnerMark": "W", "reason": "timeout", "pieceCounts": {"B": 4, "W": 1}}
    return event(stream, version, "MatchEnded", **end)


def wthor(*games, promised=None):
    header = struct.pack("<4BIHH4B", 20, 24, 1, 2, promised or len(games), 0, 2024, 0, 0, 22, 0)
    return header + b"".join(struct.pack("<HHHBB60s", 0, 1, 0, 40, 40, bytes(g)) for g in games)


SAMPLES = {
    "pgn": '[Event "Open"]\n[Black "Zoé"]\n[White "Ben"]\n\n1. f5 d6 {hm} 2. c3 (2. c4) *\n',
    "ggf": f"1 (;GM[Othello]PB[Zoé]PW[Ben]TY[8]RE[?]{USUAL}B[f5//1.5]W[D6/2.0]B[c3];)\n",
    "sgf": "(;FF[4]GM[2]PB[Zoé]PW[Ben]SZ[8]C[a (long\\]\nnote];B[fe];W[d6](;B[c3])(;B[c4]))\n",
    "csv": "black,white,size,start,moves,date\nZoé,Ben,8,,f5d6c3,2024-02-13\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "games"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(path))

    return read


@pytest.fixture
def one(read):
    def one(content):
        (found,) = read(content)
        assert found.problem is None
        return found.record

    return one


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(one, sample):
    text = SAMPLES[sample]
    clean = one(text)
    assert (clean.black, transcript(clean.moves)) == ("Zoé", "f5d6c3")
    assert clean.details["format"] == sample
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"):
        for newline in ("\n", "\r\n", "\r"):
            assert one(f"Q1 games\n\n{text}\n".replace("\n", newline).encode(encoding)) == clean


@pytest.mark.parametrize(
    "text",
    [
        "F5D6C3",
        " f5, d6; C3 ",
        "1. f5 d6 2. c3",
        "1.f5 2.d6 3.c3",
        "1. f5 d6\n2. c3\n",
        "f5-d6-c3 5-2",
        '# mine\n"f5d6c3"\n\n',
        "Moves\nf5,d6,c3",
        "sep=;\nID; Game Moves\n7.0; f5 d6 c3\n;\nID; Game Moves\n",
        '[black "x"] [WHITE "y"]\n1. F5; D6 ; a remark\n2. c3!? $1 1-0',
    ],
)
def test_moves_may_be_written_untidily(one, text):
    assert transcript(one(text).moves) == "f5d6c3"


def test_a_numbered_list_of_games_is_not_one_game(read):
    assert [transcript(f.record.moves) for f in read("1. f5d6\n2. f5f6\n")] == ["f5d6", "f5f6"]


@pytest.mark.parametrize("written", ["", " -- ", "PA", " pass "])
def test_a_pass_may_be_written_or_left_out(one, written):
    assert transcript(one(BEFORE_A_PASS + written + AFTER_IT).moves) == BEFORE_A_PASS + AFTER_IT


@pytest.mark.parametrize(
    ("sample", "bad", "problem"),
    [
        ("pgn", '[Event "x"]\n1. f5 -- 2. d6\n', "White passes before move 2"),
        ("pgn", '[Event "x"]\n1. f5 dd\n', "move 2, 'dd', is not a square"),
        ("pgn", '[Event "x"]\n[Variant "Anti"]\nf5\n', "'Anti' is a game or variant"),
        ("pgn", '[Event "x"]\n[Size "7"]\nf5\n', "the size is '7'"),
        ("pgn", '[Event "x"]\n[Black "Ann]\nf5\n', "is not closed"),
        ("pgn", '[Event "x"]\nf5 {d6\n', "is not closed"),
        ("pgn", f'[Black "{"n" * 257}"]\nf5\n', "longer than 256"),
        ("pgn", '[Event "x"]\n' + "f5 d6\n" * 40_000, "longer than 200,000"),
        ("ggf", f"(;GM[Othello]TY[8a]{USUAL};)\n", "anti-Othello"),
        ("ggf", "(;GM[Othello]BO[88 -- *];)\n", "octagon"),
        ("ggf", "(;GM[Amazons];)\n", "Amazons"),
        ("ggf", f"(;GM[Othello]{USUAL}B[f5]B[d6];)\n", "move 2, d6, is given to Black"),
        ("ggf", "(;GM[Othello]B[f\n", "cut short"),
        ("sgf", "(;GM[1];B[pd])\n", "'Go'"),
        ("sgf", "(;GM[2]AB[z9])\n", "off the board"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_game_is_named_and_those_round_it_are_read(read, sample, bad, problem):
    good = SAMPLES[sample]
    before, found, after = read(good + bad + good)
    assert problem in found.problem
    assert found.place == f"game 2, line {len(good.splitlines()) + 1}"
    assert before.record == after.record is not None


@pytest.mark.parametrize(
    ("text", "reason", "winner"),
    [
        ("(;GM[Othello]RE[-64.000:r]B[f5];)", "resignation", "W"),
        ("(;GM[Othello]RE[+2:t]B[f5];)", "timeout", "B"),
        ("(;GM[Othello]RE[0:s]B[f5];)", "agreement", None),
        ("(;GM[Othello]RE[+64]TE[forfeit]B[f5];)", "forfeit", "B"),
        ("(;GM[2]RE[W+Resign];B[f5])", "resignation", "W"),
        ('[Result "0-1"]\n[Termination "time forfeit"]\nf5', "timeout", "W"),
        ('[Result "34-30"]\nf5', "unfinished", "B"),
        ("black,white,moves,winner,reason\nA,Z,f5,Z,resignation", "resignation", "W"),
    ],
)
def test_a_game_that_stops_early_keeps_its_ending(one, text, reason, winner):
    record = one(text)
    assert (record.reason, record.winner) == (reason, winner)


@pytest.mark.parametrize(
    "text",
    [
        "..../.WB./.BW./.... W c1",
        '[FEN "..../.WB./.BW./.... W"]\n1... c1 *',
        "(;GM[Othello]BO[4 ---- -O*- -*O- ---- O]W[c1];)",
        "(;GM[2]SZ[4]AB[c2][b3]AW[b2][cc];W[c1])",
        "start,moves\n..../.WB./.BW./.... W,c1",
    ],
)
def test_a_set_up_position_is_kept(one, text):
    record = one(text)
    assert (record.size, record.start) == (4, Start(("....", ".WB.", ".BW.", "...."), "W"))


def test_a_transcript_may_name_its_size_and_have_no_moves(read):
    games = [(f.record.size, transcript(f.record.moves)) for f in read("-\n6x6 -\n10x10 g6j10\n")]
    assert games == [(8, ""), (6, ""), (10, "g6j10")]


@pytest.mark.parametrize(
    ("text", "black", "white"),
    [
        ('[Black "a \\"b\\" \\\\"]\n[White "]{"]\n*', 'a "b" \\', "]{"),
        ("(;GM[Othello]PB[a\\]b\\\\]PW[;)(;];)", "a]b\\", ";)(;"),
        ("black,white,moves\n'=1+1,''x,'-", "=1+1", "'x"),
        ("black,white,moves\n't Hart,,f5", "'t Hart", "?"),
        ('black,white,moves,winnerMark\n a ,"b\r\nc",f5,', " a ", "b\r\nc"),
    ],
)
def test_names_come_back_intact(one, text, black, white):
    record = one(text)
    assert (record.black, record.white) == (black, white)


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2003.12.15_12:33:18.MST", "2003-12-15"),
        ("2003-12-15 12:33", "2003-12-15"),
        ("Mon Dec 15 12:33:18 2003", "2003-12-15"),
        ("1071491598", "2003-12-15"),
        ("37970", "2003-12-15"),
        ("12/15/2003", "2003-12-15"),
        ("01.02.2003", "2003-02-01"),
        ("01/02/2003", "2003"),
        ("2003.12.??", "2003-12"),
        ("????.??.??", None),
    ],
)
def test_a_date_is_kept_as_far_as_it_is_certain(one, written, date):
    assert one(f"(;GM[Othello]DT[{written}];)").details.get("date") == date


def test_an_event_export_may_interleave_and_repeat(read):
    lines = [
        event("tournament:t", 1, "FromALaterRelease"),
        created("played"),
        created("old", "import", date="1977"),
        *[placed("played", 2, "B", 4, 5)] * 2,
        placed("old", 2, "B", 2, 3),
        *[ended("played", 3)] * 2,
        event("played", 4, "MatchAnnulled", reason="a mistake"),
    ]
    played, old = (found.record for found in read("".join(lines)))
    assert (played.black, played.white, transcript(played.moves)) == ("ann", "Ben", "f5")
    assert (played.reason, played.winner) == ("timeout", "W")
    assert played.details == {"gameId": "played", "date": "2026-03-04"}
    assert (old.reason, old.details) == ("unfinished", {"date": "1977"})


def test_a_match_with_events_missing_is_reported_once(read):
    lines = [created("a"), placed("a", 3, "W", 5, 3), ended("a", 4), ended("b", 2), "{\n"]
    gap, headless, broken = read("".join(lines))
    assert (gap.place, gap.problem) == ("match a, line 2", "event 2 is missing.")
    assert "MatchCreated" in headless.problem
    assert (broken.place, "not an event" in broken.problem) == ("line 5", True)


def test_wthor_finds_its_names_in_any_letter_case(read, tmp_path):
    names = tmp_path / "Wthor.Jou"
    header = struct.pack("<4BIHH4x", 20, 24, 1, 2, 0, 2, 0)
    names.write_bytes(header + struct.pack("20s20s", b"???", b"Zo\xe9"))
    good, bad, missing = read(wthor([56, 64], [56, 99], promised=3))
    record = good.record
    assert (record.black, record.white, transcript(record.moves)) == ("Zoé", "?", "f5d6")
    assert (record.details["date"], record.details["blackNumber"]) == ("2024", "1")
    assert "move 2" in bad.problem
    assert "2 of the 3 games" in missing.problem
    assert list(read_records(names)) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b"PK\x03\x04", "cannot be unpacked"),
        (b"name,age\nAnn,7\n", "`moves` column"),
        (b"f5" * 500_001, "line 1 is longer than 1,000,000"),
        (b'moves\n"' + b'","\n' * 60_000, "line 2 is not closed"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(RecordError, match=cause):
        read(content)


def test_an_absent_file_is_refused_with_its_cause(tmp_path):
    with pytest.raises(RecordError, match="No such file"):
        list(read_records(tmp_path / "absent"))
