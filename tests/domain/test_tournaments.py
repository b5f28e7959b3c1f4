"""Creating a tournament; starting, recording and voiding its games; and ending it."""

from functools import reduce
from itertools import count

import pytest
from msgspec.structs import replace

from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    CancelTournament,
    FinishTournament,
    Move,
    Resign,
    StartGame,
    TimeOut,
)
from fliplog.domain.events import (
    GameEnded,
    GameStarted,
    GameVoided,
    Origin,
    SequentialTest,
    TournamentCreated,
    TournamentEnded,
)
from fliplog.domain.match.timing import Timing
from fliplog.domain.tournament.create import create_tournament
from fliplog.domain.tournament.decide import end_tournament, record_game, start_game
from fliplog.domain.tournament.state import begin, evolve, points
from tests.domain.streams import WIPE_OUT, MatchStream, player, refusal

TERMS = TournamentCreated(
    name="Cup",
    format="roundRobin",
    entrants=("ann", "ben"),
    games=2,
    size=8,
    clock=Clock(per_move_ms=1000),
    openings=(),
    qualify=False,
    concurrency=2,
    hosted=(),
    test=None,
)
COMPARISON = {"format": "compare", "test": SequentialTest()}


class TournamentStream:
    """A tournament's `state`, and the latest match of each game that has started."""

    def __init__(self, **terms):
        self.state = begin(replace(TERMS, **terms))
        self.matches, self.match_ids = {}, {}
        self._numbers = count(1)

    def start(self, game, seats=None, revoked=()):
        black, white = seats or self.state.schedule.fixture(game)[:2]
        seated = {"B": player(black, black in revoked), "W": player(white, white in revoked)}
        action, match_id = StartGame("t", game, black, white), f"m{next(self._numbers)}"
        decision = self._apply(start_game(self.state, action, seated, match_id))
        if decision.elsewhere:
            assert {stream for stream, _ in decision.elsewhere} == {match_id}
            self.matches[game] = MatchStream(event for _, event in decision.elsewhere)
            self.match_ids[game] = match_id
        return decision

    def record(self, game, match_id=None):
        match_id = match_id or self.match_ids[game]
        return self._apply(record_game(self.state, game, match_id, self.matches[game].state))

    def finish(self):
        return self._apply(end_tournament(self.state, FinishTournament("t")))

    def cancel(self):
        return self._apply(end_tournament(self.state, CancelTournament("t")))

    def lose(self, game, loser):
        """Play a game in which both move, and then one resigns."""
        self.start(game)
        self.matches[game].play("f5d6")
        assert self.matches[game].send(loser, Resign()).rejection is None
        return self.record(game)

    def miss(self, game, absent):
        """Play a game in which one player never moves, and runs out of time."""
        self.start(game)
        match = self.matches[game]
        if match.state.players["W"] == absent:
            match.play("f5")
        match.send("@clock", TimeOut(), timing=Timing(0, 1001, 1000))
        return self.record(game)

    def due(self):
        games = self.state.due()
        return [game for game in range(games.bit_length()) if games >> game & 1]

    def _apply(self, decision):
        self.state = reduce(evolve, decision.events, self.state)
        return decision


def test_entrants_are_kept_as_their_ids_were_registered():
    terms = replace(TERMS, hosted=("ann",))
    [created] = create_tournament(terms, [player("Ann"), player("BEN")]).events
    assert created == replace(TERMS, entrants=("Ann", "BEN"), hosted=("Ann",))


@pytest.mark.parametrize("ben", [None, player("ben", revoked=True)])
def test_every_entrant_must_be_an_agent_that_is_not_revoked(ben):
    assert refusal(create_tournament(TERMS, [player("ann"), ben])) == "unknown_agent"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"entrants": ("ann",)}, "2 to 1,000 entrants"),
        ({"entrants": ("ann", "ANN")}, "entered 2 times"),
        ({"hosted": ("cat",)}, "Only an entrant"),
        ({"name": "two\nlines"}, "one line"),
        ({"games": 3}, "must be even"),
        ({"games": 100_002}, "at most 100,000"),
        ({"size": 5}, "The size"),
        ({"concurrency": 0}, "at once"),
        ({"format": "compare"}, "has a test"),
        ({"test": SequentialTest()}, "has a test"),
        ({**COMPARISON, "qualify": True}, "no qualifying"),
        ({**COMPARISON, "test": SequentialTest(0, 5)}, "The margin"),
        ({"openings": ("f5", "a1")}, "Opening 2"),
    ],
)
def test_bad_terms_are_refused_with_their_fault(changes, cause):
    terms = replace(TERMS, **changes)
    decision = create_tournament(terms, [player(name) for name in terms.entrants])
    assert refusal(decision) == "malformed"
    assert cause in decision.rejection.message


def test_starting_a_game_makes_its_match_on_the_tournaments_terms():
    cup = TournamentStream(size=6, openings=("e4",))
    assert cup.start(2).events == (GameStarted(2, "ben", "ann", "m1"),)
    match = cup.matches[2].state
    assert (match.players, match.turn_number) == ({"B": "ben", "W": "ann"}, 1)
    assert (match.setup.size, match.setup.clock) == (6, TERMS.clock)
    assert match.setup.origin == Origin("tournament", {"tournamentId": "t", "game": "2"})
    assert (cup.state.live, cup.due()) == ({2: "m1"}, [1])


@pytest.mark.parametrize("game", [-1, 0, 1, 2, 3])
def test_a_game_starts_only_once_and_only_as_it_is_scheduled(game):
    cup = TournamentStream()
    cup.start(1)
    assert refusal(cup.start(game, seats=("ann", "ben"))) == "game_not_due"


def test_no_more_games_are_live_than_the_terms_allow():
    cup = TournamentStream(concurrency=1)
    cup.start(1)
    assert refusal(cup.start(2)) == "game_not_due"
    cup.matches[1].send("ann", Resign())
    cup.record(1)
    assert cup.start(2).rejection is None


def test_a_game_is_recorded_once_from_its_own_match_when_that_has_ended():
    cup = TournamentStream()
    cup.start(1)
    assert refusal(cup.record(1)) == "game_not_due"
    cup.matches[1].play(WIPE_OUT)
    assert refusal(cup.record(1, "another")) == "game_not_due"
    ended = GameEnded(1, "ann", "ben", "m1", "B", "completed", {"B": 13, "W": 0})
    assert cup.record(1).events == (ended,)
    assert (cup.state.sheet.at(1), cup.state.live) == (ended, {})
    assert (points(ended, "ann"), points(ended, "ben")) == (1, 0)
    assert refusal(cup.record(1)) == "game_not_due"


@pytest.mark.parametrize("opening", ["", "f5d6"])
@pytest.mark.parametrize(("moves", "idle"), [(0, ("B", "W")), (1, ("W",)), (2, ())])
def test_a_result_says_who_made_no_move_after_the_opening(opening, moves, idle):
    cup = TournamentStream(openings=(opening,))
    cup.start(1)
    match = cup.matches[1]
    for mark in "BW"[:moves]:
        match.send(match.state.players[mark], Move(*match.state.board.legal_moves(mark)[0]))
    match.send("ben", Resign())
    assert cup.record(1).events[0].idle == idle


def test_an_aborted_game_is_voided_and_played_again():
    cup = TournamentStream()
    cup.start(1)
    cup.matches[1].send("@op", AbortMatch())
    assert cup.record(1).events == (GameVoided(1, "m1"),)
    assert (cup.state.live, cup.due()) == ({}, [1, 2])
    assert cup.lose(1, "ben").events[0].match_id == "m2"


@pytest.mark.parametrize(
    ("end", "status", "due"),
    [(TournamentStream.finish, "running", [1]), (TournamentStream.cancel, "cancelled", [])],
)
def test_an_annulment_reopens_a_completed_tournament_but_not_a_cancelled_one(end, status, due):
    cup = TournamentStream()
    for game in (1, 2):
        cup.lose(game, "ben")
    assert end(cup).rejection is None
    cup.matches[1].send("@op", AnnulMatch("Cheating"))
    assert cup.record(1).events == (GameVoided(1, "m1"),)
    assert (cup.state.status, cup.due(), cup.state.sheet.at(1)) == (status, due, None)


def test_a_tournament_finishes_only_when_no_game_is_due_or_live():
    cup = TournamentStream()
    cup.lose(1, "ben")
    assert refusal(cup.finish()) == "game_not_due"
    cup.start(2)
    assert refusal(cup.finish()) == "game_not_due"
    cup.matches[2].send("ann", Resign())
    cup.record(2)
    assert cup.finish().events == (TournamentEnded("completed"),)


def test_a_cancelled_tournament_starts_and_records_nothing_more():
    cup = TournamentStream()
    cup.start(1)
    assert cup.cancel().events == (TournamentEnded("cancelled"),)
    cup.matches[1].send("ann", Resign())
    for decision in (cup.start(2), cup.record(1), cup.finish(), cup.cancel()):
        assert refusal(decision) == "tournament_over"


@pytest.mark.parametrize(("revoked", "scores"), [(["ann"], [0, 1]), (["ann", "ben"], [0, 0])])
def test_a_revoked_entrant_forfeits_with_no_match(revoked, scores):
    decision = TournamentStream().start(1, revoked=revoked)
    [ended] = decision.events
    assert (ended.reason, ended.match_id, decision.elsewhere) == ("forfeit", None, ())
    assert [points(ended, name) for name in ("ann", "ben")] == scores


def test_after_three_no_shows_in_a_row_an_entrants_games_are_forfeited_unplayed():
    cup = TournamentStream(games=4)
    for game in (1, 2, 3):
        assert cup.miss(game, "ben").events[0].reason == "timeout"
    assert cup.state.no_shows == {"ben": 3}
    forfeit = GameEnded(4, "ben", "ann", None, "W", "forfeit", {"B": 0, "W": 0})
    assert cup.start(4).events == (forfeit,)


def test_one_move_clears_an_entrants_no_shows():
    cup = TournamentStream(games=6)
    cup.miss(1, "ben")
    cup.miss(2, "ben")
    cup.lose(3, "ben")
    cup.miss(4, "ben")
    assert cup.state.no_shows == {"ben": 1}


def test_only_entrants_who_beat_both_qualifying_bots_play_the_others():
    cup = TournamentStream(entrants=("ann", "ben", "cat"), qualify=True)
    fixture = cup.state.schedule.fixture
    assert cup.due() == list(range(1, 13))
    assert cup.state.qualified("ann") is None
    assert refusal(cup.start(13)) == "game_not_due"
    for game in cup.due():
        black, white, _ = fixture(game)
        [bot] = {black, white} & {"greedy", "positional"}
        # Half of the points against one bot is not enough.
        cup.lose(game, "cat" if (black, white) == ("cat", "positional") else bot)
    assert [cup.state.qualified(name) for name in ("ann", "ben", "cat")] == [True, True, False]
    assert [fixture(game)[:2] for game in cup.due()] == [("ann", "ben"), ("ben", "ann")]
    for game in cup.due():
        cup.lose(game, "ben")
    assert cup.finish().events == (TournamentEnded("completed"),)


@pytest.mark.parametrize(
    ("games", "loser", "verdict"),
    [(40, "ben", "better"), (40, "ann", "notBetter"), (2, "ben", "undecided")],
)
def test_a_comparison_ends_with_what_its_games_prove(games, loser, verdict):
    cup = TournamentStream(games=games, **COMPARISON)
    while cup.due() and not cup.state.verdict():
        cup.lose(cup.due()[0], loser)
    assert cup.finish().events == (TournamentEnded("completed", verdict),)


def test_a_comparison_with_an_absent_player_is_no_contest():
    cup = TournamentStream(games=40, **COMPARISON)
    for game in (1, 2, 3):
        cup.miss(game, "ben")
    assert cup.finish().events == (TournamentEnded("completed", "noContest"),)


def test_a_tournament_cannot_be_created_twice():
    with pytest.raises(ValueError):
        evolve(begin(TERMS), TERMS)
