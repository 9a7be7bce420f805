"""Contours of the objective around the present weights, with the run's path on them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.analysis.inspection.landscape import (
    Curvature,
    Landscape,
    ObjectiveCurve,
    curvature,
    profile_of,
    survey,
)
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.card import Rows
from playground.gui.cards.inspect.card import InspectCard
from playground.gui.cards.inspect.profile import ProfilePlot
from playground.gui.cards.inspect.subjects import InspectedNetworkCard
from playground.gui.controls import (
    Choice,
    FlowLayout,
    Label,
    Option,
    Pills,
    SignButton,
    set_tooltip,
    short_number,
)
from playground.gui.measuring import line_height, width_of
from playground.gui.placer import LEFT, RIGHT, Place, Priority, Words, around, placing
from playground.gui.plots.axes import Axes
from playground.gui.plots.plot import Plot, paint_arrow
from playground.gui.plots.shading import shades
from playground.gui.session.session import Session
from playground.gui.theme import lookup_table, mix, theme
from playground.network.graph import CONSTANT_SOURCES, Graph
from playground.network.halting import Halt

_MOST_LISTED = 600
_LEVEL, _STEEP = 1e-2, 0.3
"""Of the mean slope from the lowest ground to the highest: where an arrow begins, and reaches full length."""
_SHADES = {
    (False, False): "Darker is lower.",
    (False, True): "Darker is lower; the arrow points downhill.",
    (True, False): "Brighter is lower.",
    (True, True): "Brighter is lower; the arrow points downhill.",
}
"""By whether the theme is dark, and whether there is an arrow."""
_PROJECTED = {
    False: "The path is projected onto the slice.",
    True: "The path is projected onto the slice, which holds {share:.0%} of its movement.",
}

Titles = tuple[tuple[str, ...], ...]
"""For each axis, its title and then shorter ones."""


class Surveyed(NamedTuple):
    snapshot: Snapshot
    landscape: Landscape
    curvature: Curvature
    titles: Titles
    profile: ObjectiveCurve | None


def _penalised(snapshot: Snapshot) -> bool:
    return not np.isclose(snapshot.measures.objective, snapshot.measures.loss["train"])


def _arrow_share(landscape: Landscape) -> float:
    """Of the arrow's full length. On level ground there is none."""
    finite, plane = landscape.values[np.isfinite(landscape.values)], landscape.plane
    usual = np.ptp(finite) / (plane.high[0] - plane.low[0]) if len(finite) else 0
    slope = np.hypot(*landscape.downhill)
    return slope / max(slope, _STEEP * usual) if slope > _LEVEL * usual else 0


class LandscapePlot(Plot):
    clicked = Signal(float, float)
    centred, least_height = True, 160

    def __init__(self) -> None:
        super().__init__("Loss landscape")
        self.landscape: Landscape | None = None
        self.image = self.grid_image()
        self._contours, self.path = self.line(1), self.line(2)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def axes_in(self, room: QRectF) -> Axes:
        """To one scale, so that a valley never looks like a bowl."""
        return super().axes_in(room).narrowed()

    def show_landscape(self, landscape: Landscape, titles: Titles) -> None:
        self.landscape, colours, plane = landscape, theme.colours, landscape.plane
        self.x_title, self.y_title = titles
        self.x_range, self.y_range = zip(plane.low, plane.high, strict=True)
        self.lay_out()
        table = lookup_table(mix(colours.card, colours.accent, 0.55), colours.card)
        self.image.show(shades(landscape.heights, 0, 1, table), self.x_range, self.y_range)
        self._contours.show(landscape.contours, self.pen(mix(colours.card, colours.accent, 0.7), 0.8))
        self.path.show(landscape.path, self.pen(colours.text))

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if (landscape := self.landscape) is None:
            return
        colours, start, here = (
            theme.colours,
            self.to_pixel(*landscape.path[0]),
            self.to_pixel(*landscape.here),
        )
        painter.setClipRect(self.area)
        if share := _arrow_share(landscape):
            across, up = landscape.downhill
            paint_arrow(painter, here, QPointF(across, -up), colours.warning, share)
        for centre, fill in ((start, colours.card), (here, colours.text)):
            painter.setPen(QPen(colours.text, theme.px(1.5)))
            painter.setBrush(fill)
            painter.drawEllipse(centre, 4.5 * theme.scale, 4.5 * theme.scale)
        if len(landscape.path) > 1 and self.area.contains(start):
            away = theme.px(-14 if landscape.path[1][1] < landscape.path[0][1] else 14)
            boxes = (around(start + QPointF(0, y), self.width(), line_height()) for y in (away, -away))
            places = [Place(box.intersected(self.area), at=start) for box in boxes]
            self.placer.add(Words("start", places, colours.text, priority=Priority.SPARE))
        painter.setClipping(False)
        if self.cursor_at is not None:
            ticks = landscape.plane.ticks(len(landscape.values))
            column, line = (
                np.abs(axis - at).argmin()
                for axis, at in zip(ticks, self.to_data(self.cursor_at), strict=True)
            )
            self.add_note(
                self.cursor_at,
                [f"objective {short_number(landscape.values[line, column])}", "click to start here"],
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.area.contains(event.position()):
            self.clicked.emit(*self.to_data(event.position()))


class Spectrum(QWidget):
    """The Hessian's eigenvalues in order, as bars whose lengths span six powers of ten."""

    def __init__(self) -> None:
        super().__init__()
        self.values = np.empty(0)
        self.setAccessibleName("Eigenvalues of the Hessian")
        set_tooltip(
            self,
            "The Hessian's eigenvalues, on a log scale: up where the objective curves up, down "
            "where it curves down.",
        )

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(38))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not len(self.values):
            return
        middle, colours = self.height() / 2, theme.colours
        lengths = (np.log10(np.abs(self.values) / (np.abs(self.values).max() or 1) + 1e-300) / 6 + 1).clip(
            0
        ) * middle
        with QPainter(self) as painter, placing(self, painter) as placer:
            low, high = f"eigenvalues  {short_number(self.values[0], 2)}", short_number(self.values[-1], 2)
            placer.add(Words(low, Place(across=LEFT)), Words(high, Place(across=RIGHT)))
            left = width_of(low) + theme.px(8)
            width = (self.width() - left - width_of(high) - theme.px(8)) / len(self.values)
            painter.fillRect(QRectF(left, middle, width * len(self.values), 1), colours.border)
            for place, (value, length) in enumerate(zip(self.values, lengths, strict=True)):
                bar = QRectF(
                    left + place * width,
                    middle - length * (value > 0),
                    max(1, min(width - 1, theme.px(24))),
                    length,
                )
                painter.fillRect(bar, colours.accent if value > 0 else colours.warning)


class LandscapeCard(InspectCard):
    rest = 350

    def __init__(self, session: Session, network: InspectedNetworkCard) -> None:
        super().__init__(session, network)
        self.surveyed: Surveyed | None = None
        self.mode = Pills(
            {"path": "The run's plane", "pair": "Two parameters", "line": "One"},
            {
                "path": "The plane that best holds the path so far.",
                "pair": "Any two parameters, with the others held still.",
                "line": "The objective as a curve along one parameter, with its slope.",
            },
            wraps=True,
        )
        self.pair = [Choice("Parameter across"), Choice("Parameter up")]
        self.plot, self.profile, self.spectrum = LandscapePlot(), ProfilePlot(), Spectrum()
        self.profile.hide()
        self.note, self.verdict = (
            Label(role="small", tone="muted", wrap=True),
            Label(role="caption", wrap=True),
        )
        self._listed: object = None
        for sign, name, factor in (("minus", "Zoom out", 2), ("plus", "Zoom in", 0.5)):
            button = SignButton(sign, name)  # type: ignore[arg-type]
            button.clicked.connect(lambda _=False, factor=factor: self.zoom(factor))
            self.header.addWidget(button)
        self.body.addWidget(self.mode)
        choices = FlowLayout()
        for choice in self.pair:
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            choice.chosen.connect(self._choose_pair)
            choices.addWidget(choice)
        self.body.addLayout(choices)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.profile, 1)
        for widget in (self.note, self.spectrum, self.verdict):
            self.body.addWidget(widget)
        self.bind(self.mode, "landscape.plane")
        self.plot.clicked.connect(self._start_at)
        self.profile.clicked.connect(self._start_along)

    def needs_title(self) -> bool:
        return False

    def least_rows(self) -> Rows:
        return [[], [self.mode], [self.plot.least_size()], [self.note], [self.verdict]]

    def follow(self) -> None:
        self.mode.setHidden(self.view.guided or self.view.bare)
        self.verdict.setHidden(self.view.guided)
        super().follow()

    def _shape(self) -> float:
        """The width over the height. On a stage the landscape fills its card, less the ticks and the note."""
        if not self.view.guided and not self.view.bare:
            return 1
        width, height = (
            self.width() - theme.px(60),
            self.height() - theme.px(66 if self.head.isHidden() else 92),
        )
        return min(max(width / max(1, height), 0.7), 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.view.staged:
            self.refresh()

    def zoom(self, factor: float) -> None:
        self.session.view.edit("landscape.reach", min(max(self.view.landscape.reach * factor, 1 / 16), 64))

    def _choose_pair(self) -> None:
        self.session.view.edit("landscape.pair", [choice.value() for choice in self.pair])

    def _option(self, graph: Graph, parameter: int) -> Option:
        scene = self.diagram.scene
        a, i, b, j = graph.addresses(graph.parameter_links.take(np.array([parameter])))[0].tolist()
        source = CONSTANT_SOURCES[a].capitalize() if a < 0 else scene.unit_name((a, i))
        return Option(parameter, f"{source} → {scene.unit_name((b, j))}")

    def _list(self, graph: Graph, chosen: list[int]) -> None:
        if (listed := (graph, chosen, self.diagram.scene.input_labels)) == self._listed:
            return
        self._listed = listed
        options = [
            self._option(graph, n) for n in sorted({*range(min(graph.parameters, _MOST_LISTED)), *chosen})
        ]
        for choice, parameter in zip(self.pair, chosen, strict=True):
            choice.set_options(options)
            choice.set_value(parameter)

    def job(self, snapshot: Snapshot) -> Callable[[Halt], Surveyed] | None:
        graph, chosen = self.diagram.scene.graph, self.view.landscape
        by_pair, in_line = chosen.plane != "path", chosen.plane == "line"
        self.plot.setVisible(graph.parameters > 1 and not in_line)
        self.profile.setVisible(graph.parameters > 1 and in_line)
        if graph.parameters < 2:
            self.note.setText("A landscape needs two parameters. Link an input to the output.")
            self.verdict.clear()
            self.spectrum.hide()
            return None
        first, second = (min(parameter, graph.parameters - 1) for parameter in chosen.pair)
        self._list(graph, [first, (first + 1) % graph.parameters if first == second else second])
        for choice, used in zip(self.pair, (by_pair, by_pair and not in_line), strict=True):
            choice.setVisible(used and not (self.view.guided or self.view.bare))
        pair = (self.pair[0].value(), self.pair[1].value()) if by_pair else None
        titles: Titles = (("main direction", "main"), ("second direction", "second"))
        if pair:
            names = (choice.currentText() for choice in self.pair)
            titles = tuple((f"weight {name}", name, f"weight {n}") for n, name in enumerate(names, 1))
        links = graph.addresses(graph.parameter_links.take(np.array(pair or (), int)))
        self.diagram.light(links=(tuple(link) for link in links.tolist() if link[0] >= 0))
        shape = 1 if in_line else self._shape()

        def work(halt: Halt) -> Surveyed:
            landscape = survey(snapshot, pair, chosen.reach, halt, chosen.frame if pair else None, shape)
            profile = profile_of(snapshot, landscape, halt) if in_line else None
            return Surveyed(snapshot, landscape, curvature(snapshot, halt), titles, profile)

        return work

    def draw(self, result: Surveyed) -> None:
        self.surveyed, (snapshot, landscape, bends, titles, profile) = result, result
        self.plot.show_landscape(landscape, titles)
        count, rows = snapshot.graph.parameters, len(snapshot.setup.rows)
        notes = [
            f"A 2-D slice of {count:,} dimensions, through the present weights.",
            _SHADES[theme.dark, bool(_arrow_share(landscape))],
        ]
        if len(landscape.path) > 1:
            notes.append(_PROJECTED[landscape.held is not None].format(share=landscape.held))
        if self.view.bare:
            notes = [f"A slice of {count:,} dimensions.", notes[1]]
        if profile:
            self.profile.show_profile(profile, titles[0], "objective" if _penalised(snapshot) else "loss")
            notes = ["The other parameters are held still. The dashed line is the slope."]
        if snapshot.state.experiment.ensemble.name != "single":
            notes.append("It is that of the diagram's network alone, and not of the ensemble.")
        if landscape.rows < rows:
            notes.append(f"From {landscape.rows:,} of the {rows:,} rows.")
        self.note.setText(" ".join(notes))
        self.spectrum.values = bends.eigenvalues
        self.spectrum.setVisible(len(bends.eigenvalues) > 0 and not self.view.hides("eigenvalues"))
        self.spectrum.update()
        self.verdict.setText(bends.verdict)

    def _start_along(self, x: float) -> None:
        if self.surveyed:
            self._start_at(x, self.surveyed.landscape.here[1])

    def _start_at(self, x: float, y: float) -> None:
        if self.surveyed:
            parameters = self.surveyed.landscape.parameters_at(x, y)
            self.player.document.set_parameters(
                "Moved on the landscape", self.surveyed.snapshot.graph, parameters
            )
