"""Rosenblatt's rule, as a method of its own and as gradient descent on the perceptron loss."""

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

import playground
from playground import Experiment, InputError
from playground.training.change import Change
from playground.training.problem import Problem
from playground.training.refitting import edited
from playground.training.run import Run

RULE = Experiment(
    data={"source": {"name": "blobs", "points": 60, "noise": 0.8}, "scaling": "none"},
    network={"hidden": [], "init": {"weights": {"0-1": [[0], [0]]}, "biases": {1: [0]}}},
    method="perceptron",
)
APART = RULE.edit("data.source", {"name": "blobs", "noise": 0.2, "points": 600, "shift": 1.0})


def peer_updates(dataset, passes, class_weight=None):
    """Each row at which scikit-learn changes its weights, with the weights and the bias after it."""
    peer, known = Perceptron(class_weight=class_weight), np.zeros(3)
    for row in np.tile(dataset.train, passes):
        peer.partial_fit(dataset.points[[row]], dataset.targets[[row]], classes=[0, 1])
        if not np.array_equal(now := np.append(peer.coef_, peer.intercept_), known):
            yield row, (known := now)


@pytest.mark.parametrize("weights", [None, {0: 0.5, 1: 3.0}])
def test_the_rule_is_scikit_learn_s_update_for_update(weights):
    by_label = {str(number): weight for number, weight in (weights or {}).items()}
    run = Run(RULE.edit("training.class_weights", by_label or "none"))
    for row, expected in peer_updates(run.problem.dataset, 3, weights):
        run.advance(1)
        assert run.setup.rows[int(run.state.step.memory["row"])] == row
        np.testing.assert_allclose(run.parameters, expected, atol=1e-12)
    assert run.number > 10 and run.state.step.readings == {"pass": 3}


@pytest.mark.parametrize("function", ["auto", "step"])
def test_gradient_descent_on_the_loss_is_the_same_rule(function):
    method = {"name": "sgd", "learning_rate": 1, "batch_size": 1, "shuffle": False}
    loss = "auto" if function == "step" else "perceptron"
    run = Run(RULE.edit_all({"method": method, "training.loss": loss, "network.output.function": function}))
    dataset = run.problem.dataset
    for passes in (1, 2, 3, 4):
        run.advance(1)
        peer = Perceptron(shuffle=False, max_iter=passes, tol=None)
        peer.fit(dataset.points[dataset.train], dataset.targets[dataset.train])
        np.testing.assert_allclose(run.parameters, np.append(peer.coef_, peer.intercept_), atol=1e-5)


@pytest.mark.parametrize("source", [APART.data.source, {"name": "blobs", "noise": 0.15, "classes": 4}])
def test_it_stops_after_a_whole_pass_without_a_mistake(source):
    experiment = APART.edit_all({"data.source": source, "network.init": {}})
    report = playground.train(experiment).report
    assert (report["stopped"], report["error"]["train"]) == ("converged", 0)
    run = Run(experiment)
    run.advance(report["steps"] - 1)
    assert run.measures().error["train"] > 0


def test_a_point_on_the_line_is_a_mistake_even_if_its_class_is_predicted():
    start = {"weights": {"0-1": [[1], [1]]}, "biases": {1: [0]}}
    run = Run(RULE.edit_all({"data.source": {"name": "gate", "gate": "or"}, "network.init": start}))
    assert run.measures().error["train"] == 0
    run.advance(1)
    assert run.parameters.tolist() == [1, 1, -1]


def test_rewinding_replays_the_updates_and_the_edits_between_them():
    run = Run(RULE)
    run.advance(9)
    run.change(Change(run.experiment.edit("training.class_weights", {"1": 2.0})))
    assert "row" not in run.state.step.memory
    run.advance(20)
    end = run.state.step
    run.rewind(5)
    run.rewind(28)
    run.advance(1)
    np.testing.assert_equal(vars(run.state.step), vars(end))


def test_one_choice_sets_it_up_and_another_method_gets_the_usual_loss_back():
    before = Experiment(data={"source": "moons"}, training={"loss": "squared", "penalty": {"l2": 0.1}})
    problem = edited(Problem.of(before), {"method.name": "perceptron"})[0]
    assert (problem.graph.sizes, problem.output_function, problem.loss.name) == ((2, 1), "step", "perceptron")
    assert Change(problem.experiment).starts_over(before)
    after = edited(problem, {"method.name": "adam"})[0]
    assert (after.output_function, after.loss.name) == ("sigmoid", "cross_entropy")
    assert edited(problem, {"data.source.name": "sine"})[0].experiment.method.name == "adam"


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ({"training.loss": "hinge"}, "not the hinge loss"),
        ({"training.penalty.l2": 0.1}, "no penalties"),
        ({"ensemble": "boosting"}, "least squares"),
        ({"network.output.function": "sigmoid"}, "identity or step"),
        ({"data.source": "sine", "network.init": {}}, "for classes"),
    ],
)
def test_what_it_cannot_do_is_refused(edits, reason):
    with pytest.raises(InputError, match=reason):
        playground.train(RULE.edit_all(edits))
