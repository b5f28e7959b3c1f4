import pytest

from tests.command_line import fliplog, on_terminal


@pytest.fixture
async def match_id(arena):
    return await arena.match(opening="d3c3")


def test_a_piped_replay_is_plain_and_marks_the_move_and_its_flips(match_id):
    shown = fliplog("replay", match_id).out
    assert "\x1b" not in shown
    assert " 3  .  .  . [B] .  .  .  . \n 4  .  .  . (B) B  .  .  . " in shown
    assert "bob (White) plays c3 (opening), flipping d4." in shown


def test_a_replay_on_a_terminal_is_coloured(match_id):
    shown = on_terminal("replay", match_id, "--at", 1)
    assert "\x1b[" in shown and shown.count("●") == 5


def test_a_replay_as_a_player_gives_its_view_of_each_turn(match_id):
    views = fliplog("replay", match_id, "--as", "bob", "--json").json_lines()
    assert [(view["you"], view["turnNumber"]) for view in views] == [("bob", n) for n in range(3)]
    assert [view["validMoves"] for view in views] == [[], [[2, 2], [2, 4], [4, 2]], []]
