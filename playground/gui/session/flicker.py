"""Slows the dropout masks of a playing run to a rate that the eye can follow."""

import numpy as np

from playground.network.graph import Graph

HOLD_SECONDS = 0.4
"""More than three flashes a second can harm people with photosensitive epilepsy."""


class Flicker:
    """Keeps each real mask in view for a while. It reads no clock: the time is handed to it."""

    def __init__(self) -> None:
        self._mask: np.ndarray | None = None
        self._sizes: tuple[int, ...] = ()
        self._due = 0.0

    def shown(self, latest: np.ndarray | None, graph: Graph, now: float) -> np.ndarray | None:
        """The mask to show, given that of the latest step."""
        sizes = tuple(graph.sizes)
        if sizes != self._sizes or not graph.network.drops_out:
            self._mask = None
            self._sizes = sizes
        if now >= self._due and latest is not self._mask:
            self._mask = latest
            self._due = now + HOLD_SECONDS
        return self._mask
