"""Making and checking proofs in a test's arena, and forging them with the log's own key."""

import hashlib
import json
from collections import deque

import msgspec

from fliplog.audit.log_key import signing_key
from fliplog.audit.proofs.checking import check_proof
from fliplog.audit.proofs.format import Proof, encode_path
from fliplog.audit.proofs.making import prove
from fliplog.audit.proofs.reading import open_proof
from fliplog.audit.tree import merkle, tree_head
from fliplog.audit.tree.tiles import leaf_bytes
from fliplog.domain.commands import FinishTournament, RecordGame, StartGame
from tests.audit.tampering import play
from tests.support.tournaments import create


class Prover:
    """An arena with its log's key. A proof here is plain JSON, so that a test can change it."""

    def __init__(self, arena, key):
        self.arena, self.key, self.public = arena, key, key.public_key().public_bytes_raw()

    async def text(self, subject):
        arena = self.arena
        pieces = await prove(arena.store, arena.database.identity, self.key, subject, None)
        return b"".join([piece async for piece in pieces])

    async def proof(self, subject):
        return json.loads(await self.text(subject))

    def check(self, proof, **options):
        typed = msgspec.convert(proof, Proof)
        return check_proof(typed.checkpoint, typed.streams, self.public, **options)

    def check_file(self, path):
        with open_proof(path) as (signed_head, streams):
            return check_proof(signed_head, streams, self.public)

    def refusal(self, proof, **options):
        """The first fault's check and cause, of a proof that must be refused and show nothing."""
        report = self.check(proof, **options)
        assert not (report.ok or report.matches or report.tournament or report.players)
        return f"{report.faults[0].check}: {report.faults[0].cause}"

    def forge(self, proof, changes):
        """Apply `changes[stream_id]` to a stream's events, and sign a tree of the result."""
        streams, hashes = [], []
        for stream in proof["streams"]:
            stream_id, texts, digest = stream["streamId"], [], b""
            events = changes.get(stream_id, list)(list(map(json.loads, stream["events"])))
            for version, event in enumerate(events, 1):
                texts.append(
                    json.dumps(event | {"version": version, "prevHash": digest.hex() or None})
                )
                digest = hashlib.sha256(texts[-1].encode()).digest()
            streams.append({"streamId": stream_id, "events": texts, "index": len(hashes)})
            hashes.append(merkle.leaf_hash(leaf_bytes(stream_id, len(texts), digest)))

        def subtree(level, index):
            return merkle.root_of(hashes[index << level : (index + 1) << level])

        for index, stream in enumerate(streams):
            stream["path"] = encode_path(merkle.inclusion_path(index, len(hashes), subtree))
        origin = proof["checkpoint"].split("\n")[0]
        head = tree_head.TreeHead(origin, len(hashes), merkle.root_of(hashes))
        return proof | {"checkpoint": tree_head.sign(head, self.key), "streams": streams}


def read_through(path):
    """Read all of a saved proof, and check nothing but its form."""
    with open_proof(path) as (_, streams):
        deque(streams, maxlen=0)


async def prover_of(arena):
    return Prover(arena, await signing_key(arena.store, arena.database.settings))


async def played_tournament(arena):
    """The stream of a completed tournament of two games between alice and bob."""
    tournament_id = await create(arena, "alice", "bob")
    for game, players in enumerate((("alice", "bob"), ("bob", "alice")), 1):
        match_id = (await arena.order(StartGame(tournament_id, game, *players))).match_id
        await arena.order(RecordGame(tournament_id, game, await play(arena, match_id)))
    await arena.order(FinishTournament(tournament_id))
    return f"tournament:{tournament_id}"
