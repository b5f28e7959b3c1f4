"""The transposition table. It keeps whole positions, so that a hit is never another position's.

A bucket has two entries of four words: the two bitboards, a packed record of bounds, best move
and depth, and the entry's priority. A new position replaces the older, or else the shallower.
"""

from numba import uint64

from fliplog.engine.master.bits import count, shift_right
from fliplog.engine.master.compiling import inlined
from fliplog.engine.master.evaluation import MAX_SCORE
from fliplog.engine.master.state import BUCKET, Search
from fliplog.engine.master.vectors import prefetch

NO_MOVE = 64
SOLVED = 63
"""The depth of a search to the end of the game."""
_ENTRY = BUCKET // 2
_MIX_OWN, _MIX_OPPOSING = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


@inlined
def _bucket(search: Search, own: int, opposing: int) -> int:
    mixed = (own ^ shift_right(own, 29)) * _MIX_OWN + (
        opposing ^ shift_right(opposing, 31)
    ) * _MIX_OPPOSING
    return BUCKET * shift_right(mixed, search.table_shift)


@inlined
def prefetch_bucket(search: Search, own: int, opposing: int) -> None:
    """Have the processor fetch a position's bucket while other work goes on."""
    prefetch(search.table, _bucket(search, own, opposing))


@inlined
def look_up(search: Search, own: int, opposing: int) -> int:
    """The packed record of a position; 0 if there is none."""
    table, at = search.table, _bucket(search, own, opposing)
    for entry in (at, at + _ENTRY):
        if _holds(search, entry, own, opposing):
            record: int = table[uint64(entry + 2)]
            return record
    return 0


@inlined
def lower_of(record: int) -> int:
    return (record & 0xFFFF) - MAX_SCORE


@inlined
def upper_of(record: int) -> int:
    return (record >> 16 & 0xFFFF) - MAX_SCORE


@inlined
def move_of(record: int) -> int:
    return record >> 32 & 0xFF if record else NO_MOVE


@inlined
def is_deep_enough(record: int, depth: int, probcut_level: int) -> bool:
    """Whether the record's search was as deep and as careful."""
    return record >> 44 & 63 >= depth and record >> 40 & 15 >= probcut_level


@inlined
def store(
    search: Search,
    own: int,
    opposing: int,
    depth: int,
    alpha: int,
    beta: int,
    score: int,
    move: int,
) -> None:
    """Store the score of a search within the window from `alpha` to `beta`."""
    table, at = search.table, _bucket(search, own, opposing)
    lower, upper = score if score > alpha else -MAX_SCORE, score if score < beta else MAX_SCORE
    effort = depth << 4 | search.probcut_level
    if _holds(search, at + _ENTRY, own, opposing):
        at += _ENTRY
    if _holds(search, at, own, opposing):
        old = table[uint64(at + 2)]
        if _effort_of(old) > effort:
            return
        if _effort_of(old) == effort and max(lower, lower_of(old)) <= min(upper, upper_of(old)):
            lower, upper = max(lower, lower_of(old)), min(upper, upper_of(old))
        if score <= alpha:
            move = move_of(old)
    elif table[uint64(at + _ENTRY + 3)] < table[uint64(at + 3)]:
        at += _ENTRY
    table[uint64(at)], table[uint64(at + 1)] = own, opposing
    table[uint64(at + 2)] = (
        (lower + MAX_SCORE) | (upper + MAX_SCORE) << 16 | move << 32 | effort << 40
    )
    table[uint64(at + 3)] = search.age << 8 | min(depth, 64 - count(own | opposing))


@inlined
def _holds(search: Search, entry: int, own: int, opposing: int) -> bool:
    same: bool = search.table[uint64(entry)] == own and search.table[uint64(entry + 1)] == opposing
    return same


@inlined
def _effort_of(record: int) -> int:
    return record >> 40
