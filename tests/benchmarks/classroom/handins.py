"""Generated hand-ins: sound ones that always choose alike, and ones with a mild, bounded fault."""

from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

SEARCH = """
#include <stdio.h>
#include <string.h>

static int play(char b[26][26], int n, char me, int row, int col) {
    char you = me == 'B' ? 'W' : 'B';
    int flips = 0;
    if (b[row][col] != 'U') return 0;
    for (int d = 0; d < 9; d++) {
        int dr = d / 3 - 1, dc = d % 3 - 1, r = row + dr, c = col + dc, run = 0;
        for (; r >= 0 && r < n && c >= 0 && c < n && b[r][c] == you; r += dr, c += dc) run++;
        if (r < 0 || r >= n || c < 0 || c >= n || b[r][c] != me) continue;
        for (flips += run; run; run--) b[row + run * dr][col + run * dc] = me;
    }
    if (flips) b[row][col] = me;
    return flips;
}

static int worth(const char b[][26], int n, char me, int over) {
    int sum = 0;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int rim_r = r == 0 || r == n - 1, rim_c = c == 0 || c == n - 1;
            int near = (r < 2 || r > n - 3) && (c < 2 || c > n - 3);
            int open = b[r < 2 ? 0 : n - 1][c < 2 ? 0 : n - 1] == 'U';
            int value = rim_r && rim_c ? CORNER : near && open ? -12 : rim_r || rim_c ? 3 : -1;
            if (b[r][c] != 'U') sum += (b[r][c] == me ? 1 : -1) * (over ? 1000 : value);
        }
    return sum;
}

static int search(const char b[][26], int n, char me, int depth, int low, int high, int passed,
                  int *square) {
    char you = me == 'B' ? 'W' : 'B', next[26][26];
    int moved = 0, ignored;
    if (!depth) return worth(b, n, me, 0);
    memcpy(next, b, 26 * n);
    for (int at = 0; at < n * n && low < high; at++) {
        if (!play(next, n, me, at / n, at % n)) continue;
        int value = -search(next, n, you, depth - 1, -high, -low, 0, &ignored);
        if (!moved++ || value > low) *square = at;
        if (value > low) low = value;
        memcpy(next, b, 26 * n);
    }
    if (moved) return low;
    return passed ? worth(b, n, me, 1) : -search(b, n, you, depth, -high, -low, 1, &ignored);
}

int makeMove(const char board[][26], int n, char turn, int *row, int *col) {
    int square = 0;
    search(board, n, turn, 5, -1000000, 1000000, 0, &square);
    *row = square / n;
    *col = square % n;
    FAULT
    return 0;
}

int main(void) { puts("Enter the board dimension: "); return 0; }
"""
HEADERS = "#include <signal.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n"
CHOOSE = "def choose(view):\n    return view.valid_moves[{} % len(view.valid_moves)]\n"
JUNK = """
def choose(view):
    print("\\x1b[2J\\x07junk " * 2000)
    return "\\x1b[31mjunk"
"""


class Flaw(NamedTuple):
    """A fault's C statement, the kind that a report must name, and words that must go with it."""

    code: str
    kind: str
    words: str


FLAWS = {
    "nobuild": Flaw("undeclared = 1;", "build_failed", "undeclared"),
    "crash": Flaw("raise(SIGSEGV);", "crashed", "Segmentation fault"),
    "loop": Flaw("for (time_t end = time(0) + 20; time(0) < end;) {}", "too_slow", "ran out"),
    "illegal": Flaw("*row = *col = n / 2;", "illegal_move", "is taken"),
    "late": Flaw("usleep(1050 * PER_MOVE_MS);", "too_slow", "ran out"),
    "junk": Flaw("", "unreadable", "junk"),
    "children": Flaw(
        "for (int i = 0; i < 80; i++) { int child = fork();"
        ' if (child < 0) { fputs("no more processes\\n", stderr); exit(1); }'
        " if (!child) { sleep(20); _exit(0); } } sleep(20);",
        "crashed",
        "processes",
    ),
    "memory": Flaw(
        "for (int i = 0; i < 2 * MEMORY_MB; i++) { volatile char *more = malloc(1 << 20);"
        ' if (!more) { perror("malloc"); exit(1); }'
        " for (int at = 0; at < 1 << 20; at += 4096) more[at] = 1; } sleep(20);",
        "out_of_memory",
        "memory",
    ),
    "files": Flaw(
        'if (!fopen("moves.log", "w")) { perror("moves.log"); exit(1); }',
        "crashed",
        "Read-only file system",
    ),
}
MEMORY_MB = 128


def c_handin(corner=40, fault="", per_move_ms=1000):
    """A `makeMove` that searches five moves deep, and then runs the statement `fault`."""
    values = {"CORNER": corner, "PER_MOVE_MS": per_move_ms, "MEMORY_MB": MEMORY_MB, "FAULT": fault}
    return HEADERS + "".join(f"#define {name} {value}\n" for name, value in values.items()) + SEARCH


def write_sound(folder: Path, count: int) -> list[str]:
    """Write hand-ins of which every third is Python, and give their ids."""
    folder.mkdir(exist_ok=True)
    names = [f"s{number:02}-sound" for number in range(count)]
    for number, name in enumerate(names):
        if number % 3 == 2:
            (folder / f"{name}.py").write_text(CHOOSE.format(number))
        else:
            (folder / f"{name}.c").write_text(c_handin(corner=30 + 7 * number))
    return names


def write_faulty(folder: Path, count: int, per_move_ms: int) -> dict[str, Flaw]:
    """Write hand-ins with each flaw in turn, whose ids sort among the sound ones'."""
    folder.mkdir(exist_ok=True)
    flawed = {}
    for number, (word, flaw) in enumerate(islice(cycle(FLAWS.items()), count)):
        flawed[name := f"s{number:02}-{word}"] = flaw
        if word == "junk":
            (folder / f"{name}.py").write_text(JUNK)
        else:
            (folder / f"{name}.c").write_text(c_handin(fault=flaw.code, per_move_ms=per_move_ms))
    return flawed
