"""The graph of the loss against the margin or the residual, with each row as a dot at its own loss."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from playground.analysis.loss_graphs import LossGraph, LossGraphs, loss_graphs
from playground.analysis.row_fits import RowFits
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.boundary.card import BoundaryCard
from playground.gui.cards.rows.card import RowPlot, RowsCard
from playground.gui.controls import short_number
from playground.gui.measuring import line_height, width_of
from playground.gui.placer import LEFT, RIGHT, TOP, Place, Priority, Words, around
from playground.gui.plots.axes import Range
from playground.gui.plots.drawings import Line
from playground.gui.plots.ranges import ROOMY_STEPS
from playground.gui.plots.ticks import round_up
from playground.gui.session.session import Session
from playground.gui.theme import faded, mix, theme

_SAMPLES = 241
_LARGEST = 1e100
"""Beyond this a row of a diverging run has no dot."""
_LEAST_MARGIN = 2
_ROOM = 0.05
"""The share of each range that is added at its ends, so that no dot is cut."""
_TRIED_PLACES = 24


class LossPlot(RowPlot):
    def __init__(self) -> None:
        super().__init__("Loss of each row")
        self.y_title = "loss"
        self.curves: list[tuple[LossGraph, np.ndarray]] = []
        """Each graph with its (n, 2) points. Those of the loss in use come first."""
        self.has_sides = False
        """Whether the rows to the left of 0 are misclassified, and the others are not."""
        self._own = 0
        self._lines: list[Line] = []

    def show_graphs(self, graphs: LossGraphs, x_range: Range, y_range: Range) -> None:
        if (graphs.axis, x_range, y_range) != (self.x_title, self.x_range, self.y_range):
            self.x_title = graphs.axis
            self.x_range, self.y_range = x_range, y_range
            self.lay_out()
        x, (low, high) = _samples(x_range), y_range
        with np.errstate(all="ignore"):
            self.curves = [
                (graph, np.column_stack([x, graph.at(x).clip(2 * low - high, 2 * high - low)]))
                for graph in (*graphs.own, *graphs.others)
            ]
        self._own = len(graphs.own)
        while len(self._lines) > len(self.curves):
            self.remove(self._lines.pop())
        self._lines += [self.line() for _ in range(len(self.curves) - len(self._lines))]
        colours = theme.colours
        own_pen = self.pen(colours.text, None if self._own == 1 else 1.5)
        other_pen = self.pen(mix(colours.card, colours.faint, 0.75), 1.2)
        for number, (line, (_, xy)) in enumerate(zip(self._lines, self.curves, strict=True)):
            line.item.setZValue(number < self._own)
            line.show(xy, own_pen if number < self._own else other_pen)

    def paint_under(self, painter: QPainter) -> None:
        area, zero = self.area, self.to_pixel(0, 0)
        if self.has_sides:
            wrong = QRectF(area.topLeft(), QPointF(zero.x(), area.bottom()))
            painter.fillRect(wrong, theme.colours.warning_soft)
        painter.setPen(QPen(theme.colours.grid, theme.px(1)))
        painter.drawLine(QLineF(zero.x(), area.top(), zero.x(), area.bottom()))
        if area.top() < zero.y() < area.bottom():
            painter.drawLine(QLineF(area.left(), zero.y(), area.right(), zero.y()))

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        colours = theme.colours
        if self.has_sides:
            self._name_sides()
        pixels = [self.axes.to_pixels(xy) for _, xy in self.curves]
        for number, (graph, _) in enumerate(self.curves):
            is_own = number < self._own
            words = Words(graph.label, colour=colours.text if is_own else colours.muted)
            words = words._replace(font="small_strong" if is_own else "small", priority=Priority.SPARE)
            if places := self._places(words, pixels, number):
                self.placer.add(words._replace(places=places, ground=faded(colours.card, 0.8), padding=2))

    def _name_sides(self) -> None:
        room, zero, gap = self.area.adjusted(0, theme.px(2), 0, 0), self.to_pixel(0, 0).x(), theme.px(5)
        left = Place(QRectF(room.topLeft(), QPointF(zero - gap, room.bottom())), RIGHT, TOP)
        right = Place(QRectF(QPointF(zero + gap, room.top()), room.bottomRight()), LEFT, TOP)
        self.placer.add(
            Words("wrong", left, theme.colours.warning, priority=Priority.SPARE),
            Words("right", right, priority=Priority.SPARE),
        )

    def _places(self, words: Words, pixels: list[np.ndarray], number: int) -> list[Place]:
        """Boxes on one graph, first those that are clearest of the other graphs.

        The only graph of the loss in use carries the dots, so its name stands beside it.
        """
        half = np.array([width_of(str(words.wordings), "small_strong") + theme.px(6), line_height() + 3]) / 2
        middles = pixels[number]
        if beside := self._own == 1 and number == 0:
            shift = half + theme.px(5)
            middles = np.vstack([middles + shift * (side, -1) for side in (1, -1)])
        area = self.area
        corners = np.array([area.topLeft().toTuple(), area.bottomRight().toTuple()])
        inner = middles.clip(corners[0] + half, np.maximum(corners[1] - half, corners[0] + half))
        middles = inner[(np.abs(inner - middles) <= 0.8 * half).all(axis=1)]
        middles = middles[:: 1 + len(middles) // (2 * _TRIED_PLACES)]
        rest = np.vstack([each for other, each in enumerate(pixels) if other != number or beside])
        rest = rest[np.isfinite(rest).all(axis=1)]
        clearance = (np.abs(middles[:, None] - rest) / half).max(axis=2).min(axis=1, initial=3)
        # Among places that are clear, the outer ones have the fewest dots.
        outward = np.abs(middles[:, 0] - self.to_pixel(0, 0).x()) / area.width()
        order = np.argsort(-np.minimum(clearance, 1.6) - 0.3 * outward, kind="stable")[:_TRIED_PLACES]
        return [Place(around(QPointF(*at), *(2 * half).tolist())) for at in middles[order].tolist()]


class RowLossesCard(RowsCard):
    plot: LossPlot

    def __init__(self, session: Session, boundary: BoundaryCard) -> None:
        super().__init__(session, boundary, LossPlot())

    def draw(self, snapshot: Snapshot, found: RowFits, drawn: np.ndarray) -> None:
        problem, plot = snapshot.problem, self.plot
        dataset, graphs = problem.dataset, loss_graphs(problem, snapshot.setup.scaling, found)
        xy = np.column_stack([found.places, found.losses])
        drawn = drawn & (np.abs(xy) < _LARGEST).all(axis=1)
        rows, xy, held_out = found.rows[drawn], xy[drawn], found.held_out[drawn]
        if dataset.classes:
            x_range = _margin_range(xy[:, 0])
        else:
            x_range = _residual_range(xy[:, 0], float(snapshot.setup.samples["train"].targets.std()))
        plot.has_sides = bool(dataset.classes) and problem.threshold == 0.5
        plot.show_graphs(graphs, _with_room(x_range), _with_room(_loss_range(xy[:, 1], graphs, x_range)))
        plot.show_dots(rows, xy, held_out, dataset.targets[rows] if dataset.classes else None)
        self.set_title("Loss of each row", "Row losses")
        self.set_subtitle(problem.loss.label if len(graphs.own) > 1 else "")
        notes = (graphs.caveat, self.roles_note(snapshot, held_out))
        self.legend.show_key(dataset.classes if dataset.image else (), " · ".join(filter(None, notes)))
        plot.setAccessibleDescription(
            f"{len(rows):,} rows lie at their losses against their {graphs.axis[-1]}, on or beside the graph "
            f"of {problem.loss.title}. The largest loss is {short_number(xy[:, 1].max(initial=0))}."
        )

    def describe(self, snapshot: Snapshot, found: RowFits, place: int) -> list[str]:
        name = "margin" if snapshot.problem.dataset.classes else "residual"
        lines = [f"{name} {short_number(found.places[place])}"]
        if found.deviations is not None:
            lines.append(f"σ = {short_number(found.deviations[place])}")
        return [*lines, f"loss {short_number(found.losses[place])}"]


def _samples(span: Range) -> np.ndarray:
    """Evenly spaced, and on both sides of the places where a loss can have a kink or a jump."""
    kinks = np.array([-1e-9, 0, 1e-9, 1])
    return np.union1d(np.linspace(*span, _SAMPLES), kinks[(kinks > span[0]) & (kinks < span[1])])


def _margin_range(margins: np.ndarray) -> Range:
    """It holds every row, and a part of each side. It moves in steps, which is calmer."""
    left, right = float(-margins.min(initial=0)), float(margins.max(initial=0))
    left, right = max(left, right / 3, _LEAST_MARGIN), max(right, left / 3, _LEAST_MARGIN)
    return -round_up(left, ROOMY_STEPS), round_up(right, ROOMY_STEPS)


def _residual_range(residuals: np.ndarray, deviation: float) -> Range:
    """It is no narrower than the targets' standard deviation, so that the dots are seen to gather."""
    reach = round_up(max(float(np.abs(residuals).max(initial=0)), 0.99 * deviation, 1e-100), ROOMY_STEPS)
    return -reach, reach


def _loss_range(losses: np.ndarray, graphs: LossGraphs, x_range: Range) -> Range:
    """It holds every row and the floor of each graph, and a lone graph from end to end."""
    with np.errstate(all="ignore"):
        heights = np.concatenate([graph.at(_samples(x_range)) for graph in graphs.own])
    heights = heights[np.abs(heights) < _LARGEST]
    low = float(min(losses.min(initial=0), heights.min(initial=0)))
    high = max(float(losses.max(initial=0)), float(heights.max(initial=0)) if len(graphs.own) == 1 else 2)
    return -round_up(-low, ROOMY_STEPS) if low < -1e-9 else 0, round_up(max(high, 1e-100), ROOMY_STEPS)


def _with_room(span: Range) -> Range:
    room = _ROOM * (span[1] - span[0])
    return span[0] - room, span[1] + room
