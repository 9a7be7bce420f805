import numpy as np
import pytest

import playground
from playground import Experiment, InputError
from playground.network.description import Network
from playground.network.graph import Graph
from playground.training.change import Change
from playground.training.run import Run
from tests.reference import drawn_graph, make_objective

every_method = pytest.mark.parametrize("name", ["annealing", "particle_swarm", "genetic"])


@every_method
@pytest.mark.parametrize("seed", range(3))
def test_the_default_settings_solve_xor(name, seed):
    result = playground.train(playground.load("xor").edit_all({"method": name, "seed": seed}))
    assert result.report["error"]["train"] < 0.04
    assert result.report["error"]["test"] < 0.1


@every_method
def test_it_reports_the_best_of_all_it_has_tried_and_asks_only_for_whole_populations(name):
    objective, w = make_objective(drawn_graph(0), "softmax")
    method, values, seen = Experiment(method=name).method, objective.values, []
    objective.values = lambda members: seen.append(values(members)) or seen[-1]
    objective.value_and_gradient = None
    step = method.start(objective, w, np.random.default_rng(0))
    for _ in range(20):
        step = method.advance(objective, step, 1)
        assert values(step.weights[None])[0] == np.concatenate(seen).min()
    assert step.population.shape == (method.population, len(w))
    assert min(map(len, seen)) >= method.population - 1


@pytest.mark.parametrize("summed", [False, True])
def test_walkers_at_a_steady_temperature_follow_boltzmann(summed):
    # Each of the three directions of a quadratic bowl holds T/2 on average.
    objective, w = make_objective(Graph(Network(hidden=()), 2, 1), "identity", "squared", summed=summed)
    bottom = np.linalg.lstsq(np.column_stack([objective.inputs, np.ones(21)]), objective.targets.ravel())[0]
    settings = {"temperature": 0.05, "cooling": 10**9, "population": 1000, "moves": 50}
    method = Experiment(method={"name": "annealing", **settings}).method
    step = method.advance(objective, method.start(objective, w, np.random.default_rng(0)), 8)
    temperature = 0.05 * (21 if summed else 1)
    assert step.readings["temperature"] == pytest.approx(temperature)
    excess = objective.values(step.population).mean() - objective.value(bottom)
    assert excess == pytest.approx(1.5 * temperature, rel=0.08)


def test_an_edit_keeps_the_walkers_and_the_clock_of_the_cooling():
    run = Run(playground.load("xor").edit("method", {"name": "annealing", "temperature": 1, "cooling": 10}))
    run.advance(10)
    walkers = run.state.step.population
    run.change(Change(run.experiment.edit("method.temperature", 2)))
    np.testing.assert_array_equal(run.state.step.population, walkers)
    run.advance(10)
    run.change(Change(run.experiment.edit("method.population", 3)))
    run.advance(1)
    assert run.state.step.readings["temperature"] == pytest.approx(0.02)
    assert len(run.state.step.population) == 3


def test_a_population_too_large_to_hold_is_refused():
    with pytest.raises(InputError, match="limit is 2,000,000 values"):
        playground.train(Experiment(network={"hidden": [{"units": 300}] * 2}, method="genetic"))
