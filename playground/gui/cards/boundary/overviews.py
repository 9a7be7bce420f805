"""In place of a slice: all the inputs on two principal components, or ranked by how much they matter."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFontMetricsF, QHideEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.analysis.inspection.inputs import Components, Importance, components, importance
from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset
from playground.gui.controls import Label, column, short_number
from playground.gui.plots.axes import Axes
from playground.gui.plots.legend import Legend
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import Points, shown_rows
from playground.gui.plots.shading import value_table
from playground.gui.plots.ticks import shortened
from playground.gui.session.delay import Delay
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.session import Session
from playground.gui.theme import faded, theme

_REST = 400
"""Milliseconds between rankings while the run plays, which leaves the processor to the training."""


class _ToScale(Plot):
    def axes_in(self, room: QRectF) -> Axes:
        return super().axes_in(room).widened()


class ComponentsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, BackgroundJob(self)
        self._asked: Dataset | None = None
        self.shown: tuple[Dataset, Components] | None = None
        self.plot, self.legend = _ToScale("Principal components"), Legend()
        self._points, self._rings = Points(self.plot), Points(self.plot, cached=False)
        layout = column(self, 6)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.legend)
        self._job.done.connect(self._take)
        theme.changed.connect(self._draw)

    def follow(self) -> None:
        dataset = self._session.document.dataset
        if dataset is not self._asked:
            self._asked, rows = dataset, shown_rows(dataset, np.arange(len(dataset.points)))
            self._job.ask(lambda halt: (dataset, components(dataset, rows)))
        self._draw()

    def follow_run(self, snapshot: Snapshot) -> None:
        if self.shown is None:
            return
        (dataset, found), guesses = self.shown, snapshot.guesses
        wrong = np.zeros(len(found.rows), bool)
        if (
            guesses is not None
            and self._session.view.value.boundary.rings
            and len(guesses.classes) == len(dataset.points)
        ):
            wrong = guesses.classes[found.rows] != dataset.targets[found.rows]
        self._rings.ring(found.places[wrong & self._drawn(dataset, found)], len(found.rows))

    def _take(self, result: tuple[Dataset, Components]) -> None:
        self.shown = result
        self._draw()

    def _drawn(self, dataset: Dataset, found: Components) -> np.ndarray:
        return np.isin(found.rows, dataset.train) | self._session.view.value.boundary.held_out

    def _draw(self) -> None:
        if self.shown is None:
            return
        (dataset, found), plot = self.shown, self.plot
        plot.x_title, plot.y_title = (
            f"component {number} ({share:.0%})" for number, share in enumerate(found.shares, 1)
        )
        low, high = found.places.min(axis=0), found.places.max(axis=0)
        room = np.maximum(0.06 * (high - low), 0.1)
        plot.x_range, plot.y_range = zip((low - room).tolist(), (high + room).tolist(), strict=True)
        plot.lay_out()
        drawn = self._drawn(dataset, found)
        rows, places = found.rows[drawn], found.places[drawn]
        held_out, scale = ~np.isin(rows, dataset.train), None
        if dataset.classes:
            self._points.show(places, held_out, classes=dataset.targets[rows])
        else:
            values = dataset.targets[:, min(self._session.framer.target, len(dataset.target_names) - 1)]
            self._points.show(places, held_out, shares=(values[rows] - values.min()) / (np.ptp(values) or 1))
            scale = (short_number(values.min()), value_table(), short_number(values.max()))
        notes = (
            f"{way}: mostly {', '.join(names)}"
            for way, names in zip(("across", "up"), found.leading, strict=True)
        )
        self.legend.show_key(dataset.classes, " · ".join([*notes, "%: of the variance"]), scale)
        if snapshot := self._session.player.snapshot:
            self.follow_run(snapshot)


class _Bars(Plot):
    """The longest first, and as many as there is room to name."""

    def __init__(self) -> None:
        super().__init__("Which inputs matter")
        self.names: list[str] = []
        self.rises = np.empty((0, 1))

    def rank(self, names: tuple[str, ...], rises: np.ndarray) -> None:
        order = np.argsort(-rises.mean(axis=1), kind="stable")
        self.names, self.rises = [names[place] for place in order], rises[order]
        self._fit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "rises" in vars(self):  # pyqtgraph resizes itself while it is being made.
            self._fit()

    def _fit(self) -> None:
        metrics = QFontMetricsF(theme.font("small"))
        count = min(len(self.names), max(1, int((self.height() / metrics.height() - 3) / 1.15)))
        if not count:
            return
        letters = max(8, int(0.36 * self.width() / metrics.averageCharWidth()))
        self.named_y = [
            (-float(place), shortened(name, letters)) for place, name in enumerate(self.names[:count])
        ]
        self.y_title = f"the top {count} of {len(self.names):,}" * (count < len(self.names))
        low, high = min(0.0, self.rises[:count].min()), max(0.0, self.rises[:count].max())
        room = 0.05 * (high - low) or 1.0
        self.x_range, self.y_range = (low - room * (low < 0), high + room), (0.5 - count, 0.5)
        self.lay_out()

    def paint_over(self, painter: QPainter) -> None:
        colours, count = theme.colours, len(self.named_y or ())
        half = min(0.36 * self.area.height() / max(1, count), theme.px(14))
        for place, rises in enumerate(self.rises[:count]):
            start, end = self.to_pixel(0, -place), self.to_pixel(rises.mean(), -place)
            bar = QRectF(start.x(), start.y() - half, end.x() - start.x(), 2 * half)
            painter.fillRect(bar.normalized(), faded(colours.accent, 0.6))
            painter.setPen(QPen(colours.text, theme.px(1)))
            painter.drawLine(QLineF(self.to_pixel(rises.min(), -place), self.to_pixel(rises.max(), -place)))
        painter.setPen(QPen(colours.muted, theme.px(1)))
        painter.drawLine(QLineF(self.to_pixel(0, self.y_range[0]), self.to_pixel(0, self.y_range[1])))
        super().paint_over(painter)
        if self.cursor_at is not None and 0 <= (place := round(-self.to_data(self.cursor_at)[1])) < count:
            self.paint_note(
                painter, self.cursor_at, [self.names[place], short_number(self.rises[place].mean())]
            )


class ImportancePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._player, self._job, self._delay = session.player, BackgroundJob(self), Delay(self, self.follow)
        self.plot, self.note = _Bars(), Label("", "small", "muted", wrap=True)
        layout = column(self, 6)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.note)
        self._job.done.connect(self._draw)

    def follow(self) -> None:
        self._delay.stop()
        if snapshot := self._player.snapshot:
            rank = partial(importance, snapshot.fit, snapshot.problem.dataset)
            self._job.ask(lambda halt: (snapshot.problem.dataset, rank(halt)))

    def follow_run(self, snapshot: Snapshot) -> None:
        if not self._player.playing:
            self.follow()
        elif not (self._delay.isActive() or self._job.busy):
            self._delay.start(_REST)

    def hideEvent(self, event: QHideEvent) -> None:
        self._delay.stop()
        self._job.cancel()

    def _draw(self, result: tuple[Dataset, Importance]) -> None:
        dataset, found = result
        self.plot.x_title = "rise in % error" if dataset.classes else "rise in RMSE"
        self.plot.rank(dataset.input_names, found.rises * (100 if dataset.classes else 1))
        self.note.setText(
            f"When one input is shuffled among {len(found.rows):,} {found.role} rows. "
            f"Lines span {found.rises.shape[1]} shuffles."
        )
