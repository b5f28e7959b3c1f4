from functools import reduce
from random import Random

import pytest

from fliplog.domain.events import MatchCreated, Origin, Seat
from fliplog.domain.match.decide import place_disc
from fliplog.domain.match.play_out import play_out
from fliplog.domain.match.state import begin, evolve


@pytest.mark.parametrize("opening", [False, True])
@pytest.mark.parametrize(("size", "games"), [(4, 40), (6, 5), (8, 1)])
def test_a_list_of_moves_gives_what_the_same_moves_give_one_by_one(size, games, opening):
    seats, random = {"B": Seat(name="Ann"), "W": Seat(name="Bo")}, Random(size)
    new = begin(MatchCreated(size, seats, None, None, Origin("import")))
    around = [(row, col) for row in range(-1, size + 1) for col in range(-1, size + 1)]
    for _ in range(games):
        match, squares, events = new, [], []
        while match.to_move:
            legal = match.board.legal_moves(match.to_move)
            for wrong in random.sample([square for square in around if square not in legal], 4):
                assert play_out(new, [*squares, wrong, legal[0]], opening) == (match, events)
            squares.append(random.choice(legal))
            happened = place_disc(match, match.to_move, squares[-1], opening=opening).events
            match = reduce(evolve, happened, match)
            events += happened
            assert play_out(new, squares, opening) == (match, events)
