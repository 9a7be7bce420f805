"""N(a) = γ·x̂ + β with x̂ = (a − mean)/√(variance + ε), over a layer's units or over a batch's rows.

Going back, with e = γ·∂loss/∂N, ∂loss/∂a = (e − mean(e) − x̂·mean(e·x̂))/√(variance + ε).
"""

import math
from typing import Any

from playground.network.description import NORM_EPSILON, NORM_MOMENTUM
from playground.network.kernels.compiling import kernel
from playground.network.kernels.machine import BY_LAYER, CHUNK, PITCH, RUNNING, UPDATING
from playground.network.kernels.vectors import (
    LANES,
    Memory,
    fill,
    first_lanes,
    load,
    pointer,
    sqrt,
    store,
    total,
    where,
)


@kernel
def normalise(
    layer: Any, values: Memory, sums: Memory, normalised: Memory, count: int, statistics: int
) -> None:
    """Turn the sums into N(a). `values` holds rows of γ, β, running means and running variances."""
    if layer.norm == BY_LAYER:
        _over_units(sums, normalised, layer.units, count)
    else:
        means, variances = pointer(values, 2 * layer.norm_stride), pointer(values, 3 * layer.norm_stride)
        _over_rows(sums, normalised, means, variances, layer.units, count, statistics)
    for unit in range(layer.units):
        for at in range(unit * PITCH, unit * PITCH + count, LANES):
            store(sums, at, load(normalised, at) * values[unit] + values[layer.norm_stride + unit])


@kernel
def _over_units(sums: Memory, normalised: Memory, units: int, count: int) -> None:
    """Normalise over a layer's units.

    Each observation's 1/√(variance + ε) is kept in the row after the last unit's.
    """
    for lane in range(0, count, LANES):
        rows, mean, variance = range(lane, units * PITCH, PITCH), fill(sums, 0.0), fill(sums, 0.0)
        for at in rows:
            mean += load(sums, at)
        mean = mean / float(units)
        for at in rows:
            variance += (load(sums, at) - mean) * (load(sums, at) - mean)
        inverse = 1.0 / sqrt(variance / float(units) + NORM_EPSILON)
        store(normalised, units * PITCH + lane, inverse)
        for at in rows:
            store(normalised, at, (load(sums, at) - mean) * inverse)


@kernel
def _over_rows(
    sums: Memory,
    normalised: Memory,
    means: Memory,
    variances: Memory,
    units: int,
    count: int,
    statistics: int,
) -> None:
    """Normalise over a batch's rows. Each unit's 1/√(variance + ε) is kept in its row, after the chunk."""
    for unit in range(units):
        own, mean, variance = pointer(sums, unit * PITCH), float(means[unit]), float(variances[unit])
        if statistics != RUNNING:
            added, squares = fill(sums, 0.0), fill(sums, 0.0)
            for lane in range(0, count, LANES):
                added += where(first_lanes(count - lane), load(own, lane), 0.0)
            mean = total(added) / count
            for lane in range(0, count, LANES):
                centred = where(first_lanes(count - lane), load(own, lane) - mean, 0.0)
                squares += centred * centred
            variance = total(squares) / count
        if statistics == UPDATING:
            means[unit] += NORM_MOMENTUM * (mean - means[unit])
            variances[unit] += NORM_MOMENTUM * (variance * count / (count - 1) - variances[unit])
        inverse = normalised[unit * PITCH + CHUNK] = 1.0 / math.sqrt(variance + NORM_EPSILON)
        for lane in range(0, count, LANES):
            # Spare lanes would otherwise grow at each layer, until they overflowed.
            scaled = where(first_lanes(count - lane), (load(own, lane) - mean) * inverse, 0.0)
            store(normalised, unit * PITCH + lane, scaled)


@kernel
def back_through_norm(
    layer: Any, values: Memory, gradient: Memory, errors: Memory, normalised: Memory,
    count: int, statistics: int, add: bool,
) -> None:  # fmt: skip
    """Turn ∂loss/∂N in `errors` into ∂loss/∂a, and find the gradients of γ and β."""
    for unit in range(layer.units):
        own, scaled = pointer(errors, unit * PITCH), pointer(normalised, unit * PITCH)
        products, added = fill(errors, 0.0), fill(errors, 0.0)
        for lane in range(0, count, LANES):
            products += load(own, lane) * load(scaled, lane)
            added += load(own, lane)
        d_gain, d_shift, shift = total(products), total(added), layer.norm_stride + unit
        gradient[unit] = d_gain + (gradient[unit] if add else 0.0)
        gradient[shift] = d_shift + (gradient[shift] if add else 0.0)
        factor = values[unit] * (1.0 if layer.norm == BY_LAYER else scaled[CHUNK])
        # Running statistics do not depend on the rows.
        share = 0.0 if layer.norm == BY_LAYER or statistics == RUNNING else 1.0 / count
        for lane in range(0, count, LANES):
            error = (load(own, lane) - (load(scaled, lane) * d_gain + d_shift) * share) * factor
            store(own, lane, where(first_lanes(count - lane), error, 0.0))
    if layer.norm == BY_LAYER:
        _back_over_units(errors, normalised, layer.units, count)


@kernel
def _back_over_units(errors: Memory, normalised: Memory, units: int, count: int) -> None:
    for lane in range(0, count, LANES):
        rows, products, added = range(lane, units * PITCH, PITCH), fill(errors, 0.0), fill(errors, 0.0)
        for at in rows:
            products += load(errors, at) * load(normalised, at)
            added += load(errors, at)
        inverse, share = load(normalised, units * PITCH + lane), 1.0 / units
        for at in rows:
            store(
                errors, at, (load(errors, at) - (load(normalised, at) * products + added) * share) * inverse
            )
