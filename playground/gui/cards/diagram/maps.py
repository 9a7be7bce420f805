"""Paints images and convolutional layers as grids, and the square that a unit sees."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.responses import image_of, layer_pixels
from playground.gui.cards.diagram.scene import Scene
from playground.gui.theme import faded, theme
from playground.network.description import Unit


def paint_maps(painter: QPainter, scene: Scene, geometry: Geometry, layer: int) -> None:
    grid, colours = geometry.grids[layer], theme.colours
    assert grid
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False
    )
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for number, pixels in enumerate(layer_pixels(scene, layer).reshape(*grid, 4)):
        first, cell = number * grid[1] * grid[2], geometry.heights[layer]
        box = geometry.rect((layer, first)).united(geometry.rect((layer, first + grid[1] * grid[2] - 1)))
        painter.drawImage(box, image_of(pixels))
        if cell >= theme.px(5):
            painter.setPen(QPen(faded(colours.faint, 0.35), 1))
            lines = [QLineF(box.left(), y, box.right(), y) for y in box.top() + cell * np.arange(1, grid[1])]
            lines += [
                QLineF(x, box.top(), x, box.bottom()) for x in box.left() + cell * np.arange(1, grid[2])
            ]
            painter.drawLines(lines)
        painter.setPen(QPen(colours.text, theme.px(1)))
        painter.drawRect(box)
    painter.restore()


def patch_boxes(scene: Scene, geometry: Geometry, unit: Unit) -> list[QRectF]:
    """The boxes around what a unit of a convolution sees, in each map of the layer before."""
    source, target, _ = scene.graph.links
    before = unit[0] - 1
    seen = source[(target == scene.graph.number(unit)) & (source >= 0)] - scene.graph.first[before]
    grid = scene.graph.grids[before]
    assert grid
    parts = (part.tolist() for part in np.split(np.sort(seen), grid[0]))
    return [
        geometry.rect((before, part[0])).united(geometry.rect((before, part[-1]))) for part in parts if part
    ]


def paint_receptive_fields(painter: QPainter, scene: Scene, geometry: Geometry, chosen: Unit | None) -> None:
    """Paint the square that the `chosen` unit sees, lit.

    Each other convolution shows that of one unit, as an example.
    """
    for layer, grid in enumerate(scene.graph.grids):
        if not (grid and layer):
            continue
        lit = chosen is not None and chosen[0] == layer
        unit = chosen if chosen and lit else (layer, grid[1] // 3 * grid[2] + grid[2] // 2)
        colour, own = theme.colours.accent if lit else theme.colours.muted, geometry.rect(unit)
        for box in patch_boxes(scene, geometry, unit):
            painter.setPen(QPen(faded(colour, 0.7), theme.scale))
            painter.drawLines(
                [QLineF(box.topRight(), own.topLeft()), QLineF(box.bottomRight(), own.bottomLeft())]
            )
            painter.setPen(QPen(colour, (2 if lit else 1.4) * theme.scale))
            painter.setBrush(faded(colour, 0.25 * lit))
            painter.drawRects([box, own])
