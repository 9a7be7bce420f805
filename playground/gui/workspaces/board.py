"""Shows the cards that the view asks for, where their workspace puts them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.analysis.suitability import why_unsuited
from playground.gui.cards.registry import Cards, name_of
from playground.gui.controls import Pills
from playground.gui.session.session import Session
from playground.gui.theme import theme
from playground.gui.workspaces.callouts import CalloutLayer
from playground.gui.workspaces.compare import compare
from playground.gui.workspaces.inspect import inspect
from playground.gui.workspaces.layout import Arrangement, Gap, Node, Tabs, Workspace, keys_in, pruned
from playground.gui.workspaces.staged import arrange_stage, staged_cards
from playground.gui.workspaces.train import train
from playground.training.problem import Problem
from playground.view import FITS, View, WorkspaceName

WORKSPACES: dict[WorkspaceName, Callable[[View, Problem], Workspace]] = {
    "train": train,
    "inspect": inspect,
    "compare": compare,
}


class Board(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cards = Cards(session, self)  # First, so that they have followed a change when they are shown.
        self.callouts = CalloutLayer(session, self.cards, self)
        self.tabs: dict[str, Pills] = {}
        """The rows of tabs, by the setting that they edit."""
        self._gaps: list[Gap] = []
        self._dragged: tuple[Gap, QPoint] | None = None
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for signal in (session.view.changed, session.document.changed, theme.changed):
            signal.connect(self.arrange)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(230), theme.px(135))

    def arrange(self) -> None:
        view, problem, places = self._session.view.value, self._session.document.problem, self._arrangement()
        workspace = WORKSPACES[view.workspace](view, problem)
        if not view.staged:
            places.place(self._chosen(workspace, places), self.rect())
        elif keys := staged_cards(view, problem):
            places = arrange_stage(view, keys, workspace.root, places, self.rect())
        self._gaps = places.gaps
        for key, card in self.cards.made.items():
            if key not in places.cards:
                card.hide()
        for setting, tabs in self.tabs.items():
            tabs.setVisible(any(node.setting == setting for node, _ in places.tabs))
        for node, rect in places.tabs:
            self.tabs[node.setting].setGeometry(rect)
            self.tabs[node.setting].set_value(node.chosen)
            self.tabs[node.setting].disable(partial(why_unsuited, dataset=problem.dataset))
        for key, rect in places.cards.items():
            card = self.cards[key]
            card.setGeometry(rect)
            card.show()
        self.callouts.cover()

    def _chosen(self, workspace: Workspace, places: Arrangement) -> Node:
        """The workspace, less the cards that have no room. An enlarged card stands alone."""
        view = self._session.view.value
        keys, tabs = keys_in(workspace.root), view.mode != "figure"
        enlarged = FITS if view.enlarged in FITS else (view.enlarged,)
        crowding = {key for key, height in workspace.needing_height if self.height() < theme.px(height)}
        alone = [key for key in keys if name_of(key) in enlarged]
        keys = alone or [key for key in keys if key not in crowding]
        spare = [key for key in workspace.dispensable if key in keys]
        while True:
            node = pruned(workspace.root, keys, tabs)
            assert node
            width, height = places.least(node)
            if (width <= self.width() and height <= self.height()) or len(keys) == 1 or not spare:
                return node
            keys.remove(spare.pop(0))

    def _arrangement(self) -> Arrangement:
        def least(key: str) -> tuple[int, int]:
            size = self.cards[key].least_size()
            return size.width(), size.height()

        return Arrangement(least, self._tabs_height, self._session.view.value.shares)

    def _tabs_height(self, node: Tabs, width: int | None) -> int:
        if node.setting not in self.tabs:
            tabs = self.tabs[node.setting] = Pills(node.labels, wraps=True)
            tabs.setParent(self)
            for pill in tabs.buttons.values():
                pill.setProperty("compact", True)
            tabs.chosen.connect(partial(self._session.view.edit, node.setting))
        tabs = self.tabs[node.setting]
        tabs.ensurePolished()
        return tabs.heightForWidth(width or 10**5) + theme.px(6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def _gap_at(self, point: QPoint) -> Gap | None:
        return next((gap for gap in self._gaps if gap.rect.contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self._dragged = (gap, point) if (gap := self._gap_at(point)) else None
        event.setAccepted(gap is not None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, view = event.position().toPoint(), self._session.view
        if self._dragged and event.buttons():
            gap, start = self._dragged
            moved = (point - start).y() if gap.split.vertical else (point - start).x()
            sizes, place, places = list(gap.sizes), gap.place, self._arrangement()
            before, after = (
                places.least(part)[gap.split.vertical] for part, _ in gap.split.parts[place : place + 2]
            )
            moved = max(before - sizes[place], min(moved, sizes[place + 1] - after))
            sizes[place : place + 2] = max(1, sizes[place] + moved), max(1, sizes[place + 1] - moved)
            view.edit("shares", view.value.shares | {gap.split.name: sizes})
        elif under := self._gap_at(point):
            self.setCursor(
                Qt.CursorShape.SplitVCursor if under.split.vertical else Qt.CursorShape.SplitHCursor
            )
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None

    def leaveEvent(self, event: QEvent) -> None:
        self.unsetCursor()
