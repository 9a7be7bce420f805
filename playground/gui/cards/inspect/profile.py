"""The objective as a curve along one parameter, with the run's steps and the slope on it."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from playground.analysis.inspection.landscape import ObjectiveCurve
from playground.gui.controls import short_number
from playground.gui.placer import TOP, Place, Wordings, Words
from playground.gui.plots.plot import Plot
from playground.gui.theme import theme


class ProfilePlot(Plot):
    clicked = Signal(float)

    def __init__(self) -> None:
        super().__init__("Loss along one parameter", grid=True)
        self.profile: ObjectiveCurve | None = None
        self.curve, self.path, self._tangent = self.line(1), self.line(2), self.line(3)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def show_profile(self, profile: ObjectiveCurve, x_title: Wordings, y_title: str) -> None:
        self.profile, colours, (x, y) = profile, theme.colours, profile.curve.T
        self.x_title, self.y_title = x_title, y_title
        finite = y[np.isfinite(y)].clip(-1e300, 1e300)
        low = float(finite.min(initial=0))
        height = float(finite.max(initial=0)) - low or 1.0
        self.x_range, self.y_range = (x[0], x[-1]), (low - 0.08 * height, low + 1.12 * height)
        self.lay_out()
        tangent = profile.path[-1] + np.outer([-1, 1], [1, profile.slope]) * np.ptp(x) / 10
        for line, points, pen in (
            (self.curve, profile.curve, self.pen(colours.accent, 2.5)),
            (self.path, profile.path, self.pen(colours.text, 1)),
            (self._tangent, tangent, self.pen(colours.warning, 2, Qt.PenStyle.DashLine)),
        ):
            line.show(self._near(points), pen)

    def _near(self, points: np.ndarray) -> np.ndarray:
        """A run that diverges goes further than can be painted."""
        low, high = np.transpose([self.x_range, self.y_range])
        return np.nan_to_num(points).clip(low - 20 * (high - low), high + 20 * (high - low))

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if self.profile is None:
            return
        colours, places = theme.colours, [self.to_pixel(*point) for point in self._near(self.profile.path)]
        painter.setClipRect(self.area)
        painter.setPen(QPen(colours.text, theme.px(1.5)))
        painter.setBrush(colours.card)
        for place in places[:-1]:
            painter.drawEllipse(place, 3.5 * theme.scale, 3.5 * theme.scale)
        painter.setBrush(colours.text)
        painter.drawEllipse(places[-1], 6 * theme.scale, 6 * theme.scale)
        painter.setClipping(False)
        slope = f"slope {short_number(float(np.round(self.profile.slope, 3)) + 0.0, 2)}"
        self.placer.add(Words(slope, Place(self.area, down=TOP), colours.warning, "strong"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.area.contains(event.position()):
            self.clicked.emit(self.to_data(event.position())[0])
