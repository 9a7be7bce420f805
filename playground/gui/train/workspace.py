"""Arranges the Train workspace."""

from playground.gui.diagram import NetworkCard
from playground.gui.player import Player
from playground.gui.stage import Split
from playground.gui.train.boundary import BoundaryCard
from playground.gui.train.curves import Axis, GradientCard, LossCard


class TrainWorkspace(Split):
    def __init__(self, player: Player) -> None:
        self.network, self.boundary = NetworkCard(player.document), BoundaryCard(player)
        self.axis = Axis()
        self.loss, self.gradients = LossCard(player, self.axis), GradientCard(player, self.axis)
        curves = Split.across((self.loss, 1), (self.gradients, 1))
        super().__init__(False, (Split.down((self.network, 68), (curves, 32)), 57), (self.boundary, 43))
        player.shown.connect(self.network.show_snapshot)
