"""Typed numbers: how they are read in each locale, and where the keys go."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest

from playground.experiment import Experiment
from playground.gui.cards.compare.sweep import SettingPicker, typed_values
from playground.gui.controls import NumberBox, NumberSlider, Span, read_number, short_number
from playground.lessons.files import parse_lesson
from playground.studies.knobs import knobs
from tests.gui.user import type_into
from tests.homework.circle import TEXT

LOCALES = ("en_GB", "de_DE", "fr_FR", "de_CH", "ru_RU", "hi_IN", "ar_EG")
in_one_locale = settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def speak(qapp):
    before = QLocale()
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(before)


def shown(text):
    box = NumberBox("Number")
    box.show_text(text)
    return box.text()


@pytest.mark.parametrize("locale", LOCALES)
@in_one_locale
@given(st.floats(-1e7, 1e7) | st.floats(-1e300, 1e300), st.integers(-(10**14), 10**14))
@example(3.142, 1000)
@example(12_300.0, 10**6)
def test_a_box_reads_back_what_it_shows(speak, locale, number, whole):
    speak(locale)
    assert read_number(shown(short_number(number))) == float(f"{number:.3g}")
    for span, value, digits in (
        (Span(0, 1), number, 6),
        (Span(0, 1, unit="°"), number, 6),
        (Span(0, 1, percent=True), number, 4),
        (Span(0, 1, integer=True), whole, 15),
    ):
        assert span.read(span.write(value)) == pytest.approx(value, rel=10.0 ** (1 - digits), abs=1e-300)


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize(
    ("value", "keys", "expected"),
    [
        (1.25, "5", 1.255),
        (1250.0, "5", 12_505),
        (10_000, "0", 100_000),
        (10_000, "\b", 1000),
        (1000, "\b", 100),
    ],
)
def test_digits_can_be_added_to_what_a_box_shows_or_taken_from_it(speak, locale, value, keys, expected):
    speak(locale)
    slider = NumberSlider("Number", Span(0, 1, integer=isinstance(value, int)))
    slider.set_value(value)
    QTest.keyClicks(slider.box, keys + "\r")
    assert slider.value() == expected


@pytest.mark.parametrize(
    ("span", "text", "expected"),
    [
        (Span(0, 1), "1/3", 1 / 3),
        (Span(0, 1), " −1 / 4", -0.25),
        (Span(0, 1), "1,5/2", 0.75),
        (Span(0, 1), "5%", 0.05),
        (Span(0, 1, integer=True), "100/4", 25),
        (Span(0, 1, percent=True), "25", 0.25),
        (Span(0, 1, percent=True), "1/4", 0.25),
        (Span(0, 1, percent=True), "1/4 %", 0.0025),
    ],
)
def test_fractions_and_percentages_are_read(span, text, expected):
    assert span.read(text) == expected


@pytest.mark.parametrize("text", ["1/0", "1/", "/2", "1/2/3", "1 1/2", "1 5", "1e300/1e-300", "%", "5%%"])
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(ValueError, match="Type a number"):
        Span(0, 1).read(text)


def values_read(picker, text):
    reports = []
    picker.edited.connect(lambda path, words: reports.append(words))
    picker.values.setText(text)
    picker.values.setModified(True)
    QTest.keyClick(picker.values, Qt.Key.Key_Return)
    return typed_values(reports[0])


@pytest.mark.parametrize(
    ("locale", "text", "expected"),
    [
        ("de_DE", "0,5", (0.5,)),
        ("de_DE", "0,1; 0,25, 1.255", (0.1, 0.25, 1.255)),
        ("de_DE", "1,2,4", (1, 2, 4)),
        ("en_GB", "8,16", (8, 16)),
        ("en_GB", "1/4, .5, relu", (0.25, 0.5, "relu")),
    ],
)
def test_a_list_of_values_is_read_in_the_users_locale(speak, locale, text, expected):
    speak(locale)
    picker = SettingPicker("Vary")
    picker.show_sweep({}, "method.learning_rate", ())
    assert values_read(picker, text) == expected


@pytest.mark.parametrize("locale", ["en_GB", "de_DE"])
def test_every_suggested_list_of_values_reads_back(speak, locale):
    speak(locale)
    experiment = Experiment(method={"name": "sgd"})
    known = knobs(experiment)
    for path, knob in known.items():
        picker = SettingPicker("Vary")
        picker.show_sweep(known, path, knob.values)
        assert values_read(picker, picker.values.text()) == knob.values, path


@pytest.mark.parametrize(
    ("measure", "text", "expected"),
    [
        ("error.test", "1/4", 0.25),
        ("error.test", "12,5", 0.125),
        ("loss.test", "1.125", 1.125),
        ("parameters", "1.500", 1500),
        ("parameters", "1,500", 1500),
    ],
)
def test_a_german_student_guesses(speak, open_window, measure, text, expected):
    speak("de_DE")
    classroom = open_window().classroom
    classroom.open(parse_lesson(TEXT.replace('"error.test", within', f'"{measure}", within')), "")
    classroom.tutor.go_to(1)
    type_into(classroom.panel.predict.guess, text)
    assert classroom.tutor.given == expected


def test_a_whole_number_has_no_decimal_point_even_if_it_comes_as_a_float():
    assert Span(1, 10, integer=True, unit="/s").write(1e5) == "100\N{NARROW NO-BREAK SPACE}000 /s"
