"""The three penalties, on weights or on activity."""

from playground.network.kernels.compiling import inlined
from playground.network.kernels.vectors import Vector, fill, where


@inlined
def sign(x: Vector) -> Vector:
    return where(x > 0.0, 1.0, where(x < 0.0, -1.0, fill(x, 0.0)))


@inlined
def penalty(x: Vector, l1: Vector, l2: Vector, elimination: Vector) -> tuple[Vector, Vector]:
    """λ₁|x| + λ₂x² + λₑx²/(1+x²), and its derivative."""
    shrink = 1.0 / (1.0 + x * x)
    value = l1 * abs(x) + (l2 + elimination * shrink) * x * x
    return value, l1 * sign(x) + 2.0 * x * (l2 + elimination * shrink * shrink)
