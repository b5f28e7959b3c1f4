import subprocess
import sys

import pytest

from fliplog.client import RESIGN, ClientError, IllegalMoveError, play_local


def first(view):
    return view.valid_moves[0]


async def first_in_time(view):
    return first(view)


@pytest.mark.parametrize(
    "choose",
    [
        first_in_time,
        lambda view: str(first(view)),
        lambda view: view["validMoves"][0],
        lambda view: view.position.legal_moves(view.your_mark)[0],
        lambda view: {"type": "move", **first(view)._asdict()},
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
    heavy = "{'aiokafka', 'httpx', 'numba', 'pydantic', 'sqlalchemy'}"
    source = f"import sys, fliplog.client; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", source], text=True) == "set()\n"
