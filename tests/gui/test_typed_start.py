"""Weights that are typed or dragged before training are the starting weights."""

import numpy as np
import pytest

import playground
from playground.exchange.saved import read_work, save_experiment, save_work
from playground.exchange.work import Work
from playground.gui.cards.diagram import Selection
from playground.gui.saving.open_file import OpenFile
from playground.gui.session.session import Session
from playground.lessons.files import lesson_text, parse_lesson
from playground.network import edits
from playground.network.graph import BIAS
from playground.network.starts import starting_parameters
from playground.studies.knobs import varied
from playground.studies.study import Watch
from playground.studies.wall import Wall
from playground.training.problem import Problem
from tests.gui.user import click, press, type_into

TYPED = {(0, 0, 1, 1): 1.25, (BIAS, 0, 1, 1): -0.5, (1, 1, 2, 0): 3.0}
SMALL = {"data": {"source": "xor"}, "network": {"hidden": [{"units": 2}]}, "training": {"steps": 6}}


def values(graph, parameters, links=TYPED):
    return {link: parameters[graph.parameter_of(link)] for link in links}


def start_of(experiment, links=TYPED):
    graph = Problem.of(experiment).graph
    return values(graph, starting_parameters(graph, experiment.seed), links)


@pytest.fixture
def shown(settle):
    def read(window, links=TYPED):
        snapshot = settle(window)
        return values(snapshot.graph, snapshot.parameters, links)

    return read


@pytest.fixture
def typed(open_window, settle):
    window = open_window(**SMALL)
    for link, value in TYPED.items():
        window.document.set_weights("Type a weight", {link: value})
    settle(window)
    return window


@pytest.fixture
def trained(typed, settle):
    typed.player.play()
    assert settle(typed).number == 6
    return typed


def test_a_weight_typed_in_the_diagram_survives_play_and_restart(open_window, settle):
    window = open_window(**SMALL)
    before, card, link = window.player.snapshot, window.stage.cards["network"], (0, 0, 1, 1)
    card.diagram.select(Selection(links=frozenset([link])))
    settle(window)
    type_into(card.panel.page.boxes[link], "1.25")
    expected = before.parameters.copy()
    expected[before.graph.parameter_of(link)] = 1.25
    assert np.array_equal(settle(window).parameters, expected)
    click(window.bar.play)
    end = settle(window).parameters
    click(window.bar.restart)
    assert np.array_equal(settle(window).parameters, expected)
    click(window.bar.play)
    assert np.array_equal(settle(window).parameters, end)


def test_new_start_draws_fresh_weights_and_undo_brings_the_typed_ones_back(typed, shown):
    press(typed, "N")
    assert not set(shown(typed).values()) & set(TYPED.values())
    press(typed, "Ctrl+Z")
    assert shown(typed) == TYPED
    typed.player.play()
    shown(typed)
    typed.player.restart()
    assert shown(typed) == TYPED


def test_a_drag_is_one_step_to_undo(open_window, shown):
    window = open_window(**SMALL)
    before = shown(window)
    with window.document.gesture():
        for value in (1.0, 2.0):
            window.document.set_weights("Change a weight", dict.fromkeys(TYPED, value))
    assert start_of(window.document.experiment) == dict.fromkeys(TYPED, 2.0)
    window.document.undo()
    assert shown(window) == before


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("method.learning_rate", 0.3),
        ("method.name", "lbfgs"),
        ("data.test", 0.4),
        ("seed", 5),
        ("network.hidden.0.units", 5),
        ("network.init.scale", 2),
    ],
)
def test_they_survive_another_setting(trained, shown, path, value):
    assert trained.document.edit(path, value)
    shown(trained)
    trained.player.restart()
    assert shown(trained) == TYPED


def test_a_slider_of_units_still_keeps_the_trained_run(trained, settle):
    assert trained.document.edit("network.hidden.0.units", 3)
    assert settle(trained).number == 6


def test_they_follow_their_unit_when_others_come_and_go(trained, shown):
    moved = {(0, 0, 1, 2): 1.25, (BIAS, 0, 1, 2): -0.5, (1, 2, 2, 0): 3.0}
    trained.document.redraw("Add a unit", lambda graph: edits.add_unit(graph, 1, 0))
    trained.document.restart()
    assert shown(trained, moved) == moved and all(shown(trained, [(0, 0, 1, 0)]).values())
    trained.document.redraw("Remove a unit", lambda graph: edits.remove(graph, [(1, 1)]))
    assert shown(trained) == TYPED


def test_instant_mode_trains_from_them(trained, settle):
    end = trained.player.snapshot.parameters
    trained.player.set_instant(True)
    assert np.array_equal(settle(trained).parameters, end)


def test_a_weight_typed_after_training_is_a_live_edit_until_the_run_is_rewound(trained, settle, shown):
    link = (0, 0, 1, 1)
    trained.document.set_weights("Type a weight", {link: 7.0})
    assert settle(trained).number == 6 and start_of(trained.document.experiment) == TYPED
    trained.player.rewind(0)
    assert shown(trained) == TYPED
    trained.document.set_weights("Type a weight", {link: 8.0})
    assert start_of(trained.document.experiment) == TYPED | {link: 8.0}
    trained.document.undo()
    assert shown(trained) == TYPED and trained.player.version.end == 6


def test_typing_keeps_what_an_update_by_hand_has_changed(typed, settle):
    snapshot, link = typed.player.snapshot, (0, 0, 1, 1)
    typed.document.set_parameters("Update by hand", snapshot.graph, snapshot.parameters + 1, is_step=True)
    expected = settle(typed).parameters.copy()
    assert start_of(typed.document.experiment) == TYPED
    typed.document.set_weights("Type a weight", {link: 9.0})
    expected[snapshot.graph.parameter_of(link)] = 9
    assert np.array_equal(settle(typed).parameters, expected)


def test_they_are_in_saved_work_the_experiment_file_and_a_lesson(trained, tmp_path, qtbot):
    works = []
    trained.player.with_run(Work.of, works.append)
    qtbot.waitUntil(lambda: bool(works))
    save_work(works[0], tmp_path / "w.playground")
    save_experiment(works[0], tmp_path / "e.toml")
    trained.classroom.author.add_step()
    lesson = parse_lesson(lesson_text(trained.classroom.author.lesson()))
    assert lesson.steps[0].train == 6
    saved = read_work(tmp_path / "w.playground").experiment
    for experiment in (saved, playground.load(tmp_path / "e.toml"), lesson.experiments[0]):
        assert start_of(experiment) == TYPED


def test_a_challenge_that_locks_the_network_can_still_be_met_by_hand(open_window, settle, shown):
    window = open_window(**SMALL)
    step = 'locked = ["network"]\ngoals = [{ says = "Fit", measure = "error.test", below = 0.1 }]'
    window.classroom.open(parse_lesson(f'experiment.data.source = "xor"\n[[steps]]\n{step}'))
    settle(window)
    assert window.document.set_weights("Type a weight", TYPED)
    assert shown(window) == TYPED


def test_a_shared_weight_of_a_patch_is_a_starting_weight_too(open_window, settle):
    window = open_window(data={"source": "digits"}, network={"hidden": [{"patch": {"shared": True}}]})
    graph = window.document.graph
    shared = graph.links.take(np.flatnonzero(graph.links.parameter == 4))
    links = [tuple(link) for link in graph.addresses(shared).tolist()]
    for link, value in ((links[-1], 2.0), (links[0], 3.0)):
        window.document.set_weights("Type a weight", {link: value})
    assert start_of(window.document.experiment, links) == dict.fromkeys(links, 3.0)


def test_studies_vary_the_width_and_the_start_of_a_typed_network(typed):
    experiment = typed.document.experiment
    for change in ({"width": 4}, {"network.hidden.0.units": 4}):
        assert start_of(varied(experiment, change)) == TYPED
    *_, wall = Wall(size=2).outcomes(experiment, Watch())
    assert start_of(wall.experiment(0)) == TYPED
    for other in (wall.experiment(1), varied(experiment, {"network.init.draw": 1})):
        assert not set(start_of(other).values()) & set(TYPED.values())


def test_a_weight_typed_in_saved_work_before_its_first_picture_keeps_its_training(qapp):
    work = playground.train(playground.Experiment(**SMALL)).work
    session = Session(work.experiment)
    OpenFile(session.player, session.view, session).adopt(work)
    assert session.document.set_weights("Type a weight", TYPED)
    assert session.document.experiment == work.experiment
