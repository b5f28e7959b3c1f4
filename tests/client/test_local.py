import copy
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fliplog.client import RESIGN, Board, ClientError, IllegalMoveError, View, play_local


def first(view):
    return view.valid_moves[0]


async def first_in_time(view):
    return first(view)


def test_a_view_stands_in_for_its_parsed_json_and_keeps_what_is_written_to_it():
    views = []
    play_local(lambda view: views.append(view) or RESIGN, "greedy")
    view, parsed = views[0], views[0].to_dict()
    assert json.loads(json.dumps(dict(view))) == parsed == dict(view.items()) == view.copy()
    assert (view.get("size"), view.get("mark"), "board" in view) == (8, None, True)
    for each in (view, parsed):
        each["board"][0][0], each["yourMark"] = "B", "?"
        each["validMoves"].reverse()
    shallow, deep = copy.copy(view), copy.deepcopy(view)
    for each in (view, shallow, deep, pickle.loads(pickle.dumps(view))):
        assert dict(each) == parsed and each.position == view.position
    shallow["size"], deep["board"][0][1] = 4, "W"
    assert dict(view) == parsed and view.board[0][0] is None


@pytest.mark.parametrize(
    "choose",
    [
        first_in_time,
        lambda view: str(first(view)),
        lambda view: view["validMoves"][0],
        lambda view: view.position.legal_moves(view.your_mark)[0],
        lambda view: {"type": "move", **first(view)._asdict()},
        lambda view: {"move": str(first(view)), "note": "the first"},
        lambda view: {"square": first(view), "note": {"numbers": {"eval": 2}}},
    ],
)
def test_every_way_to_name_a_square_plays_the_same_game(choose):
    result = play_local(choose, "random", size=6, mark="W", seed=1)
    assert result == play_local(first, "random", size=6, mark="W", seed=1)
    assert (result.reason, result.your_mark) == ("completed", "W")


def test_a_function_can_resign_to_another():
    result = play_local(first, lambda view: RESIGN)
    assert str(result) == "local: you won 4-1 as Black (resignation)"


def test_a_view_has_exactly_the_fourteen_keys():
    seen = []
    play_local(lambda view: seen.append(view.to_dict()) or RESIGN, mark="W", seed=1)
    assert len(seen[0]) == 14 and seen[0]["lastMove"]["player"] == "greedy"


def test_mistakes_are_raised_where_a_test_can_see_them():
    with pytest.raises(IllegalMoveError, match="Legal moves: d3"):
        play_local(lambda view: "a1")
    with pytest.raises(ValueError, match=r"choose returned \(True, 2\)"):
        play_local(lambda view: (True, 2))
    with pytest.raises(ClientError, match="choose from random"):
        play_local(first, "nobody")


def test_importing_the_client_loads_nothing_heavy():
    heavy = "{'aiokafka', 'cryptography', 'httpx', 'numba', 'pydantic', 'sqlalchemy'}"
    source = f"import sys, fliplog.client; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", source], text=True) == "set()\n"


@pytest.mark.parametrize(
    "answer",
    [
        "d3 or c4",
        b"d3",
        {2, 3},
        {"move": "d3", "square": "c4"},
        {"move": None, "note": "d3"},
        {"note": "d3"},
        {"row": 2, "move": "d3"},
    ],
)
def test_a_move_is_never_guessed(answer):
    with pytest.raises(ValueError, match="choose returned"):
        play_local(lambda view: answer)


def test_a_game_goes_on_from_an_opening_and_gives_its_moves():
    whole = play_local(first, first, size=6)
    assert len(whole.moves) + 4 == sum(whole.piece_counts.values())
    asked = []

    def choose(view):
        asked.append(view.turn_number)
        return first(view)

    assert play_local(choose, choose, size=6, opening=whole.moves[:9]) == whole
    assert asked == list(range(9, len(whole.moves)))
    resigned = play_local(lambda view: RESIGN, opening="f5d6")
    assert [str(square) for square in resigned.moves] == ["f5", "d6"]


@pytest.mark.parametrize(
    ("opening", "cause"),
    [("f5a1", "move 2, a1, is illegal"), ("f5?", "not a square"), (7, "transcript")],
)
def test_a_bad_opening_is_refused_with_its_cause(opening, cause):
    with pytest.raises(ClientError, match=cause):
        play_local(first, opening=opening)


def test_what_is_not_a_view_is_refused_with_its_cause():
    seen = []
    play_local(lambda view: seen.append(view.to_dict()) or RESIGN)
    for wrong, cause in [
        ("{}", "of type str"),
        ({"type": "DiscPlaced"}, "missing required field"),
        (seen[0] | {"yourMark": "X"}, "yourMark"),
        (seen[0] | {"size": 6}, "its board"),
        ({"view": seen[0]}, "matchId"),
    ]:
        with pytest.raises(ClientError, match=f"{cause}.*--as AGENT"):
            View.from_dict(wrong)


def test_the_python_page_lists_all_of_board():
    page = (Path(__file__).parents[2] / "docs/reference/python.md").read_text()
    section = page.split("\n## Board\n")[1].split("\n## ")[0]
    first_cells = "".join(re.findall(r"^\|([^|]*)", section, re.MULTILINE))
    listed = set(re.findall(r"`(?:Board\.)?(\w+)", first_cells))
    assert listed == {name for name in dir(Board) if not name.startswith("_")}
