from dataclasses import replace

import numpy as np
import pytest
from scipy import signal, special

import playground
from playground import Experiment, InputError
from playground.methods import hamiltonian
from playground.methods.mixing import effective_size, split_r_hat
from playground.network.description import Network
from playground.network.graph import Graph
from tests.reference import make_objective


def sampler(objective, weights, **settings):
    method = Experiment(method={"name": "hmc", "leapfrog_steps": 6, **settings}).method
    return method, method.start(objective, weights, np.random.default_rng(0))


def regression(summed=False):
    return make_objective(Graph(Network(hidden=()), 2, 1), "identity", "squared", rows=12, summed=summed)


def autoregressive(rho, length, chains):
    noise = np.random.default_rng(0).normal(size=(length + 200, chains))
    return signal.lfilter([1], [1, -rho], noise, axis=0)[200:]


@pytest.mark.parametrize(("summed", "prior", "noise"), [(False, 2.0, 0.3), (True, 0.2, 0.8)])
def test_with_no_hidden_layer_the_draws_give_the_exact_posterior_of_predictions(summed, prior, noise):
    objective, w = regression(summed)
    method, step = sampler(objective, w, prior_scale=prior, noise_scale=noise)
    step = method.advance(objective, step, 200 + 1600)
    x = np.column_stack([objective.inputs, np.ones(12)])
    covariance = np.linalg.inv(x.T @ x / noise**2 + np.eye(3) / prior**2)
    points = np.array([[0, 0, 1], [1, -1, 1], [5, 0, 1], [-2, -6, 1]])
    mean = points @ covariance @ x.T @ objective.targets.ravel() / noise**2
    spread = np.sqrt(np.diag(points @ covariance @ points.T))
    predictions = step.draws @ points.T
    standard_error = spread / np.sqrt(step.readings["effective_draws"])
    assert (abs(predictions.mean(axis=0) - mean) < 3 * standard_error).all()
    np.testing.assert_allclose(predictions.std(axis=0), spread, rtol=3 / np.sqrt(800))
    assert step.readings["r_hat"] < 1.02
    assert 200 < step.readings["effective_draws"] <= len(step.draws) == 400


def test_for_classes_the_draws_match_the_posterior_by_quadrature_and_ignore_the_noise_scale():
    objective, w = make_objective(Graph(Network(hidden=()), 1, 1), rows=8)
    objective.targets = (objective.inputs > 0).astype(float)
    method, step = sampler(objective, w, prior_scale=2, noise_scale=0.01)
    draws = method.advance(objective, step, 200 + 1600).draws
    grid = np.stack(np.meshgrid(*[np.linspace(-12, 12, 201)] * 2), axis=-1).reshape(-1, 2)
    margins = (2 * objective.targets - 1) * (objective.inputs * grid[:, 0] + grid[:, 1])
    density = special.softmax(special.log_expit(margins).sum(axis=0) - (grid**2).sum(axis=1) / 8)
    mean = density @ grid
    spread = np.sqrt(density @ (grid - mean) ** 2)
    assert (abs(draws.mean(axis=0) - mean) < 3 * spread / np.sqrt(400)).all()
    np.testing.assert_allclose(draws.std(axis=0), spread, rtol=3 / np.sqrt(800))


def test_the_warm_up_is_discarded_and_the_rest_is_thinned_evenly_at_a_fixed_step_size(monkeypatch):
    monkeypatch.setattr(hamiltonian, "MOST_DRAWS", 16)
    objective, w = regression()
    method, start = sampler(objective, w, warm_up=20)
    step, chain = method.advance(objective, start, 20), []
    size = step.readings["step_size"]
    assert step.draws is None
    for number in range(1, 101):
        step = method.advance(objective, step, 1)
        chain.append(step.weights)
        stride = next(stride for stride in (1, 2, 4, 8, 16) if number // stride <= 16)
        np.testing.assert_array_equal(step.draws, chain[stride - 1 :: stride])
    assert step.readings["step_size"] == size
    np.testing.assert_equal(vars(method.advance(objective, start, 120)), vars(step))
    moved = np.diff([method.advance(objective, start, 20).weights, *chain], axis=0).any(axis=1)
    assert step.readings["acceptance"] == moved.mean()


@pytest.mark.parametrize("target", [0.6, 0.9])
def test_the_warm_up_reaches_the_target_acceptance_from_a_poor_step_size(target):
    objective, w = regression()
    objective.inputs = objective.inputs * 1000
    method, step = sampler(objective, w, target_acceptance=target, warm_up=400)
    assert method.advance(objective, step, 400).readings["acceptance"] == pytest.approx(target, abs=0.06)


def test_an_edit_discards_the_draws_and_keeps_the_step_size():
    objective, w = regression()
    method, step = sampler(objective, w, warm_up=10)
    step = method.advance(objective, step, 30)
    resumed = method.resume(objective, step, step.weights, np.random.default_rng(1))
    assert (resumed.draws, resumed.readings) == (None, {"step_size": step.readings["step_size"]})


def test_a_chain_that_never_moves_is_not_called_mixed():
    objective, w = regression()
    method, step = sampler(objective, w, warm_up=10)
    step = method.advance(objective, step, 10)
    step = method.advance(objective, replace(step, memory=step.memory | {"size": np.array(1e3)}), 30)
    assert (step.readings["acceptance"], step.readings["r_hat"]) == (0, np.inf)
    assert step.readings["effective_draws"] < 2


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_the_effective_size_of_an_autoregressive_chain_has_its_closed_form(rho):
    chain = autoregressive(rho, 20_001, 10)
    assert effective_size(chain).mean() == pytest.approx(20_000 * (1 - rho) / (1 + rho), rel=0.06)
    np.testing.assert_allclose(split_r_hat(chain), 1, atol=0.01)


def test_halves_that_disagree_raise_r_hat_by_its_closed_form_and_leave_few_effective_draws():
    chain = autoregressive(0, 20_000, 3)
    chain[10_000:] += [1, 2, 4]
    np.testing.assert_allclose(split_r_hat(chain), np.sqrt(1 + np.array([1, 4, 16]) / 2), rtol=0.02)
    assert effective_size(chain).max() < 5


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"training.penalty.l2": 0.1}, "prior in place of penalties"),
        ({"network.hidden.0.activity_penalty.l1": 0.1}, "prior in place of penalties"),
        ({"network.output.bias_penalty.elimination": 0.1}, "prior in place of penalties"),
        ({"training.loss": "absolute"}, "takes none from the absolute loss"),
        ({"training.loss": "squared"}, "needs a likelihood"),
        ({"network.output.function": "tanh"}, "needs a likelihood"),
        ({"data.validation": 0.2, "training.early_stopping": {}}, "no best step"),
        ({"network.hidden": [{"units": 150}] * 2}, "limit is 20,000 parameters"),
    ],
)
def test_what_has_no_meaning_for_a_posterior_is_refused_in_words(changes, reason):
    with pytest.raises(InputError, match=reason):
        playground.train(Experiment(method="hmc").edit_all(changes))
