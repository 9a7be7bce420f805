"""The first layer's weights as pictures."""

import numpy as np

from playground.network.graph import Graph


def weight_pictures(graph: Graph, parameters: np.ndarray) -> np.ndarray:
    """The first layer's weights as (pictures, rows, columns).

    They are a whole image for each unit, or a convolution's filter for each unit or sharing map.
    """
    assert graph.image
    if patch := graph.patch(1):
        return parameters[(graph.parameter_layers == 1) & graph.is_weight].reshape(-1, patch.size, patch.size)
    return graph.weights(parameters)[0, 1].T.reshape(-1, *graph.image)
