"""Proofs over HTTP and on the command line, and what the other audits say that they cover."""

import asyncio
import json
from itertools import permutations

import pytest

from fliplog.audit.log_checkpoint import take_log_checkpoint
from fliplog.audit.proofs.format import MAX_PROOF_BYTES
from fliplog.domain.commands import AnnulMatch
from fliplog.errors import UsageError
from fliplog.runtime.clock import now
from fliplog.store.queries import instances
from fliplog.store.queries.instances import Instance
from tests.audit.proving import played_tournament, prover_of, read_through
from tests.audit.tampering import audit, finished_match
from tests.support.arena import both_stores
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem
from tests.support.tournaments import create


def nowhere(tmp_path):
    return {"FLIPLOG_HOME": str(tmp_path / "absent"), "FLIPLOG_DATABASE_URL": ""}


@both_stores
@pytest.mark.server
async def test_anyone_gets_a_proof_over_http_once_there_is_a_result(arena):
    prover, tournament = await prover_of(arena), await played_tournament(arena)
    live, running = await arena.match(), await create(arena, "alice", "bob")
    async with gateway(arena, "projector") as http:
        match_id = await finished_match(arena)
        for path in (f"matches/{match_id}", tournament.replace(":", "s/")):
            assert prover.check((await http.get(f"/v1/{path}/proof")).json()).ok
        for path, refusal in [
            (f"matches/{live}", (409, "match_in_play")),
            (f"tournaments/{running}", (409, "tournament_in_play")),
            ("matches/agent:alice", (404, "unknown_match")),
            (f"tournaments/{match_id}", (404, "unknown_tournament")),
        ]:
            assert problem(await http.get(f"/v1/{path}/proof")) == refusal


@pytest.mark.server
async def test_a_request_waits_for_the_tree_outside_the_gate_and_then_gives_up(arena):
    match_id, others = await finished_match(arena), []
    await arena.order(AnnulMatch("A bad cable"), match_id)
    await arena.store.write(instances.announce, Instance("projector", "busy", now() + 60_000))
    async with gateway(arena) as http:
        proving = asyncio.create_task(http.get(f"/v1/matches/{match_id}/proof"))
        while not (await asyncio.wait([proving], timeout=0.1))[0]:
            others.append((await http.get("/v1/tournaments")).status_code)
    assert problem(proving.result()) == (503, "unavailable")
    assert set(others) == {200} and len(others) > 3, "the same caller's reads went on meanwhile"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
async def test_a_proof_is_read_however_it_was_saved(arena, tmp_path, encoding):
    prover, match_id = await prover_of(arena), await finished_match(arena)
    await arena.order(AnnulMatch("CA[cp037] Ibáñez"), match_id)
    proof, path = await prover.proof(match_id), tmp_path / "proof"
    indented = json.dumps(proof, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    for text in (indented, json.dumps(proof, ensure_ascii=False) + " " * 1_100_000):
        path.write_bytes(text.encode(encoding))
        assert prover.check_file(path).matches[0].annulment.reason == "CA[cp037] Ibáñez"


def test_a_file_that_is_no_proof_is_refused_with_the_cause(tmp_path):
    path = tmp_path / "proof"
    with pytest.raises(UsageError, match="cannot be read"):
        read_through(path)
    for content in (b"", b"[" * 10_000, b"\xff\xfe{", b'{"format": "fliplog-checkpoint-1"}'):
        path.write_bytes(content)
        with pytest.raises(UsageError, match="is not a proof"):
            read_through(path)
    with path.open("wb") as file:
        file.truncate(MAX_PROOF_BYTES + 1)
    with pytest.raises(UsageError, match="over 4096 MiB"):
        read_through(path)


async def test_a_proofs_fields_may_come_in_any_order_but_none_may_be_added_or_cut(arena, tmp_path):
    prover, path = await prover_of(arena), tmp_path / "proof"
    proof = await prover.proof(await played_tournament(arena))
    for fields in permutations(proof.items()):
        path.write_text(json.dumps(dict(fields)))
        assert len(prover.check_file(path).matches) == 2
    text = json.dumps(proof)
    for spoiled, cause in [
        (text[:-1], "is missing"),
        (text + "{}", "more follows"),
        (text[:-1] + ', "streams": []}', "comes twice"),
        (text[:-1] + ', "checkpoint": ""}', "comes twice"),
        (text[:-1] + ', "winner": "bob"}', "is unknown"),
        (text[:-2] + ", {}]}", "in stream 6"),
        (json.dumps(proof | {"streams": []}), "no streams"),
        (text.replace("agent:bob", r"\ud800"), "broken Unicode"),
    ]:
        path.write_text(spoiled)
        with pytest.raises(UsageError, match=f"is not a proof: .*{cause}"):
            prover.check_file(path)


@pytest.mark.slow
async def test_proofs_are_made_by_one_command_and_checked_offline_by_another(arena, tmp_path):
    key, path = (await prover_of(arena)).public.hex(), tmp_path / "proof"
    match_id, tournament = await finished_match(arena), await played_tournament(arena)
    await arena.order(AnnulMatch("A bad cable"), match_id)

    def verify(*more, exits=0):
        offline = nowhere(tmp_path) | {"FLIPLOG_RATE_LIMIT": "no setting is read"}
        command = "audit", "verify", "--proof", path, "--public-key", key
        return fliplog(*command, *more, exits=exits, env=offline)

    path.write_text(fliplog("audit", "prove", match_id[:8]).out)
    said = verify(match_id).out
    for words in ("alice (Black)", "A bad cable", "the operator's word", "does not prove"):
        assert words in said
    refused = verify("--agent-key", f"Alice={key}", "--json", exits=1).json()
    assert (refused["faults"][0]["check"], refused["matches"]) == ("signature", [])
    path.write_text(fliplog("audit", "prove", "--tournament", tournament.split(":")[1]).out)
    assert "worked out again from 2 matches" in verify().out
    assert "the proof is of tournament" in verify(match_id, exits=1).out
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize("command", [["verify"], ["commands"], ["prove", "abc"]])
def test_an_audit_without_a_database_says_so_and_creates_nothing(tmp_path, command):
    said = fliplog("audit", *command, exits=1, env=nowhere(tmp_path)).err
    assert "There is no database" in said and not (tmp_path / "absent").exists()


async def test_a_checkpoint_does_not_cover_what_came_after_it(arena):
    prover, early = await prover_of(arena), await finished_match(arena)
    kept = await take_log_checkpoint(arena.store, arena.database.identity, prover.key)
    assert (await audit(arena, stream_id=early, checkpoint=kept)).ok
    await arena.order(AnnulMatch("A bad cable"), early)
    for subject in (early, await finished_match(arena), await played_tournament(arena)):
        fault = (await audit(arena, stream_id=subject, checkpoint=kept)).faults[0]
        assert fault.stream_id == subject and "checkpoint is older" in fault.cause
    assert (await audit(arena, checkpoint=kept)).ok


async def test_a_sound_export_is_not_called_genuine(arena, tmp_path):
    path = tmp_path / "events"
    bodies = await arena.store.streams({await finished_match(arena): 1})
    path.write_text("\n".join(body for _, body in bodies))
    assert "genuine or complete" in fliplog("audit", "verify", "--file", path).out
    refused = fliplog("audit", "verify", "--file", path, "--checkpoint", path, exits=1)
    assert "audit prove" in refused.err
