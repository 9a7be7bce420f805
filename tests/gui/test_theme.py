import ast
from itertools import combinations
from pathlib import Path

import pytest
from PySide6.QtGui import QFontInfo, QRawFont
from PySide6.QtWidgets import QLabel

from playground.data.source import MOST_CLASSES
from playground.gui.controls import Card, Figure, NumberSlider, Pill, Span
from playground.gui.theme import FONTS, MARKERS, PRESENT_SCALE, rgb, theme


@pytest.fixture(autouse=True)
def themed(qapp):
    theme.apply(qapp)
    yield
    theme.set_dark(False)
    theme.set_scale(1)


def contrast(first, second):
    """As WCAG 2 defines it."""

    def luminance(colour):
        shares = [channel / 255 for channel in rgb(colour)]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("dark", [False, True])
def test_all_text_is_readable_on_its_background(dark):
    theme.set_dark(dark)
    c = theme.colours
    grounds = (c.card, c.window, c.well, c.accent_soft, c.warning_soft)
    pairs = [(ink, ground) for ink in (c.text, c.muted, c.accent, c.warning) for ground in grounds]
    labels = [theme.layer_colour(layer, count) for count in (6, 7, 65) for layer in range(1, count + 1)]
    pairs += [(ink, c.card) for ink in (c.training, c.validation, c.test, *labels)]
    pairs += [(c.on_accent, c.accent), (c.card, c.text)]
    assert [(ink.name(), ground.name()) for ink, ground in pairs if contrast(ink, ground) < 4.5] == []


def test_classes_differ_in_colour_and_shape_from_each_other_and_from_weights():
    colours = [theme.class_colour(number) for number in range(MOST_CLASSES)]
    colours += [theme.colours.positive, theme.colours.negative]
    assert len({colour.name() for colour in colours}) == MOST_CLASSES + 2
    assert len(MARKERS) == MOST_CLASSES and not any(a == b for a, b in combinations(MARKERS, 2))


def test_the_diverging_table_runs_from_orange_through_the_card_to_purple():
    table = theme.diverging().astype(int)
    assert table[0, 0] > table[0, 2] and table[-1, 2] > table[-1, 0]
    assert abs(table[128, :3] - rgb(theme.colours.card)).max() <= 1


def test_open_widgets_grow_to_projector_size(qtbot):
    card = Card("Loss")
    slider = NumberSlider("Noise", Span(0, 1))
    for widget in (Figure("Test error", "3%"), slider, pill := Pill("Step")):
        card.body.addWidget(widget)
    qtbot.addWidget(card)
    card.show()
    margin = card.layout().contentsMargins().left()
    theme.set_scale(PRESENT_SCALE)
    assert min(widget.font().pixelSize() for widget in (*card.findChildren(QLabel), slider.box, pill)) >= 24
    assert min(theme.font(role).pixelSize() for role in FONTS) >= 24 and theme.curve_width >= 3
    assert card.layout().contentsMargins().left() == 2 * margin


def test_open_widgets_turn_dark(qtbot):
    card = Card("Loss")
    qtbot.addWidget(card)
    card.resize(200, 200)
    card.show()
    assert card.grab().toImage().pixelColor(100, 150).lightness() > 240
    theme.set_dark(True)
    assert card.grab().toImage().pixelColor(100, 150).lightness() < 60


def test_the_shipped_font_has_every_sign_that_is_shown():
    """Another system may have no font to fall back on."""
    root, shown = Path(__file__).parents[2], ""
    for path in (root / "playground").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        remarks = {node.value for node in nodes if isinstance(node, ast.Expr)}
        shown += "".join(str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in remarks)
    for path in (*(root / "resources").rglob("*.lesson"), *(root / "resources").rglob("*.toml")):
        shown += path.read_text(encoding="utf-8")
    font = QRawFont.fromFont(theme.font())
    assert QFontInfo(theme.font()).family() == "Inter"
    assert {
        sign
        for sign in set(shown) - {"\N{REPLACEMENT CHARACTER}"}
        if sign.isprintable() and not font.supportsCharacter(ord(sign))
    } == set()
