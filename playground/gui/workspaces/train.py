"""Where the cards of the Train workspace stand."""

from playground.analysis.truth_table import is_gate
from playground.gui.cards.registry import suited
from playground.gui.workspaces.layout import Node, Workspace, across, down
from playground.training.problem import Problem
from playground.view import ROW_CARDS, View, fit_card
from playground.view.train import RowCard

_FOR_CHARTS_AND_FORMULA = 820
_FOR_TRUTH_TABLE = 480
"""Heights of the board, in logical pixels."""


def row_card(view: View, problem: Problem) -> RowCard | None:
    """The card with a dot for each row that the view has chosen. Classes have only that of the losses."""
    if not view.row_cards:
        return None
    return "row_losses" if problem.dataset.classes and not view.enlarged else view.row_cards[0]


def train(view: View, problem: Problem) -> Workspace:
    fit: Node = fit_card(problem.dataset)
    curves = across("train.curves", ("loss", 1), ("gradients", 1))
    left = down("train.left", ("network", 68), (curves, 32))
    needing_height = [("truth_table", _FOR_TRUTH_TABLE)]
    if view.shows_formula:
        left = down("train.formula", ("network", 57), ("formula", 21), (curves, 22))
        needing_height += [(chart, _FOR_CHARTS_AND_FORMULA) for chart in ("loss", "gradients")]
    rows = row_card(view, problem)
    if rows:
        beside = across("train.rows", ("loss", 34), (suited(rows, problem), 66))
        left = down("train.with_rows", ("network", 45), (beside, 55))
        if view.shows_formula:
            left = down("train.formula_rows", ("network", 40), ("formula", 18), (beside, 42))
            needing_height = [("truth_table", _FOR_TRUTH_TABLE)]
    if is_gate(problem.dataset) or view.enlarged == "truth_table":
        fit = down("train.right", (fit, 76), ("truth_table", 24))
    dispensable = ("gradients", "loss", "truth_table", "network", "formula", *ROW_CARDS)
    return Workspace(across("train", (left, 57), (fit, 43)), dispensable, tuple(needing_height))
