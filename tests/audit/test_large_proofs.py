"""What a proof may cost whoever makes it, and whoever is handed one."""

import asyncio
import gzip
import json
import resource
import subprocess
import tracemalloc
from contextlib import asynccontextmanager
from functools import partial
from io import StringIO
from itertools import pairwise

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from fliplog.audit.bounded_json import JsonReader, SizeLimits
from fliplog.audit.proofs.contents import EVENTS_PER_SLICE
from fliplog.audit.proofs.making import EVENTS_PER_CHUNK, prove
from fliplog.audit.tree.growth import wait_for_tree
from fliplog.domain import instants
from fliplog.domain.commands import (
    AnnulMatch,
    FinishTournament,
    RecordGame,
    Resign,
    RotateKey,
    StartGame,
)
from fliplog.errors import UsageError
from fliplog.runtime.clock import now
from tests.audit.proving import played_tournament, prover_of, read_through
from tests.audit.tampering import finished_match
from tests.support.arena import both_stores, until
from tests.support.command_line import PROGRAM
from tests.support.own_keys import set_key
from tests.support.tournaments import create

OPENING = b'{"format":"fliplog-proof-1","checkpoint":"","streams":['
EVENTS = OPENING + b'{"streamId":"a","index":0,"path":[],"events":['
HOSTILE = {
    "tiny strings": (EVENTS, b'"ab",', "too many tiny values"),
    "tiny objects": (OPENING, b"{},", "missing required field"),
    "tiny objects first": (b'{"streams":[', b"{},", "too many tiny values"),
    "many keys": (OPENING + b"{", b'"a":1,', "too many tiny values"),
    "nested lists": (EVENTS, b"[" + b"[[[]]]," * 5000 + b"[]],", "over 256 MiB of memory"),
    "deep nesting": (OPENING, b"[", "nests over 8 levels"),
    "one huge string": (EVENTS + '"😀'.encode(), b"a", "a string has over"),
    "one huge key": (b'{"', b"a", "a string has over"),
    "one huge number": (OPENING, b"9", "digits"),
}
LIMITS = SizeLimits(1 << 20, 1 << 20)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


def packed(path, start, filler, mebibytes):
    """A small gzip file that unpacks to `start` and that much of `filler`."""
    block = gzip.compress(filler * ((1 << 20) // len(filler)))
    path.write_bytes(gzip.compress(start) + block * mebibytes)
    return path


def decode(text, window=64):
    reader = JsonReader(StringIO(text), LIMITS, window)
    value = reader.value()
    reader.expect_end()
    return value


async def resigned_tournament(arena, games):
    tournament_id = await create(arena, "alice", "bob", games=games)
    stream_id = f"tournament:{tournament_id}"
    schedule = (await arena.state(stream_id)).schedule
    for game in range(1, games + 1):
        black, white, _ = schedule.fixture(game)
        match_id = (await arena.order(StartGame(tournament_id, game, black, white))).match_id
        await arena.attempt(black, Resign(), match_id)
        await arena.order(RecordGame(tournament_id, game, match_id))
        if (await arena.state(stream_id)).ended:
            return stream_id
    await arena.order(FinishTournament(tournament_id))
    return stream_id


@both_stores
async def test_a_proof_is_made_in_slices_and_stays_sound_while_the_log_grows(arena):
    prover, slices = await prover_of(arena), []
    subject = await resigned_tournament(arena, 120)
    await wait_for_tree(arena.store, None)

    @asynccontextmanager
    async def throttled():
        slices.append(None)
        yield

    proving = partial(prove, arena.store, arena.database.identity, prover.key, subject, None)
    read_ahead = [chunk async for chunk in await proving(ahead=3)]
    stream = await proving(throttled)
    chunks = [await anext(stream)]
    last_match = (await arena.state(subject)).sheet.at(120).match_id
    await arena.order(AnnulMatch("After the proof began"), last_match)
    await wait_for_tree(arena.store, None)
    chunks += [chunk async for chunk in stream]

    assert chunks == read_ahead
    assert max(chunk.count(b"prevHash") for chunk in chunks) <= EVENTS_PER_CHUNK
    assert len(slices) > len(await arena.events(subject)) / EVENTS_PER_SLICE > 1
    report = prover.check(json.loads(b"".join(chunks)))
    assert report.ok and [match.annulment for match in report.matches] == [None] * 120


@both_stores
async def test_a_proof_is_ascii_whatever_text_its_events_have(arena):
    prover, reason = await prover_of(arena), 'Ibáñez said "😀" \\ 語'
    match_id = await arena.match()
    await arena.attempt("alice", Resign(), match_id)
    await arena.order(AnnulMatch(reason), match_id)
    text = await prover.text(match_id)
    assert text.isascii()
    assert prover.check(json.loads(text)).matches[0].annulment.reason == reason


async def test_a_proof_leaves_out_an_agents_later_keys_and_tokens(arena):
    prover, match_id = await prover_of(arena), await finished_match(arena)
    ended = instants.from_text((await arena.events(match_id))[-1]["at"])
    await until(lambda: now() > ended)
    keys = [Ed25519PrivateKey.generate() for _ in range(6)]
    for old, new in pairwise([None, *keys]):
        await set_key(arena, "alice", new, old)
        await arena.order(RotateKey("bob"))
    await arena.order(AnnulMatch("Long afterwards"), match_id)

    proof = await prover.proof(match_id)
    assert [len(stream["events"]) for stream in proof["streams"][1:]] == [2, 1]
    assert prover.check(proof).ok


@pytest.mark.parametrize("shape", HOSTILE)
def test_a_hostile_file_is_refused_with_the_cause(tmp_path, shape):
    start, filler, cause = HOSTILE[shape]
    with pytest.raises(UsageError, match=cause):
        read_through(packed(tmp_path / "proof.gz", start, filler, 16))


def test_strings_that_swell_in_memory_are_counted_as_they_lie_there():
    text = json.dumps(["😀" + "a" * 1017] * 500, ensure_ascii=False)
    with pytest.raises(ValueError, match="over 1 MiB of memory"):
        decode(text)


async def test_checking_a_proof_holds_one_match_at_a_time(arena, tmp_path):
    prover, path = await prover_of(arena), tmp_path / "proof"
    proof = await prover.proof(await resigned_tournament(arena, 40))

    def padded(events):
        return [events[0] | {"padding": "x" * 500_000}, *events[1:]]

    matches = [stream["streamId"] for stream in proof["streams"][3:]]
    path.write_text(json.dumps(prover.forge(proof, dict.fromkeys(matches, padded))))
    tracemalloc.start()
    try:
        report = prover.check_file(path)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(report.matches) == 40
    assert peak_bytes < path.stat().st_size / 3


async def test_what_a_check_keeps_of_its_matches_is_bounded_even_if_the_log_signed_it(arena):
    prover = await prover_of(arena)
    proof = await prover.proof(await played_tournament(arena))

    def padded(events):
        return [events[0] | {"padding": "," * 10_000_000}, *events[1:]]

    first, second = (stream["streamId"] for stream in proof["streams"][3:])
    assert prover.check(prover.forge(proof, {second: padded})).ok
    both = prover.forge(proof, {first: padded, second: padded})
    assert prover.refusal(both) == "proof: its events could take over 1536 MiB of memory"


async def test_events_that_would_swell_in_memory_are_refused_unread(arena):
    prover = await prover_of(arena)
    proof = await prover.proof(await finished_match(arena))
    proof["streams"][0]["events"] = ["[1,1]," * 500_000] * 18
    assert prover.refusal(proof) == "proof: its events could take over 1536 MiB of memory"


@pytest.mark.slow
async def test_a_gzip_of_tiny_strings_is_refused_within_2_gib(arena, tmp_path):
    prover = await prover_of(arena)
    signed_head = (await prover.proof(await finished_match(arena)))["checkpoint"]
    start = EVENTS.replace(b'""', json.dumps(signed_head).encode())
    path, cap = packed(tmp_path / "proof.gz", start, b'"ab",', 500), (2 << 30, 2 << 30)
    key = prover.public.hex()
    done = await asyncio.to_thread(
        subprocess.run,
        [*PROGRAM, "audit", "verify", "--proof", path, "--public-key", key],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap),
        capture_output=True,
        text=True,
    )
    assert done.returncode and "too many tiny values" in " ".join(done.stderr.split())


@given(JSON, st.sampled_from([None, 1]), st.booleans(), st.integers(8, 200))
def test_the_bounded_decoder_reads_what_json_writes(value, indent, ensure_ascii, window):
    text = json.dumps(value, indent=indent, ensure_ascii=ensure_ascii)
    assert decode(text, window) == value


@pytest.mark.parametrize(
    "text", ["", "[1,]", "[,1]", "[1 2]", '{"a" 1}', '{"a":1,}', "{1:2}", "[1]]", '"a', '"\\ud800"']
)
def test_the_bounded_decoder_refuses_broken_json(text):
    with pytest.raises(ValueError):
        decode(text)
