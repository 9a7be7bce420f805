"""Arranges the Inspect workspace."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from playground.data.dataset import Dataset
from playground.data.sources.handwriting import Hand
from playground.gui.cards.curves import Axis, LossCard
from playground.gui.cards.diagram import Diagram
from playground.gui.cards.digits.tiles import Tile, Tiles
from playground.gui.cards.inspect.backpropagation import BackpropagationCard
from playground.gui.cards.inspect.hidden import HiddenCard
from playground.gui.cards.inspect.landscape import LandscapeCard
from playground.gui.cards.inspect.unit import UnitCard
from playground.gui.controls import Card, Pills, column
from playground.gui.plots.plane import PlanePlot
from playground.gui.plots.shading import shades
from playground.gui.session.player import Player
from playground.gui.theme import lookup_table, theme
from playground.gui.workspaces.stage import Split

_MOST_IMAGES = 60
_VIEWS = {
    "backpropagation": "Backpropagation",
    "unit": "One unit",
    "hidden": "Hidden space",
    "landscape": "Landscape",
}


class PickingPlot(PlanePlot):
    picked = Signal(int)
    row: int | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.dataset and (row := self.row_at(*self.to_data(event.position()), reach=30)) is not None:
            self.picked.emit(row)

    def read_out(self, x: float, y: float) -> list[str]:
        return []

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if self.dataset and self.row is not None and self.row < len(self.dataset.points):
            centre: QPointF = self.to_pixel(*self.places(np.array([self.row]))[0])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, width in ((theme.colours.card, 5), (theme.colours.text, 2.2)):
                painter.setPen(QPen(colour, width * theme.scale))
                painter.drawEllipse(centre, 8 * theme.scale, 8 * theme.scale)


class InspectWorkspace(Split):
    def __init__(self, player: Player) -> None:
        self._player = player
        self._dataset: Dataset | None = None
        self.diagram, self.plot = Diagram(player.document), PickingPlot("Data")
        self.network, self.data = Card("Network"), Card("Data", "boundary")
        self.network.body.addWidget(self.diagram)
        self.network.set_subtitle("click a unit or a link")
        self.data.body.addWidget(self.plot)
        self.images = Tiles("Training images", 34)
        self.data.body.addWidget(self.images)
        self.images.hide()
        self._image_rows: list[int] = []
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.loss = LossCard(player, Axis())
        self.backpropagation, self.unit = (
            BackpropagationCard(player, self.diagram),
            UnitCard(player, self.diagram),
        )
        self.hidden, self.landscape = HiddenCard(player, self.diagram), LandscapeCard(player, self.diagram)
        self.tabs, self._pages, right = Pills(_VIEWS), QStackedLayout(), QWidget()
        layout = column(right, 6)
        layout.addWidget(self.tabs)
        layout.addLayout(self._pages, 1)  # First, or the first page would flash up as a window of its own.
        for name in _VIEWS:
            self._pages.addWidget(getattr(self, name))
        left = Split.down((self.network, 56), (Split.across((self.data, 1), (self.loss, 1)), 44))
        super().__init__(False, (left, 53), (right, 47))
        player.shown.connect(self._follow)
        self.tabs.chosen.connect(self.show_view)
        self.plot.picked.connect(self._pick)
        self.images.chosen.connect(lambda place: self._pick(self._image_rows[place]))
        self.backpropagation.row_changed.connect(self._mark_row)

    def set_bare(self, bare: bool) -> None:
        if bare != self.network.subtitle.isHidden():
            self.set_shares(*((44, 56) if bare else (53, 47)))
            for hint in (self.network.subtitle, self.data.subtitle, self.tabs, self.backpropagation.another):
                hint.setHidden(bare)
            self.landscape.set_bare(bare)
            self.hidden.note.setHidden(bare)

    def show_view(self, name: str) -> None:
        self.tabs.set_value(name)
        for view in _VIEWS:  # Only the view that is shown may ask for room.
            policy = QSizePolicy.Policy.Preferred if view == name else QSizePolicy.Policy.Ignored
            getattr(self, view).setSizePolicy(policy, policy)
        self.diagram.light()
        self._pages.setCurrentWidget(getattr(self, name))
        self._mark_row()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()
        self._mark_row()

    def _pick(self, row: int) -> None:
        self.show_view("backpropagation")
        self.backpropagation.choose(row)

    def _mark_row(self) -> None:
        self.plot.row = self.backpropagation.row if self.tabs.value() == "backpropagation" else None
        self.plot.refresh()
        dataset, row = self._player.document.dataset, self.backpropagation.row
        self.data.set_subtitle("click an image" if dataset.image else "click a point")
        self.images.setVisible(bool(dataset.image))
        if dataset.image and self.isVisible():
            rows = self._image_rows = dataset.train[:_MOST_IMAGES].tolist()
            hand = Hand.of(dataset)
            table = lookup_table(theme.colours.card, theme.colours.text)
            pixels = shades(dataset.points[rows].reshape(-1, *dataset.image), hand.paper, hand.ink, table)
            self.images.show_tiles(list(map(Tile, pixels)), rows.index(row) if row in rows else None)
            if row is not None and row < len(dataset.points):
                self._player.frame(probe=tuple(dataset.points[row].tolist()))

    def _follow(self) -> None:
        snapshot = self._player.snapshot
        if snapshot is None or not self.isVisible():
            return
        self.diagram.show_snapshot(snapshot)
        if snapshot.problem.dataset is not self._dataset:
            self._dataset = snapshot.problem.dataset
            self._mark_row()
        getattr(self, self.tabs.value()).follow()
        self.plot.setVisible(snapshot.picture is not None)
        if snapshot.picture:
            self.plot.follow(snapshot.problem.dataset, snapshot.picture.plane, self._player.framing.target)
            self.plot.set_picture(snapshot.picture)
