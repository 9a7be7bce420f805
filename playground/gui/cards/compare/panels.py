"""Fits side by side, each over its data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from playground.analysis.snapshot import Guesses, Picture
from playground.data.dataset import Dataset
from playground.gui.cards.boundary.confusion import Confusion
from playground.gui.controls import ElidingLabel, Label, Pill, SignButton, column, row, short_number
from playground.gui.plots.plane import PlanePlot, Shading
from playground.gui.session.player import Player
from playground.gui.theme import theme
from playground.studies.study import Entry
from playground.training.scoring import judged_rows

SWATCH = "●"


def error_text(error: float, dataset: Dataset) -> str:
    return f"{error:.1%}" if dataset.classes and np.isfinite(error) else short_number(error)


def error_name(dataset: Dataset) -> str:
    return f"{judged_rows(dataset)[0]} {'error' if dataset.classes else 'RMSE'}"


class Showing(NamedTuple):
    entry: Entry
    shading: Shading = "probability"
    lines: bool = True
    """Whether the members of an ensemble are drawn."""
    series: int | None = None
    """The number of its curve's colour."""
    caption: str | None = None
    """In place of its error."""
    removable: bool = False


class Panel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.swatch, self.name = Label(SWATCH, "strong"), ElidingLabel("", "strong")
        self.score = ElidingLabel("", "caption", "muted")
        self.open, self.remove = Pill("Open", "Open it in Train.", "quiet"), SignButton("cross", "Unpin")
        self.open.setProperty("compact", True)
        self.plot, self.confusion = PlanePlot(), Confusion()
        self.plot.least_for_axes = 230
        self.plot.shows_held_out = False
        layout, head = column(self, 0), row(spacing=4)
        head.addWidget(self.swatch)
        head.addWidget(self.name, 1)
        head.addWidget(self.open)
        head.addWidget(self.remove)
        layout.addLayout(head)
        layout.addWidget(self.score)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.confusion, 1)
        layout.addStretch()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._style = ""

    def show_entry(self, showing: Showing, target: int, bare: bool) -> None:
        entry, picture = showing.entry, showing.entry.picture
        self.name.setText(entry.label)
        self.name.setMinimumHeight(self.open.sizeHint().height())
        self.plot.setAccessibleName(entry.label)
        error = error_text(entry.figures.get("error", np.nan), entry.dataset)
        caption = "diverged" if entry.figures.get("diverged") else f"{error_name(entry.dataset)} {error}"
        self.score.setText(caption if showing.caption is None else showing.caption)
        self.swatch.setVisible(showing.series is not None)
        if (style := f"color: {theme.series_colour(showing.series or 0).name()}") != self._style:
            self._style = style
            self.swatch.setStyleSheet(style)
        self.open.setVisible(entry.experiment is not None and not bare)
        self.remove.setVisible(showing.removable)
        self.plot.setVisible(isinstance(picture, Picture))
        self.confusion.setVisible(isinstance(picture, Guesses))
        if isinstance(picture, Guesses):
            self.confusion.show_counts(picture.confusion, entry.dataset.classes, picture.role)
        elif picture:
            self.plot.shading = showing.shading
            self.plot.follow(entry.dataset, picture.plane, target)
            self.plot.set_picture(picture if showing.lines else replace(picture, others=picture.others[:0]))


class Panels(QWidget):
    """In as many columns as leave the plots largest."""

    opened = Signal(object)
    removed = Signal(int)

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self.bare = player, False
        self.panels: list[Panel] = []
        self._shown: Sequence[Showing] = ()
        self._grid, self._shape = QGridLayout(self), (0, 0)
        theme.space(self._grid, 12)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        theme.changed.connect(self._redraw)

    def show_entries(self, shown: Sequence[Showing]) -> None:
        self._shown = shown
        while len(self.panels) < len(shown):
            self._add_panel(len(self.panels))
        self._arrange()
        for panel, showing in zip(self.panels, shown, strict=False):
            panel.show_entry(showing, self._player.framing.target, self.bare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _redraw(self) -> None:
        self.show_entries(self._shown)

    def _add_panel(self, place: int) -> None:
        self.panels.append(panel := Panel())
        panel.open.clicked.connect(lambda: self.opened.emit(self._shown[place].entry))
        panel.remove.clicked.connect(lambda: self.removed.emit(place))

    def _arrange(self) -> None:
        count = len(self._shown)

        def side(columns: int) -> float:
            return min(self.width() / columns, self.height() / -(-count // columns) - theme.px(20))

        columns = max(range(1, count + 1), key=side, default=1)
        if (count, columns) != self._shape:
            self._shape = (count, columns)
            for place, panel in enumerate(self.panels):
                self._grid.removeWidget(panel)
                if place < count:
                    self._grid.addWidget(panel, *divmod(place, columns))
                panel.setVisible(place < count)
        for panel in self.panels[:count]:  # So that a plot stays close under its name.
            panel.plot.setMaximumHeight(round(1.25 * self.width() / columns))
