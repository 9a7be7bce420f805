"""The part of the window under the run bar: the cards, and the panels that stand beside them."""

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy, QWidget

from playground.gui.cards.data.card import DataRail
from playground.gui.controls import Card, Room, column, restyle, row
from playground.gui.session.session import Session
from playground.gui.theme import theme
from playground.gui.workspaces.board import Board
from playground.gui.workspaces.layout import GAP

_STAGED_MARGIN = 6
_LARGEST_CONTROL = 60
"""No button, list or slider is both wider and higher than this, and every picture is."""
_LEAST_FOR_CARDS = 430
"""A panel gives way rather than leave the cards less width than this."""


class _FocusFrame(QFrame):
    """A frame around a picture while that has the focus. An exported card lacks it."""

    def __init__(self, picture: QWidget, stage: QWidget) -> None:
        super().__init__(stage)
        self._picture = picture
        self.setProperty("surface", "focus")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        picture.destroyed.connect(self.deleteLater)
        holder: QWidget | None = picture
        while holder and holder is not stage:
            holder.installEventFilter(self)
            holder = holder.parentWidget()
        self._place()
        self.show()

    def _place(self) -> None:
        if stage := self.parentWidget():
            self.setGeometry(QRect(self._picture.mapTo(stage, QPoint()), self._picture.size()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.hide()
            self.deleteLater()
        elif event.type() in (QEvent.Type.Move, QEvent.Type.Resize) and self.isVisible():
            self._place()
        return False


class Stage(Room):
    def __init__(self, session: Session, window: QWidget) -> None:
        # A widget that gets a new parent is styled again with all it holds, so large ones start in theirs.
        super().__init__(window)
        self._view = session.view
        self.rail, self.board = DataRail(session, self), Board(session)
        self.cards = self.board.cards
        self._sides: list[QWidget] = []
        self._frame, self._row = column(self, GAP, (GAP, GAP, GAP, GAP)), row(None, GAP)
        self._frame.addLayout(self._row, 1)
        self._drawer = column(None, 6)
        self._drawer.addWidget(self.rail, 1)
        self._row.addLayout(self._drawer)
        self._row.addWidget(self.board, 1)
        self._top_room = 0
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        session.view.changed.connect(self._follow)

    @property
    def margin(self) -> int:
        view = self._view.value
        return 0 if view.mode == "figure" else theme.px(_STAGED_MARGIN if view.staged else GAP)

    def add_drawer(self, drawer: QWidget) -> None:
        """Controls that stand above the data rail, or in its place."""
        self._drawer.insertWidget(0, drawer)

    def keep_top_clear(self, height: int) -> None:
        """Leave room for something that lies over the top of the stage."""
        self._top_room = height
        self._follow()

    def add_side(self, panel: QWidget, right: bool = False) -> None:
        if panel not in self._sides:
            self._frame.removeWidget(panel)
            self._sides.append(panel)
            self._row.insertWidget(-1 if right else 0, panel)

    def add_foot(self, panel: QWidget) -> None:
        if panel in self._sides:
            self._sides.remove(panel)
            self._row.removeWidget(panel)
        if self._frame.indexOf(panel) < 0:
            self._frame.addWidget(panel)

    def has_room_for(self, panel: QWidget, *without: QWidget) -> bool:
        """Whether a panel fits beside the cards and the other panels that are shown.

        The data rail gives way to them all.
        """
        panels = {panel, *(side for side in self._sides if not side.isHidden())} - {*without}
        taken = sum(each.sizeHint().width() + theme.px(GAP) for each in panels)
        return self.width() - taken >= theme.px(_LEAST_FOR_CARDS + 2 * GAP)

    def shown_cards(self) -> list[Card]:
        return [card for card in (self.rail, *self.cards.made.values()) if card.isVisible()]

    def pointed_card(self) -> Card | None:
        """The card under the pointer, or else the one with the keyboard's focus."""
        shown, focus = self.shown_cards(), QApplication.focusWidget()
        under = (card for card in shown if card.rect().contains(card.mapFromGlobal(QCursor.pos())))
        focused = (card for card in shown if focus and card.isAncestorOf(focus))
        return next(under, None) or next(focused, None)

    def toggle_enlarged(self) -> None:
        """Fill the stage with the card that is pointed at, or go back."""
        card = self.pointed_card()
        if card is None or card is self.rail:
            cards = [each for each in self.shown_cards() if each is not self.rail]
            card = max(cards, key=lambda each: each.width() * each.height(), default=None)
        self._view.edit("enlarged", None if self._view.value.enlarged or card is None else card.name)

    def focus_next_picture(self) -> None:
        """Give the keys to the next diagram or plot, however many controls lie before it."""
        pictures = [
            widget
            for card in sorted(self.shown_cards(), key=lambda each: (each.x(), each.y()))
            for widget in card.findChildren(QWidget)
            if card is not self.rail and widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            if min(widget.width(), widget.height()) > theme.px(_LARGEST_CONTROL)
        ]
        if pictures:
            place = next((place for place, each in enumerate(pictures) if each.hasFocus()), -1)
            picture = pictures[(place + 1) % len(pictures)]
            picture.clearFocus()  # If it is the only picture, its last frame goes.
            picture.setFocus()
            _FocusFrame(picture, self)

    def rearrange(self) -> None:
        super().rearrange()
        self._follow()

    def _follow(self) -> None:
        view = self._view.value
        alone = view.mode == "figure" and view.enlarged == "data"
        in_drawer = view.has_drawer
        if in_drawer:
            wanted = view.drawer == "data"
        elif view.staged:
            wanted = not view.enlarged and "data" in (view.cards or ())
        else:
            wanted = not view.enlarged and self.has_room_for(self.rail)
        self.rail.setVisible(alone or wanted)
        policy = QSizePolicy.Policy.Ignored if in_drawer else QSizePolicy.Policy.Fixed
        self.rail.setSizePolicy(policy, QSizePolicy.Policy.Preferred)
        self.board.setHidden(alone or (view.staged and view.text_only and not in_drawer))
        restyle(self, "staged", view.staged)
        margin = self.margin
        if self._frame.contentsMargins() != (
            margins := QMargins(margin, margin + self._top_room, margin, margin)
        ):
            self._frame.setContentsMargins(margins)
