"""Every card, by its key."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from playground.gui.cards.boundary.card import BoundaryCard
from playground.gui.cards.card import ViewCard
from playground.gui.cards.compare.card import CompareCard
from playground.gui.cards.curves import GradientCard, LossCard
from playground.gui.cards.diagram import NetworkCard
from playground.gui.cards.digits.card import DigitsCard
from playground.gui.cards.inspect.backpropagation import BackpropagationCard
from playground.gui.cards.inspect.classes import ClassesCard
from playground.gui.cards.inspect.hidden import HiddenCard
from playground.gui.cards.inspect.landscape import LandscapeCard
from playground.gui.cards.inspect.regions import RegionsCard
from playground.gui.cards.inspect.signal import SignalCard
from playground.gui.cards.inspect.subjects import InspectedNetworkCard, PickerCard
from playground.gui.cards.inspect.unit import UnitCard
from playground.gui.cards.inspect.weights import WeightsCard
from playground.gui.session.session import Session


class CardKind(NamedTuple):
    title: str
    make: Callable[..., ViewCard]
    """It is given the session, and then the cards that it `needs`."""
    least: tuple[int, int]
    """The width and height below which it cannot be read, in logical pixels."""
    needs: tuple[str, ...] = ()
    name: str = ""
    """What views and lessons call it, if not its key."""


_DIAGRAM = ("inspected_network",)

CARDS = {
    "network": CardKind("Network", NetworkCard, (230, 230)),
    "boundary": CardKind("Decision boundary", BoundaryCard, (230, 300)),
    "digits": CardKind("Images", DigitsCard, (260, 330)),
    "loss": CardKind("Loss", LossCard, (190, 135)),
    "gradients": CardKind("Gradient size", GradientCard, (200, 135)),
    "inspected_network": CardKind("Network", InspectedNetworkCard, (200, 150), name="network"),
    "picker": CardKind("Data", PickerCard, (160, 160), name="boundary"),
    "backpropagation": CardKind("The inputs", BackpropagationCard, (290, 280), _DIAGRAM),
    "unit": CardKind("One unit", UnitCard, (330, 380), _DIAGRAM),
    "hidden": CardKind("Hidden space", HiddenCard, (300, 300), _DIAGRAM),
    "regions": CardKind("Linear regions", RegionsCard, (300, 320), _DIAGRAM),
    "signal": CardKind("Signal through depth", SignalCard, (300, 380), _DIAGRAM),
    "weights": CardKind("Weights", WeightsCard, (300, 380), _DIAGRAM),
    "landscape": CardKind("Landscape", LandscapeCard, (330, 360), _DIAGRAM),
    "classes": CardKind("Classes", ClassesCard, (300, 440), _DIAGRAM),
    "compare": CardKind("Compare", CompareCard, (400, 340)),
}


def name_of(key: str) -> str:
    return CARDS[key].name or key


class Cards(QObject):
    """The cards of one window. Each is made when it is first asked for, and kept up to date from then on."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._parent = session, parent
        self.made: dict[str, ViewCard] = {}
        session.document.changed.connect(self._follow)
        session.view.changed.connect(self._follow)

    def __getitem__(self, key: str) -> Any:
        if key not in self.made:
            kind = CARDS[key]
            card = self.made[key] = kind.make(self._session, *(self[other] for other in kind.needs))
            card.name = name_of(key)
            card.set_title(kind.title)
            card.setParent(self._parent)
            card.setCursor(Qt.CursorShape.ArrowCursor)  # Or it would take that of a gap beside it.
            card.hide()
            card.follow()
        return self.made[key]

    def _follow(self) -> None:
        for card in list(self.made.values()):
            card.follow()
