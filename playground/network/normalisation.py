"""Layer normalisation in NumPy, for second derivatives and the walk-through. Arrays are (units, rows, …)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.network.description import NORM_EPSILON
from playground.network.graph import Graph


def plain_sums(graph: Graph, parameters: np.ndarray, layer: int, fed: np.ndarray) -> np.ndarray:
    """A layer's sums before normalisation. `fed` holds all units' outputs, then BORDER's and BIAS's."""
    source, target, parameter = graph.links.take(graph.layer_of(graph.links.target) == layer)
    weights = np.zeros((graph.sizes[layer], len(fed)))
    np.add.at(weights, (target - graph.first[layer], source), parameters[parameter])
    used = weights.any(axis=0)
    return weights[:, used] @ fed[used]


@dataclass(frozen=True, eq=False)
class LayerNorm:
    normalised: np.ndarray
    """x̂ = (a − mean)/spread."""
    spread: np.ndarray
    """√(variance + ε), by row."""

    @classmethod
    def of(cls, graph: Graph, parameters: np.ndarray, layer: int, fed: np.ndarray) -> Self:
        sums = plain_sums(graph, parameters, layer, fed)
        spread = np.sqrt(sums.var(axis=0) + NORM_EPSILON)
        return cls((sums - sums.mean(axis=0)) / spread, spread)

    def project(self, v: np.ndarray) -> np.ndarray:
        """Pv = (v − mean(v) − x̂·mean(x̂v))/spread. P is ∂x̂/∂a, and is symmetric."""
        return (v - v.mean(axis=0) - self.normalised[..., None] * self.along_spread(v)) / self.spread[:, None]

    def along_spread(self, v: np.ndarray) -> np.ndarray:
        """How the spread changes when a changes by v: mean(x̂v)."""
        return np.einsum("ur,urp->rp", self.normalised, v) / len(v)

    def along_projection(self, e: np.ndarray, d_spread: np.ndarray, d_normalised: np.ndarray) -> np.ndarray:
        """(∇P)e = −(∇spread·Pe + ∇x̂·mean(x̂e) + x̂·mean(e∇x̂))/spread."""
        change = d_spread * self.project(e[..., None]) + d_normalised * self.along_spread(e[..., None])
        change += self.normalised[..., None] * np.einsum("ur,urp->rp", e, d_normalised) / len(e)
        return -change / self.spread[:, None]
