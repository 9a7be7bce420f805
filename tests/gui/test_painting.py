"""The Painting card, and pictures that are dropped on the window."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication

import playground
from playground.gui.cards.painting.canvases import image_from
from tests.data.photos import BLUE, GREEN, RED, WHITE, private_photo, quarters
from tests.gui.looking import faults
from tests.gui.user import LEFT, NONE, click, drag, picture, press, slide, turn

SMALL = {"data.source.size": 24, "network.hidden": [{"units": 16}], "training.steps": 30}
SMALL |= {"data.fourier": {"count": 8, "scale": 1}, "method": {"name": "adam", "learning_rate": 0.03}}
CORNERS = {(-0.7, 0.45): RED, (0.7, 0.45): GREEN, (-0.7, -0.45): BLUE, (0.7, -0.45): WHITE}


def colour_at(canvas, place):
    return np.array(picture(canvas).pixelColor(canvas.to_pixel(*place).toPoint()).getRgb()[:3])


def assert_shows_the_prediction(window, places):
    wanted = window.player.snapshot.fit.predict(np.array(places)).clip(0, 1) * 255
    shown = [colour_at(window.cards["painting"].plot, place) for place in places]
    assert np.array(shown) == pytest.approx(wanted, abs=16)


def drop(window, content):
    window.files.opener.eventFilter(
        window, QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, LEFT, NONE)
    )


def dragged_file(path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    return content


def test_the_painting_stands_beside_the_original_and_zooms_and_follows_its_sliders(
    open_window, settle, tmp_path
):
    window = open_window(playground.load(private_photo(tmp_path)).edit_all(SMALL), size=(1366, 740))
    window.session.adviser.bar(True)
    window.player.play()
    trained, card = settle(window), window.cards["painting"]
    for place, colour in CORNERS.items():
        assert colour_at(card.original, place) == pytest.approx(colour, abs=8)
        assert colour_at(card.plot, place) == pytest.approx(colour, abs=60)
    assert card.plot.area.width() / card.plot.area.height() == pytest.approx(1.5, abs=0.02)
    psnr = -20 * np.log10(trained.measures.error["test"])
    assert card.scores.figures["psnr", "test"].value.text() == f"{psnr:.1f} dB"
    click(card.held_out)
    dataset = window.document.dataset
    greys = [
        (colour_at(card.original, dataset.points[rows[0]]) == 128).all()
        for rows in (dataset.test, dataset.train)
    ]
    assert greys == [True, False] and faults(window) == []
    click(card.held_out)

    turn(card.original, card.original.area.center(), -6)
    drag(card.plot.viewport(), card.plot.area.center(), card.plot.area.center() + QPointF(20, 0))
    card.plot.cursor_at = None  # The read-out would cover some of the painting.
    pictured = settle(window).picture.plane
    assert pictured.low[0] < -3 and card.original.axes.x_range == card.plot.axes.x_range
    assert_shows_the_prediction(window, [(-2, 1), (2, -1.2), (0.5, 0.3)])
    card.plot.setFocus()
    press(window, "Home")
    assert window.view.value.boundary.zoom == 1

    slide(card.sliders.count, 0.4, 0)
    plain = settle(window)
    assert (plain.graph.inputs, plain.number, plain.state.edits) == (2, 30, 0)
    assert not card.sliders.scale.isEnabled()
    assert_shows_the_prediction(window, list(CORNERS))
    window.document.undo()
    assert np.array_equal(settle(window).parameters, trained.parameters)
    assert_shows_the_prediction(window, list(CORNERS))


def test_a_dropped_picture_opens_in_one_undo_step_and_a_damaged_one_loses_nothing(
    open_window, settle, tmp_path
):
    window, path = open_window(), private_photo(tmp_path)
    before = window.document.experiment
    (tmp_path / "cut.jpg").write_bytes(path.read_bytes()[:-300])
    drop(window, dragged_file(tmp_path / "cut.jpg"))
    settle(window)
    assert "cut short" in window.notice.label.text() and window.document.experiment == before
    drop(window, dragged_file(path))
    assert settle(window).graph.inputs == 64 and window.cards["painting"].isVisible()
    assert window.document.dataset.photograph == (64, 96)
    window.document.undo()
    assert window.document.experiment == before
    QApplication.clipboard().setImage(QImage(image_from(np.asarray(quarters(40, 80)) / 255)))
    window.files.opener.paste()
    settle(window)
    QApplication.clipboard().clear()
    assert colour_at(window.cards["painting"].original, (0.3, 0.7)) == pytest.approx(GREEN, abs=8)
