import numpy as np
import pytest
from hypothesis import given

from playground.network import textbook
from playground.network.activations import ACTIVATIONS
from playground.network.description import Network
from playground.network.graph import Graph
from tests import reference


@given(reference.seeds)
def test_the_kernels_and_finite_differences_agree_with_plain_backpropagation(seed):
    rng = np.random.default_rng(seed)
    name, widths = rng.choice(["sigmoid", "tanh", "gelu"]), rng.integers(1, 20, rng.integers(4)).tolist()
    graph = Graph(Network(hidden=[{"units": units, "activation": name} for units in widths]), 2, 3)
    objective, parameters = reference.make_objective(graph, "softmax", rows=70, seed=seed, summed=True)

    def passes(parameters):
        weights, biases = (
            list(part.values()) for part in reference.matrices(graph.network, graph.sizes, parameters)
        )
        outputs, slopes = textbook.forward(
            objective.inputs, weights, biases, lambda a: ACTIVATIONS[name].curve(a, 0)[:2]
        )
        gradients = zip(*textbook.backward(objective.targets, weights, outputs, slopes), strict=True)
        loss = -(objective.targets * np.log(outputs[-1])).sum()
        return loss, np.concatenate([part.ravel() for layer in gradients for part in layer])

    (loss, gradient), direction = passes(parameters), rng.normal(size=len(parameters))
    found = objective.value_and_gradient(parameters)
    assert found[0] == pytest.approx(loss, rel=1e-10)
    np.testing.assert_allclose(found[1], gradient, atol=1e-9)
    slope = reference.finite_differences(lambda t: passes(parameters + t * direction)[0], np.zeros(1))
    assert gradient @ direction == pytest.approx(slope[0], rel=1e-5, abs=1e-5)
