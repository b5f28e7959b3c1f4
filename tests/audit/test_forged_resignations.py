"""With the secret, the database and the log's key, nobody can resign as an agent that has a key."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.audit.log_key import public_half
from fliplog.domain.commands import ResetSigningKey, Resign, SetSigningKey
from fliplog.domain.signing import action_text
from tests.audit.proving import prover_of
from tests.support.arena import RESIGN, both_stores

HERS, FORGERS = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in (1, 2))
KNOWN = {"agent:alice": {public_half(HERS)}}


async def set_key(arena, key):
    assert (await arena.attempt("alice", SetSigningKey("alice", public_half(key)))).code is None


async def signature(arena, match_id, key):
    rows, log_id = (await arena.state(match_id)).board.rows(), arena.database.identity.log_id
    return key.sign(action_text(log_id, match_id, "alice", 0, rows, Resign())).hex()


async def resigned(arena, key):
    """A match that alice resigns, by her token and with this key or none."""
    match_id = await arena.match()
    signed = {"sig": await signature(arena, match_id, key)} if key else {}
    assert (await arena.send("alice", match_id, RESIGN | signed, 0)).code is None
    return match_id


@both_stores
async def test_a_resignation_after_a_reset_is_never_shown_as_the_agents_own(arena):
    prover = await prover_of(arena)
    await set_key(arena, HERS)
    genuine = await resigned(arena, HERS)
    assert (await arena.send("alice", await arena.match(), RESIGN)).code == "bad_signature"
    await arena.order(ResetSigningKey("alice", "She asked"))
    unsigned = await resigned(arena, None)
    await set_key(arena, FORGERS)
    for match_id, authority, cause in [
        (unsigned, "operator", "no signature"),
        (await resigned(arena, FORGERS), "resetKey", "not the key you gave"),
    ]:
        proof = await prover.proof(match_id)
        alice, bob = prover.check(proof).players
        assert (alice.authority, bob.authority) == (authority, "noActions")
        assert [reset.reason for reset in alice.resets] == ["She asked"]
        assert cause in prover.refusal(proof, known=KNOWN)
    proof = await prover.proof(genuine)
    for known in (None, KNOWN):
        assert prover.check(proof, known=known).players[0].authority == "ownKey"
    assert "no player here" in prover.refusal(proof, known={"agent:carol": {"ab" * 32}})


async def test_a_resignation_written_into_the_log_and_signed_by_the_log_is_refused(arena):
    prover = await prover_of(arena)
    await set_key(arena, HERS)
    match_id, elsewhere = await resigned(arena, HERS), await arena.match()
    proof, forged_sig = await prover.proof(match_id), await signature(arena, match_id, FORGERS)

    def forged(sig, her_stream=list):
        def resigning(events):
            events[1]["data"] = {"mark": "B", "sig": sig}
            return events

        return prover.forge(proof, {match_id: resigning, "agent:alice": her_stream})

    def with_the_forgers_key(events):
        return [*events[:-1], events[-1] | {"data": {"key": public_half(FORGERS)}}]

    assert "is not signed" in prover.refusal(forged(None))
    for sig in (forged_sig, await signature(arena, elsewhere, HERS)):
        assert "is not by its key" in prover.refusal(forged(sig))
    added = forged(forged_sig, lambda events: events + with_the_forgers_key(events)[-1:])
    assert "not signed by its old one" in prover.refusal(added)

    cut_before_her_key = forged(None, lambda events: events[:1])
    assert prover.check(cut_before_her_key).players[0].authority == "operator"
    assert "no signature" in prover.refusal(cut_before_her_key, known=KNOWN)
    rewritten = forged(forged_sig, with_the_forgers_key)
    assert "not the key you gave" in prover.refusal(rewritten, known=KNOWN)
