"""The diagram as something to draw on, with the mouse or the keyboard."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu

from playground.gui.cards.diagram.editing import commands
from playground.gui.cards.diagram.editing.gestures import Bypassing, Linking, Sweep
from playground.gui.cards.diagram.editing.scrubbing import ARROW_STEPS, Scrubber
from playground.gui.cards.diagram.scene import Selection, same_wiring
from playground.gui.cards.diagram.units import paint_ring
from playground.gui.cards.diagram.view import ADDING, ARROWS, Diagram, Key, Modifier
from playground.gui.controls.keys import ENTER
from playground.gui.theme import faded, theme
from playground.network.description import Link

if TYPE_CHECKING:
    from playground.gui.session.document import Document

DELETE = (Key.Key_Delete, Key.Key_Backspace)
MORE = (Key.Key_Plus, Key.Key_Equal, Key.Key_Insert)

KEYS = {
    "Arrows": "Move from unit to unit; with Shift, select several",
    "Up, Down": "Change the selected link's weight; with Shift, finely",
    "+": "Add a unit",
    "Shift+L": "Add a layer",
    "L": "Start a link; arrows choose its end, and Enter draws or selects it",
    "Enter": "Type the selection's values",
    "Delete": "Remove the selection",
    "Home": "Fit the network",
    "Esc": "Cancel, or select nothing",
}
"""What the keys do while the diagram has the focus."""


class DiagramEditor(Diagram):
    entered = Signal()
    """The user wants to type the selection's values."""

    def __init__(self, document: "Document") -> None:
        self.gesture: Linking | Sweep | Bypassing | None = None
        self.cuts = True
        """Whether a stroke cuts the links that it crosses."""
        self._pressed_at: QPointF | None = None
        self._tabbed = False
        self._scrubbed: Link | None = None
        """The weight whose number is being dragged."""
        super().__init__(document)
        self._scrubber = Scrubber(self, self.scene)
        # A key event has the letter of the keyboard's own alphabet, but a shortcut also tries the Latin one.
        for keys, action in (("L", self._link_by_keys), ("Shift+L", self._add_layer)):
            shortcut = QShortcut(QKeySequence(keys), self, action)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Reached by Tab, it gets a frame."""
        super().focusInEvent(event)
        self._tabbed = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start, point = self._pressed_at, event.position()
        if start is None:
            super().mouseMoveEvent(event)
            return
        moved = not self.gesture and (point - start).manhattanLength() >= QApplication.startDragDistance()
        if link := self._scrubbed or (moved and self._weight_at(start)):
            self._scrubbed, self._pressed_at = link, point
            self._scrubber.drag(link, point - start, event)
        elif moved:
            unit, adding = self.places.unit_at(start), bool(event.modifiers() & ADDING)
            self.gesture = (
                Linking(self, unit) if unit and not adding else Sweep(self, start, adding, self.cuts)
            )
            self.setCursor(Qt.CursorShape.CrossCursor)
            if not adding:
                self.select(Selection())
        if self.gesture:
            self.gesture.move(point)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._pressed_at = None
            if self.gesture or self._scrubbed:
                self.finish_gesture()
            else:
                self._click(event)
        super().mouseReleaseEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over a number, or over the selected link, it changes that weight."""
        link = self.selection.link if self.item_at(event.position()) == self.selection else None
        if link := self._weight_at(event.position()) or link:
            self._scrubber.turn(link, event)
        else:
            super().wheelEvent(event)

    def _weight_at(self, point: QPointF) -> Link | None:
        return self.figure_at(point) if self.scene.measure == "weights" else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """In a hidden layer's column this adds a unit at the pointer; anywhere else, a layer."""
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() & ADDING:
            self.mousePressEvent(event)
            return
        if self.figure_at(event.position()):
            self.entered.emit()
            return
        places, point = self.places, event.position()
        layer = places.layer_near(point.x())
        away = point.x() - places.x[layer]
        self.select(Selection())
        if 0 < layer < self.scene.last and abs(away) <= max(places.widths[layer] / 2, places.spacing / 4):
            above = places.y[self.scene.graph.units(layer)] < point.y()
            commands.add_unit(self.document, layer, int(above.sum()))
        elif places.unit_at(point):
            commands.add_unit(self.document, layer)  # Refused, with the reason.
        else:
            commands.insert_layer(self.document, min(max(layer + int(away > 0), 1), self.scene.last))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        layer = self._current_layer()
        self._cancel()
        self._hover(Selection())
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            item, layer = self.item_at(QPointF(event.pos())), self.places.layer_near(event.pos().x())
            if not item or (self.selection | item) != self.selection:
                self.select(item)
        self._menu(layer).popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, selection, layer = event.key(), self.selection, self._current_layer()
        if self.gesture:
            self._steer(key)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            sizes = self.scene.graph.sizes
            self.select(
                Selection(frozenset((a, i) for a in range(1, len(sizes) - 1) for i in range(sizes[a])))
            )
        elif event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
            super().keyPressEvent(event)
        elif key in ARROW_STEPS and selection.link:
            self._scrubber.press(selection.link, event)
        elif key in DELETE and selection:
            self._delete()
        elif key in MORE and selection:
            place = selection.unit[1] + 1 if selection.unit else self.scene.graph.sizes[layer]
            commands.add_unit(self.document, layer, place)
            self._land(layer, place)
        elif key in ENTER and selection:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def _link_by_keys(self) -> None:
        if self.gesture:
            self.finish_gesture()
        elif unit := self.selection.unit:
            self.gesture = Linking(self, unit)
            self.select(Selection())
            self._steer(Key.Key_Right)

    def _add_layer(self) -> None:
        if not self.gesture:
            layer = min(self._current_layer() + 1, self.scene.last)
            commands.insert_layer(self.document, layer)
            self._land(layer, 0)

    def _claims(self, event: QKeyEvent) -> bool:
        if event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
            return False
        keys = (*ARROWS, *ENTER, *DELETE, *MORE, Key.Key_Escape)
        return bool(self.selection or self.gesture) and event.key() in keys

    def _press(self, event: QMouseEvent) -> None:
        self._cancel()
        self._pressed_at = event.position()

    def _steer(self, key: int) -> None:
        """A key in the middle of a gesture."""
        if key == Key.Key_Escape:
            self._cancel()
        elif isinstance(self.gesture, Linking) and key in ARROWS:
            reached = self.gesture.target or self.gesture.source
            self.gesture.aim(self._reveal(self._beside(reached, *ARROWS[key])))
            self.update()
        elif key in ENTER:
            self.finish_gesture()

    def finish_gesture(self) -> None:
        gesture = self.gesture
        self._cancel()
        if gesture:
            gesture.finish()

    def _cancel(self) -> None:
        if self._scrubbed:
            self._scrubber.end()
        self.gesture = self._pressed_at = self._scrubbed = None
        self.update()

    def follow_document(self) -> None:
        if not same_wiring(self.scene.graph, self.document.graph):
            self._cancel()
        super().follow_document()

    def _current_layer(self) -> int:
        if self.selection.layer is not None:
            return self.selection.layer
        return self.selection.link[0] if self.selection.link else min(self._cursor[0], self.scene.last)

    def _land(self, layer: int, place: int) -> None:
        """Select the unit nearest to a place, so that the keyboard can go on from there."""
        layer = min(layer, self.scene.last)
        self._cursor = self._reveal((layer, min(place, self.scene.graph.sizes[layer] - 1)))
        self.select(Selection.of_unit(self._cursor))

    def _delete(self) -> None:
        # The neighbour is not selected in its place, or a key held a moment too long would take it too.
        commands.delete(self.document, self.selection)
        layer = min(self._cursor[0], self.scene.last)
        self._cursor = layer, min(self._cursor[1], self.scene.graph.sizes[layer] - 1)

    def _menu(self, layer: int) -> QMenu:
        document, selection, last = self.document, self.selection, self.scene.last
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if removable := commands.hidden_part(document, selection):
            menu.addAction(f"{commands.deletion_name(removable)}\tDel", self._delete)
        if links := selection.links:
            freeze = not links <= set(self.scene.graph.network.frozen)
            text = commands.freezing_name(links, freeze)
            menu.addAction(text, partial(commands.freeze, document, links, freeze))
        menu.addSeparator()
        name = self.scene.layer_name(layer)
        menu.addAction(f"{name}: settings…", partial(self.select, Selection(layer=layer)))
        if 0 < layer < last:
            menu.addAction("Add a unit\t+", partial(commands.add_unit, document, layer, None))
            menu.addAction(
                "Apply its settings to all layers", partial(commands.apply_to_all, document, layer)
            )
            menu.addAction("Remove the layer", partial(commands.delete, document, Selection(layer=layer)))
        if layer > 0:
            menu.addAction("Add a layer before", partial(commands.insert_layer, document, layer))
        if layer < last:
            menu.addAction("Add a layer after\tShift+L", partial(commands.insert_layer, document, layer + 1))
        menu.addSeparator()
        menu.addAction("Depth, width and all layers…", partial(self.select, Selection(all_layers=True)))
        menu.addAction("Fit the network\tHome", self.fit)
        menu.addAction("Clear", partial(commands.clear, document))
        return menu

    def _haloed_links(self) -> tuple[Collection[Link], QColor]:
        links, colour = super()._haloed_links()
        if not isinstance(self.gesture, Sweep):
            return links, colour
        return {*links, *self.gesture.links}, colour if self.gesture.selects else faded(
            theme.colours.warning, 0.3
        )

    def _paint_overlay(self, painter: QPainter) -> None:
        if self._tabbed and self.hasFocus():
            paint_ring(painter, QRectF(self.rect()).adjusted(5, 5, -5, -5), theme.colours.accent, 1.2)
        if not self.gesture:
            super()._paint_overlay(painter)
            return
        self.gesture.paint(painter)
        if self.gesture.label:
            ground = theme.colours.warning if self.gesture.objection else None
            self._add_note(self.gesture.label, self.gesture.tip - QPointF(0, theme.px(12)), ground)
