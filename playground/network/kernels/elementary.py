"""Elementary functions on vectors, right to rounding in either precision, in the tails too."""

import math

import numpy as np

from playground.network.kernels.compiling import inlined
from playground.network.kernels.vectors import (
    Vector,
    above_underflow,
    multiply_add,
    nearest_power,
    polynomial,
    rounded,
    sqrt,
    where,
)

_LOG2_E = 1 / math.log(2)
_LN2_HIGH, _LN2_LOW = 0.693359375, -2.1219444005469058e-4  # n·high is exact.
_ROOT_2 = math.sqrt(2)
_PIVOT = 3.0
_PI_HIGH, _PI_MIDDLE, _PI_LOW = 3.140625, 9.67502593994140625e-4, 1.509957990978376432e-7  # Likewise.


def _scaled_tail_series(bits: int) -> list[float]:
    """(z + 3)·exp(z²)·erfc(z)/2 as a polynomial in (z − 3)/(z + 3), which maps z ≥ 0 to [−1, 1)."""
    from scipy.special import erfcx

    def smooth(t: np.ndarray) -> np.ndarray:
        z = _PIVOT * (1 + t) / (1 - t)
        return (z + _PIVOT) * erfcx(z) / 2

    nodes, series = np.polynomial.chebyshev.chebpts1(600), np.polynomial.Polynomial([0])
    for _ in range(2):  # The second fit removes the rounding errors of the first.
        rest = np.polynomial.Chebyshev.fit(
            nodes, smooth(nodes) - series(nodes), 11 if bits == 32 else 24, [-1, 1]
        )
        series += rest.convert(kind=np.polynomial.Polynomial)
    return series.coef.astype(float).tolist()


_exp_series = polynomial(lambda bits: [1 / math.factorial(k) for k in range(2, 8 if bits == 32 else 14)])
_atanh_series = polynomial(lambda bits: [1 / k for k in range(1, 15 if bits == 32 else 33, 2)])
_sine_series = polynomial(
    lambda bits: [(-1) ** k / math.factorial(2 * k + 1) for k in range(7 if bits == 32 else 12)]
)
_cosine_series = polynomial(
    lambda bits: [(-1) ** k / math.factorial(2 * k) for k in range(7 if bits == 32 else 12)]
)
_scaled_tail = polynomial(_scaled_tail_series)


@inlined
def exponential(x: Vector) -> tuple[Vector, Vector]:
    """eˣ and eˣ − 1 for x ≤ 0, from x = n·ln 2 + r with |r| ≤ ½ ln 2."""
    x = above_underflow(x)
    n, power = nearest_power(x * _LOG2_E)
    r = x - n * _LN2_HIGH - n * _LN2_LOW
    rest = r + r * r * _exp_series(r)
    return multiply_add(power, rest, power), multiply_add(power, rest, power - 1.0)


@inlined
def unbounded_exponential(x: Vector) -> Vector:
    """eˣ for any x. It overflows to infinity."""
    e = exponential(-abs(x))[0]
    return where(x > 0.0, 1.0 / e, e)


@inlined
def log1p(x: Vector) -> Vector:
    """ln(1 + x) for 0 ≤ x ≤ 12: two square roots, then ln(1 + y) = 2·atanh(y/(2 + y))."""
    x = x / (1.0 + sqrt(1.0 + x))
    x = x / (1.0 + sqrt(1.0 + x))
    z = x / (2.0 + x)
    return 8.0 * z * _atanh_series(z * z)


@inlined
def sine_and_cosine(x: Vector) -> tuple[Vector, Vector]:
    """The sine and cosine of x, found from x = n·π + r with |r| ≤ π/2.

    Where rounding leaves x no phase, they still lie between −1 and 1.
    """
    n = rounded(x * (1.0 / math.pi))
    r = x - n * _PI_HIGH - n * _PI_MIDDLE - n * _PI_LOW
    r = where(abs(r) > 1.6, 0.0, r)
    sign = 1.0 - 2.0 * abs(n - 2.0 * rounded(0.5 * n))
    return sign * r * _sine_series(r * r), sign * _cosine_series(r * r)


@inlined
def normal(x: Vector) -> tuple[Vector, Vector]:
    """The standard normal's distribution function Φ(x) and density φ(x)."""
    bell = exponential(-0.5 * x * x)[0]
    inverse = 1.0 / (abs(x) / _ROOT_2 + _PIVOT)
    tail = bell * inverse * _scaled_tail(1.0 - 2.0 * _PIVOT * inverse)
    return where(x > 0.0, 1.0 - tail, tail), bell * (1.0 / math.sqrt(2.0 * math.pi))
