"""A lecturer at the diagram, with the mouse and the keyboard."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from playground.gui.cards.diagram.editing.from_unit import handle_of
from playground.gui.placer import placer_of
from tests.gui.user import LEFT, click, double_click, drag, picture, press


class Lecturer:
    def __init__(self, window, settle):
        self.window, self.settle = window, lambda: settle(window)
        self.document, self.card = window.document, window.cards["network"]
        self.diagram = self.card.diagram
        self.refusals = []
        self.document.refused.connect(self.refusals.append)

    @property
    def graph(self):
        return self.document.graph

    def spot(self, across, down):
        return QPointF(round(across * self.diagram.width()), round(down * self.diagram.height()))

    def at(self, *unit):
        return self.diagram.places.rect(unit).center()

    def spots(self):
        return self.diagram.places.centres.round().tolist()

    def handle(self, *unit):
        return handle_of(self.diagram.places, unit).center()

    def drag(self, start, end):
        drag(self.diagram, start, end)
        self.settle()

    def put(self, across, down):
        double_click(self.diagram, self.spot(across, down))
        self.settle()

    def select(self, *units):
        for number, unit in enumerate(units):
            keys = Qt.KeyboardModifier.ShiftModifier if number else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(self.diagram, LEFT, keys, self.at(*unit).toPoint())
        self.diagram.setFocus()

    def keys(self, *keys):
        for each in keys:
            press(self.window, each)
            self.settle()

    def push(self, text):
        click(
            next(b for b in self.window.findChildren(QAbstractButton) if b.text() == text and b.isVisible())
        )
        self.settle()

    def pick(self, text):
        """An entry of the menu that is open."""
        menu = next(menu for menu in self.diagram.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text() == text)
        click(menu, QPointF(menu.actionGeometry(action).center()))
        self.settle()

    def right_click(self, point):
        at = point.toPoint()
        QApplication.sendEvent(self.diagram, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))

    def weight(self, *link):
        return self.settle().parameters[self.graph.parameter_of(link)]

    def scrub(self, link, value):
        start = self.diagram.figures.boxes[link].center().toPoint().toPointF()
        way = round(40 * (value - self.weight(*link)))
        if abs(way) < 2 * QApplication.startDragDistance():  # Too short to count as a drag.
            self.drag(start, start + QPointF(60, 0))
            way = round(40 * (value - self.weight(*link)))
        self.drag(start, start + QPointF(way, 0))

    def texts(self):
        picture(self.diagram)
        return [each.block.text for each in placer_of(self.diagram).placements if each.shown]
