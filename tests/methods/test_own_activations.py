"""Layers whose units have different activations, against PyTorch, NumPy and finite differences."""

import numpy as np
import pytest

import playground
from playground import Experiment
from playground.methods import AnyMethod
from playground.methods.method import MethodState
from playground.methods.surface import Surface
from playground.network.curvature import hessian
from playground.network.description import Network
from playground.network.graph import Graph
from playground.network.minibatches import Rule, Workspace, run_epochs
from playground.network.starts import starting_parameters
from playground.settings import kinds
from tests import reference
from tests.methods.test_deep_networks import mixed_graph, objective_of, torch_network
from tests.reference import drawn_graph, finite_differences, make_objective, with_own_activations


def torch_gradient(graph, objective, parameters, training):
    torch = pytest.importorskip("torch", reason="PyTorch is in the optional `peers` extra")
    sums, tensors, _ = torch_network(torch, graph, parameters)
    with torch.no_grad():
        for tensor, places in tensors:
            tensor.copy_(torch.tensor(np.where(places >= 0, parameters[places], 0)))
    x, y = torch.tensor(objective.inputs), torch.tensor(objective.targets)
    loss = torch.nn.functional.cross_entropy(sums(x, training), y)
    loss.backward()
    gradient = np.zeros(graph.parameters)
    for tensor, places in tensors:
        if tensor.grad is not None:
            gradient[places[places >= 0]] = tensor.grad.numpy()[places >= 0]
    return loss.item(), gradient


def descent_gradient(objective, parameters, dtype):
    """How far one step of SGD at rate 1 moves the weights, with all the rows as its batch."""
    rule = Rule("sgd", len(objective.inputs), False)
    moved = run_epochs(objective, rule, [MethodState(parameters)], np.ones(1), dtype=dtype)
    return np.where(objective.graph.is_statistic, 0, parameters - moved.weights[-1])


@pytest.mark.parametrize("seed", range(16))
def test_both_kernels_give_pytorchs_gradient(seed):
    graph = with_own_activations(mixed_graph(seed, ["none", "layer", "batch"]), seed)
    objective, w = objective_of(graph, seed, rows=[5, 16, 37, 64][seed % 4])
    value, gradient = objective.value_and_gradient(w)
    expected_value, expected = torch_gradient(graph, objective, w, training=False)
    assert value == pytest.approx(expected_value, rel=1e-10)
    np.testing.assert_allclose(gradient, expected, atol=1e-9)
    expected = torch_gradient(graph, objective, w, training=True)[1]
    np.testing.assert_allclose(descent_gradient(objective, w, np.float32), expected, rtol=1e-3, atol=2e-4)


@pytest.mark.parametrize("seed", range(12))
def test_a_batch_of_one_gives_pytorchs_gradient(seed):
    graph = with_own_activations(drawn_graph(seed, widest=[6, 50][seed % 2]), seed)
    objective, w = make_objective(graph, "softmax", rows=1, seed=seed)
    expected = torch_gradient(graph, objective, w / 2, training=True)[1]
    np.testing.assert_allclose(descent_gradient(objective, w / 2, np.float32), expected, rtol=1e-4, atol=1e-5)


def test_a_batch_in_two_halves_gives_pytorchs_gradient():
    graph = with_own_activations(Graph(Network(hidden=[{"units": 90}, {"units": 70}]), 3, 3), 0)
    objective, w = make_objective(graph, "softmax", rows=200)
    assert Workspace(objective, Rule("sgd", 200, False), np.float32).halved
    expected = torch_gradient(graph, objective, w / 4, training=True)[1]
    np.testing.assert_allclose(descent_gradient(objective, w / 4, np.float32), expected, atol=1e-5)


def test_the_units_of_a_patch_layer_have_their_own_activations():
    network = Network(hidden=[{"patch": {"maps": 2, "shared": True}}])
    graph = with_own_activations(Graph(network, 16, 3, (4, 4)), 1)
    objective, w = make_objective(graph, "softmax")
    trace = objective.layout.trace(w, objective.inputs)
    for unit, (name, a) in enumerate(reference.unit_functions(graph, 1), 16):
        np.testing.assert_allclose(trace.outputs[unit], reference.FUNCTIONS[name](trace.sums[unit], a))
    gradient = objective.value_and_gradient(w)[1]
    np.testing.assert_allclose(gradient, finite_differences(objective.value, w), atol=2e-8)


@pytest.mark.parametrize("seed", range(1, 8))
def test_the_hessian_matches_finite_differences(seed):
    graph = with_own_activations(mixed_graph(seed, ["none", "layer"]), seed)
    objective, w = objective_of(graph, seed, rows=9)
    expected = finite_differences(lambda w: objective.value_and_gradient(w)[1], w)
    np.testing.assert_allclose(hessian(objective, w), expected, atol=1e-6 * (1 + abs(expected).max()))


@pytest.mark.parametrize("method", kinds(AnyMethod))
def test_every_method_trains_own_activations_as_it_does_a_layers(method):
    plain = Experiment(network={"hidden": [{"units": 3, "activation": "mish"}]}, method=method)
    plain = plain.edit("training.steps", 4)
    own = [{"unit": (1, place), "activation": "mish"} for place in range(3)]
    by_unit = plain.edit_all({"network.hidden.0.activation": "step", "network.units": own})
    np.testing.assert_array_equal(*(playground.train(each).weights[0, 1] for each in (plain, by_unit)))


def test_one_unit_with_a_kink_creases_the_surface():
    for own, creased in (("relu", True), ("gaussian", False)):
        network = Network(units=[{"unit": (2, 1), "activation": own}])
        assert Surface(make_objective(Graph(network, 2, 1))[0]).creased == creased


def test_each_unit_starts_as_it_would_in_a_layer_of_its_activation():
    def first_weights(activation, units=()):
        graph = Graph(Network(hidden=[{"units": 3, "activation": activation}], units=units), 2, 1)
        return graph.weights(starting_parameters(graph, 0))[0, 1]

    mixed = first_weights("tanh", [{"unit": (1, 1), "activation": "relu"}])
    np.testing.assert_array_equal(mixed, np.where([0, 1, 0], first_weights("relu"), first_weights("tanh")))
