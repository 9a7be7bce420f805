"""A large batch is computed in halves, and a second thread may take one of them."""

from threading import Timer, active_count

import numpy as np
import pytest

from playground import Experiment
from playground.methods.method import MethodState
from playground.network import cores, minibatches
from playground.network.description import Network
from playground.network.graph import Graph
from playground.network.halting import Interrupted
from playground.network.kernels.sharing import FINISHED
from playground.network.minibatches import Rule, run_epochs
from playground.training.run import Run
from tests.reference import make_objective

WIDE = Network(hidden=[{"units": 100, "norm": "layer"}, {"units": 100, "residual": 1}])


@pytest.fixture
def boards(monkeypatch):
    """Those of the calls in which a helper ran."""
    found, descend = [], minibatches.descend

    def watched(machine, descent, halves, *rest):
        found.extend([halves.board] * halves.helps)
        return descend(machine, descent, halves, *rest)

    monkeypatch.setattr(minibatches, "descend", watched)
    return found


def epochs(objective, w, batch, count, name="adam", rate=0.001):
    rule = Rule(name, batch, True, *((0.9, 0.999, 1e-8) if name == "adam" else ()))
    return run_epochs(objective, rule, [MethodState(w)], np.full(count, rate))


@pytest.mark.parametrize("rows", [100, 128, 129, 300])
def test_the_halves_add_up_to_the_gradient(rows):
    objective, w = make_objective(Graph(WIDE, 2, 1), rows=rows)
    moved = epochs(objective, w, rows, 1, "sgd", 1.0)
    np.testing.assert_allclose(w - moved.weights[-1], objective.value_and_gradient(w)[1], atol=2e-5)


@pytest.mark.parametrize(("rows", "batch"), [(1024, 128), (700, 330), (1000, 1000)])
def test_a_helper_changes_no_bit(rows, batch, boards, monkeypatch):
    objective, w = make_objective(Graph(WIDE, 2, 1), rows=rows)
    monkeypatch.setattr(cores, "core_count", lambda: 1)
    alone = epochs(objective, w, batch, 60).weights
    assert not boards
    monkeypatch.setattr(cores, "core_count", lambda: 2)
    np.testing.assert_array_equal(epochs(objective, w, batch, 60).weights, alone)
    assert boards[0][FINISHED] > 0


def test_no_helper_starts_while_the_other_cores_have_work(boards, monkeypatch):
    objective, w = make_objective(Graph(WIDE, 2, 1), rows=128)
    monkeypatch.setattr(cores, "core_count", lambda: 2)
    with cores.taking_cores(1):
        epochs(objective, w, 128, 1)
    assert not boards


def test_a_halt_or_a_divergence_ends_both_threads(monkeypatch):
    objective, w = make_objective(Graph(WIDE, 2, 1), "identity", "squared", rows=256)
    monkeypatch.setattr(cores, "core_count", lambda: 2)
    threads = active_count()
    assert epochs(objective, w, 128, 1000, "sgd", 1e9).epochs[-1] < 1000
    (timer := Timer(0.05, objective.halt.set)).start()
    with pytest.raises(Interrupted):
        epochs(objective, w, 128, 10**6)
    timer.join()
    assert active_count() <= threads


def large(activation="relu", hidden=((128,) * 3)):
    layers = [{"units": units, "activation": activation} for units in hidden]
    data = {"source": {"name": "circle", "points": 4500}}
    return Experiment(data=data, network={"hidden": layers}, method={"name": "sgd", "batch_size": 128})


def test_a_large_problem_has_a_history_to_four_digits_and_an_exact_end():
    run, stepwise = Run(large()), Run(large())
    run.advance(3)
    curves = run.curves()
    for step in range(4):
        exact = stepwise.setup.measure(stepwise.parameters).columns()
        found = {key: curves[key][step] for key in exact}
        assert (found == exact) == (step == 3)
        assert found == pytest.approx(exact, rel=2e-4)  # Rounding can move a row across a ReLU's fold.
        stepwise.advance(1)


def test_gradients_below_the_range_of_float32_are_still_measured():
    run = Run(large("sigmoid", (32,) * 40).edit("network.init.scale", 0.1))
    assert 0 < run.measures(passing=True).gradient_sizes[0] == run.measures().gradient_sizes[0] < 1e-45
