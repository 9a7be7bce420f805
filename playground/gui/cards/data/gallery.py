"""The built-in data sets, as thumbnails."""

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from playground.data.description import GALLERY, SOURCES, Data
from playground.data.source import Rows
from playground.gui.controls import set_tooltip
from playground.gui.placer import LEFT, Place, Words, placing
from playground.gui.theme import mix, theme

_COLUMNS = 5
_DOTS = 130
_WORDS = {"digits": "0–9", "blank": "Blank"}
"""Sets that are named and not pictured: the digits would load scikit-learn, which is slow."""
_WIDE = "gate"
"""It has the last row to itself, with its name beside its four points."""
_SPANS = {"blank": 2, _WIDE: _COLUMNS}
"""The tiles that take several columns."""


@cache
def _sample(name: str) -> Rows:
    return Data.checked({"source": name}).source.rows(0)


def _paint_dots(painter: QPainter, name: str, room: QRectF) -> None:
    rows = _sample(name)
    chosen = np.random.default_rng(0).permutation(len(rows.points))[: _DOTS * (1 + len(rows.points) // 700)]
    points, targets = rows.points[chosen], rows.targets[chosen]
    xy = np.column_stack([points, targets]) if points.shape[1] == 1 else points
    xy = (xy - xy.min(axis=0)) / np.ptp(xy, axis=0)
    if rows.classes:
        palette = [theme.class_colour(number) for number in range(len(rows.classes))]
        colours = [palette[number] for number in targets.tolist()]
    elif points.shape[1] == 1:
        colours = [theme.class_colour(0)] * len(points)
    else:
        shares = (targets[:, 0] - targets.min()) / np.ptp(targets)
        low, high = theme.colours.negative, theme.colours.positive
        colours = [mix(low, high, share) for share in shares.tolist()]
    painter.setPen(Qt.PenStyle.NoPen)
    radius = (2.4 if name == _WIDE else 1.1) * theme.scale
    for (x, y), colour in zip(xy[:, :2].tolist(), colours, strict=True):
        painter.setBrush(colour)
        painter.drawEllipse(
            QPointF(room.left() + x * room.width(), room.bottom() - y * room.height()),
            radius,
            radius,
        )


@lru_cache(maxsize=64)
def _dots(name: str, size: QSize, zoom: float, scale: float, dark: bool) -> QImage:
    """Painting them one by one would be a fifth of the work of painting the window."""
    image = QImage(size * zoom, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(zoom)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rim = theme.px(8 if name == _WIDE else 4) + 1
        _paint_dots(painter, name, QRectF(rim, rim, size.width() - 2 * rim, size.height() - 2 * rim))
    return image


class Thumbnail(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._height = 28 if name == _WIDE else 37
        label = getattr(SOURCES[name], "label", name)
        self.setAccessibleName(label)
        set_tooltip(self, label)
        theme.changed.connect(self.updateGeometry)

    def nextCheckState(self) -> None:
        """The gallery checks the set that is really in use."""

    def sizeHint(self) -> QSize:
        return QSize(theme.px(37), theme.px(self._height))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(30), theme.px(self._height))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, frame = theme.colours, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        edge = colours.accent if self.isChecked() else colours.faint if self.underMouse() else colours.border
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(
                    colours.text if self.hasFocus() else edge, 2 if self.isChecked() or self.hasFocus() else 1
                )
            )
            painter.drawRoundedRect(frame, theme.px(6), theme.px(6))
            if self.name in _WORDS:
                with placing(self, painter) as placer:
                    placer.add(Words(_WORDS[self.name]))
            elif self.name == _WIDE:
                self._paint_sample(painter, theme.px(9), QSize(self.height(), self.height()))
                with placing(self, painter) as placer:
                    placer.add(
                        Words(self.accessibleName(), Place(frame.adjusted(theme.px(44), 0, 0, 0), LEFT))
                    )
            else:
                self._paint_sample(painter, 0, self.size())

    def _paint_sample(self, painter: QPainter, left: int, size: QSize) -> None:
        on_pixels = painter.paintEngine().type() == QPaintEngine.Type.Raster
        zoom = painter.deviceTransform().m11() if on_pixels else 4
        painter.drawImage(left, 0, _dots(self.name, size, zoom, theme.scale, theme.dark))


class Gallery(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.thumbnails = {name: Thumbnail(name) for name in GALLERY}
        self._grid = QGridLayout(self)
        theme.space(self._grid, 2)
        place = 0
        for name, thumbnail in self.thumbnails.items():
            self._grid.addWidget(thumbnail, *divmod(place, _COLUMNS), 1, _SPANS.get(name, 1))
            place += _SPANS.get(name, 1)
            thumbnail.clicked.connect(self._report)

    def set_current(self, name: str) -> None:
        for thumbnail in self.thumbnails.values():
            thumbnail.setChecked(thumbnail.name == name)

    def _report(self) -> None:
        thumbnail = self.sender()
        assert isinstance(thumbnail, Thumbnail)
        self.chosen.emit(thumbnail.name)
