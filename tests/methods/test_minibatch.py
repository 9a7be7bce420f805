from dataclasses import replace

import numpy as np
import pytest

from playground import Experiment
from playground.methods.method import MethodState
from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.kernels.machine import PITCH
from playground.network.minibatches import Rule, run_epochs
from tests import reference
from tests.reference import drawn_graph, finite_differences, make_objective


def method(**settings):
    return Experiment(method=settings).method


def trained(chosen, objective, parameters, epochs):
    return chosen.advance(objective, chosen.start(objective, parameters, np.random.default_rng(0)), epochs)


def documented_update(name, settings):
    """The algorithms as torch.optim's documentation states them."""
    state = {"t": 0, "m": 0.0, "v": 0.0}

    def update(w, g, rate):
        state["t"] += 1
        if name == "sgd":
            state["m"] = g if state["t"] == 1 else settings.get("momentum", 0) * state["m"] + g
            return w - rate * (
                g + settings["momentum"] * state["m"] if settings.get("nesterov") else state["m"]
            )
        if name == "adagrad":
            state["v"] += g**2
            return w - rate * g / (np.sqrt(state["v"]) + 1e-10)
        if name == "rmsprop":
            state["v"] = 0.99 * state["v"] + 0.01 * g**2
            return w - rate * g / (np.sqrt(state["v"]) + 1e-8)
        state["m"], state["v"] = 0.9 * state["m"] + 0.1 * g, 0.999 * state["v"] + 0.001 * g**2
        mean, square = state["m"] / (1 - 0.9 ** state["t"]), state["v"] / (1 - 0.999 ** state["t"])
        return w - rate * mean / (np.sqrt(square) + 1e-8)

    return update


RULES = [
    ("sgd", {}),
    ("sgd", {"momentum": 0.8}),
    ("sgd", {"momentum": 0.8, "nesterov": True}),
    ("adagrad", {}),
    ("rmsprop", {}),
    ("adam", {}),
]


@pytest.mark.parametrize(("name", "settings"), RULES)
@pytest.mark.parametrize(("batch", "summed"), [(8, False), (100, False), (8, True)])
def test_updates_follow_the_documented_rules_step_for_step(name, settings, batch, summed):
    penalty = Penalty(l2=0.01, elimination=0.02)
    objective, w = make_objective(drawn_graph(2, "tanh"), "softmax", rows=110, overall=penalty, summed=summed)
    chosen = method(name=name, learning_rate=0.002, batch_size=batch, shuffle=False, **settings)
    step, update = chosen.start(objective, w, np.random.default_rng(0)), documented_update(name, settings)
    for _ in range(3):
        for start in range(0, 110, batch):
            rows = slice(start, start + batch)
            part = replace(
                objective, inputs=objective.inputs[rows], targets=objective.targets[rows], summed=False
            )
            pull = objective.strengths.gradient(w)
            w = update(w, (part.value_and_gradient(w)[1] - pull) * (110 if summed else 1) + pull, 0.002)
        step = chosen.advance(objective, step, 1)
        np.testing.assert_allclose(step.weights, w, atol=2e-5)


@pytest.mark.parametrize(("name", "settings"), RULES)
def test_updates_match_pytorch_itself(name, settings):
    torch = pytest.importorskip("torch", reason="PyTorch is in the optional `peers` extra")
    graph = Graph(Network(hidden=[{"units": 5, "activation": "gelu"}]), 2, 3)
    objective, parameters = make_objective(graph, "softmax", rows=25)
    arrays = (*graph.weights(parameters).values(), *graph.biases(parameters).values())
    alpha, beta, alpha0, beta0 = tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    kind = {"sgd": "SGD", "adagrad": "Adagrad", "rmsprop": "RMSprop", "adam": "Adam"}[name]
    optimiser = getattr(torch.optim, kind)(tensors, lr=0.01, **settings)
    x, y = torch.tensor(objective.inputs), torch.tensor(objective.targets)
    for rows in [slice(0, 10), slice(10, 20), slice(20, 25)] * 4:
        optimiser.zero_grad()
        sums = torch.nn.functional.gelu(x[rows] @ alpha + alpha0) @ beta + beta0
        torch.nn.functional.cross_entropy(sums, y[rows]).backward()
        optimiser.step()
    chosen = method(name=name, learning_rate=0.01, batch_size=10, shuffle=False, **settings)
    weights = graph.weights(trained(chosen, objective, parameters, 4).weights)
    np.testing.assert_allclose(weights[0, 1], alpha.detach(), atol=1e-5)
    np.testing.assert_allclose(weights[1, 2], beta.detach(), atol=1e-5)


def test_the_float64_kernel_takes_the_exact_gradient_step():
    objective, w = make_objective(drawn_graph(4), "softmax", rows=150)
    rule = Rule("sgd", 150, False)
    moved = run_epochs(objective, rule, [MethodState(w)], np.array([0.5]), dtype=np.float64)
    np.testing.assert_allclose(moved.weights[-1], w - 0.5 * objective.value_and_gradient(w)[1], rtol=1e-12)


def test_dropout_zeroes_its_share_divides_the_rest_and_backpropagates_through_the_mask():
    graph = Graph(
        Network(hidden=[{"units": 40, "dropout": 0.2}], input_dropout=0.3, skip=[(0, 0, 2, 0)]), 20, 1
    )
    objective, w = make_objective(graph, rows=64)
    step = trained(method(name="sgd", learning_rate=1, batch_size="all"), objective, w, 1)
    with objective.layout.machine(np.float32) as machine:
        factors = machine.dropout_scale.reshape(-1, PITCH)[objective.layout.unit_offsets // PITCH, :64].T
    kept = {layer: factors[:, graph.units(layer)] for layer in (0, 1)}
    for layer, rate in ((0, 0.3), (1, 0.2)):
        np.testing.assert_allclose(np.unique(kept[layer]), [0, 1 / (1 - rate)], rtol=1e-6)
        assert np.mean(kept[layer] == 0) == pytest.approx(rate, abs=0.035)
        assert len(np.unique(kept[layer], axis=0)) > 60

    def loss(parameters):
        f = reference.forward(graph, parameters, objective.inputs, "sigmoid", kept)[-1]
        return reference.losses(f, objective.targets, "sigmoid", "cross_entropy").mean()

    np.testing.assert_allclose(w - step.weights, finite_differences(loss, w), atol=1e-5)
    np.testing.assert_array_equal(step.dropped[:60], factors[0, :60] == 0)


def test_l1_under_sgd_reaches_exact_zeros_and_can_leave_them():
    graph = Graph(Network(hidden=()), 4, 1)
    objective, _ = make_objective(graph, "identity", "squared", rows=200, overall=Penalty(l1=0.2))
    objective.targets = objective.inputs @ np.array([[1.0], [0], [-0.5], [0.02]])
    chosen = method(name="sgd", learning_rate=0.1, batch_size="all")
    weights = trained(chosen, objective, np.array([0, 1, 1, 1, 0.0]), 500).weights
    from sklearn.linear_model import Lasso

    lasso = Lasso(alpha=0.1, tol=1e-10).fit(objective.inputs, objective.targets)
    np.testing.assert_allclose(weights[:4], lasso.coef_, atol=1e-5)
    assert weights[1] == weights[3] == 0


def test_shuffling_uses_every_row_once_in_a_new_order_each_epoch():
    # With a row for each input and rate ½, an epoch sets weight i to 1 less the bias when row i came.
    graph = Graph(Network(hidden=()), 12, 1)
    objective, _ = make_objective(graph, "identity", "squared", rows=12)
    objective.inputs, objective.targets = np.eye(12), np.ones((12, 1))
    chosen = method(name="sgd", learning_rate=0.05, batch_size=1)
    start = chosen.start(objective, np.zeros(13), np.random.default_rng(0))
    orders = set()
    for epoch in range(5):
        weights = chosen.advance(objective, replace(start, number=epoch), 1).weights[:12]
        np.testing.assert_allclose(np.sort(weights)[::-1], 0.1 * 0.9 ** np.arange(12), rtol=1e-5)
        orders.add(tuple(weights.argsort()))
    assert len(orders) == 5


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        ("constant", [1, 1, 1, 1, 1]),
        ({"name": "inverse", "length": 2}, [1, 2 / 3, 1 / 2, 2 / 5, 1 / 3]),
        ({"name": "exponential", "decay": 0.5}, [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16]),
        ({"name": "step", "length": 2, "drop": 0.1}, [1, 1, 0.1, 0.1, 0.01]),
        ({"name": "cosine", "length": 3}, [1, 0.75, 0.25, 0, 0]),
    ],
)
def test_schedules_set_the_rate_of_each_epoch(schedule, factors):
    objective, start = make_objective(drawn_graph(0, "tanh"), "softmax")
    w = start
    for factor in factors:
        w = w - 0.3 * factor * objective.value_and_gradient(w)[1]
    step = trained(
        method(name="sgd", learning_rate=0.3, batch_size="all", schedule=schedule), objective, start, 5
    )
    np.testing.assert_allclose(step.weights, w, atol=1e-6)
    assert step.readings["learning_rate"] == pytest.approx(0.3 * factors[-1])
