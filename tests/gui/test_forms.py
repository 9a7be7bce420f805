import pytest
from PySide6.QtCore import QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QTextDocument, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from playground.experiment import Experiment
from playground.gui.controls import ElidingLabel, Pill, Popover, Span, column, set_tooltip, short_number
from playground.gui.forms import Field, Form, field_control
from playground.gui.session.document import Document
from playground.gui.theme import theme
from tests.gui.painting import paint

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def document(qapp):
    theme.apply(qapp)
    return Document(Experiment(method={"name": "sgd"}))


@pytest.fixture
def show(qtbot):
    windows = []

    def show(widget):
        windows.append(window := QWidget())
        column(window).addWidget(widget)
        window.layout().addStretch()
        qtbot.addWidget(window)
        window.resize(320, 300)
        window.show()
        return widget

    yield show


def type_in(field, text):
    field.control.box.selectAll()
    QTest.keyClicks(field.control.box, text + "\r")


def shown(tooltip):
    page = QTextDocument()
    page.setHtml(tooltip)
    return page.toPlainText()


def test_a_drag_is_one_undo_step_and_the_slider_follows_undo(document, show):
    slider = show(field_control(document, "training.penalty.l2")).control
    QTest.mousePress(slider.track, LEFT, pos=QPoint(60, 10))
    for x in (100, 200, 900):
        QTest.mouseMove(slider.track, QPoint(x, 10))
    QTest.mouseRelease(slider.track, LEFT)
    assert document.experiment.training.penalty.l2 == 1 and len(document.undo_stack.done) == 1
    document.undo()
    assert (slider.box.text(), slider.track.value()) == ("0", 0)
    QTest.keyClick(slider.track, Qt.Key.Key_Right)
    assert slider.box.text() == "1e−6"


def test_a_number_can_be_typed_beyond_the_slider_but_not_beyond_its_bounds(document, show):
    refusals = []
    document.refused.connect(refusals.append)
    field = show(field_control(document, "training.penalty.l2"))
    for text in ("12.5", "-1", "lots"):
        type_in(field, text)
    assert document.experiment.training.penalty.l2 == 12.5 and field.control.box.text() == "12.5"
    assert "greater than or equal to 0" in refusals[0] and "Type a number" in refusals[1]


def test_words_stand_at_the_ends_of_sliders(document, show):
    batch, scale = (
        show(field_control(document, path)) for path in ("method.batch_size", "network.init.scale")
    )
    QTest.keyClick(batch.control.track, Qt.Key.Key_End)
    assert document.experiment.method.batch_size == "all" == batch.control.box.text()
    assert scale.control.box.text() == "auto"
    type_in(scale, "0.5")
    assert document.experiment.network.init.scale == 0.5
    QTest.keyClick(scale.control.track, Qt.Key.Key_Home)
    assert document.experiment.network.init.scale is None


def test_no_clipping_is_called_off(document, show):
    assert show(field_control(document, "method.clip")).control.box.text() == "off"


def test_a_refusal_does_not_start_with_a_key_of_the_file(document):
    refusals = []
    document.refused.connect(refusals.append)
    unequal = [{"units": 3}, {"units": 4, "residual": 1}]
    assert not document.edit("network.hidden", unequal)
    assert refusals == [document.objection("network.hidden", unequal)]
    assert refusals[0].startswith("A residual adds")


def test_the_wheel_and_a_clicker_leave_controls_alone(document, show):
    form = show(Form(document, "method"))
    turn = (QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    for control in (form.field("name").control, form.field("learning_rate").control.track):
        control.clearFocus()
        wheel = QWheelEvent(QPointF(5, 5), QPointF(5, 5), *turn, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(control, wheel)
        QTest.keyClick(control, Qt.Key.Key_PageDown)
    assert len(document.undo_stack.done) == 0


def test_choosing_a_kind_brings_its_own_settings(document, show):
    form, alone = show(Form(document, "method")), show(field_control(document, "method.nesterov"))
    choice = form.field("name").control
    common = [option.value for option in choice.options if option.group == choice.itemText(0)]
    assert common == ["sgd", "rmsprop", "adam", "adamw", "lbfgs", "newton", "perceptron"]
    assert {option.group for option in choice.options[len(common) :]} == {"More methods"}
    QTest.keyClick(choice, Qt.Key.Key_Down)
    paths = {field.path for field in form.findChildren(Field) if field.isVisible()}
    assert (
        document.experiment.method.name != "sgd" and choice.currentText() == document.experiment.method.label
    )
    assert "method.learning_rate" in paths and "method.nesterov" not in paths and not alone.isVisible()
    document.undo()
    assert alone.isVisible() and form.field("nesterov").isVisible()


def test_a_form_hides_when_its_layer_goes(document, show):
    form = show(Form(document, "network.hidden.1", only=["dropout"]))
    type_in(form.field("dropout"), "25")
    assert document.experiment.network.hidden[1].dropout == 0.25
    document.edit("network.hidden", [{"units": 3}])
    assert not form.isVisible()


def test_an_optional_group_is_disabled_with_the_reason_until_it_can_work(document, show):
    form = show(Form(document, "training", only=["early_stopping"]))
    field = form.field("early_stopping")
    assert not field.isEnabled() and "Hold some out for validation" in shown(field.toolTip())
    document.edit("data.validation", 0.2)
    assert "Watch the validation loss" in shown(field.toolTip())
    QTest.mouseClick(field.control, LEFT, pos=QPoint(8, 8))
    assert document.experiment.training.early_stopping and form.field("early_stopping.patience").isVisible()


def test_an_option_that_would_be_refused_is_disabled_with_the_reason(document, show):
    document.edit("training.loss", "cross_entropy")
    choice = show(field_control(document, "network.output.function")).control
    choice.showPopup()
    choice.hidePopup()
    tanh, sigmoid = (choice.model().item(choice.findText(name)) for name in ("tanh", "sigmoid"))
    assert sigmoid.isEnabled() and not tanh.isEnabled() and "or softmax" in shown(tanh.toolTip())


def test_markup_in_a_users_text_is_shown_to_the_letter(document, show):
    label, text = show(ElidingLabel()), "<b>age</b> & <img src=x>"
    label.setText(text)
    label.setFixedWidth(400)
    set_tooltip(label, text)
    assert paint(label).texts[0].text == shown(label.toolTip()) == text
    label.setText(text * 9)
    assert paint(label).texts[0].text.endswith("…") and label.minimumSizeHint().width() == 0


def test_a_popover_stays_in_its_window_and_closes_on_escape_or_a_click_outside(document, show):
    button = show(Pill("More…"))
    window, popover = button.window(), Popover(button)
    popover.body.addWidget(form := Form(document, "method"))
    button.clicked.connect(popover.toggle)
    QTest.mouseClick(button, LEFT)
    QApplication.processEvents()
    assert window.rect().contains(popover.geometry()) and popover.scroller.verticalScrollBar().maximum() > 0
    QTest.mouseClick(form.field("learning_rate").control.track, LEFT)
    assert popover.isVisible()
    QTest.keyClick(form.field("learning_rate").control.box, Qt.Key.Key_Escape)
    assert not popover.isVisible()
    QTest.mouseClick(button, LEFT)
    assert popover.isVisible()
    QTest.mouseClick(window, LEFT, pos=QPoint(318, 2))
    assert not popover.isVisible()


@pytest.mark.parametrize(
    ("span", "text", "value"),
    [
        (Span(0, 1), "0,25", 0.25),
        (Span(0, 1), "0,001", 0.001),
        (Span(0, 1), "1,500", 1500),
        (Span(0, 1), "1e−3", 0.001),
        (Span(0, 1, percent=True), "7 %", 0.07),
        (Span(1, 9, integer=True), "1,000", 1000),
    ],
)
def test_numbers_are_read_as_people_type_them(span, text, value):
    assert span.read(text) == value == span.read(span.write(value))


def test_sliders_stop_at_round_values():
    assert Span(0.001, 1000, log=True, zero=True).stops[:8] == [
        0,
        0.001,
        0.0015,
        0.002,
        0.003,
        0.005,
        0.007,
        0.01,
    ]
    assert Span(0, 0.9).stops[7] == 0.07 and Span(2, 5, integer=True).stops == [2, 3, 4, 5]


def test_numbers_are_written_short():
    values = (-0.0, 0.012345, -12345.6, 2e-7, float("nan"))
    assert [short_number(value) for value in values] == ["0", "0.0123", "−12,300", "2e−7", "–"]


@pytest.mark.parametrize(
    ("text", "whole", "with_point", "with_comma"),
    [
        ("1,5", False, 1.5, 1.5),
        ("1.5", False, 1.5, 1.5),
        ("0,001", False, 0.001, 0.001),
        ("0.001", False, 0.001, 0.001),
        ("1.234,5", False, 1234.5, 1234.5),
        ("1,234.5", False, 1234.5, 1234.5),
        ("−1,5e-3", False, -0.0015, -0.0015),
        ("1,234", False, 1234, 1.234),
        ("10.000", True, 10_000, 10_000),
        ("10,000", True, 10_000, 10_000),
        ("10 000", True, 10_000, 10_000),
        ("1,5", True, None, None),
        ("1,2,3", False, None, None),
        ("1e40", True, None, None),
        ("nan", False, None, None),
    ],
)
def test_a_typed_number_is_read_rightly_or_refused_in_either_locale(text, whole, with_point, with_comma):
    before = QLocale()
    try:
        for language, expected in (("en_GB", with_point), ("de_DE", with_comma)):
            QLocale.setDefault(QLocale(language))
            if expected is None:
                with pytest.raises(ValueError, match="Type a"):
                    Span(0, 1, integer=whole).read(text)
            else:
                assert Span(0, 1, integer=whole).read(text) == expected
    finally:
        QLocale.setDefault(before)
