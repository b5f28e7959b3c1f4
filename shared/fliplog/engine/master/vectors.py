"""Rows of floats that compiled code adds and multiplies whole, in the processor's registers."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import float32, int64, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from fliplog.engine.master.compiling import intrinsic

_INDEX = ir.IntType(32)
_ANY_ORDER = ("reassoc", "contract", "nnan", "nsz")


class Vector(types.Type):  # type: ignore[misc]
    """numba's type for so many floats."""

    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"float32x{count}")


@register_model(Vector)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, known: Any, kind: Vector) -> None:
        super().__init__(known, kind, ir.VectorType(ir.FloatType(), kind.count))


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, count: int) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    start = builder.gep(data, [builder.mul(row, row.type(count))])
    return builder.bitcast(start, ir.VectorType(ir.FloatType(), count).as_pointer())


def reader(count: int) -> Callable[[Any, int], Any]:
    """Make `read(array, row)`, for arrays of floats in rows of so many."""

    def read(_typing: Any, array: Any, _row: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
            address = _address(context, builder, array, values[0], values[1], count)
            return builder.load(address, align=1)

        return Vector(count)(array, int64), generate

    return intrinsic(read)


@intrinsic
def write(_typing: Any, array: Any, _row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        address = _address(context, builder, array, values[0], values[1], vector.count)
        builder.store(values[2], address, align=1)
        return context.get_dummy_value()

    return types.none(array, int64, vector), generate


@intrinsic
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        data, small = context.make_array(array)(context, builder, values[0]).data, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [data.type, small, small, small])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(fetch, [builder.gep(data, [values[1]]), small(0), small(3), small(1)])
        return context.get_dummy_value()

    return types.none(array, int64), generate


@intrinsic
def where_positive(_typing: Any, test: Any, then: Any) -> Any:
    """`then` where `test` is above zero, and zero elsewhere."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        zero = values[0].type(None)
        return builder.select(builder.fcmp_ordered(">", values[0], zero), values[1], zero)

    return then(test, then), generate


@intrinsic
def total(_typing: Any, vector: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Sequence[Any]) -> Any:
        single = values[0].type.element
        kind = ir.FunctionType(single, [single, values[0].type])
        name = f"llvm.vector.reduce.fadd.v{vector.count}f32"
        add = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add, [single(0), values[0]], fastmath=_ANY_ORDER)

    return float32(vector), generate


def _teach(symbol: Any, instruction: str) -> None:
    """An operator between two vectors, or between a vector and a number."""

    @type_callable(symbol)  # type: ignore[untyped-decorator]
    def _result(_context: Any) -> Any:
        return lambda left, right: left if isinstance(left, Vector) else None

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        (left, right), (vector, other) = values, signature.args
        if not isinstance(other, Vector):
            single = context.cast(builder, right, other, float32)
            first = builder.insert_element(left.type(None), single, _INDEX(0))
            right = builder.shuffle_vector(first, first, ir.VectorType(_INDEX, vector.count)(None))
        return getattr(builder, instruction)(left, right, flags=_ANY_ORDER)

    for other in (Vector, types.Number):
        lower_builtin(symbol, Vector, other)(generate)


_teach(operator.add, "fadd")
_teach(operator.iadd, "fadd")
_teach(operator.mul, "fmul")
