"""A sheet of small pictures with captions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.cards.diagram.responses import image_of
from playground.gui.placer import Place, Priority, Words, placing
from playground.gui.theme import theme

_LARGEST_SIDE = 260


class Tile(NamedTuple):
    pixels: np.ndarray
    """(rows, columns, RGBA) bytes."""
    caption: str = ""
    warns: bool = False


class Tiles(QWidget):
    """A grid of as many tiles as fit, and as large as they fit."""

    chosen = Signal(int)

    def __init__(self, name: str, least_side: int) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self.marked: int | None = None
        self._least_side = least_side
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(100), theme.px(70))

    def show_tiles(self, tiles: Sequence[Tile], marked: int | None = None) -> None:
        self.tiles, self.marked = tiles, marked
        self.update()

    def boxes(self) -> list[QRectF]:
        if not self.tiles:
            return []
        gap = theme.px(5 if len(self.tiles) > 10 else 12)
        below = theme.px(17) if self.tiles[0].caption else 0
        tall = self.tiles[0].pixels.shape[0] / self.tiles[0].pixels.shape[1]
        width, height, count = self.width() + gap - 2, self.height() + gap - 2, len(self.tiles)

        def side_in(columns: int) -> float:
            return min(width / columns - gap, (height / math.ceil(count / columns) - gap - below) / tall)

        columns = max(range(1, count + 1), key=side_in)
        side = min(side_in(columns), theme.px(_LARGEST_SIDE))
        if side < theme.px(self._least_side):  # Only the first tiles are shown.
            columns = max(1, int(width // (theme.px(self._least_side) + gap)))
            side = width / columns - gap
            count = min(count, columns * max(1, int(height // (side * tall + below + gap))))
        across, down = side + gap, side * tall + below + gap
        left = 1 + (width - min(columns, count) * across) / 2
        top = 1 + max(0, height - math.ceil(count / columns) * down) / 2
        places = (divmod(place, columns) for place in range(count))
        return [QRectF(left + j * across, top + i * down, side, side * tall) for i, j in places]

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        with QPainter(self) as painter, placing(self, painter) as placer:
            for place, (tile, box) in enumerate(zip(self.tiles, self.boxes(), strict=False)):
                painter.drawImage(box, image_of(tile.pixels))
                marked = place == self.marked
                painter.setPen(QPen(colours.accent if marked else colours.border, 2 if marked else 1))
                painter.drawRect(box)
                under = Place(QRectF(box.left(), box.bottom(), box.width(), theme.px(18)))
                placer.add(
                    Words(
                        tile.caption, under, colours.warning if tile.warns else None, priority=Priority.SPARE
                    )
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, box in enumerate(self.boxes()):
            if box.contains(event.position()):
                self.chosen.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if move and self.tiles:
            self.chosen.emit((0 if self.marked is None else self.marked + move) % len(self.boxes()))
        else:
            event.ignore()
