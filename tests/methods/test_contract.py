"""What every member of the union of methods must do."""

import copy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import playground
from playground import Experiment, InputError
from playground.methods import AnyMethod
from playground.methods.full_batch import HoldsMatrix
from playground.methods.minibatch import Minibatch
from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.halting import Halt, Interrupted
from playground.settings import kinds
from playground.training.change import Change
from playground.training.run import Run
from tests.reference import make_objective

METHODS = kinds(AnyMethod)
every_method = pytest.mark.parametrize("name", METHODS)
MINIMISERS = [name for name, kind in METHODS.items() if not kind.own_loss]
"""The perceptron rule takes only its own loss, and does not lower it. See test_perceptron.py."""
every_minimiser = pytest.mark.parametrize("name", MINIMISERS)
DRAWN = {
    "hidden": [{"units": 3}, {"units": 2, "activation": "gelu"}],
    "cut": [(0, 0, 1, 1), (1, 2, 2, 0)],
    "skip": [(0, 1, 3, 0)],
    "frozen": [(0, 1, 1, 0), (2, 1, 3, 0)],
}


def chosen(name):
    return Experiment(method={"name": name, **({"warm_up": 10} if name == "hmc" else {})}).method


def experiment(name, steps=12, network=DRAWN, **training):
    data = {"source": {"name": "moons", "points": 80}}
    return Experiment(data=data, network=network, method=chosen(name), training={"steps": steps, **training})


def begun(name, seed=0, network=DRAWN):
    objective, parameters = make_objective(Graph(Network(**network), 2, 1), rows=60)
    weights = parameters[objective.graph.free]
    return chosen(name), objective, chosen(name).start(objective, weights, np.random.default_rng(seed))


def assert_same(first, second):
    np.testing.assert_equal(vars(first), vars(second))


class Fuse(Halt):
    """Halts by itself once the kernels or the method have looked at it so often."""

    def __init__(self, looks):
        self.looks = looks

    @property
    def flag(self):
        self.looks -= 1
        return np.array([self.looks < 0], np.uint8)


@every_minimiser
def test_it_lowers_the_objective_and_leaves_cut_and_frozen_links_alone(name):
    before, after = (playground.train(experiment(name, steps)) for steps in (0, 40))
    assert after.report["objective"] < 0.9 * before.report["objective"]
    assert after.weights[0, 1][0, 1] == after.weights[1, 2][2, 0] == after.weights[0, 3][0, 0] == 0
    assert after.weights[0, 1][1, 0] == before.weights[0, 1][1, 0] != 0
    assert after.weights[2, 3][1, 0] == before.weights[2, 3][1, 0] != 0
    assert after.weights[0, 3][1, 0] != before.weights[0, 3][1, 0]


@every_method
def test_it_starts_at_the_given_weights(name):
    _, objective, step = begun(name)
    np.testing.assert_array_equal(step.weights, objective.held[objective.graph.free])
    assert (step.number, step.stopped) == (0, None)


@every_minimiser
def test_it_repeats_under_a_seed_in_one_call_or_many(name):
    method, objective, step = begun(name)
    whole = method.advance(objective, step, 22)
    _, other, step = begun(name)
    for count in (1, 1, 7, 2, 10, 1):
        step = method.advance(other, step, count)
    assert_same(step, whole)
    assert whole.number == 22
    assert objective.evaluations == other.evaluations >= 22


@every_method
def test_a_step_is_plain_data_and_is_never_changed(name):
    method, objective, step = begun(name)
    for count in (12, 3):
        kept, later = copy.deepcopy(step), method.advance(objective, step, count)
        method.resume(objective, step, step.weights + 1, np.random.default_rng(0))
        assert_same(step, kept)
        step = later
    assert all(type(array) is np.ndarray and array.dtype != object for array in step.memory.values())
    assert step.readings
    assert all(type(reading) is float for reading in step.readings.values())


@every_method
def test_a_halt_ends_an_endless_call_at_the_next_look(name):
    method, objective, step = begun(name)
    objective.halt = Fuse(0 if isinstance(method, Minibatch) else 5)
    with pytest.raises(Interrupted):
        method.advance(objective, step, 10**6)
    assert objective.halt.looks == -1


@every_minimiser
def test_it_copes_with_nothing_to_train(name):
    frozen = {"hidden": [{"frozen": True}], "output": {"frozen": True}}
    before, after = (playground.train(experiment(name, steps, frozen)).report for steps in (0, 3))
    assert after["objective"] == before["objective"]
    assert after["stopped"] == ("steps" if issubclass(METHODS[name], Minibatch) else "converged")


@every_minimiser
def test_an_overflow_stops_it_at_the_last_finite_weights(name):
    objective, weights = make_objective(Graph(Network(hidden=()), 2, 1), "identity", "squared")
    objective, method = replace(objective, inputs=objective.inputs * 1e200), chosen(name)
    with np.errstate(over="ignore" if isinstance(method, Minibatch) else "warn"):
        step = method.advance(objective, method.start(objective, weights, np.random.default_rng(0)), 5)
    assert (step.stopped, step.number) == ("diverged", 0)
    np.testing.assert_allclose(step.weights, weights, rtol=1e-6)


@every_minimiser
def test_it_goes_on_after_live_edits_and_replays_them(name):
    run = Run(experiment("adam", network={"hidden": [{"units": 3}]}))
    run.advance(5)
    edits = {"method": chosen(name), "training.reduction": "sum", "network.hidden.0.units": 4}
    for path, value in edits.items():
        before = run.parameters
        run.change(Change(run.experiment.edit(path, value)))
        assert path.startswith("network") or np.array_equal(run.parameters, before)
        objective = run.measures().objective
        run.advance(4)
        assert run.measures().objective < objective or name == "hmc"
    end = run.state.step
    run.rewind(16)
    run.advance(1)
    assert_same(run.state.step, end)


@pytest.mark.parametrize("name", [name for name in MINIMISERS if name != "hmc"])
def test_it_trains_shared_patches_under_every_penalty(name):
    penalty = Penalty(l1=0.001, l2=0.002, elimination=0.003)
    network = Network(hidden=[{"patch": {"maps": 2, "shared": True}, "activity_penalty": penalty}])
    objective, w = make_objective(Graph(network, 16, 3, image=(4, 4)), "softmax", overall=penalty)
    method = chosen(name)
    step = method.advance(objective, method.start(objective, w, np.random.default_rng(0)), 30)
    assert objective.value(step.weights) < 0.9 * objective.value(w)


@every_method
def test_only_minibatch_methods_take_dropout(name):
    if issubclass(METHODS[name], Minibatch):
        assert experiment(name).edit("network.input_dropout", 0.1).network.drops_out
    else:
        with pytest.raises(InputError, match="Set dropout to 0"):
            experiment(name).edit("network.input_dropout", 0.1)


def test_a_network_too_large_for_a_matrix_is_pointed_to_lbfgs():
    names = {name for name, kind in METHODS.items() if issubclass(kind, HoldsMatrix)}
    assert names == {
        "bfgs",
        "double_dogleg",
        "newton",
        "fisher_scoring",
        "trust_region",
        "levenberg_marquardt",
    }
    large = {"hidden": [{"units": 500}]}
    for name in names:
        with pytest.raises(InputError, match=r"2,000 parameters.*2,001.*L-BFGS"):
            playground.train(experiment(name, 0, large))
        assert playground.train(experiment(name, 0, large | {"frozen": [(0, 0, 1, 0)]})).report["steps"] == 0
    assert playground.train(experiment("lbfgs", 1, large)).report["steps"] == 1


@every_method
def test_its_formula_typesets_within_the_page_and_its_summary_has_two_sentences(name):
    import ziamath

    kind = METHODS[name]
    assert kind.summary.count(". ") == 1
    for line in kind.formula.splitlines():
        assert 20 < ziamath.Latex(line, size=17).getsize()[0] < 360


def test_describing_an_experiment_imports_neither_numba_nor_scipy():
    code = "import sys, playground; playground.Experiment(); print({'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
