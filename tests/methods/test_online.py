"""A batch of one has a kernel of its own, with the units in the lanes."""

import numpy as np
import pytest

from playground import Experiment
from playground.methods.method import MethodState
from playground.network.description import Network
from playground.network.graph import Graph
from playground.network.minibatches import Rule, run_epochs
from playground.training.run import Run
from tests import reference
from tests.reference import drawn_graph, finite_differences, make_objective

HEADS = [
    ("sigmoid", "cross_entropy", 1),
    ("softmax", "cross_entropy", 3),
    ("softmax", "cross_entropy", 16),
    ("softmax", "squared", 4),
    ("tanh", "squared", 2),
    ("identity", "absolute", 3),
]


def descended(objective, weights, rate, epochs=1):
    rates = np.full(epochs, float(rate))
    return run_epochs(objective, Rule("sgd", 1, False), [MethodState(weights)], rates).weights[-1]


@pytest.mark.parametrize(("output", "loss", "outputs"), HEADS)
@pytest.mark.parametrize("seed", range(4))
def test_one_row_moves_the_weights_by_its_gradient(seed, output, loss, outputs):
    graph = drawn_graph(seed, outputs=outputs)
    objective, w = make_objective(graph, output, loss, rows=1, seed=seed)
    assert objective.layout.suits_online

    def value(parameters):
        f = reference.forward(graph, parameters, objective.inputs, output)[-1]
        return reference.losses(f, objective.targets, output, loss).sum()

    expected = finite_differences(value, w)
    np.testing.assert_allclose(w - descended(objective, w, 1), expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_layers_of_several_vectors_follow_the_float64_gradient_row_by_row(seed):
    graph = drawn_graph(seed, "tanh", widest=70)
    objective, w = make_objective(graph, "softmax", rows=5, seed=seed)
    expected = w
    for row in [*range(5)] * 2:
        sample = (objective.inputs[row : row + 1], objective.targets[row : row + 1])
        expected = (
            expected - 0.01 * objective.layout.sweep(expected[None], *sample, gradients=True).gradients[0]
        )
    np.testing.assert_allclose(descended(objective, w, 0.01, 2), expected, atol=1e-4)


@pytest.mark.parametrize(
    "layer", [{"dropout": 0.1}, {"norm": "layer"}, {"residual": 1}, {"activity_penalty": {"l2": 0.1}}]
)
def test_what_it_cannot_do_goes_to_the_usual_kernel(layer):
    objective, _ = make_objective(Graph(Network(hidden=[{"units": 2, **layer}]), 2, 1))
    assert not objective.layout.suits_online


def test_a_divergence_is_noticed_and_spoils_nothing_for_later_batches():
    calm = Experiment(data={"source": "sine"}, method={"name": "sgd", "batch_size": 4})
    run, fresh = Run(calm.edit_all({"method.batch_size": 1, "method.learning_rate": 1e6})), Run(calm)
    start = run.state.step
    assert run.experiment.method.advance(run.objective, start, 50).stopped == "diverged"
    fresh.advance(3)
    np.testing.assert_array_equal(calm.method.advance(run.objective, start, 3).weights, fresh.parameters)
