"""The measures of a painting. Each is NaN unless the network learns the colours of a photograph."""

import math

import numpy as np

from playground.analysis.painting import decibels, is_painted, known_pixels
from playground.analysis.snapshot import Snapshot
from playground.data.photographs import pixel_places

_SIDE = 40


def psnr(snapshot: Snapshot, role: str) -> float:
    is_defined = is_painted(snapshot.problem.dataset) and role in snapshot.measures.error
    return decibels(snapshot.measures.error[role]) if is_defined else math.nan


def beyond(snapshot: Snapshot, name: str) -> float:
    """Of what is painted outside the photograph, as far out again as it reaches from its middle.

    `spread` is the standard deviation of those colours. `error` is their root mean squared distance
    from the colour of the nearest pixel.
    """
    dataset = snapshot.problem.dataset
    if not (dataset.photograph and is_painted(dataset)) or name not in ("spread", "error"):
        return math.nan
    shares = 2 * pixel_places((_SIDE, _SIDE))
    shares = shares[np.abs(shares).max(axis=1) > 1]
    painted = snapshot.fit.predict(shares * dataset.bounds[1]).clip(0, 1)
    if name == "spread":
        return float(np.sqrt(painted.var(axis=0).mean()))
    last = np.subtract(dataset.photograph, 1)
    rows, columns = np.rint((shares.clip(-1, 1)[:, ::-1] * (-1, 1) + 1) / 2 * last).astype(int).T
    nearest = known_pixels(dataset, np.arange(len(dataset.points)))[rows, columns]
    return float(np.sqrt(np.nanmean((painted - nearest) ** 2)))
