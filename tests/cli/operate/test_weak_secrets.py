"""A secret that can be guessed makes no log, and an old log that has one serves no one."""

import secrets

import pytest

from tests.releases.restoring import RELEASES, restore, secret_of
from tests.support.command_line import fliplog


@pytest.mark.parametrize("weak", ["x", "correct horse battery", "s" * 64, "0123456789" * 4])
def test_a_weak_secret_makes_no_log(weak):
    for command in (("agent", "add", "ann"), ("db", "upgrade")):
        refused = fliplog(*command, env={"FLIPLOG_SECRET": weak}, exits=1)
        assert "too weak" in refused.err and not refused.out
    assert fliplog("agent", "add", "ann", env={"FLIPLOG_SECRET": secrets.token_hex(16)}).out


def test_an_empty_secret_file_makes_no_log(fliplog_home):
    (fliplog_home / "secret").touch()
    assert "too weak" in fliplog("agent", "add", "ann", exits=1).err


def test_a_weak_secret_replaces_no_other():
    token = fliplog("agent", "add", "ann").out
    assert "too weak" in fliplog("db", "replace-secret", env={"FLIPLOG_SECRET": "x"}, exits=1).err
    assert fliplog("agent", "token", "ann").out == token


def test_an_old_log_with_a_weak_secret_is_only_read_until_that_is_replaced(
    database_url, monkeypatch
):
    restore(RELEASES[1], database_url)
    monkeypatch.setenv("FLIPLOG_SECRET", secret_of(RELEASES[1]))
    fliplog("audit", "verify")
    assert fliplog("match", "list", "--json").json()
    for command in (("serve", "--port", "0"), ("agent", "token", "alice"), ("demo",)):
        refused = fliplog(*command, exits=1)
        assert "fliplog db replace-secret" in refused.err and not refused.out

    monkeypatch.delenv("FLIPLOG_SECRET")
    fliplog("db", "replace-secret")

    assert fliplog("agent", "token", "alice").out.startswith("flp.alice.")


def test_a_weak_checkpoint_key_signs_nothing():
    refused = fliplog("audit", "checkpoint", env={"FLIPLOG_CHECKPOINT_KEY": "0" * 64}, exits=1)
    assert "too weak" in refused.err
