"""Turns a scene into pixels: lit sheets first, then the lines and markers that they do not hide."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from playground.gui.plots.points import Look
from playground.gui.plots.space.projection import Box, Projection
from playground.gui.plots.space.scene import Markers, SpaceScene, SpaceSheet, Stroke
from playground.gui.theme import faded, rgb, theme
from playground.network.kernels import raster

_LIGHT = np.array([-0.5, 0.62, 0.6]) / math.hypot(-0.5, 0.62, 0.6)
"""Towards the lamp, which stands above the viewer's left shoulder."""
_FULL_LIGHT = 0.88
_FAINT = 0.45
"""The opacity of what shows through a sheet."""
_DASH = 12.0
"""The logical pixels from one dash to the next."""
_PHASES = 2
"""A marker is placed to this part of a pixel."""


def _normals(grid: np.ndarray) -> np.ndarray:
    """The normal at each of (3, rows, columns) places: the sum of its four cells' normals, by area."""
    rising, falling = grid[:, 1:, 1:] - grid[:, :-1, :-1], grid[:, :-1, 1:] - grid[:, 1:, :-1]
    cells = np.zeros((3, grid.shape[1] + 1, grid.shape[2] + 1), np.float32)
    for axis, (second, third) in enumerate(((1, 2), (2, 0), (0, 1))):
        cells[axis, 1:-1, 1:-1] = falling[second] * rising[third] - falling[third] * rising[second]
    cells[np.isnan(cells)] = 0
    pairs = cells[:, 1:] + cells[:, :-1]
    return pairs[..., 1:] + pairs[..., :-1]


class Mesh:
    """A sheet in shares of the box, with all that does not depend on where it is seen from."""

    def __init__(self, sheet: SpaceSheet, box: Box) -> None:
        self.sheet = sheet
        self.box = box
        with np.errstate(all="ignore"):
            sheet = sheet.cropped(box.x, box.y) if sheet.is_heights else sheet
        self.shape = sheet.xyz.shape[:2]
        grid = np.moveaxis(box.shares(sheet.xyz), -1, 0)
        reach = 0.5 if sheet.is_heights else 50
        grid = np.ascontiguousarray(grid.clip(-reach, reach), np.float32)
        self.places = grid.reshape(3, -1)
        self.normals = _normals(grid).reshape(3, -1)
        self.colours = np.ascontiguousarray(sheet.colours[..., :3].reshape(-1, 3).T, np.float32)

    def corners(self, projection: Projection, lighting: float) -> np.ndarray:
        """The mesh's projected corners and their colours, as `raster.fill_grid` takes them.

        `lighting` goes from 0, for no shadows, to 1.
        """
        corners = np.empty((6, self.places.shape[1]), np.float32)
        np.matmul(projection.matrix.astype(np.float32), self.places, out=corners[:3])
        corners[:2] += projection.centre.astype(np.float32)[:, None]
        card = np.array(rgb(theme.colours.card), np.float32)[:, None]
        depth = np.float32(1 + lighting * (self.sheet.deepening - 1))
        corners[3:] = colours = (card + depth * (self.colours - card)).clip(0, 255)
        if lighting:
            # A box that is stretched one way has its normals pressed that way.
            normals = (projection.rotation / projection.sides).astype(np.float32) @ self.normals
            lengths = np.sqrt(np.einsum("ij,ij->j", normals, normals)) + np.float32(1e-30)
            light = _LIGHT.astype(np.float32) @ normals / np.copysign(lengths, normals[2])
            shadow = (np.float32(_FULL_LIGHT) - light).clip(-0.1, 1) * np.float32(lighting)
            # Shadows deepen a colour as well as darken it, or pale ones would turn grey.
            darkening, deepening = (0.6, 0) if theme.dark else (0.27, 0.75 / 255)
            corners[3:] *= 1 - shadow * (darkening + deepening * (255 - colours))
            corners[3:].clip(0, 255, out=corners[3:])
        return corners

    def outline(self, corners: np.ndarray) -> np.ndarray:
        """A line along the rim, and along each edge where the sheet turns away from the viewer."""
        rows, columns = self.shape
        x, y = corners[:2].reshape(2, rows, columns)
        places = np.arange(rows * columns).reshape(rows, columns)
        slant_x, slant_y = x[1:, :-1] - x[:-1, 1:], y[1:, :-1] - y[:-1, 1:]
        # Whether each cell's two triangles face the viewer.
        near = slant_x * (y[:-1, :-1] - y[:-1, 1:]) > slant_y * (x[:-1, :-1] - x[:-1, 1:])
        far = slant_x * (y[1:, 1:] - y[:-1, 1:]) < slant_y * (x[1:, 1:] - x[:-1, 1:])
        edges = (
            (places[:-1, 1:][near != far], columns - 1),
            (places[:-1, 1:-1][near[:, 1:] != far[:, :-1]], columns),
            (places[1:-1, :-1][near[1:] != far[:-1]], 1),
            (places[[0, -1], :-1].ravel(), 1),
            (places[:-1, [0, -1]].ravel(), columns),
        )
        starts = np.concatenate([first for first, _ in edges])
        ends = np.concatenate([first + step for first, step in edges])
        return _segments(corners[:3, starts].T, corners[:3, ends].T)


class Canvas:
    """Pixels, and the depth of the nearest surface at each. Both are kept from frame to frame."""

    def __init__(self, width: int, height: int, ratio: float) -> None:
        """`ratio` is the number of the canvas's pixels to one of the widget's."""
        self.size = (width, height, ratio)
        self.ratio = ratio
        shape = (max(2, round(height * ratio)), max(2, round(width * ratio)))
        self._pixels = np.empty(shape, np.uint32)
        self._depths = np.empty(shape, np.float32)
        self._covered = np.zeros(shape, np.int32)
        self._lines = 0
        self._meshes: list[Mesh] = []
        self._ground_basis: object = None
        self._contours: Stroke | None = None
        self._ground: tuple[np.ndarray, np.ndarray] | None = None

    @property
    def image(self) -> QImage:
        """The canvas as an image. It shares the pixels, so it is valid only until the next `draw`."""
        rows, columns = self._pixels.shape
        image = QImage(self._pixels.data, columns, rows, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.ratio)
        return image

    def depth_at(self, x: float, y: float) -> float | None:
        """The depth of what is drawn at a pixel of the widget, in the widget's pixels, or None."""
        row, column = int(y * self.ratio), int(x * self.ratio)
        rows, columns = self._depths.shape
        depth = self._depths[row, column] if 0 <= row < rows and 0 <= column < columns else np.inf
        return float(depth) / self.ratio if np.isfinite(depth) else None

    def draw(
        self,
        scene: SpaceScene,
        box: Box,
        walls: list[Stroke],
        projection: Projection,
        lift: float,
        size: float,
    ) -> None:
        """`walls` lie behind all else, and are in shares of the box. `size` is that of a data point."""
        if self._lines > 1 << 20:
            self._covered.fill(0)
            self._lines = 0
        projection = projection.scaled(self.ratio)
        kept = {mesh.sheet: mesh for mesh in self._meshes if mesh.box == box}
        self._meshes = [kept.get(sheet) or Mesh(sheet, box) for sheet in scene.sheets]
        self._draw_ground(scene.contours, box, walls, projection, lift)
        for stroke in scene.strokes:
            self._stroke(stroke, box, projection)
        # A marker hides only the sheets that come after it, so all are sighted before any is drawn.
        sighted = [self._sighted(markers, box, projection, size) for markers in scene.markers]
        for markers, (places, opacities, width) in zip(scene.markers, sighted, strict=True):
            self._stamp(markers, places, opacities, width)
        for mesh in self._meshes:
            if mesh.sheet.opacity < 1:
                corners = mesh.corners(projection, 0)
                raster.fill_grid(
                    self._pixels, self._depths, corners, mesh.shape[1], mesh.sheet.opacity * lift
                )

    def _draw_ground(
        self, contours: Stroke | None, box: Box, walls: list[Stroke], projection: Projection, lift: float
    ) -> None:
        """The walls, the opaque sheets and the contours. They are kept once two frames have had the same."""
        solid = [mesh for mesh in self._meshes if mesh.sheet.opacity == 1]
        places = [projection.matrix, projection.centre, *(wall.xyz for wall in walls)]
        basis = (solid, [each.tobytes() for each in places], lift, theme.dark, theme.scale)
        is_same = basis == self._ground_basis and contours is self._contours
        self._ground_basis, self._contours = basis, contours
        if is_same and self._ground:
            np.copyto(self._pixels, self._ground[0])
            np.copyto(self._depths, self._ground[1])
            return
        self._pixels.fill(theme.colours.card.rgb())
        self._depths.fill(np.inf)
        for wall in walls:
            self._line(projection.to_pixels(wall.xyz), wall.colour, wall.width)
        for mesh in solid:
            self._fill(mesh, projection, lift)
        if contours:
            self._stroke(contours, box, projection)
        self._ground = (self._pixels.copy(), self._depths.copy()) if is_same and solid else None

    def _stroke(self, stroke: Stroke, box: Box, projection: Projection) -> None:
        places = projection.to_pixels(box.within(stroke.xyz))
        if stroke.shows_through:
            self._line(places, stroke.colour, stroke.width, _FAINT * 0.6, math.inf, stroke.dashed)
        self._line(places, stroke.colour, stroke.width, dashed=stroke.dashed)

    def draw_inset(self, sheet: SpaceSheet, box: Box, projection: Projection) -> None:
        """Draw a small sheet over all else.

        It leaves no depths, since its pixels are no places of the large box.
        """
        depths = self._depths
        self._depths = np.full_like(depths, np.inf)
        self._fill(Mesh(sheet, box), projection.scaled(self.ratio), 1)
        self._depths = depths

    def _fill(self, mesh: Mesh, projection: Projection, lighting: float) -> None:
        corners = mesh.corners(projection, lighting)
        raster.fill_grid(self._pixels, self._depths, corners, mesh.shape[1], 1.0)
        # The line covers the steps of the triangles' edges.
        self._line(mesh.outline(corners), faded(theme.colours.muted, 0.85), 1.1)

    def _line(
        self,
        places: np.ndarray,
        colour: QColor,
        width: float,
        opacity: float = 1,
        lead: float = 1.5,
        dashed: bool = False,
    ) -> None:
        self._lines += 1
        scale = theme.scale * self.ratio
        raster.draw_line(
            self._pixels,
            self._depths,
            self._covered,
            np.ascontiguousarray(places, np.float32),
            self._lines,
            colour.rgb(),
            colour.alphaF() * opacity,
            width * scale,
            lead * scale,
            _DASH * scale * dashed,
        )

    def _in_sight(self, places: np.ndarray, lead: float) -> np.ndarray:
        """Whether each of the (n, 3) places is less than `lead` behind a pixel around it."""
        last = np.array(self._depths.shape[::-1]) - 2
        column, row = np.nan_to_num(places[:, :2] - 0.5).clip(0, last).astype(int).T
        around = [self._depths[row + down, column + across] for down in (0, 1) for across in (0, 1)]
        return places[:, 2] - lead <= np.max(around, axis=0)

    def _sighted(
        self, markers: Markers, box: Box, projection: Projection, size: float
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """The markers' places, their opacities and their width in pixels. Their stems are drawn meanwhile."""
        width = self.ratio * (markers.size * theme.scale if markers.size else size)
        places = projection.to_pixels(box.within(markers.xyz))
        is_seen = self._in_sight(places, width / 2)
        is_faint = np.isfinite(places[:, 2]) & markers.shows_through
        faintness: np.ndarray | float = _FAINT
        if markers.feet is not None:
            feet = projection.to_pixels(box.shares(markers.feet).clip(-0.5, 0.5))
            is_faint |= np.isfinite(places[:, 2]) & self._in_sight(feet, width / 2)
            # One that lies just under the surface is as good as on it.
            faintness = np.interp(np.hypot(*(feet - places)[:, :2].T), (width, 4 * width), (1, _FAINT))
            stems, opacity = _segments(feet, places), float(np.interp(len(places), (100, 1500), (0.75, 0.3)))
            self._line(stems, theme.colours.text, 1, opacity)
            under = np.repeat(is_faint & ~is_seen, 3)
            self._line(stems[under], theme.colours.text, 1, opacity * _FAINT, math.inf)
        return places, np.where(is_seen, 1.0, np.where(is_faint, faintness, 0)), width

    def _stamp(self, markers: Markers, places: np.ndarray, opacities: np.ndarray, width: float) -> None:
        order = np.lexsort((-places[:, 2], opacities))
        order = order[opacities[order] > 0]
        if not len(order):
            return
        largest = width * max(look.scale for look in markers.looks)
        side = 2 * math.ceil(0.85 * largest + 2 * theme.scale * self.ratio)
        sprites = np.concatenate([_sprites(look, width, side, self.ratio) for look in markers.looks])
        corners, phases = np.divmod(
            np.rint((places[order, :2] - side / 2) * _PHASES).astype(np.int64), _PHASES
        )
        kinds = 0 if markers.kinds is None else markers.kinds[order]
        chosen = (kinds * _PHASES + phases[:, 1]) * _PHASES + phases[:, 0]
        depths = places[order, 2] - width / 2
        raster.stamp(self._pixels, self._depths, sprites, chosen, corners, depths, opacities[order])


def _segments(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Join separate segments into one array of points, with NaN between them."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 3)


def _sprites(look: Look, width: float, side: int, ratio: float) -> np.ndarray:
    edge_width = look.edge_width * theme.scale * ratio
    size = round(2 * width * look.scale) / 2
    return _painted_sprites(look.marker, look.fill.rgba(), look.edge.rgba(), edge_width, size, side)


@lru_cache(maxsize=512)
def _painted_sprites(
    marker: int, fill: int, edge: int, edge_width: float, size: float, side: int
) -> np.ndarray:
    """A marker at each of its places within a pixel, row by row."""
    sprites = np.zeros((_PHASES**2, side, side), np.uint32)
    shape = QTransform.fromScale(size, size).map(theme.class_marker(marker))
    pen = QPen(QColor.fromRgba(edge), edge_width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    for phase, sprite in enumerate(sprites):
        image = QImage(sprite.data, side, side, QImage.Format.Format_ARGB32)
        down, across = divmod(phase, _PHASES)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.setBrush(QColor.fromRgba(fill))
            painter.drawPath(shape.translated(side / 2 + across / _PHASES, side / 2 + down / _PHASES))
    return sprites
