from functools import reduce
from random import Random

import pytest

from fliplog.domain.commands import ImportMatch
from fliplog.domain.events import TurnSkipped
from fliplog.domain.match.create import import_match
from fliplog.domain.match.decide import place_disc
from fliplog.domain.match.play_out import play_out
from fliplog.domain.match.state import begin, evolve


@pytest.mark.parametrize("size", [4, 6])
def test_moves_played_at_once_give_the_events_and_state_of_moves_played_singly(size):
    start = begin(import_match(ImportMatch("game", "Ada", "Ben", "", size)).events[0])
    random, skips = Random(size), 0
    for _ in range(40):
        match, squares, events = start, [], []
        while match.to_move:
            squares.append(random.choice(match.board.legal_moves(match.to_move)))
            happened = place_disc(match, match.to_move, squares[-1]).events
            match = reduce(evolve, happened, match)
            events += happened
            assert play_out(start, squares, opening=False) == (match, events)
            assert play_out(start, [*squares, squares[0]], opening=False) == (match, events)
        skips += sum(isinstance(event, TurnSkipped) for event in events)
    assert skips > 10
