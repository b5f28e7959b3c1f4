"""The driver of the compiled searches: iterative deepening, then the endgame, while time lasts."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import NamedTuple

from fliplog.engine.master import probcut
from fliplog.engine.master.bits import signed
from fliplog.engine.master.endgame import mtdf
from fliplog.engine.master.midgame import UNBOUNDED, alpha_beta
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import MAX_TABLE_BITS, clear_table, new_search
from fliplog.engine.master.table import NO_MOVE
from fliplog.engine.master.weights import Weights
from fliplog.rules import Board
from fliplog.rules.bitboard import grid

PLAYING_TABLE_BITS = 19
_ASPIRATION_WIDTH = 3 * DISC // 2
# An ending with this many more empty squares than a search is deep costs about as much.
_ENDGAME_EXTRA_EMPTIES = 10
_NO_NEW_PASS_AFTER_SHARE = 0.5
FIRST_PASS_SECONDS = 0.2
"""How long a search that is out of time may still wait for its first, shallowest pass."""

_moves = grid(8).moves


class SearchResult(NamedTuple):
    """What a search found. `move` is None for a pass or a finished game. `score` is in discs."""

    move: int | None
    score: float
    exact: bool
    depth: int
    nodes: int


class Master:
    """The engine. It runs one search at a time, and keeps its transposition table between them."""

    def __init__(self, weights: Weights, first_pass_seconds: float = FIRST_PASS_SECONDS) -> None:
        self._first_pass_seconds = first_pass_seconds
        self._search = new_search(weights, PLAYING_TABLE_BITS)
        # Compiled code cannot be interrupted, so it gets a thread, and is told when to stop.
        self._thread = ThreadPoolExecutor(1, "master")
        self._lock = threading.Lock()
        self._has_a_move = threading.Event()

    def choose(self, own: int, opposing: int, think_ms: float, seed: int = 0) -> SearchResult:
        """The best move found in the time. The seed picks among the equal first moves."""
        ends = perf_counter() + think_ms / 1000
        enough = ends - (1 - _NO_NEW_PASS_AFTER_SHARE) * think_ms / 1000
        legal = [at for at in range(64) if _moves(own, opposing) >> at & 1]
        if len(legal) == 1 or (own, opposing) == Board.start().sides("B"):
            return self.assess(own, opposing, 2)._replace(move=legal[seed % len(legal)])
        return self._run(own, opposing, lambda _: perf_counter() > enough, ends)

    def assess(self, own: int, opposing: int, depth: int) -> SearchResult:
        """A selective search this deep; exact where that costs no more."""
        reach = 64 - (own | opposing).bit_count() <= depth + 2
        return self._run(own, opposing, lambda found: found.depth >= depth and not reach)

    def solve(self, own: int, opposing: int) -> SearchResult:
        if 64 - (own | opposing).bit_count() > 22:
            self._search.table_shift = 64 - MAX_TABLE_BITS
        return self._run(own, opposing, lambda _: False)

    def forget(self) -> None:
        """Clear the transposition table, so that earlier searches cannot affect the next."""
        clear_table(self._search)

    def _run(
        self,
        own: int,
        opposing: int,
        is_enough: Callable[[SearchResult], bool],
        ends: float | None = None,
    ) -> SearchResult:
        if not _moves(own, opposing):
            if _moves(opposing, own):
                reply = self._run(opposing, own, is_enough, ends)
                return reply._replace(move=None, score=0 - reply.score)
            return SearchResult(None, grid(8).final_lead(own, opposing), True, 0, 0)
        search = self._search
        with self._lock:
            search.stop, search.nodes, search.age = 0, 0, search.age + 1
            self._has_a_move.clear()
            work = self._thread.submit(self._deepen, own, opposing, is_enough, ends is None)
            try:
                return work.result(ends and max(0, ends - perf_counter()))
            except TimeoutError:
                # The first pass takes microseconds, but a busy machine may not have begun it.
                self._has_a_move.wait(self._first_pass_seconds)
                search.stop = 1
                return work.result()
            finally:
                search.stop = 1
                work.exception()

    def _deepen(
        self, own: int, opposing: int, is_enough: Callable[[SearchResult], bool], untimed: bool
    ) -> SearchResult:
        search, lowest = self._search, _moves(own, opposing)
        found = SearchResult((lowest & -lowest).bit_length() - 1, 0, False, 0, 0)
        empties = 64 - (own | opposing).bit_count()
        own, opposing = signed(own), signed(opposing)
        for depth, probcut_level in _passes(empties, untimed):
            search.best[0], search.probcut_level = NO_MOVE, probcut_level
            if depth == empties:
                score: float = mtdf(search, own, opposing, round(found.score))
            else:
                score = self._aspiration(own, opposing, depth, round(found.score * DISC)) / DISC
            move, nodes = int(search.best[0]), int(search.nodes)
            if search.stop:
                # The last pass's choice was tried first, so whatever displaced it is better.
                trusted = move != NO_MOVE and depth < empties
                return found._replace(move=move if trusted else found.move, nodes=nodes)
            found = SearchResult(move, score, probcut_level == probcut.EXACT, depth, nodes)
            self._has_a_move.set()
            if is_enough(found):
                break
        return found

    def _aspiration(self, own: int, opposing: int, depth: int, guess: int) -> int:
        """Search in a narrow window round the last score, and widen the window where it fails."""
        width = _ASPIRATION_WIDTH if depth > 5 else 2 * UNBOUNDED
        alpha, beta = guess - width, guess + width
        while True:
            alpha, beta = max(alpha, -UNBOUNDED), min(beta, UNBOUNDED)
            score = alpha_beta(self._search, own, opposing, alpha, beta, depth, 0)
            if alpha < score < beta or self._search.stop:
                return score
            width *= 2
            alpha, beta = (score - width, beta) if score <= alpha else (alpha, score + width)


def _passes(empties: int, untimed: bool) -> Iterator[tuple[int, int]]:
    """Yield each pass's depth and ProbCut level. The last pass is exact."""
    for depth in range(1, max(2, empties - _ENDGAME_EXTRA_EMPTIES + 1)):
        if depth < empties:
            yield depth, 0
    if empties > 14:
        yield empties, 0
    if empties > (21 if untimed else 17):
        yield empties, 2 if untimed else 1
    if empties > 19 and not untimed:
        yield empties, 2
    yield empties, probcut.EXACT
