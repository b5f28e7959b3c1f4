import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec.structs import replace

from fliplog.audit.log_checkpoint import take_log_checkpoint
from fliplog.audit.log_key import signing_key
from fliplog.errors import UsageError
from fliplog.runtime.settings import load_settings
from tests.audit.tampering import audit, finished_match, found, rewrite
from tests.support.arena import both_stores
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem


async def checkpoint_of(arena, **identity):
    key = await signing_key(arena.store, arena.database.settings)
    return await take_log_checkpoint(arena.store, arena.database.identity._replace(**identity), key)


@both_stores
@pytest.mark.parametrize(
    "change",
    [
        lambda events: [event | {"at": "2001-01-01T00:00:00.000Z"} for event in events],
        lambda events: events[:4],
        lambda events: [],
    ],
    ids=["backdated", "cut tail", "removed match"],
)
async def test_only_a_checkpoint_catches_a_flawless_rewrite(arena, change):
    match_id = await finished_match(arena)
    [(partition,)] = await arena.sql("SELECT partition FROM matches")
    kept = await checkpoint_of(arena)
    await finished_match(arena)
    assert await found(arena, checkpoint=kept) == []
    await rewrite(arena, match_id, change, erase_traces=True)
    assert await found(arena) == []
    [fault] = (await audit(arena, checkpoint=kept)).faults
    assert (fault.check, fault.partition) == ("checkpoint", partition)


async def test_another_log_a_bad_signature_and_an_unexpected_key_each_fail(arena):
    kept = await checkpoint_of(arena)
    for checkpoint, key, words in [
        (await checkpoint_of(arena, log_id="elsewhere"), None, "is of log elsewhere"),
        (replace(kept, heads=kept.heads[1:]), None, "signature is wrong"),
        (kept, "ab" * 32, "the key you gave"),
    ]:
        [fault] = (await audit(arena, checkpoint=checkpoint, public_key=key)).faults
        assert words in fault.cause


async def test_a_log_has_one_key_until_an_operator_replaces_it(arena, tmp_path):
    elsewhere = load_settings(home=tmp_path)
    with pytest.raises(UsageError, match="FLIPLOG_CHECKPOINT_KEY"):
        await signing_key(arena.store, elsewhere, may_generate=False)
    kept = await checkpoint_of(arena)
    for settings in (elsewhere, load_settings(checkpoint_key=bytes(range(32)).hex())):
        with pytest.raises(UsageError, match=kept.key):
            await signing_key(arena.store, settings)
    await signing_key(arena.store, elsewhere, replacing=True)
    assert await found(arena, checkpoint=kept) == [("checkpoint", None, None)]
    assert await found(arena, checkpoint=kept, public_key=kept.key) == []


@pytest.mark.server
async def test_a_player_can_check_a_checkpoint_and_an_operator_a_match(arena, tmp_path):
    path = f"/v1/matches/{await finished_match(arena)}/verification"
    await arena.add("op", "operator")
    async with gateway(arena) as http:
        served, key = await http.get("/v1/checkpoint"), await http.get("/v1/checkpoint/key")
        assert (await http.get(path, "op")).json()["ok"] is True
        assert problem(await http.get(path, "alice")) == (403, "forbidden")
        assert problem(await http.get("/v1/matches/x/verification", "op")) == (404, "unknown_match")
    kept, key = served.json(), key.json()["key"]
    lines = [kept[name] for name in ("format", "logId", "epoch", "at", "key")]
    lines += ["{partition} {position} {logHash}".format(**head) for head in kept["heads"]]
    signer = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
    signer.verify(bytes.fromhex(kept["signature"]), ("\n".join(lines) + "\n").encode())
    (tmp_path / "kept").write_text(fliplog("audit", "checkpoint").out, "utf-16")
    said = fliplog("audit", "verify", "--checkpoint", tmp_path / "kept", "--public-key", key).out
    assert f"signed by {key}, the key that you gave" in said and "extends" in said
