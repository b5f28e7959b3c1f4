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


def application(url, db_functions):
    """As fast as its settings go: no copying from the cache, and no asking if that is stale."""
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
            "POSTGRES_ENABLE_DB_FUNCTIONS": "y" if db_functions else "n",
            "AGGREGATE_CACHE_MAXSIZE": "1000",
            "AGGREGATE_CACHE_FASTFORWARD": "n",
            "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
        }
    )


def play(url, db_functions, threads, matches, plies=60):
    """Moves a second, and the seconds that each save took."""
    app, saves = application(url, db_functions), []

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


def best_threads(url, db_functions):
    """By a short trial of each count."""
    return max(THREADS, key=lambda threads: play(url, db_functions, threads, 40, plies=20)[0])
