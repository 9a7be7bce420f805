"""The probe as a plot shows it: a ring, with its place and the prediction beside it."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from playground.gui.measuring import Cut
from playground.gui.placer import BOTTOM, CENTRE, LEFT, RIGHT, TOP, Place, Priority, Wordings, Words, around
from playground.gui.plots.plot import Plot
from playground.gui.plots.zooming import ZoomingPlot
from playground.gui.theme import faded, theme

RADIUS = 15
"""The radius of the ring, in logical pixels."""


def paint_probe_ring(painter: QPainter, plot: Plot, centre: QPointF, width: float = 2.4) -> None:
    """The probe's ring, with a pale rim that sets it off from any shading."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(plot.area, Qt.ClipOperation.IntersectClip)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, extra in ((faded(theme.colours.card, 0.85), 2.5), (theme.colours.accent, 0)):
        painter.setPen(QPen(colour, (width + extra) * theme.scale))
        painter.drawEllipse(centre, RADIUS * theme.scale, RADIUS * theme.scale)
    painter.restore()


class ProbedPlot(ZoomingPlot):
    probe: tuple[float, float] | None = None
    """The ring's position, in the axes' units. Over one input, it is on the fitted curve."""
    probe_label: Wordings = ""
    is_probe_stressed = False

    @property
    def probe_pixel(self) -> QPointF | None:
        """The ring's centre, if it is in view. It stays at the edge where a curve leaves the plot."""
        if self.probe is None:
            return None
        x, y = self.probe
        low, high = self.axes.y_range
        pixel = self.to_pixel(x, min(max(y, low), high) if self.is_line else y)
        return pixel if self.area.adjusted(-1, -1, 1, 1).contains(pixel) else None

    @property
    def probe_label_box(self) -> QRectF | None:
        """The box of the probe's label at the last paint, or None if it was not shown."""
        placed = (each for each in self.placer.placements if each.words.wordings == self.probe_label)
        return next((each.box for each in placed if each.shown), None)

    def show_probe(self, place: tuple[float, float] | None, label: Wordings = "") -> None:
        if (place, label) != (self.probe, self.probe_label):
            self.probe = place
            self.probe_label = label
            self.refresh()

    def stress_probe(self, stressed: bool) -> None:
        self.is_probe_stressed = stressed
        self.refresh()

    def read_out(self, x: float, y: float) -> list[str]:
        return [] if self.probe else super().read_out(x, y)

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if (centre := self.probe_pixel) is None:
            return
        paint_probe_ring(painter, self, centre, 3.8 if self.is_probe_stressed else 2.4)
        side = 2 * theme.px(RADIUS + 4)
        ring = around(centre, side, side)
        colours = theme.colours
        label = Words(self.probe_label, self._beside(ring), colours.accent, "small_strong", Priority.SPARE)
        self.placer.add(label._replace(ground=faded(colours.card, 0.86), padding=4, cut=Cut.ElideMiddle))

    def _beside(self, ring: QRectF) -> list[Place]:
        """The places for the label: above the ring, below it, to its right and to its left."""
        room = self.area.adjusted(2, 2, -2, -2)
        left, top, right, bottom = room.left(), room.top(), room.right(), room.bottom()
        x, y = ring.center().x(), ring.center().y()
        sides = (
            ((left, top, right, ring.top()), CENTRE, BOTTOM, (x, ring.top())),
            ((left, ring.bottom(), right, bottom), CENTRE, TOP, (x, ring.bottom())),
            ((ring.right(), top, right, bottom), LEFT, CENTRE, (ring.right(), y)),
            ((left, top, ring.left(), bottom), RIGHT, CENTRE, (ring.left(), y)),
        )
        return [
            Place(QRectF(QPointF(*box[:2]), QPointF(*box[2:])), across, down, QPointF(*at))
            for box, across, down, at in sides
        ]
