"""What becomes of the units' own settings when the hidden layers or the features are edited by path."""

import pytest

from playground import Experiment
from playground.advice.remedies.of_network import network_remedies
from playground.exchange.formats.differences import differences, with_differences
from playground.lessons.lesson import Lesson
from playground.studies.knobs import varied
from playground.training.problem import Problem
from playground.training.refitting import edited

NAMES = {(0, 1): "in", (1, 0): "first", (1, 5): "sixth", (2, 3): "deep", (3, 0): "out"}
NAMED = Experiment(
    data={"source": "moons"},
    network={"units": [{"unit": unit, "name": name} for unit, name in NAMES.items()]},
)


def places(experiment):
    return {own.name: own.unit for own in Problem.of(experiment).graph.network.units}


def by_lesson(changes):
    return Lesson.checked({"experiment": NAMED, "steps": [{"set": changes}]}).experiments[0]


def by_window(changes):
    return edited(Problem.of(NAMED), changes)[0].experiment


@pytest.mark.parametrize("edit", [NAMED.edit_all, by_lesson, by_window])
@pytest.mark.parametrize(
    ("changes", "hidden_and_output"),
    [
        ({"network.hidden.0.units": 2}, {"first": (1, 0), "deep": (2, 3), "out": (3, 0)}),
        ({"network.hidden": [{"units": 6}]}, {"first": (1, 0), "sixth": (1, 5), "out": (2, 0)}),
        ({"network.hidden": [{"units": 4}] * 3}, {"first": (1, 0), "deep": (2, 3), "out": (4, 0)}),
        ({"network.hidden": []}, {"out": (1, 0)}),
    ],
)
def test_names_stay_with_the_units_that_are_left(edit, changes, hidden_and_output):
    assert places(edit(changes)) == {"in": (0, 1), **hidden_and_output}


@pytest.mark.parametrize("edit", [NAMED.edit_all, by_lesson, by_window])
@pytest.mark.parametrize(
    ("features", "place"),
    [(["x2"], (0, 0)), (["x2", "x1*x2"], (0, 0)), (["x1", "x2", "x1^2"], (0, 1)), (["x1", "x1^2"], None)],
)
@pytest.mark.parametrize("others", [{}, {"network.hidden": [{"units": 6}]}])
def test_an_inputs_name_stays_with_its_feature(edit, features, place, others):
    found = places(edit({"data.features": features, **others}))
    assert (found.get("in"), found["out"]) == (place, (2 if others else 3, 0))


def test_an_inputs_name_stays_with_its_column_when_a_categorys_indicators_go():
    rows = "\n".join(f"{'pqr'[n % 3]},{n / 7},{n % 5 / 3},{'xy'[n % 2]}" for n in range(40))
    source = {"name": "table", "text": f"a,b,c,kind\n{rows}", "inputs": ["a", "b", "c"], "target": "kind"}
    table = Experiment(data={"source": source})
    last = Problem.of(table).graph.inputs - 1
    named = table.edit("network.units", [{"unit": (0, last), "name": "c"}])
    assert last > 2 and places(named.edit("data.features", ["x2"])) == {"c": (0, 1)}


def test_a_sweep_keeps_the_name_of_the_output():
    swept = varied(NAMED, {"depth": 1, "width": 2, "activation": "relu"})
    assert places(swept) == {"in": (0, 1), "first": (1, 0), "out": (2, 0)}


def test_every_remedy_keeps_the_name_of_the_output():
    for experiment in (NAMED, NAMED.edit("network.hidden", [])):
        for remedy in network_remedies(Problem.of(experiment)):
            cured = experiment.edit_all(remedy.edits)
            assert places(cured)["out"] == (len(cured.network.hidden) + 1, 0)


def test_a_saved_difference_puts_the_names_exactly_where_they_were():
    deeper = NAMED.edit_all({"network.hidden": [{"units": 6}] * 3, "network.units": NAMED.network.units})
    assert with_differences(NAMED, list(differences(NAMED, deeper))) == deeper
