"""Each loss's value and slope, on vectors."""

import math

from playground.network.kernels.compiling import inlined, kernel
from playground.network.kernels.elementary import exponential, log1p, unbounded_exponential
from playground.network.kernels.machine import PITCH
from playground.network.kernels.penalties import sign
from playground.network.kernels.vectors import Memory, Vector, fill, load, pointer, store, where

LOSS_CODES = (
    "cross_entropy",
    "squared",
    "absolute",
    "huber",
    "quantile",
    "poisson",
    "hinge",
    "perceptron",
    "normal",
)
CROSS_ENTROPY, SQUARED, ABSOLUTE, HUBER, QUANTILE, POISSON, HINGE, PERCEPTRON, NORMAL = range(len(LOSS_CODES))

_HALF_LOG_TWO_PI = math.log(2 * math.pi) / 2


@inlined
def row_losses(
    loss: int, parameter: float, is_softmax: bool, units: int,
    sums: Memory, values: Memory, targets: Memory, slopes: Memory,
) -> Vector:  # fmt: skip
    """Return the loss in each lane, and store each output's slope, as the loss's record defines it.

    The outputs lie PITCH apart. A caller that uses only the slopes does not pay for the losses.
    """
    losses, a, at = fill(slopes, 0.0), fill(slopes, parameter), 0
    while at < units * PITCH:
        f, y = load(values, at), load(targets, at)
        difference = f - y
        if loss == CROSS_ENTROPY:
            t, slope = load(sums, at), difference
            if is_softmax:
                value = fill(slopes, 0.0) if at else _deviance(sums, targets, units)
            else:
                value = where(t > 0.0, t, 0.0) - y * t + log1p(exponential(-abs(t))[0])
        elif loss == SQUARED:
            value, slope = difference * difference, 2.0 * difference
        elif loss == ABSOLUTE:
            value, slope = abs(difference), sign(difference)
        elif loss == HUBER:
            slope = where(difference > a, a, where(difference < -a, -a, difference))
            value = slope * (difference - 0.5 * slope)
        elif loss == QUANTILE:
            slope = where(difference > 0.0, 1.0 - a, where(difference < 0.0, -a, 0.0))
            value = slope * difference
        elif loss == POISSON:
            rate = unbounded_exponential(f)
            value, slope = rate - y * f, rate - y
        elif loss == HINGE:
            return _margins(1.0, 0.0, units, sums, targets, slopes)
        elif loss == PERCEPTRON:
            return _margins(0.0, 1.0, units, sums, targets, slopes)
        elif loss == NORMAL:
            return _mixture(units, values, targets, slopes)
        else:  # A code without a branch diverges at once, and does not train as another loss.
            value = slope = fill(slopes, math.nan)
        losses += value
        store(slopes, at, slope)
        at += PITCH
    return losses


@inlined
def _deviance(sums: Memory, targets: Memory, units: int) -> Vector:
    """−Σ y log f = (max T − Σ y·T) + ln(1 + Σ exp(T − max T) over the other units)."""
    largest, others = load(sums, 0), fill(sums, 0.0)
    chosen = load(targets, 0) * largest
    for unit in range(1, units):
        t = load(sums, unit * PITCH)
        ratio = exponential(-abs(t - largest))[0]
        others = where(t > largest, (others + 1.0) * ratio, others + ratio)
        largest = where(t > largest, t, largest)
        chosen += load(targets, unit * PITCH) * t
    return largest - chosen + log1p(others)


@inlined
def _ramp(x: Vector, at_zero: float) -> tuple[Vector, Vector]:
    """max(0, x) and its slope."""
    return where(x < 0.0, 0.0, x), where(x > 0.0, 1.0, where(x < 0.0, 0.0, fill(x, at_zero)))


@inlined
def _margins(
    wanted: float, at_tie: float, units: int, sums: Memory, targets: Memory, slopes: Memory
) -> Vector:
    """max(0, wanted − yT) for one output, and Σ max(0, wanted + Tₖ − Tᵧ) over the wrong ones of several."""
    if units == 1:
        y = load(targets, 0)
        value, pull = _ramp(wanted - y * load(sums, 0), at_tie)
        store(slopes, 0, -y * pull)
        return value
    true, losses, pulls = fill(sums, 0.0), fill(sums, 0.0), fill(sums, 0.0)
    for at in range(0, units * PITCH, PITCH):
        true = where(load(targets, at) > 0.5, load(sums, at), true)
    for at in range(0, units * PITCH, PITCH):
        value, pull = _ramp(where(load(targets, at) > 0.5, -1.0, wanted + load(sums, at) - true), at_tie)
        losses += value
        pulls += pull
        store(slopes, at, pull)
    for at in range(0, units * PITCH, PITCH):
        store(slopes, at, where(load(targets, at) > 0.5, -pulls, load(slopes, at)))
    return losses


@kernel
def log_sum_exp(first: Memory, components: int) -> Vector:
    """ln Σ exp over one of the three rows of each component of a mixture."""
    largest, total = load(first, 0), fill(first, -1.0)
    for at in range(0, 3 * components * PITCH, 3 * PITCH):
        largest = where(load(first, at) > largest, load(first, at), largest)
    for at in range(0, 3 * components * PITCH, 3 * PITCH):
        total += exponential(load(first, at) - largest)[0]
    return largest + log1p(total)


@kernel
def _mixture(units: int, values: Memory, targets: Memory, slopes: Memory) -> Vector:
    """−ln Σ πₖ·N(y; μₖ, σₖ). Each component has the rows μ, ln σ and a, with π = softmax(a)."""
    y, several, components = load(targets, 0), units > 2, (units + 1) // 3
    scale = log_sum_exp(pointer(values, 2 * PITCH), components) if several else fill(values, 0.0)
    for at in range(0, units * PITCH, 3 * PITCH):
        log_deviation = load(values, at + PITCH)
        z = (y - load(values, at)) * unbounded_exponential(-log_deviation)
        log_weight = load(values, at + 2 * PITCH) - scale if several else fill(values, 0.0)
        store(slopes, at, log_weight - log_deviation - 0.5 * z * z)
    log_density = log_sum_exp(slopes, components)
    for at in range(0, units * PITCH, 3 * PITCH):
        share = exponential(load(slopes, at) - log_density)[0]
        inverse = unbounded_exponential(-load(values, at + PITCH))
        z = (y - load(values, at)) * inverse
        store(slopes, at, -(share * z) * inverse)
        store(slopes, at + PITCH, share - share * z * z)
        if several:
            store(slopes, at + 2 * PITCH, exponential(load(values, at + 2 * PITCH) - scale)[0] - share)
    return _HALF_LOG_TWO_PI - log_density
