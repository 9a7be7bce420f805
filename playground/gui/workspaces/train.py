"""Where the cards of the Train workspace stand."""

from playground.gui.workspaces.layout import Workspace, across, down
from playground.training.problem import Problem
from playground.view import View


def train(view: View, problem: Problem) -> Workspace:
    fit = "digits" if problem.dataset.image else "boundary"
    left = down("train.left", ("network", 68), (across("train.curves", ("loss", 1), ("gradients", 1)), 32))
    return Workspace(across("train", (left, 57), (fit, 43)), ("gradients", "loss", "network"))
