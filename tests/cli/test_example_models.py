"""examples/compare_models.py: the figures are the same, and true, by every way of playing."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "compare_models.py"


@pytest.mark.long
async def test_the_arena_counts_exactly_what_the_stand_ins_did_by_python_mcp_and_jsonl(
    arena, tmp_path
):
    async with arena.running() as url:
        done = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, EXAMPLE, "--size", "4", "--seed", "3", "--output", tmp_path],
            env=os.environ | {"FLIPLOG_URL": url},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=180,
        )
    assert done.returncode == 0, done.stdout + done.stderr

    stats = pd.read_csv(tmp_path / "stats.csv", index_col="agentId")
    moves = pd.read_csv(tmp_path / "moves.csv")
    assert len(stats) == 6
    games = {"careful": set(), "hasty": set()}
    for name, figures in stats.iterrows():
        journal = pd.read_json(tmp_path / f"{name}.jsonl", lines=True)
        counts, made = journal.kind.value_counts(), moves[moves.player == name]
        assert (figures["matches"], figures["turns"]) == (3, counts["legal"])
        for kind in ("illegal", "unreadable"):
            assert figures[f"{kind}.count"] == counts[kind] > 0
            assert figures[f"{kind}.perTurn"] == pytest.approx(counts[kind] / counts["legal"])
        assert figures["numbers.tokens.count"] == len(journal)
        assert figures["numbers.tokens.sum"] == journal.tokens.sum()

        tokens = [json.loads(numbers)["tokens"] for numbers in made.noteNumbers]
        assert [len(note.split()) for note in made.note] == tokens
        assert sorted(tokens) == sorted(journal.tokens[journal.kind == "legal"])
        assert made.failedTries.sum() == counts["illegal"] + counts["unreadable"]
        games[name.split("-")[0]].add(tuple(moves[moves.matchId.isin(made.matchId)].square))
    assert [len(played) for played in games.values()] == [1, 1], "a seed repeats the games"
    assert moves.note.str.len().max() > 20_000
