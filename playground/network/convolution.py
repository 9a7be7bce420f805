"""The links of a convolution: which units of the maps before it each of its units reads."""

import numpy as np

from playground.network.description import Patch

Grid = tuple[int, int, int]
"""The numbers of maps, rows and columns."""


def convolution_links(patch: Patch, before: Grid, grid: Grid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The source, target and weight of each link, each counted from 0. A source beyond the edge is −1."""
    seen = (before[0], patch.size, patch.size)
    to_map, row, column, from_map, down, across = np.indices((*grid, *seen)).reshape(6, -1)
    y = row * patch.stride + down - (patch.size - 1) // 2
    x = column * patch.stride + across - (patch.size - 1) // 2
    inside = (y >= 0) & (y < before[1]) & (x >= 0) & (x < before[2])
    source = (from_map * before[1] + y) * before[2] + x
    unit = np.ravel_multi_index((to_map, row, column), grid)
    place = np.ravel_multi_index((from_map, down, across), seen)
    owner = to_map if patch.shared else unit
    return np.where(inside, source, -1), unit, owner * np.prod(seen) + place
