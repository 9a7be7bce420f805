"""The menus and notices of a launched window."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tests.gui.user import LEFT, NONE


def command(window, text):
    window.menus.commands[text].trigger()


def drop(window, path):
    content, copy = QMimeData(), Qt.DropAction.CopyAction
    content.setUrls([QUrl.fromLocalFile(path)])
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(9, 9), copy, content, LEFT, NONE))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), copy, content, LEFT, NONE))


def told(qtbot, window, words):
    qtbot.waitUntil(lambda: window.notice.isVisible() and words in window.notice.label.text(), timeout=30_000)


def listed(menu):
    menu.aboutToShow.emit()
    return {action.text(): action for action in menu.actions()}
