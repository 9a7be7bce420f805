"""What the cards share that write out the network's values, for the probe among others."""

import numpy as np
from PySide6.QtGui import QShowEvent

from playground.analysis.equations.symbols import Symbols
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.card import ViewCard
from playground.gui.cards.diagram import NetworkCard
from playground.gui.session.delay import Delay
from playground.gui.session.session import Session

_FEW_PARAMETERS = 300
"""The most parameters for which a redraw is quick enough for every frame."""


class ProbedCard(ViewCard):
    """A card that is drawn from the latest snapshot and the probe, while it is in view."""

    rest = 250
    """Milliseconds between redraws while a large network trains. A small one is redrawn with the diagram."""

    def __init__(self, session: Session, network: NetworkCard) -> None:
        super().__init__(session)
        self._diagram = network.diagram
        self._symbols: Symbols | None = None
        self._followed: object = None
        self._timer = Delay(self, self.refresh, self.rest)
        self.player.shown.connect(self._follow_run)
        self.player.changed.connect(self._follow_run)
        self._diagram.refreshed.connect(self._follow_diagram)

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

    @property
    def _is_quick(self) -> bool:
        return self.document.graph.parameters <= _FEW_PARAMETERS

    def _follow_run(self) -> None:
        if not self.player.playing or (self._is_quick and not self._diagram.isVisible()):
            self.refresh()
        elif not self._is_quick and self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def _follow_diagram(self) -> None:
        if self.player.playing and self._is_quick and self._diagram.isVisible():
            self.refresh()
