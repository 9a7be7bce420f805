"""The history and the checkpoints come from copies that the kernel leaves on its way."""

import tracemalloc

import numpy as np
import pytest

from playground import Experiment
from playground.network import cores, minibatches
from playground.network.halting import Interrupted
from playground.network.layout import Layout
from playground.training.learners import single
from playground.training.run import Run
from tests import reference

MOONS = Experiment(data={"source": {"name": "moons", "points": 90}, "validation": 0.3})
CASES = {
    "dropout": MOONS.edit("network.input_dropout", 0.1),
    "frozen and penalised": MOONS.edit_all(
        {
            "network.hidden.0.frozen": True,
            "network.hidden.1.activity_penalty.l2": 0.01,
            "training.penalty.l1": 0.001,
            "method": {"name": "sgd", "momentum": 0.9, "schedule": "cosine"},
        }
    ),
    "batch normalisation": MOONS.edit_all({"network.hidden.0.norm": "batch", "method.name": "rmsprop"}),
    "regression": MOONS.edit_all({"data.source": "sine", "training.reduction": "sum"}),
    "early stopping": MOONS.edit_all({"training.early_stopping.patience": 7, "method.learning_rate": 0.1}),
    "growth": MOONS.edit("data.growth", {"start": 10, "per_step": 2}),
    "divergence": Experiment(
        data={"source": "plane"}, network={"hidden": []}, method={"name": "sgd", "learning_rate": 1.2}
    ),
    "full batch": MOONS.edit("method", "lbfgs"),
}
STEPS = 90


def facts(state):
    step = state.step
    counts = (state.number, state.evaluations, state.stopped, step.number, step.stopped, step.readings)
    return (*counts, state.parameters, step.memory, step.dropped, state.best and tuple(state.best))


def assert_same(run, other):
    for each, expected in zip((*run.checkpoints, run.state), (*other.checkpoints, other.state), strict=True):
        np.testing.assert_equal(facts(each), facts(expected))
    np.testing.assert_equal(run.curves() | {"seconds": 0}, other.curves() | {"seconds": 0})


def in_calls(experiment, counts, steps=STEPS):
    run = Run(experiment)
    for count in counts:
        run.advance(min(int(count), steps - run.number))
    return run


@pytest.mark.parametrize("name", CASES)
def test_how_a_run_is_cut_into_calls_changes_nothing(name, monkeypatch):
    whole = in_calls(CASES[name], [STEPS])
    stops = {"early stopping": "early_stopping", "divergence": "diverged"}
    assert name not in stops or (whole.stopped == stops[name] and whole.number > 10)
    assert_same(in_calls(CASES[name], [1] * STEPS), whole)
    assert_same(in_calls(CASES[name], np.random.default_rng(0).integers(1, 20, STEPS)), whole)
    monkeypatch.setattr(single, "COPIED_PARAMETERS", 3 * len(whole.parameters))
    assert_same(in_calls(CASES[name], [STEPS]), whole)


@pytest.mark.parametrize("name", CASES)
def test_each_point_is_what_a_run_that_stops_there_measures(name):
    curves, run = in_calls(CASES[name], [STEPS]).curves(), Run(CASES[name], detail=0)
    assert (np.diff(curves["seconds"]) > 0).all()
    for row, step in enumerate(curves["step"].tolist()):
        run.advance(step - run.number)
        for key, value in run.setup.measure(run.state.parameters).columns().items():
            assert curves[key][row] == value


def test_the_losses_of_the_history_are_those_of_the_reference_network():
    run = in_calls(MOONS, [STEPS])
    for role, (inputs, targets) in run.setup.samples.items():
        outputs = [
            reference.forward(run.problem.graph, state.parameters, inputs, "sigmoid")[-1]
            for state in run.checkpoints
        ]
        losses = [reference.losses(f, targets, "sigmoid", "cross_entropy").mean() for f in outputs]
        np.testing.assert_allclose(run.curves()[f"loss.{role}"][: len(losses)], losses, rtol=1e-10)


@pytest.mark.parametrize("name", ["dropout", "early stopping"])
@pytest.mark.parametrize("sweeps", range(3))
def test_a_halt_while_measuring_loses_no_point(name, sweeps, monkeypatch):
    run, sweep, calls = in_calls(CASES[name], [2]), Layout.sweep, iter(range(10**6))

    def halting(*arguments, **options):
        if next(calls) == sweeps:
            run.halt.set()
        return sweep(*arguments, **options)

    monkeypatch.setattr(Layout, "sweep", halting)
    with pytest.raises(Interrupted):
        run.advance(STEPS - 2)
    run.halt.clear()
    run.advance(STEPS - run.number)
    assert_same(run, in_calls(CASES[name], [STEPS]))


def test_a_second_thread_changes_no_point(monkeypatch):
    wide = Experiment(network={"hidden": [{"units": 100}] * 2}, method={"name": "adam", "batch_size": 128})
    monkeypatch.setattr(cores, "core_count", lambda: 1)
    alone = in_calls(wide, [12], 12)
    assert alone.objective.workspaces[0].halved
    monkeypatch.setattr(cores, "core_count", lambda: 2)
    assert_same(in_calls(wide, [12], 12), alone)


def test_a_short_run_is_one_call_of_the_kernel(monkeypatch):
    calls, descend = [], minibatches.descend
    monkeypatch.setattr(minibatches, "descend", lambda *arguments: calls.append(0) or descend(*arguments))
    assert len(in_calls(MOONS, [STEPS]).curves()["step"]) > 25 and len(calls) == 1


def test_the_copies_of_a_large_network_take_little_memory():
    large = Experiment(
        data={"source": {"name": "xor", "points": 8}}, network={"hidden": [{"units": 400}] * 2}
    )
    run = in_calls(large.edit_all({"data.validation": 0.3, "training.early_stopping.patience": 99}), [1])
    tracemalloc.start()
    run.learner.advance(30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.number == 30 and peak < 12 * run.parameters.nbytes
