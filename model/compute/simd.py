"""Numba types that are one vector register: of float32, with arithmetic, `tanh` and `sigmoid`; and of int32.

Numba would not by itself keep a matrix product's sums in registers, or vectorise a loop that calls `tanh`. The width
is the processor's own, and LLVM picks the instructions. Nothing here checks bounds.
"""

import hashlib
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
FAST_INT16 = "+avx2" in _FEATURES
"""`add_products` outruns float32."""
FAST_INT8 = ("+avx512vnni" if LANES == 16 else "+avxvnni") in _FEATURES
"""`add_quads` exists."""
HAS_AMX = LANES == 16 and "+amx-int8" in _FEATURES
STRIP = 4 if LANES == 16 else 2
"""The registers in a strip. Six strips of sums, one of weights and an input fit the processor's registers."""
_REGISTER = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_SHARED = b"".join(Path(__file__).with_name(name).read_bytes() for name in ("simd.py", "int16.py", "int8.py"))
_SOURCE = hashlib.sha256(_SHARED).hexdigest()[:8]
instruction: Callable[..., Any] = intrinsic
"""Numba's own annotation makes the result impossible to call."""


def kernel(function: Callable[..., None], **options: Any) -> Any:
    """Compile at the first call, and keep the machine code on disk if there is anywhere to write it."""
    # Numba notices a change to the kernel's own file, but not to those that it calls.
    function.__qualname__ += f"_{_SOURCE}"
    try:
        return njit(nogil=True, cache=True, **options)(function)
    except RuntimeError:
        return njit(nogil=True, **options)(function)


def summing_kernel(function: Callable[..., None]) -> Any:
    """A kernel of plain loops, which LLVM can vectorise only if it may reorder their sums."""
    return kernel(function, fastmath={"reassoc", "contract"}, error_model="numpy")


class Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


class Integers(types.Type):
    def __init__(self) -> None:
        super().__init__("Integers")


VECTOR, INTEGERS = Vector(), Integers()
_STRIP = types.UniTuple(INTEGERS, STRIP)


@register_model(Vector)
@register_model(Integers)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector | Integers) -> None:
        super().__init__(manager, kind, _REGISTER if kind == VECTOR else _INTEGERS)


def _broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    return value if kind == VECTOR else _broadcast(builder, context.cast(builder, value, kind, types.float32))


def address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, places = signature.args[:2]
    index = [
        context.cast(builder, value, place, types.intp)
        for value, place in zip(cgutils.unpack_tuple(builder, args[1]), places, strict=True)
    ]
    item = cgutils.get_item_pointer(context, builder, kind, context.make_array(kind)(context, builder, args[0]), index)
    return builder.bitcast(item, ir.VectorType(context.get_value_type(kind.dtype), LANES).as_pointer())


def _held(array: Any, index: Any) -> Any:
    """The kind of register that the array holds at the index, or None if that is no place for one."""
    kinds = {types.float32: VECTOR, types.int32: INTEGERS}
    return kinds.get(array.dtype) if array.layout == "C" and array.ndim == len(index) else None


@instruction
def splat(typing: Any, number: Any) -> Any:
    """The number in every lane."""
    return VECTOR(number), lambda context, builder, _, args: _widen(context, builder, args[0], number)


@instruction
def load(typing: Any, array: Any, index: Any) -> Any:
    """LANES numbers, from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(address(context, builder, signature, args), align=4)

    return (kind(array, index), emit) if (kind := _held(array, index)) is not None else None


@instruction
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], address(context, builder, signature, args), align=4)

    return (types.void(array, index, value), emit) if _held(array, index) == value else None


@instruction
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the second-level cache. It may be out of bounds."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first, word = builder.bitcast(address(context, builder, signature, args), cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [first.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [first, word(0), word(2), word(1)])

    return types.void(array, index), emit


@instruction
def clamp(typing: Any, value: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        high = _widen(context, builder, args[1], limit)
        low = builder.fneg(high)
        below = builder.select(builder.fcmp_ordered(">", args[0], high), high, args[0])
        return builder.select(builder.fcmp_ordered("<", below, low), low, below)

    return VECTOR(VECTOR, limit), emit


@instruction
def maximum(typing: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return VECTOR(VECTOR, VECTOR), emit


def _across(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """An intrinsic that folds a vector's lanes into one number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, half = args[0], LANES
        while half := half // 2:
            other = builder.shuffle_vector(value, value, _INTEGERS([lane ^ half for lane in range(LANES)]))
            value = operation(builder, value, other)
        return builder.extract_element(value, ir.IntType(32)(0))

    return instruction(lambda typing, vector: (types.float32(VECTOR), emit))


greatest = _across(lambda builder, *pair: builder.select(builder.fcmp_ordered(">", *pair), *pair))
total = _across(lambda builder, *pair: builder.fadd(*pair))


@instruction
def above(typing: Any, value: Any, limit: Any) -> Any:
    """A bit for each lane that exceeds the limit."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.fcmp_ordered(">", args[0], _widen(context, builder, args[1], limit))
        return builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(VECTOR, limit), emit


@instruction
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@instruction
def no_sums(typing: Any) -> Any:
    """Integer zeros."""
    return INTEGERS(), lambda *_: _INTEGERS(None)


@instruction
def add_products(typing: Any, sums: Any, pair: Any, pairs: Any) -> Any:
    """Read every int32 as two int16, and add the dot product of `pair` with each lane of `pairs` to `sums`.

    LLVM makes this one instruction on an x86 processor with VNNI, and two on any other x86.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
        factors = (builder.sext(builder.bitcast(x, narrow), wide) for x in (_broadcast(builder, args[1]), args[2]))
        products = builder.mul(*factors)
        halves = (builder.shuffle_vector(products, products, _INTEGERS([*range(n, 2 * LANES, 2)])) for n in (0, 1))
        return builder.add(args[0], builder.add(*halves))

    return INTEGERS(INTEGERS, types.int32, INTEGERS), emit


@instruction
def last_bytes(typing: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """In each lane, a quad of the least significant bytes of four floats."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        quads = _INTEGERS(None)
        for place, value in enumerate(args):
            byte = builder.and_(builder.bitcast(value, _INTEGERS), _INTEGERS([255] * LANES))
            quads = builder.or_(quads, builder.shl(byte, _INTEGERS([8 * place] * LANES)))
        return quads

    return INTEGERS(VECTOR, VECTOR, VECTOR, VECTOR), emit


@instruction
def empty_strip(typing: Any) -> Any:
    """STRIP registers of integer zeros."""
    return _STRIP(), lambda _, builder, *__: cgutils.pack_array(builder, [_INTEGERS(None)] * STRIP)


@instruction
def add_quads(typing: Any, sums: Any, quad: Any, array: Any, index: Any) -> Any:
    """Add to a strip the dot product of `quad`, as four int8, with each int32 from `array[index]` on, as four uint8."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_INTEGERS, [_INTEGERS] * 3)
        dot = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.avx512.vpdpbusd.{32 * LANES}")
        first, signed = address(context, builder, types.void(array, index), args[2:]), _broadcast(builder, args[1])
        added = [
            builder.call(dot, [own, builder.load(cgutils.gep(builder, first, n), align=4), signed])
            for n, own in enumerate(cgutils.unpack_tuple(builder, args[0]))
        ]
        return cgutils.pack_array(builder, added)

    return (_STRIP(_STRIP, types.int32, array, index), emit) if _held(array, index) == INTEGERS else None


@instruction
def carry(typing: Any, sums: Any, number: Any) -> Any:
    """A strip times 256, plus an integer. Like all sums here, it wraps round."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shifted = (builder.shl(own, _INTEGERS([8] * LANES)) for own in cgutils.unpack_tuple(builder, args[0]))
        return cgutils.pack_array(builder, [builder.add(own, _broadcast(builder, args[1])) for own in shifted])

    return _STRIP(_STRIP, types.int32), emit


@instruction
def to_floats(typing: Any, integers: Any) -> Any:
    return VECTOR(INTEGERS), lambda context, builder, _, args: builder.sitofp(args[0], _REGISTER)


def _define(operation: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [_widen(context, builder, *pair) for pair in zip(args, signature.args, strict=True)]
        # `contract` fuses a multiply with an add. Nothing is reordered, so every row is rounded in the same way.
        return getattr(builder, instruction)(*operands, flags=["contract"])

    type_callable(operation)(lambda _: lambda left, right: VECTOR if VECTOR in (left, right) else None)
    for pair in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(operation, *pair)(emit)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@register_jitable(forceinline=True)
def tanh(x: Any) -> Any:
    """A minimax rational fit on [-9, 9], beyond which tanh is 1 in float32. Its error is below float32's rounding."""
    x = clamp(x, 9.0)
    s = x * x
    numerator = (((1.341982365e-8 * s + 2.066126384e-5) * s + 3.498996155e-3) * s + 1.338398034e-1) * s + 1.0
    denominator = (((7.804730090e-7 * s + 3.291038500e-4) * s + 2.589020667e-2) * s + 4.671730182e-1) * s + 1.0
    return x * numerator / denominator


@register_jitable(forceinline=True)
def sigmoid(x: Any) -> Any:
    return 0.5 * tanh(0.5 * x) + 0.5
