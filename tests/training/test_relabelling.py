"""A name or a position never changes a result."""

import numpy as np
import pytest

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.snapshot import Framing
from playground.exchange.saved import read_work, save_work
from playground.exchange.work import Work
from playground.lessons.files import parse_lesson
from playground.lessons.locks import changed_lock
from playground.lessons.playing import Rehearsal
from playground.lessons.recording import recorded
from playground.network import edits
from playground.network.own import with_own
from playground.training.change import Change
from playground.training.run import Run
from playground.training.undo import RunUndo

MOONS = Experiment(data={"source": {"name": "moons", "points": 80}}, network={"hidden": [{"units": 3}]})


def labelled(experiment, unit=(1, 2), **labels):
    return experiment.edit("network.units", with_own(experiment.network, {unit: labels}))


def relabel(run, unit=(1, 2), **labels):
    return run.change(Change(labelled(run.experiment, unit, **labels), "Rename"))


def names(run):
    return {own.unit: own.name for own in run.problem.graph.network.units if own.name}


@pytest.mark.parametrize(
    "settings",
    [
        {"network.hidden.0.dropout": 0.2},
        {"method": "bfgs"},
        {"method": "genetic"},
        {"method": {"name": "hmc", "warm_up": 10}},
        {"ensemble": {"name": "bagging", "size": 3}},
        {"ensemble": {"name": "boosting", "size": 20, "steps_each": 2}},
        {"data.validation": 0.2, "training.early_stopping": {"patience": 50}, "method.learning_rate": 1},
        {"data.growth": {}},
    ],
    ids=str,
)
def test_a_run_goes_on_as_if_its_units_had_not_been_touched(settings):
    plain, touched = (Run(MOONS.edit_all(settings | {"training.steps": 14})) for _ in range(2))
    plain.advance(14)
    for number in range(14):
        relabel(touched, name=f"at {number}", position=(number / 14, 0.5))
        touched.advance(1)
    np.testing.assert_array_equal(touched.fit.members, plain.fit.members)
    np.testing.assert_array_equal(touched.curves()["loss.train"], plain.curves()["loss.train"])
    assert touched.version == plain.version and names(touched) == {(1, 2): "at 13"}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"data.source": "plane", "method": {"name": "sgd", "learning_rate": 1e4}}, "diverged"),
        ({"data.validation": 0.2, "training.early_stopping": {"patience": 2}}, "early_stopping"),
    ],
)
def test_a_run_that_has_stopped_stays_as_it_is(settings, reason):
    run = Run(MOONS.edit_all(settings))
    run.advance(400)
    number, parameters = run.number, run.parameters
    relabel(run, name="OR")
    assert (run.stopped, run.number, names(run)) == (reason, number, {(1, 2): "OR"})
    np.testing.assert_array_equal(run.parameters, parameters)


def test_a_name_given_to_a_rewound_run_follows_its_unit_into_the_past_and_the_future(tmp_path):
    run = Run(MOONS)
    for edit in (lambda graph: edits.remove(graph, [(1, 0)]), lambda graph: edits.add_unit(graph, 1, 0)):
        run.advance(10)
        network, moves = edit(run.problem.graph)
        run.change(Change(run.experiment.edit("network", network), "Edit", moves))
    run.advance(10)
    end = run.parameters
    run.rewind(15)
    version = run.version
    relabel(run, (1, 1), name="OR")
    assert run.version == version
    save_work(Work.of(run), tmp_path / "work.playground")
    saved = read_work(tmp_path / "work.playground")
    assert not saved.notes
    for each in (run, saved.run()):
        for number, unit in ((3, (1, 2)), (12, (1, 1)), (30, (1, 2))):
            each.rewind(number)
            assert names(each) == {unit: "OR"}
        np.testing.assert_array_equal(each.parameters, end)


def test_the_name_of_a_unit_that_came_later_goes_to_no_other():
    run = Run(MOONS)
    run.advance(10)
    run.change(Change(run.experiment.edit("network.hidden", [{"units": 3}, {"units": 2}])))
    run.advance(10)
    relabel(run, (2, 0), name="new")
    relabel(run, (3, 0), name="out")
    run.rewind(5)
    assert names(run) == {(2, 0): "out"}


def test_undoing_a_name_keeps_the_training_since_even_if_it_went_badly():
    undo = RunUndo(run := Run(MOONS.edit("data.source", "plane")))
    run.advance(5)
    before = run.experiment.edit("method", {"name": "sgd", "learning_rate": 1e4})
    undo.edit(0, Change(before))
    undo.edit(1, Change(after := labelled(before, name="OR")))
    run.advance(200)
    version = run.version
    assert run.stopped == "diverged"
    for experiment in (before, after, before):
        undo.cross(1, experiment)
        assert (run.experiment, run.version) == (experiment, version)


def test_a_drag_that_also_changes_the_network_is_undone_whole():
    undo = RunUndo(run := Run(MOONS))
    run.advance(5)
    parameters = run.parameters
    undo.edit(0, Change(labelled(MOONS, position=(0.2, 0.2))))
    undo.edit(0, Change(run.experiment.edit("network.hidden.0.units", 4)))
    undo.edit(0, Change(labelled(run.experiment, position=(0.4, 0.4))))
    undo.cross(0, MOONS)
    assert run.experiment == MOONS and not run.log
    np.testing.assert_array_equal(run.parameters, parameters)


def test_a_units_own_activation_is_a_live_edit():
    run = Run(MOONS)
    run.advance(5)
    relabel(run, name="OR", activation="step")
    assert (len(run.log), run.state.branch) == (1, 1)


@pytest.mark.parametrize("ensemble", ["single", "boosting"])
def test_a_step_that_goes_on_may_rename_a_unit(ensemble):
    lesson = parse_lesson(f"""
        experiment = {{ data.source = "moons", ensemble = "{ensemble}" }}
        [[steps]]
        train = 3
        [[steps]]
        resume = true
        train = 2
        set = {{ "network.units" = [{{ unit = [1, 0], name = "OR" }}] }}
        [[steps]]
        train = 5
    """)
    resumed, whole = map(Rehearsal(lesson).snapshot, (1, 2))
    assert resumed.graph.name_of((1, 0)) == "OR"
    np.testing.assert_array_equal(resumed.fit.members, whole.fit.members)


def test_a_renamed_run_is_recorded_as_plain_training():

    run = Run(MOONS)
    run.advance(7)
    relabel(run, name="OR")
    assert recorded(Camera().take(run, Framing())) == (labelled(MOONS, name="OR"), 7)


@pytest.mark.parametrize(
    "lock", ["network", "network.units", "network.hidden", "network.hidden.0", "network.hidden.0.activation"]
)
def test_a_lock_allows_labels_but_no_activation_of_a_units_own(lock):
    assert changed_lock(MOONS, labelled(MOONS, name="OR", position=(0.5, 0.5)), [lock]) is None
    stepped = labelled(MOONS, activation="step")
    assert changed_lock(MOONS, stepped, [lock]) == changed_lock(stepped, MOONS, [lock]) == lock


def test_a_lock_on_something_else_leaves_a_units_activation_free():
    deep = Experiment()
    locks = ["network.hidden.0.units", "network.hidden.1.activation", "network.output"]
    assert changed_lock(deep, labelled(deep, activation="step"), locks) is None
