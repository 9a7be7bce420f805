"""The network as a drawing.

`scene` says what there is to draw and `geometry` where it goes. `Diagram` shows it, `editing/` adds the
gestures and keys that change it, and `NetworkCard` puts the layers' controls and the `panel/` around that.
"""

from playground.gui.cards.diagram.card import NetworkCard
from playground.gui.cards.diagram.scene import Selection
from playground.gui.cards.diagram.view import Diagram

__all__ = ["Diagram", "NetworkCard", "Selection"]
