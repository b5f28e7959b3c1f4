import random

import pytest

from fliplog.records.reading import RecordError, read_records
from fliplog.rules import SIZES
from tests.records.test_reading import SAMPLES, created, ended, placed, wthor

VALID = [
    *(text.encode() * 2 for text in SAMPLES.values()),
    SAMPLES["csv"].encode("utf-16"),
    b"(;GM[2]SZ[4]AB[c2][b3:b3]AW[b2][cc]PL[W]RE[B+4]KM[1.5]DT[15 Dec 2003];W[c1];B[])",
    b"f5d6c3 5-2\n6x6 e4\n..../.WB./.BW./.... W c1\n1. f5 d6\n2. c3\n-\n",
    (created("m") + placed("m", 2, "B", 4, 5) + ended("m", 3)).encode(),
    wthor([56, 64], [56, 66]),
]
PIECES = [bytes([byte]) for byte in b"\0\r\n\x1b\xff\\\"'[](){};,:/-+* 09"] + [b"pass", b"9" * 5000]


def mutated(content, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        copied = chance.choice(VALID)[chance.randrange(40) :][: chance.randrange(40)]
        piece = chance.choice([b"", chance.randbytes(1), chance.choice(PIECES), copied])
        content = content[:at] + piece + content[at + chance.choice([0, 0, 1, 1, 5, 500]) :]
    return content


def check(path, content):
    path.write_bytes(content)
    messages = []
    try:
        for found in read_records(path):
            assert (found.record is None) != (found.problem is None), content
            assert found.problem or found.record.size in SIZES
            messages += [found.place, found.problem or found.place]
    except RecordError as error:
        messages.append(str(error))
    assert all(text.isprintable() and 0 < len(text) < 1000 for text in messages), content


@pytest.mark.parametrize("seed", range(len(VALID)))
def test_a_damaged_file_gives_games_or_a_clear_error(tmp_path, seed):
    chance = random.Random(seed)
    for _ in range(250):
        check(tmp_path / "games", mutated(VALID[seed], chance))


def test_random_bytes_give_games_or_a_clear_error(tmp_path):
    chance = random.Random(0)
    for _ in range(300):
        opening = chance.choice(VALID)[: chance.randrange(40)]
        check(tmp_path / "games", opening + chance.randbytes(chance.randrange(300)))


@pytest.mark.parametrize("opening", ["", "(;GM[2]", '[Event "x"]\n', "moves\n", "f5\n"])
def test_long_runs_of_one_thing_give_games_or_a_clear_error(tmp_path, opening):
    for unit in (" ", "1", "(", "[", "{", '"', "\\", "-", "a", '[a "', "( "):
        check(tmp_path / "games", (opening + unit * (30_000 // len(unit))).encode())
