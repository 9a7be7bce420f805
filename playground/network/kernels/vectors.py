"""Vectors of 16 floats for numba, with arithmetic, comparisons and memory access.

LLVM spreads a vector over as many registers as the processor needs. Memory layout, random numbers
and the order of sums are therefore the same on every processor and in both precisions.
"""

import math
import operator
import platform
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16

Vector: TypeAlias = Any
Memory: TypeAlias = Any
"""A flat array, or a pointer into one."""

_INT32 = ir.IntType(32)


def register_bytes() -> int:
    """Room in all the vector registers of the processor that numba compiles for."""
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return 32 * 64 if "+avx512f" in features else 16 * 32


class VectorType(types.Type):
    def __init__(self, dtype: Any, lanes: int = LANES) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype} x {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def spread(context: Any, builder: Any, value: Any, given: Any, vector: VectorType) -> Any:
    """`value` as a vector: a number goes into every lane."""
    if isinstance(given, VectorType):
        return value
    empty = context.get_value_type(vector)(ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, vector.dtype), _INT32(0))
    return _shuffle(builder, first, empty, [0] * vector.lanes)


def _shuffle(builder: Any, left: Any, right: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_INT32, len(lanes))(list(lanes)))


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    suffix = f"v{kind.count}{kind.element.intrinsic_name}"
    signature = ir.FunctionType(kind, [kind] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"{name}.{suffix}"), values)


def _address(context: Any, builder: Any, memory_type: Any, memory: Any, index: Any) -> Any:
    if isinstance(memory_type, types.Array):
        memory = context.make_array(memory_type)(context, builder, memory).data
    return builder.gep(memory, [index])


# Operators. Either side may be a plain number.


def _operator(functions: Sequence[Any], emit: Callable[..., Any], compares: bool = False) -> None:
    def typer(left: Any, right: Any) -> Any:
        vector = left if isinstance(left, VectorType) else right
        if isinstance(vector, VectorType):
            return VectorType(types.boolean, vector.lanes) if compares else vector
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(kind for kind in signature.args if isinstance(kind, VectorType))
        sides = zip(values, signature.args, strict=True)
        return emit(builder, *(spread(context, builder, value, kind, vector) for value, kind in sides))

    for function in functions:
        type_callable(function)(lambda _: typer)
        for sides in ((VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)):
            lower_builtin(function, *sides)(lower)


FUSED = ("contract",)  # Allows fused multiply-add, and keeps NaN and infinity honest.
_operator([operator.add, operator.iadd], lambda builder, a, b: builder.fadd(a, b, flags=FUSED))
_operator([operator.sub, operator.isub], lambda builder, a, b: builder.fsub(a, b, flags=FUSED))
_operator([operator.mul, operator.imul], lambda builder, a, b: builder.fmul(a, b, flags=FUSED))
_operator([operator.truediv], lambda builder, a, b: builder.fdiv(a, b))
_operator([operator.gt], lambda builder, a, b: builder.fcmp_ordered(">", a, b), compares=True)
_operator([operator.lt], lambda builder, a, b: builder.fcmp_ordered("<", a, b), compares=True)


def _unary(function: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda x: x if isinstance(x, VectorType) else None)
    lower_builtin(function, VectorType)(lambda context, builder, signature, values: emit(builder, *values))


_unary(operator.neg, lambda builder, x: builder.fneg(x))
_unary(abs, lambda builder, x: _call(builder, "llvm.fabs", x))


@intrinsic
def sqrt(_: Any, x: Any) -> Any:
    return x(x), lambda context, builder, signature, values: _call(builder, "llvm.sqrt", *values)


@intrinsic
def rounded(_: Any, x: Any) -> Any:
    """The nearest whole number."""
    return x(x), lambda context, builder, signature, values: _call(builder, "llvm.nearbyint", *values)


@intrinsic
def copysign(_: Any, size: Any, sign: Any) -> Any:
    return size(size, sign), lambda context, builder, _, values: _call(builder, "llvm.copysign", *values)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, fused if the processor can. Left alone, a product that is used twice would not be."""
    return a(a, b, c), lambda context, builder, _, values: _call(builder, "llvm.fmuladd", *values)


@intrinsic
def product(_: Any, a: Any, b: Any) -> Any:
    """a·b, never fused with a sum. Where the compiler could fuse in two ways, this keeps results the same."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fmul(values[0], spread(context, builder, values[1], signature.args[1], a))

    return a(a, b), emit


@intrinsic
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """Lane by lane, `yes` or `no`. One of the two may be a plain number."""
    vector = yes if isinstance(yes, VectorType) else no

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        choices = (spread(context, builder, values[i], signature.args[i], vector) for i in (1, 2))
        return builder.select(values[0], *choices)

    return vector(condition, yes, no), emit


@intrinsic
def total(_: Any, x: Any) -> Any:
    """The sum over the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = values[0]
        while (half := value.type.count // 2) > 0:
            low, high = (_shuffle(builder, value, value, range(at, at + half)) for at in (0, half))
            value = builder.fadd(low, high)
        return builder.extract_element(value, _INT32(0))

    return x.dtype(x), emit


# Memory.


@intrinsic
def pointer(_: Any, memory: Any, index: Any) -> Any:
    """The address of memory[index]. It is far cheaper to pass to a function than an array is."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _address(context, builder, memory, *values)

    return types.CPointer(memory.dtype)(memory, types.intp), emit


def vector_makers(lanes: int) -> tuple[Any, Any]:
    """`load(memory, index)` and `fill(memory, number)`, for vectors of this many lanes."""

    @intrinsic
    def load(_: Any, memory: Any, index: Any) -> Any:
        vector = VectorType(memory.dtype, lanes)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address = _address(context, builder, memory, *values)
            return builder.load(
                builder.bitcast(address, context.get_value_type(vector).as_pointer()), align=4
            )

        return vector(memory, types.intp), emit

    @intrinsic
    def fill(_: Any, like: Any, number: Any) -> Any:
        vector = VectorType(like.dtype, lanes)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return spread(context, builder, values[1], number, vector)

        return vector(like, number), emit

    return load, fill


load, fill = vector_makers(LANES)


@intrinsic
def store(_: Any, memory: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, memory, values[0], values[1])
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(memory, types.intp, vector), emit


@intrinsic
def is_raised(_: Any, flag: Any) -> Any:
    """flag[0], read afresh each time, since another thread sets it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = builder.load_atomic(_address(context, builder, flag, values[0], _INT32(0)), "monotonic", 1)
        return builder.icmp_unsigned("!=", value, value.type(0))

    return types.boolean(flag), emit


def transposer(rows: int) -> Any:
    """`transpose(source, source_step, target, target_step)`, which turns `rows` rows of 4 into 4 rows."""
    # Shuffles are cheap only within groups of four lanes. So loads bring each number to its group.
    pairs, halves = [0, rows, 1, rows + 1], [0, 1, rows, rows + 1]

    def zipped(builder: Any, left: Any, right: Any, pattern: list[int]) -> list[Any]:
        lanes = [group + lane for group in range(0, rows, 4) for lane in pattern]
        return [_shuffle(builder, left, right, [lane + shift for lane in lanes]) for shift in (0, 2)]

    @intrinsic
    def transpose(_: Any, source: Any, source_step: Any, target: Any, target_step: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def row(base: Any, step: Any, number: int, lanes: int) -> Any:
                kind = context.get_value_type(VectorType(source.dtype, lanes)).as_pointer()
                return builder.bitcast(builder.gep(base, [builder.mul(step, step.type(number))]), kind)

            def joined(numbers: range) -> Any:
                if len(numbers) == 1:
                    return builder.load(row(values[0], values[1], numbers[0], 4), align=4)
                half = len(numbers) // 2
                return _shuffle(builder, joined(numbers[:half]), joined(numbers[half:]), range(8 * half))

            a, b, c, d = (joined(range(first, rows, 4)) for first in range(4))
            sides = zip(zipped(builder, a, b, pairs), zipped(builder, c, d, pairs), strict=True)
            for number, value in enumerate(
                each for side in sides for each in zipped(builder, side[0], side[1], halves)
            ):
                builder.store(value, row(values[2], values[3], number, rows), align=4)
            return context.get_dummy_value()

        return types.none(source, types.intp, target, types.intp), emit

    return transpose


# What the elementary functions are made of.


def _lane_test(comparison: str) -> Any:
    @intrinsic
    def test(_: Any, number: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            limit = spread(context, builder, values[0], types.intp, VectorType(types.int32))
            return builder.icmp_signed(comparison, limit.type(list(range(LANES))), limit)

        return VectorType(types.boolean)(types.intp), emit

    return test


first_lanes, only_lane = _lane_test("<"), _lane_test("==")
"""True in the lanes below a number, or in that lane alone."""


def polynomial(coefficients: Callable[[int], Sequence[float]]) -> Any:
    """The function x ↦ Σ cₖxᵏ. `coefficients` is given the bits of the precision, 32 or 64."""

    @intrinsic
    def evaluate(_: Any, x: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            terms = (values[0].type([float(c)] * x.lanes) for c in reversed(coefficients(x.dtype.bitwidth)))
            value = next(terms)
            for term in terms:
                value = builder.fadd(builder.fmul(value, values[0], flags=FUSED), term, flags=FUSED)
            return value

        return x(x), emit

    return evaluate


def _digits_and_bias(vector: VectorType) -> tuple[int, int]:
    return (23, 127) if vector.dtype.bitwidth == 32 else (52, 1023)


@intrinsic
def above_underflow(_: Any, x: Any) -> Any:
    """x, raised if need be to the number whose exponential `nearest_power` makes exactly 0."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowest = values[0].type([-_digits_and_bias(x)[1] * math.log(2)] * x.lanes)
        return builder.select(builder.fcmp_ordered(">", lowest, values[0]), lowest, values[0])

    return x(x), emit


@intrinsic
def nearest_power(_: Any, x: Any) -> Any:
    """The nearest whole number n and 2ⁿ, for x from 0 down to the lowest exponent, where 2ⁿ is exactly 0."""
    digits, bias = _digits_and_bias(x)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floats, ints = values[0].type, ir.VectorType(ir.IntType(x.dtype.bitwidth), x.lanes)
        # Adding this number rounds, and leaves the exponent of 2ⁿ in the lowest bits.
        rounder = floats([1.5 * 2.0**digits + bias] * x.lanes)
        rounded = builder.fadd(values[0], rounder)
        power = builder.bitcast(builder.shl(builder.bitcast(rounded, ints), ints([digits] * x.lanes)), floats)
        return context.make_tuple(builder, signature.return_type, [builder.fsub(rounded, rounder), power])

    return types.UniTuple(x, 2)(x), emit


@intrinsic
def uniform(_: Any, like: Any, key: Any) -> Any:
    """Numbers in [0, 1), hashed from a well-mixed key and the lane by MurmurHash3's finaliser."""
    vector = VectorType(like.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = spread(context, builder, values[1], types.uint64, VectorType(types.uint32))
        bits = builder.add(bits, bits.type([lane * 0x9E3779B9 % 2**32 for lane in range(LANES)]))
        for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
            bits = builder.xor(bits, builder.lshr(bits, bits.type([shift] * LANES)))
            bits = builder.mul(bits, bits.type([factor] * LANES))
        floats = context.get_value_type(vector)
        whole = builder.sitofp(builder.lshr(bits, bits.type([8] * LANES)), floats)
        return builder.fmul(whole, floats([2.0**-24] * LANES))

    return vector(like, types.uint64), emit


# Denormal numbers, which vanishing gradients produce, take a hundred times longer on x86.

FLUSH_DENORMALS = 0x9FC0


@intrinsic
def swap_float_mode(_: Any, mode: Any) -> Any:
    """Set this thread's floating-point mode on x86, and return the old one."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if platform.machine().lower() not in ("x86_64", "amd64"):
            return values[0]
        old, new = cgutils.alloca_once(builder, _INT32), cgutils.alloca_once_value(builder, values[0])
        kind = ir.FunctionType(ir.VoidType(), [old.type])
        for name, cell in (("llvm.x86.sse.stmxcsr", old), ("llvm.x86.sse.ldmxcsr", new)):
            builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [cell])
        return builder.load(old)

    return types.int32(types.int32), emit
