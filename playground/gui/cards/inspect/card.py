"""What the views of the Inspect workspace share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent

from playground.analysis.snapshot import Snapshot
from playground.gui.cards.card import ViewCard
from playground.gui.cards.inspect.subjects import InspectedNetworkCard
from playground.gui.session.delay import Delay
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.session import Session
from playground.gui.theme import theme
from playground.network.halting import Halt


class InspectCard(ViewCard):
    """A card of the Inspect workspace.

    While it is in view, each snapshot makes a job for another thread, whose result is then drawn.
    """

    scrolls = True
    rest = 30
    """Milliseconds between jobs while the run plays, which leaves the processor to the training."""

    def __init__(self, session: Session, network: InspectedNetworkCard) -> None:
        super().__init__(session, self.scrolls)
        self.diagram = network.diagram
        self.background, self._timer = BackgroundJob(self), Delay(self, self.refresh)
        self._followed: object = None
        self.player.shown.connect(self._follow_run)
        self.background.done.connect(self.draw)
        self.background.failed.connect(self.document.refuse)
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
        self.diagram.light()
        self.diagram.write({})

    def follow(self) -> None:
        view = self.view
        chosen = (
            getattr(view, self.name, None),
            self.diagram.selection,
            view.guided,
            view.bare,
            view.without,
        )
        if chosen != self._followed:
            self._followed = chosen
            self.refresh()

    def _follow_run(self) -> None:
        if not self.player.playing:
            self.refresh()
        elif not self._timer.isActive():
            self._timer.start(self.rest)
