"""What the cards share that write out the network's values, for the probe among others."""

import numpy as np
from PySide6.QtGui import QShowEvent

from playground.analysis.equations.symbols import Symbols
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.card import ViewCard
from playground.gui.session.delay import Delay
from playground.gui.session.session import Session


class ProbedCard(ViewCard):
    """While it is in view, it is drawn from the latest snapshot and the probe."""

    rest = 250
    """Milliseconds between redraws while the run plays. Numbers that change at every frame cannot be read."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._symbols: Symbols | None = None
        self._followed: object = None
        self._timer = Delay(self, self.refresh, self.rest)
        self.player.shown.connect(self._follow_run)
        self.player.changed.connect(self._follow_run)

    def draw(self, snapshot: Snapshot, symbols: Symbols, probe: np.ndarray | None) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._timer.stop()
        snapshot, probe = self.player.snapshot, self.session.framer.probe_point
        if snapshot is None or not self.isVisible():
            return
        problem, scaling = snapshot.problem, snapshot.setup.scaling
        if not (self._symbols and self._symbols.problem is problem and self._symbols.scaling is scaling):
            self._symbols = Symbols(problem, scaling)
        # The snapshot may still be of the data before.
        suits = probe is not None and len(probe) == len(problem.dataset.input_names)
        self.draw(snapshot, self._symbols, probe if suits else None)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def follow(self) -> None:
        view = self.view
        if (chosen := (view.probe, self.session.framer.plane, view.hides("rings"))) != self._followed:
            self._followed = chosen
            self.refresh()

    def _follow_run(self) -> None:
        if not self.player.playing:
            self.refresh()
        elif self.isVisible() and not self._timer.isActive():
            self._timer.start()
