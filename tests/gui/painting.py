"""Paints a window, and notes each text that is painted and where."""

import sys
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

POINTER_NOTES = {"paint_note", "_paint_tag"}
"""These paint a read-out beside the pointer, on a ground of its own."""


class Text(NamedTuple):
    widget: QWidget
    text: str
    ink: QRectF
    """In the widget's pixels."""
    middle: QPointF
    cut: bool = False
    """Whether it was shortened to "…", or did not fit the box that it was painted in."""


class Painting(NamedTuple):
    pixels: np.ndarray
    """(rows, columns, RGB)."""
    texts: list[Text]


def rgb(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)  # Its bits last only as long as it does.
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def pixels_of(widget):
    return rgb(widget.grab().toImage())


def paint(window):
    for _ in range(6):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    with _noting() as texts:
        return Painting(pixels_of(window), texts)


def _painting_widget():
    frame = sys._getframe(2)
    while frame and frame.f_code.co_name not in POINTER_NOTES:
        if frame.f_code.co_name == "paintEvent":
            return frame.f_locals["self"]
        frame = frame.f_back
    return None


def _measure(painter, where, flags, text):
    """The ink, its middle, and whether it overflows `where`."""
    metrics = QFontMetricsF(painter.font())
    if not hasattr(where, "width"):
        middle = QPointF(where) + QPointF(metrics.horizontalAdvance(text), -metrics.capHeight()) / 2
        return metrics.tightBoundingRect(text).translated(QPointF(where)), middle, False
    flags = int(getattr(flags, "value", flags))
    box, leading = metrics.boundingRect(QRectF(where), flags, text), metrics.height() / 5
    ink = box.adjusted(0.5, leading, -0.5, -leading)
    return ink, box.center(), not QRectF(where).adjusted(-1.5, -1.5, 1.5, 1.5).contains(ink)


@contextmanager
def _noting():
    texts, shortened = [], set()
    originals = {
        (kind, name): getattr(kind, name)
        for kind, name in (
            (QPainter, "drawText"),
            (QFontMetrics, "elidedText"),
            (QFontMetricsF, "elidedText"),
        )
    }

    def draw_text(painter, where, *rest):
        *flags, text = rest
        if text.strip() and (widget := _painting_widget()):
            ink, middle, overflows = _measure(
                painter, where, flags[0] if flags else Qt.AlignmentFlag.AlignTop, text
            )
            moved = painter.worldTransform()
            texts.append(
                Text(widget, text, moved.mapRect(ink), moved.map(middle), overflows or text in shortened)
            )
        return originals[QPainter, "drawText"](painter, where, *rest)

    def elided_text(metrics, text, *rest):
        if (shown := originals[type(metrics), "elidedText"](metrics, text, *rest)) != text:
            shortened.add(shown)
        return shown

    for kind, name in originals:
        setattr(kind, name, draw_text if kind is QPainter else elided_text)
    try:
        yield texts
    finally:
        for (kind, name), original in originals.items():
            setattr(kind, name, original)
