"""What is shown is a value, and nothing covers what it explains."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtTest import QTest

from playground import Experiment
from playground.exchange.work import Work
from playground.gui.exporting.pictures import write_picture
from playground.gui.forms import Field
from playground.gui.plots.plot import Plot
from playground.gui.plots.ranges import readable_range
from playground.gui.theme import theme
from playground.gui.workspaces.layout import shared_out
from playground.lessons.files import lesson_text, load_lesson, parse_lesson
from playground.settings import InputError
from playground.view import View
from tests.gui.looking import faults, place
from tests.gui.painting import pixels_of
from tests.gui.user import click, dialogs, drag, name_file, press, turn

pytestmark = pytest.mark.advice

CIRCLE = Experiment(data={"source": {"name": "circle", "points": 120}}, training={"steps": 20})


@pytest.fixture
def trained(open_window, settle):
    window = open_window(CIRCLE)
    window.player.play()
    settle(window)
    return window


def test_the_boundary_zooms_about_the_pointer_pans_is_computed_afresh_and_fits_again(trained, settle):
    trained.session.adviser.bar(True)  # In the lower plot above the cures, the drag would start on a point.
    settle(trained)
    plot, before = trained.cards["boundary"].plot, pixels_of(trained)
    at, width = plot.area.center() + QPointF(40, 30), np.ptp(plot.axes.x_range)
    under = plot.to_data(at)
    turn(plot, at, 8)
    settle(trained)
    assert np.ptp(plot.axes.x_range) == pytest.approx(width / 1.4**4, rel=0.05)
    assert (plot.to_pixel(*under) - at).manhattanLength() < 8
    corner = plot.area.topLeft() + QPointF(3, 3)
    held = plot.to_data(corner)
    drag(plot.viewport(), corner, corner + QPointF(90, 60))
    snapshot = settle(trained)
    assert (plot.to_pixel(*held) - corner - QPointF(90, 60)).manhattanLength() < 8
    lowest = np.array([[plot.axes.x_range[0], plot.axes.y_range[0]]])
    np.testing.assert_allclose(plot.picture.predictions[0, 0], snapshot.fit.predict(lowest)[0])
    plot.cursor_at = None
    assert faults(trained) == [] and trained.document.experiment == CIRCLE
    press(trained, "F")
    settle(trained)
    np.testing.assert_array_equal(pixels_of(trained), before)


def test_a_drag_straight_after_a_click_pans_too(trained):
    plot = trained.cards["boundary"].plot
    corner = plot.area.topLeft() + QPointF(3, 3)
    click(plot.viewport(), corner)
    drag(plot.viewport(), corner, corner + QPointF(90, 60), begin=QTest.mouseDClick)
    assert plot.pan[0] < 0 < plot.pan[1]


def test_a_circle_is_round_in_compare_and_stretched_inputs_fill_the_plot(trained, settle):
    trained.view.edit_all({"workspace": "compare", "compare.race": {"values": ["adam", "sgd"]}})
    settle(trained)
    plot = trained.cards["compare"].page().panels.panels[0].plot
    step = plot.to_pixel(1, 0) - plot.to_pixel(0, 1)
    assert step.x() == pytest.approx(step.y(), rel=0.01) and faults(trained) == []
    trained.view.switch("train")
    trained.document.edit("data.source.stretch", 1000)
    settle(trained)
    assert np.ptp(trained.cards["boundary"].plot.axes.y_range) < 4


def test_another_window_given_the_work_and_the_view_paints_the_same(trained, open_window, settle, qtbot):
    board, network = trained.stage.board, trained.cards["network"]
    gap = QPointF(network.geometry().right() + 5, 100)
    drag(board, gap, gap - QPointF(120, 0))
    click(trained.cards["boundary"].shadings.buttons["class"])
    click(network.measure.buttons["gradients"])
    turn(network.diagram, QPointF(100, 100), 3)
    click(network.diagram, network.diagram.places.rect((1, 2)).center())
    turn(trained.cards["boundary"].plot, QPointF(200, 100), 2)
    trained.view.edit_all({"loss.curve": "error", "against": "evaluations"})
    trained.setFocus()
    settle(trained)
    view, works, seen = trained.view.value, [], pixels_of(trained)
    assert view.shares and view.network.zoom > 1 and view.network.units == ((1, 2),)
    trained.player.with_run(Work.of, works.append)
    qtbot.waitUntil(lambda: bool(works))
    other = open_window(CIRCLE)
    other.player.with_run(works[0].resume)
    other.view.assign(View.checked(view.model_dump(mode="json", exclude_none=True)))
    settle(other)
    np.testing.assert_array_equal(pixels_of(other), seen)


def test_a_gif_shows_the_card_as_it_is_set(trained, settle, qtbot, tmp_path):
    trained.view.edit_all({"loss.curve": "error", "loss.log_scale": False})
    trained.player.rewind(0)
    trained.player.play(1)
    settle(trained)
    card, path = trained.cards["loss"], tmp_path / "error.gif"
    trained.files.exporter.write_picture(card, path)
    qtbot.waitUntil(path.exists, timeout=60_000)
    title = np.s_[8:36, 10:58]
    with Image.open(path) as film:
        filmed = np.array(film.convert("RGB"), int)[title]
    assert np.abs(filmed - pixels_of(card)[title]).mean() < 4
    trained.view.edit("loss.curve", "loss")
    assert np.abs(filmed - pixels_of(card)[title]).mean() > 8


def test_a_recorded_step_keeps_the_whole_view(trained, settle):
    changes = {
        "workspace": "inspect",
        "inspection": "landscape",
        "landscape.reach": 4,
        "shares": {"inspect": (1, 2)},
    }
    trained.view.edit_all(changes)
    settle(trained)
    press(trained, "Ctrl+T")
    (step,) = parse_lesson(lesson_text(trained.classroom.author.lesson())).steps
    # No comparison is in view, so its curve is not recorded.
    assert step.shown("lesson").kept() == trained.view.value.edit("compare.curve", "loss.train")


def test_the_short_keys_of_a_step_s_view_add_to_the_lesson_s_and_wrong_ones_are_named():
    head = 'view = { switches = ["law"], curve = "error" }\n[[steps]]\n'
    view = (
        parse_lesson(head + "view = { pair = [2, 3], unit = [1, 1], loss.log_scale = false }").steps[0].view
    )
    assert (view.boundary.law, view.boundary.held_out, view.loss.curve, view.loss.log_scale) == (
        True,
        False,
        "error",
        False,
    )
    assert (view.landscape.plane, view.landscape.pair, view.unit.unit) == ("pair", (2, 3), (1, 1))
    for keys, words in (
        ("switches = 3", "is a list"),
        ("agains = 1", "Did you mean 'against'"),
        ("reach = 0", "reach"),
    ):
        with pytest.raises(InputError, match=words):
            parse_lesson(f"{head}view = {{ {keys} }}")


def test_a_view_that_the_work_cannot_honour_is_shown_all_the_same(trained, settle):
    far = {"boundary.axes": (7, 9), "boundary.target": 5, "network.units": [(9, 9)], "network.layer": 40}
    far |= {"inspected_network.links": [(0, 9, 7, 7)], "backpropagation": {"row": 10**6, "stage": 99}}
    far |= {
        "unit.unit": (8, 8),
        "hidden": {"layer": 30, "across": 9, "up": 9},
        "shares": {"train": (1, 2, 3)},
    }
    trained.view.edit_all(far | {"landscape": {"plane": "pair", "pair": (999, 999)}, "enlarged": "digits"})
    for inspection in ("backpropagation", "unit", "hidden", "landscape"):
        settle(trained)
        assert faults(trained) == [] and not trained.notice.isVisible()
        trained.view.edit_all({"workspace": "inspect", "inspection": inspection})


def test_more_gives_way_to_the_lesson_editor_when_the_window_becomes_too_narrow_for_both(open_window, settle):
    window = open_window(CIRCLE, (1920, 1080))
    author, more = window.classroom.author, window.bar.settings
    author.show()
    press(window, "M")
    settle(window)
    assert author.isVisible() and more.isVisible()
    window.resize(800, 600)
    settle(window)
    assert author.isVisible() and not more.isVisible()


def test_more_a_hint_and_a_notice_cover_no_card_and_escape_closes_panels_first(open_window, settle):
    window = open_window(CIRCLE)
    classroom, more = window.classroom, window.bar.settings
    window.resize(1280, 720)
    classroom.hints.show_hint()
    window.notice.tell("A long message. " * 20)
    press(window, "M")
    settle(window)
    boundary = window.cards["boundary"]
    click(boundary.options)
    covers = [place(part, window) for part in (more, classroom.hints, window.notice, boundary.popover)]
    assert boundary.isVisible() and not any(place(boundary, window).intersects(cover) for cover in covers)
    assert not any(place(window.cards["network"], window).intersects(cover) for cover in covers[:3])
    for panel in (boundary.popover, more, window.notice):
        assert panel.isVisible()
        press(window, "Esc")
        assert not panel.isVisible()
    classroom.presentation.start(QSize(1280, 720))
    settle(window)
    diagram = window.cards["network"].diagram
    click(diagram, diagram.places.rect((1, 0)).center())
    window.setFocus()
    press(window, "Esc")
    assert not diagram.selection and classroom.presentation.active
    press(window, "Esc")
    assert not classroom.presentation.active


def test_a_notice_goes_with_its_data_and_moves_safely_as_the_window_is_resized(open_window, settle):
    window = open_window(CIRCLE)
    window.notice.tell("Three rows of this table were left out, since they have gaps.", ("Columns…", print))
    for size in ((800, 600), (1400, 800), (1024, 768), (1400, 800)):
        window.resize(*size)
        settle(window)
        assert window.notice.isVisible() and faults(window) == []
    click(window.rail.gallery.thumbnails["moons"])
    assert not window.notice.isVisible()
    window.notice.tell("Your work was kept.", ("Recover", print), about_work=False)
    click(window.rail.gallery.thumbnails["xor"])
    assert window.notice.isVisible()


def test_n_is_new_start_in_the_diagram_too(open_window):
    window = open_window(CIRCLE)
    diagram = window.cards["network"].diagram
    click(diagram, diagram.places.rect((1, 0)).center())
    diagram.setFocus()
    press(window, "N")
    assert window.document.experiment == CIRCLE.edit("network.init.draw", 1)


def test_the_lesson_editor_puts_a_removed_step_back_and_ctrl_s_saves_the_lesson(trained, tmp_path):
    author, path = trained.classroom.author, tmp_path / "mine.lesson"
    for title in ("One", "Two"):
        press(trained, "Ctrl+T")
        QTest.keyClicks(author.form.words.title, title)
    click(author.remove)
    author.list.setCurrentRow(0)
    click(author.remove)
    press(trained, "Ctrl+Z")
    click(author.undo)
    press(trained, "Ctrl+S")
    name_file(trained, path)
    assert [step.title for step in load_lesson(path).steps] == ["One", "Two"]
    click(author.up)
    trained.activateWindow()
    QTest.qWaitForWindowActive(trained)
    press(trained, "Ctrl+S")
    assert [step.title for step in load_lesson(path).steps] == ["Two", "One"] and not dialogs(trained)


@pytest.mark.parametrize("place", ["bar", "More"])
def test_the_loss_says_which_one_auto_chose(place, open_window):
    window = open_window(CIRCLE, size=(1600, 900))
    window.bar.settings.open_at("Objective")
    in_more = next(each for each in window.bar.settings.findChildren(Field) if each.path == "training.loss")
    field = window.bar.fields["training.loss"] if place == "bar" else in_more
    assert (field.caption.text(), field.control.shown_text()) == ("Loss (auto)", "Cross-entropy")
    click(window.rail.gallery.thumbnails["sine"])
    assert field.control.shown_text().startswith("Squared") and field.control.value() == "auto"


@pytest.mark.parametrize("typed", ["SGD", "momentum"])
def test_the_method_menu_is_searched_by_typing(typed, open_window):
    window = open_window(CIRCLE)
    methods = window.bar.fields["method.name"].control
    methods.showPopup()
    QTest.keyClicks(methods.view(), typed)
    assert methods.shown_text() == typed and methods.found()[0].label == "Gradient descent"
    assert len(methods.found()) < 4
    QTest.keyClick(methods.view(), Qt.Key.Key_Return)
    assert window.document.experiment.method.name == "sgd" and methods.found() == methods.options


def test_the_diagram_can_be_zoomed_past_its_limit(open_window):
    card = open_window(CIRCLE).cards["network"]
    turn(card.diagram, QPointF(100, 100), 40)
    assert card.fit.isEnabled() and 1 < card.view.network.zoom < 20


def test_a_network_of_five_units_is_drawn_large(open_window):
    window = open_window(CIRCLE.edit("network.hidden", [{"units": 2}]), size=(1600, 900))
    diagram = window.cards["network"].diagram
    assert diagram.places.column(1).height() > 0.6 * diagram.height()
    assert diagram.places.rect((1, 0)).width() > diagram.height() / 5


def test_a_control_character_in_a_label_leaves_an_svg_well_formed(open_window, tmp_path):
    window = open_window(CIRCLE)
    plot = window.cards["boundary"].plot
    plot.x_title = "a\x01<b>\x1b"
    write_picture(window.cards["boundary"], tmp_path / "a.svg")
    assert "a\ufffd<b>\ufffd" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


STEPS = np.arange(101.0)
FALLING = 0.7 * 0.95**STEPS


@pytest.mark.parametrize(
    ("y", "options", "wanted"),
    [
        (FALLING, {"falling": True, "level": 0.7}, (-2.5, 0)),
        (np.where(STEPS == 3, 1e10, FALLING), {"falling": True, "level": 0.7}, (-2.5, 0)),
        (np.where(STEPS == 3, 1e10, FALLING), {}, (-2.5, 0)),
        (0.7 * 10**STEPS, {"falling": True, "level": 0.7}, (-0.5, 2)),
        (np.full(101, 1e6), {"falling": True, "level": 0.7}, (-0.5, 6.5)),
        (np.full(101, 1e-20), {"falling": True, "level": 0.7}, (-20.5, 0)),
        (np.where(STEPS < 70, 1e-6, 1e-2), {}, (-6.5, -1.5)),
    ],
)
def test_a_chart_s_range_leaves_out_spikes_and_keeps_what_lasts(y, options, wanted):
    assert readable_range([(STEPS, y)], True, 7, **options) == wanted


def test_room_is_shared_in_proportion_but_for_each_part_s_least():
    assert shared_out(1000, (1, 3), (100, 100)) == [250, 750]
    assert shared_out(1000, (1, 1, 8), (300, 10, 10)) == [300, 77, 623]


def test_the_worker_is_never_told_of_new_data_with_the_old_axes(trained, settle, monkeypatch):
    worker, framings = trained.player._worker, []
    submit = worker.submit
    monkeypatch.setattr(worker, "submit", lambda *a, **k: (framings.append(worker.framing), submit(*a, **k)))
    trained.document.open(Experiment(data={"source": "sine"}), "Open")
    settle(trained)
    assert {len(framing.plane.held) for framing in framings} >= {1}
    assert all(framing.in_view.held == framing.plane.held for framing in framings if framing.in_view)


def test_a_curve_of_very_many_points_is_still_painted(trained):
    plot, x = Plot("Dense"), np.linspace(0, 1, 30_000)
    plot.setParent(trained)
    plot.resize(300, 300)
    plot.show()
    plot.lay_out()
    plot.line().show(np.column_stack([x, 0.5 + 0.1 * x]), plot.pen(theme.colours.text))
    pixels, area = pixels_of(plot), plot.area.toRect().adjusted(3, 3, -3, -3)
    assert pixels[area.top() : area.bottom(), area.left() : area.right()].min(axis=(0, 2)).max() < 128
