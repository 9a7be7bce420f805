import numpy as np
import pytest
from scipy import stats

from playground import InputError
from playground.network.description import Network
from playground.network.graph import Graph
from playground.network.starts import starting_parameters

GLOROT = (6 / (100 + 60)) ** 0.5


def started(init, activation="tanh", seed=0, **network):
    graph = Graph(Network(hidden=[{"units": 60, "activation": activation}], init=init, **network), 100, 2)
    parameters = starting_parameters(graph, seed)
    return graph.weights(parameters)[0, 1], graph.biases(parameters)[1]


@pytest.mark.parametrize(
    ("init", "activation", "law"),
    [
        ("uniform", "tanh", stats.uniform(-0.7, 1.4)),
        ({"name": "uniform", "scale": 2}, "tanh", stats.uniform(-2, 4)),
        ({"name": "normal", "scale": 0.3}, "tanh", stats.norm(0, 0.3)),
        ("positive", "relu", stats.uniform(0, 0.7)),
        ("glorot", "relu", stats.uniform(-GLOROT, 2 * GLOROT)),
        ("he", "tanh", stats.norm(0, 0.02**0.5)),
        ("auto", "sigmoid", stats.uniform(-GLOROT, 2 * GLOROT)),
        ({"scale": 20}, "relu", stats.norm(0, 20 * 0.02**0.5)),
    ],
)
def test_each_start_follows_its_law(init, activation, law):
    weights = started(init, activation)[0]
    assert stats.kstest(weights.ravel(), law.cdf).pvalue > 0.001
    assert abs(np.corrcoef(weights[:-1].ravel(), weights[1:].ravel())[0, 1]) < 0.05


def test_biases_start_at_zero_at_a_given_value_or_drawn():
    assert not started("auto")[1].any()
    assert not np.concatenate(started("zero"), axis=None).any()
    assert (started({"name": "uniform", "bias": -3})[1] == -3).all()
    assert started("uniform")[1].std() > 0.3


def test_the_seed_and_the_draw_each_give_other_weights():
    first = started("auto")[0]
    np.testing.assert_array_equal(first, started("auto")[0])
    assert (first != started("auto", seed=1)[0]).all()
    assert (first != started({"draw": 1})[0]).all()


def test_cutting_a_link_leaves_the_start_of_the_others():
    whole, cut = started("uniform")[0], started("uniform", cut=[(0, 3, 1, 4)])[0]
    assert np.argwhere(whole != cut).tolist() == [[3, 4]]


def test_weights_given_outright_are_used_and_must_fit():
    init = {"weights": {"0-1": [[1, 2], [3, 4]]}, "biases": {"2": [5]}}
    graph = Graph(Network(hidden=[{"units": 2}], init=init), 2, 1)
    parameters = starting_parameters(graph, 0)
    assert graph.weights(parameters)[0, 1].tolist() == [[1, 2], [3, 4]]
    assert graph.biases(parameters)[2] == [5]
    with pytest.raises(InputError, match="needs 3 rows of 2 numbers"):
        starting_parameters(Graph(graph.network, 3, 1), 0)
