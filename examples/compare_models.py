"""Two stand-ins for language models meet the house bots, by the Python client, MCP and jsonl.

It prints the arena's figures beside each stand-in's own count, and reads the moves and their notes
into pandas. It needs pandas and Fliplog's extra `mcp`. With `fliplog serve` running on this
machine, and the same FLIPLOG_* settings:

    python examples/compare_models.py [--seed N] [--size N] [--output FOLDER]
"""

import argparse
import asyncio
import json
import os
import secrets
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import pandas as pd
import stand_ins
from mcp import Client, StdioServerParameters
from stand_ins import ATTEMPTS, MODELS, StandIn

from fliplog.client import run_async

OPPONENTS = ("random", "greedy", "positional")
"""The house bots whose moves a seed fixes."""
URL = os.environ.get("FLIPLOG_URL", "http://127.0.0.1:8000")
FLIPLOG = (sys.executable, "-m", "fliplog.cli")


@dataclass(frozen=True)
class Entrant:
    """A stand-in as an agent, with the matches that wait for it."""

    name: str
    way: str
    stand_in: StandIn
    token: str
    match_ids: list[str]

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"FLIPLOG_URL": URL, "FLIPLOG_TOKEN": self.token}


async def fliplog(*args: object, env: dict[str, str] | None = None) -> str:
    """Run a command, and return what it printed."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *FLIPLOG, *map(str, args), env=env, stdout=pipe, stderr=pipe
    )
    out, err = await process.communicate()
    if process.returncode:
        raise RuntimeError(f"fliplog {args[0]} failed: {err.decode()}")
    return out.decode().strip()


async def by_python(entrant: Entrant) -> None:
    await run_async(
        lambda view: entrant.stand_in.answer(view.to_dict(), view.attempt),
        url=URL,
        token=entrant.token,
        games=len(entrant.match_ids),
        concurrency=1,
        on_result=lambda result: None,
    )


async def by_jsonl(entrant: Entrant) -> None:
    stand_in = entrant.stand_in
    program = (sys.executable, stand_ins.__file__, stand_in.model, stand_in.seed, stand_in.journal)
    options = ("--protocol", "jsonl", "--attempts", ATTEMPTS, "--games", len(entrant.match_ids))
    await fliplog("connect", *options, "--", *program, env=entrant.environment)


async def by_mcp(entrant: Entrant) -> None:
    program, *args = *FLIPLOG, "mcp"
    server = StdioServerParameters(command=program, args=args, env=entrant.environment)
    async with Client(server) as client:
        for match_id in entrant.match_ids:
            while view := await _next_view(client, match_id):
                await _take_turn(client, entrant.stand_in, match_id, view)


async def _next_view(client: Client, match_id: str) -> dict[str, Any] | None:
    """The view of our next turn, or None once the match is over."""
    while True:
        await client.call_tool("wait_for_turn", {"match_id": match_id})
        shown: Any = await client.call_tool("view_match", {"match_id": match_id})
        first_line = shown.content[0].text.splitlines()[0]
        view: dict[str, Any] = json.loads(first_line[first_line.index("{") :])
        if view["isYourTurn"]:
            return view
        if view["currentPlayer"] is None:
            return None


async def _take_turn(
    client: Client, stand_in: StandIn, match_id: str, view: dict[str, Any]
) -> None:
    for attempt in range(1, ATTEMPTS + 1):
        answer = stand_in.answer(view, attempt)
        arguments = {
            "match_id": match_id,
            "turn_number": view["turnNumber"],
            **{key: answer[key] for key in ("square", "row", "col") if key in answer},
            "reasoning": answer["note"]["text"],
            "numbers": answer["note"]["numbers"],
        }
        if not (await client.call_tool("make_move", arguments)).is_error:
            return


WAYS = {"python": by_python, "mcp": by_mcp, "jsonl": by_jsonl}


async def enter(run: str, seed: int, size: int, folder: Path) -> list[Entrant]:
    """Register each model once for each way of playing, and seat it against each bot."""
    operator = await fliplog("agent", "add", f"host-{run}", "--operator")
    headers, entrants = {"Authorization": f"Bearer {operator}"}, []
    async with httpx.AsyncClient(base_url=URL, headers=headers, timeout=60) as http:

        async def post(path: str, **body: object) -> Any:
            return (await http.post(path, json=body)).raise_for_status().json()

        for model, way in ((model, way) for model in MODELS for way in WAYS):
            name, match_ids = f"{model}-{way}-{run}", []
            token = (await post("/v1/agents", agentId=name))["token"]
            for number, bot in enumerate(OPPONENTS):
                black, white = (bot, name) if number % 2 else (name, bot)
                made = await post("/v1/matches", black=black, white=white, size=size, seed=seed)
                match_ids.append(made["matchId"])
            stand_in = StandIn(model, seed, folder / f"{name}.jsonl")
            entrants.append(Entrant(name, way, stand_in, token, match_ids))
    return entrants


async def compare(seed: int, size: int, folder: Path) -> bool:
    """Play, print the figures, and say whether the arena's are the stand-ins' own."""
    entrants = await enter(secrets.token_hex(2), seed, size, folder)
    await asyncio.gather(*(WAYS[entrant.way](entrant) for entrant in entrants))

    names = [entrant.name for entrant in entrants]
    (folder / "stats.csv").write_text(await fliplog("agent", "stats", *names, "--csv") + "\n")
    stats = pd.read_csv(folder / "stats.csv", index_col="agentId")
    counted = stats[["turns", "illegal.count", "unreadable.count", "numbers.tokens.sum"]]
    truth = pd.DataFrame([entrant.stand_in.truth() for entrant in entrants], names)
    rates = stats[["illegal.perTurn", "unreadable.perTurn"]].round(3)
    print("The arena's figures:", counted.join(rates).to_string(), sep="\n", end="\n\n")
    print("The stand-ins' own counts:", truth.to_string(), sep="\n", end="\n\n")

    match_ids = [match_id for entrant in entrants for match_id in entrant.match_ids]
    await fliplog("export", *match_ids, "--format", "moves-csv", "--output", folder / "moves.csv")
    moves = pd.read_csv(folder / "moves.csv").dropna(subset="note")
    moves["tokens"] = [json.loads(numbers)["tokens"] for numbers in moves.noteNumbers]
    by_player = moves.groupby("player")[["tokens", "failedTries"]].mean().round(2)
    print("For each move made, from the export:", by_player.to_string(), sep="\n", end="\n\n")
    return bool((counted.to_numpy() == truth.to_numpy()).all())


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare two stand-ins for language models.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=6)
    parser.add_argument("--output", type=Path, help="where to write; a new folder by default")
    options = parser.parse_args()
    folder = options.output or Path(tempfile.mkdtemp(prefix="fliplog-models-"))
    folder.mkdir(parents=True, exist_ok=True)
    if not asyncio.run(compare(options.seed, options.size, folder)):
        sys.exit(f"The arena's figures differ from the journals in {folder}.")
    print(f"The figures are exact. The journals, stats.csv and moves.csv are in {folder}.")


if __name__ == "__main__":
    main()
