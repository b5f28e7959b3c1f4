import hmac
import json

import pytest
from aiokafka.partitioner import DefaultPartitioner
from hypothesis import given
from hypothesis import strategies as st

from fliplog.domain.clock import Clock
from fliplog.domain.commands import Command, Malformed, Move, Seek
from fliplog.protocol.commands import UnreadableError, json_text, read_command, read_stored_command
from fliplog.protocol.partitions import partition_of
from fliplog.protocol.signatures import sign, verify

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["type", "row", "x"]), inner),
    max_leaves=5,
)


def test_the_documented_signature():
    signature = "v1=5be6bd8496eecc08391f5a7f6e9708891ba57eda0a5d882e6638eb2eca9dedd9"
    assert sign("example", "command", b"{}") == signature
    assert not verify("example", "receipt", b"{}", signature)
    assert not verify("example", "command", b"{}", "v1=é")


@given(st.integers(0, 130), st.binary())
def test_a_signature_is_the_standard_hmac_for_any_length_of_key(length, value):
    mac = hmac.digest(b"k" * length, b"fliplog.turn\n" + value, "sha256")
    assert sign("k" * length, "turn", value) == f"v1={mac.hex()}"


@given(st.text(), st.integers(1, 256))
def test_a_key_goes_to_the_partition_that_kafka_would_choose(key, count):
    partitions = list(range(count))
    assert partition_of(key, count) == DefaultPartitioner()(key.encode(), partitions, partitions)


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (None, "empty"),
        (b"hello", "not_json"),
        (b"null", "not_json"),
        (b'{"commandId": "1", "agentId": "a", "action": {"type": "resign", "x": NaN}}', "not_json"),
        (b'{"a": "\xff"}', "not_utf8"),
        (b'{"a": "\0"}', "nul"),
        (b"[" * 8000, "too_deep"),
        (b" " * 16385, "too_large"),
        (b'{"commandId": "1"}', "no_agent_id"),
        (b'{"commandId": "1", "agentId": "@clock"}', "no_agent_id"),
        (b'{"commandId": 1, "agentId": "a"}', "no_command_id"),
        (b'{"commandId": "\\u0000", "agentId": "a"}', "no_command_id"),
    ],
)
def test_bytes_that_no_receipt_could_answer_are_refused_by_name(value, reason):
    with pytest.raises(UnreadableError, match=reason):
        read_command(json_text(value))


def test_an_action_without_a_type_is_told_so():
    action = read_command(command_text('{"move": "d3"}')).action
    assert action.problem.startswith("action: it has no type. Send ")


def test_brackets_in_a_string_are_no_nesting():
    assert json_text(json.dumps({"note": '\\"' + "[" * 99}).encode())


@given(st.fixed_dictionaries({}, optional=dict.fromkeys(["matchId", "turnNumber", "action"], JSON)))
def test_any_fields_give_a_command_or_a_refusal(fields):
    try:
        command = read_command(json.dumps({"commandId": "c", "agentId": "a", **fields}))
    except UnreadableError as refusal:
        assert refusal.reason == "not_json"
    else:
        assert isinstance(command, Command)
        assert "\0" not in f"{command.match_id}{getattr(command.action, 'problem', '')}"


def command_text(action, rest=', "matchId": "m"'):
    return f'{{"commandId": "c", "agentId": "a", "action": {action}{rest}}}'


@pytest.mark.parametrize(
    ("action", "meaning"),
    [
        ('{"type": "move", "row": 2, "col": 3, "note": "NaN", "eval": 1e999}', Move(2, 3)),
        ('{"type": "move", "row": -0, "col": 1' + "0" * 40 + "}", Move(0, 10**40)),
        ('{"type": "move", "row": "x", "row": 2, "col": 3}', Move(2, 3)),
        ('{"type": "move", "row": 2.0, "col": 3}', None),
        ('{"type": "move", "row": "2", "col": 3}', None),
        ('{"type": "move", "row": true, "col": 3}', None),
        ('{"row": 2, "col": 3}', None),
        ('{"type": "timeOut"}', None),
    ],
)
def test_an_action_is_read_strictly_and_its_receipt_reads_the_same(action, meaning):
    text = command_text(action)
    command = read_command(text)
    if meaning:
        assert command.action == meaning and read_stored_command(text) == command
    else:
        assert isinstance(command.action, Malformed)


@pytest.mark.parametrize(
    ("terms", "meaning"),
    [
        ('"opponent": null, "clock": {"initialMs": 5}', Seek(clock=Clock(initial_ms=5))),
        ('"size": null', None),
        ('"size": 7', None),
        ('"clock": {"per_move_ms": 5}', None),
        ('"clock": {"perMoveMs": 5, "incrementMs": 1}', None),
        ('"opponent": "@clock"', None),
    ],
)
def test_a_seek_is_read_strictly(terms, meaning):
    action = read_command(command_text(f'{{"type": "seek", {terms}}}', "")).action
    assert action == meaning if meaning else isinstance(action, Malformed)
