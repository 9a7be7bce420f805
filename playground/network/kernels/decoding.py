"""The errors of predictions, on vectors. `training/heads.py` decodes outputs in the same ways."""

from typing import Any

from playground.network.kernels.activations import SOFTMAX, TANH
from playground.network.kernels.compiling import inlined
from playground.network.kernels.elementary import exponential, unbounded_exponential
from playground.network.kernels.losses import log_sum_exp
from playground.network.kernels.machine import PITCH
from playground.network.kernels.vectors import Memory, Vector, fill, load, pointer, where

DECODINGS = ("outputs", "scores", "rate", "mixture")
OUTPUTS, SCORES, RATE, MIXTURE = range(len(DECODINGS))


@inlined
def predicted(decoding: int, units: int, values: Memory, target: int) -> Vector:
    """The prediction of one target of a regression."""
    value = load(values, target * PITCH)
    if decoding == RATE:
        return unbounded_exponential(value)
    if decoding == MIXTURE and units > 2:
        scale, value = log_sum_exp(pointer(values, 2 * PITCH), units // 3), fill(values, 0.0)
        for at in range(0, units * PITCH, 3 * PITCH):
            value += exponential(load(values, at + 2 * PITCH) - scale)[0] * load(values, at)
    return value


@inlined
def mistaken_scores(units: int, sums: Memory, targets: Memory) -> Vector:
    """1 where the class of the largest score is not the true one. A tie goes to the first class."""
    best, one = load(sums, 0), fill(sums, 1.0)
    missed = where(load(targets, 0) > 0.5, 0.0, one)
    if units == 1:
        return where(best > 0.0, missed, one - missed)
    for at in range(PITCH, units * PITCH, PITCH):
        score = load(sums, at)
        missed = where(score > best, where(load(targets, at) > 0.5, 0.0, one), missed)
        best = where(score > best, score, best)
    return missed


@inlined
def mistaken_outputs(layer: Any, threshold: float, values: Memory, targets: Memory) -> Vector:
    """1 where the predicted class is not the true one. A tie goes to the first class."""
    lowest = -1.0 if layer.function == TANH else 0.0
    middle, one = (lowest + 1.0) / 2, fill(values, 1.0)
    missed = where(load(targets, 0) > middle, 0.0, one)
    if layer.units == 1:
        return where(load(values, 0) > lowest + threshold * (1.0 - lowest), missed, one - missed)
    if layer.units == 2 and layer.function == SOFTMAX:
        return where(
            load(values, PITCH) * (1.0 - threshold) > load(values, 0) * threshold, one - missed, missed
        )
    best = fill(values, lowest)
    for unit in range(layer.units):
        value = load(values, unit * PITCH)
        value = where(value > 1.0, 1.0, value)
        missed = where(value > best, where(load(targets, unit * PITCH) > middle, 0.0, one), missed)
        best = where(value > best, value, best)
    return missed
