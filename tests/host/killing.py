"""Killing a tournament's command at random moments, and resuming it until it is over."""

import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.host.clocked import build_paced
from tests.support.arena import until
from tests.support.command_line import PROGRAM

_MOVES = "SELECT stream_id, version, body FROM events WHERE type = 'DiscPlaced'"


def processes_of(folder):
    """The live processes, in a sandbox or not, whose command line names this folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.fsencode(folder) in (process / "cmdline").read_bytes():
                found.append(process.name)
    return found


async def kill_and_resume(arena, env, folder, chance, kills, *options):
    """Run two programs, of which one keeps children spinning. Gives the final standings.

    Each time, the command is killed at a random moment after it has begun to commit moves.
    """
    paced = build_paced(folder)
    rows = f"steady,jsonl,{paced} compute 1", f"spinner,jsonl,{paced} sleep 8 ponder"
    (folder / "class.csv").write_text("\n".join(["name,protocol,command", *rows]))
    terms = "--size", "6", "--games", str(4 * kills), "--concurrency", "2", *options
    command = ["run", "--entrants", "class.csv", *terms]
    place = {"env": os.environ | env, "cwd": folder, "stderr": subprocess.DEVNULL}
    committed = set()

    async def has_moved():
        return len(await arena.sql(_MOVES)) > len(committed)

    async def nothing_is_lost():
        before = set(committed)
        committed.update(now := set(await arena.sql(_MOVES)))
        return before <= now

    async def no_process_is_left():
        return not processes_of(folder)

    for _ in range(kills):
        with subprocess.Popen([*PROGRAM, "tournament", *command], **place) as running:
            try:
                await until(has_moved)
                time.sleep(chance.uniform(0, 0.2))
                assert await nothing_is_lost()
                assert running.poll() is None
            finally:
                running.kill()
        await until(no_process_is_left)
        assert await nothing_is_lost()
        command = ["resume"]
    return json.loads(
        subprocess.check_output([*PROGRAM, "tournament", *command, "--json"], **place)
    )
