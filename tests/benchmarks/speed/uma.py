"""UmaDB, an event store of its own, with our rules on boards that are kept in memory.

Like the peer it validates and appends, and no more. Each append is on the condition that its
matches have had no event since they were last written.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
from umadb import AppendCondition, Client, Event, Query, QueryItem

from deploy.stack.process import HOST, Process, free_port
from fliplog.rules import Board
from tests.benchmarks.speed.games import games

SINGLE_THREADS, BATCH_THREADS = (1, 4, 16), (1, 2, 4)


class Server(Process):
    READY = r"(?i)listening"

    def __init__(self, folder):
        super().__init__("UmaDB", Path(folder, "umadb.log"))
        self.address = f"{HOST}:{free_port()}"

    def _launch(self):
        program = (sys.executable, "-c", "from umadb.umadb_server_cli import main; main()")
        data = self.log_path.with_name("uma.db")
        self._spawn(*program, "--listen", self.address, "--db-path", data)


class Match:
    def __init__(self, tag, game):
        self.tag, self.game, self.position = tag, game, 0
        self.board, self.to_move = Board.start(), "B"

    def move(self, number):
        mark, square = self.game.marks[number], self.game.moves[number]
        flipped = self.board.flips(mark, square)
        if mark != self.to_move or not flipped:
            raise ValueError("illegal move")
        squares = (square, *flipped)
        self.board = self.board.with_discs(mark, squares)
        self.to_move = self.board.next_to_move(mark)
        data = msgspec.json.encode({"mark": mark, "squares": squares})
        return Event("DiscPlaced", data, [self.tag])


def rates(size, folder):
    """Moves a second at the best of some thread counts. A batch has a move of each match."""
    with Server(folder) as server:
        url, plies = f"http://{server.address}", size.peer_plies // 4
        yield {"uma": max(_play(url, n, size.live, plies, 1) for n in SINGLE_THREADS)}
        yield {"umaBatch": max(_play(url, n, size.live, 60, size.live) for n in BATCH_THREADS)}


def _play(url, threads, matches, plies, batch):
    def play_share(client, share):
        for number in range(plies):
            due = [match for match in share if number < len(match.game.moves)]
            for at in range(0, len(due), batch):
                _append(client, due[at : at + batch], number)

    clients = [Client(url) for _ in range(threads)]
    head = clients[0].head() or 0
    live = [Match(f"match:{head}:{n}", game) for n, game in enumerate(games(matches))]
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(play_share, clients, [live[n::threads] for n in range(threads)]))
    seconds = time.perf_counter() - began
    moves = sum(min(plies, len(match.game.moves)) for match in live)
    assert clients[0].head() == head + moves
    for match in live:
        assert plies < len(match.game.moves) or match.board.count("B") == match.game.discs["B"]
    return moves / seconds


def _append(client, matches, number):
    """The matches were last written together, so one position serves them all."""
    theirs = Query([QueryItem(tags=[match.tag]) for match in matches])
    condition = AppendCondition(theirs, after=matches[0].position)
    position = client.append([match.move(number) for match in matches], condition)
    for match in matches:
        match.position = position
