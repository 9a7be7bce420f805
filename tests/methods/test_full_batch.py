from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy import optimize, special
from sklearn.linear_model import Lasso, LogisticRegression, QuantileRegressor
from threadpoolctl import threadpool_info, threadpool_limits

import playground
from playground import Experiment, InputError
from playground.methods import AnyMethod
from playground.methods.cholesky import Cholesky
from playground.methods.full_batch import FullBatch
from playground.methods.surface import Surface
from playground.methods.trust_regions import dogleg, lowest_within
from playground.network.curvature import gauss_newton, hessian
from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.settings import kinds
from tests.reference import drawn_graph, make_objective

NAMES = [name for name, kind in kinds(AnyMethod).items() if issubclass(kind, FullBatch)]
ROWS = 120


def steps(name, objective, weights, count, **settings):
    """The step after each iteration, the start included."""
    method = Experiment(method={"name": name, **settings}).method
    taken = [method.start(objective, weights, np.random.default_rng(0))]
    while len(taken) <= count and not taken[-1].stopped:
        taken.append(method.advance(objective, taken[-1], 1))
    return taken


def linear(output, loss, outputs=1, **settings):
    """No hidden layer, four correlated inputs of which two matter, and noisy targets."""
    objective, w = make_objective(Graph(Network(hidden=()), 4, outputs), output, loss, ROWS, **settings)
    rng = np.random.default_rng(1)
    x = objective.inputs + 0.5 * objective.inputs[:, :1]
    signal = x @ [1, 0, -0.7, 0] + 0.3 + rng.normal(size=ROWS)
    if loss != "cross_entropy":
        return replace(objective, inputs=x, targets=signal[:, None]), w
    classes = np.digitize(signal, [0] if outputs == 1 else [-0.5, 1])
    return replace(objective, inputs=x, targets=np.eye(max(2, outputs))[classes, -outputs:]), w


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize(
    ("output", "outputs", "decay"), [("sigmoid", 1, 0), ("sigmoid", 1, 0.05), ("softmax", 3, 0)]
)
def test_with_no_hidden_layer_it_reaches_logistic_regression(name, summed, output, outputs, decay):
    penalty = Penalty(l2=decay * (ROWS if summed else 1))
    objective, w = linear(output, "cross_entropy", outputs, overall=penalty, summed=summed)
    labels = objective.targets.argmax(axis=1) if outputs > 1 else objective.targets.ravel()
    model = LogisticRegression(C=1 / (2 * decay * ROWS) if decay else np.inf, tol=1e-12, max_iter=1000)
    expected = model.fit(objective.inputs, labels).predict_proba(objective.inputs)[:, -outputs:]
    end = steps(name, objective, w, 2000)[-1]
    assert end.stopped == "converged"
    found = objective.layout.outputs(end.weights[None], objective.inputs)[0]
    np.testing.assert_allclose(found, expected, atol=2e-5)
    assert name not in ("newton", "fisher_scoring") or end.number <= 10


def test_fisher_scoring_with_no_hidden_layer_is_irls_step_for_step():
    objective, _ = linear("sigmoid", "cross_entropy")
    x, y, beta = np.column_stack([objective.inputs, np.ones(ROWS)]), objective.targets.ravel(), np.zeros(5)
    for step in steps("fisher_scoring", objective, beta, 5)[1:]:
        p = special.expit(x @ beta)
        root = np.sqrt(p * (1 - p))
        beta = np.linalg.lstsq(x * root[:, None], (x @ beta + (y - p) / root**2) * root)[0]
        np.testing.assert_allclose(step.weights, beta, atol=1e-8)


@pytest.mark.parametrize("name", NAMES)
def test_under_l1_it_reaches_the_lasso_with_its_exact_zeros(name):
    objective, w = linear("identity", "squared", overall=Penalty(l1=0.4))
    lasso = Lasso(alpha=0.2, tol=1e-12).fit(objective.inputs, objective.targets)
    for start in (w, np.zeros(5)):
        end = steps(name, objective, start, 500)[-1]
        assert end.stopped == "converged"
        np.testing.assert_allclose(end.weights, [*lasso.coef_, *lasso.intercept_], atol=2e-5)
        assert np.count_nonzero(end.weights[:4]) == np.count_nonzero(lasso.coef_) < 4


@pytest.mark.parametrize("name", [name for name in NAMES if name != "newton"])
def test_the_kinks_of_the_absolute_loss_do_not_stop_it_short_of_median_regression(name):
    objective, w = linear("identity", "absolute")
    exact = QuantileRegressor(alpha=0).fit(objective.inputs, objective.targets.ravel())
    end = steps(name, objective, w, 500)[-1]
    assert end.stopped == "converged"
    least = objective.value(np.append(exact.coef_, exact.intercept_))
    assert objective.value(end.weights) == pytest.approx(least, rel=1e-4)


def test_newton_refuses_the_absolute_loss():
    with pytest.raises(InputError, match="absolute loss has none"):
        Experiment(method="newton", training={"loss": "absolute"})


@pytest.mark.parametrize("name", ["bfgs", "lbfgs", "newton", "levenberg_marquardt"])
def test_it_converges_among_the_kinks_of_relu(name):
    network, training = {"hidden": [{"units": 6, "activation": "relu"}]}, {"penalty": {"l2": 0.001}}
    experiment = Experiment(data={"source": "circle"}, network=network, training=training, method=name)
    report = playground.train(experiment).report
    assert (report["stopped"], report["error"]["train"]) == ("converged", 0)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("scale", [1e-9, 1e6])
def test_the_size_of_the_targets_does_not_fool_the_tolerance(name, scale):
    objective, _ = linear("identity", "squared")
    exact = np.linalg.lstsq(np.column_stack([objective.inputs, np.ones(ROWS)]), objective.targets.ravel())[0]
    end = steps(name, replace(objective, targets=objective.targets * scale), np.zeros(5), 500)[-1]
    assert end.stopped == "converged"
    np.testing.assert_allclose(end.weights / scale, exact, atol=2e-5)


@pytest.mark.parametrize("name", ["conjugate_gradient", "bfgs", "lbfgs"])
def test_it_is_far_quicker_than_steepest_descent_in_a_narrow_valley(name):
    objective, w = linear("identity", "squared")
    objective.inputs = objective.inputs * [1, 3, 10, 30]
    assert steps(name, objective, w, 60)[-1].stopped == "converged"
    assert not steps("line_search", objective, w, 200)[-1].stopped


def test_conjugate_gradients_solve_a_quadratic_in_as_many_steps_as_it_has_parameters():
    objective, w = linear("identity", "squared")
    end = steps("conjugate_gradient", objective, w, 5, flatness=0.001)[-1]
    assert abs(objective.value_and_gradient(end.weights)[1]).max() < 1e-8


def test_bfgs_follows_the_textbook_update_and_lbfgs_agrees_while_it_has_one_pair():
    objective, w = make_objective(drawn_graph(1, "tanh"), "softmax")
    taken = steps("bfgs", objective, w, 6)
    for before, after in pairwise(taken[1:]):
        s, y = after.weights - before.weights, after.memory["gradient"] - before.memory["gradient"]
        turn = np.eye(len(w)) - np.outer(s, y) / (s @ y)
        expected = turn @ before.memory["inverse"] @ turn.T + np.outer(s, s) / (s @ y)
        np.testing.assert_allclose(after.memory["inverse"], expected, atol=1e-9)
    np.testing.assert_allclose(steps("lbfgs", objective, w, 2)[-1].weights, taken[2].weights, atol=1e-10)


@pytest.mark.parametrize(
    ("name", "matrix", "reading"),
    [("newton", hessian, "shift"), ("levenberg_marquardt", gauss_newton, "damping")],
)
def test_the_readings_are_those_of_the_step_that_was_taken(name, matrix, reading):
    objective, w = make_objective(drawn_graph(1, "tanh"), "softmax")
    step = steps(name, objective, w, 1)[-1]
    shifted = matrix(objective, w) + step.readings[reading] * np.eye(len(w))
    move = -np.linalg.solve(shifted, objective.value_and_gradient(w)[1]) / 2 ** step.readings.get(
        "halvings", 0
    )
    assert np.linalg.eigvalsh(hessian(objective, w))[0] < 0 < np.linalg.eigvalsh(shifted)[0]
    np.testing.assert_allclose(step.weights - w, move, atol=1e-7)
    assert step.readings["step_length"] == pytest.approx(np.linalg.norm(move))


@pytest.mark.parametrize("length", [1e-6, 1, 1e6])
@pytest.mark.parametrize("flatness", [0.01, 0.9])
def test_the_line_search_meets_the_strong_wolfe_conditions(length, flatness):
    objective, w = make_objective(drawn_graph(2, "tanh"), "softmax")
    surface = Surface(objective)
    here = surface.at(w)
    g = here.gradient
    there, found = surface.search(here, -g, length, flatness)
    np.testing.assert_allclose(there.weights, w - found * g)
    assert there.value <= here.value - 1e-4 * found * (g @ g)
    assert abs(there.gradient @ g) <= flatness * (g @ g)


@pytest.mark.parametrize("radius", [0.01, 1, 100])
@pytest.mark.parametrize("case", ["bowl", "saddle", "hard"])
def test_the_trust_region_subproblem_is_solved_nearly_exactly(case, radius):
    for rng in map(np.random.default_rng, range(10)):
        axes = np.linalg.qr(rng.normal(size=(8, 8)))[0]
        bends, slopes = np.sort(rng.normal(size=8)), rng.normal(size=8)
        bends, slopes[0] = abs(bends) + 0.1 if case == "bowl" else bends - 1, 0 if case == "hard" else 1
        matrix, g, floor = axes * bends @ axes.T, axes @ slopes, max(0, -bends.min())

        def minus_dual(shift, bends=bends, slopes=slopes):
            return ((slopes**2 / (bends + shift)).sum() + shift * radius**2) / 2

        # The subproblem has no duality gap, so this is its exact minimum.
        least = -optimize.minimize_scalar(minus_dual, bounds=(floor, 1e4), options={"xatol": 1e-10}).fun
        move = lowest_within(matrix, g, radius, rng.normal(size=8), Halt())
        assert np.linalg.norm(move) <= radius * (1 + 1e-12)
        assert g @ move + move @ matrix @ move / 2 <= 0.96 * least


def test_the_double_dogleg_bends_at_the_cauchy_point_and_at_the_shortened_newton_step():
    # Here gᵀg = 40, gᵀBg = 512 and gᵀB⁻¹g = 32/7.
    model, g = np.diag([14.0, 2]), np.array([6.0, 2])
    newton, cauchy, eta = np.array([-3 / 7, -1]), -40 / 512 * g, 0.2 + 0.8 * 40**2 / (512 * 32 / 7)
    middle = (cauchy + eta * newton) / 2
    for point in (cauchy / 2, cauchy, middle, eta * newton, 0.9 * newton):
        np.testing.assert_allclose(dogleg(model, g, newton, np.linalg.norm(point)), point)
    np.testing.assert_array_equal(dogleg(model, g, newton, 5), newton)


def test_cholesky_solves_across_blocks_and_knows_an_indefinite_matrix():
    rng = np.random.default_rng(0)
    matrix, vector = rng.normal(size=(250, 250)), rng.normal(size=250)
    matrix += matrix.T
    least = np.linalg.eigvalsh(matrix)[0]
    assert Cholesky.of(matrix, -least - 0.01, Halt()) is None
    found = Cholesky.of(matrix, -least + 0.01, Halt()).solve(vector)
    np.testing.assert_allclose(matrix @ found + (0.01 - least) * found, vector, atol=1e-9)


def test_the_number_of_threads_changes_no_bit_and_is_given_back():
    objective, w = make_objective(Graph(Network(hidden=[{"units": 16}] * 2), 2, 3), "softmax", rows=100)
    found = []
    for threads in (1, 4):
        with threadpool_limits(threads):
            before = threadpool_info()
            found.append(steps("newton", objective, w, 2)[-1].weights)
            assert threadpool_info() == before
    np.testing.assert_array_equal(*found)


def test_bfgs_reproduces_figure_11_4_to_the_figures_of_nnet(public_data):
    folder = public_data / "benchmarks"
    lattice = np.loadtxt(folder / "esl_mixture_lattice.csv", delimiter=",", skiprows=1)
    source = {"name": "file", "path": str(folder / "esl_mixture_train.csv"), "target": "y"}
    experiment = playground.load("weight-decay").edit_all({"data.source": source, "data.test": 0})

    def fits(changes):
        for seed in range(11):
            result = playground.train(experiment.edit_all({"seed": seed, **changes}))
            wrong = np.where(result.predict(lattice[:, :2])[:, 1] > 0.5, 1 - lattice[:, 2], lattice[:, 2])
            yield result.report["objective"], lattice[:, 3] @ wrong

    objectives, errors = np.transpose(list(fits({"training.steps": 2000})))
    assert objectives.min() == pytest.approx(80.06, abs=0.01)
    assert 0.220 <= errors.min() <= errors.max() <= 0.241
    assert np.median([error for _, error in fits({"training.penalty.l2": 0})]) == pytest.approx(
        0.273, abs=0.015
    )
