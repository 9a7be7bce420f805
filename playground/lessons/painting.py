"""The measures of a painting. Each is NaN unless the network learns the colours of a photograph."""

import math

import numpy as np

from playground.analysis.making.painting import decibels, is_painted, known_pixels
from playground.analysis.snapshot import Snapshot
from playground.data.photographs import pixel_places

_SIDE = 40


def psnr(snapshot: Snapshot, role: str) -> float:
    is_defined = is_painted(snapshot.problem.dataset) and role in snapshot.measures.error
    return decibels(snapshot.measures.error[role]) if is_defined else math.nan


def invention(snapshot: Snapshot) -> float:
    """The root mean squared distance of the colours outside the photograph from those of the nearest pixels.

    It is taken up to twice as far from the middle as the photograph reaches.
    """
    dataset = snapshot.problem.dataset
    if not dataset.photograph:
        return math.nan
    shares = 2 * pixel_places((_SIDE, _SIDE))
    shares = shares[np.abs(shares).max(axis=1) > 1]
    painted = snapshot.fit.predict(shares * dataset.bounds[1]).clip(0, 1)
    last = np.subtract(dataset.photograph, 1)
    rows, columns = np.rint((shares.clip(-1, 1)[:, ::-1] * (-1, 1) + 1) / 2 * last).astype(int).T
    nearest = known_pixels(dataset, np.arange(len(dataset.points)))[rows, columns]
    return float(np.sqrt(np.nanmean((painted - nearest) ** 2)))
