"""The pattern evaluation: the patterns' traits are summed, and the game's stage weighs the sums.

A trait is a learnt feature: each arrangement of a pattern has a vector of them, an embedding.
All stages share the traits, so a pattern that is rare at one is learnt from the others.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import int64, types
from numba.core import cgutils

from fliplog.engine.master.bits import count, final_score, moves
from fliplog.engine.master.compiling import compiled, inlined, intrinsic
from fliplog.engine.master.patterns import (
    DISC,
    EMPTIES,
    LANES,
    MAX_MOVES,
    OPPOSING_MOVES,
    OWN_MOVES,
    STAGES,
    STARTS,
    TERMS,
    WIDTH,
)
from fliplog.engine.master.state import SEARCH, Search
from fliplog.engine.master.vectors import WORD, Vector, array_data, reader, total, where_positive

MAX_SCORE = 64 * DISC
"""The score of a wipe-out. No estimate reaches it."""
_NUMBERS = ir.VectorType(ir.IntType(16), LANES)
_ROW, _SUMS = ir.VectorType(ir.IntType(8), WIDTH), ir.VectorType(ir.IntType(16), WIDTH)
row = reader(WIDTH)


def _entries(builder: Any, digits: Any, own: Any, opposing: Any) -> list[Any]:
    """Every instance's entry. All the numbers are summed at once, a row of the board at a time."""
    rows = builder.bitcast(digits, ir.ArrayType(ir.IntType(16), LANES).as_pointer())
    sums = []
    for discs in (own, opposing):
        so_far = _NUMBERS(None)
        for line in range(8):
            byte = builder.and_(builder.lshr(discs, WORD(8 * line)), WORD(255))
            at = builder.gep(rows, [builder.add(byte, WORD(256 * line))])
            so_far = builder.add(
                so_far, builder.load(builder.bitcast(at, _NUMBERS.as_pointer()), align=2)
            )
        sums.append(so_far)
    # Through memory, since a plain load is cheaper than taking a lane out of a register.
    slot = cgutils.alloca_once(builder, _NUMBERS, zfill=False)
    builder.store(builder.add(sums[0], builder.add(sums[1], sums[1])), slot)
    numbers = builder.bitcast(slot, ir.IntType(16).as_pointer())
    return [
        builder.add(
            builder.zext(
                builder.load_atomic(builder.gep(numbers, [WORD(lane)]), "monotonic", 2), WORD
            ),
            WORD(start),
        )
        for lane, start in enumerate(STARTS)
    ]


@intrinsic
def entries(_typing: Any, digits: Any, own: Any, opposing: Any) -> Any:
    """The entry of each instance."""
    returns = types.UniTuple(int64, len(STARTS))

    def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        table = array_data(context, builder, digits, values[0])
        return context.make_tuple(builder, returns, _entries(builder, table, *values[1:]))

    return returns(digits, int64, int64), generate


@intrinsic
def _sum_rows(_typing: Any, traits: Any, chosen: Any) -> Any:
    """The sum of the chosen rows of bytes, with no loop."""

    def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        rows = builder.bitcast(array_data(context, builder, traits, values[0]), _ROW.as_pointer())
        sums = _SUMS(None)
        for entry in cgutils.unpack_tuple(builder, values[1]):
            loaded = builder.load(builder.gep(rows, [entry]), align=1)
            sums = builder.add(sums, builder.sext(loaded, _SUMS))
        return builder.sitofp(sums, ir.VectorType(ir.FloatType(), WIDTH))

    return Vector(WIDTH)(traits, chosen), generate


@inlined
def count_entries(ours: int, theirs: int, empties: int) -> tuple[int, int, int]:
    """The entries for both sides' numbers of moves, and for the empty squares."""
    cap = MAX_MOVES - 1
    return OWN_MOVES + min(ours, cap), OPPOSING_MOVES + min(theirs, cap), EMPTIES + empties


@inlined
def stage_of(empties: int) -> int:
    """The game's stage. Four plies make two stages, since it matters who has the last move."""
    return max(0, min(STAGES // 2 - 1, empties - 6 >> 2)) * 2 + (empties & 1)


@inlined
def weigh(stages: Any, stage: int, sums: Any) -> float:
    above, at = where_positive(sums, sums), TERMS * stage
    worth: float = total(
        sums * row(stages, at) + above * (row(stages, at + 1) + above * row(stages, at + 2))
    )
    return worth


@compiled(int64(SEARCH, int64, int64))
def evaluate(search: Search, own: int, opposing: int) -> int:
    """Estimate the score for the side to move, in units of `DISC`."""
    search.nodes += 1
    ours, theirs, sign = count(moves(own, opposing)), count(moves(opposing, own)), 1
    if not ours:
        if not theirs:
            return DISC * final_score(own, opposing)
        own, opposing, ours, theirs, sign = opposing, own, theirs, ours, -1
    empties = 64 - count(own | opposing)
    chosen = entries(search.digits, own, opposing) + count_entries(ours, theirs, empties)
    worth = weigh(search.stages, stage_of(empties), _sum_rows(search.traits, chosen))
    return sign * max(1 - MAX_SCORE, min(MAX_SCORE - 1, int(worth)))
