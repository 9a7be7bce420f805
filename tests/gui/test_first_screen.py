"""The launch leaves for later all that the first screen does not show."""

import subprocess
import sys

from playground.gui.cards.registry import CARDS

PROGRAM = """
import os, sys
from playground import load
from playground.gui.application import application
from playground.gui.session.kernels import Kernels
from playground.gui.window import Window
from PySide6 import QtCore

Kernels.prepare = lambda: None
application()
window = Window(load("spirals"))
window.show()
window.grab()
print(*sys.modules, *(f"QtCore.{name}" for name in vars(QtCore)), flush=True)
os._exit(0)
"""

LATER = {
    "numba",
    "scipy",
    "sklearn",
    "ziamath",
    "playground.exchange.formats.format1",
    "playground.gui.cards.compare",
    "playground.gui.cards.inspect",
    "playground.gui.importing.dialog",
    "playground.gui.teaching.caption.panel",
    "playground.gui.teaching.editor.projector",
    "playground.homework.cohort",
    "pyqtgraph.parametertree",
    "QtCore.QXmlStreamReader",
}


def test_the_first_screen_imports_nothing_that_it_does_not_show():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=120)
    loaded = set(done.stdout.split())
    assert "playground.gui.cards.boundary" in loaded, done.stderr
    assert loaded & LATER == set()


def test_every_card_can_be_made_when_it_is_first_needed(open_window):
    window = open_window()
    assert [window.cards[key].name for key in CARDS] == [kind.name or key for key, kind in CARDS.items()]
