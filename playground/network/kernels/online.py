"""Backpropagation for a batch of one. The units lie in the lanes, where observations would leave 15 idle.

A layer's values lie side by side at the start of its rows, followed by a 1. `Layout.suits_online` says which
networks this serves.
"""

from typing import Any

from playground.network.kernels.activations import SOFTMAX, activate
from playground.network.kernels.compiling import inlined
from playground.network.kernels.elementary import exponential
from playground.network.kernels.losses import row_losses
from playground.network.kernels.machine import Machine
from playground.network.kernels.vectors import (
    LANES,
    Memory,
    Vector,
    fill,
    first_lanes,
    load,
    only_lane,
    pointer,
    store,
    total,
    where,
)


@inlined
def forward_one(machine: Machine, inputs: Memory) -> None:
    weights, outputs = pointer(machine.weights, 0), pointer(machine.outputs, 0)
    first = machine.layers[0]
    for unit in range(first.units):
        outputs[first.start + unit] = inputs[unit]
    outputs[first.start + first.units] = 1.0
    for number in range(1, len(machine.layers)):
        layer, unit = machine.layers[number], 0
        while unit < layer.units:
            sums = fill(weights, 0.0)
            for index in range(layer.first_block, layer.end_block):
                block = machine.blocks[index]
                for row in range(block.rows):
                    sums += outputs[block.source + row] * load(
                        weights, block.start + row * block.stride + unit
                    )
            values, slopes = activate(layer.function, sums, fill(weights, layer.leak))
            store(outputs, layer.start + unit, values)
            store(machine.slopes, layer.start + unit, slopes)
            unit += LANES
        outputs[layer.start + layer.units] = 1.0


@inlined
def backward_one(machine: Machine, targets: Memory) -> None:
    """Put the gradient of the observation's loss in `machine.gradient`. Call `forward_one` first."""
    weights, gradient = pointer(machine.weights, 0), pointer(machine.gradient, 0)
    outputs, errors = pointer(machine.outputs, 0), pointer(machine.errors, 0)
    number = len(machine.layers) - 1
    last = machine.layers[number]
    store(errors, last.start, _output_errors(machine, last, pointer(outputs, last.start), targets))
    while number > 0:
        layer = machine.layers[number]
        for index in range(layer.first_block, layer.end_block):
            block, own = machine.blocks[index], pointer(errors, layer.start)
            _pass_back(
                block, pointer(weights, block.start), own, layer.units,
                pointer(machine.slopes, block.source), pointer(errors, block.source),
            )  # fmt: skip
            unit = 0
            while unit < layer.units:
                error = load(own, unit)
                for row in range(block.rows):
                    store(
                        gradient, block.start + row * block.stride + unit, outputs[block.source + row] * error
                    )
                unit += LANES
        number -= 1


@inlined
def _output_errors(machine: Machine, layer: Any, outputs: Memory, targets: Memory) -> Vector:
    """δ = ∂loss/∂T. In a softmax layer, `outputs` still holds T."""
    values, wanted, largest = fill(outputs, 0.0), fill(outputs, 0.0), outputs[0]
    for unit in range(layer.units):
        values = where(only_lane(unit), outputs[unit], values)
        wanted = where(only_lane(unit), targets[unit], wanted)
        largest = outputs[unit] if outputs[unit] > largest else largest
    if layer.function == SOFTMAX:
        values = where(first_lanes(layer.units), exponential(-abs(values - largest))[0], 0.0)
        values = values / total(values)
    # The loss ties no outputs together, so their lanes can pass for those of one output's rows.
    room = pointer(machine.targets, 0)
    f, y, slopes = room, pointer(room, LANES), pointer(room, 2 * LANES)
    store(f, 0, values)
    store(y, 0, wanted)
    row_losses(machine.loss, machine.loss_parameter, False, 1, f, f, y, slopes)
    slope = load(slopes, 0)
    if machine.along_sums:
        return slope
    if layer.function == SOFTMAX:
        return values * (slope - total(slope * values))
    return slope * load(machine.slopes, layer.start)


@inlined
def _pass_back(block: Any, weights: Memory, own: Memory, units: int, slopes: Memory, behind: Memory) -> None:
    """s = σ′·Σ βδ for the block's sources. The sum over a source's blocks is in `behind`."""
    first = 0
    while first < block.units:
        sums, row = fill(own, 0.0), first
        while row < block.units and row < first + LANES:
            products, unit = load(weights, row * block.stride) * load(own, 0), LANES
            while unit < units:
                products += load(weights, row * block.stride + unit) * load(own, unit)
                unit += LANES
            sums = where(only_lane(row - first), total(products), sums)
            row += 1
        sums *= load(slopes, first)
        store(behind, first, load(behind, first) + sums if block.adds_back else sums)
        first += LANES
