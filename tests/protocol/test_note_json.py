"""Taking a note out of JSON, against what a parser makes of the same bytes."""

import json

from hypothesis import given
from hypothesis import strategies as st

from fliplog.protocol.note_json import parse_leniently, split_action, split_command
from fliplog.protocol.notes import MAX_NUMBERS, read_fault_report, read_note

words = st.sampled_from(["note", "action", "text", "numbers", "kind"]) | st.text('"\\{}[],: é\n')
values = st.recursive(
    st.booleans() | st.integers() | words,
    lambda inner: st.lists(inner) | st.dictionaries(words, inner),
    max_leaves=8,
)


@given(st.dictionaries(words, values), values, st.booleans(), st.sampled_from([None, 1]))
def test_splitting_takes_the_actions_note_and_nothing_else(action, note, first, indent):
    action.pop("note", None)
    noted = {"note": note} | action if first else action | {"note": note}
    command = {"note": [note], "action": noted, "z": {"action": noted}}
    rest, taken = split_command(json.dumps(command, indent=indent).encode())
    assert json.loads(rest) == command | {"action": action}
    assert parse_leniently(taken) == note


@given(st.lists(st.sampled_from([b'"note"', *(bytes([c]) for c in b'{}[]:,"\\1 \xff')])))
def test_no_bytes_make_splitting_or_reading_raise(pieces):
    sent = b'{"note":' + b"".join(pieces)
    rest, taken = split_action(sent)
    assert len(rest) + len(taken or b"") <= len(sent)
    assert read_fault_report(parse_leniently(sent)) is None


def test_only_so_many_usable_numbers_are_kept():
    unusable = {"": 1, "a\n": 1, "x" * 65: 1, "yes": True, "text": "1", "big": 10**400, 5: 5}
    usable = {f"n{i}": i for i in range(MAX_NUMBERS)}
    assert read_note({"numbers": unusable | usable | {"one more": 1}}).numbers == usable
