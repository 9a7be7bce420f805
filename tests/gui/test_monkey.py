"""A seeded monkey at the real window. MONKEY_ACTIONS and MONKEY_SEED make the run longer or another.

It acts in bursts, faster than the window paints, and checks the painted window after each burst.
"""

import logging
import os
import random

import psutil
import pytest
from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QWidget,
)

import playground
from playground.gui.cards.card import ViewCard
from playground.gui.cards.compare.wall import WallTiles as Wall
from playground.gui.cards.diagram import Diagram
from playground.gui.cards.digits.pad import Pad
from playground.gui.cards.digits.tiles import Tiles
from playground.gui.controls import Choice, NumberSlider
from playground.gui.plots.plot import Plot
from playground.gui.plots.zooming import ZoomingPlot
from playground.gui.session.jobs import BackgroundJob
from playground.lessons.files import course
from tests.gui.looking import faults
from tests.gui.user import choose, click, double_click, drag, press, slide, turn, type_into

ACTIONS, SEED = int(os.environ.get("MONKEY_ACTIONS", 250)), int(os.environ.get("MONKEY_SEED", 0))
BURST = int(os.environ.get("MONKEY_BURST", 4))
"""Actions, on average."""
KEYS = (
    "Space Space S R N I D E M P A O W Z Esc Esc Esc PgDown PgUp Backspace "
    "Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+1 Ctrl+1 Ctrl+2 Ctrl+3 Ctrl+T Ctrl+L F Ctrl+= Ctrl+-"
)
DIAGRAM_KEYS = "Left Right Up Down Del + - L Shift+L Return Esc Home"
SCREENS = [(800, 600), (1024, 768), (1280, 720), (1920, 1080)]
TYPED = ["0", "1", "3", "-2", "0.5", "1e-9", "40", "1e40", "all", "", "abc", "<b>"]
MARKUP = [
    "$x^2$",
    "$\\frac$",
    "**a**",
    "{{error.test}}",
    "{{9:loss.train}}",
    "{{no}}",
    "[a](unit:9,9)",
    "[epoch](term)",
]


class Monkey:
    def __init__(self, window, table):
        self.window, self.table, self.random = window, table, random.Random(SEED)

    def act(self):
        kinds = {
            self.push: 6, self.pick: 3, self.pull: 4, self.type: 1, self.scribble: 7,
            self.key: 6, self.diagram_key: 2, self.load: 0.4, self.resize: 0.3,
            self.wheel: 1, self.drag_gap: 0.3, self.present: 0.04, self.write: 0.5, self.command: 0.5,
        }  # fmt: skip
        self.random.choices(list(kinds), list(kinds.values()))[0]()
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QMenu) and widget.isVisible() and widget.actions():
                self.random.choice(widget.actions()).trigger()
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QDialog | QMenu) and widget.isVisible():
                widget.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def any(self, *kinds):
        found = [
            w for kind in kinds for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()
        ]
        return self.random.choice(found) if found else None

    def push(self):
        if button := self.any(QAbstractButton):
            click(button)

    def pick(self):
        if (choice := self.any(Choice)) and choice.options:
            choose(choice, self.random.choice(choice.options).value)

    def pull(self):
        if slider := self.any(NumberSlider):
            slide(slider, self.random.random() * 0.7, self.random.random() * 0.7, 2)

    def type(self):
        if box := self.any(QLineEdit):
            type_into(box, self.random.choice(TYPED))

    def write(self):
        if box := self.any(QPlainTextEdit):
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, " ".join(self.random.choices(TYPED + MARKUP, k=3)))
            self.window.setFocus()

    def command(self):
        commands = self.window.menus.commands
        commands[self.random.choice([text for text in commands if text != "Quit"])].trigger()

    def scribble(self):
        if surface := self.any(Diagram, Plot, Pad, Tiles, Wall):
            target = surface.viewport() if isinstance(surface, Plot) else surface
            start, end = self.place(surface), self.place(surface)
            self.random.choice(
                [
                    lambda: click(target, start),
                    lambda: double_click(target, start),
                    lambda: drag(target, start, end, 3),
                ]
            )()

    def wheel(self):
        if surface := self.any(Diagram, ZoomingPlot):
            turn(surface, self.place(surface), self.random.choice([-5, -1, 1, 5, 20]))

    def drag_gap(self):
        if (card := self.any(ViewCard)) and (board := self.window.stage.board).isVisible():
            start = QPointF(card.geometry().center())
            start += self.random.choice([QPointF(card.width() / 2 + 5, 0), QPointF(0, card.height() / 2 + 5)])
            drag(board, start, QPointF(*(self.random.random() * side for side in board.size().toTuple())), 2)

    def place(self, surface):
        if isinstance(surface, Diagram) and self.random.random() < 0.6:
            return surface.places.rect(
                surface.scene.unit(self.random.randrange(surface.scene.graph.first[-1]))
            ).center()
        return QPointF(self.random.random() * surface.width(), self.random.random() * surface.height())

    def key(self):
        self.window.setFocus()
        press(self.window, self.random.choice(KEYS.split()))

    def diagram_key(self):
        if diagram := self.any(Diagram):
            diagram.setFocus()
            for key in self.random.choices(DIAGRAM_KEYS.split(), k=3):
                press(self.window, key)

    def load(self):
        if self.random.random() < 0.5:
            self.window.classroom.open_file(self.random.choice(course()).name)
        else:
            name = self.random.choice([self.table, "sine", "xor", "digits-net-4", "weight-decay"])
            self.window.document.open(playground.load(name), "Open")

    def resize(self):
        if not self.window.classroom.presentation.active:
            self.window.resize(self.random.randint(800, 1600), self.random.randint(570, 1000))

    def present(self):
        """The key finds the tests' one screen, so the other sizes are windows."""
        press(self.window, "F5")
        self.window.classroom.presentation.start(QSize(*self.random.choice(SCREENS)))


class Strays(QObject):
    """Notes each part of the window that is shown before it has a parent, and so flashes up by itself."""

    def __init__(self, parent):
        super().__init__(parent)
        self.seen = set()
        QApplication.instance().installEventFilter(self)

    def eventFilter(self, target, event):
        shown = event.type() == QEvent.Type.Show and isinstance(target, QWidget)
        if shown and target.windowType() == Qt.WindowType.Window and target is not self.parent():
            self.seen.add(type(target).__name__)
        return False


@pytest.mark.qt_log_ignore("This plugin does not support")
@pytest.mark.qt_log_level_fail("WARNING")
def test_random_use_raises_nothing_paints_no_fault_and_can_all_be_undone(
    open_window, settle, tmp_path, caplog
):
    table = tmp_path / "table.csv"
    table.write_text(
        "a,b,c,kind\n" + "\n".join(f"{i % 7},{i * 0.37 % 3},{i % 5},{'pq'[i % 7 > 3]}" for i in range(60))
    )
    first = playground.load("spirals")
    window = open_window(first)
    monkey, stack, sizes = Monkey(window, table), window.document.undo_stack, []
    strays, seen, looks = Strays(window), {}, 0
    window.player.set_pace(None)
    window.player.play()
    for action in range(1, ACTIONS + 1):
        monkey.act()
        if monkey.random.random() < 1 / BURST:
            QTest.qWait(1)
            looks += 1
            for fault in set(faults(window)) - seen.keys():
                seen[fault] = path = tmp_path / f"{action}.png"
                if not path.exists():
                    window.grab().save(str(path))
                print(fault, path, flush=True)
        if action == 1000:  # A filter on all events doubles the time of a long run.
            QApplication.instance().removeEventFilter(strays)
        if action % 500 == 0 or action == ACTIONS:
            # The undo stack has a limit, so a long run goes back to the start now and then.
            window.document.end_gesture()
            window.player.set_instant(False)
            window.player.pause()
            window.classroom.tutor.leave()
            while stack.done:
                window.document.undo()
            for job in window.findChildren(BackgroundJob):
                job.cancel()
            assert settle(window).problem.experiment == window.document.experiment == first
            window.player.set_pace(None)
            sizes.append(psutil.Process().memory_info().rss >> 20)
            print(action, "actions,", looks, "looks,", sizes[-1], "MB", flush=True)
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert strays.seen == set() and seen == {}
    if len(sizes) >= 10:  # A short run is still loading libraries and filling caches.
        assert min(sizes[-3:]) < 1.1 * max(sizes[: len(sizes) // 2])
