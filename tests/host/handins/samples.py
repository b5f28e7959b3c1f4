"""Small hand-ins, and ways to put them on disk and to ask them for moves."""

import io
from datetime import UTC, datetime, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec.structs import asdict

from fliplog.client import View
from fliplog.host.programs.history import History
from fliplog.host.programs.seat import Seat
from fliplog.rules import Board
from tests.host.programs.test_dialogues import view_of

START = History.starting(Board.start(8))
D3 = (2, 3)
MOVE = "int makeMove(const char board[][26], int n, char turn, int *row, int *col)"
BARE = f"{MOVE} {{\n  *row = 2; *col = 3; return 0; }}\n"
MAIN = '#include <stdio.h>\nint main(void) { puts("my own game"); }\n'
CHOOSE = "def choose(view):\n    return view.valid_moves[0]\n"
JAVA_MOVE = "int[] makeMove(char[][] board, int n, char turn) { return new int[] {2, 3}; }"
JAVA = f"public class Bot {{ public static {JAVA_MOVE} }}\n"


def strategy(body, flags="pass", more="", top=""):
    method = f"def best_strategy(self, board, player, best_move, running{more})"
    body = body.replace("\n", "\n    ")
    return {"ann.py": f"{top}\nclass Strategy:\n  {flags}\n  {method}:\n    {body}\n"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def zipped(files, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def view(seconds=60, history=START):
    deadline = datetime.now(UTC) + timedelta(seconds=seconds)
    return View(**asdict(view_of(history)), match_id="m1", deadline=deadline)


async def move_of(made, seconds=60):
    """A built hand-in's first move and its notes. Its `seconds` begin once it has started."""
    assert made.ok, made.log
    seat = Seat(made.entrant)
    try:
        if made.entrant.announces_ready:
            await seat.prepare(8, 60)
        return await seat.choose(START if made.kind == "lab" else view(seconds)), seat.take_notes()
    finally:
        seat.stop()
