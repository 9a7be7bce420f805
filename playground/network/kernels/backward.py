"""Backpropagation: output errors δ, hidden errors s = σ′·Σ βδ, and gradient = Σ error × input."""

from typing import Any

from playground.network.kernels.activations import SOFTMAX
from playground.network.kernels.compiling import inlined, kernel
from playground.network.kernels.forward import add_rows
from playground.network.kernels.losses import row_losses
from playground.network.kernels.machine import PITCH, Machine
from playground.network.kernels.matrices import multiply, multiply_half
from playground.network.kernels.normalisation import back_through_norm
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
    transposer,
    where,
)

_transpose_eight = transposer(8)


@inlined
def backward(
    machine: Machine, gradient: Memory, count: int, dropping: bool, statistics: int, add: bool
) -> None:
    """Put the gradient of the chunk's summed loss in `gradient`, or `add` it. Call `forward` first."""
    weights = pointer(machine.weights, 0)
    outputs, errors, errors_transposed = (
        pointer(machine.outputs, 0),
        pointer(machine.errors, 0),
        pointer(machine.errors_transposed, 0),
    )
    number = last = len(machine.layers) - 1
    while number > 0:
        layer = machine.layers[number]
        own = pointer(errors, layer.start)
        slopes, d_activity = pointer(machine.slopes, layer.start), pointer(machine.d_activity, layer.start)
        if number == last:
            _output_errors(machine, layer, count)
        else:
            dropout_scale, dropped = (
                pointer(machine.dropout_scale, layer.start),
                dropping and layer.dropout > 0,
            )
            if dropped or layer.penalised:
                _back_to_outputs(layer, dropped, dropout_scale, d_activity, own, count)
            if layer.residual:
                add_rows(own, pointer(errors, layer.residual), layer.units, count, layer.adds_back != 0)
            _hidden_errors(layer, slopes, own, count)
        if layer.norm:
            back_through_norm(
                layer, pointer(weights, layer.norm_start), pointer(gradient, layer.norm_start), own,
                pointer(machine.normalised, layer.start), count, statistics, add,
            )  # fmt: skip
        # Transposing the errors for the matrix product does not pay for very few units.
        few = layer.units <= (3 if count > LANES else 1)
        index = layer.first_block
        while index < layer.end_block:
            block = machine.blocks[index]
            inputs, behind = pointer(outputs, block.source), pointer(errors, block.source)
            block_gradient = pointer(gradient, block.start)
            if block.fan:
                _clear(behind, 0 if block.adds_back else block.units * PITCH)
                _clear(block_gradient, 0 if add else block.stride)
                links = pointer(machine.links, 2 * block.first_link)
                _back_through_convolution(
                    links, block.fan, weights, gradient, outputs, errors, own, layer.units, count
                )
                break
            if block.units:
                multiply(
                    pointer(weights, block.start), block.stride, 1, own, PITCH,
                    behind, PITCH, block.units, layer.units, count, block.adds_back != 0,
                )  # fmt: skip
            if few:
                _dot_products(inputs, own, block_gradient, block.stride, block.rows, layer.units, count, add)
            else:
                if index == layer.first_block:
                    _transpose(own, errors_transposed, block.stride, layer.units, count)
                if 2 * layer.units <= LANES:
                    multiply_half(
                        inputs, PITCH, 1, errors_transposed, LANES,
                        block_gradient, LANES, block.rows, count, add,
                    )  # fmt: skip
                else:
                    multiply(
                        inputs, PITCH, 1, errors_transposed, block.stride,
                        block_gradient, block.stride, block.rows, count, layer.units, add,
                    )  # fmt: skip
            index += 1
        number -= 1


@inlined
def _output_errors(machine: Machine, layer: Any, count: int) -> None:
    """δ = ∂loss/∂T. A slope along f, and that of an activity penalty, go back through g."""
    lane, end, is_softmax = 0, layer.units * PITCH, layer.function == SOFTMAX
    while lane < count:
        first, weight = layer.start + lane, load(machine.row_weights, lane)
        values, errors = pointer(machine.outputs, first), pointer(machine.errors, first)
        row_losses(
            machine.loss, machine.loss_parameter, is_softmax, layer.units,
            pointer(machine.sums, first), values, pointer(machine.targets, lane), errors,
        )  # fmt: skip
        mean, at = fill(errors, 0.0), 0
        while is_softmax and at < end:
            mean += _along_output(machine, layer, first + at, weight) * load(values, at)
            at += PITCH
        at = 0
        while at < end:
            d_loss = _along_output(machine, layer, first + at, weight)
            error = (
                load(values, at) * (d_loss - mean)
                if is_softmax
                else d_loss * load(machine.slopes, first + at)
            )
            if machine.along_sums:
                error += weight * load(errors, at)
            error = where(weight > 0.0, error, 0.0)  # A row of weight 0 may have an infinite slope.
            store(errors, at, where(first_lanes(count - lane), error, 0.0))
            at += PITCH
        lane += LANES


@inlined
def _along_output(machine: Machine, layer: Any, at: int, weight: Vector) -> Vector:
    """∂objective/∂f for the output at this offset, while its error is still the loss's slope."""
    d_loss = load(machine.d_activity, at) if layer.penalised else fill(weight, 0.0)
    return d_loss if machine.along_sums else d_loss + weight * load(machine.errors, at)


@kernel
def _back_to_outputs(
    layer: Any, dropped: bool, dropout_scale: Memory, d_activity: Memory, errors: Memory, count: int
) -> None:
    """Take Σ βδ, which later layers have left in `errors`, back through dropout and any activity penalty."""
    for lane in range(0, count, LANES):
        for at in range(lane, layer.units * PITCH, PITCH):
            error = load(errors, at)
            if dropped:
                error *= load(dropout_scale, at)
            if layer.penalised:
                error += load(d_activity, at)
            store(errors, at, error)


@inlined
def _hidden_errors(layer: Any, slopes: Memory, errors: Memory, count: int) -> None:
    """Turn ∂loss/∂Z in `errors` into the hidden errors s, by multiplying by the slopes."""
    lane, end = 0, layer.units * PITCH
    while lane < count:
        at = lane
        while at < end:
            store(errors, at, load(errors, at) * load(slopes, at))
            at += PITCH
        lane += LANES


@inlined
def _transpose(errors: Memory, errors_transposed: Memory, stride: int, units: int, count: int) -> None:
    unit = 0
    while unit < units:
        lane = 0
        while lane < count:
            source, target = (
                pointer(errors, unit * PITCH + lane),
                pointer(errors_transposed, lane * stride + unit),
            )
            _transpose_eight(source, PITCH, target, stride)
            lane += 4
        unit += 8


@inlined
def _dot_products(
    inputs: Memory,
    errors: Memory,
    gradient: Memory,
    stride: int,
    rows: int,
    units: int,
    count: int,
    add: bool,
) -> None:
    row = 0
    while row < rows:
        sums = load(gradient, row * stride) if add else fill(gradient, 0.0)
        unit = 0
        while unit < units:
            product, lane = fill(gradient, 0.0), 0
            while lane < count:
                product += load(inputs, row * PITCH + lane) * load(errors, unit * PITCH + lane)
                lane += LANES
            sums += where(only_lane(unit), fill(gradient, total(product)), 0.0)
            unit += 1
        store(gradient, row * stride, sums)
        row += 1


@inlined
def _clear(memory: Memory, size: int) -> None:
    while size > 0:
        size -= LANES
        store(memory, size, fill(memory, 0.0))


@kernel
def _back_through_convolution(
    links: Memory, fan: int, weights: Memory, gradient: Memory, outputs: Memory,
    errors: Memory, own: Memory, units: int, count: int,
) -> None:  # fmt: skip
    """Backpropagate through a convolution.

    A shared weight's gradient is the sum over the links that share it.
    """
    for unit in range(units):
        for link in range(unit * fan, (unit + 1) * fan):
            source, place = links[2 * link], links[2 * link + 1]
            product = fill(own, 0.0)
            for lane in range(0, count, LANES):
                error = load(own, unit * PITCH + lane)
                product += error * load(outputs, source + lane)
                store(errors, source + lane, load(errors, source + lane) + weights[place] * error)
            gradient[place] += total(product)
