"""The losses' records and kernels, against the definitions in PyTorch and finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from playground.network.curvature import gauss_newton, hessian, information
from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.network.layout import Layout
from playground.network.losses import LOSSES
from playground.network.losses.distributions import Normal, Poisson
from playground.network.losses.margins import Hinge, Perceptron
from playground.network.losses.residuals import Huber, Quantile
from playground.network.minibatches import Rule, run_epochs
from playground.network.mixtures import Mixture
from playground.network.objective import Objective, Strengths
from tests.reference import drawn_graph, finite_differences, forward

CASES = [
    *(
        (loss, function, n)
        for loss in (Hinge(), Perceptron())
        for function in ("identity", "step")
        for n in (1, 4)
    ),
    *(
        (loss, function, 2)
        for loss in (Huber(0.4), Quantile(0.8))
        for function in ("identity", "tanh", "softmax")
    ),
    (Poisson(), "identity", 2),
    (Normal(1), "identity", 2),
    (Normal(2), "identity", 6),
    (Normal(10), "identity", 30),
]
each_case = pytest.mark.parametrize(("loss", "function", "outputs"), CASES, ids=str)
ALL = Penalty(l1=0.02, l2=0.03, elimination=0.2)


def targets_for(loss, outputs, rng, rows=37):
    if loss.gives_scores:
        classes = rng.integers(max(2, outputs), size=rows)
        return np.eye(outputs)[classes] if outputs > 1 else 2.0 * classes[:, None] - 1
    if loss.name == "poisson":
        return rng.poisson(2, (rows, outputs)).astype(float)
    return rng.normal(size=(rows, 1 if loss.name == "normal" else outputs))


def objective_of(loss, function, outputs, plain=False):
    """Unless it is `plain`, it has every penalty, and class weights if it has classes."""
    rng, graph = np.random.default_rng(outputs), drawn_graph(5, "tanh", outputs=outputs)
    weights = tuple(rng.uniform(0.5, 2, max(2, outputs))) if loss.gives_scores and not plain else ()
    if not plain:
        graph = replace(graph, network=graph.network.edit("output.activity_penalty", ALL))
    strengths = Strengths.of(graph, Penalty() if plain else ALL, False)
    parameters, targets = rng.normal(0, 0.4, graph.parameters), targets_for(loss, outputs, rng)
    rows = (rng.normal(size=(len(targets), graph.inputs)), targets)
    return Objective(Layout(graph, function, loss, weights), *rows, strengths, False, parameters, Halt())


def in_torch(loss, f, y):
    import torch
    from torch import distributions, nn

    if loss.gives_scores:
        margin = float(loss.name == "hinge")
        if y.shape[1] == 1:
            return torch.relu(margin - y * f)[:, 0]
        return y.shape[1] * nn.functional.multi_margin_loss(f, y.argmax(1), margin=margin, reduction="none")
    if loss.name == "huber":
        return nn.functional.huber_loss(f, y, reduction="none", delta=loss.delta).sum(1)
    if loss.name == "quantile":
        return torch.maximum(loss.quantile * (y - f), (loss.quantile - 1) * (y - f)).sum(1)
    if loss.name == "poisson":
        return nn.functional.poisson_nll_loss(f, y, reduction="none").sum(1)
    logits = f[:, 2::3] if loss.components > 1 else torch.zeros_like(y)
    parts = distributions.Categorical(logits=logits), distributions.Normal(f[:, 0::3], f[:, 1::3].exp())
    return -distributions.MixtureSameFamily(*parts).log_prob(y[:, 0])


@each_case
def test_the_kernel_and_the_record_give_pytorch_s_losses_and_slopes(loss, function, outputs):
    torch = pytest.importorskip("torch")
    objective = objective_of(loss, function, outputs, plain=True)
    read = "identity" if loss.gives_scores else function
    f, y = forward(objective.graph, objective.held, objective.inputs, read)[-1], objective.targets
    variable = torch.tensor(f, requires_grad=True)
    expected = in_torch(loss, variable, torch.tensor(y))
    expected.sum().backward()
    assert objective.value(objective.held) == pytest.approx(expected.mean().item(), rel=1e-11)
    np.testing.assert_allclose(loss.terms(f, y, function).sum(axis=1), expected.detach(), atol=1e-12)
    np.testing.assert_allclose(loss.slope(f, y), variable.grad, atol=1e-11)


@each_case
def test_gradients_and_hessians_match_finite_differences(loss, function, outputs):
    objective = objective_of(loss, function, outputs)
    w = objective.held
    expected = finite_differences(objective.value, w)
    np.testing.assert_allclose(objective.value_and_gradient(w)[1], expected, atol=1e-7)
    expected = finite_differences(lambda w: objective.value_and_gradient(w)[1], w)
    np.testing.assert_allclose(hessian(objective, w), expected, atol=1e-7 * (1 + abs(expected).max()))
    for matrix in (gauss_newton, information):
        values = np.linalg.eigvalsh(matrix(objective, w))
        assert values[0] > -1e-9 * values[-1]


@each_case
@pytest.mark.parametrize("size", [1, 37])
def test_descent_follows_the_same_gradient_with_any_batch(loss, function, outputs, size):
    objective = objective_of(loss, function, outputs, plain=True)
    expected = objective.held
    for first in range(0, 37, size):
        rows = slice(first, first + size)
        batch = replace(objective, inputs=objective.inputs[rows], targets=objective.targets[rows])
        expected = expected - 0.01 * batch.value_and_gradient(expected)[1]
    start = type("Start", (), {"weights": objective.held, "memory": {}, "seed": 0})
    found = run_epochs(objective, Rule("sgd", size, False), [start], np.array([0.01]))
    np.testing.assert_allclose(found.weights[-1], expected, atol=1e-5)


@pytest.mark.parametrize("outputs", [1, 3])
def test_a_tie_has_the_gradient_of_a_mistake_for_the_perceptron(outputs):
    graph, y = Graph(Network(hidden=()), 1, outputs), np.eye(outputs)[:1]
    errors = Layout(graph, "step", Perceptron()).trace(np.zeros(graph.parameters), np.ones((1, 1)), y).errors
    expected = [-1] if outputs == 1 else [-2, 1, 1]
    assert errors[1:, 0].tolist() == expected == Perceptron().slope(np.zeros_like(y), y)[0].tolist()


@pytest.mark.parametrize(
    ("loss", "outputs"),
    [(Hinge(), 1), (Hinge(), 4), (Huber(0.4), 1), (Quantile(0.8), 1), (Poisson(), 1), (Normal(), 2)],
)
def test_no_constant_beats_the_best_constant(loss, outputs):
    rng = np.random.default_rng(1)
    y = targets_for(loss, outputs, rng)
    weights = rng.uniform(0.1, 3, len(y)) if loss.gives_scores else None

    def mean(f):
        return np.average(loss.terms(f, y, "identity").sum(axis=1), weights=weights)

    found = optimize.differential_evolution(mean, [(-3, 3)] * outputs, seed=0, tol=1e-4, polish=False).fun
    assert found - 0.01 < mean(loss.best_constant(y, weights)) <= found + 1e-9


@pytest.mark.parametrize("loss", [Huber(0.7), Normal()])
def test_the_information_is_the_mean_hessian_under_the_loss_s_own_law(loss):
    f = np.array([[0.3, -0.4]])[:, : 1 + (loss.name == "normal")]

    def density(y):
        return np.exp(-loss.terms(f, np.array([[y]]), "identity").sum())

    def weighted(y):
        return density(y) * loss.curvature(f, np.array([[y]]), "hessian")

    mean = integrate.quad_vec(weighted, -40, 40, points=(-0.4, 1.0))[0] / integrate.quad(density, -40, 40)[0]
    np.testing.assert_allclose(loss.curvature(f, f[:, :1], "information"), mean, atol=1e-6)


def test_a_mixture_has_scipy_s_moments_quantiles_and_draws():
    mixture = Mixture.of(np.array([[-1, np.log(0.3), 0, 2, np.log(0.8), np.log(3)]])).scaled(10, 2)
    parts = [stats.Normal(mu=8, sigma=0.6), stats.Normal(mu=14, sigma=1.6)]
    peer = stats.Mixture(parts, weights=[0.25, 0.75])
    assert (mixture.mean[0], mixture.deviation[0]) == pytest.approx((peer.mean(), peer.standard_deviation()))
    assert mixture.density(np.array([9.0])) == pytest.approx(peer.pdf(9.0))
    assert [mixture.quantile(p)[0] for p in (0.05, 0.95)] == pytest.approx(peer.icdf([0.05, 0.95]))
    many = Mixture.of(mixture.as_outputs().repeat(4000, axis=0))
    assert stats.kstest(many.sample(np.random.default_rng(0)), peer.cdf).pvalue > 0.01


def test_a_loss_that_the_kernels_lack_is_refused():
    class Cubic(LOSSES["absolute"]):
        name = "cubic"

    with pytest.raises(ValueError, match="do not have the loss cubic"):
        Layout(Graph(Network(), 2, 1), "identity", Cubic())
