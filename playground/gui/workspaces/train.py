"""Where the cards of the Train workspace stand."""

from playground.gui.workspaces.layout import Workspace, across, down
from playground.training.problem import Problem
from playground.view import View


def train(view: View, problem: Problem) -> Workspace:
    fit, dispensable = "digits" if problem.dataset.image else "boundary", ("gradients", "loss", "network")
    chosen = view.cards if view.guided and view.cards else ("network", "loss", "gradients", fit)
    if view.plain and {"loss", "gradients"} <= {*chosen} and len(chosen) > 2:
        # In large type, two charts side by side under the network would be all labels.
        curves = down("train.column", ("loss", 1), ("gradients", 1))
        return Workspace(across("train.columns", ("network", 34), (fit, 33), (curves, 33)), dispensable)
    left = down("train.left", ("network", 68), (across("train.curves", ("loss", 1), ("gradients", 1)), 32))
    share = 50 if view.plain else 57
    return Workspace(across("train", (left, share), (fit, 100 - share)), dispensable)
