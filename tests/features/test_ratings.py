"""Ratings, on simulated players of known strength."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

import choix
import numpy as np
import pytest

from fliplog.features.leaderboard.ranking import percent
from fliplog.features.ratings import ELO, PRIOR_ELO, Posterior, Scores, fit
from fliplog.records.record import Record
from tests.support.outcomes import rank


def table(taken):
    """The cross-table of the points that one of each pair took from the other."""
    names = list({name: None for pair in taken for name in pair})
    points = [[taken.get((one, other), 0) for other in names] for one in names]
    return Scores(names, np.array(points, float))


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
        ratings = fit(table(Counter(round_robin(truth, games, chance))), anchor)
        covered += [
            abs(r.elo - truth[p] + zero) <= r.margin for p, r in ratings.items() if p != anchor
        ]
    print(f"covered: {np.mean(covered):.1%}")
    assert 0.93 <= np.mean(covered) <= 0.97


def test_the_fit_agrees_with_choix():
    games = round_robin({n: 60 * n for n in range(10)}, 10, Random(2))
    ours = fit(table(Counter((str(a), str(b)) for a, b in games)))
    elos = [ours[str(n)].elo for n in range(10)]
    with_our_prior = choix.opt_pairwise(10, games, alpha=(ELO / PRIOR_ELO) ** 2 / 2, tol=1e-10)
    assert elos == pytest.approx(ELO * with_our_prior, abs=0.01)
    assert elos == pytest.approx(ELO * choix.ilsr_pairwise(10, games), abs=3)


def test_an_unbeaten_player_has_a_finite_rating_that_grows_with_its_wins():
    few, many = (fit(table({("a", "b"): wins}), "b")["a"] for wins in (2, 50_000))
    assert 0 < few.elo < many.elo < 3000
    assert max(few.margin, many.margin) < 2000


def test_the_leaderboard_is_anchored_and_says_who_is_provisional_or_not_connected():
    even = [("greedy", "ann", "B", 30), ("greedy", "ann", "W", 30), ("ann", "greedy", None, 4)]
    bots = [(bot, "ann", None, 1) for bot in ("random", "classic")]
    apart = [("x", "y", "B", 40), ("x", "y", "W", 30)]
    board = rank([*even, *bots, ("new", "ann", "B", 2), *apart]).board
    rows = {row.agent_id: row for row in board.agents}
    assert (rows["greedy"].rating, rows["greedy"].low, rows["greedy"].high) == (1000, 1000, 1000)
    assert rows["ann"].rating == pytest.approx(1000, abs=10)
    assert (rows["ann"].wins, rows["ann"].draws, rows["ann"].losses) == (30, 6, 32)
    assert {name for name, row in rows.items() if not row.provisional} == {"greedy", "ann"}
    assert {name for name, row in rows.items() if row.group == 2} == {"x", "y"}
    assert "connects 2 agents to greedy" in board.notes[0]
    assert "that group's mean" in board.origin_of_intervals()
    assert rank(even).board.origin_of_intervals() == "greedy"
    assert rank([("x", "y", "B", 1)]).board.origin_of_intervals() == "the group's mean"


def test_a_clear_record_is_sure_even_where_the_intervals_overlap_almost_wholly():
    record = [("new", "old", "B", 94), ("new", "old", None, 5), ("new", "old", "W", 19)]
    ranking = rank([*record, ("old", "greedy", "B", 10)])
    new, old, _ = ranking.board.agents
    assert old.high - new.low > 0.8 * (new.high - new.low)
    assert percent(new.better_than_next) == ">99.9%"
    # With no third player between them, the lead is that of a binomial share.
    share, lead = 96.5 / 118, ranking.matchup(new, old, Record(94, 5, 19))
    margin = 1.96 * ELO / np.sqrt(118 * share * (1 - share))
    assert lead.lead == pytest.approx(ELO * np.log(share / (1 - share)), abs=3)
    assert (lead.high - lead.low) / 2 == pytest.approx(margin, abs=2)


def test_the_chance_agrees_with_the_posterior_summed_over_a_grid():
    scores = {("a", "b"): 24, ("b", "a"): 18, ("b", "c"): 30, ("c", "b"): 33}
    elos = np.linspace(-400, 400, 400)
    a, c = elos[:, None], elos + 1
    likelihood = expected(a) ** 24 * expected(-a) ** 18 * expected(-c) ** 30 * expected(c) ** 33
    weight = likelihood * np.exp(-(a**2 + c**2 - (a + c) ** 2 / 3) / (2 * PRIOR_ELO**2))
    posterior = Posterior(table(scores), "c")
    for pair, better in ((("a", "b"), a > 0), (("a", "c"), a > c)):
        exact = (weight * better).sum() / weight.sum()
        assert posterior.lead(*pair).chance == pytest.approx(exact, abs=0.01)
        assert posterior.lead(*pair[::-1]).chance == pytest.approx(1 - exact, abs=0.01)


def test_a_row_is_better_than_the_next_about_as_often_as_it_says():
    chance, claims = Random(3), []
    for _ in range(600):
        truth = {f"p{n}": chance.gauss(600, 200) for n in range(6)}
        games = Counter(round_robin(truth, 10, chance))
        games["p0", "greedy"] = 3
        rows = rank((*pair, "B", count) for pair, count in games.items()).board.agents
        claims += [
            (row.better_than_next, truth[row.agent_id] > truth[below.agent_id])
            for row, below in pairwise(row for row in rows if row.agent_id in truth)
            if rows.index(below) == rows.index(row) + 1
        ]
    for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 1)):
        said, true = np.mean([each for each in claims if low < each[0] <= high], axis=0)
        print(f"said {said:.1%}, true {true:.1%}, among {len(claims)}")
        assert said == pytest.approx(true, abs=0.04)


def test_a_chance_is_never_shown_as_a_certainty():
    shown = [percent(chance) for chance in (0, 0.004, 0.5, 0.996, 0.9996, 1)]
    assert shown == ["<0.1%", "0.4%", "50%", "99.6%", ">99.9%", ">99.9%"]
