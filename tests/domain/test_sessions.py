"""Which browser sessions count as ended."""

from functools import reduce

from fliplog.domain import instants
from fliplog.domain.events import SignedOut
from fliplog.domain.sessions import MAX_REMEMBERED, Sessions, evolve


def test_the_state_is_bounded_and_no_ended_session_comes_back():
    expiries = [*range(1000, 1300, 2), 500]
    sessions = reduce(evolve, (SignedOut(instants.to_text(at)) for at in expiries), Sessions())
    assert len(sessions.ended) == MAX_REMEMBERED
    assert all(map(sessions.has_ended, expiries))
    assert not sessions.has_ended(1297) and not sessions.has_ended(1300)
