import numpy as np
from PySide6.QtTest import QTest

from tests.gui.looking import faults
from tests.gui.user import click


def type_on(window, settle, text):
    QTest.keyClicks(window.focusWidget(), text)
    return settle(window)


def test_data_redraw_as_a_formula_is_typed_and_the_network_stays(open_window, settle):
    window = open_window(network={"hidden": [{"units": 5}]})
    rule = window.rail.rule
    assert not rule.isVisible()
    click(window.rail.formula)
    dataset = type_on(window, settle, "sin(3x1)").problem.dataset
    assert np.allclose(dataset.targets[:, 0], np.sin(3 * dataset.points[:, 0]))
    assert type_on(window, settle, " < ").problem.dataset is dataset
    assert (
        rule.problem.isVisible() and "not finished" in rule.problem.text() and not window.notice.isVisible()
    )
    assert faults(window) == []
    snapshot = type_on(window, settle, "x2")
    x1, x2 = snapshot.problem.dataset.points.T
    assert (
        np.array_equal(snapshot.problem.dataset.targets, np.sin(3 * x1) < x2) and not rule.problem.isVisible()
    )
    assert (list(snapshot.graph.sizes), snapshot.number) == ([2, 5, 1], 0)
    while window.document.experiment.data.source.rule.startswith("sin"):
        window.document.undo()
    assert rule.box.text() == "x1^2 + x2^2 < 0.5"


def test_typed_inputs_join_the_usual_ones_and_the_run_goes_on(open_window, settle):
    window = open_window(data={"source": "circle"})
    window.player.play(5)
    settle(window)
    click(window.rail.typed)
    type_on(window, settle, "x1^2")
    assert type_on(window, settle, " + x2^2; abs(x2)").number == 5
    assert window.document.input_labels == ("x₁", "x₂", "x₁² + x₂²", "abs(x₂)")
    type_on(window, settle, "; log(x1)")
    assert "undefined" in window.rail.typed_box.problem.text() and window.document.graph.inputs == 4
    click(window.rail.typed)
    click(window.rail.features.pills["x2"])
    assert window.document.experiment.data.features == ("x1", "x1^2 + x2^2", "abs(x2)")
    assert window.rail.typed.isChecked()
