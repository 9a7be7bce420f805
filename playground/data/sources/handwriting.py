"""Turns pen strokes into an image that is sized, centred and inked as the training images are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.data.dataset import Dataset

_SAMPLE = 2000
_MOST_SEGMENTS = 400


@dataclass(frozen=True, eq=False)
class Hand:
    """How the training images are written. Pairs are (down, across), in pixels."""

    shape: tuple[int, int]
    paper: float
    ink: float
    size: np.ndarray
    """The size of the box around the ink: the usual height, and the width that few images exceed."""
    centre: np.ndarray
    centres_mass: bool
    """Whether it is the ink's centre of mass that lies at `centre`, and not the middle of its box."""
    thickness: float
    softness: float
    """The width of a stroke's blurred edge."""

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        assert dataset.image
        images = dataset.points[dataset.train[:: 1 + len(dataset.train) // _SAMPLE]].reshape(
            -1, *dataset.image
        )
        low, high = np.percentile(images, [0.5, 99.5]).tolist()
        corners = images[:, [0, -1]][:, :, [0, -1]].mean()
        paper, ink = (low, high) if corners - low <= high - corners else (high, low)
        ink = ink if ink != paper else paper + 1
        inked = ((images - paper) / (ink - paper)).clip(0, 1)
        inked = inked[inked.max(axis=(1, 2)) > 0.4]
        if not len(inked) or min(dataset.image) < 2:
            shape = np.array(dataset.image)
            return cls(dataset.image, paper, ink, 0.8 * shape, (shape - 1) / 2, False, 1.0, 1.0)
        first, last = _boxes(inked)
        masses, middles = _masses(inked), (first + last) / 2
        centres_mass = bool(masses.std(axis=0).sum() < middles.std(axis=0).sum())
        # A stroke's area is its length times its thickness, and its outline is twice its length.
        padded = np.pad(inked, ((0, 0), (1, 1), (1, 1)))
        outline = np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum()
        sizes = last - first + 1
        return cls(
            dataset.image,
            paper,
            ink,
            np.array([np.median(sizes[:, 0]), np.percentile(sizes[:, 1], 85)]),
            (masses if centres_mass else middles).mean(axis=0),
            centres_mass,
            thickness=float(2 * inked.sum() / outline),
            # Across an edge that rises evenly over a width s, v(1 − v) sums to s/6.
            softness=max(1.0, float(6 * (inked * (1 - inked)).sum() / outline)),
        )

    def write(self, strokes: Sequence[np.ndarray]) -> np.ndarray:
        """Turn strokes of (x, y) points, on any scale and with y downward, into one row of pixels."""
        strokes = [stroke[:, ::-1] for stroke in strokes if len(stroke)]
        if not strokes:
            return np.full(np.prod(self.shape), self.paper)
        points = np.concatenate(strokes)
        low, high = points.min(axis=0), points.max(axis=0)
        scale = (
            ((self.size - self.thickness / 2).clip(1) / (high - low + 1e-9)).min()
            if (high > low).any()
            else 0
        )
        gap = 1 + len(points) // _MOST_SEGMENTS
        lines = [
            (np.vstack([stroke[::gap], stroke[-1]]) - (low + high) / 2) * scale + self.centre
            for stroke in strokes
        ]
        inked = self._ink(lines)
        if self.centres_mass and inked.any():
            shift = self.centre - _masses(inked[None])[0]
            inked = self._ink([line + shift for line in lines])
        return (self.paper + inked * (self.ink - self.paper)).ravel()

    def _ink(self, lines: list[np.ndarray]) -> np.ndarray:
        starts = np.concatenate([line[:-1] for line in lines])
        along = np.concatenate([np.diff(line, axis=0) for line in lines])
        toward = np.indices(self.shape).reshape(2, -1).T[:, None] - starts
        share = ((toward * along).sum(axis=2) / ((along**2).sum(axis=1) + 1e-12)).clip(0, 1)
        distance = np.linalg.norm(toward - share[..., None] * along, axis=2).min(axis=1)
        return ((self.thickness / 2 - distance) / self.softness + 0.5).clip(0, 1).reshape(self.shape)


def _boxes(inked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each image's first and last inked (row, column)."""
    marks = [(inked > 0.3).max(axis=axis) for axis in (2, 1)]
    first = np.column_stack([mark.argmax(axis=1) for mark in marks])
    return first, np.column_stack([mark.shape[1] - 1 - mark[:, ::-1].argmax(axis=1) for mark in marks])


def _masses(inked: np.ndarray) -> np.ndarray:
    moments = np.tensordot(inked, np.indices(inked.shape[1:]), axes=((1, 2), (1, 2)))
    return moments / inked.sum(axis=(1, 2))[:, None]
