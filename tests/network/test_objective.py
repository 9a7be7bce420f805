import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.halting import Interrupted
from playground.network.layout import Layout
from playground.network.losses import LOSSES
from tests import reference
from tests.reference import drawn_graph, finite_differences, make_objective, seeds

STRONG = {"l1": 0.03, "l2": 0.02, "elimination": 0.05}


@pytest.mark.parametrize("activation", reference.ACTIVATIONS)
@pytest.mark.parametrize(("output", "loss"), reference.OUTPUTS_AND_LOSSES)
def test_values_match_numpy_and_gradients_match_finite_differences(activation, output, loss):
    for seed in range(4):
        graph = drawn_graph(seed, activation, outputs=3 if output == "softmax" else 1 + seed % 3)
        objective, parameters = make_objective(graph, output, loss, seed=seed)
        value, gradient = objective.value_and_gradient(parameters)
        f = reference.forward(graph, parameters, objective.inputs, output)[-1]
        assert value == pytest.approx(reference.losses(f, objective.targets, output, loss).mean(), rel=1e-11)
        np.testing.assert_allclose(gradient, finite_differences(objective.value, parameters), atol=2e-8)


@given(seeds, st.integers(1, 200), st.sampled_from([5, 20, 90]))
def test_any_width_and_any_number_of_rows_give_the_same_as_numpy(seed, rows, widest):
    graph = drawn_graph(seed, "tanh", widest=widest)
    objective, parameters = make_objective(graph, "softmax", rows=rows, seed=seed)
    direction = np.random.default_rng(seed).normal(size=len(parameters)) / len(parameters) ** 0.5

    def along(t):
        f = reference.forward(graph, parameters + t[0] * direction, objective.inputs, "softmax")[-1]
        return reference.losses(f, objective.targets, "softmax", "cross_entropy").mean()

    value, gradient = objective.value_and_gradient(parameters)
    assert value == pytest.approx(along([0]), rel=1e-11)
    assert gradient @ direction == pytest.approx(finite_differences(along, np.zeros(1))[0], abs=1e-7)


@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize(("output", "loss"), [("softmax", "cross_entropy"), ("sigmoid", "squared")])
def test_penalties_on_weights_biases_and_activity_add_up(summed, output, loss):
    own = {"weight_penalty": STRONG, "bias_penalty": {"l2": 0.3}, "activity_penalty": STRONG}
    drawn = drawn_graph(3, "tanh", **own)
    graph = Graph(drawn.network.edit("output", own), drawn.inputs, drawn.outputs)
    overall, strong = Penalty(l1=0.01, l2=0.07), Penalty(**STRONG)
    objective, parameters = make_objective(graph, output, loss, overall=overall, summed=summed)
    layers = reference.forward(graph, parameters, objective.inputs, output)
    rows = reference.losses(layers[-1], objective.targets, output, loss).sum()
    rows += sum(reference.penalty(strong, layer) for layer in layers[1:])
    weights, biases = parameters[~graph.is_bias], parameters[graph.is_bias]
    penalties = (
        reference.penalty(strong, weights) + reference.penalty(overall, weights) + 0.3 * biases @ biases
    )
    value, gradient = objective.value_and_gradient(parameters)
    assert value == pytest.approx(rows / (1 if summed else len(layers[0])) + penalties)
    np.testing.assert_allclose(gradient, finite_differences(objective.value, parameters), atol=2e-7)


def test_a_network_has_the_textbook_number_of_parameters_less_its_cuts():
    network = Network(hidden=[{"units": 10}])
    assert Graph(network, 4, 3).parameters == 10 * (4 + 1) + 3 * (10 + 1)
    drawn = network.edit_all({"cut": [(0, 0, 1, 0), (1, 2, 2, 1)], "skip": [(0, 3, 2, 2)]})
    assert Graph(drawn, 4, 3).parameters == 83 - 2 + 1


@pytest.mark.parametrize("sharing", [{}, {"shared": True}, {"shared": True, "shared_bias": True}])
def test_patch_layers_have_the_gradient_of_finite_differences(sharing):
    patches = [{"patch": {"maps": 2, "size": 3} | sharing}, {"patch": {"size": 5} | sharing}]
    graph = Graph(Network(hidden=[*patches, {"units": 3}], skip=[(1, 2, 4, 0)]), 30, 3, (5, 6))
    objective, parameters = make_objective(graph, "softmax", rows=70)
    gradient = objective.value_and_gradient(parameters)[1]
    np.testing.assert_allclose(gradient, finite_differences(objective.value, parameters), atol=2e-8)


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_cross_entropy_is_exact_for_sums_that_would_overflow(output):
    layout = Layout(Graph(Network(hidden=()), 1, 2), output, LOSSES["cross_entropy"]())
    for t in (-5000.0, -30.0, 30.0, 5000.0):
        found = layout.sweep(np.array([[t, -t, 0, 0]]), np.ones((1, 1)), np.array([[1.0, 0.0]]))
        expected = -2 * special.log_expit(t) if output == "sigmoid" else -special.log_expit(2 * t)
        assert found.totals[0, 0] == pytest.approx(expected, rel=1e-12, abs=0)


def test_frozen_links_are_hidden_from_methods_and_keep_their_values():
    graph = Graph(Network(hidden=[{"units": 2, "frozen": True}], frozen=[(1, 0, 2, 0)]), 2, 1)
    objective, parameters = make_objective(graph)
    assert objective.size == 2
    np.testing.assert_array_equal(objective.complete(np.zeros(2)), [*parameters[:7], 0, 0])


def test_a_population_is_valued_like_its_members():
    objective, parameters = make_objective(drawn_graph(1), "softmax", overall=Penalty(**STRONG))
    population = parameters + np.random.default_rng(0).normal(size=(5, len(parameters)))
    np.testing.assert_allclose(objective.values(population), [objective.value(row) for row in population])


def test_a_halted_objective_raises():
    objective, parameters = make_objective(drawn_graph(1), "softmax")
    objective.halt.set()
    with pytest.raises(Interrupted):
        objective.value(parameters)
