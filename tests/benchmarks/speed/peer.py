"""The peer: the `eventsourcing` library, with our rules in a cached aggregate.

It validates and appends. It signs nothing, keeps no receipts or hashes, and projects no views.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from fliplog.rules import Board
from tests.benchmarks.speed.games import games
from tests.benchmarks.speed.spread import spread

THREADS = (1, 2, 4, 8)


class Match(Aggregate):
    def __init__(self):
        self.board, self.to_move = Board.start(), "B"

    def move(self, mark, square):
        flipped = self.board.flips(mark, square)
        if mark != self.to_move or not flipped:
            raise ValueError("illegal move")
        self._place(mark, [list(each) for each in (square, *flipped)])

    @event("DiscPlaced")
    def _place(self, mark, squares):
        self.board = self.board.with_discs(mark, squares)
        self.to_move = self.board.next_to_move(mark)


def application(url):
    """As fast as its settings go: database functions, and a cache that is trusted, not copied."""
    parts = urlsplit(url)
    return Application(
        env={
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": parts.path[1:],
            "POSTGRES_HOST": parts.hostname,
            "POSTGRES_PORT": str(parts.port),
            "POSTGRES_USER": parts.username,
            "POSTGRES_PASSWORD": "unused",
            "POSTGRES_POOL_SIZE": str(max(THREADS)),
            "POSTGRES_ENABLE_DB_FUNCTIONS": "y",
            "AGGREGATE_CACHE_MAXSIZE": "1000",
            "AGGREGATE_CACHE_FASTFORWARD": "n",
            "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
        }
    )


def play(url, threads, matches, plies=60):
    """Moves a second, and the seconds that each save took."""
    app, saves = application(url), []

    def play_share(share):
        for number in range(plies):
            for match_id, game in share:
                if number < len(game.moves):
                    match = app.repository.get(match_id)
                    match.move(game.marks[number], game.moves[number])
                    began = time.perf_counter()
                    app.save(match)
                    saves.append(time.perf_counter() - began)

    created = [Match() for _ in range(matches)]
    for match in created:
        app.save(match)
    live = [(match.id, game) for match, game in zip(created, games(matches), strict=True)]
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(play_share, [live[n::threads] for n in range(threads)]))
    rate = len(saves) / (time.perf_counter() - began)
    for match_id, game in live:
        match = app.repository.get(match_id)
        assert match.version == 1 + min(plies, len(game.moves))
        assert plies < len(game.moves) or match.board.count("B") == game.discs["B"]
    app.close()
    return rate, saves


def best_threads(size, url):
    """By a short trial of each count."""
    yield max(THREADS, key=lambda threads: play(url, threads, 40, size.peer_plies)[0])


def rate(size, url, threads):
    yield {"peer": play(url, threads, size.live, size.peer_plies)[0]}


def saves(size, url):
    yield spread("peer", play(url, 1, size.lone_games)[1])
