"""An output that is a step, as in a network of logic gates."""

import numpy as np
import pytest

import playground
from playground import Experiment, InputError
from playground.training.problem import Problem
from playground.training.run import Run

TABLE = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR = Experiment(
    data={"source": {"name": "table", "text": TABLE, "target": "y"}, "scaling": "none"},
    network={
        "hidden": [{"units": 2, "activation": "step"}],
        "output": {"function": "step"},
        "init": {
            "weights": {"0-1": [[1, 1], [1, 1]], "1-2": [[1], [-1]]},
            "biases": {1: [-0.5, -1.5], 2: [-0.5]},
        },
    },
    training={"steps": 0, "loss": "squared"},
)
"""OR and not AND."""
OR = XOR.edit("network.init.weights.1-2", [[1], [0]])


def test_steps_set_by_hand_compute_xor():
    np.testing.assert_array_equal(playground.train(XOR).predict(CORNERS)[:, 1], [0, 1, 1, 0])
    assert Run(XOR).measures().error["train"] == 0


def test_the_loss_is_the_share_of_mistakes_and_has_no_gradient():
    run = Run(OR)
    measures = run.measures()
    assert (run.problem.loss.name, measures.loss["train"], measures.error["train"]) == ("squared", 0.25, 0.25)
    assert not measures.gradient.any()


def test_guessing_with_a_step_means_naming_the_commoner_class():
    assert Run(XOR).setup.chance == 0.5
    assert Run(XOR.edit("data.source.text", TABLE.replace("1,1,0", "1,1,1"))).setup.chance == 0.25


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"training.loss": "cross_entropy"}, "needs the output function sigmoid or softmax"),
        ({"ensemble": "boosting"}, "step output"),
    ],
)
def test_what_a_step_cannot_do_is_refused(edit, reason):
    with pytest.raises(InputError, match=reason):
        XOR.edit_all(edit)


def test_a_regression_is_warned_that_a_step_gives_two_values():
    experiment = Experiment(data={"source": "sine"}, network={"output": {"function": "step"}})
    assert "only 0 and 1" in Problem.of(experiment).unreachable
