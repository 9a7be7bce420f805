"""Where the cards stand on the stage of a lesson or of Present mode. None is ever left out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product

from PySide6.QtCore import QRect

from playground.analysis.truth_table import is_gate
from playground.gui.cards.registry import name_of, suited
from playground.gui.workspaces.layout import Arrangement, Node, across, down, keys_in, pruned, split_names
from playground.training.problem import Problem
from playground.view import FITS, INSPECTIONS, ROW_CARDS, CardName, View, fit_card

_LEFT = ("network", "inspected_network", "formula", "loss", "gradients", *ROW_CARDS)
_RIGHT = (*FITS, "picker", "truth_table")
_ORDER = (*_LEFT, *_RIGHT, *INSPECTIONS)
"""The order of the cards from left to right, so that a card keeps its side from step to step."""
_DIAGRAMS = ("network", "inspected_network")
_ROOMY = (*_DIAGRAMS, *(name for name in FITS if name != "digits"), "picker", *ROW_CARDS)
"""The cards that look poor when much narrower or lower than their neighbours. A chart does not."""
_CHARTS = ("loss", "gradients")
_FOOTNOTES = {"formula": 0.36, "truth_table": 0.42}
"""The cards that stand under the picture that they spell out, each with its share of that one's height."""
_SQUEEZES = (1, 0.85, 0.7, 0.55, 0.4, 0.2, 0)
"""The shares of their least sizes that the cards are given, in turn, until they fit."""


def staged_names(view: View, problem: Problem) -> tuple[CardName, ...]:
    """The view's cards. If it has chosen none, a gate also gets its truth table."""
    is_open = view.workspace == "train" and not view.enlarged and set(view.cards or ()) <= {"data"}
    names = view.staged_names
    if is_open and problem.dataset.classes:  # They have no predicted against actual.
        names = tuple("row_losses" if name == "predicted" else name for name in names)
    return (*names, "truth_table") if is_open and is_gate(problem.dataset) else names


def staged_cards(view: View, problem: Problem) -> list[str]:
    """The keys of the cards that the view asks for, from left to right."""
    if view.text_only:
        return []
    if view.workspace == "compare":
        return [suited("compare", problem, view.compare.page_for(problem.experiment))]
    keys: dict[str, str] = dict.fromkeys(FITS, fit_card(problem.dataset))
    if view.workspace == "inspect":
        keys = {"network": "inspected_network", **dict.fromkeys(FITS, "picker")}
    chosen = {suited(keys.get(name, name), problem) for name in staged_names(view, problem)}
    return sorted(chosen, key=(*_ORDER, "unsuited", "compare").index)


def arrange_stage(
    view: View, keys: list[str], recorded: Node, places: Arrangement, room: QRect
) -> Arrangement:
    """The first arrangement in which all cards fit, and in which the one to watch is the largest.

    `recorded` is the workspace's own arrangement. It comes first if its cards were dragged to other sizes.
    """
    names = {view.pointed, *(FITS if view.pointed in FITS else ())}
    watched = next((key for key in keys if name_of(key) in names), None)
    main = watched or _main_over_footnotes(keys)
    preferred = list(_with_footnotes(keys))
    nodes = [*preferred, *_arrangements(keys, main)]
    own = pruned(recorded, keys, tabs=False)
    if own and len(keys_in(own)) == len(keys) and view.shares.keys() & split_names(own):
        nodes.insert(0, own)
        preferred.insert(0, own)
    # A footnote is pressed a little before it gets a column, which would take the diagram's width.
    slightly = _SQUEEZES[:3] if _FOOTNOTES.keys() & keys else ()
    for squeeze, node in chain(product(slightly, preferred), product(_SQUEEZES, nodes)):
        trial = _squeezed(places, squeeze)
        width, height = trial.least(node)
        if width <= room.width() and height <= room.height():
            trial.place(node, room)
            areas = {key: rect.width() * rect.height() for key, rect in trial.cards.items()}
            is_dragged = any(name.startswith("stage") for name in view.shares.keys() & split_names(node))
            is_dragged |= node is own and watched is None
            if main is None or is_dragged or areas[main] == max(areas.values()):
                return trial
    trial = _squeezed(places, 0)
    trial.place(nodes[0], room)
    return trial


def _squeezed(places: Arrangement, squeeze: float) -> Arrangement:
    def least(key: str) -> tuple[int, int]:
        width, height = places.least_of(key)
        return round(squeeze * width), round(squeeze * height)

    return replace(places, least_of=least, cards={}, tabs=[], gaps=[])


def _main_over_footnotes(keys: list[str]) -> str | None:
    """The card that must stay larger than a formula or a truth table: the diagram, if there is one."""
    pictures = [key for key in keys if key not in _FOOTNOTES]
    if len(pictures) in (0, len(keys)):
        return None
    return next((key for key in pictures if key in _DIAGRAMS), pictures[-1])


def _with_footnotes(keys: list[str]) -> Iterator[Node]:
    """The diagram over the formula and any charts, beside the boundary over the truth table."""
    if _FOOTNOTES.keys().isdisjoint(keys):
        return
    name = f"stage.{len(keys)}.footnotes"
    left: list[tuple[Node, float]] = [
        (key, _FOOTNOTES.get(key, 1)) for key in keys if key in _LEFT and key not in _CHARTS
    ]
    if charts := [(key, 1) for key in keys if key in _CHARTS]:
        left.append((across(f"{name}.charts", *charts), 0.5))
    right = [(key, _FOOTNOTES.get(key, 1)) for key in keys if key not in _LEFT]
    columns = [down(f"{name}.{side}", *parts) for side, parts in (("left", left), ("right", right)) if parts]
    for share in (60, 45):  # The second is for a step that watches the boundary.
        yield across(name, *zip(columns, (share, 100 - share), strict=False))


def _arrangements(keys: list[str], watched: str | None) -> Iterator[Node]:
    """The main card beside the others, which stand in one column if they can."""
    main = watched or keys[-1]
    others = [key for key in keys if key != main]
    if not others:
        yield main
        return
    side = 38 if len(others) > 1 or others[0] not in _ROOMY else 44 if watched else 47
    for columns in range(1, min(3, len(others)) + 1):
        height = -(-len(others) // columns)
        parts: list[tuple[Node, float]] = [
            (_column(f"stage.{len(keys)}.{columns}.{first}", others[first : first + height]), side)
            for first in range(0, len(others), height)
        ]
        parts.insert(0 if main == keys[0] else len(parts), (main, 100 - side))
        yield across(f"stage.{len(keys)}.{columns}", *parts)
    yield down(
        f"stage.{len(keys)}",
        (main, 62),
        (across(f"stage.{len(keys)}.row", *((key, 1) for key in others)), 38),
    )


def _column(name: str, keys: list[str]) -> Node:
    return down(name, *((key, 1.3 if key in _ROOMY else 1) for key in keys)) if len(keys) > 1 else keys[0]
