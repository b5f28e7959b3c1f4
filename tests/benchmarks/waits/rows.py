"""The waits that are measured, by name, with their bounds.

They run in this order. Those that add agents or matches come last, as they change the answers.
"""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

from tests.benchmarks.waits import measures
from tests.benchmarks.waits.play import HttpPlayer, SocketPlayer
from tests.benchmarks.waits.verdicts import ARENAS, Line

SMALL_ONLY = ("small",)
"""For what does not read the arena's history."""

# What the answers must show.
RECORD = r"\b{a.wins}\D+{a.draws}\D+{a.losses}\b"
LEADER = r"\b{a.leader}\b.*" + RECORD
LEADER_IN_JSON = r'"{a.leader}"[^}}]*"wins":{a.wins},"draws":{a.draws},"losses":{a.losses}\b'
SCORE = r"\b({a.black_discs}-{a.white_discs}|{a.white_discs}-{a.black_discs})\b"
LISTED_MATCH = r"{a.match}.*\b{a.black}\b"
WHOLE_MATCH = r"MatchCreated.*\b{a.black}\b.*MatchEnded"
LEADERS_GAMES = r"\A(?>.*?\[GameId ){{{a.leader_games}}}"


class Row(NamedTuple):
    """`measure(site)` yields one figure for each of `lines`."""

    measure: Callable
    lines: tuple
    arenas: tuple = ARENAS
    runs: int = 3


def _command(words, pattern, arenas=ARENAS, **bounds):
    line = Line(f"`{_shown(words)}`", **bounds)
    return Row(partial(measures.command, words, pattern), (line,), arenas)


def _quick_command(words, pattern):
    return _command(words, pattern, to_baseline=0.5)._replace(runs=5)


def _read(path, pattern):
    return Row(partial(measures.read, path, pattern), (Line(f"`GET {_shown(path)}`"),))


def _cold_read(path, pattern, **bounds):
    line = Line(f"`GET {_shown(path)}`, cold", **bounds)
    return Row(partial(measures.cold_read, path, pattern), (line,))


def _shown(request):
    """A request as the table shows it, with words in place of the arena's facts."""
    return request.format(
        a=SimpleNamespace(leader="NAME", black="NAME", match="ID", tournament="ID")
    )


ROWS = {
    "agent-list": _quick_command("agent list", r"\b{a.leader} +player +active"),
    "match-show": _quick_command("match show {a.match}", SCORE),
    "replay": _quick_command("replay {a.match}", "Turn 0 .*Turn 1 .*" + SCORE),
    "leaderboard": _quick_command("leaderboard", LEADER),
    "match-list": _command("match list", LISTED_MATCH, growth=2),
    "tournament-show": _command("tournament show {a.tournament}", LEADER, growth=2),
    "tournament-list": _command("tournament list", r"{a.tournament} .* {a.entrants} +completed"),
    "agent-stats": _command("agent stats {a.leader}", r"{a.leader} +{a.leader_games} "),
    "export": _command("export --agent {a.leader} --format pgn", LEADERS_GAMES),
    "verify-match": _command("audit verify {a.match}", r"No faults in \d+ events and 1 match"),
    "prove-match": _command("audit prove {a.match}", WHOLE_MATCH),
    "proof": Row(
        measures.tournament_proof,
        (
            Line("Making the tournament's proof", to_baseline=0.5),
            Line("Its memory", "MB", limit=300),
            Line("Checking that proof", to_baseline=0.5),
            Line("Its memory", "MB", limit=300),
        ),
    ),
    "serve": Row(measures.server_start, (Line("`serve`, until it is ready"),)),
    "agent-page": _cold_read("/agents/{a.leader}", LEADER, growth=2),
    "tournament-page": _cold_read("/tournaments/{a.tournament}", LEADER, growth=2),
    "leaderboard-page": _cold_read("/leaderboard", LEADER, growth=2),
    "home-page": _read("/", LISTED_MATCH),
    "search-page": _read("/?search={a.black}", LISTED_MATCH),
    "match-page": _read("/matches/{a.match}", r'\b{a.black}\b.*type="range"'),
    "tournaments-page": _read("/tournaments", "{a.tournament}"),
    "http-tournament": _cold_read("/v1/tournaments/{a.tournament}", LEADER_IN_JSON),
    "http-leaderboard": _cold_read("/v1/leaderboard", LEADER_IN_JSON),
    "http-matches": _read("/v1/matches", LISTED_MATCH),
    "http-match": _read("/v1/matches/{a.match}", '"B":{a.black_discs},"W":{a.white_discs}'),
    "http-events": _read("/v1/matches/{a.match}/events", WHOLE_MATCH),
    "http-proof": _read("/v1/matches/{a.match}/proof", WHOLE_MATCH),
    "http-export": _read("/v1/export?format=pgn&agent={a.leader}", LEADERS_GAMES),
    "socket": Row(
        partial(measures.move_to_turn, SocketPlayer),
        (Line("A move to the opponent's turn, on sockets", to_baseline=0.5),),
        runs=5,
    ),
    "http-move": Row(partial(measures.move_to_turn, HttpPlayer), (Line("The same on HTTP"),)),
    "client": Row(measures.client_game, (Line("A Python client's game against `random`"),)),
    "local": Row(measures.local_game, (Line("The same with `play_local`"),), SMALL_ONLY),
    "step": Row(
        measures.page_step,
        (Line("One step on a 26×26 match's page", "KB", limit=20), Line("Its time")),
        SMALL_ONLY,
    ),
    "tournament-run": _command("tournament run random greedy", "completed, 2 games", SMALL_ONLY),
    "match-create": _command("match create entrant0 entrant1", r"\A[a-z2-7]{{16}}\Z"),
}
