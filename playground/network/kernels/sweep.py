"""One pass over the rows without dropout, for each of several sets of parameters."""

from typing import Any, NamedTuple

import numpy as np

from playground.network.kernels.activations import SOFTMAX, TANH
from playground.network.kernels.backward import backward
from playground.network.kernels.compiling import EntryPoint, inlined, kernel
from playground.network.kernels.elementary import exponential, log1p
from playground.network.kernels.forward import forward, take_rows
from playground.network.kernels.machine import CHUNK, CROSS_ENTROPY, PITCH, SQUARED, Machine
from playground.network.kernels.vectors import (
    FLUSH_DENORMALS,
    LANES,
    Memory,
    Vector,
    fill,
    first_lanes,
    is_raised,
    load,
    pointer,
    store,
    swap_float_mode,
    total,
    where,
)

LOSS, UNWEIGHTED_LOSS, ACTIVITY, MISTAKES, SQUARES = range(5)
"""The columns of `Findings.totals`. From SQUARES on, there is one for each output."""

_IN_ORDER = np.arange(CHUNK)


class Findings(NamedTuple):
    """What a sweep fills in, with a first axis for the members. An empty array is not computed."""

    totals: np.ndarray
    gradients: np.ndarray
    """Of the summed loss and activity penalty, by parameter."""
    watched: np.ndarray
    """The offsets of the rows of the units to trace."""
    traces: np.ndarray
    """By member, quantity (output, sum, slope, error), watched unit and row, in whole vectors."""


@EntryPoint
def sweep(
    machine: Machine, members: np.ndarray, places: np.ndarray, inputs: np.ndarray, targets: np.ndarray,
    statistics: int, findings: Findings, halt: np.ndarray,
) -> bool:  # fmt: skip
    """Fill in `findings`, or return False if halted. `places` says where each parameter lies."""
    mode = swap_float_mode(FLUSH_DENORMALS)
    rows, features, outputs = len(inputs), inputs.shape[1], targets.shape[1]
    first_layer, chunk_targets = (
        pointer(machine.outputs, machine.layers[0].start),
        pointer(machine.targets, 0),
    )
    last = machine.layers[len(machine.layers) - 1]
    for member in range(len(members)):
        for parameter in range(len(places)):
            machine.weights[places[parameter]] = members[member, parameter]
        totals = pointer(findings.totals, member * findings.totals.shape[1])
        for row in range(0, rows, CHUNK):
            count = min(CHUNK, rows - row)
            take_rows(pointer(inputs, row * features), features, _IN_ORDER, count, first_layer)
            take_rows(pointer(targets, row * outputs), outputs, _IN_ORDER, count, chunk_targets)
            totals[ACTIVITY] += forward(machine, count, np.uint64(0), statistics)
            if outputs:
                sums, values = pointer(machine.sums, last.start), pointer(machine.outputs, last.start)
                row_weights = pointer(machine.row_weights, 0)
                _score(
                    last,
                    machine.loss,
                    machine.threshold,
                    sums,
                    values,
                    chunk_targets,
                    row_weights,
                    count,
                    totals,
                )
            if findings.gradients.size:
                backward(machine, pointer(machine.gradient, 0), count, False, statistics, row > 0)
            _trace(machine, findings, member, row, count)
            if is_raised(halt):
                swap_float_mode(mode)
                return False
        for parameter in range(findings.gradients.shape[1]):
            findings.gradients[member, parameter] = machine.gradient[places[parameter]]
    swap_float_mode(mode)
    return True


@inlined
def _trace(machine: Machine, findings: Findings, member: int, row: int, count: int) -> None:
    _, quantities, units, pitch = findings.traces.shape
    for quantity in range(quantities):
        source = (machine.outputs, machine.sums, machine.slopes, machine.errors)[quantity]
        for unit in range(units):
            start = ((member * quantities + quantity) * units + unit) * pitch + row
            for lane in range(0, count, LANES):
                store(findings.traces, start + lane, load(source, findings.watched[unit] + lane))


@kernel
def _score(
    layer: Any,
    loss: int,
    threshold: float,
    sums: Memory,
    values: Memory,
    targets: Memory,
    row_weights: Memory,
    count: int,
    totals: Memory,
) -> None:
    for lane in range(0, count, LANES):
        real, losses = first_lanes(count - lane), fill(sums, 0.0)
        for unit in range(layer.units):
            at = unit * PITCH + lane
            t, y = load(sums, at), load(targets, at)
            miss = load(values, at) - y
            totals[SQUARES + unit] += total(where(real, miss * miss, 0.0))
            if loss != CROSS_ENTROPY:
                losses += miss * miss if loss == SQUARED else abs(miss)
            elif layer.function != SOFTMAX:
                losses += where(t > 0.0, t, 0.0) - y * t + log1p(exponential(-abs(t))[0])
        if loss == CROSS_ENTROPY and layer.function == SOFTMAX:
            losses = _deviance(pointer(sums, lane), pointer(targets, lane), layer.units)
        totals[LOSS] += total(where(real, losses * load(row_weights, lane), 0.0))
        totals[UNWEIGHTED_LOSS] += total(where(real, losses, 0.0))
        totals[MISTAKES] += total(
            where(real, _mistakes(layer, threshold, pointer(values, lane), pointer(targets, lane)), 0.0)
        )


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
def _mistakes(layer: Any, threshold: float, values: Memory, targets: Memory) -> Vector:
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
