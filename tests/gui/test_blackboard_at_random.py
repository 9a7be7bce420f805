"""Random gestures on the diagram alone. Units are told apart by their names."""

import os
import random

import pytest
from PySide6.QtCore import QPointF

from playground.gui.cards.diagram import Selection
from tests.gui.lecturer import Lecturer
from tests.gui.looking import faults
from tests.network.test_sketch import experiment_of, named, weights_by_name

SEEDS = range(int(os.environ.get("DRAWINGS", "3")))


def gesture(user, chance):
    """Returns the names of the units that it may move."""
    graph = user.graph
    first, second = (graph.unit(chance.randrange(graph.first[-1])) for _ in range(2))
    anywhere = chance.uniform(0.02, 0.98), chance.uniform(0.02, 0.98)
    user.diagram.setFocus()
    user.keys("Esc")
    match chance.choice(["move", "link", "link", "grow", "put", "duplicate"]):
        case "move":
            user.drag(user.at(*first), user.spot(*anywhere))
            return {graph.name_of(first)}
        case "link" if first[0] < len(graph.sizes) - 1:
            user.drag(user.handle(*first), user.at(*second))
        case "grow" if first[0] < len(graph.sizes) - 1:
            user.drag(user.handle(*first), user.spot(*anywhere))
        case "put" if not user.diagram.captions.scaling_at(spot := user.spot(*anywhere)):
            if not user.diagram.item_at(spot):
                user.put(*anywhere)
        case "duplicate":
            user.diagram.select(Selection.of_unit(first))
            user.keys("Ctrl+D")
    return set()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_gestures_keep_the_other_weights_names_and_positions_and_are_undone(seed, open_window, settle):
    chance = random.Random(seed)
    experiment = named(experiment_of(2, 2))
    units = [own.edit("position", None) for own in experiment.network.units]
    user = Lecturer(open_window(experiment.edit("network.units", units), (1366, 740)), settle)
    user.keys(*["S"] * (seed % 2))
    user.window.view.edit_all({"network.numbers": seed % 3 == 1, "probe": (0.2, 0.3) if seed % 3 else None})
    user.drag(user.at(1, 0), user.at(1, 0) + QPointF(25, 0))
    start, steps = user.settle(), len(user.document.undo_stack.done)
    for _ in range(12):
        graph, before = user.graph, weights_by_name(user.graph, user.settle().parameters)
        moved = gesture(user, chance)
        after = weights_by_name(user.graph, user.settle().parameters)
        assert all(after[ends] == value for ends, value in before.items() if ends[1] and ends[0] != "")
        positions = {own.name: own.position for own in user.graph.network.units}
        assert all(
            positions[own.name] == own.position
            for own in graph.network.units
            if own.name and own.name not in moved
        )
    user.keys("Esc")
    assert faults(user.window) == []
    while len(user.document.undo_stack.done) > steps:
        user.keys("Ctrl+Z")
    assert user.document.experiment == start.state.experiment
    assert (user.settle().parameters == start.parameters).all()
