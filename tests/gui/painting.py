"""Paints a window, and reads from its placers what text went where."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QTransform
from PySide6.QtWidgets import QApplication, QWidget

from playground.gui.placer import Priority, around, placer_of


class Text(NamedTuple):
    widget: QWidget
    text: str
    ink: QRectF
    """In the widget's pixels."""
    middle: QPointF
    cut: bool = False
    """Whether it was shortened to "…", or does not fit its widget."""
    spare: bool = False


class Painting(NamedTuple):
    pixels: np.ndarray
    """(rows, columns, RGB)."""
    texts: list[Text]
    missing: list[Text]
    """The labels that are only tooltips."""


def rgb(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)  # Its bits last only as long as it does.
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def pixels_of(widget):
    return rgb(widget.grab().toImage())


def paint(window):
    for _ in range(6):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    widgets = [window, *window.findChildren(QWidget)]
    for widget in widgets:
        placer_of(widget).placements = []  # One that is out of sight is not painted again.
    painting = Painting(pixels_of(window), [], [])
    for widget in widgets:
        for each in placer_of(widget).placements:
            if each.words.priority != Priority.FLOATING:
                (painting.texts if each.shown else painting.missing).append(_text(widget, each))
    return painting


def _text(widget, placement):
    """The ink is measured afresh, so that a fault in the placer's own measures would show."""
    text, metrics, middle = (
        placement.block.text,
        QFontMetricsF(placement.block.face.font),
        placement.box.center(),
    )
    if placement.block.height > 1.5 * metrics.height():
        box = metrics.boundingRect(QRectF(0, 0, placement.block.width + 1, 0), Qt.TextFlag.TextWordWrap, text)
        ink = around(QPointF(), box.width(), box.height() - 0.4 * metrics.height())
    else:
        ink = metrics.tightBoundingRect(text).translated(
            -metrics.horizontalAdvance(text) / 2, metrics.capHeight() / 2
        )
    ink = QTransform().rotate(-90 * placement.words.upright).mapRect(ink).translated(middle)
    return Text(widget, text, ink, middle, placement.cut, placement.words.priority == Priority.SPARE)
