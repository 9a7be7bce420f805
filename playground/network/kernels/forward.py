"""The forward pass: Z = σ(N(α₀ + αᵀX)) + R layer by layer, then T = β₀ + βᵀZ and f = g(T)."""

from typing import Any

import numpy as np

from playground.network.kernels.activations import (
    RELU,
    SOFTMAX,
    TANH,
    activate,
    begin_tanh,
    finish_tanh,
    relu,
)
from playground.network.kernels.chance import mix
from playground.network.kernels.compiling import inlined, kernel
from playground.network.kernels.elementary import exponential
from playground.network.kernels.machine import PITCH, Machine
from playground.network.kernels.matrices import multiply
from playground.network.kernels.normalisation import normalise
from playground.network.kernels.penalties import penalty
from playground.network.kernels.vectors import (
    LANES,
    Memory,
    fill,
    first_lanes,
    load,
    pointer,
    store,
    total,
    uniform,
    where,
)


@inlined
def take_rows(source: Memory, width: int, rows: Memory, count: int, target: Memory) -> None:
    """Put the values of `count` rows of a table into the chunk's columns."""
    column = 0
    while column < width:
        observation = 0
        while observation < count:
            target[column * PITCH + observation] = source[rows[observation] * width + column]
            observation += 1
        column += 1


@kernel
def add_rows(source: Memory, target: Memory, units: int, count: int, keeps: bool) -> None:
    """Add one layer's rows to another's, or put them there if it `keeps` nothing of its own."""
    for lane in range(0, count, LANES):
        for at in range(lane, units * PITCH, PITCH):
            store(target, at, load(source, at) + load(target, at) if keeps else load(source, at))


@kernel
def weigh_rows(class_weights: Memory, targets: Memory, row_weights: Memory, units: int, count: int) -> None:
    """Give each observation the weight of its class. A lone output stands for the second class."""
    for lane in range(0, count, LANES):
        weight = fill(targets, class_weights[0])
        for unit in range(units):
            own = fill(targets, class_weights[unit + (units == 1)])
            weight = where(load(targets, unit * PITCH + lane) > 0.5, own, weight)
        store(row_weights, lane, weight)


@inlined
def forward(machine: Machine, count: int, dropout_key: np.uint64, statistics: int) -> float:
    """Run the chunk's `count` observations through, and return their activity penalty.

    A key of 0 turns dropout off.
    """
    weights, sums, outputs = (
        pointer(machine.weights, 0),
        pointer(machine.sums, 0),
        pointer(machine.outputs, 0),
    )
    if len(machine.class_weights):
        chosen, units = pointer(machine.class_weights, 0), machine.layers[len(machine.layers) - 1].units
        weigh_rows(chosen, pointer(machine.targets, 0), pointer(machine.row_weights, 0), units, count)
    activity = 0.0
    for number in range(len(machine.layers)):
        layer = machine.layers[number]
        layer_sums, layer_outputs = pointer(sums, layer.start), pointer(outputs, layer.start)
        for index in range(layer.first_block, layer.end_block):
            block = machine.blocks[index]
            if block.fan:
                links = pointer(machine.links, 2 * block.first_link)
                _sum_convolution(links, block.fan, weights, outputs, layer_sums, layer.units, count)
            else:
                multiply(
                    pointer(weights, block.start), 1, block.stride, pointer(outputs, block.source), PITCH,
                    layer_sums, PITCH, layer.units, block.rows, count, index > layer.first_block,
                )  # fmt: skip
        if layer.norm:
            values, normalised = pointer(weights, layer.norm_start), pointer(machine.normalised, layer.start)
            normalise(layer, values, layer_sums, normalised, count, statistics)
        if layer.function == SOFTMAX:
            _softmax(layer_sums, layer_outputs, layer.units, count)
        else:
            index, slopes = layer.first_stretch, pointer(machine.slopes, layer.start)
            while index < layer.end_stretch:
                _activate_stretch(machine.stretches[index], layer_sums, layer_outputs, slopes, count)
                index += 1
        if layer.residual:
            add_rows(pointer(outputs, layer.residual), layer_outputs, layer.units, count, True)
        if layer.penalised:
            activity += _penalise(layer, layer_outputs, pointer(machine.d_activity, layer.start), count)
        if layer.dropout > 0 and dropout_key:
            _drop(
                layer,
                layer_outputs,
                pointer(machine.dropout_scale, layer.start),
                count,
                mix(dropout_key, number),
            )
    return activity


@inlined
def _activate_stretch(stretch: Any, sums: Memory, outputs: Memory, slopes: Memory, count: int) -> None:
    function, a = stretch.function, fill(sums, stretch.leak)
    first, end = stretch.first * PITCH, stretch.end * PITCH
    lane = first
    while lane < first + count:
        # The two commonest have loops of their own, which spares them a choice for each vector.
        if function == TANH:
            _tanh_rows(sums, outputs, slopes, lane, end)
        elif function == RELU:
            _relu_rows(sums, outputs, slopes, lane, end)
        else:
            at = lane
            while at < end:
                value, slope = activate(function, load(sums, at), a)
                store(outputs, at, value)
                store(slopes, at, slope)
                at += PITCH
        lane += LANES


@inlined
def _tanh_rows(sums: Memory, outputs: Memory, slopes: Memory, first: int, end: int) -> None:
    """Apply tanh in two passes, since the processor overlaps short chains of steps better than long ones."""
    at = first
    while at < end:
        numerator, e = begin_tanh(load(sums, at))
        store(outputs, at, numerator)
        store(slopes, at, e)
        at += PITCH
    at = first
    while at < end:
        value, slope = finish_tanh(load(outputs, at), load(slopes, at))
        store(outputs, at, value)
        store(slopes, at, slope)
        at += PITCH


@inlined
def _relu_rows(sums: Memory, outputs: Memory, slopes: Memory, at: int, end: int) -> None:
    while at < end:
        value, slope = relu(load(sums, at))
        store(outputs, at, value)
        store(slopes, at, slope)
        at += PITCH


@kernel
def _softmax(sums: Memory, outputs: Memory, units: int, count: int) -> None:
    """fₖ = exp(Tₖ − max T) / Σ exp(Tₗ − max T)."""
    for lane in range(0, count, LANES):
        rows = range(lane, units * PITCH, PITCH)
        largest, divisor = load(sums, lane), fill(sums, 0.0)
        for at in rows:
            largest = where(load(sums, at) > largest, load(sums, at), largest)
        for at in rows:
            share = exponential(load(sums, at) - largest)[0]
            store(outputs, at, share)
            divisor += share
        inverse = 1.0 / divisor
        for at in rows:
            store(outputs, at, load(outputs, at) * inverse)


@kernel
def _sum_convolution(
    links: Memory, fan: int, weights: Memory, outputs: Memory, sums: Memory, units: int, count: int
) -> None:
    for unit in range(units):
        for lane in range(0, count, LANES):
            value = fill(sums, 0.0)
            for link in range(unit * fan, (unit + 1) * fan):
                value += weights[links[2 * link + 1]] * load(outputs, links[2 * link] + lane)
            store(sums, unit * PITCH + lane, value)


@kernel
def _penalise(layer: Any, outputs: Memory, d_activity: Memory, count: int) -> float:
    l1, l2, elimination = (
        fill(d_activity, layer.l1),
        fill(d_activity, layer.l2),
        fill(d_activity, layer.elimination),
    )
    activity = fill(d_activity, 0.0)
    for lane in range(0, count, LANES):
        for at in range(lane, layer.units * PITCH, PITCH):
            value, slope = penalty(load(outputs, at), l1, l2, elimination)
            activity += where(first_lanes(count - lane), value, 0.0)
            store(d_activity, at, where(first_lanes(count - lane), slope, 0.0))
    return total(activity)


@kernel
def _drop(layer: Any, outputs: Memory, dropout_scale: Memory, count: int, key: np.uint64) -> None:
    """Zero each unit with chance φ, afresh for each observation, and divide the others by 1 − φ."""
    survivor = fill(dropout_scale, 1.0 / (1.0 - layer.dropout))
    for lane in range(0, count, LANES):
        for at in range(lane, layer.units * PITCH, PITCH):
            factor = where(uniform(dropout_scale, mix(key, at)) < layer.dropout, 0.0, survivor)
            store(dropout_scale, at, factor)
            store(outputs, at, load(outputs, at) * factor)
