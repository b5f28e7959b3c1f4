"""Whole games, with both views after every action, against the independent referee."""

import json

import msgspec
import pytest

from fliplog.domain.commands import Move, Resign
from fliplog.domain.match.view import views
from tests.domain.streams import as_json, new_match
from tests.support.outside import data_path
from tests.support.referee import RefereedMatch
from tests.support.worked_games import CASES, worked_game


def seen(match):
    return {view.you: as_json(view) for view in views(match.state).values()}


def check(game):
    match = new_match(size=game.size)
    assert seen(match) == game.start
    for step in game.steps:
        assert match.state.result is None
        assert match.send(step.agent, msgspec.convert(step.action, Move | Resign)).rejection is None
        assert seen(match) == step.views
    assert as_json(match.state.result) == game.result


@pytest.mark.parametrize("name", CASES)
def test_a_worked_game_has_the_referees_views_and_result(name):
    check(worked_game(*CASES[name]))


@pytest.mark.parametrize(("size", "count"), [(4, 100), (6, 20), (8, 10)])
def test_seeded_games_have_the_referees_views_and_results(size, count):
    for seed in range(1000, 1000 + count):
        check(worked_game(size, seed))


def test_the_worked_games_are_what_they_are_called():
    games = {name: worked_game(*arguments) for name, arguments in CASES.items()}
    marks = {name: game.marks for name, game in games.items()}
    discs = {name: game.result["pieceCounts"] for name, game in games.items() if game.result}
    assert discs["a draw on a full board"] == {"B": 32, "W": 32}
    for name in ("a double skip on 8x8", "a double skip on 4x4"):
        assert "BBB" in marks[name] or "WWW" in marks[name]
    assert "BB" in marks["both players are skipped"] and "WW" in marks["both players are skipped"]
    assert all(discs["an end with empty squares"].values())
    assert sum(discs["an end with empty squares"].values()) < 36
    assert marks["an end just after a skip"].endswith(("BB", "WW"))
    assert discs["Black wipes out White"]["W"] == discs["White wipes out Black"]["B"] == 0
    for name, mover in [
        ("resigning after the opponent placed twice", "B"),
        ("resigning after placing twice", "W"),
    ]:
        assert marks[name].endswith(mover * 2)
        assert any(view["youWerePassed"] for view in games[name].steps[-2].views.values())
    assert not games["resigning out of turn"].steps[-2].views["alice"]["isYourTurn"]
    assert {len(view) for game in games.values() for view in game.start.values()} == {14}


@pytest.mark.outside_data("views.jsonl")
def test_our_referee_works_out_the_same_views_as_an_outside_one():
    for line in data_path("views.jsonl").read_text().splitlines():
        game = json.loads(line)
        referee = RefereedMatch(game["size"], game["black"], game["white"])
        assert referee.views() == game["start"]
        for step in game["steps"]:
            if step["action"]["type"] == "resign":
                referee.resign("B" if step["agent"] == game["black"] else "W")
            else:
                referee.play((step["action"]["row"], step["action"]["col"]))
            assert referee.views() == step["views"], game["name"]
