"""The range of a chart follows what can be read: a spike or a diverging run leaves by the edge."""

import math
from collections.abc import Sequence

import numpy as np

from playground.gui.plots.axes import Range
from playground.gui.plots.ticks import round_up

ROOMY_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_HEADROOM = {True: 100, False: 5}
"""How many times the usual size a value may be and stay in view, by whether the scale is logarithmic."""


def readable_range(
    curves: Sequence[tuple[np.ndarray, np.ndarray]],
    log: bool,
    decades: float,
    falling: bool = False,
    level: float | None = None,
) -> Range:
    """The y range for curves given as x and y, in logarithms if `log`. It moves in steps, which is calmer.

    Curves that should be `falling`, as losses should, are judged by where they start or by the `level` of
    reference, which is always in view. Others are judged by the sizes that they keep for a while.
    """
    usable = [(x[kept], y[kept]) for x, y in curves if (kept := _plottable(y, log)).any()]
    levels = [level] if level and _plottable(np.array(level), log) else []
    if not usable and not levels:
        return (-2.0, 0.0) if log else (0.0, 1.0)
    values = np.concatenate([levels, *(y for _, y in usable)])
    if falling and usable:
        starts = sorted(float(y[0]) for _, y in usable)
        usual = max(*levels or [starts[(len(starts) - 1) // 2]], min(float(y.min()) for _, y in usable))
    else:
        usual = max([*levels, *(_lasting_size(x, y) for x, y in usable)])
    if falling and usable and values.min() < 0:  # Such a loss has no size of its own, only a fall.
        usual = max(abs(usual), -float(values.min()), 1)
    if not log and np.abs(values).max() <= 1:
        usual = 1.0  # Shares have no spikes.
    values = values[np.abs(values) <= _HEADROOM[log] * usual] if usual > 0 else values
    low, high = float(values.min()), float(values.max())
    if log:
        top = math.log10(high)
        # However far under the level the curves are, the highest of them stays in view.
        in_view = [*levels, max((float(y.max()) for _, y in usable), default=high)]
        bottom = min([max(math.log10(low), top - decades), *map(math.log10, in_view)])
        step = 0.25 if top - bottom < 2 else 0.5
        return math.floor(bottom / step - 0.1) * step, math.ceil(top / step + 0.1) * step
    high = min(high * 1.02, 1 if high <= 1 else math.inf)  # A share has no room above 1.
    return (
        -round_up(-low, ROOMY_STEPS) if low < -1e-200 else 0.0,
        round_up(high, ROOMY_STEPS) if high > 1e-200 else 0.0 if high < -1e-200 else 1.0,
    )


def range_over_floor(curves: Sequence[np.ndarray], floor: float) -> Range:
    """The y range, in logarithms, for losses that soon come near to a floor.

    Their untrained starts leave by the edge.
    """
    values = np.concatenate([[floor], *(y[1:] if len(y) > 1 else y for y in curves)])
    values = values[(values > 1e-250) & (values < _HEADROOM[False] * floor)]
    low, high = float(values.min()), max(float(values.max()), 1.2 * floor)
    return math.floor(20 * math.log10(low) - 0.2) / 20, math.ceil(20 * math.log10(high) + 0.2) / 20


def _plottable(y: np.ndarray, log: bool) -> np.ndarray:
    return (np.abs(y) < 1e250) & (y > 1e-250 if log else True)


def _lasting_size(x: np.ndarray, y: np.ndarray) -> float:
    """The size at the start, or that which a tenth of the curve's length reaches if that is more."""
    evenly = np.abs(y[np.searchsorted(x, np.linspace(x[0], x[-1], 50)).clip(max=len(y) - 1)])
    return max(abs(float(y[0])), float(np.sort(evenly)[-5]))
