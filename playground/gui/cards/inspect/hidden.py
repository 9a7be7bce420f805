"""The data as a layer sees them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from playground.analysis.inspection.hidden import (
    Directions,
    HiddenSpace,
    cut_picture,
    faces_cut,
    hidden_view,
    reads_differences,
)
from playground.analysis.shown import shown_rows
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.card import Rows
from playground.gui.cards.inspect.card import InspectCard
from playground.gui.cards.inspect.subjects import InspectedNetworkCard
from playground.gui.controls import Choice, Label, Option, row, set_tooltip
from playground.gui.controls.numbers import Track
from playground.gui.measuring import text_size
from playground.gui.plots.axes import Range
from playground.gui.plots.legend import Legend
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import Points
from playground.gui.plots.shading import class_shades
from playground.gui.plots.ticks import round_up
from playground.gui.session.session import Session
from playground.gui.theme import mix, theme
from playground.network.halting import Halt

_MOST_POINTS = 1000
_STAGES = 20
"""Of the slider, from one layer to the next."""


def _roomy(values: np.ndarray) -> Range:
    low, high = float(values.min()), float(values.max())
    step = round_up(max(high - low, 1e-6 * max(1, abs(high))) / 12)
    return step * np.floor(low / step - 0.4), step * np.ceil(high / step + 0.4)


class HiddenCard(InspectCard):
    def __init__(self, session: Session, network: InspectedNetworkCard) -> None:
        super().__init__(session, network)
        self.space: HiddenSpace | None = None
        self.layer, self.across, self.up = (Choice(name, narrow=True) for name in ("Layer", "Across", "Up"))
        self.plot, self.legend = Plot("Hidden space"), Legend()
        self._points, self._grid = Points(self.plot, cached=False), self.plot.line()
        self._shading, self.cut, self.journey = self.plot.grid_image(), self.plot.line(10), Track()
        self.journey.setAccessibleName("From layer to layer")
        set_tooltip(self.journey, "Drag to move from one layer's picture to the next.")
        self._choices = QWidget()
        choices = row(self._choices)
        for choice in (self.layer, self.across, self.up):
            choices.addWidget(choice, 1)
        self.body.addWidget(self._choices)
        self._travel_row = travel = row()
        travel.addWidget(Label("inputs", "caption", "muted"))
        travel.addWidget(self.journey, 1)
        travel.addWidget(Label("outputs", "caption", "muted"))
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.body.addLayout(travel)
        meaning = "Each layer bends the plane, until flat cuts by the output layer can part the classes."
        self.note = Label(meaning, "caption", "muted", wrap=True)
        self.body.addWidget(self.note)
        self.layer.chosen.connect(lambda layer: session.view.edit("hidden", {"layer": layer}))
        self.journey.valueChanged.connect(self._travel)
        self.across.chosen.connect(partial(session.view.edit, "hidden.across"))
        self.up.chosen.connect(partial(session.view.edit, "hidden.up"))

    def needs_title(self) -> bool:
        return False

    def least_rows(self) -> Rows:
        choices: list[QWidget | QSize] = [
            text_size(text) for text in ("Output layer", "principal components", "unit 88")
        ]
        return [
            [],
            [] if self.view.bare else choices,
            [self.journey],
            [self.plot],
            [self.legend],
            [self.note],
        ]

    def follow(self) -> None:
        self.note.setHidden(self.view.guided)
        self._choices.setHidden(self.view.bare)
        # With the stage to itself, the key has room beside the slider, which leaves the plot more height.
        is_beside = self.view.bare and len(self.view.staged_names) == 1
        place = self._travel_row if is_beside else self.body
        if place.indexOf(self.legend) < 0:
            place.insertWidget(0 if is_beside else 2, self.legend, 3 * is_beside)
        super().follow()

    def _travel(self, stage: int) -> None:
        layer, onward = divmod(stage, _STAGES)
        self.session.view.edit_all({"hidden.layer": layer, "hidden.onward": onward / _STAGES})

    def _directions(self, snapshot: Snapshot, layer: int) -> Directions:
        chosen, size = self.view.hidden, snapshot.graph.sizes[layer]
        across = chosen.across if isinstance(chosen.across, int) and chosen.across < size else None
        if size > 1 and (across is not None or size == 2):
            return across or 0, min(chosen.up, size - 1)
        return "cut" if chosen.across is None and faces_cut(snapshot, layer) else "components"

    def _offer(self, snapshot: Snapshot, layer: int, directions: Directions, onward: float) -> None:
        scene, size = self.diagram.scene, snapshot.graph.sizes[layer]
        units = [
            Option(place, snapshot.graph.name_of((layer, place)) or f"unit {place + 1}")
            for place in range(size)
        ]
        overviews = [Option(None, "across the cut")] * faces_cut(snapshot, layer)
        overviews += [Option("components", "principal components")] * (size > 2)
        across, up = directions if isinstance(directions, tuple) else (0 if size == 1 else directions, 0)
        for choice, options, value in (
            (
                self.layer,
                [Option(number, scene.layer_name(number)) for number in range(scene.last + 1)],
                layer,
            ),
            (self.across, overviews + units, None if across == "cut" else across),
            (self.up, units, up),
        ):
            if options != choice.options:
                choice.set_options(options)
            choice.set_value(value)
        self.up.setVisible(isinstance(directions, tuple))
        self.journey.blockSignals(True)
        self.journey.setRange(0, _STAGES * scene.last)
        self.journey.setValue(round(_STAGES * (layer + onward)))
        self.journey.blockSignals(False)

    def job(self, snapshot: Snapshot) -> Callable[[Halt], tuple[Snapshot, HiddenSpace, str]]:
        dataset, sizes, chosen = snapshot.problem.dataset, snapshot.graph.sizes, self.view.hidden
        layer = len(sizes) - 2 if chosen.layer is None else min(chosen.layer, len(sizes) - 1)
        onward = chosen.onward if layer < len(sizes) - 1 else 0
        own, next_ones = (self._directions(snapshot, each) for each in (layer, layer + bool(onward)))
        self._offer(snapshot, layer, own, onward)
        rows = shown_rows(dataset, np.arange(len(dataset.points)), _MOST_POINTS)
        # A moving picture must not flip from frame to frame, and one at rest must not depend on its past.
        before = self.space.basis if self.space and self.player.playing else None
        lit = own if isinstance(own, tuple) else range(min(32, sizes[layer]))
        self.diagram.light((layer, place) for place in lit)
        names = [self.diagram.scene.layer_name(each).lower() for each in (layer, layer + 1)]
        between = f"{onward:.0%} of the way from {names[0]} to {names[1]}" if onward else ""

        def look(halt: Halt) -> tuple[Snapshot, HiddenSpace, str]:
            space = hidden_view(snapshot, rows, layer, own, before, halt)
            if onward:
                space = space.toward(hidden_view(snapshot, rows, layer + 1, next_ones, None, halt), onward)
            return snapshot, space, between

        return look

    def draw(self, result: tuple[Snapshot, HiddenSpace, str]) -> None:
        snapshot, view, between = result
        self.space, dataset, plot = view, snapshot.problem.dataset, self.plot
        plot.named_x = plot.named_y = [(0.0, "")] if between else None
        if between:
            titles = [between, ""]
        elif view.shares:
            titles = [f"component {n} ({share:.0%})" for n, share in enumerate(view.shares, 1)]
        elif self.across.value() is None:
            two = snapshot.graph.outputs - reads_differences(snapshot) == 2
            titles = [
                "what the output layer reads",
                "its second direction" if two else "the widest other way",
            ]
        else:
            titles = [self.across.currentText(), "its sum" if self.up.isHidden() else self.up.currentText()]
        plot.x_title, plot.y_title = titles
        plot.x_range, plot.y_range = _roomy(view.points[:, 0]), _roomy(view.points[:, 1])
        plot.lay_out()
        self._shading.clear()
        cut = np.empty((0, 2))
        if view.output is not None:
            picture = cut_picture(snapshot, view.output, *zip(plot.x_range, plot.y_range, strict=True))
            self._shading.show(class_shades(picture.predictions), plot.x_range, plot.y_range)
            cut = picture.boundary
        self.cut.show(cut, plot.pen(theme.colours.text))
        held_out, targets = ~np.isin(view.rows, dataset.train), dataset.targets[view.rows]
        if dataset.classes:
            self._points.show(view.points, held_out, classes=targets)
        else:
            self._points.show(
                view.points,
                held_out,
                shares=(targets[:, 0] - targets[:, 0].min()) / (np.ptp(targets[:, 0]) or 1),
            )
        self._grid.show(view.grid, plot.pen(mix(theme.colours.card, theme.colours.muted, 0.4), 1))
        notes = [
            "thin: the input grid" if len(view.grid) else "",
            "thick: the output's cut" if len(cut) else "",
            "%: of the variance" if view.shares else "",
        ]
        self.legend.show_key(dataset.classes, " · ".join(filter(None, notes)))
