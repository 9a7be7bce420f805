"""The data over a plane, with a fit's decision boundary, surface or curve."""

from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from playground.analysis.plane import Plane, join_lines
from playground.analysis.snapshot import Picture
from playground.data.dataset import Dataset
from playground.data.laws import ClassLaw, RegressionLaw
from playground.gui.controls import short_number
from playground.gui.plots.plot import Plot, Range
from playground.gui.plots.points import Points, shown_rows
from playground.gui.plots.shading import class_shades, doubt, doubt_table, shades, value_table
from playground.gui.plots.ticks import linear_ticks
from playground.gui.theme import faded, theme

Shading = Literal["probability", "class", "uncertainty"]

_NOTHING = np.empty((0, 2))
_LAW_SIDE = 160


class PlanePlot(Plot):
    """Set the public attributes, then call `redraw`."""

    def __init__(self, name: str = "Decision boundary") -> None:
        super().__init__(name)
        self.dataset: Dataset | None = None
        self.plane: Plane | None = None
        self.picture: Picture | None = None
        self.shading: Shading = "probability"
        self.target = 0
        """Which of a regression's targets is plotted."""
        self.shows_held_out, self.shows_law = True, False
        self.rows = np.empty(0, int)
        """The rows that are drawn."""
        self.target_range: Range = (0.0, 1.0)
        self._training = self.rows
        self.image = pg.ImageItem(axisOrder="row-major")
        self.image.setZValue(-10)
        self.box.addItem(self.image, ignoreBounds=True)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.boundary = self.line(10)
        self._others, self._law = self.line(5), self.line(8)
        self._curves: list[pg.PlotCurveItem] = []
        self._points, self._rings = Points(self), Points(self, cached=False)
        self._laid_for = 0.0

    @property
    def is_line(self) -> bool:
        """Whether there is one input, so that the vertical axis shows the target."""
        return self.plane is not None and len(self.plane.axes) == 1

    def tallest(self) -> float:
        return 1.3  # Any more, and a circle of points no longer looks like one.

    def set_data(self, dataset: Dataset, plane: Plane, training: np.ndarray | None = None) -> None:
        """`training` are the training rows that have arrived, if not all have."""
        if self.dataset is None or (plane, dataset.classes) != (self.plane, self.dataset.classes):
            self.picture = None
        self.dataset, self.plane = dataset, plane
        self._training = dataset.train if training is None else training
        self.redraw()

    def follow(self, dataset: Dataset, plane: Plane, target: int = 0) -> None:
        """Like `set_data`, but it does nothing unless something has changed."""
        target = min(target, len(dataset.target_names) - 1)
        if dataset is not self.dataset or (plane, target) != (self.plane, self.target):
            self.target = target
            self.set_data(dataset, plane)

    def set_picture(self, picture: Picture | None) -> None:
        """A picture of other data than are shown is passed over."""
        dataset = self.dataset
        if dataset is None:
            return
        outputs = len(dataset.classes or dataset.target_names)
        if picture is None or (picture.plane == self.plane and picture.predictions.shape[-1] == outputs):
            self.picture = picture
            self._draw_picture()
            self.refresh()

    def ring(self, rows: np.ndarray) -> None:
        self._rings.ring(self.places(rows), self._points.size)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where rows of the data set are drawn."""
        assert self.dataset and self.plane
        xy, targets = self.dataset.points[rows][:, self.plane.axes], self.dataset.targets[rows]
        if not self.is_line:
            return xy
        classes = len(self.dataset.classes)
        return np.column_stack([xy, targets / max(1, classes - 1) if classes else targets[:, self.target]])

    def row_at(self, x: float, y: float, reach: float = 12) -> int | None:
        """The drawn row nearest to a place, if it is within `reach` pixels."""
        distances = self.distances(x, y)
        return (
            int(self.rows[distances.argmin()])
            if len(distances) and distances.min() <= theme.px(reach)
            else None
        )

    def distances(self, x: float, y: float) -> np.ndarray:
        """In pixels, to each of `rows`."""
        spans = np.array([np.ptp(self.x_range), np.ptp(self.y_range)])
        return np.hypot(
            *((self.places(self.rows) - (x, y)) / spans * (self.area.width(), self.area.height())).T
        )

    def redraw(self) -> None:
        dataset, plane = self.dataset, self.plane
        if dataset is None or plane is None:
            return
        self.target = min(self.target, len(dataset.target_names) - 1)
        self.x_title = dataset.input_names[plane.axes[0]]
        if dataset.classes:
            self.target_range = (0.0, 1.0)
        else:
            # Drawn points are left out, or the axis would move under the brush.
            values = dataset.targets[dataset.origins >= 0, self.target]
            values = values if len(values) else dataset.targets[:, self.target]
            low, high = float(values.min()), float(values.max())
            self.target_range = (
                (low, high) if high > low else (low - max(1, abs(low)), high + max(1, abs(low)))
            )
        if self.is_line:
            room = 0.12 * (self.target_range[1] - self.target_range[0])
            self.y_title = "probability" if dataset.classes else dataset.target_names[self.target]
            self.y_range = (self.target_range[0] - room, self.target_range[1] + room)
        else:
            self.y_title, self.y_range = dataset.input_names[plane.axes[1]], (plane.low[1], plane.high[1])
        self.x_range = (plane.low[0], plane.high[0])
        self.lay_out()
        self._draw_points()
        self._draw_law()
        self._draw_picture()

    def restyle(self) -> None:
        super().restyle()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if vars(self).get("dataset") and abs(min(self.width(), self.height()) - self._laid_for) > 40:
            self._draw_points()

    def _draw_points(self) -> None:
        dataset = self.dataset
        assert dataset
        self._laid_for = min(self.width(), self.height())
        training = shown_rows(dataset, self._training)
        held_out = shown_rows(dataset, np.concatenate([dataset.validation, dataset.test]))
        self.rows = rows = np.concatenate([training, held_out]) if self.shows_held_out else training
        xy, hollow = self.places(rows), np.arange(len(rows)) >= len(training)
        if dataset.classes:
            self._points.show(xy, hollow, classes=dataset.targets[rows])
        elif self.is_line:
            self._points.show(xy, hollow)
        else:
            low, high = self.target_range
            self._points.show(xy, hollow, shares=(dataset.targets[rows, self.target] - low) / (high - low))
        self._rings.ring(_NOTHING, 0)

    def _draw_law(self) -> None:
        assert self.dataset and self.plane
        law, plane, line = self.dataset.law if self.shows_law else None, self.plane, _NOTHING
        if isinstance(law, ClassLaw) and not self.is_line:
            line = plane.boundary(plane.fold(law.probabilities(plane.points(_LAW_SIDE)), _LAW_SIDE))
        elif isinstance(law, RegressionLaw):
            mean = law.mean(plane.points(_LAW_SIDE))[:, 0]
            line = (
                np.column_stack([*plane.ticks(_LAW_SIDE), mean])
                if self.is_line
                else self._levels(plane.fold(mean, _LAW_SIDE))
            )
        self.set_line(
            self._law,
            *self.within_reach(line),
            self.pen(theme.colours.validation, None, Qt.PenStyle.DashLine),
        )

    def _levels(self, values: np.ndarray) -> np.ndarray:
        assert self.plane
        return join_lines(
            [self.plane.contour(values, level) for level, _ in linear_ticks(*self.target_range, 6)]
        )

    def _draw_picture(self) -> None:
        assert self.dataset
        picture, colours = self.picture, theme.colours
        curves: list[tuple[np.ndarray, QColor]] = []
        line, pen = _NOTHING, self.pen(colours.text)
        self.image.setVisible(picture is not None and (not self.is_line or picture.spread is not None))
        if picture is not None and self.is_line:
            x, values = picture.plane.ticks(picture.predictions.shape[1])[0], picture.predictions[0]
            if len(self.dataset.classes) > 2:
                curves = [(np.column_stack([x, y]), theme.class_colour(k)) for k, y in enumerate(values.T)]
            else:
                line = np.column_stack([x, values[:, -1 if self.dataset.classes else self.target]])
            if picture.spread is not None:
                self._draw_band(picture)
        elif picture is not None:
            line = picture.boundary
            if not self.dataset.classes:
                line, pen = self._levels(picture.predictions[..., self.target]), self.pen(colours.muted, 1)
            self._draw_image(picture)
        self.set_line(self.boundary, *self.within_reach(line), pen)
        others = picture.others if picture else _NOTHING
        self.set_line(self._others, *self.within_reach(others), self.pen(faded(colours.text, 0.28), 1))
        while len(self._curves) < len(curves):
            self._curves.append(self.line(10))
        for place, item in enumerate(self._curves):
            points, colour = curves[place] if place < len(curves) else (_NOTHING, colours.text)
            self.set_line(item, *self.within_reach(points), self.pen(colour))

    def within_reach(self, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Qt takes very long over a line that ends far outside the plot."""
        low, high = self.y_range
        return line[:, 0], line[:, 1].clip(4 * low - 3 * high, 4 * high - 3 * low)

    def _draw_image(self, picture: Picture) -> None:
        assert self.dataset
        values = picture.predictions
        if self.shading == "uncertainty" and picture.spread is not None:
            spread = picture.spread.max(axis=-1) if self.dataset.classes else picture.spread[..., self.target]
            image = shades(spread, 0, np.ptp(self.target_range) / 2.5, doubt_table())
        elif not self.dataset.classes:
            image = shades(values[..., self.target], *self.target_range, value_table(0.6))
        elif self.shading == "uncertainty":
            image = shades(doubt(values), 0, 1, doubt_table())
        else:
            image = class_shades(values, hard=self.shading == "class")
        self.set_grid_image(self.image, image)

    def _draw_band(self, picture: Picture) -> None:
        """Two standard deviations either side of the curve."""
        assert self.dataset and picture.spread is not None
        column = -1 if self.dataset.classes else self.target
        heights, cell = np.linspace(*self.y_range, 400, retstep=True)
        distance = np.abs(heights[:, None] - picture.predictions[0, :, column])
        inside = (2 * picture.spread[0, :, column] - distance) / cell + 0.5
        self.set_grid_image(self.image, shades(inside.clip(0, 1), 0, 3, doubt_table()))

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if self.cursor_at is not None and (lines := self.read_out(*self.to_data(self.cursor_at))):
            self.paint_note(painter, self.cursor_at, lines)

    def read_out(self, x: float, y: float) -> list[str]:
        """The prediction at the grid point nearest to a place."""
        if self.picture is None or self.dataset is None:
            return []
        predictions, plane = self.picture.predictions, self.picture.plane
        ticks = plane.ticks(predictions.shape[1])
        cells = [int(np.abs(axis - value).argmin()) for axis, value in zip(ticks, (x, y), strict=False)]
        values = predictions[0 if self.is_line else cells[1], cells[0]]
        place = ", ".join(short_number(axis[cell]) for axis, cell in zip(ticks, cells, strict=True))
        if not self.dataset.classes:
            return [
                f"at {place}",
                f"{self.dataset.target_names[self.target]} = {short_number(values[self.target])}",
            ]
        likeliest = np.argsort(-values, kind="stable")[:3]
        return [f"at {place}", *(f"P({self.dataset.classes[k]}) = {values[k]:.3f}" for k in likeliest)]
