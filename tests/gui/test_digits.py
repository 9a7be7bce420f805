import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import playground
from playground.gui.cards.diagram import Selection
from playground.gui.cards.diagram.maps import patch_boxes
from playground.gui.forms import Field
from playground.training.problem import Problem
from tests.gui.user import LEFT, NONE, choose, click, picture, press

OVAL = np.linspace(0, 2 * np.pi, 30)
STROKES = {
    "0": [np.column_stack([0.5 - 0.28 * np.sin(OVAL), 0.5 - 0.42 * np.cos(OVAL)])],
    "1": [[(0.52, 0.1), (0.5, 0.5), (0.49, 0.9)]],
    "4": [[(0.38, 0.1), (0.2, 0.6), (0.85, 0.6)], [(0.66, 0.25), (0.6, 0.92)]],
    "7": [[(0.22, 0.12), (0.8, 0.12), (0.6, 0.5), (0.42, 0.9)]],
}
TABLE = {1: (2570, 2570), 2: (3214, 3214), 3: (1226, 1226), 4: (2266, 1132), 5: (5194, 1060)}


def on_zip_codes(number, public_data):
    files = {
        key: str(public_data / "benchmarks" / f"zip_{name}.csv.gz")
        for key, name in (("path", "train"), ("test_path", "test"))
    }
    source = {"name": "file", "target": "digit", "image": [16, 16], **files}
    return playground.load(f"digits-net-{number}").edit("data.source", source)


def write_on(pad, strokes, size, corner):
    for stroke in strokes:
        points = [
            pad.square.topLeft() + QPointF(corner + size * x, corner + size * y) * pad.square.width()
            for x, y in stroke
        ]
        QTest.mousePress(pad, LEFT, NONE, points[0].toPoint())
        for at in points[1:]:
            move = QMouseEvent(
                QMouseEvent.Type.MouseMove, at, pad.mapToGlobal(at), Qt.MouseButton.NoButton, LEFT, NONE
            )
            QApplication.sendEvent(pad, move)
        QTest.mouseRelease(pad, LEFT, NONE, points[-1].toPoint())


@pytest.mark.parametrize("number", TABLE)
def test_the_five_networks_have_the_textbook_s_links_and_parameters(number):
    graph = Problem.of(playground.load(f"digits-net-{number}")).graph
    assert (len(graph.links.source), graph.parameters) == TABLE[number]


@pytest.mark.parametrize("number", TABLE)
def test_each_example_reads_the_zip_codes(number, public_data):
    error = playground.train(on_zip_codes(number, public_data)).report["error"]["test"]
    assert 1 - error >= (0.92 if number == 5 else 0.89)


@pytest.mark.parametrize("zip_codes", [False, True])
def test_digits_written_on_the_pad_are_read_at_any_size_and_place(open_window, settle, request, zip_codes):
    experiment = (
        on_zip_codes(5, request.getfixturevalue("public_data"))
        if zip_codes
        else playground.load("digits-net-5")
    )
    window = open_window(experiment)
    card, diagram = window.cards["digits"], window.cards["network"].diagram
    click(card.tabs.buttons["pad"])
    click(window.bar.play)
    settle(window)
    blank = picture(diagram)
    for size, corner in ((1, 0), (0.4, 0.55)):
        for digit, strokes in STROKES.items():
            click(card.clear)
            write_on(card.pad, strokes, size, corner)
            settle(window)
            assert card.note.text().startswith(f"It reads {digit}.")
    assert picture(diagram) != blank


def test_the_worst_predictions_come_first_and_agree_with_the_error(open_window, settle):
    window = open_window(playground.load("digits-net-2").edit("training.steps", 1))
    card = window.cards["digits"]
    click(window.bar.play)
    snapshot = settle(window)
    mistakes = round(snapshot.measures.error["test"] * len(snapshot.problem.dataset.test))
    assert card.note.text().startswith(f"{mistakes} of ") and not window.cards["boundary"].isVisible()
    assert [tile.warns for tile in card.mistakes.tiles] == [place < mistakes for place in range(120)]
    click(card.tabs.buttons["confusion"])
    assert card.confusion.counts.sum() - np.trace(card.confusion.counts) == mistakes
    click(card.tabs.buttons["weights"])
    assert [tile.pixels.shape for tile in card.weights.tiles] == [(16, 16, 4)] * 12
    choose(card.networks, 4)
    settle(window)
    assert [tile.pixels.shape for tile in card.weights.tiles] == [(3, 3, 4)] * 2


def test_a_layer_becomes_maps_in_its_panel_and_a_unit_lights_its_patch(open_window, settle):
    window = open_window(playground.load("digits-net-2").edit("training.steps", 1))
    card, diagram = window.cards["network"], window.cards["network"].diagram
    click(window.bar.play)
    trained = settle(window).parameters
    diagram.select(Selection(layer=1))
    click(next(field for field in card.panel.findChildren(Field) if field.path.endswith(".patch")).control)
    assert settle(window).graph.grids[1] == (1, 8, 8)
    assert diagram.item_at(diagram.places.rect((1, 8 * 2 + 3)).center()).unit == (1, 19)
    (box,) = patch_boxes(diagram.scene, diagram.places, (1, 19))
    assert box == diagram.places.rect((0, 16 * 3 + 5)).united(diagram.places.rect((0, 16 * 5 + 7)))
    press(window, "Ctrl+Z")
    np.testing.assert_array_equal(settle(window).parameters, trained)


def test_inspect_shows_the_image_that_it_works_through_and_compare_shows_confusions(open_window, settle):
    window = open_window(playground.load("digits-net-1").edit("training.steps", 2))
    press(window, "Ctrl+2")
    inspect, dataset = window.cards["picker"], window.document.dataset
    settle(window)
    click(inspect.images, inspect.images.boxes()[3].center())
    snapshot, row = settle(window), dataset.train[3]
    assert window.cards["backpropagation"].worked.walk.row == row
    np.testing.assert_allclose(snapshot.probed, snapshot.fit.predict(dataset.points[[row]])[0])
    press(window, "Ctrl+3")
    settle(window)
    panel = window.cards["compare"].page().panels.panels[0]
    assert panel.confusion.isVisible() and panel.confusion.counts.sum() == len(dataset.test)
