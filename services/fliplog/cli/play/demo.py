"""`fliplog demo`: a match between two house bots, through every service."""

import asyncio
import os
import shutil
import sys
import time

from rich.live import Live

from fliplog.bootstrap import ensure_services
from fliplog.cli.play.replay import print_frames, render_frame
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import console, note
from fliplog.domain.clock import Clock
from fliplog.domain.commands import CreateMatch
from fliplog.features.database import Database
from fliplog.features.matches.replay import Frame, replay

# Short enough that `classic` hurries, and the whole match takes a few seconds.
PER_MOVE_MS = 400
FRAME_SECONDS = 0.05


def demo() -> None:
    """Play a match between two house bots through all the services, then replay it.

    It uses the services that are running, or else starts its own.
    """
    frames, out = on_database(_play), console()
    match_id = frames[0].events[0].stream_id
    note(f"Replaying its {sum(len(frame.events) for frame in frames)} events from the log.\n")
    if out.is_terminal:
        with Live(console=out, auto_refresh=False) as screen:
            for frame in frames:
                screen.update(render_frame(frame, None, out), refresh=True)
                time.sleep(FRAME_SECONDS)
    else:
        print_frames([frames[1], frames[len(frames) // 2], frames[-1]], None, as_json=False)
    program = _program_name(sys.argv[0])
    steps = {
        f"replay {match_id[:8]}": "look at every move",
        "serve": "run the arena",
        "agent add alice": "get a token for your own agent",
    }
    print("\nTry next:")
    for command, purpose in steps.items():
        print(f"  {program} {command:<22} # {purpose}")


async def _play(database: Database) -> list[Frame]:
    async with ensure_services(database):
        action = CreateMatch("classic", "greedy", clock=Clock(per_move_ms=PER_MOVE_MS))
        match_id = (await database.ledger.submit(operator(), action)).match_id
        assert match_id
        note(f"classic is playing greedy in match {match_id}...")
        while not (await database.ledger.streams.latest(match_id)).ended:
            await asyncio.sleep(0.05)
    return await replay(database.store, match_id)


def _program_name(program: str) -> str:
    """`fliplog` if that is on the PATH, and else the way that we were called, as by `make demo`."""
    if shutil.which("fliplog") or os.path.basename(program) != "fliplog":
        return "fliplog"
    return min(os.path.relpath(program), program, key=len)
