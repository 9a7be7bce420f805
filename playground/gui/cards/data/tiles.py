"""The gallery's buttons: a small picture, a few words, or both."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from playground.gui.controls import set_tooltip
from playground.gui.placer import CENTRE, LEFT, Place, Wordings, Words, placing
from playground.gui.theme import theme

Sketcher = Callable[[QPainter, str, QRectF], None]
"""Paints the picture of the tile with that name, in that room."""


@lru_cache(maxsize=64)
def _sketched(sketcher: Sketcher, name: str, size: QSize, zoom: float, scale: float, dark: bool) -> QImage:
    """Painting the dots one by one would be a fifth of the work of painting the window."""
    image = QImage(size * zoom, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(zoom)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rim = theme.px(4) + 1
        sketcher(painter, name, QRectF(rim, rim, size.width() - 2 * rim, size.height() - 2 * rim))
    return image


class Tile(QAbstractButton):
    """A button of the gallery.

    With both a picture and words, it is a low row with the picture at its left.
    """

    def __init__(
        self, name: str, label: str, sketcher: Sketcher | None = None, words: Wordings = "", height: int = 37
    ) -> None:
        super().__init__()
        self.name = name
        self._sketcher = sketcher
        self._words = words
        self._height = height
        self.is_link = False
        """Whether it leads to another page, and so has the colour of a link."""
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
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
        width = 2 if self.isChecked() or self.hasFocus() else 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours.text if self.hasFocus() else edge, width))
            painter.drawRoundedRect(frame, theme.px(6), theme.px(6))
            if self._sketcher:
                left, size = (theme.px(3), QSize(1, 1) * self.height()) if self._words else (0, self.size())
                on_pixels = painter.paintEngine().type() == QPaintEngine.Type.Raster
                zoom = painter.deviceTransform().m11() if on_pixels else 4
                painter.drawImage(
                    left, 0, _sketched(self._sketcher, self.name, size, zoom, theme.scale, theme.dark)
                )
                frame.setLeft(left + size.width() + theme.px(3))
            if self._words:
                place = Place(frame, LEFT if self._sketcher else CENTRE)
                with placing(self, painter) as placer:
                    placer.add(Words(self._words, place, colours.accent if self.is_link else None))
