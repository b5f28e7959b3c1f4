import asyncio
import json

import pytest

from fliplog.client import RESIGN, run_async
from fliplog.features.notes.reading import Reader, read_notes
from tests.support.arena import until
from tests.support.cluster import private_cluster


async def test_agents_find_each_other_and_play_over_kafka_and_believe_only_signed_turns(
    postgres, kafka, tmp_path, monkeypatch, caplog
):
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        cluster.start("command", "projector")
        monkeypatch.setenv("FLIPLOG_KAFKA", kafka.bootstrap)
        monkeypatch.setenv("FLIPLOG_TOPIC_PREFIX", cluster.prefix)
        async with cluster.connect() as arena:

            async def choose(view):
                if view.turn_number == 0:
                    result = {"winner": None, "winnerMark": None, "reason": "x", "pieceCounts": {}}
                    turn = {"matchId": view.match_id, "agentId": view.you, "view": view.to_dict()}
                    ending = json.dumps(turn | {"deadline": None, "result": result}).encode()
                    await arena.post(view.match_id, ending, "v1=00", "turns", agent=view.you)
                    await until(lambda: "wrong signature" in caplog.text)
                return view.valid_moves[0]

            tokens = [arena.tokens[name] for name in await arena.new_agents(2)]
            [one], [two] = await asyncio.gather(
                *(run_async(choose, token=token, seek=True, size=4, games=1) for token in tokens)
            )
            assert (one.match_id, one.reason) == (two.match_id, "completed")
            assert one.piece_counts == (await arena.result(one.match_id)).piece_counts


@pytest.mark.slow
async def test_notes_and_faults_reach_the_arena_over_kafka(postgres, kafka, tmp_path, monkeypatch):
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        cluster.start("command", "projector")
        monkeypatch.setenv("FLIPLOG_KAFKA", kafka.bootstrap)
        monkeypatch.setenv("FLIPLOG_TOPIC_PREFIX", cluster.prefix)
        async with cluster.connect() as arena:
            reasoning = "private thought " * 10_000

            def choose(view):
                if view.attempt == 1:
                    return {"move": "hmm", "note": {"numbers": {"tokens": 3}}}
                return {"move": RESIGN, "note": reasoning}

            black, white = await arena.new_agents(2)
            [result], _ = await asyncio.gather(
                *(
                    run_async(choose, token=arena.tokens[name], seek=True, mark=mark, games=1)
                    for name, mark in [(black, "B"), (white, "W")]
                )
            )

            async def both_notes():
                notes = await read_notes(arena.store, result.match_id, Reader(black, False))
                return len(notes) == 2 and notes

            tried, resigned = await until(both_notes)
            assert (tried.fault.kind, tried.numbers) == ("unreadable", {"tokens": 3})
            assert resigned.text == reasoning
            assert not any(b"private" in (r.value or b"") for r in await arena.read("commands"))
