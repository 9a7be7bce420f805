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

NORMS = ("none", "layer", "batch")
NO_NORM, BY_LAYER, BY_BATCH = range(len(NORMS))

RUNNING, OWN, UPDATING = range(3)
"""What batch normalisation uses: its running statistics, the chunk's own, or those while it updates them."""

_WHOLE = (
    "start units function first_stretch end_stretch first_block end_block "
    "penalised norm norm_start norm_stride residual adds_back"
)
LAYER = np.dtype(
    [
        *((name, np.int64) for name in _WHOLE.split()),
        *((name, np.float64) for name in ("leak", "dropout", "l1", "l2", "elimination")),
    ],
    align=True,
)
"""`start` is the offset of the layer's first row. The penalties are those on its activity.

Units are activated stretch by stretch. `function` and `leak` are those of the first stretch.

Its values of normalisation are rows of `norm_stride` from `norm_start` in the weights. `residual` is the
`start` of the layer whose outputs it adds, or 0; `adds_back` says that errors have already been sent there.
"""

STRETCH = np.dtype(
    [("function", np.int64), ("leak", np.float64), ("first", np.int64), ("end", np.int64)], align=True
)
"""A layer's units from `first` up to `end`, which share an activation. Most layers are one stretch."""

BLOCK = np.dtype(
    [
        (name, np.int64)
        for name in ("source", "units", "rows", "start", "stride", "first_link", "fan", "adds_back")
    ],
    align=True,
)
"""The links from one layer to another: a matrix at `start` in the weights, with 0 for an absent link.

`source` is the offset of the first of `rows` rows that feed it. The first `units` of them take errors back. A
convolution's block has instead `fan` links for each unit, listed from `first_link`, and `stride` weights in
all. `adds_back` says that a later layer has already sent errors to the same source.
"""


class Machine(NamedTuple):
    layers: np.ndarray
    stretches: np.ndarray
    blocks: np.ndarray
    links: np.ndarray
    """The offset of the source's row and the place of the weight, for each link of a convolution."""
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
    normalised: np.ndarray
    """x̂, in the layers that normalise."""
    targets: np.ndarray
    """The chunk's targets, a row for each of their columns."""
    errors_transposed: np.ndarray
    """One layer's errors, with a row for each observation."""
    loss: int
    loss_parameter: float
    along_sums: bool
    decoding: int
    """`loss`, `loss_parameter`, `along_sums` and `decoding` come from the loss's record."""
    class_weights: np.ndarray
    """The weight of each class. It is empty if every row counts alike."""
    row_weights: np.ndarray
    """The weight of each row in the chunk."""
    threshold: float
    """The probability above which the second of two classes is predicted."""
