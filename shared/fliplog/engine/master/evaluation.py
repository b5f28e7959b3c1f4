"""A position's worth: a weight for each pattern at this stage of the game, and for mobility."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import int64, types
from numba.core import cgutils

from fliplog.engine.master.bits import count, final_score, moves
from fliplog.engine.master.compiling import compiled, inlined, intrinsic
from fliplog.engine.master.lanes import WORD
from fliplog.engine.master.patterns import DISC, LANES, MOST_MOVES, STAGES, STARTS
from fliplog.engine.master.state import SEARCH, Search

SURE = 64 * DISC
"""The score of a wipe-out. No estimate reaches it."""
_NUMBERS = ir.VectorType(ir.IntType(16), LANES)


def _entries(builder: Any, digits: Any, own: Any, opposing: Any) -> list[Any]:
    """Every placing's entry. All the numbers are summed at once, a row of the board at a time."""
    rows = builder.bitcast(digits, ir.ArrayType(ir.IntType(16), LANES).as_pointer())
    sums = []
    for discs in (own, opposing):
        total = _NUMBERS(None)
        for row in range(8):
            byte = builder.and_(builder.lshr(discs, WORD(8 * row)), WORD(255))
            at = builder.gep(rows, [builder.add(byte, WORD(256 * row))])
            total = builder.add(
                total, builder.load(builder.bitcast(at, _NUMBERS.as_pointer()), align=2)
            )
        sums.append(total)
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


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


@intrinsic
def entries(_typing: Any, digits: Any, own: Any, opposing: Any) -> Any:
    """The entry of each placing."""
    returns = types.UniTuple(int64, len(STARTS))

    def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        table = _data(context, builder, digits, values[0])
        return context.make_tuple(builder, returns, _entries(builder, table, *values[1:]))

    return returns(digits, int64, int64), generate


@intrinsic
def _weigh(_typing: Any, weights: Any, chosen: Any) -> Any:
    """The sum of the chosen weights, with no loop."""

    def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        table, total = _data(context, builder, weights, values[0]), WORD(0)
        for entry in cgutils.unpack_tuple(builder, values[1]):
            total = builder.add(
                total, builder.sext(builder.load(builder.gep(table, [entry])), WORD)
            )
        return total

    return int64(weights, chosen), generate


@inlined
def stage_of(empties: int) -> int:
    return min(STAGES - 1, empties >> 2)


@compiled(int64(SEARCH, int64, int64))
def evaluate(search: Search, own: int, opposing: int) -> int:
    """In units of `DISC`, for the side to move."""
    search.nodes += 1
    ours, theirs, sign = count(moves(own, opposing)), count(moves(opposing, own)), 1
    if not ours:
        if not theirs:
            return DISC * final_score(own, opposing)
        own, opposing, ours, theirs, sign = opposing, own, theirs, ours, -1
    empties = 64 - count(own | opposing)
    total: int = _weigh(search.weights[stage_of(empties)], entries(search.digits, own, opposing))
    total += search.mobility[empties, 0, min(ours, MOST_MOVES - 1)]
    total += search.mobility[empties, 1, min(theirs, MOST_MOVES - 1)]
    return sign * max(1 - SURE, min(SURE - 1, total))
