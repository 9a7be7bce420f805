"""Which rows of a large data set are drawn."""

import numpy as np

from playground.data.dataset import Dataset

MOST_POINTS = 5000
"""More would hide the boundary, and take too long to draw."""


def shown_rows(dataset: Dataset, rows: np.ndarray, most: int = MOST_POINTS) -> np.ndarray:
    """The members of `rows` that are drawn. The choice stays the same as points are added and erased."""
    if len(dataset.points) <= most:
        return rows
    origins = dataset.origins[rows]
    return rows[(origins < 0) | (origins * 0.6180339887498949 % 1 < most / len(dataset.points))]
