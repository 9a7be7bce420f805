"""Each activation's value and slope, on vectors."""

from playground.network.kernels.compiling import inlined
from playground.network.kernels.elementary import exponential, log1p, normal, sine_and_cosine
from playground.network.kernels.vectors import Vector, copysign, fill, where

FUNCTIONS = (
    "identity",
    "sigmoid",
    "tanh",
    "relu",
    "leaky_relu",
    "elu",
    "gelu",
    "silu",
    "softplus",
    "sine",
    "step",
    "gaussian",
    "mish",
    "softmax",
)
IDENTITY, SIGMOID, TANH, RELU, LEAKY_RELU, ELU, GELU, SILU, SOFTPLUS, SINE, STEP, GAUSSIAN, MISH, SOFTMAX = (
    range(len(FUNCTIONS))
)


@inlined
def begin_tanh(x: Vector) -> tuple[Vector, Vector]:
    """The numerator of tanh x = ±(1 − e)/(1 + e), and e = exp(−2|x|)."""
    e, e_less_1 = exponential(-2.0 * abs(x))
    return copysign(e_less_1, x), e


@inlined
def finish_tanh(numerator: Vector, e: Vector) -> tuple[Vector, Vector]:
    """The value and slope of tanh, from what `begin_tanh` returns."""
    inverse = 1.0 / (1.0 + e)
    return numerator * inverse, 4.0 * e * inverse * inverse


@inlined
def relu(x: Vector) -> tuple[Vector, Vector]:
    return where(x < 0.0, 0.0, x), where(x > 0.0, fill(x, 1.0), 0.0)


@inlined
def _mish(x: Vector, e: Vector) -> tuple[Vector, Vector]:
    """Mish and its slope from e = exp(−|x|), since tanh(softplus x) = n/(n + 2) with n = eˣ(eˣ + 2).

    For x > 0 both parts of that fraction are multiplied by e², so that nothing overflows.
    """
    n = where(x > 0.0, 1.0 + 2.0 * e, e * (e + 2.0))
    inverse = 1.0 / (n + where(x > 0.0, 2.0 * e * e, 2.0))
    gate, gate_slope = n * inverse, 4.0 * where(x > 0.0, e * e, e) * (1.0 + e) * inverse * inverse
    return x * gate, gate + x * gate_slope


@inlined
def activate(function: int, x: Vector, a: Vector) -> tuple[Vector, Vector]:
    """Value and slope. Slopes come from e⁻ˡˣˡ and not from the value, which keeps their tails exact."""
    one = fill(x, 1.0)
    if function == TANH:
        numerator, e = begin_tanh(x)
        return finish_tanh(numerator, e)
    if function == RELU:
        return relu(x)
    if function == SIGMOID:
        e = exponential(-abs(x))[0]
        inverse = 1.0 / (1.0 + e)
        return where(x > 0.0, inverse, e * inverse), e * inverse * inverse
    if function == LEAKY_RELU:
        return where(x > 0.0, x, a * x), where(x > 0.0, one, a)
    if function == ELU:
        e, e_less_1 = exponential(-abs(x))
        return where(x > 0.0, x, a * e_less_1), where(x > 0.0, one, a * e)
    if function == GELU:
        below, density = normal(x)
        return x * below, below + x * density
    if function == IDENTITY:
        return x, one
    if function == SINE:
        return sine_and_cosine(x)
    if function == STEP:
        return where(x > 0.0, one, 0.0) + 0.0 * x, fill(x, 0.0)
    if function == GAUSSIAN:
        bell = exponential(-x * x)[0]
        return bell, -2.0 * (x * bell)
    e = exponential(-abs(x))[0]
    if function == MISH:
        return _mish(x, e)
    inverse = 1.0 / (1.0 + e)
    sigmoid = where(x > 0.0, inverse, e * inverse)
    if function == SILU:
        return x * sigmoid, sigmoid + x * e * inverse * inverse
    if function == SOFTPLUS:
        return where(x < 0.0, 0.0, x) + log1p(e), sigmoid
    return x, one
