"""Curves against the progress of a run, each with its label at its end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from playground.gui.controls import short_number
from playground.gui.plots.plot import Align, Plot, Range, write
from playground.gui.plots.ticks import round_up
from playground.gui.theme import Role, faded, theme

_ROOMY_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_MOST_READ_OUT = 6


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    """Without one, the curve is background: it is not labelled or read out, and does not set the y range."""
    x: np.ndarray
    y: np.ndarray
    colour: QColor
    style: Qt.PenStyle = Qt.PenStyle.SolidLine
    width: float | None = None


class Mark(NamedTuple):
    x: float
    text: str
    named: bool = False
    """Whether the text is always shown, and not only under the pointer."""


class Chart(Plot):
    scrubbed = Signal(float)
    """The user has dragged to this x."""

    def __init__(self, name: str, scrubbable: bool = False) -> None:
        super().__init__(name, grid=True)
        self.curves: Sequence[Curve] = ()
        self.level: tuple[float, str] | None = None
        """A horizontal line of reference, and its label."""
        self.marks: Sequence[Mark] = ()
        self.now: float | None = None
        """Where the run stands, if that is before the end of the curves."""
        self.least_x = 10.0
        self.decades = 7
        """The most that a log scale shows below the highest of the curves' lowest points."""
        self._items: list[pg.PlotCurveItem] = []
        self._label_width, self._scrubbable = 0.0, scrubbable
        self._shape: object = None
        if scrubbable:
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_curves(self, curves: Sequence[Curve]) -> None:
        """Also applies the attributes that were set since the last call."""
        self.curves = curves
        while len(self._items) < len(curves):
            self._items.append(self.line())
        while len(self._items) > len(curves):
            self.box.removeItem(self._items.pop())
        right = max((float(curve.x[-1]) for curve in curves if len(curve.x)), default=0.0)
        x_range = (0.0, round_up(max(right, self.least_x), _ROOMY_STEPS))
        low, high = y_range = self._y_range()
        for item, curve in zip(self._items, curves, strict=True):
            # Qt takes very long over a line that ends far outside the plot.
            y = self._scaled(curve.y).clip(low - (high - low), high + (high - low))
            self.set_line(item, curve.x, y, self.pen(curve.colour, curve.width, curve.style))
        labels = tuple(curve.label for curve in curves)
        shape = (x_range, y_range, labels, self.x_title, self.log_y, self.whole_x)
        if shape != self._shape:
            self._shape, self.x_range, self.y_range = shape, x_range, y_range
            metrics = QFontMetricsF(theme.font("small_strong"))
            self._label_width = max(map(metrics.horizontalAdvance, (*labels, "chance")))
            self.lay_out()
        else:
            self.refresh()

    def restyle(self) -> None:
        self._shape = None
        super().restyle()

    def right_margin(self) -> float:
        return min(self._label_width, self.width() / 3) + theme.px(8)

    def titles_own_row(self) -> bool:
        return False

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return np.log10(np.maximum(values, 1e-300)) if self.log_y else values

    def _y_range(self) -> Range:
        """It moves in steps, which is calmer and quicker than following every frame."""
        usable = [curve.y[np.isfinite(curve.y)] for curve in self.curves if curve.label]
        if self.level:
            usable.append(np.array(self.level[:1]))
        usable = [part for values in usable if len(part := values[values > 0] if self.log_y else values)]
        if not usable:
            return (-2.0, 0.0) if self.log_y else (0.0, 1.0)
        low, high = min(float(part.min()) for part in usable), max(float(part.max()) for part in usable)
        if self.log_y:
            top = math.log10(high)
            bottom = max(math.log10(low), top - self.decades)
            step = 0.25 if top - bottom < 2 else 0.5
            return (math.floor(bottom / step - 0.1) * step, math.ceil(top / step + 0.1) * step)
        high = min(high * 1.02, 1 if high <= 1 else 1e300)  # A share has no room above 1.
        return (
            -round_up(-low, _ROOMY_STEPS) if low < 0 else 0.0,
            round_up(high, _ROOMY_STEPS) if high > 0 else 1.0,
        )

    def _height_of(self, value: float) -> float:
        scaled = float(self._scaled(np.array(value)))
        return self.to_pixel(0, min(max(scaled, self.y_range[0]), self.y_range[1])).y()

    def paint_under(self, painter: QPainter) -> None:
        super().paint_under(painter)
        area = self.area
        if self.level:
            y = self._height_of(self.level[0])
            painter.setPen(QPen(theme.colours.muted, theme.px(1), Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        for mark in self.marks:
            x = self.to_pixel(mark.x, 0).x()
            painter.setPen(
                QPen(
                    theme.colours.muted if mark.named else theme.colours.faint,
                    theme.px(1),
                    Qt.PenStyle.DashLine,
                )
            )
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))

    def paint_over(self, painter: QPainter) -> None:
        area, gap = self.area, theme.px(4)
        if self.now is not None:
            x = self.to_pixel(self.now, 0).x()
            painter.fillRect(area.adjusted(x - area.left(), 0, 0, 0), faded(theme.colours.card, 0.65))
            painter.setPen(QPen(theme.colours.accent, theme.px(2)))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for height, text, colour in self._end_labels():
            role: Role = "small_strong" if colour else "small"
            at = QPointF(area.right() + theme.px(6), height)
            write(painter, at, text, Align.AlignLeft, colour, role, self.width() - at.x() + 1)
        named = [mark for mark in self.marks if mark.named] or self.marks[-1:]
        for mark in named:
            x = self.to_pixel(mark.x, 0).x()
            left = x > area.center().x()
            at = QPointF(x - gap if left else x + gap, area.bottom() - theme.px(8))
            room = (x - area.left() if left else area.right() - x) - gap
            write(painter, at, mark.text, Align.AlignRight if left else Align.AlignLeft, room=room)
        if self.cursor_at is not None and (lines := self.read_out(self.to_data(self.cursor_at)[0])):
            painter.setPen(QPen(theme.colours.faint, theme.px(1)))
            painter.drawLine(QLineF(self.cursor_at.x(), area.top(), self.cursor_at.x(), area.bottom()))
            self.paint_note(painter, self.cursor_at, lines)

    def _end_labels(self) -> list[tuple[float, str, QColor | None]]:
        """Moved apart so that none overlap. Of too many, the first, the last and some between are kept."""
        line = QFontMetricsF(theme.font("small")).height() * 0.92
        labels: list[tuple[float, str, QColor | None]] = []
        for curve in self.curves:
            if curve.label and len(known := curve.y[np.isfinite(curve.y)]):
                labels.append((self._height_of(float(known[-1])), curve.label, curve.colour))
        labels = _some(
            labels, min(_MOST_READ_OUT, max(2, int(self.area.height() / line) + 1 - bool(self.level)))
        )
        if self.level:
            labels.append((self._height_of(self.level[0]), self.level[1], None))
        labels.sort(key=lambda label: label[0])
        heights = [label[0] for label in labels]
        for place in range(1, len(heights)):
            heights[place] = max(heights[place], heights[place - 1] + line)
        limit = self.area.bottom() - theme.px(2)
        for place in reversed(range(len(heights))):
            heights[place] = min(heights[place], limit)
            limit = heights[place] - line
        return [(height, text, colour) for height, (_, text, colour) in zip(heights, labels, strict=True)]

    def read_out(self, x: float) -> list[str]:
        """The measured point nearest to x, and any mark there."""
        curves = [curve for curve in self.curves if curve.label and len(curve.x)]
        if not curves:
            return []
        places = [int(np.abs(curve.x - x).argmin()) for curve in curves]
        nearest = min(
            (float(curve.x[place]) for curve, place in zip(curves, places, strict=True)),
            key=lambda at: abs(at - x),
        )
        lines = [f"{self.x_title} {short_number(nearest, 9 if self.whole_x else 3)}"]
        values = [
            f"{curve.label}  {short_number(curve.y[place])}"
            for curve, place in zip(curves, places, strict=True)
        ]
        close = (self.x_range[1] - self.x_range[0]) * theme.px(6) / max(1, self.area.width())
        return [
            *lines,
            *_some(values, _MOST_READ_OUT),
            *[m.text for m in self.marks if abs(m.x - x) < close][-2:],
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._scrubbable and event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(max(0.0, self.to_data(event.position())[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move from one measured point to the next."""
        moves = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Home: -(10**9), Qt.Key.Key_End: 10**9}
        move, known = moves.get(Qt.Key(event.key())), [curve.x for curve in self.curves if curve.label]
        if not (move and known and self._scrubbable):
            event.ignore()
            return
        x = known[0]
        place = len(x) - 1 if self.now is None else int(np.abs(x - self.now).argmin())
        self.scrubbed.emit(float(x[min(max(place + move, 0), len(x) - 1)]))


def _some(items: list, most: int) -> list:
    if len(items) <= most:
        return items
    return [items[round(place)] for place in np.linspace(0, len(items) - 1, most)]
