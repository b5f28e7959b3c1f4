"""Files as they are saved and downloaded: encodings, archives, and WTHOR's name files."""

import bz2
import gzip
import io
import lzma
import os
import struct
import tarfile
import threading
import zipfile

import pytest

from fliplog.features.imports.importing import Importer
from fliplog.records.reading import RecordError, read_records
from fliplog.rules import transcript
from tests.records.test_reading import wthor
from tests.support.command_line import fliplog

GAME = "e6f4e3f6g5d6e7f5c5"
WTB = wthor([56, 64])


def read(path, encoding=None):
    warnings = []
    found = list(read_records(path, lambda place, text: warnings.append(text), encoding))
    assert [each.problem for each in found if each.problem] == []
    return [(each.record.black, each.record.white) for each in found], warnings


def saved(tmp_path, content, name="games"):
    (path := tmp_path / name).write_bytes(content)
    return path


def table(black, white="Bob"):
    return f"black,white,moves\r\n{black},{white},{GAME}\r\n"


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def name_file(*names, width=20):
    header = struct.pack("<4BIHH4x", 20, 24, 1, 2, 0, len(names), 0)
    return header + b"".join(name.encode("latin-1").ljust(width, b"\0") for name in names)


async def load(arena, *paths):
    importer = Importer(arena.another_ledger(), "@cli:op")
    await importer.load_all(paths, lambda path: None)
    return importer.tally


@pytest.mark.parametrize("name", ["José Gómez", "Lévy", "Müller", "François", "O\u2019Brien"])
def test_western_names_are_read_in_a_short_file_and_the_guess_is_named(tmp_path, name):
    games, [warning] = read(saved(tmp_path, table(name).encode("cp1252")))
    assert (games, "Windows-1252" in warning) == ([(name, "Bob")], True)
    assert read(saved(tmp_path, table(name).encode())) == ([(name, "Bob")], [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Dvořák", "cp1250"),
        ("Łukasz Wałęsa", "cp1250"),
        ("Černý", "cp1250"),
        ("Søren", "cp1252"),
        ("Ibáñez", "cp1252"),
        ("Y\u0131lmaz", "cp1254"),
        ("Иван", "cp1251"),
        ("Γιώργος", "cp1253"),
        ("Lévy", "mac-roman"),
        ("王小明", "gbk"),
        ("김민수", "euc-kr"),
    ],
)
def test_a_name_that_a_guess_could_garble_is_refused_until_its_encoding_is_given(
    tmp_path, name, encoding
):
    path = saved(tmp_path, table(name).encode(encoding))
    [found] = read_records(path)
    assert "--encoding" in found.problem
    assert read(path, encoding) == ([(name, "Bob")], [])


@pytest.mark.parametrize("name", ["Šárka", "Žáček", "ŠÍMA", "Śląski", "Źródło"])
def test_a_central_european_name_never_passes_for_japanese(tmp_path, name):
    game = f"(;FF[4]GM[2]SZ[8]PB[{name}]PW[Bob];B[f5];W[d6])\n"
    [found] = read_records(saved(tmp_path, game.encode("cp1250")))
    assert found.record.black == name if found.record else "--encoding" in found.problem


def test_joined_files_of_two_encodings_garble_no_name(tmp_path):
    content = table("Zoé").encode() + table("René").encode("cp1252")
    found = list(read_records(saved(tmp_path, content)))
    assert [each.record.black for each in found if each.record] in (["Zoé"], ["René"])
    assert sum("--encoding" in (each.problem or "") for each in found) == 1


def test_letters_that_cannot_be_guessed_do_no_harm_where_nothing_is_read(tmp_path):
    content = f"black,white,comment,moves\nAnn,Bob,très bien,{GAME}\n".encode("cp1252")
    assert read(saved(tmp_path, content))[0] == [("Ann", "Bob")]


def test_shift_jis_is_guessed_and_named(tmp_path):
    games, [warning] = read(saved(tmp_path, table("山田太郎", "鈴木花子").encode("cp932")))
    assert (games, "Shift_JIS" in warning) == ([("山田太郎", "鈴木花子")], True)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r"])
def test_a_first_accent_that_comes_late_is_read_or_refused(tmp_path, encoding, newline):
    lines = ["black,white,moves,notes", *[f"Ann,Bob,f5,{'x' * 2000}"] * 300, "Zoé,Bob,f5,"]
    *_, last = read_records(saved(tmp_path, newline.join(lines).encode(encoding)))
    assert "--encoding" in last.problem if encoding == "cp1252" else last.record.black == "Zoé"


@pytest.mark.parametrize(
    ("declared", "actual", "name"),
    [
        ("Shift_JIS", "cp932", "十河髙"),  # The first ends in the byte of a backslash.
        ("windows-1251", "cp1251", "Иван"),
        ("EUC-JP", "euc_jp", "林"),
        ("ISO-2022-JP", "iso2022_jp", "山田"),
        ("ISO-8859-2", "iso8859-2", "Łukasz"),
        ("ISO-8859-1", "utf-8", "Zoé"),  # Saved again by an editor.
    ],
)
def test_a_declared_encoding_is_no_guess(tmp_path, declared, actual, name):
    text = f"(;GM[2]FF[4]CA[{declared}]PB[{name}]PW[Bob];B[f5])"
    assert read(saved(tmp_path, text.encode(actual))) == ([(name, "Bob")], [])


def test_the_given_encoding_wins_and_a_name_that_does_not_fit_it_is_refused(tmp_path):
    path = saved(tmp_path, table("Иван").encode("cp1251"))
    assert "--encoding" in fliplog("import", path, "--encoding", "utf-8", exits=1).err
    assert "cp1252" in fliplog("import", path, "--encoding", "hex", exits=2).err
    assert fliplog("import", path, "--encoding", "cp1251", "--json").json()["warnings"] == []
    assert [m["black"] for m in fliplog("match", "list", "--json").json()] == ["imported:Иван"]
    guessed = fliplog("import", saved(tmp_path, table("Zoé").encode("cp1252")), "--json")
    assert guessed.json()["warnings"][0].keys() == {"file", "place", "problem"}
    assert "Warning: " in guessed.err


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, bz2.compress, lzma.compress, lambda content: zipped({"a/games.csv": content})],
)
def test_a_packed_file_reads_like_the_plain_one_and_a_damaged_one_gives_no_game(tmp_path, pack):
    packed = pack((table("Zoé") + f"Ann,Bob,{GAME}\n" * 3000).encode("cp1252"))
    assert read(saved(tmp_path, packed))[0] == [("Zoé", "Bob"), *[("Ann", "Bob")] * 3000]
    with pytest.raises(RecordError, match="cannot be unpacked"):
        next(read_records(saved(tmp_path, packed[:-10])))


def test_what_unpacks_past_the_limit_is_refused_before_any_game(tmp_path):
    mebibyte = b"f5d6c3\r\n" * (1 << 17)
    with zipfile.ZipFile(tmp_path / "zip", "w") as archive:
        for name in "ab":  # A zip states its members' sizes, and no more is read than that.
            archive.writestr(name, "f5d6\n")
            archive.getinfo(name).file_size = 257 << 20
    for path in (tmp_path / "zip", saved(tmp_path, gzip.compress(mebibyte) * 513)):
        with pytest.raises(RecordError, match="unpacks to over 512 MiB"):
            next(read_records(path))


def test_other_archives_and_workbooks_are_named(tmp_path):
    with tarfile.open(tmp_path / "games.tgz", "w:gz") as archive:
        archive.add(saved(tmp_path, b"f5d6\n"), "games")
    for path, cause in {
        tmp_path / "games.tgz": "unpack it",
        saved(tmp_path, zipped({"inner.zip": zipped({"a": "f5"})}), "twice.zip"): "unpack it",
        saved(tmp_path, zipped({"[Content_Types].xml": ""}), "games.xlsx"): "save it as CSV",
        saved(tmp_path, zipped({}), "empty.zip"): "empty archive",
    }.items():
        with pytest.raises(RecordError, match=cause):
            read(path)


def test_a_pipe_reads_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    content = ("black,white,moves\n" + "Ann,Bob,f5\n" * 10_000 + "Zoé,Bob,f5\n").encode("cp1252")
    threading.Thread(target=pipe.write_bytes, args=(content,), daemon=True).start()
    assert read(pipe)[0][-1] == ("Zoé", "Bob")


async def test_a_zip_loads_with_its_names_and_only_warns_of_its_readme(arena, tmp_path):
    members = {
        "README.txt": "Enjoy the games.",
        "db/2024.wtb": WTB,
        "db/PLAYOK.JOU": name_file("Bob", "Ann"),
        "db/PLAYOK.TRN": name_file("Open", width=26),
        "__MACOSX/db/._2024.wtb": "\0\5",
    }
    tally = await load(arena, saved(tmp_path, zipped(members), "all.zip"))
    assert (tally.imported, tally.rejected) == (1, 0)
    assert [each.file for each in tally.warnings] == [f"{tmp_path}/all.zip/README.txt"]
    assert await arena.sql("SELECT black FROM matches") == [("imported:Ann",)]
    tally = await load(arena, saved(tmp_path, zipped({"a.txt": "Hello", "b.txt": "Bye"})))
    assert tally.rejected == 1


OURS, THEIRS = name_file("Bob", "Ann"), name_file("Wrong", "Wrong")


@pytest.mark.parametrize(
    ("games", "beside", "is_named"),
    [
        ("2024.wtb", {"PLAYOK.JOU": OURS}, True),
        ("CLUB_2025.wtb", {"club.jou": OURS, "WTHOR.JOU": THEIRS}, True),
        ("WTH_2024.wtb", {"CLUB.JOU": THEIRS, "WTHOR.JOU": OURS}, True),
        ("mine.wtb", {"CLUB.JOU": THEIRS, "WTHOR.JOU": OURS}, True),
        ("WTH_2024.wtb", {"WTHOR.ZIP": zipped({"WTHOR.JOU": OURS})}, True),
        ("WTH_2024.wtb", {"WTHOR.JOU.gz": gzip.compress(OURS)}, True),
        ("WTH_2024.wtb", {}, False),
        ("WTH_2024.wtb", {"WTHOR.JOU": name_file()}, False),
        ("WTH_2024.wtb", {"CLUB.JOU": THEIRS, "CLUB_2025.wtb": WTB}, False),
        ("2024.wtb", {"A.JOU": THEIRS, "B.JOU": THEIRS}, False),
    ],
)
def test_wthor_takes_its_own_name_file_or_warns(tmp_path, games, beside, is_named):
    for name, content in {**beside, "WTHOR.TRN": name_file("Open", width=26)}.items():
        saved(tmp_path, content, name)
    players, warnings = read(saved(tmp_path, WTB, games))
    assert players == [("Ann", "Bob") if is_named else ("?", "?")]
    assert ["players are left unnamed" in each for each in warnings] == [True] * (not is_named)


@pytest.mark.parametrize("first", ["f5d6c3 d3x c4", "44 29 20 45 38 43 52 37 34", "f5d6 oops"])
@pytest.mark.parametrize("rest", ["f5f6\n", "moves\nf5f6\n", '[Event "x"]\n1. f5 f6 *\n'])
def test_a_bad_game_above_the_first_good_one_is_no_title(tmp_path, first, rest):
    bad, good = read_records(saved(tmp_path, f"Q1 games\n{first}\n{rest}".encode()))
    assert bad.place.endswith("line 2") and bad.problem
    assert transcript(good.record.moves) == "f5f6"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n "moves": [\n  "f5",\n  "d6"\n ]\n}\n', "is JSON"),
        ('[\n{"m": "f5"},\n{"m": "d6"}\n]\n', "is JSON"),
        ("<?xml version='1.0'?>\n<m>\nf5\n</m>\n", "is XML"),
        ("Ann,Bob,f5d6c3\n" * 300, "'Ann,Bob,', is not a square"),
        ("id,moves\n" + "1,44 29 20\n" * 30, "numbers, not squares"),
        ("id,moves\n" + "1,44 29 20\n" * 100_000, "the rest is not read"),
        ('black,white,moves\n"Ann,Bob,f5\n' + "Ann,Bob,f5\n" * 100_000, "line 2 is not closed"),
    ],
    ids=range(7),
)
async def test_a_file_without_a_readable_game_is_one_problem(arena, tmp_path, text, cause):
    tally = await load(arena, saved(tmp_path, text.encode()))
    assert (tally.imported, tally.rejected) == (0, 1)
    assert cause in tally.problems[0].problem


async def test_a_file_is_given_up_after_a_thousand_illegal_games_in_a_row(arena, tmp_path):
    tally = await load(arena, saved(tmp_path, b"a1a2\n" * 5000))
    assert tally.rejected == 1001 and "the rest is not read" in tally.problems[-1].problem
    tally = await load(arena, saved(tmp_path, b"f5\n" + b"a1a2\n" * 200 + b"f5d6\n"))
    assert (tally.imported, tally.rejected) == (2, 200)
