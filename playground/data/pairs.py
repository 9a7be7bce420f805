"""The pairs that flow matching learns from (Lipman and others 2023; Liu, Gong and Liu 2023).

For a row x, noise z and a time t, the network sees (1 − t)z + tx and t, and its target is x − z.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.settings import Stream

LEAST_PAIRS = 1024
"""The fewest pairs of each role.

If rows are few, each makes several pairs, or the loss would be mostly chance.
"""
TIME = 2
"""The place of t among the inputs."""
_MEASURED, _FRESH, _GENERATED = range(3)
_STRIDES = 1.2207440846057596 ** -np.arange(1, 4)
"""Three numbers whose multiples, modulo 1, fill a cube evenly. The base is the root of x⁴ = x + 1."""
_MOST_COMPARED = 1500
"""Rows, and pairs, from which the least loss is found."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """How each row of a data set of pairs is made. Everything is in the data's own units."""

    ends: np.ndarray
    """(pairs, 2): the x of each."""
    train: np.ndarray
    """The pairs that are made of training rows."""
    centre: np.ndarray
    spread: np.ndarray
    """The noise's mean and standard deviation, by column."""

    seed: int

    @cached_property
    def measured(self) -> tuple[np.ndarray, np.ndarray]:
        """The points and targets on which the loss is measured. Noise and times are spread evenly."""
        shift = Stream.NOISE.generator(self.seed, _MEASURED).random(3)
        return self._joined(self.ends, (shift + np.arange(len(self.ends))[:, None] * _STRIDES) % 1)

    @cached_property
    def least_loss(self) -> float:
        """The training loss of the best velocities that there are, which copy the training rows.

        At a place p and time t they lead to the mean of the rows x, weighted by exp(−|p − tx|² / 2(1 − t)²).
        """
        chosen = self.train[:: -(-len(self.train) // _MOST_COMPARED)]
        ends = (self.ends[chosen] - self.centre) / self.spread
        rows, counts = np.unique(ends, axis=0, return_counts=True)
        points = self.measured[0][chosen]
        places, times = (points[:, :TIME] - self.centre) / self.spread, points[:, TIME:]
        exponents = times * (places @ rows.T - times * (rows**2).sum(axis=1) / 2) / (1 - times) ** 2
        exponents -= exponents.max(axis=1, keepdims=True)
        weights = np.exp(exponents.clip(-60)) * counts
        differences = (weights @ rows / weights.sum(axis=1, keepdims=True) - ends) / (1 - times)
        return float((differences**2).sum(axis=1).mean())

    def fresh(self, rows: np.ndarray, first: int, epochs: int) -> tuple[np.ndarray, np.ndarray]:
        """The points and targets of some pairs in one epoch after another, from epoch `first` on.

        An epoch gets the same ones however many are drawn with it.
        """
        bits = np.random.PCG64(Stream.NOISE.key(self.seed, _FRESH)).advance(3 * len(rows) * first)
        chances = np.random.Generator(bits).random((epochs * len(rows), 3))
        return self._joined(np.tile(self.ends[rows], (epochs, 1)), chances)

    def noise(self, count: int, seed: int) -> np.ndarray:
        """(count, 2) points to generate from. A larger count begins with the same ones."""
        return self._noise(Stream.NOISE.generator(seed, _GENERATED).random((count, 2)))

    def _noise(self, chances: np.ndarray) -> np.ndarray:
        """Normal noise by the Box–Muller method, which takes exactly two uniform numbers for each point."""
        radius = np.sqrt(-2 * np.log(1 - chances[:, 0]))
        angle = (2 * np.pi * chances[:, 1]).astype(np.float32)  # Its sine is ten times quicker.
        noise = np.empty((len(chances), 2))
        for column, wave in enumerate((np.cos, np.sin)):
            noise[:, column] = self.centre[column] + self.spread[column] * radius * wave(angle)
        return noise

    def _joined(self, ends: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inputs and the target velocities of pairs. The inputs are written over `chances`."""
        noise = self._noise(chances)
        velocities = ends - noise
        for column in range(2):
            chances[:, column] = noise[:, column] + chances[:, TIME] * velocities[:, column]
        return chances, velocities
