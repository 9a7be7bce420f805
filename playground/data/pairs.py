"""The pairs that flow matching learns from (Lipman and others 2023; Liu, Gong and Liu 2023).

For a row x, noise z and a time t, the network sees (1 − t)z + tx and t, and its target is x − z.
"""

from dataclasses import dataclass

import numpy as np

from playground.settings import Stream

LEAST_PAIRS = 1024
"""In an epoch. Few rows each make several pairs, or else the loss would be mostly chance."""
TIME = 2
"""The place of t among the inputs."""
_MEASURED, _FRESH, _GENERATED = range(3)


@dataclass(frozen=True, eq=False)
class Pairs:
    """How each row of a data set of pairs is made. Everything is in the data's own units."""

    ends: np.ndarray
    """(pairs, 2): the x of each."""
    each: int
    """How many pairs a row of the data makes. They follow one another."""
    centre: np.ndarray
    spread: np.ndarray
    """The noise's mean and standard deviation, by column."""

    def measured(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The points and targets on which the loss is measured. A row's times are spread evenly."""
        chances = Stream.NOISE.generator(seed, _MEASURED).random((len(self.ends), 3))
        chances[:, TIME] = (np.arange(len(chances)) % self.each + chances[:, TIME]) / self.each
        return self._joined(self.ends, chances)

    def fresh(self, seed: int, rows: np.ndarray, first: int, epochs: int) -> tuple[np.ndarray, np.ndarray]:
        """The points and targets of some pairs in one epoch after another, from epoch `first` on.

        An epoch gets the same ones however many are drawn with it.
        """
        bits = np.random.PCG64(Stream.NOISE.key(seed, _FRESH)).advance(3 * len(rows) * first)
        chances = np.random.Generator(bits).random((epochs * len(rows), 3))
        return self._joined(np.tile(self.ends[rows], (epochs, 1)), chances)

    def noise(self, count: int, seed: int) -> np.ndarray:
        """(count, 2) points to generate from. A larger count begins with the same ones."""
        return self._noise(Stream.NOISE.generator(seed, _GENERATED).random((count, 2)))

    def _noise(self, chances: np.ndarray) -> np.ndarray:
        """By Box and Muller's method, which takes exactly two uniform numbers for each point."""
        radius = np.sqrt(-2 * np.log(1 - chances[:, 0]))
        angle = (2 * np.pi * chances[:, 1]).astype(np.float32)  # Its sine is ten times quicker.
        noise = np.empty((len(chances), 2))
        for column, wave in enumerate((np.cos, np.sin)):
            noise[:, column] = self.centre[column] + self.spread[column] * radius * wave(angle)
        return noise

    def _joined(self, ends: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points take the place of `chances`."""
        noise = self._noise(chances)
        velocities = ends - noise
        for column in range(2):
            chances[:, column] = noise[:, column] + chances[:, TIME] * velocities[:, column]
        return chances, velocities
