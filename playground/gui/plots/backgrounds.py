"""What lies behind the points of a plot over the inputs, as pixels with row 0 at the bottom."""

import numpy as np

from playground.analysis.snapshot import Picture
from playground.gui.plots.axes import Range
from playground.gui.plots.shading import (
    class_shades,
    density_table,
    doubt,
    doubt_table,
    score_shades,
    shades,
    value_table,
)
from playground.gui.plots.ticks import round_up
from playground.network.mixtures import Mixture
from playground.training.scoring import tilted
from playground.view.train import Shading

BAND_STRENGTH = 0.4
"""How far along `density_table` the colour of a band is."""
_HEIGHTS = 400
_COLUMNS = 700
_DENSITY_WORK = 400_000
"""The most values of normal densities that one picture computes."""


def class_background(picture: Picture, shading: Shading) -> np.ndarray:
    """The shading behind a classifier's points.

    Scores have no entropy, so one network that gives them is shaded by them instead.
    """
    if shading == "uncertainty" and picture.spread is not None:
        return shades(picture.spread.max(axis=-1), 0, 0.4, doubt_table())
    if picture.scores is not None:
        return score_shades(picture.scores, picture.margin is not None, hard=shading == "class")
    if shading == "uncertainty":
        return shades(doubt(picture.predictions), 0, 1, doubt_table())
    hard = shading == "class"
    return class_shades(tilted(picture.predictions, picture.threshold) if hard else picture.predictions, hard)


def surface_background(picture: Picture, shading: Shading, target: int, targets: Range) -> np.ndarray:
    if shading == "uncertainty" and picture.spread is not None:
        return shades(picture.spread[..., target], 0, np.ptp(targets) / 2.5, doubt_table())
    return shades(picture.predictions[..., target], *targets, value_table(0.5))


def deviation_background(picture: Picture, mixture: Mixture) -> tuple[np.ndarray, float]:
    """The pixels, and the round standard deviation that is shaded darkest."""
    with np.errstate(all="ignore"):
        deviations = mixture.deviation.reshape(picture.predictions.shape[:2])
    usual = deviations[(deviations > 1e-100) & (deviations < 1e100)]
    darkest = round_up(float(np.quantile(usual, 0.9))) if len(usual) else 1.0
    return shades(deviations, 0, darkest, density_table()), darkest


def between_curves(low: np.ndarray, high: np.ndarray, heights: Range) -> np.ndarray:
    """1 between two curves over one input and 0 outside them, with smooth edges."""
    levels, cell = np.linspace(*heights, _HEIGHTS, retstep=True)
    # Finer than the picture's cells, or a steep edge would be a staircase.
    cells = np.arange(len(low))
    finer = np.linspace(0, len(low) - 1, _COLUMNS)
    low, high = (np.interp(finer, cells, curve) for curve in (low, high))
    with np.errstate(all="ignore"):
        inside = np.minimum(levels[:, None] - low, high - levels[:, None]) / cell + 0.5
    return np.nan_to_num(inside).clip(0, 1)


def spread_background(picture: Picture, column: int, heights: Range) -> np.ndarray:
    """Two standard deviations of the members either side of the curve."""
    assert picture.spread is not None
    middle, spread = picture.predictions[0, :, column], picture.spread[0, :, column]
    return shades(between_curves(middle - 2 * spread, middle + 2 * spread, heights), 0, 3, doubt_table())


def band_background(band: np.ndarray, heights: Range) -> np.ndarray:
    return shades(between_curves(band[0], band[1], heights), 0, 1 / BAND_STRENGTH, density_table())


def density_background(mixture: Mixture, heights: Range) -> np.ndarray:
    """The density of the target at each input, as a share of its greatest there."""
    count = int(np.clip(_DENSITY_WORK // mixture.means.size, 60, _HEIGHTS))
    levels, cell = np.linspace(*heights, count, retstep=True)
    # A component that is narrower than a cell would fall between the levels.
    visible = Mixture(mixture.means, np.maximum(mixture.log_deviations, np.log(cell)), mixture.log_weights)
    with np.errstate(all="ignore"):
        density = visible.density(levels[:, None])
        peaks = np.maximum(density.max(axis=0), (visible.weights / visible.deviations).max(axis=-1) * 0.39)
        return shades(np.nan_to_num(density / peaks) ** 0.7, 0, 1, density_table())


def colour_background(picture: Picture) -> np.ndarray:
    """A painting in its own colours, which are the three predictions."""
    pixels = np.full((*picture.predictions.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = np.rint(np.nan_to_num(picture.predictions).clip(0, 1) * 255)
    return pixels
