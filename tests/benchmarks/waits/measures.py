"""The ways to measure a wait. Each takes a site last, checks its answer, and yields its figures.

A request, and a pattern that its answer must match, may name the arena's facts, as in `{a.match}`.
"""

import asyncio
import json
import re
import time
from contextlib import closing
from random import Random
from statistics import median

from tests.benchmarks.neighbours.connection import Connection
from tests.benchmarks.speed import games
from tests.benchmarks.waits.play import SocketPlayer, play_match
from tests.benchmarks.waits.sites import WrongAnswerError

MAX_REQUEST_SECONDS = 120
GAMES_A_RUN = 3
STEP = 600
"""The move that a 26×26 match's page steps to, when the board is nearly full."""

CLIENT_GAME = """
import sys
from fliplog.client import run
url, token = sys.argv[1:]
[result] = run(lambda view: view.valid_moves[0], url=url, token=token, opponent="random", games=1)
print(result.reason)
"""
LOCAL_GAME = """
from fliplog.client import play_local
print(play_local(lambda view: view.valid_moves[0], "random", seed=1).reason)
"""


def command(words, pattern, site):
    run = site.fliplog(*words.format(a=site.arena).split())
    expect(pattern, run.text, site)
    yield run.ms


def tournament_proof(site):
    key = json.loads(site.fliplog("audit", "checkpoint").text)["key"]
    made = site.fliplog("audit", "prove", "--tournament", site.arena.tournament, output="proof")
    yield from (made.ms, made.mb)
    try:
        checked = site.fliplog("audit", "verify", "--proof", made.output, "--public-key", key)
    finally:
        made.output.unlink()  # Or it would be written out while later commits are timed.
    expect(r"\b{a.games:,} matches", checked.text, site)
    yield from (checked.ms, checked.mb)


def server_start(site):
    site.server.stop()
    began = time.perf_counter()
    site.server.start()
    _get("/readyz", site)
    yield 1000 * (time.perf_counter() - began)


def read(path, pattern, site):
    """The time of a request that is not the first of its kind."""
    site.server.start()
    _get(path, site)
    yield _timed_get(path, pattern, site)


def cold_read(path, pattern, site):
    """The time of a request to a new server, which has so far sent only its sign-in page."""
    site.server.restart()
    _get("/signin", site)
    yield _timed_get(path, pattern, site)


def move_to_turn(player_class, site):
    site.server.start()
    waits = []
    for game in games.games(GAMES_A_RUN):
        waits += asyncio.run(play_match(site, player_class, game))[1]
    yield 1000 * median(waits)


def page_step(site):
    site.server.start()
    chance = Random(1)
    game = games.play(lambda _, legal: chance.choice(legal), size=26)
    match_id, _ = asyncio.run(play_match(site, SocketPlayer, game, size=26))
    _get(f"/matches/{match_id}?at={STEP - 1}", site)
    ms, body = _get(f"/matches/{match_id}?at={STEP}&from={STEP - 1}", site)
    expect(f'<input type="range"[^>]* value="{STEP}"', body.decode(), site)
    yield from (len(body) / 1000, ms)


def client_game(site):
    site.server.start()
    run = site.python("-c", CLIENT_GAME, site.server.url, site.tokens["B"])
    expect("completed$", run.text, site)
    yield run.ms


def local_game(site):
    run = site.python("-c", LOCAL_GAME)
    expect("completed$", run.text, site)
    yield run.ms


def expect(pattern, text, site):
    wanted = pattern.format(a=site.arena)
    if not re.search(wanted, text, re.DOTALL):
        raise WrongAnswerError(f"the answer lacks {wanted}, and begins {text[:100]!r}")


def _timed_get(path, pattern, site):
    ms, body = _get(path, site)
    expect(pattern, body.decode(), site)
    return ms


def _get(path, site):
    """The milliseconds until an answer has been read whole, and its body."""
    request = f"GET {path.format(a=site.arena)}"
    accept = "*/*" if path.startswith("/v1/") else "text/html"

    async def get():
        with closing(Connection(site.server.url)) as connection:
            async with asyncio.timeout(MAX_REQUEST_SECONDS):
                began = time.perf_counter()
                pieces = [piece async for piece in connection.pieces(request, accept=accept)]
                return 1000 * (time.perf_counter() - began), b"".join(pieces)

    return asyncio.run(get())
