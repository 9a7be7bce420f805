"""The data as a layer sees them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from playground.analysis.inspection.hidden import HiddenSpace, hidden_view
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.inspect.card import InspectCard
from playground.gui.cards.inspect.subjects import InspectedNetworkCard
from playground.gui.controls import Choice, Label, Option, row
from playground.gui.plots.axes import Range
from playground.gui.plots.legend import Legend
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import Points, shown_rows
from playground.gui.plots.ticks import round_up
from playground.gui.session.session import Session
from playground.gui.theme import mix, theme
from playground.network.halting import Halt

_MOST_POINTS = 1000


def _roomy(values: np.ndarray) -> Range:
    low, high = float(values.min()), float(values.max())
    step = round_up(max(high - low, 1e-6 * max(1, abs(high))) / 12)
    return step * np.floor(low / step - 0.4), step * np.ceil(high / step + 0.4)


class HiddenCard(InspectCard):
    def __init__(self, session: Session, network: InspectedNetworkCard) -> None:
        super().__init__(session, network)
        self.space: HiddenSpace | None = None
        self.layer, self.across, self.up = Choice("Layer"), Choice("Across"), Choice("Up")
        self.plot, self.legend = Plot("Hidden space"), Legend()
        self._points, self._grid = Points(self.plot, cached=False), self.plot.line()
        choices = row()
        for choice in (self.layer, self.across, self.up):
            choices.addWidget(choice, 1)
        self.body.addLayout(choices)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        meaning = "Each layer bends the plane, until flat cuts by the output layer can part the classes."
        self.note = Label(meaning, "caption", "muted", wrap=True)
        self.body.addWidget(self.note)
        self.layer.chosen.connect(lambda layer: session.view.edit("hidden", {"layer": layer}))
        self.across.chosen.connect(partial(session.view.edit, "hidden.across"))
        self.up.chosen.connect(partial(session.view.edit, "hidden.up"))

    def follow(self) -> None:
        self.note.setHidden(self.view.guided)
        super().follow()

    def _offer(self, sizes: tuple[int, ...]) -> tuple[int, tuple[int, int] | None]:
        """Fill the lists. Returns the layer, and its two units unless its components are shown."""
        scene, chosen = self.diagram.scene, self.view.hidden
        layer = scene.last - 1 if chosen.layer is None else min(chosen.layer, scene.last)
        size = sizes[layer]
        across = (
            chosen.across if chosen.across is not None and chosen.across < size else None if size > 2 else 0
        )
        up, units = min(chosen.up, size - 1), [Option(place, f"unit {place + 1}") for place in range(size)]
        for choice, options, value in (
            (self.layer, [Option(number, scene.layer_name(number)) for number in range(len(sizes))], layer),
            (self.across, [Option(None, "principal components")] * (size > 2) + units, across),
            (self.up, units, up),
        ):
            if options != choice.options:
                choice.set_options(options)
            choice.set_value(value)
        return layer, (across, up) if across is not None and size > 1 else None

    def job(self, snapshot: Snapshot) -> Callable[[Halt], tuple[Snapshot, HiddenSpace]]:
        dataset, sizes = snapshot.problem.dataset, snapshot.graph.sizes
        layer, units = self._offer(sizes)
        self.up.setVisible(units is not None)
        rows = shown_rows(dataset, np.arange(len(dataset.points)), _MOST_POINTS)
        # A moving picture must not flip from frame to frame, and one at rest must not depend on its past.
        before = self.space.basis if self.space and self.player.playing else None
        self.diagram.light((layer, place) for place in units or range(min(32, sizes[layer])))
        return lambda halt: (snapshot, hidden_view(snapshot, rows, layer, units, before, halt))

    def draw(self, result: tuple[Snapshot, HiddenSpace]) -> None:
        snapshot, view = result
        self.space, dataset, plot = view, snapshot.problem.dataset, self.plot
        if view.shares:
            titles = [f"component {n} ({share:.0%})" for n, share in enumerate(view.shares, 1)]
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
        self._grid.show(view.grid, plot.pen(mix(theme.colours.card, theme.colours.muted, 0.4), 1))
        notes = [
            "lines: the input grid" if len(view.grid) else "",
            "%: of the variance" if view.shares else "",
        ]
        self.legend.show_key(dataset.classes, " · ".join(filter(None, notes)))
