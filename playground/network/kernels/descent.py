"""Minibatch descent: many epochs in one call, with PyTorch's update rules."""

import math
from typing import NamedTuple

import numpy as np

from playground.network.kernels.backward import backward
from playground.network.kernels.chance import mix, shuffle
from playground.network.kernels.compiling import EntryPoint, inlined, kernel
from playground.network.kernels.forward import forward, take_rows
from playground.network.kernels.ignoring import heed_all_rows, ignore_gradient, ignore_rows
from playground.network.kernels.machine import CHUNK, UPDATING, Machine
from playground.network.kernels.online import backward_one, forward_one
from playground.network.kernels.penalties import penalty, sign
from playground.network.kernels.sharing import FINISHED, OPENED, post, takes_second_half
from playground.network.kernels.vectors import (
    FLUSH_DENORMALS,
    LANES,
    Memory,
    Vector,
    copysign,
    fill,
    is_raised,
    load,
    pointer,
    product,
    sqrt,
    store,
    swap_float_mode,
    total,
    where,
)

RULES = ("sgd", "adagrad", "rmsprop", "adam")
SGD, ADAGRAD, RMSPROP, ADAM = range(len(RULES))


class Descent(NamedTuple):
    """The update rule and its memory. The arrays are laid out like the weights."""

    rule: int
    mean_decay: float
    """SGD's momentum, or Adam's β₁."""
    square_decay: float
    """RMSProp's α, or Adam's β₂."""
    epsilon: float
    nesterov: bool
    weight_decay: float
    """AdamW's, which is apart from the gradient."""
    clip: float
    """The longest gradient, or 0."""
    least_batch: int
    """A last batch of fewer rows is skipped."""
    batch_size: int
    shuffles: bool
    rows_counted: float
    """1 when the objective is the mean loss, and the number of rows when it is the sum."""
    penalised: bool
    mean: np.ndarray
    square: np.ndarray
    powers: np.ndarray
    """β₁ᵗ and β₂ᵗ after t updates."""
    movable: np.ndarray
    """1 for a free parameter; 0 for a frozen one, an absent link or padding."""
    live: np.ndarray
    """The offsets of the vectors that hold a free parameter."""
    decays: np.ndarray
    """1 for a free weight, and 0 for all else."""
    l1: np.ndarray
    l2: np.ndarray
    elimination: np.ndarray
    ignored: np.ndarray
    """A 1 for each training row that has weight 0. It is empty if all rows count."""


class Halves(NamedTuple):
    """What a batch needs to be computed in two halves: see `sharing`."""

    gradient: np.ndarray
    """The gradient of the batch's second half. It is empty if batches are computed whole."""
    board: np.ndarray
    helps: bool
    """Whether this thread is the helper."""


class Starts(NamedTuple):
    """A row of free parameters and of the rule's memory for each network. Unused memory has no columns."""

    weights: np.ndarray
    mean: np.ndarray
    square: np.ndarray
    powers: np.ndarray
    seeds: np.ndarray
    """Each network's seed for shuffling and dropout."""


class Trail(NamedTuple):
    """The copies that a descent leaves: for one start after another, a row for each of `epochs`."""

    epochs: np.ndarray
    """The number of epochs after which each copy is made. They rise, and end at the last epoch."""
    places: np.ndarray
    """The offsets of the free parameters in the machine."""
    units: np.ndarray
    """The offsets of the units' rows, if the network has dropout."""
    weights: np.ndarray
    mean: np.ndarray
    square: np.ndarray
    powers: np.ndarray
    dropout_scale: np.ndarray
    """Dropout's factor for each unit, for one observation of the last batch."""


@EntryPoint
def descend(
    machine: Machine, descent: Descent, halves: Halves | None, starts: Starts, trail: Trail,
    inputs: np.ndarray, targets: np.ndarray, order: np.ndarray, rates: np.ndarray, first_epoch: int,
    halt: np.ndarray,
) -> int:  # fmt: skip
    """Run an epoch at each of `rates` from each of `starts` in turn, until one ends with infinite weights.

    Return how many epochs were run before that, or −1 if halted.
    If there are more inputs than rows in `order`, each epoch has a stretch of its own.
    Without `halves` it is compiled apart, for batches of one: see `online`.
    """
    mode = swap_float_mode(FLUSH_DENORMALS)
    rows, done, batch, copies = len(order), 0, 0, 0
    ignored = descent.ignored
    leads = True if halves is None else not halves.helps
    while done < len(starts.seeds) * len(rates):
        start, epoch = done // len(rates), done % len(rates)
        if leads and epoch == 0:
            _take_start(machine, descent, starts, trail, start)
        key = mix(np.uint64(starts.seeds[start]), first_epoch + epoch)
        if descent.shuffles:
            shuffle(order, mix(key, rows))
        row, base = 0, epoch * rows if len(inputs) > rows else 0
        while row + descent.least_batch <= rows:
            size, batch = min(descent.batch_size, rows - row), batch + 1
            if halves is None:
                forward_one(machine, pointer(inputs, (base + order[row]) * inputs.shape[1]))
                backward_one(machine, pointer(targets, (base + order[row]) * targets.shape[1]))
                if len(ignored) and ignored[order[row]]:
                    ignore_gradient(pointer(machine.gradient, 0), len(machine.gradient))
            else:
                _sum_batch(
                    machine, halves, batch, inputs, targets, base, ignored, order, row, row + size, key, halt
                )
            if is_raised(halt):
                swap_float_mode(mode)
                return -1
            if leads:
                _update(machine, descent, descent.rows_counted / size, rates[epoch])
            row += size
        if leads and not _all_finite(machine.weights, descent.live):
            break
        done += 1
        if leads and epoch + 1 == trail.epochs[copies - start * len(trail.epochs)]:
            _leave_copy(machine, descent, trail, copies)
            copies += 1
    swap_float_mode(mode)
    return done


@inlined
def _take_start(machine: Machine, descent: Descent, starts: Starts, trail: Trail, row: int) -> None:
    places = pointer(trail.places, 0)
    _scatter(pointer(starts.weights, 0), row, starts.weights.shape[1], places, pointer(machine.weights, 0))
    _scatter(pointer(starts.mean, 0), row, starts.mean.shape[1], places, pointer(descent.mean, 0))
    _scatter(pointer(starts.square, 0), row, starts.square.shape[1], places, pointer(descent.square, 0))
    _copy_pair(pointer(starts.powers, 2 * row), pointer(descent.powers, 0))


@inlined
def _leave_copy(machine: Machine, descent: Descent, trail: Trail, row: int) -> None:
    places, units = pointer(trail.places, 0), pointer(trail.units, 0)
    _gather(pointer(machine.weights, 0), places, pointer(trail.weights, 0), row, trail.weights.shape[1])
    _gather(pointer(descent.mean, 0), places, pointer(trail.mean, 0), row, trail.mean.shape[1])
    _gather(pointer(descent.square, 0), places, pointer(trail.square, 0), row, trail.square.shape[1])
    _gather(pointer(machine.dropout_scale, 0), units, pointer(trail.dropout_scale, 0), row, len(trail.units))
    _copy_pair(pointer(descent.powers, 0), pointer(trail.powers, 2 * row))


@kernel
def _scatter(table: Memory, row: int, width: int, places: Memory, target: Memory) -> None:
    """target[places] = table[row]."""
    column = 0
    while column < width:
        target[places[column]] = table[row * width + column]
        column += 1


@kernel
def _gather(source: Memory, places: Memory, table: Memory, row: int, width: int) -> None:
    """table[row] = source[places]."""
    column = 0
    while column < width:
        table[row * width + column] = source[places[column]]
        column += 1


@inlined
def _copy_pair(source: Memory, target: Memory) -> None:
    target[0] = source[0]
    target[1] = source[1]


@inlined
def _sum_batch(
    machine: Machine, halves: Halves, batch: int, inputs: np.ndarray, targets: np.ndarray, base: int,
    ignored: np.ndarray, order: np.ndarray, first: int, end: int, key: np.uint64, halt: np.ndarray,
) -> None:  # fmt: skip
    """Put the gradient of the batch's summed loss in `machine.gradient`, a chunk at a time."""
    board, gradient, middle = pointer(halves.board, 0), pointer(machine.gradient, 0), end
    if len(halves.gradient) and end - first > CHUNK:
        middle = first + (end - first + CHUNK) // (2 * CHUNK) * CHUNK
        if not halves.helps:
            post(board, OPENED, batch)
    row, first_layer = middle if halves.helps else first, pointer(machine.outputs, machine.layers[0].start)
    while row < end and not is_raised(halt):
        if row == middle:
            if not takes_second_half(board, batch, halves.helps, pointer(halt, 0)):
                break
            first, gradient = middle, pointer(halves.gradient, 0)
        count, chosen = min(CHUNK, end - row), pointer(order, row)
        take_rows(pointer(inputs, base * inputs.shape[1]), inputs.shape[1], chosen, count, first_layer)
        take_rows(
            pointer(targets, base * targets.shape[1]),
            targets.shape[1],
            chosen,
            count,
            pointer(machine.targets, 0),
        )
        forward(machine, count, mix(key, row) | np.uint64(1), UPDATING)
        if len(ignored):
            ignore_rows(
                pointer(ignored, 0), chosen, count, pointer(machine.row_weights, 0),
                pointer(machine.d_activity, 0), len(machine.d_activity),
            )  # fmt: skip
        backward(machine, gradient, count, True, UPDATING, row > first)
        if len(ignored):
            heed_all_rows(pointer(machine.row_weights, 0))
        row += count
    if middle < end and halves.helps:
        post(board, FINISHED, batch)
    elif middle < end:
        for at in range(0, len(halves.gradient), LANES):
            store(machine.gradient, at, load(machine.gradient, at) + load(halves.gradient, at))


@inlined
def _update(machine: Machine, descent: Descent, share: float, rate: float) -> None:
    """Move the weights by the batch's gradient, which is `share` times its sum."""
    weights, rule, unbias = machine.weights, descent.rule, 1.0
    if rule == SGD and not (descent.mean_decay or descent.penalised or descent.clip):
        # The loop below gives the same, but its choices take longer than this sum.
        for at in descent.live:
            g = where(load(descent.movable, at) > 0.0, load(machine.gradient, at) * share, 0.0)
            store(weights, at, load(weights, at) - rate * g)
        return
    shrinkage = rate * descent.weight_decay
    clipping = _clipping(machine, descent, share) if descent.clip > 0 else 1.0
    if rule == ADAM:
        descent.powers[0] *= descent.mean_decay
        descent.powers[1] *= descent.square_decay
        rate /= 1.0 - descent.powers[0]
        unbias = 1.0 / math.sqrt(1.0 - descent.powers[1])
    for at in descent.live:
        w = load(weights, at)
        g = _gradient(machine, descent, at, share, clipping)
        if shrinkage > 0:  # AdamW (Loshchilov and Hutter 2019).
            w *= 1.0 - shrinkage * load(descent.decays, at)
        w -= rate * _direction(descent, at, g, unbias)
        if descent.penalised and rule == SGD:
            # L1 is a proximal step here, so that weights reach exactly 0.
            left = abs(w) - rate * load(descent.l1, at)
            w = where(left < 0.0, 0.0, copysign(left, w))
        store(weights, at, w)


@inlined
def _gradient(machine: Machine, descent: Descent, at: int, share: float, factor: float) -> Vector:
    """One vector of the gradient of the batch's objective, times `factor`."""
    g = load(machine.gradient, at)
    if descent.penalised:
        w, l2, elimination = load(machine.weights, at), load(descent.l2, at), load(descent.elimination, at)
        slope = penalty(w, fill(g, 0.0), l2, elimination)[1]
        if descent.rule == SGD:
            g = g * share + slope
        else:
            g = product(g, share) + (load(descent.l1, at) * sign(w) + slope)
    else:
        g = g * share
    return where(load(descent.movable, at) > 0.0, g * factor, 0.0)


@inlined
def _clipping(machine: Machine, descent: Descent, share: float) -> float:
    """min(1, clip / (‖g‖ + 1e-6)), as PyTorch's `clip_grad_norm_` has it."""
    squares = fill(machine.weights, 0.0)
    for at in descent.live:
        g = _gradient(machine, descent, at, share, 1.0)
        squares += g * g
    return min(1.0, descent.clip / (math.sqrt(total(squares)) + 1e-6))


@inlined
def _direction(descent: Descent, at: int, g: Vector, unbias: float) -> Vector:
    """What the rule multiplies by the learning rate and subtracts from the weights."""
    if descent.rule == SGD:
        return _momentum(descent, at, g)
    if descent.rule == ADAGRAD:
        return _adagrad(descent, at, g)
    if descent.rule == RMSPROP:
        return _rmsprop(descent, at, g)
    return _adam(descent, at, g, unbias)


@inlined
def _momentum(descent: Descent, at: int, g: Vector) -> Vector:
    """v ← μv + g (Polyak 1964). Nesterov's rule looks ahead to g + μv."""
    mu = descent.mean_decay
    if mu == 0:
        return g
    v = mu * load(descent.mean, at) + g
    store(descent.mean, at, v)
    return g + mu * v if descent.nesterov else v


@inlined
def _adagrad(descent: Descent, at: int, g: Vector) -> Vector:
    """s ← s + g², and g / (√s + ε) (Duchi, Hazan and Singer 2011)."""
    s = load(descent.square, at) + g * g
    store(descent.square, at, s)
    return _over_root(g, s, 1.0, descent.epsilon)


@inlined
def _rmsprop(descent: Descent, at: int, g: Vector) -> Vector:
    """s ← αs + (1 − α)g², and g / (√s + ε) (Tieleman and Hinton 2012)."""
    alpha = descent.square_decay
    s = alpha * load(descent.square, at) + product((1.0 - alpha) * g, g)
    store(descent.square, at, s)
    return _over_root(g, s, 1.0, descent.epsilon)


@inlined
def _adam(descent: Descent, at: int, g: Vector, unbias: float) -> Vector:
    """m ← β₁m + (1 − β₁)g, s ← β₂s + (1 − β₂)g², and m / (√ŝ + ε) (Kingma and Ba 2015).

    `unbias` turns √s into √ŝ. The correction of m is in the rate.
    """
    b1, b2 = descent.mean_decay, descent.square_decay
    s = b2 * load(descent.square, at) + product((1.0 - b2) * g, g)
    m = product(load(descent.mean, at), b1) + (1.0 - b1) * g
    store(descent.square, at, s)
    store(descent.mean, at, m)
    return _over_root(m, s, unbias, descent.epsilon)


@inlined
def _over_root(x: Vector, s: Vector, factor: float, epsilon: float) -> Vector:
    # A square that has overflowed would freeze the weight; 0·∞ turns that into a divergence.
    return x / (sqrt(s) * factor + epsilon) + 0.0 * s


@inlined
def _all_finite(weights: np.ndarray, live: np.ndarray) -> bool:
    poison = fill(weights, 0.0)
    for at in live:
        poison += 0.0 * load(weights, at)
    return total(poison) == 0
