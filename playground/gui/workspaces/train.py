"""Arranges the Train workspace."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from playground.gui.cards.boundary.card import BoundaryCard
from playground.gui.cards.curves import Axis, GradientCard, LossCard
from playground.gui.cards.diagram import NetworkCard
from playground.gui.cards.digits.card import DigitsCard
from playground.gui.session.player import Player
from playground.gui.workspaces.stage import Split


class TrainWorkspace(Split):
    def __init__(self, player: Player) -> None:
        self.network, self.boundary = NetworkCard(player.document), BoundaryCard(player)
        self.axis = Axis()
        self.loss, self.gradients = LossCard(player, self.axis), GradientCard(player, self.axis)
        curves = Split.across((self.loss, 1), (self.gradients, 1))
        self.digits: DigitsCard | None = None
        self._player, fit = player, QWidget()
        self._fits = QStackedLayout(fit)
        self._fits.addWidget(self.boundary)
        super().__init__(False, (Split.down((self.network, 68), (curves, 32)), 57), (fit, 43))
        player.shown.connect(self.network.show_snapshot)
        player.document.changed.connect(self._follow)
        self._follow()

    def set_plain(self, bare: bool) -> None:
        """Leave out the small controls that an audience does not need."""
        if bare != self.network.hint.isHidden():
            self.set_shares(*((50, 50) if bare else (57, 43)))
            network = self.network
            for control in (
                network.measure,
                network.clear,
                network.hint,
                network.zoom_in,
                network.zoom_out,
                network.fit,
            ):
                control.setHidden(bare)

    def show_verdict(self, shown: bool) -> None:
        self.boundary.verdict.setVisible(shown)
        if self.digits:
            self.digits.verdict.setVisible(shown)

    def _follow(self) -> None:
        images = bool(self._player.document.dataset.image)
        if images and self.digits is None:
            self.digits = DigitsCard(self._player)
            self._fits.addWidget(self.digits)
        self._fits.setCurrentIndex(int(images))
