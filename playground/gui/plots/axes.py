"""The one geometry of a plot: it places the ticks, the data and the pointer alike."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

Range = tuple[float, float]


@dataclass(frozen=True)
class Axes:
    area: QRectF
    """The pixels that the ranges span. It is never empty."""
    x_range: Range
    y_range: Range

    def to_pixels(self, xy: np.ndarray) -> np.ndarray:
        """(n, 2) places as (n, 2) pixels."""
        (left, right), (low, high), area = self.x_range, self.y_range, self.area
        with np.errstate(all="ignore"):
            shares = (np.asarray(xy, float) - (left, low)) / (right - left, high - low)
            return shares * (area.width(), -area.height()) + (area.left(), area.bottom())

    def to_pixel(self, x: float, y: float) -> QPointF:
        (left, right), (low, high), area = self.x_range, self.y_range, self.area
        return QPointF(
            area.left() + (x - left) / (right - left) * area.width(),
            area.bottom() - (y - low) / (high - low) * area.height(),
        )

    def to_data(self, pixel: QPointF) -> tuple[float, float]:
        (left, right), (low, high), area = self.x_range, self.y_range, self.area
        return (
            left + (pixel.x() - area.left()) / area.width() * (right - left),
            low + (area.bottom() - pixel.y()) / area.height() * (high - low),
        )

    def widened(self) -> "Axes":
        """These axes with one range widened about its middle, so that a unit is as long across as up."""
        sides = (self.area.width(), self.area.height())
        ranges = (self.x_range, self.y_range)
        unit = max((high - low) / side for (low, high), side in zip(ranges, sides, strict=True))
        x, y = (
            ((low + high - unit * side) / 2, (low + high + unit * side) / 2)
            for (low, high), side in zip(ranges, sides, strict=True)
        )
        return Axes(self.area, x, y)

    def narrowed(self) -> "Axes":
        """These axes with the area cut from the right or below, so that a unit is as long across as up."""
        width, height = (high - low for low, high in (self.x_range, self.y_range))
        pixels = min(self.area.width() / width, self.area.height() / height)
        area = QRectF(self.area)
        area.setWidth(max(1, round(pixels * width)))
        area.setHeight(max(1, round(pixels * height)))
        return Axes(area, self.x_range, self.y_range)
