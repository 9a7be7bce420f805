"""A network as the kernels see it: tables of offsets into flat arrays.

Each unit has a row of `PITCH` values, one for each observation of a chunk. A layer's rows are
followed by a row of ones, which makes its successor's biases one more row of weights.
"""

from typing import NamedTuple

import numpy as np

CHUNK = 64
"""Observations that pass through the network together. A larger batch is several chunks."""

PITCH = CHUNK + 16
"""An odd number of cache lines, so that rows do not compete for the same places in the cache."""

LOSS_CODES = ("cross_entropy", "squared", "absolute")
CROSS_ENTROPY, SQUARED, ABSOLUTE = range(len(LOSS_CODES))

LAYER = np.dtype(
    [
        *(
            (name, np.int64)
            for name in ("start", "units", "function", "first_block", "end_block", "penalised")
        ),
        *((name, np.float64) for name in ("leak", "dropout", "l1", "l2", "elimination")),
    ],
    align=True,
)
"""`start` is the offset of the layer's first row. The penalties are those on its activity."""

BLOCK = np.dtype(
    [
        (name, np.int64)
        for name in ("source", "units", "rows", "start", "stride", "first_link", "fan", "adds_back")
    ],
    align=True,
)
"""The links from one layer to another: a matrix at `start` in the weights, with 0 for an absent link.

`source` is the offset of the first of `rows` rows that feed it. The first `units` of them take
errors back. A block of patches has instead `fan` links for each unit, listed from `first_link`,
and `stride` weights in all. `adds_back` says that a later layer has already sent errors to the same source.
"""


class Machine(NamedTuple):
    layers: np.ndarray
    blocks: np.ndarray
    links: np.ndarray
    """For each link of a patch, the offset of its source's row and the place of its weight."""
    weights: np.ndarray
    gradient: np.ndarray
    sums: np.ndarray
    outputs: np.ndarray
    slopes: np.ndarray
    errors: np.ndarray
    dropout_scale: np.ndarray
    """Dropout's factor: 0, or 1/(1−φ)."""
    d_activity: np.ndarray
    """The derivative of the activity penalty."""
    targets: np.ndarray
    """The chunk's targets, a row for each output."""
    errors_transposed: np.ndarray
    """One layer's errors, with a row for each observation."""
    loss: int
