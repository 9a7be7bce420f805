"""What a user does with the mouse and the keyboard."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QDialog, QFileDialog, QLineEdit

from playground.gui.controls.checklist import ChecklistPopover

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def click(widget, at=None):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT, NONE, at.toPoint() if at else QPoint(9, widget.height() // 2))


def double_click(widget, at):
    click(widget, at)
    QTest.mouseDClick(widget, LEFT, NONE, at.toPoint())
    QTest.mouseRelease(widget, LEFT, NONE, at.toPoint())


def drag(widget, start, end, moves=6, begin=QTest.mousePress):
    begin(widget, LEFT, NONE, start.toPoint())
    for share in np.linspace(0, 1, moves):
        at = start + (end - start) * share
        event = QMouseEvent(
            QMouseEvent.Type.MouseMove, at, widget.mapToGlobal(at), Qt.MouseButton.NoButton, LEFT, NONE
        )
        QApplication.sendEvent(widget, event)
    QTest.mouseRelease(widget, LEFT, NONE, end.toPoint())


def turn(widget, at, notches):
    """The wheel, away from the user."""
    target = widget.viewport() if hasattr(widget, "viewport") else widget
    nothing, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        at, target.mapToGlobal(at), QPoint(), QPoint(0, 120 * notches), nothing, NONE, phase, False
    )
    QApplication.sendEvent(target, event)


def slide(slider, start, end, moves=6):
    """From one share of its length to another."""
    track = slider.track
    drag(track, *(QPointF(share * track.width(), track.height() / 2) for share in (start, end)), moves)


def press(window, keys):
    QTest.keySequence(window.focusWidget() or window, QKeySequence(keys))


def type_into(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    box.window().setFocus()


def choose(choice, value):
    choice.set_value(value)
    choice.activated.emit(choice.currentIndex())


def dialogs(window, kind=QDialog):
    return [dialog for dialog in window.findChildren(kind) if dialog.isVisible()]


def name_file(window, path):
    (dialog,) = dialogs(window, QFileDialog)
    dialog.findChild(QAbstractItemView, "listView").clearSelection()  # As typing a name does.
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def picture(widget):
    return widget.grab().toImage()


def tick(button, text):
    """An entry of the checklist that a button opens."""
    click(button)
    (checklist,) = dialogs(button.window(), ChecklistPopover)
    (row,) = (row for row, option in checklist.found().items() if option.label == text)
    checklist.list.scrollToItem(item := checklist.list.item(row))
    click(checklist.list.viewport(), QPointF(checklist.list.visualItemRect(item).center()))
    QTest.keyClick(checklist.search, Qt.Key.Key_Escape)
