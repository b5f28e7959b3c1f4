"""Ratings, on simulated players of known strength."""

from collections import Counter
from itertools import combinations
from random import Random

import choix
import numpy as np
import pytest

from fliplog.standings.leaderboard import leaderboard
from fliplog.standings.ratings import ELO, PRIOR_ELO, fit


def expected(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def round_robin(strengths, games, chance):
    """The winner and loser of each game."""
    return [
        (a, b) if chance.random() < expected(strengths[a] - strengths[b]) else (b, a)
        for a, b in combinations(strengths, 2)
        for _ in range(games)
    ]


@pytest.mark.parametrize(
    ("players", "games", "spread", "anchor"),
    [(12, 2, 200, None), (6, 20, 300, None), (30, 2, 300, None), (10, 10, 200, "p0")],
)
def test_the_intervals_cover_the_truth_about_95_times_in_100(players, games, spread, anchor):
    chance, covered = Random(1), []
    for _ in range(3000 // players):
        truth = {f"p{n}": chance.gauss(0, spread) for n in range(players)}
        zero = truth[anchor] if anchor else np.mean(list(truth.values()))
        ratings = fit(Counter(round_robin(truth, games, chance)), anchor)
        covered += [
            abs(r.elo - truth[p] + zero) <= r.margin for p, r in ratings.items() if p != anchor
        ]
    print(f"covered: {np.mean(covered):.1%}")
    assert 0.93 <= np.mean(covered) <= 0.97


def test_the_fit_agrees_with_choix():
    games = round_robin({n: 60 * n for n in range(10)}, 10, Random(2))
    ours = fit(Counter((str(a), str(b)) for a, b in games))
    elos = [ours[str(n)].elo for n in range(10)]
    with_our_prior = choix.opt_pairwise(10, games, alpha=(ELO / PRIOR_ELO) ** 2 / 2, tol=1e-10)
    assert elos == pytest.approx(ELO * with_our_prior, abs=0.01)
    assert elos == pytest.approx(ELO * choix.ilsr_pairwise(10, games), abs=3)


def test_an_unbeaten_player_has_a_finite_rating_that_grows_with_its_wins():
    few, many = (fit({("a", "b"): wins}, "b")["a"] for wins in (2, 50_000))
    assert 0 < few.elo < many.elo < 3000
    assert max(few.margin, many.margin) < 2000


def test_the_leaderboard_is_anchored_and_says_who_is_provisional_or_not_connected():
    even = [("greedy", "ann", "B", 30), ("greedy", "ann", "W", 30), ("ann", "greedy", None, 4)]
    board = leaderboard([*even, ("new", "ann", "B", 2), ("x", "y", "B", 40), ("x", "y", "W", 30)])
    rows = {row.agent_id: row for row in board.agents}
    assert (rows["greedy"].rating, rows["greedy"].low, rows["greedy"].high) == (1000, 1000, 1000)
    assert rows["ann"].rating == pytest.approx(1000, abs=10)
    assert (rows["ann"].wins, rows["ann"].draws, rows["ann"].losses) == (30, 4, 32)
    assert {name for name, row in rows.items() if row.provisional} == {"new", "x", "y"}
    assert {name for name, row in rows.items() if row.group == 2} == {"x", "y"}
    assert "connects 2 agents to greedy" in board.notes[0]
