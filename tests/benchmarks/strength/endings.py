"""Endings with known scores: the FFO test positions, and WTHOR's perfect-play scores."""

import shlex
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from fliplog.engine.master.loading import load
from fliplog.rules import Board
from tests.support.outside import data_path


class Ending(NamedTuple):
    own: int
    opposing: int
    score: int
    best: frozenset | None = None


def ffo(first, last):
    lines = [
        line
        for path in sorted(data_path("endgames").glob("*.obf"))
        for line in path.read_text().splitlines()
        if line.strip()
    ]
    return [_read_obf(line) for line in lines[first - 1 : last]]


def wthor(count):
    """Of the newest games, each at the number of empty squares to which its file was solved."""
    found = []
    for path in sorted(data_path("wthor").glob("*.wtb"), reverse=True):
        stored = path.read_bytes()
        plies = 60 - (stored[14] or 22)
        for black_score, codes in struct.iter_unpack("7xB60s", stored[16:]):
            if codes[plies] and len(found) < count:
                board, mark = Board.start(), "B"
                for code in codes[:plies]:
                    board = board.play(mark, (code // 10 - 1, code % 10 - 1))
                    mark = board.next_to_move(mark)
                lead = 2 * black_score - 64
                found.append(Ending(*board.sides(mark), lead if mark == "B" else -lead))
    return found


def solve(ending):
    """Whether the score and move are right, with the seconds and nodes, from an empty table."""
    master = load()
    master.forget()
    began = time.perf_counter()
    verdict = master.solve(ending.own, ending.opposing)
    right = verdict.score == ending.score and (not ending.best or verdict.move in ending.best)
    return right and verdict.exact, time.perf_counter() - began, verdict.nodes


def peer_seconds(command, endings):
    """A solver's time on these, less its time on a nearly full board, which is its start-up."""

    def timed(positions):
        with tempfile.TemporaryDirectory() as folder:
            given, answers = Path(folder, "in"), Path(folder, "out")
            given.write_text("".join(f"{_cells(each)} X\n" for each in positions))
            words = shlex.split(command.format(input=given, output=answers))
            began = time.perf_counter()
            subprocess.run(words, check=True, capture_output=True, stdin=subprocess.DEVNULL)
            seconds = time.perf_counter() - began
            assert len(answers.read_text().splitlines()) >= len(positions), (
                "the peer did not answer"
            )
            return seconds

    return timed(endings) - timed(ffo(1, 1))


def _cells(ending):
    return "".join(
        "X" if ending.own >> n & 1 else "O" if ending.opposing >> n & 1 else "-" for n in range(64)
    )


def _read_obf(line):
    position, *answers = (part.strip() for part in line.split(";") if part.strip())
    cells, mover = position.split()
    own = sum(1 << at for at, cell in enumerate(cells) if cell == mover)
    opposing = sum(1 << at for at, cell in enumerate(cells) if cell not in (mover, "-"))
    scores = {8 * int(a[1]) - 8 + "ABCDEFGH".index(a[0]): int(a[3:]) for a in answers}
    score = max(scores.values())
    return Ending(own, opposing, score, frozenset(at for at in scores if scores[at] == score))
