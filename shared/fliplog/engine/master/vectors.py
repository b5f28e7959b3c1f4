"""SIMD for compiled code: `Lanes` of words and `Vector`s of floats, fitted by LLVM to the CPU."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import float32, int64, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from fliplog.engine.master.compiling import intrinsic

WORD = ir.IntType(64)
_INDEX = ir.IntType(32)
_ANY_ORDER = ("reassoc", "contract", "nnan", "nsz")


class Lanes:
    """A few 64-bit words, all worked on at once. `>>` brings in zeros."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def spread(self, count: int) -> "Lanes":
        """Broadcast a single word to `count` lanes."""
        empty = ir.Constant(ir.VectorType(WORD, count), None)
        first = self.builder.insert_element(empty, self.value, _INDEX(0))
        zeros = ir.Constant(ir.VectorType(_INDEX, count), None)
        return self._like(self.builder.shuffle_vector(first, empty, zeros))

    def row_of(self, name: str, table: Sequence[Sequence[int]]) -> "Lanes":
        """The row of a constant table that this single word names."""
        row = ir.VectorType(WORD, len(table[0]))
        module = self.builder.module
        stored = module.globals.get(name) or cgutils.global_constant(
            module, name, ir.Constant(ir.ArrayType(row, len(table)), [row(list(r)) for r in table])
        )
        return self._like(self.builder.load(self.builder.gep(stored, [WORD(0), self.value])))

    def unless_zero(self, then: "Lanes") -> "Lanes":
        """`then` in the lanes where this is not zero, and zero in the others."""
        zero = self._operand(0)
        wanted = self.builder.icmp_unsigned("!=", self.value, zero)
        return self._like(self.builder.select(wanted, then.value, zero))

    def merged(self) -> "Lanes":
        """One word: the union of the lanes."""
        return self._call(f"llvm.vector.reduce.or.{self._suffix}", WORD)

    def ones(self) -> "Lanes":
        return self._call(f"llvm.ctpop.{self._suffix}", self.value.type)

    def leading_zeros(self) -> "Lanes":
        return self._call(f"llvm.ctlz.{self._suffix}", self.value.type, cgutils.false_bit)

    def trailing_zeros(self) -> "Lanes":
        return self._call(f"llvm.cttz.{self._suffix}", self.value.type, cgutils.false_bit)

    def constant(self, value: int | Sequence[int]) -> "Lanes":
        return self._like(self._operand(value))

    def __and__(self, other: "Operand") -> "Lanes":
        return self._like(self.builder.and_(self.value, self._operand(other)))

    def __or__(self, other: "Operand") -> "Lanes":
        return self._like(self.builder.or_(self.value, self._operand(other)))

    def __add__(self, other: "Operand") -> "Lanes":
        return self._like(self.builder.add(self.value, self._operand(other)))

    def __lshift__(self, other: "Operand") -> "Lanes":
        return self._like(self.builder.shl(self.value, self._operand(other)))

    def __rshift__(self, other: "Operand") -> "Lanes":
        return self._like(self.builder.lshr(self.value, self._operand(other)))

    def __invert__(self) -> "Lanes":
        return self._like(self.builder.xor(self.value, self._operand(-1)))

    def __neg__(self) -> "Lanes":
        return self._like(self.builder.sub(self._operand(0), self.value))

    @property
    def _suffix(self) -> str:
        return "i64" if self.value.type == WORD else f"v{self.value.type.count}i64"

    def _like(self, value: Any) -> "Lanes":
        return Lanes(self.builder, value)

    def _operand(self, other: "Operand") -> Any:
        kind = self.value.type
        if isinstance(other, Lanes):
            return other.value
        if isinstance(other, int):
            return kind(other if kind == WORD else [other] * kind.count)
        return kind(list(other))

    def _call(self, name: str, returns: Any, *more: Any) -> "Lanes":
        arguments = [self.value, *more]
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self._like(self.builder.call(function, arguments))


Operand = Lanes | int | Sequence[int]


def on_words(describe: Callable[..., Lanes]) -> Callable[..., int]:
    """Make a function of up to three words, for compiled code, from its description in `Lanes`."""

    def generate(_context: Any, builder: Any, _signature: Any, words: Sequence[Any]) -> Any:
        return describe(*(Lanes(builder, word) for word in words)).value

    def one(_typing: Any, a: Any) -> Any:
        return int64(int64), generate

    def two(_typing: Any, a: Any, b: Any) -> Any:
        return int64(int64, int64), generate

    def three(_typing: Any, a: Any, b: Any, c: Any) -> Any:
        return int64(int64, int64, int64), generate

    made: Callable[..., int] = intrinsic((one, two, three)[describe.__code__.co_argcount - 1])
    return made


class Vector(types.Type):  # type: ignore[misc]
    """numba's type for `count` floats that are added and multiplied whole, in registers."""

    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"float32x{count}")


@register_model(Vector)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, known: Any, kind: Vector) -> None:
        super().__init__(known, kind, ir.VectorType(ir.FloatType(), kind.count))


def array_data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, count: int) -> Any:
    start = builder.gep(
        array_data(context, builder, kind, array), [builder.mul(row, row.type(count))]
    )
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
        data, small = array_data(context, builder, array, values[0]), ir.IntType(32)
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


def _overload(symbol: Any, instruction: str) -> None:
    """Define an operator between two vectors, or between a vector and a number."""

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


_overload(operator.add, "fadd")
_overload(operator.iadd, "fadd")
_overload(operator.mul, "fmul")
