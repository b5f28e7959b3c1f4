"""Moves, skips, endings, illegal moves and annulment."""

import pytest

from fliplog.domain.commands import AbortMatch, AnnulMatch, Move, Resign
from fliplog.domain.events import (
    DiscPlaced,
    MatchAnnulled,
    MatchEnded,
    MoveRejected,
    PlayerResigned,
    TurnSkipped,
)
from fliplog.domain.match.state import Result, evolve
from tests.domain.streams import BLACK_IS_SKIPPED, WIPE_OUT, new_match, refusal

START = {"B": 2, "W": 2}
ILLEGAL = [
    (Move(8, 0), "off_board"),
    (Move(-1, 3), "off_board"),
    (Move(3, 3), "occupied"),
    (Move(0, 0), "no_flips"),
]


def test_a_move_places_a_disc_flips_what_it_encloses_and_passes_the_turn():
    match = new_match()
    assert match.send("alice", Move(2, 3), turn=0).events == (DiscPlaced("B", 2, 3, ((3, 3),), 0),)
    assert (match.state.to_move, match.state.turn_number) == ("W", 1)
    assert match.state.piece_counts == {"B": 4, "W": 1}


def test_a_player_with_no_move_is_skipped_and_the_skip_is_not_a_turn():
    match = new_match()
    placed, skipped = match.play(BLACK_IS_SKIPPED).events
    assert (placed.mark, skipped) == ("W", TurnSkipped("B"))
    assert (match.state.to_move, match.state.turn_number) == ("W", 8)


def test_a_late_answer_is_not_taken_for_the_turn_after_a_skip():
    match = new_match()
    match.play(BLACK_IS_SKIPPED)
    move = Move(*match.state.board.legal_moves("W")[0])
    assert refusal(match.send("bob", move, turn=7)) == "stale_turn"
    assert match.send("bob", move, turn=8).rejection is None


def test_when_neither_can_move_the_match_ends_with_no_skip():
    match = new_match()
    _, ended = match.play(WIPE_OUT).events
    assert ended == MatchEnded("alice", "B", "completed", {"B": 13, "W": 0})
    assert match.state.result == Result("alice", "B", "completed", {"B": 13, "W": 0})
    assert match.state.to_move is None


@pytest.mark.parametrize(
    ("loser", "mark", "winner"), [("alice", "B", ("bob", "W")), ("bob", "W", ("alice", "B"))]
)
def test_a_player_may_resign_in_or_out_of_turn(loser, mark, winner):
    match = new_match()
    ended = MatchEnded(*winner, "resignation", START)
    assert match.send(loser, Resign()).events == (PlayerResigned(mark), ended)
    assert match.state.turn_number == 1


def test_an_aborted_match_has_no_winner():
    assert new_match().send("@op", AbortMatch()).events == (
        MatchEnded(None, None, "aborted", START),
    )


@pytest.mark.parametrize(
    ("actor", "action", "turn", "code"),
    [
        ("carol", Move(2, 3), 5, "not_a_player"),
        ("carol", Resign(), None, "not_a_player"),
        ("bob", Move(9, 9), 5, "stale_turn"),
        ("alice", Resign(), 5, "stale_turn"),
        ("bob", Move(9, 9), 0, "not_your_turn"),
    ],
)
def test_a_command_gets_the_first_code_that_applies(actor, action, turn, code):
    assert refusal(new_match(max_illegal_moves=1).send(actor, action, turn)) == code


@pytest.mark.parametrize("action", [Move(2, 3), Resign(), AbortMatch()])
def test_nothing_more_is_played_after_the_end(action):
    match = new_match()
    match.send("bob", Resign())
    assert refusal(match.send("alice", action, turn=0)) == "match_over"


@pytest.mark.parametrize(("move", "code"), ILLEGAL)
def test_an_illegal_move_is_told_the_legal_ones_and_by_default_costs_nothing(move, code):
    decision = new_match().send("alice", move)
    assert refusal(decision) == code
    assert "d3 [2, 3], c4 [3, 2], f5 [4, 5], e6 [5, 4]" in decision.rejection.message


@pytest.mark.parametrize(("move", "code"), ILLEGAL)
def test_the_illegal_move_that_reaches_the_limit_forfeits_the_match(move, code):
    match = new_match(max_illegal_moves=2)
    assert match.send("alice", move).events == (MoveRejected("B", code),)
    last = match.send("alice", move)
    assert last.events == (MoveRejected("B", code), MatchEnded("bob", "W", "forfeit", START))
    assert last.rejection.code == code


def test_illegal_moves_are_counted_for_each_player_over_the_whole_match():
    match = new_match(max_illegal_moves=2)
    for actor, legal in (("alice", "d3"), ("bob", "c3")):
        match.send(actor, Move(0, 0))
        match.play(legal)
    assert match.state.result is None
    match.send("alice", Move(0, 0))
    assert (match.state.result.reason, match.state.result.winner) == ("forfeit", "bob")


def test_a_result_is_annulled_once_and_stays_on_record():
    match = new_match()
    match.play(WIPE_OUT)
    assert not match.state.annulled
    assert match.send("@op", AnnulMatch("Cheating")).events == (MatchAnnulled("Cheating"),)
    assert (match.state.annulled, match.state.result.winner) == (True, "alice")
    assert refusal(match.send("@op", AnnulMatch("Again"))) == "match_over"


def test_a_match_in_play_cannot_be_annulled():
    assert refusal(new_match().send("@op", AnnulMatch("Cheating"))) == "match_in_play"


@pytest.mark.parametrize("reason", ["", "  ", "two\nlines", "x" * 501], ids=len)
def test_an_annulment_needs_a_reason_of_one_line(reason):
    match = new_match()
    match.send("bob", Resign())
    assert refusal(match.send("@op", AnnulMatch(reason))) == "malformed"


def test_a_match_cannot_be_created_twice():
    state = new_match().state
    with pytest.raises(ValueError, match="MatchCreated"):
        evolve(state, state.setup)
