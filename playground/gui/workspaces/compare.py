"""The Compare workspace is one card, with a tab for each of its pages."""

from playground.gui.cards.registry import suited
from playground.gui.workspaces.layout import Tabs, Workspace
from playground.training.problem import Problem
from playground.view import View

TABS = {
    "pins": "Pinned",
    "race": "Race",
    "wall": "Restarts",
    "averaging": "Ensemble",
    "cross_validation": "Cross-validation",
    "samples": "Bias and variance",
    "bayesian": "Bayesian",
    "baselines": "Baselines",
}


def compare(view: View, problem: Problem) -> Workspace:
    page = view.compare.page_for(problem.experiment)
    return Workspace(Tabs("compare.page", TABS, page, suited("compare", problem, page)))
