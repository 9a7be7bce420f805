"""The losses of one row. Each has a record here, and a branch of `row_losses` in `kernels/losses.py`."""

from typing import Literal

from playground.network.losses.distributions import CrossEntropy, Normal, Poisson
from playground.network.losses.loss import Loss
from playground.network.losses.margins import Hinge, Perceptron
from playground.network.losses.residuals import Absolute, Huber, Quantile, Squared

LossName = Literal[
    "cross_entropy", "hinge", "perceptron", "squared", "absolute", "huber", "quantile", "poisson", "normal"
]

LOSSES: dict[str, type[Loss]] = {
    kind.name: kind
    for kind in (CrossEntropy, Hinge, Perceptron, Squared, Absolute, Huber, Quantile, Poisson, Normal)
}
"""Each loss's class by its name, in the order of the menu."""
