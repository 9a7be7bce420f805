"""The data as a layer sees them."""

from collections.abc import Callable

import numpy as np

from playground.analysis.inspection.hidden import HiddenView, hidden_view
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.diagram import Diagram
from playground.gui.cards.inspect.card import InspectCard
from playground.gui.controls import Choice, Label, Option, row
from playground.gui.plots.legend import Legend
from playground.gui.plots.plot import Plot, Range
from playground.gui.plots.points import Points, shown_rows
from playground.gui.plots.ticks import round_up
from playground.gui.session.player import Player
from playground.gui.theme import mix, theme
from playground.network.halting import Halt

_MOST_POINTS = 1000
_COMPONENTS = -1
_LAST_HIDDEN = -1


def _roomy(values: np.ndarray) -> Range:
    low, high = float(values.min()), float(values.max())
    step = round_up(max(high - low, 1e-6 * max(1, abs(high))) / 12)
    return step * np.floor(low / step - 0.4), step * np.ceil(high / step + 0.4)


class HiddenCard(InspectCard):
    def __init__(self, player: Player, diagram: Diagram) -> None:
        super().__init__("Hidden space", "hidden", player, diagram)
        self.view: HiddenView | None = None
        self.layer, self.across, self.up = Choice("Layer"), Choice("Across"), Choice("Up")
        self.plot, self.legend = Plot("Hidden space"), Legend()
        self._points, self._grid = Points(self.plot, cached=False), self.plot.line()
        self._sizes: tuple[int, ...] = ()
        """Of the layers that are listed."""
        self._wanted: int | None = None
        choices = row()
        for choice in (self.layer, self.across, self.up):
            choices.addWidget(choice, 1)
        self.body.addLayout(choices)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        meaning = "Each layer bends the plane, until flat cuts by the output layer can part the classes."
        self.note = Label(meaning, "caption", "muted", wrap=True)
        self.body.addWidget(self.note)
        self.layer.chosen.connect(self._choose_layer)
        self.across.chosen.connect(self.refresh)
        self.up.chosen.connect(self.refresh)

    def show_layer(self, layer: int | None) -> None:
        """None is the last hidden layer."""
        self._wanted = _LAST_HIDDEN if layer is None else layer
        self.refresh()

    def _choose_layer(self) -> None:
        self._wanted = None
        self._list_units()
        self.refresh()

    def _list_units(self) -> None:
        size = self._sizes[self.layer.value()]
        units = [Option(place, f"unit {place + 1}") for place in range(size)]
        self.across.set_options([Option(_COMPONENTS, "principal components")] * (size > 2) + units)
        self.up.set_options(units)
        self.up.set_value(min(1, size - 1))

    def job(self, snapshot: Snapshot) -> Callable[[Halt], tuple[Snapshot, HiddenView]]:
        scene, dataset = self.diagram.scene, snapshot.problem.dataset
        if snapshot.graph.sizes != self._sizes or self._wanted is not None:
            wanted = self._wanted
            if wanted is None:
                wanted = self.layer.value() if len(snapshot.graph.sizes) == len(self._sizes) else _LAST_HIDDEN
            self._sizes, self._wanted = snapshot.graph.sizes, None
            self.layer.set_options(Option(layer, scene.layer_name(layer)) for layer in range(scene.last + 1))
            self.layer.set_value(scene.last - 1 if wanted == _LAST_HIDDEN else min(wanted, scene.last))
            self._list_units()
        layer = self.layer.value()
        chosen = self.across.value() != _COMPONENTS and self._sizes[layer] > 1
        units = (self.across.value(), self.up.value()) if chosen else None
        self.up.setVisible(chosen)
        rows, before = (
            shown_rows(dataset, np.arange(len(dataset.points)), _MOST_POINTS),
            self.view.basis if self.view else None,
        )
        self.diagram.light((layer, place) for place in units or range(min(32, self._sizes[layer])))
        return lambda halt: (snapshot, hidden_view(snapshot, rows, layer, units, before, halt))

    def draw(self, result: tuple[Snapshot, HiddenView]) -> None:
        snapshot, view = result
        self.view, dataset, plot = view, snapshot.problem.dataset, self.plot
        if view.shares:
            titles = [
                f"component {n} ({share:.0%} of the variance)" for n, share in enumerate(view.shares, 1)
            ]
        else:
            titles = [self.across.currentText(), "its sum" if self.up.isHidden() else self.up.currentText()]
        plot.x_title, plot.y_title = titles
        plot.x_range, plot.y_range = _roomy(view.points[:, 0]), _roomy(view.points[:, 1])
        plot.lay_out()
        held_out, targets = ~np.isin(view.rows, dataset.train), dataset.targets[view.rows]
        if dataset.classes:
            self._points.show(view.points, held_out, classes=targets)
        else:
            self._points.show(
                view.points,
                held_out,
                shares=(targets[:, 0] - targets[:, 0].min()) / (np.ptp(targets[:, 0]) or 1),
            )
        near = [
            axis.clip(low - 20 * (high - low), high + 20 * (high - low))
            for axis, (low, high) in zip(view.grid.T, (plot.x_range, plot.y_range), strict=True)
        ]
        plot.set_line(
            self._grid, near[0], near[1], plot.pen(mix(theme.colours.card, theme.colours.muted, 0.4), 1)
        )
        self.legend.show_key(dataset.classes, "lines: the input grid" if len(view.grid) else "")
