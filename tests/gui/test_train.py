import gc
import weakref
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QWidget

import playground
from playground import Experiment
from playground.gui.cards.boundary.verdict import Verdict
from playground.gui.controls import Card
from playground.gui.session.jobs import BackgroundJob
from playground.gui.theme import theme
from playground.training.run import Run
from tests.gui.user import choose, click, double_click, drag, picture, press, slide, type_into

MOONS = Experiment(data={"source": {"name": "moons", "points": 120}}, training={"steps": 60})


def weights_of(snapshot):
    return snapshot.graph.weights(snapshot.parameters)


@pytest.fixture
def trained(open_window, settle):
    window = open_window(MOONS)
    click(window.bar.play)
    settle(window)
    return window


def test_a_network_drawn_with_the_mouse_trains_and_all_three_plots_change(open_window, settle):
    window = open_window(MOONS)
    cards, diagram = window.cards, window.cards["network"].diagram

    def at(layer, place):
        return diagram.places.rect((layer, place)).center()

    click(cards["network"].clear)
    double_click(diagram, (at(0, 0) + at(1, 0)) / 2)
    for start, end in (((0, 0), (1, 0)), ((0, 1), (1, 0)), ((1, 0), (2, 0)), ((0, 1), (2, 0))):
        drag(diagram, at(*start), at(*end))
    assert window.document.experiment.network.skip == ((0, 1, 2, 0),)
    plots = (cards["boundary"].plot, cards["loss"].chart, cards["gradients"].chart)
    start, before = settle(window), [picture(plot) for plot in plots]
    click(window.bar.play)
    snapshot = settle(window)
    assert window.bar.counter.value.text() == "60" and not window.bar.play.playing
    assert all(picture(plot) != old for plot, old in zip(plots, before, strict=True))
    assert snapshot.measures.loss["train"] < start.measures.loss["train"]
    assert (
        cards["boundary"].scores.figures["error", "test"].value.text()
        == f"{snapshot.measures.error['test']:.1%}"
    )
    np.testing.assert_array_equal(cards["loss"].chart.curves[0].y, snapshot.curves["loss.train"])
    np.testing.assert_array_equal(
        weights_of(snapshot)[0, 2], playground.train(window.document.experiment).weights[0, 2]
    )


@pytest.mark.parametrize("pace", [None, 200])
def test_the_window_reaches_python_s_weights_at_any_pace(open_window, settle, pace):
    experiment = MOONS.edit_all(
        {"training.steps": 7 if pace is None else 40, "network.hidden.0.dropout": 0.2}
    )
    window = open_window(experiment)
    window.player.set_pace(pace)
    press(window, "S")
    assert settle(window).number == 1 and window.player.snapshot.dropped is not None
    press(window, "Space")
    np.testing.assert_array_equal(
        weights_of(settle(window))[1, 2], playground.train(experiment).weights[1, 2]
    )


def test_play_goes_past_the_last_step_until_it_is_paused(trained, settle, qtbot):
    click(trained.bar.play)
    qtbot.waitUntil(lambda: trained.player.snapshot.number > 500)
    click(trained.bar.play)
    paused = settle(trained).number
    qtbot.wait(50)
    assert trained.player.snapshot.number == paused


def test_restart_replays_the_same_start_and_new_start_draws_another(trained, settle):
    start = trained.player.snapshot.path[0].parameters
    click(trained.bar.restart)
    np.testing.assert_array_equal(settle(trained).parameters, start)
    points = trained.document.dataset
    click(trained.bar.new_start)
    assert (settle(trained).parameters != start).any() and trained.document.dataset is points


def test_a_live_change_is_marked_and_one_drag_is_one_undo_step(trained, settle):
    slide(trained.bar.fields["method.learning_rate"].control, 0.5, 0.7)
    rate = trained.document.experiment.method.learning_rate
    assert settle(trained).state.experiment.method.learning_rate == rate > 0.01
    assert [(mark.x, mark.text) for mark in trained.cards["loss"].chart.marks] == [
        (60, f"Learning rate: {rate:g}")
    ]
    press(trained, "Ctrl+Z")
    assert settle(trained).state.experiment == MOONS and trained.player.snapshot.number == 60


def test_undo_brings_a_deleted_unit_back_trained(trained, settle):
    diagram, before = trained.cards["network"].diagram, trained.player.snapshot.parameters
    click(diagram, diagram.places.rect((1, 2)).center())
    diagram.setFocus()
    press(trained, "Del")
    assert settle(trained).graph.sizes[1] == 5
    for keys in ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Z"):
        press(trained, keys)
    np.testing.assert_array_equal(settle(trained).parameters, before)


def test_every_gallery_set_trains_with_the_user_s_network(open_window, settle):
    window = open_window(
        MOONS.edit_all({"training.steps": 2, "training.loss": "cross_entropy", "network.cut": [(0, 1, 1, 0)]})
    )
    titles = set()
    for name, thumbnail in window.rail.gallery.thumbnails.items():
        click(thumbnail)
        click(window.bar.play)
        snapshot = settle(window)
        assert (snapshot.number, snapshot.state.experiment.data.source.name) == (2, name)
        assert snapshot.graph.sizes[1:3] == (6, 4) and thumbnail.isChecked()
        assert window.notice.isVisible() == (name == "sine")  # Cross-entropy gives way there.
        titles.add(window.cards["boundary"].title.text())
        picture(window)
    assert titles >= {"Decision boundary", "Fitted curve", "Fitted surface"}


def test_an_extra_input_joins_a_running_network_and_the_last_cannot_be_removed(trained, settle):
    before = weights_of(trained.player.snapshot)[0, 1]
    click(trained.rail.features.pills["x1*x2"])
    click(trained.rail.features.pills["x1"])
    np.testing.assert_allclose(weights_of(settle(trained))[0, 1][0], before[1])
    click(trained.rail.features.pills["x2"])
    click(trained.rail.features.pills["x1*x2"])
    assert (
        "at least one input" in trained.notice.label.text()
        and trained.rail.features.pills["x1*x2"].isChecked()
    )


@pytest.mark.advice
def test_divergence_is_explained_and_a_lower_rate_starts_afresh(open_window, settle):
    window = open_window(data={"source": "plane"}, network={"hidden": []}, method="sgd")
    rate = window.bar.fields["method.learning_rate"].control.box
    type_into(rate, "5")
    click(window.bar.play)
    settle(window)
    assert "The learning rate is too high" in window.cards["boundary"].verdict.label.text()
    picture(window)
    type_into(rate, "0.1")
    click(window.bar.play)
    assert settle(window).measures.loss["train"] < 0.1


@pytest.mark.advice
def test_the_diagnosis_fills_its_box_when_its_card_first_appears(open_window, settle):
    window = open_window(MOONS)
    window.resize(1024, 740)
    window.document.edit_all({"data.source": "digits"}, "Digits")
    settle(window)
    (verdict,) = (each for each in window.findChildren(Verdict) if each.isVisible())
    assert verdict.label.height() >= verdict.height() - theme.px(6)


def test_instant_mode_shows_the_finished_result_of_the_newest_change(open_window, settle):
    window = open_window(MOONS.edit("training.steps", 400))
    click(window.bar.instant)
    assert settle(window).number == 400
    slide(window.bar.fields["training.penalty.l2"].control, 0.1, 0.6)
    experiment = window.document.experiment
    assert experiment.training.penalty.l2 > 0
    np.testing.assert_array_equal(
        weights_of(settle(window))[0, 1], playground.train(experiment).weights[0, 1]
    )
    click(window.bar.play)  # From the end it trains on, and the button must offer to stop that.
    assert window.bar.play.accessibleName() == "Pause"
    click(window.bar.play)
    assert window.bar.play.accessibleName() == "Play"


@pytest.mark.parametrize(
    "change", [{}, {"method": {"name": "sgd", "learning_rate": 1e9}, "training.penalty.l2": 1}]
)
def test_an_instant_result_comes_with_its_whole_history(change, open_window, settle):
    window, shown = open_window(MOONS.edit_all({"training.steps": 400} | change)), []
    window.player.shown.connect(shown.append)
    click(window.bar.instant)
    last, whole = settle(window), Run(window.document.experiment, detail=12)
    whole.advance(400)
    assert (last.number, last.stopped) == (whole.number, "diverged" if change else "steps")
    for key in ("step", "loss.train", "loss.test"):
        np.testing.assert_array_equal(last.curves[key], whole.curves()[key])
    for snapshot in shown:
        if snapshot.number == last.number:
            np.testing.assert_array_equal(snapshot.parameters, last.parameters)
            np.testing.assert_array_equal(snapshot.curves["step"], last.curves["step"])


def test_a_hurried_drag_is_reported_less_often_than_it_moves_and_ends_where_it_was_left(open_window):
    window, reports = open_window(MOONS), []
    slider = window.bar.fields["training.penalty.l2"].control
    slider.edited.connect(reports.append)
    slide(slider, 0.1, 1, 12)
    assert len(reports) < 6 and window.document.experiment.training.penalty.l2 == slider.span.stops[-1]
    window.document.undo()
    assert window.document.experiment == MOONS


def test_closing_does_not_wait_for_a_job_that_cannot_be_halted(open_window, close_window):
    window, release, ended = open_window(MOONS), Event(), Event()
    BackgroundJob(window).ask(lambda halt: (release.wait(30), ended.set()))
    close_window(window)
    assert not ended.is_set() and BackgroundJob.has_stragglers()
    release.set()


def test_dragging_along_the_loss_rewinds_the_settings_too_and_branching_leaves_a_ghost(trained, settle):
    type_into(trained.bar.fields["method.learning_rate"].control.box, "0.2")
    trained.player.play(100)
    settle(trained)
    chart = trained.cards["loss"].chart
    drag(chart.viewport(), *(QPointF(chart.to_pixel(x, 0).x(), 30) for x in (90, 30)))
    snapshot = settle(trained)
    assert abs(snapshot.number - 30) <= 1 and chart.now == snapshot.number
    assert trained.document.experiment.method.learning_rate == 0.01
    stopped_there = playground.train(MOONS.edit("training.steps", snapshot.number))
    np.testing.assert_array_equal(weights_of(snapshot)[0, 1], stopped_there.weights[0, 1])
    click(trained.bar.play)
    settle(trained)
    assert [curve.x[-1] for curve in chart.curves] == [100, 100, 60, 60]


def test_points_are_drawn_moved_and_erased_without_restarting(trained, settle):
    boundary, rows = trained.cards["boundary"], len(trained.document.dataset.points)
    plot, brush = boundary.plot, boundary.brush
    click(trained.rail.draw_points)
    settle(trained)
    choose(brush.classes, 1)
    start = plot.area.topLeft() + QPointF(15, 15)
    drag(plot.viewport(), start, start + QPointF(100, 0))
    dataset = trained.document.dataset
    assert len(dataset.points) == rows + 6 and (dataset.targets[rows:] == 1).all()
    np.testing.assert_allclose(dataset.points[rows], plot.to_data(start), atol=0.02)
    click(brush.tools.buttons["move"])
    drag(plot.viewport(), start, start + QPointF(0, 40))
    np.testing.assert_allclose(
        trained.document.dataset.points[rows], plot.to_data(start + QPointF(0, 40)), atol=0.02
    )
    click(brush.tools.buttons["erase"])
    click(plot.viewport(), start + QPointF(100, 0))
    assert len(settle(trained).problem.dataset.points) == rows + 5 and trained.player.snapshot.number == 60
    for _ in range(3):
        press(trained, "Ctrl+Z")
    assert trained.document.experiment == MOONS


def test_more_than_two_inputs_are_shown_as_a_labelled_slice(open_window, settle):
    window = open_window(
        data={
            "source": {
                "name": "table",
                "text": "a,b,c,y\n1,2,3,p\n2,1,5,q\n0,4,9,p\n5,5,1,q",
                "inputs": ["a", "b", "c"],
            },
            "test": 0,
        }
    )
    boundary = window.cards["boundary"]
    click(boundary.slice_button)
    choose(boundary.slice_controls.axes[1], 2)
    type_into(boundary.slice_controls.sliders[1].box, "1.5")
    snapshot = settle(window)
    assert (boundary.plot.y_title, boundary.slice_label.text()[:18]) == ("c", "A slice at b = 1.5")
    corner = [snapshot.picture.plane.low[0], 1.5, snapshot.picture.plane.low[1]]
    np.testing.assert_allclose(
        boundary.plot.picture.predictions[0, 0], snapshot.fit.predict(np.array([corner]))[0]
    )


def test_the_confusion_matrix_and_the_bayes_error_are_shown_on_request(open_window, settle):
    window = open_window(data={"source": "ripley"})
    boundary = window.cards["boundary"]
    click(boundary.options)
    for name in ("confusion", "law"):
        click(boundary.switches[name])
    snapshot, counts = settle(window), boundary.confusion.counts
    assert counts.sum() == len(snapshot.problem.dataset.test)
    assert 1 - np.trace(counts) / counts.sum() == pytest.approx(snapshot.measures.error["test"])
    assert f"Bayes, error {snapshot.problem.dataset.law.bayes_error:.1%}" in boundary.legend.note


def test_choosing_a_method_explains_it_and_goes_on_from_the_present_weights(trained, settle):
    before = trained.player.snapshot.parameters
    choose(trained.bar.fields["method.name"].control, "levenberg_marquardt")
    np.testing.assert_array_equal(settle(trained).parameters, before)
    page = trained.bar.settings.pages["Method"]
    assert page.isVisible() and page.summary.text() == trained.document.experiment.method.summary
    assert not trained.bar.fields["method.learning_rate"].isVisible()
    press(trained, "S")
    gradients = trained.cards["gradients"]
    reading = next(iter(settle(trained).state.step.readings))
    choose(gradients.subject, reading)
    click(gradients.options)
    click(gradients.against.buttons["evaluations"])
    assert gradients.title.text() == "Step length"
    assert gradients.chart.curves[0].x[-1] == trained.player.snapshot.state.evaluations > 61


def test_one_key_enlarges_a_card_and_brings_the_others_back(trained):
    trained.cards["loss"].chart.setFocus()
    press(trained, "E")
    assert len([card for card in trained.findChildren(Card) if card.isVisible()]) == 1
    press(trained, "E")
    assert all(
        card.isVisible() for card in (trained.rail, trained.cards["network"], trained.cards["gradients"])
    )


@pytest.mark.parametrize("workspace", ["train", "inspect"])
def test_the_window_fits_a_small_projector_in_both_themes(open_window, settle, workspace):
    window = open_window(size=(1024, 700))
    window.view.switch(workspace)
    settle(window)
    light = picture(window)
    theme.set_dark(True)
    settle(window)
    assert (window.width(), window.height()) == (1024, 700) and picture(window) != light


def test_closing_in_mid_training_ends_the_thread(open_window, qtbot):
    window = open_window(
        data={"source": {"name": "moons", "points": 50_000}}, network={"hidden": [{"units": 128}] * 2}
    )
    click(window.bar.play)
    qtbot.wait(50)
    window.close()
    assert window.player._worker.isFinished()


def test_every_control_has_an_accessible_name_and_enter_presses_a_button(open_window, settle):
    window = open_window(training={"steps": 2})
    window.bar.step.setFocus()
    press(window, "Return")
    assert settle(window).number == 1
    for keys in ("Ctrl+T", "Ctrl+L", "Ctrl+2", "Ctrl+3", "M"):
        window.setFocus()
        press(window, keys)
    for name in window.stage.board.tabs["compare.page"].buttons:
        window.cards["compare"].page(name)
    window.notice.tell("Kept.", ("Recover", print))
    controls = [
        widget for widget in window.findChildren(QWidget) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    nameless = [
        f"{type(control).__name__} in {type(control.parent()).__name__}"
        for control in controls
        if control.window() is window
        and not (control.accessibleName() or (isinstance(control, QAbstractButton) and control.text()))
    ]
    assert len(controls) > 100 and not nameless, set(nameless)


@pytest.mark.advice
def test_a_drag_keeps_only_the_data_at_its_two_ends(open_window, settle):
    window, passed = open_window(MOONS), []
    with window.document.gesture():
        for points in range(130, 160):
            window.document.edit("data.source.points", points)
            passed.append(weakref.ref(window.document.problem))
    settle(window)
    gc.collect()
    assert sum(problem() is not None for problem in passed[:-1]) == 0
