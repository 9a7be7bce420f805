"""Runs that share their set-up, or a call of the kernel, come to the same bits as they would alone."""

import numpy as np
import pytest

from playground import Experiment
from playground.network import minibatches
from playground.network.halting import Halt
from playground.network.starts import members_parameters, starting_parameters
from playground.settings import Stream
from playground.studies import Wall
from playground.training import problem, setup
from playground.training.learners import together
from playground.training.learners.single import SingleLearner
from playground.training.problem import Problem
from playground.training.run import Run
from tests.training.test_history import CASES, MOONS, facts

KINDS = CASES | {
    "one row at a time": MOONS.edit("method.batch_size", 1),
    "halved batches": Experiment(network={"hidden": [{"units": 90}] * 2}, method={"batch_size": 128}),
    "some diverge": Experiment(
        data={"source": {"name": "sine", "points": 40}},
        network={"hidden": [{"units": 3, "activation": "relu"}] * 2, "init": {"scale": 2}},
        method={"name": "sgd", "learning_rate": 0.3},
    ),
}


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("cores", [1, 2])
def test_networks_that_train_together_end_as_each_does_alone(name, cores, monkeypatch):
    monkeypatch.setattr(together, "core_count", lambda: cores)
    learners = Run(KINDS[name].edit("ensemble", {"name": "restarts", "size": 8})).learner.members
    for number in (3, 12):
        together.advance_together(learners, number, Halt())
    assert name != "some diverge" or {learner.state.stopped for learner in learners} == {None, "diverged"}
    for member, learner in enumerate(learners):
        alone = SingleLearner(Problem.of(KINDS[name]), Halt(), member)
        alone.advance(12)
        np.testing.assert_equal(facts(learner.state), facts(alone.state))


def test_the_wall_trains_its_starts_in_few_calls_as_their_experiments_would(monkeypatch):
    calls, descend = [], minibatches.descend
    monkeypatch.setattr(together, "core_count", lambda: 1)
    monkeypatch.setattr(minibatches, "descend", lambda *arguments: calls.append(0) or descend(*arguments))
    wall = Wall(size=12).outcome(MOONS.edit("training.steps", 10))
    assert len(calls) == 3
    for start in (0, 1, 11):
        run = Run(wall.experiment(start))
        run.advance(10)
        assert wall.losses[start] == run.measures().loss["train"]


@pytest.mark.parametrize(
    "change",
    [
        {"method.learning_rate": 0.1},
        {"method.batch_size": 7},
        {"method.shuffle": False},
        {"training.penalty.l2": 0.1},
        {"training.reduction": "sum"},
        {"training.loss": "squared"},
        {"training.class_weights": "balanced"},
        {"network.output.function": "tanh"},
        {"network.hidden.0.frozen": True},
        {"network.init.draw": 1},
        {"data.scaling": "none"},
        {"ensemble": {"name": "bagging", "size": 2}},
        {"seed": 1},
    ],
    ids=str,
)
def test_a_run_is_the_same_whatever_was_set_up_before_it(change):
    def trained(experiment):
        run = Run(experiment)
        run.advance(4)
        return run.parameters, run.curves() | {"seconds": 0}

    varied = MOONS.edit_all(change)
    trained(MOONS)
    after_another = trained(varied)
    setup._first_setups.clear()
    problem._small_graphs.clear()
    np.testing.assert_equal(after_another, trained(varied))


def test_starts_that_are_drawn_together_are_those_drawn_singly():
    graph = Problem.of(MOONS.edit("network.hidden", [{"units": 90, "activation": "relu"}] * 2)).graph
    for member, parameters in enumerate(members_parameters(graph, 5, range(9))):
        np.testing.assert_array_equal(parameters, starting_parameters(graph, 5, member))


def test_a_stream_s_key_is_its_generator_s_first_number():
    for seed in (0, 7, 2**63 - 1):
        assert Stream.START.key(seed, 3, 2**33) == Stream.START.generator(seed, 3, 2**33).integers(2**63)
