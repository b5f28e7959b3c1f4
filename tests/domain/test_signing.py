"""Which keys are taken, and the worked example of docs/reference/signing.md."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.domain.commands import Move
from fliplog.domain.signing import action_text, is_signed, is_strong_key
from fliplog.rules import Board
from tests.support.own_keys import public

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "signing.md").read_text()
EXAMPLE = PAGE.partition("## Worked example")[2]
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", EXAMPLE, re.DOTALL))
ACTION = json.loads(BLOCKS["json"])


def test_the_pages_example_is_what_the_arena_accepts():
    key = re.search("`([0-9a-f]{64})`", EXAMPLE)[1]
    _, log_id, match_id, *_ = BLOCKS["text"].split("\n")
    action = Move(ACTION["row"], ACTION["col"])
    text = action_text(log_id, match_id, "alice", 0, Board.start().rows(), action)
    assert text.decode() == BLOCKS["text"]
    assert key == public(Ed25519PrivateKey.from_private_bytes(bytes(range(32))))
    assert is_signed(key, text, ACTION["sig"])


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_the_pages_openssl_command_gives_the_examples_signature(tmp_path):
    (tmp_path / "example.pem").write_text(BLOCKS["pem"])
    (tmp_path / "action.txt").write_text(BLOCKS["text"])
    printed = subprocess.check_output(["sh", "-c", BLOCKS["sh"]], cwd=tmp_path, text=True)
    assert printed == ACTION["sig"]


def test_every_generated_key_is_strong():
    keys = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in range(100))
    assert all(is_strong_key(public(key)) for key in keys)


@pytest.mark.parametrize(
    "key",
    [
        pytest.param("01" + "00" * 31, id="identity"),
        pytest.param("ec" + "ff" * 30 + "7f", id="order 2"),
        pytest.param("00" * 32, id="order 4"),
        pytest.param("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a", id="8"),
        pytest.param(
            "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85", id="8 too"
        ),
        pytest.param("f0" + "ff" * 30 + "7f", id="not canonical"),
        pytest.param("02" + "00" * 31, id="no point"),
        pytest.param("03" + "00" * 30, id="short"),
        pytest.param("zz" * 32, id="not hex"),
    ],
)
def test_a_key_for_which_anyone_or_nobody_can_sign_is_not_strong(key):
    assert not is_strong_key(key)
