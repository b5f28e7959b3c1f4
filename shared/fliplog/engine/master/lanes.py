"""Writing LLVM vector code with Python's operators. LLVM fits it to whatever processor it is on."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import int64
from numba.core import cgutils

from fliplog.engine.master.compiling import intrinsic

WORD = ir.IntType(64)
_INDEX = ir.IntType(32)


class Lanes:
    """A few 64-bit words, all worked on at once. `>>` brings in zeros."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def spread(self, count: int) -> "Lanes":
        """A single word, in each of so many lanes."""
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
