"""What the four views of the Inspect workspace share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from playground.analysis.snapshot import Snapshot
from playground.gui.cards.diagram import Diagram
from playground.gui.controls import Card
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.player import Player
from playground.gui.theme import theme
from playground.network.halting import Halt


class InspectCard(Card):
    """While it is in view, each snapshot makes a job for another thread, whose result is then drawn."""

    rest = 30
    """Milliseconds between jobs while the run plays, which leaves the processor to the training."""

    def __init__(self, title: str, name: str, player: Player, diagram: Diagram) -> None:
        super().__init__(title, name)
        self.player, self.diagram = player, diagram
        self.background = BackgroundJob(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.refresh)
        self.background.done.connect(self.draw)
        self.background.failed.connect(player.document.refuse)
        theme.changed.connect(self.refresh)

    def job(self, snapshot: Snapshot) -> Callable[[Halt], Any] | None:
        """What to compute for this snapshot, if anything."""
        raise NotImplementedError

    def draw(self, result: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._timer.stop()
        snapshot = self.diagram.scene.snapshot
        if self.isVisible() and snapshot and (job := self.job(snapshot)):
            self.background.ask(job)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.background.cancel()

    def follow(self) -> None:
        """The diagram has a new snapshot."""
        if not self.player.playing:
            self.refresh()
        elif not self._timer.isActive():
            self._timer.start(self.rest)
