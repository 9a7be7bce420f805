"""Residuals, normalisation, AdamW, clipping and warm-up, against PyTorch and finite differences."""

import numpy as np
import pytest

from playground import Experiment, InputError
from playground.methods.method import MethodState
from playground.network.curvature import gauss_newton, hessian
from playground.network.description import Network, Penalty
from playground.network.graph import GAIN, RUNNING_MEAN, RUNNING_VARIANCE, SHIFT, Graph
from playground.network.layout import Layout
from playground.network.losses import LOSSES
from playground.network.minibatches import Rule, run_epochs
from playground.network.starts import starting_parameters
from playground.training.problem import Problem
from tests import reference
from tests.reference import finite_differences, make_objective

SMOOTH = ["tanh", "silu", "softplus", "sine", "gelu", "identity", "sigmoid"]


def mixed_graph(seed, norms, activations=SMOOTH, outputs=3, **settings):
    """Random layers of two widths, with every residual that fits half the time, and cuts and skips."""
    rng = np.random.default_rng(seed)
    sizes = [3, *rng.choice([3, 3, 3, 18 if seed % 4 == 0 else 4], rng.integers(2, 5)).tolist(), outputs]
    hidden = []
    for layer, units in enumerate(sizes[1:-1], 1):
        fitting = [layer - before for before in range(layer) if sizes[before] == units]
        choices = {"activation": activations, "norm": norms, "residual": [0, *fitting, *fitting]}
        hidden.append({"units": units, **{key: rng.choice(among).item() for key, among in choices.items()}})
    pairs = [(a, b) for b in range(len(sizes)) for a in range(b)]
    links = [
        (a, i, b, j)
        for a, b in pairs
        for i in range(3)
        for j in range(min(3, sizes[b]))
        if rng.random() < 0.12
    ]
    cut, skip = ([link for link in links if (link[2] == link[0] + 1) == near] for near in (True, False))
    return Graph(Network(hidden=[layer | settings for layer in hidden], cut=cut, skip=skip), 3, outputs)


def objective_of(graph, seed, output="softmax", loss="cross_entropy", class_weights=(), **more):
    objective, parameters = make_objective(graph, output, loss, seed=seed, **more)
    objective.layout = Layout(graph, output, LOSSES[loss](), class_weights)
    variances = graph.parameter_links.source == RUNNING_VARIANCE
    parameters[variances] = 0.5 + parameters[variances] ** 2
    return objective, parameters


@pytest.mark.parametrize("seed", range(12))
def test_gradients_match_finite_differences(seed):
    graph = mixed_graph(seed, ["none", "layer", "batch"], activity_penalty=Penalty(l2=0.05 * (seed % 2)))
    objective, w = objective_of(graph, seed, class_weights=(1, 3, 0.5), rows=70, overall=Penalty(l2=0.01))
    expected = np.where(graph.is_statistic, 0, finite_differences(objective.value, w))
    np.testing.assert_allclose(
        objective.value_and_gradient(w)[1], expected, atol=2e-6 * (1 + abs(expected).max())
    )


@pytest.mark.parametrize("seed", range(15))
def test_hessians_match_finite_differences(seed):
    output, loss = reference.OUTPUTS_AND_LOSSES[seed % 8]
    graph = mixed_graph(
        seed, ["none", "layer", "layer"], activity_penalty=Penalty(elimination=0.1 * (seed % 2))
    )
    graph = Graph(graph.network.edit("hidden.1.frozen", seed % 5 == 0), 3, 3)
    objective, w = objective_of(graph, seed, output, loss, (2, 1, 0.3) * (seed % 3 > 0), rows=9)
    w = w[graph.free]
    expected = finite_differences(lambda w: objective.value_and_gradient(w)[1], w)
    np.testing.assert_allclose(hessian(objective, w), expected, atol=1e-6 * (1 + abs(expected).max()))


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_gauss_newton_matrix_is_that_of_the_jacobian(seed):
    graph = mixed_graph(seed, ["layer"], outputs=1)
    objective, w = objective_of(graph, seed, "identity", "squared", rows=9, summed=True)
    jacobian = finite_differences(lambda w: objective.layout.outputs(w[None], objective.inputs).ravel(), w)
    expected = 2 * jacobian @ jacobian.T
    np.testing.assert_allclose(gauss_newton(objective, w), expected, atol=1e-6 * (1 + abs(expected).max()))


def torch_network(torch, graph, parameters):
    """From PyTorch's own modules. Returns the function, and each tensor with the parameters that it holds."""
    nn, network = torch.nn, graph.network
    numbers, biases = reference.matrices(network, graph.sizes, np.arange(1, graph.parameters + 1))
    tensors, norms = [], {}

    def tensor(numbers):
        places = numbers.astype(int) - 1
        tensors.append(
            (torch.tensor(np.where(places >= 0, parameters[places], 0), requires_grad=True), places)
        )
        return tensors[-1][0]

    weights = {pair: (tensor(matrix), torch.tensor(matrix > 0)) for pair, matrix in numbers.items()}
    biases = {layer: tensor(vector) for layer, vector in biases.items()}
    for layer, settings in enumerate(network.hidden, 1):
        kind = {"none": nn.Identity, "layer": nn.LayerNorm, "batch": nn.BatchNorm1d}[settings.norm]
        norms[layer] = kind(settings.units).double()
        names = {GAIN: "weight", SHIFT: "bias", RUNNING_MEAN: "running_mean", RUNNING_VARIANCE: "running_var"}
        tensors += [(getattr(norms[layer], names[key]), at) for key, at in graph.norm_places(layer).items()]
    functions = {
        "sine": torch.sin,
        "identity": nn.Identity(),
        "step": lambda x: (x > 0) + 0 * x,
        "gaussian": lambda x: (-(x**2)).exp(),
    }

    def activate(x, name, a):
        function = functions.get(name) or getattr(nn.functional, name)
        return function(x, a) if name in ("leaky_relu", "elu") else function(x)

    def sums(x, training):
        z = [x]
        for layer in range(1, len(graph.sizes)):
            a = biases[layer] + sum(z[i] @ (w * mask) for (i, j), (w, mask) in weights.items() if j == layer)
            if layer > len(network.hidden):
                return a
            settings = network.hidden[layer - 1]
            columns = zip(
                norms[layer].train(training)(a).T, reference.unit_functions(graph, layer), strict=True
            )
            z.append(
                torch.stack([activate(column, *function) for column, function in columns], 1)
                + (settings.residual and z[layer - settings.residual])
            )

    return sums, tensors, len(weights)


@pytest.mark.parametrize("seed", range(24))
def test_training_matches_pytorch_step_for_step(seed):
    torch = pytest.importorskip("torch", reason="PyTorch is in the optional `peers` extra")
    rng = np.random.default_rng(seed)
    graph = mixed_graph(seed, ["none", "layer", "batch"], [*SMOOTH, "relu", "elu", "step"])
    batch = [2, 5, 16, 33, 64][seed % 5]
    rows, class_weights = 2 * batch + [0, 1, 2][seed % 3], (1, 2.5, 0.5) if seed % 2 else ()
    objective, _ = objective_of(graph, seed, class_weights=class_weights, rows=rows, overall=Penalty(l2=0.01))
    w, clip, name = starting_parameters(graph, seed), rng.choice([None, 0.3]), ["adamw", "sgd"][seed // 2 % 2]
    own = {"weight_decay": 0.4, "epsilon": 1e-4} if name == "adamw" else {"momentum": 0.5}
    settings = {"batch_size": batch, "shuffle": False, "clip": clip, "learning_rate": 0.02, **own}
    method = Experiment(
        method={"name": name, "schedule": {"name": "cosine", "length": 6, "warm_up": 3}, **settings}
    ).method

    sums, tensors, matrices = torch_network(torch, graph, w)
    trained = [tensor for tensor, _ in tensors if tensor.requires_grad]
    groups = [{"params": trained[:matrices]}, {"params": trained[matrices:], "weight_decay": 0}]
    optimiser = (
        torch.optim.AdamW(groups, weight_decay=0.4, eps=1e-4)
        if name == "adamw"
        else torch.optim.SGD(trained, momentum=0.5)
    )
    x, y = torch.tensor(objective.inputs), torch.tensor(objective.targets)
    row_weights = y @ torch.tensor(class_weights or (1, 1, 1), dtype=y.dtype)
    step, exact, memory = method.start(objective, w, rng), w, {}
    rule = Rule(method.rule, batch, False, clip=clip or 0, **method.constants())
    for epoch in range(4):
        rate = 0.02 * min(1, (epoch + 1) / 3) * (1 + np.cos(np.pi * epoch / 6)) / 2
        for group in optimiser.param_groups:
            group["lr"] = rate
        for part in torch.arange(rows).split(batch):
            if len(part) > 1 or not graph.network.normalises_batches:
                optimiser.zero_grad()
                losses = torch.nn.functional.cross_entropy(sums(x[part], True), y[part], reduction="none")
                (
                    (losses * row_weights[part]).mean() + 0.01 * sum((t**2).sum() for t in trained[:matrices])
                ).backward()
                if clip:
                    torch.nn.utils.clip_grad_norm_(trained, clip)
                optimiser.step()
        step = method.advance(objective, step, 1)
        moved = run_epochs(
            objective, rule, [MethodState(exact, memory=memory)], np.array([rate]), dtype=np.float64
        )
        exact = moved.weights[-1]
        memory = {name: rows[-1] for name, rows in moved.memory.items()}
        for tensor, places in tensors:
            np.testing.assert_allclose(exact[places[places >= 0]], tensor.detach()[places >= 0], atol=1e-9)
        # A batch of two is normalised to ±1, which magnifies float32's rounding.
        np.testing.assert_allclose(step.weights, exact, atol=2e-4 if batch > 2 else 2e-2)
    expected = torch.softmax(sums(x, False), 1).detach()
    np.testing.assert_allclose(
        objective.layout.outputs(exact[None], objective.inputs)[0], expected, atol=1e-9
    )


def test_dropout_comes_after_the_residual_and_is_backpropagated_through_it():
    graph = Graph(Network(hidden=[{"units": 3, "dropout": 0.3, "residual": 1}] * 2), 3, 1)
    objective, w = make_objective(graph, rows=20)
    moved = run_epochs(objective, Rule("sgd", 20, False), [MethodState(w)], np.ones(1), dtype=np.float64)
    with objective.layout.machine(np.float64) as machine:
        scales = machine.dropout_scale[objective.layout.unit_offsets[:, None] + np.arange(20)].T

    def loss(w):
        (weights, biases), z = reference.matrices(graph.network, graph.sizes, w), objective.inputs
        for layer in (1, 2):
            z = (np.tanh(z @ weights[layer - 1, layer] + biases[layer]) + z) * scales[:, graph.units(layer)]
        f = reference.FUNCTIONS["sigmoid"](z @ weights[2, 3] + biases[3], 0)
        return reference.losses(f, objective.targets, "sigmoid", "cross_entropy").mean()

    np.testing.assert_allclose(w - moved.weights[-1], finite_differences(loss, w), atol=1e-8)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"method": "lbfgs"}, "takes no minibatches"),
        ({"method.batch_size": 1}, "at least 2 rows"),
        ({"method.batch_size": 65}, "up to 64 rows"),
        ({"method.batch_size": "all"}, "up to 64 rows"),
        ({"network.hidden.0.residual": 1}, "has 6 units and there are 2 inputs"),
        ({"network.hidden.1.residual": 1}, "has 4 units and layer 1 has 6"),
        ({"network.hidden.1.residual": 3}, "beyond the inputs"),
    ],
)
def test_what_cannot_be_combined_is_refused_with_its_reason(edits, words):
    with pytest.raises(InputError, match=words):
        Problem.of(Experiment().edit_all({"network.hidden.0.norm": "batch"} | edits))
