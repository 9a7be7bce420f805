from dataclasses import replace

import numpy as np
import pytest

from playground.network import curvature
from playground.network.curvature import gauss_newton, hessian, information
from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.halting import Interrupted
from tests import reference
from tests.reference import ACTIVATIONS, OUTPUTS_AND_LOSSES, drawn_graph, finite_differences, make_objective

ALL = Penalty(l1=0.02, l2=0.03, elimination=0.2)


def assert_matches_differences(objective, weights):
    expected = finite_differences(lambda w: objective.value_and_gradient(w)[1], weights)
    np.testing.assert_allclose(hessian(objective, weights), expected, atol=1e-7 * (1 + abs(expected).max()))


def edited(graph, changes):
    return replace(graph, network=graph.network.edit_all(changes))


@pytest.mark.parametrize("activation", [*ACTIVATIONS, None])
@pytest.mark.parametrize(("output", "loss"), OUTPUTS_AND_LOSSES)
def test_the_hessian_matches_finite_differences_on_drawn_networks(activation, output, loss):
    seed = 20 * [*ACTIVATIONS, None].index(activation) + OUTPUTS_AND_LOSSES.index((output, loss))
    assert_matches_differences(*make_objective(drawn_graph(seed, activation), output, loss, seed=seed))


@pytest.mark.parametrize(("output", "loss"), OUTPUTS_AND_LOSSES)
@pytest.mark.parametrize("summed", [False, True])
def test_the_hessian_includes_every_penalty(output, loss, summed):
    graph = drawn_graph(7 + summed, activity_penalty=ALL, bias_penalty=ALL)
    graph = edited(graph, {"output.activity_penalty": ALL})
    assert_matches_differences(*make_objective(graph, output, loss, overall=ALL, summed=summed))


def test_the_hessian_is_over_the_free_parameters_alone():
    network = Network(
        hidden=[{"units": 3}, {"units": 2, "frozen": True}, {"units": 3}],
        skip=[(1, 0, 4, 0), (0, 1, 3, 2)],
        frozen=[(0, 0, 1, 1), (1, 0, 4, 0)],
    )
    objective, parameters = make_objective(Graph(network, 2, 1), overall=ALL)
    assert objective.size == len(parameters) - 10
    assert_matches_differences(objective, parameters[objective.graph.free])


@pytest.mark.parametrize("shared", [False, True])
def test_the_hessian_follows_patches_over_the_edge_and_shared_weights(shared):
    patches = [{"patch": {"maps": 2, "shared": shared}}, {"patch": {"size": 2, "shared": True, "stride": 1}}]
    graph = Graph(Network(hidden=patches, skip=[(1, 2, 3, 0)]), 16, 3, image=(4, 4))
    assert_matches_differences(*make_objective(graph, "softmax"))


@pytest.mark.parametrize("matrix", [hessian, gauss_newton, information])
def test_chunks_of_rows_add_up_and_are_counted_once(matrix, monkeypatch):
    objective, w = make_objective(drawn_graph(3), "softmax", "squared", rows=70, overall=ALL)
    whole = matrix(objective, w)
    monkeypatch.setattr(curvature, "_VALUES_AT_ONCE", 5000)
    np.testing.assert_allclose(matrix(objective, w), whole, atol=1e-12)
    assert objective.evaluations == 2 * len(w)
    objective.halt.set()
    with pytest.raises(Interrupted):
        matrix(objective, w)


@pytest.mark.parametrize("output", ["identity", "tanh", "softmax"])
def test_gauss_newton_is_made_of_the_jacobian_of_the_outputs(output):
    graph = drawn_graph(5, "gelu")
    objective, w = make_objective(graph, output, "squared")

    def outputs(parameters):
        return reference.forward(graph, parameters, objective.inputs, output)[-1].ravel()

    jacobian, misses = finite_differences(outputs, w), abs(outputs(w) - objective.targets.ravel())
    np.testing.assert_allclose(gauss_newton(objective, w), 2 * jacobian @ jacobian.T / 21, atol=1e-7)
    absolute, _ = make_objective(graph, output, "absolute")
    np.testing.assert_allclose(information(absolute, w), jacobian @ jacobian.T / 21, atol=1e-7)
    np.testing.assert_allclose(gauss_newton(absolute, w), jacobian / misses @ jacobian.T / 21, atol=1e-5)


@pytest.mark.parametrize(
    ("output", "loss"), [("softmax", "cross_entropy"), ("sigmoid", "cross_entropy"), ("tanh", "squared")]
)
def test_the_information_is_the_hessian_at_the_expected_targets(output, loss):
    # These Hessians are linear in the targets, so their mean is their value at the mean target f.
    objective, w = make_objective(drawn_graph(6, "elu"), output, loss, overall=Penalty(l2=0.1))
    expected = replace(objective, targets=reference.forward(objective.graph, w, objective.inputs, output)[-1])
    np.testing.assert_allclose(information(objective, w), hessian(expected, w), atol=1e-10)
    np.testing.assert_allclose(gauss_newton(objective, w), hessian(expected, w), atol=1e-10)


def test_gauss_newton_never_curves_downward_though_the_hessian_does():
    graph = drawn_graph(8, "identity", activity_penalty=Penalty(elimination=5))
    objective, w = make_objective(graph, "softmax", overall=Penalty(elimination=5))
    assert np.linalg.eigvalsh(hessian(objective, w))[0] < -0.1
    assert np.linalg.eigvalsh(gauss_newton(objective, w))[0] > -1e-10
