"""The arenas that release 1.1 fills, and the facts that answers about them must show."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

ENTRANTS = {"small": 63, "large": 200}
TINY_ENTRANTS = {"small": 3, "large": 4}

_NEWEST = """
SELECT tournament_id, match_id, black, black_discs, white_discs
FROM matches ORDER BY created_at DESC, match_id DESC LIMIT 1
"""
_RECORDS = """
SELECT agent, sum(lead > 0) AS wins, sum(lead = 0) AS draws, sum(lead < 0) FROM (
    SELECT black AS agent, black_discs - white_discs AS lead FROM matches
    UNION ALL SELECT white, white_discs - black_discs FROM matches
) GROUP BY agent ORDER BY 2 * wins + draws DESC, agent
"""


class Arena(NamedTuple):
    """A home folder with one finished round robin. `match` is its newest match."""

    name: str
    home: Path
    tournament: str
    match: str
    black: str
    black_discs: int
    white_discs: int
    leader: str
    wins: int
    draws: int
    losses: int
    entrants: int

    @property
    def games(self):
        return self.entrants * (self.entrants - 1)

    @property
    def leader_games(self):
        return self.wins + self.draws + self.losses


def build_arena(name, entrants, baseline, folder):
    """The arena of this name in a folder, which is filled unless an earlier run did that."""
    home = folder / f"{name}-{baseline.name}"
    if not (ready := folder / f"{home.name}.ready").exists():
        print(f"Filling {home} with the games of {entrants} entrants...", file=sys.stderr)
        if home.exists():
            shutil.rmtree(home)
        home.mkdir(parents=True)
        fill = [baseline.python, "-P", Path(__file__).with_name("fill.py"), str(entrants)]
        subprocess.run(fill, env=os.environ | {"FLIPLOG_HOME": str(home)}, cwd=home, check=True)
        ready.touch()
    with closing(sqlite3.connect(home / "fliplog.db")) as database:
        records = database.execute(_RECORDS).fetchall()
        return Arena(name, home, *database.execute(_NEWEST).fetchone(), *records[0], len(records))
