"""Where the cards of the Inspect workspace stand."""

from playground.gui.cards.registry import suited
from playground.gui.workspaces.layout import Tabs, Workspace, across, down
from playground.training.problem import Problem
from playground.view import View

TABS = {
    "backpropagation": "Backpropagation",
    "unit": "One unit",
    "hidden": "Hidden space",
    "regions": "Regions",
    "signal": "Signal",
    "weights": "Weights",
    "landscape": "Landscape",
    "classes": "Classes",
}


def inspect(view: View, problem: Problem) -> Workspace:
    left = down(
        "inspect.left", ("inspected_network", 56), (across("inspect.run", ("picker", 1), ("loss", 1)), 44)
    )
    right = Tabs("inspection", TABS, view.inspection, suited(view.inspection, problem))
    return Workspace(across("inspect", (left, 53), (right, 47)), ("loss", "picker", "inspected_network"))
