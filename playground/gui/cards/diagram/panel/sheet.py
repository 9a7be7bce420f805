"""The panel for whatever is selected. It floats over the diagram, on the side away from the selection."""

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from playground.gui.cards.diagram.editing.editor import DiagramEditor
from playground.gui.cards.diagram.panel.pages import AllLayersPage, LayerPage, SelectionPage, page_for
from playground.gui.cards.diagram.scene import Selection, same_wiring
from playground.gui.controls import ElidingLabel, Pill, Sheet, SignButton, row
from playground.gui.forms import retire_forms
from playground.gui.theme import theme


class SelectionPanel(Sheet):
    def __init__(self, parent: QWidget, diagram: DiagramEditor) -> None:
        super().__init__(parent, 216)
        self._diagram, self._graph = diagram, diagram.scene.graph
        self.page: SelectionPage | None = None
        self.title = ElidingLabel("", "strong")
        close = SignButton("cross", "Close (Esc)")
        close.clicked.connect(self._dismiss)
        top = row(margins=(12, 3, 6, 0))
        top.addWidget(self.title, 1)
        top.addWidget(close)
        self.frame.insertLayout(0, top)
        self._second_click = QTimer(self, singleShot=True)
        self._second_click.timeout.connect(self._take_clicks)
        diagram.selection_changed.connect(self._rebuild)
        diagram.refreshed.connect(self._refresh)
        diagram.laid_out.connect(self._place)
        diagram.entered.connect(self._enter)
        self.grown.connect(self._place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        else:
            super().keyPressEvent(event)

    def _dismiss(self) -> None:
        self._diagram.select(Selection())

    def _rebuild(self) -> None:
        if self.page:
            if self.isAncestorOf(QApplication.focusWidget() or self._diagram):
                self._diagram.setFocus()
            retire_forms(self.page)
            self.page.hide()
            self.body.removeWidget(self.page)
            self.page.deleteLater()
        self._graph = self._diagram.scene.graph
        self.page = page_for(self._diagram.scene) if self._diagram.selection else None
        if self.page is None:
            self.hide()
            return
        self.title.setText(self.page.title)
        self.body.addWidget(self.page, 0, Qt.AlignmentFlag.AlignTop)
        self.page.refresh()
        self.page.show()
        self.show()
        self.raise_()
        self._place()
        if self._diagram.underMouse() and self.rect().contains(self.mapFromGlobal(QCursor.pos())):
            # The click that opened the panel may be the first half of a double-click on the diagram.
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._second_click.start(QApplication.doubleClickInterval())

    def _take_clicks(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)

    def _refresh(self) -> None:
        if self.page is None:
            return
        graph = self._diagram.scene.graph
        if isinstance(self.page, LayerPage | AllLayersPage) or same_wiring(self._graph, graph):
            self._graph = graph
            self.page.refresh()
        else:
            self._rebuild()

    def _enter(self) -> None:
        """Never to a button, which a second Enter would press."""
        for widget in self.page.findChildren(QWidget) if self.page else ():
            usable = (
                widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isVisible() and widget.isEnabled()
            )
            if usable and not isinstance(widget, Pill):
                widget.setFocus(Qt.FocusReason.TabFocusReason)
                return

    def _place(self) -> None:
        diagram, selection, parent = self._diagram, self._diagram.selection, self.parentWidget()
        if self.page is None or parent is None:
            return
        layers = [unit[0] for unit in selection.units] + [
            end for link in selection.links for end in link[::2]
        ]
        middle = diagram.places.x[layers or [selection.layer or 0]].mean()
        gap, size = theme.px(6), self.sizeHint()
        room = parent.rect().adjusted(gap, gap, -gap, -gap)
        size = size.boundedTo(room.size())
        left = room.left() if middle > diagram.width() / 2 else room.right() - size.width()
        # It starts level with the diagram, and covers the layers' controls only if it needs their room.
        self.setGeometry(
            QRect(left, min(diagram.y(), room.bottom() - size.height()), size.width(), size.height())
        )
