import pytest

from fliplog.records.positions import Position, read_positions
from fliplog.records.reading.lines import Line
from fliplog.rules.notation import diagram

ROWS = ["--------"] * 3 + ["---OX---", "---XXX--"] + ["--------"] * 3
CELLS = "".join(ROWS)
BOARD = [row.translate(str.maketrans("XO-", "BW.")) for row in ROWS]
STARS = " ".join(ROWS).replace("X", "*")
PLAIN = "\n".join(ROWS)
SPACED = "\n".join(f"{n} {' '.join(row)} {n}" for n, row in enumerate(ROWS, 1))
BORDER = "  " + "+---" * 8 + "+\n"
BOXED = "".join(
    f"{n} | {' | '.join(row.replace('-', '.'))} |\n{BORDER}" for n, row in enumerate(ROWS, 1)
)
SHOWN = """Match 0a1b, created 2026-03-04T05:06:07.000Z
Black: white (4)   White: bob (1)
    a  b  c  d  e  f  g  h
 1  .  .  .  .  .  .  .  .
 2  .  .  .  .  .  .  .  .
 3  .  .  .  .  .  .  .  .
 4  .  .  .  W  B  *  .  .
 5  .  .  .  B (B)[B] .  .
 6  .  .  .  *  .  *  .  .
 7  .  .  .  .  .  .  .  .
 8  .  .  .  .  .  .  .  .
Turn 1: bob to move."""
FORMS = [
    f"{CELLS} O",
    f"{CELLS}O; d6",
    f"{CELLS} O; d6:+0; f4:-2;",
    f"{CELLS} O; d6 +0",
    f"{CELLS} O".replace("O", "0"),
    f"{CELLS} White to move",
    f"{CELLS}\nWhite to play",
    f"[8 {STARS} O]",
    f"BO[8 {STARS} O]",
    "/".join(ROWS) + " w",
    f"{' '.join(ROWS)} O".replace("X", "●").replace("O", "○"),
    f"{PLAIN}\nO",
    f"White to move:\n\n{PLAIN}",
    f"  A B C D E F G H\n{SPACED}\n  A B C D E F G H\n\nTurn: White",
    f"--------\n{SPACED}\n--------\nO to move",
    f"{BORDER}{BOXED}White's turn",
    SHOWN,
]


def numbered(text):
    return (Line(number, line) for number, line in enumerate(text.split("\n"), 1))


def read(text):
    return [
        (diagram(found.board), found.mark) if isinstance(found, Position) else found.problem
        for found in read_positions(numbered(text))
    ]


@pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))
def test_a_pasted_board_is_read_as_soon_as_its_lines_have_come(text):
    def typed():
        yield from numbered(text)
        pytest.fail("the reader waited for another line")

    found = next(read_positions(typed()))
    assert (diagram(found.board), found.mark) == (BOARD, "W")


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_boards_in_all_forms_may_follow_one_another(between):
    assert read(between.join([*FORMS, "f5"])) == [(BOARD, "W")] * (len(FORMS) + 1)


@pytest.mark.parametrize("moves", [";D6C3", "; d6 c3;", ";D6"])
def test_moves_after_a_position_are_played(moves):
    assert read(f"{CELLS} O{moves}") == read(f"f5{moves}")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (CELLS, "no mover"),
        (SPACED, "no mover"),
        (SHOWN.replace("Black: white", "Black: bob").rpartition("\n")[0], "no mover"),
        (f"{CELLS[1:]} X", "64 cells"),
        (f"{CELLS.replace('-', '0')} X", "0 may be"),
        (f"{CELLS.replace('X', '●').replace('O', '●')} X", "look alike"),
        (SPACED.rpartition("\n")[0] + "\nBlack to move", "7 rows"),
        (f"{CELLS} O;A1B1", "illegal"),
        ("Black to move", "no board"),
        (f"Board: {CELLS} O", "a line of its own"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_doubtful_board_is_a_named_problem_and_the_next_is_still_read(text, problem):
    first, second = read(f"{text}\nf5")
    assert problem in first
    assert second == (BOARD, "W")
