"""The measures of how easily a classifier of images is fooled."""

import math
from collections.abc import Callable
from functools import partial

from playground.analysis.making.fooling import changed, fooling_objection, gradient_signs, random_signs, read
from playground.analysis.snapshot import Snapshot
from playground.data.sources.handwriting import Hand

_MOST_ROWS = 1000


def _misread(snapshot: Snapshot, size: str, by_gradient: bool) -> float:
    """The share of the test images that are misread after a change of this size."""
    from playground.training.scoring import judged_rows

    dataset, fit = snapshot.problem.dataset, snapshot.fit
    if fooling_objection(dataset):
        return math.nan
    rows, hand = judged_rows(dataset)[1], Hand.of(dataset)
    rows = rows[:: -(-len(rows) // _MOST_ROWS)]
    images, labels = dataset.points[rows], dataset.targets[rows]
    if by_gradient:
        signs = gradient_signs(fit, hand, images, labels)
    else:
        signs = random_signs(images.shape, snapshot.problem.experiment.seed)
    return float((read(fit, changed(hand, images, signs, float(size)))[0] != labels).mean())


OF_FOOLING: dict[str, Callable[[Snapshot, str], float]] = {
    "fooled": partial(_misread, by_gradient=True),
    "fooled_by_noise": partial(_misread, by_gradient=False),
}
"""The measures of fooling, by name. Each takes a size after its name, as in fooled.0.1."""
