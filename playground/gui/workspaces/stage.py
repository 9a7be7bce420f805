"""The part of the window that holds the cards, and can show just some of them."""

from collections.abc import Callable, Collection, Mapping
from typing import Self

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QSplitter, QStackedLayout, QWidget

from playground.gui.controls import Card, row
from playground.gui.theme import theme

GAP = 10


class Split(QSplitter):
    """Parts side by side or one above the other, in given proportions until the user drags a gap."""

    def __init__(self, vertical: bool, *parts: tuple[QWidget, int]) -> None:
        super().__init__(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
        self._shares = [share for _, share in parts]
        for part, _ in parts:
            self.addWidget(part)
        self.setChildrenCollapsible(False)
        self.splitterMoved.connect(self._remember)
        theme.changed.connect(self.share_out)
        self.share_out()

    @classmethod
    def across(cls, *parts: tuple[QWidget, int]) -> Self:
        return cls(False, *parts)

    @classmethod
    def down(cls, *parts: tuple[QWidget, int]) -> Self:
        return cls(True, *parts)

    def set_shares(self, *shares: int) -> None:
        self._shares = list(shares)
        self.share_out()

    def share_out(self) -> None:
        self.setHandleWidth(GAP)
        self.setSizes([round(share * 100_000 / sum(self._shares)) for share in self._shares])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.share_out()

    def _remember(self) -> None:
        if all(self.sizes()):
            self._shares = self.sizes()


class Stage(QWidget):
    """The data rail beside one of the workspaces, each of which is built when it is first shown."""

    switched = Signal(str)

    def __init__(self, rail: Card, workspaces: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._rail, self._makers = rail, workspaces
        self._built: dict[str, QWidget] = {}
        self._hidden: list[QWidget] = []
        self._pages = QStackedLayout()
        self._bare, self._rail_wanted = False, True
        self._before_enlarging: list[Card] | None = None
        self._pointed: Card | None = None
        self._row = row(self, GAP, (GAP, GAP, GAP, GAP))
        self._row.addWidget(rail)
        self._row.addLayout(self._pages, 1)
        self.name = ""
        self.switch(next(iter(workspaces)))

    def add_side(self, panel: QWidget) -> None:
        self._row.insertWidget(0, panel)

    def set_bare(self, bare: bool, rail: bool) -> None:
        """A bare workspace leaves out its tabs and choices, which a lesson has made."""
        self._bare, self._rail_wanted = bare, rail
        self.switch(self.name)

    def point_at(self, card: Card | None) -> None:
        """Outline the one card to watch."""
        for each in filter(None, (self._pointed, card)):
            each.setProperty("pointed", each is card)
            each.style().polish(each)
            each.update()
        self._pointed = card

    def workspace(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = self._makers[name]()
            self._pages.addWidget(self._built[name])
        return self._built[name]

    def switch(self, name: str) -> None:
        self.show_all()
        self.name = name
        workspace = self.workspace(name)
        if set_bare := getattr(workspace, "set_bare", None):
            set_bare(self._bare)
        for page in self._built.values():
            # Or the window could be no smaller than the largest of them, seen or not.
            policy = QSizePolicy.Policy.Expanding if page is workspace else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)
        self._pages.setCurrentWidget(workspace)
        self.switched.emit(name)

    def cards(self) -> list[Card]:
        """The rail, and the cards of the workspace that is shown."""
        return [self._rail, *self.workspace(self.name).findChildren(Card)]

    def card(self, name: str) -> Card:
        return next(card for card in self.cards() if card.name == name)

    def pointed_card(self) -> Card | None:
        """The card under the pointer, or else the one with the keyboard's focus."""
        shown, focus = [card for card in self.cards() if card.isVisible()], QApplication.focusWidget()
        under = (card for card in shown if card.rect().contains(card.mapFromGlobal(QCursor.pos())))
        focused = (card for card in shown if focus and card.isAncestorOf(focus))
        return next(under, None) or next(focused, None)

    @property
    def enlarged(self) -> bool:
        return self._before_enlarging is not None

    def show_only(self, cards: Collection[Card]) -> None:
        """Give all the room to these cards."""
        self.show_all()
        splits = [self.workspace(self.name), *self.workspace(self.name).findChildren(Split)]
        parts = [
            split.widget(n) for split in splits if isinstance(split, Split) for n in range(split.count())
        ]
        self._rail.setVisible(self._rail in cards)
        for part in parts:
            if (
                part
                and not part.isHidden()
                and not any(part is card or part.isAncestorOf(card) for card in cards)
            ):
                part.hide()
                self._hidden.append(part)
        self._share_out()

    def show_all(self) -> None:
        while self._hidden:
            self._hidden.pop().show()
        self._rail.setVisible(self._rail_wanted)
        self._before_enlarging = None
        self._share_out()

    def toggle_enlarged(self) -> None:
        """Fill the stage with the card that is pointed at, or go back."""
        if self._before_enlarging is not None:
            self.show_only(self._before_enlarging)
            return
        shown, card = [card for card in self.cards() if card.isVisible()], self.pointed_card()
        if card is None or card is self._rail:
            card = max(shown, key=lambda each: each.width() * each.height(), default=self._rail)
        self.show_only([card])
        self._before_enlarging = shown

    def _share_out(self) -> None:
        for split in self.findChildren(Split):
            split.share_out()
