"""One pass over the rows without dropout, for each of several sets of parameters."""

from typing import NamedTuple

import numpy as np

from playground.network.kernels.activations import SOFTMAX
from playground.network.kernels.backward import backward
from playground.network.kernels.compiling import EntryPoint, inlined
from playground.network.kernels.decoding import SCORES, mistaken_outputs, mistaken_scores, predicted
from playground.network.kernels.forward import forward, take_rows
from playground.network.kernels.losses import row_losses
from playground.network.kernels.machine import CHUNK, PITCH, Machine
from playground.network.kernels.vectors import (
    FLUSH_DENORMALS,
    LANES,
    Memory,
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
"""The columns of `Findings.totals`. From SQUARES on, there is one for each column of the targets."""

_IN_ORDER = np.arange(CHUNK)


class Findings(NamedTuple):
    """What a sweep fills in, with a first axis for the members. An empty array is not computed."""

    totals: np.ndarray
    gradients: np.ndarray
    """The gradients of the summed loss and activity penalty, by parameter."""
    watched: np.ndarray
    """The offsets of the rows of the units to trace."""
    traces: np.ndarray
    """The traced values, by member, quantity (output, sum, slope, error), watched unit and row.

    The rows fill whole vectors.
    """


@EntryPoint
def sweep(
    machine: Machine, members: np.ndarray, places: np.ndarray, inputs: np.ndarray, targets: np.ndarray,
    statistics: int, findings: Findings, halt: np.ndarray,
) -> bool:  # fmt: skip
    """Fill in `findings`, or return False if halted. `places` says where each parameter lies."""
    mode = swap_float_mode(FLUSH_DENORMALS)
    rows, features, columns = len(inputs), inputs.shape[1], targets.shape[1]
    first_layer, chunk_targets = (
        pointer(machine.outputs, machine.layers[0].start),
        pointer(machine.targets, 0),
    )
    for member in range(len(members)):
        for parameter in range(len(places)):
            machine.weights[places[parameter]] = members[member, parameter]
        totals = pointer(findings.totals, member * findings.totals.shape[1])
        for row in range(0, rows, CHUNK):
            count = min(CHUNK, rows - row)
            take_rows(pointer(inputs, row * features), features, _IN_ORDER, count, first_layer)
            take_rows(pointer(targets, row * columns), columns, _IN_ORDER, count, chunk_targets)
            totals[ACTIVITY] += forward(machine, count, np.uint64(0), statistics)
            if columns:
                _score(machine, columns, count, totals)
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


@inlined
def _score(machine: Machine, columns: int, count: int, totals: Memory) -> None:
    """Add the chunk's losses and errors to `totals`. It leaves the loss's slopes where the errors will be."""
    layer = machine.layers[len(machine.layers) - 1]
    for lane in range(0, count, LANES):
        real, at, targets = first_lanes(count - lane), layer.start + lane, pointer(machine.targets, lane)
        sums, values = pointer(machine.sums, at), pointer(machine.outputs, at)
        losses = row_losses(
            machine.loss, machine.loss_parameter, layer.function == SOFTMAX, layer.units,
            sums, values, targets, pointer(machine.errors, at),
        )  # fmt: skip
        totals[LOSS] += total(where(real, losses * load(machine.row_weights, lane), 0.0))
        totals[UNWEIGHTED_LOSS] += total(where(real, losses, 0.0))
        for column in range(columns):
            error = predicted(machine.decoding, layer.units, values, column) - load(targets, column * PITCH)
            totals[SQUARES + column] += total(where(real, error * error, 0.0))
        if machine.decoding == SCORES:
            mistakes = mistaken_scores(layer.units, sums, targets)
        else:
            mistakes = mistaken_outputs(layer, machine.threshold, values, targets)
        totals[MISTAKES] += total(where(real, mistakes, 0.0))
