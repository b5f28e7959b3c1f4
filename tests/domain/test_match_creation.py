"""New matches, their openings, and imported games."""

import pytest

from fliplog.domain.clock import Clock
from fliplog.domain.commands import CreateMatch, ImportMatch, Resign
from fliplog.domain.events import MatchCreated, Origin, Seat, Start, TurnSkipped
from fliplog.domain.match.create import create_match, import_match
from fliplog.rules import Square
from tests.domain.streams import (
    BLACK_IS_SKIPPED,
    WIPE_OUT,
    MatchStream,
    as_json,
    create,
    new_match,
    player,
    refusal,
)
from tests.support.worked_games import CASES, worked_game


def imported(moves, black="alice", **options):
    return import_match(ImportMatch("m", black, "bob", moves, **options))


def test_a_match_is_on_8x8_with_ten_minutes_a_move_by_default():
    seats = {"B": Seat("alice"), "W": Seat("bob")}
    clock = Clock(per_move_ms=600_000)
    assert create().events == (MatchCreated(8, seats, None, clock, Origin("operator")),)


def test_agents_are_seated_as_their_ids_were_registered():
    made = create_match(CreateMatch("ALICE", "bob"), player("Alice"), player("bob"), "operator")
    assert MatchStream(made.events).state.players == {"B": "Alice", "W": "bob"}


@pytest.mark.parametrize(
    "options",
    [{"size": 2}, {"size": 7}, {"size": 28}, {"max_illegal_moves": 0}, {"max_illegal_moves": 101}],
)
def test_a_size_or_a_limit_out_of_range_is_refused(options):
    assert refusal(create(**options)) == "malformed"


@pytest.mark.parametrize(
    ("other", "code"),
    [
        (None, "unknown_agent"),
        (player("bob", revoked=True), "unknown_agent"),
        (player("alice"), "malformed"),
    ],
)
def test_a_match_needs_two_different_agents_that_are_not_revoked(other, code):
    for seated in ((player("alice"), other), (other, player("alice"))):
        assert refusal(create_match(CreateMatch("a", "b"), *seated, "operator")) == code


def test_an_opening_is_played_for_free_and_counts_in_the_turn_number():
    _, *placed = create(opening="f5d6c3").events
    assert [(disc.mark, disc.opening, disc.charged_ms) for disc in placed] == [
        (mark, True, 0) for mark in "BWB"
    ]
    state = new_match(opening="f5d6c3").state
    assert (state.turn_number, state.to_move) == (3, "W")


def test_an_opening_may_end_in_a_skip():
    assert create(opening=BLACK_IS_SKIPPED).events[-1] == TurnSkipped("B")


@pytest.mark.parametrize(
    ("opening", "cause"),
    [
        ("f5a1", "move 2, a1, is illegal for White"),
        ("f5!", "In the opening"),
        (WIPE_OUT, "ends the game"),
    ],
)
def test_a_bad_opening_is_refused_with_its_fault(opening, cause):
    decision = create(opening=opening, max_illegal_moves=1)
    assert refusal(decision) == "malformed"
    assert cause in decision.rejection.message


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if len(case) == 2])
def test_an_imported_game_ends_as_the_referee_says_and_its_file_must_name_no_other_winner(name):
    game = worked_game(*CASES[name])
    moves = "".join(str(Square(step.action["row"], step.action["col"])) for step in game.steps)
    winner = game.result["winnerMark"]
    wrong = imported(moves, size=game.size, reason="timeout", winner="B" if winner == "W" else "W")
    assert "but its moves end" in wrong.rejection.message
    decision = imported(moves, size=game.size, reason="timeout", winner=winner)
    assert as_json(MatchStream(decision.events).state.result) == {**game.result, "winner": None}


@pytest.mark.parametrize(
    ("claimed", "reason", "winner"),
    [
        ("resignation", "resignation", "W"),
        ("timeout", "timeout", "W"),
        ("completed", "unfinished", "W"),
        ("aborted", "aborted", None),
    ],
)
def test_a_game_that_stops_early_keeps_a_claim_that_its_moves_allow(claimed, reason, winner):
    ended = imported("f5d6", reason=claimed, winner="W").events[-1]
    assert (ended.reason, ended.winner_mark) == (reason, winner)


def test_an_imported_game_seats_names_and_has_no_clock():
    events = imported("f5", details={"event": "Cup"}).events
    seats = {"B": Seat(name="alice"), "W": Seat(name="bob")}
    assert events[0] == MatchCreated(8, seats, None, None, Origin("import", {"event": "Cup"}))
    assert refusal(MatchStream(events).send("alice", Resign())) == "not_a_player"


def test_a_set_up_position_skips_a_first_mover_who_has_no_move():
    start = Start(("BW..", "....", "....", "...."), "W")
    _, skipped, placed, ended = imported("c1", size=4, start=start).events
    assert (skipped, placed.mark, ended.piece_counts) == (TurnSkipped("W"), "B", {"B": 3, "W": 0})


@pytest.mark.parametrize(
    ("moves", "options", "cause"),
    [
        ("f5d6a1", {}, "move 3, a1, is illegal for Black"),
        (f"{WIPE_OUT}a1", {}, "move 10, a1, comes after the end"),
        ("", {"size": 9}, "the size is 9"),
        ("", {"start": Start(("....",) * 4, "B")}, "not 8 by 8"),
        ("", {"black": "a\0"}, "a name"),
        ("", {"black": "a" * 257}, "a name"),
    ],
)
def test_a_bad_game_is_refused_with_its_fault(moves, options, cause):
    decision = imported(moves, **options)
    assert refusal(decision) == "malformed"
    assert cause in decision.rejection.message
