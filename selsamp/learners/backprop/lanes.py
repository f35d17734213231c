"""A numba type for floats that move together: one SIMD lane for each network.

Inside compiled code a `Lanes` value behaves as a float, and mixes with floats. It fills one AVX-512
or AVX2 register, and LLVM splits it on processors with narrower ones.

Every operation is rounded as IEEE 754 says, and the compiler may neither reorder nor fuse them, so
a lane's result is the same on every processor. Where a multiply-add is wanted, write `fma`.
"""

import hashlib
import math
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from selsamp.learners.compiling import jit

WIDTH = 16 if binding.get_host_cpu_features().get("avx512f") else 8
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)

INLINED: dict[str, Any] = {"forceinline": True, "error_model": "numpy"}
inlined = numba.njit(**INLINED)


def aligned_zeros(*shape: int) -> np.ndarray:
    """Zeros of shape (*shape, WIDTH), placed in memory where `pointer` needs them."""
    size = math.prod(shape) * WIDTH
    spare = np.zeros(size + WIDTH, np.float32)
    start = -spare.ctypes.data // 4 % WIDTH
    return spare[start : start + size].reshape(*shape, WIDTH)


def compiled(function: Callable[..., Any], *constants: object) -> Callable[..., Any]:
    """Compile a closure over `constants` once, and keep the machine code on disk.

    numba watches only the function's own file and lets closures share a cache file, so the name
    carries the constants, the width and the source of everything here that gets inlined.
    """
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(repr((constants, WIDTH, sources)).encode()).hexdigest()[:16]
    function.__qualname__ = f"{function.__name__}_{digest}"
    return jit(function)


class Lanes(types.Type):
    """The numba type of WIDTH single-precision floats."""


_lanes = Lanes("Lanes")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """The value itself if it is `Lanes`, else a copy of it in every lane."""
    if kind == _lanes:
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _generator(emit: Callable[..., Any]) -> Callable[..., Any]:
    """The code of a function whose values are `Lanes` or numbers, from its instructions."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, *pair) for pair in pairs))

    return generate


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a, b: (_lanes(a, b), _generator(emit)))


def _arithmetic(instruction: str, *operators: Any) -> None:
    operation = _binary(lambda code, a, b: getattr(code, instruction)(a, b))

    def apply(a: Any, b: Any) -> Any:
        return operation(a, b)

    def choose(a: Any, b: Any) -> Any:
        return apply if _lanes in (a, b) else None

    for symbol in operators:
        overload(symbol, jit_options=INLINED)(choose)


_arithmetic("fadd", operator.add, operator.iadd)
_arithmetic("fsub", operator.sub, operator.isub)
_arithmetic("fmul", operator.mul)
_arithmetic("fdiv", operator.truediv)
maximum = _binary(lambda code, a, b: code.select(code.fcmp_ordered(">", a, b), a, b))
minimum = _binary(lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""

    def emit(code: Any, *values: Any) -> Any:
        kind, name = ir.FunctionType(_FLOATS, [_FLOATS] * 3), f"llvm.fma.v{WIDTH}f32"
        return code.call(cgutils.get_or_insert_function(code.module, kind, name), values)

    return _lanes(a, b, c), _generator(emit)


@intrinsic
def if_positive(_: Any, test: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where `test` is above zero, and `otherwise` in the rest."""

    def emit(code: Any, test: Any, *values: Any) -> Any:
        return code.select(code.fcmp_ordered(">", test, _FLOATS(None)), *values)

    return _lanes(test, then, otherwise), _generator(emit)


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """A number, copied to every lane."""
    return _lanes(value), lambda context, code, _, values: _spread(context, code, values[0], value)


@intrinsic
def any_below(_: Any, value: Any, limit: Any) -> Any:
    """Whether some lane of `value` is under `limit`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        below = builder.fcmp_ordered("<", values[0], _spread(context, builder, values[1], limit))
        mask = ir.IntType(WIDTH)
        return builder.icmp_unsigned("!=", builder.bitcast(below, mask), mask(0))

    return types.boolean(value, limit), generate


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """An array from `aligned_zeros`, as a flat sequence of `Lanes` with no bounds checks."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.bitcast(data, _FLOATS.as_pointer())

    return types.CPointer(_lanes)(array), generate


@intrinsic
def floats_at(_: Any, address: Any) -> Any:
    """The single-precision floats from an address on. The caller keeps their array alive."""
    floats = ir.FloatType().as_pointer()
    signature = types.CPointer(types.float32)(address)
    return signature, lambda context, code, _, values: code.inttoptr(values[0], floats)


@intrinsic(prefer_literal=True)
def scratch(_: Any, count: Any) -> Any:
    """Room for a constant number of `Lanes`, which the compiler may keep in registers."""

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, _FLOATS, size=count.literal_value)

    return types.CPointer(_lanes)(count), generate


@intrinsic
def barrier(_: Any) -> Any:
    """Tell the compiler to carry nothing loaded from an array past this point. It costs no time."""
    return types.none(), lambda context, code, *_: code.fence("seq_cst", "singlethread") and None


@intrinsic
def _as_exponent(_: Any, value: Any) -> Any:
    """The float whose exponent field is the lowest bits of `value`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        bits = builder.shl(builder.bitcast(values[0], _INTEGERS), _INTEGERS([23] * WIDTH))
        return builder.bitcast(bits, _FLOATS)

    return _lanes(value), generate


# Adding this rounds a float to an integer, whose biased exponent is then in the lowest bits.
_ROUNDER = 1.5 * 2**23 + 127
_LN2 = 0.6931471805599453


@inlined
def sigmoid(z: Any) -> Any:
    """1 / (1 + exp(-z)), with a fast exp whose division is shared with this one.

    exp(-z) is 2^n exp(r) for an integer n and |r| <= ln(2) / 2, and exp(r) is (q + r) / (q - r) to
    within 5e-7 for the minimax q. n stops at +-29, where the output is within 3e-9 of 0 or 1.
    """
    rounded = fma(z, -1 / _LN2, _ROUNDER)
    r = fma(_ROUNDER - rounded, _LN2, -0.0 - z)
    q = fma(0.16625049, r * r, 2.0000125)
    power = _as_exponent(minimum(maximum(rounded, _ROUNDER - 29), _ROUNDER + 29))
    return (q - r) / fma(q + r, power, q - r)
