import numpy as np
import pytest

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.inspection.hidden import cut_picture
from playground.analysis.snapshot import Framing
from playground.training.run import Run
from tests.training.test_step_output import XOR

SLANTED = XOR.edit("network.init.weights.0-1", [[1, 0.8], [0.7, 1.3]])


def distances(boundary, *lines):
    """From each vertex to the nearest of some lines, each given as two weights and a bias."""
    vertices, lines = boundary[np.isfinite(boundary[:, 0])], np.array(lines)
    assert len(vertices) > 50
    return (np.abs(vertices @ lines[:, :2].T + lines[:, 2]) / np.hypot(*lines[:, :2].T)).min(axis=1)


@pytest.mark.parametrize("moving", [False, True])
@pytest.mark.parametrize("output", ["step", "sigmoid"])
def test_the_boundary_of_steps_lies_on_their_straight_lines(output, moving):
    picture = Camera().take(Run(SLANTED.edit("network.output.function", output)), Framing(), moving).picture
    assert distances(picture.boundary, (1, 0.7, -0.5), (0.8, 1.3, -1.5)).max() < 1e-4


def test_a_step_output_cuts_the_hidden_space_straight():
    snapshot = Camera().take(Run(XOR), Framing())
    picture = cut_picture(snapshot, np.array([[1], [-0.6], [-0.3]]), (0.0, 0.0), (1.0, 1.0))
    assert distances(picture.boundary, (1, -0.6, -0.3)).max() < 1e-4


def test_a_region_in_which_step_outputs_tie_has_its_boundary():
    start = {"weights": {"0-1": [[0, 1, 1], [0, 0.6, 0.6]]}, "biases": {1: [-1, -0.2, -0.2]}}
    run = Run(
        Experiment(
            network={"hidden": [], "output": {"function": "step"}, "init": start},
            training={"loss": "squared"},
        )
    )
    scaling, boundary = run.setup.scaling, Camera().take(run, Framing()).picture.boundary
    assert distances((boundary - scaling.centre) / scaling.spread, (1, 0.6, -0.2)).max() < 1e-3
