"""Notes and faults in `replay` and `match show`."""

import pytest

from fliplog.display.note_text import note_lines
from fliplog.features.notes.reading import ShownNote
from fliplog.projections.follow import catch_up
from fliplog.protocol.envelope import read_event
from tests.support.arena import move
from tests.support.command_line import fliplog
from tests.support.noted_match import HOSTILE, noted_match

pytestmark = pytest.mark.command_line


@pytest.fixture
async def match_id(arena):
    return await noted_match(arena)


def test_a_replay_has_each_note_below_its_move_and_only_as_text(match_id):
    turns = fliplog("replay", match_id).out.split("\n\n")
    assert "Fault of alice on turn 0: unreadable (forgiven)" in turns[1]
    assert '  eval 3, tokens 70\n  | =1+1,"x"\n' in turns[1]
    assert "\\x1b[2J\n  | Fault of bob" in turns[1] and "\x1b" not in "".join(turns)
    assert "bob's secret" in turns[2] and "Fault of alice on turn 4: crashed" in turns[5]


def test_a_replay_as_a_player_has_none_of_the_others_notes(match_id):
    shown = fliplog("replay", match_id, "--as", "bob").out
    assert "bob's secret" in shown and "of alice" not in shown
    views = fliplog("replay", match_id, "--as", "bob", "--json").json_lines()
    texts = {v["turnNumber"]: [n["text"] for n in v["notes"]] for v in views if "notes" in v}
    assert texts == {1: ["bob's secret"], 3: ["for everyone"]}


def test_a_replays_lines_with_notes_are_still_events(match_id):
    run = fliplog("replay", match_id, "--json", "--at", 1)
    assert read_event(run.out).type == "DiscPlaced"
    assert [note["text"] for note in run.json()["notes"]] == ["mumbling", HOSTILE]


def test_stepping_folds_a_long_note():
    lines = list(note_lines(ShownNote("bob", 1, ("x" * 999 + "\n") * 50, {}, None), folded=True))
    assert len(lines) == 6 and max(map(len, lines)) < 210 and "46 more lines" in lines[-1]


def test_match_show_names_the_fault_and_counts_the_forgiven(match_id):
    shown = fliplog("match", "show", match_id).out
    assert "Fault of alice on turn 4: crashed" in shown and " * " in shown
    assert "  It said:\n  | <b>said\n  Its last lines:\n  | one\\x1b[0m\n  | <i>two" in shown
    assert "Forgiven faults of alice: 1 illegal_move, 1 unreadable." in shown


async def test_the_illegal_move_that_forfeits_is_not_counted_as_forgiven(arena):
    match_id = await arena.match(max_illegal_moves=3)
    for _ in range(3):
        await arena.send("alice", match_id, move(0, 0))
    await catch_up(arena.store)
    shown = fliplog("match", "show", match_id).out
    assert "Fault of alice on turn 0: illegal_move" in shown
    assert "Forgiven faults of alice: 2 illegal_move." in shown
