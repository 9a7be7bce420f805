import subprocess
import sys

FAULTY = """
import os, pkgutil, sys
from importlib import import_module
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget
import playground.gui
from playground.gui.application import application
from playground.gui.overrides import overrides

app, heard = application(), set()

class Faulty(QWidget):
    __module__ = "playground.gui.imported_late"

    def resizeEvent(self, event) -> None:
        ()[0]

    def sizeHint(self) -> QSize:
        return 1 // 0

sys.excepthook = lambda kind, *_: heard.add(kind.__name__)
window = QWidget()
QVBoxLayout(window).addWidget(Faulty())
window.show()
window.resize(900, 700)
window.grab()
print(*sorted(heard))

for module in pkgutil.walk_packages(playground.gui.__path__, "playground.gui."):
    for kind in vars(import_module(module.name)).values():
        if isinstance(kind, type) and kind.__module__ == module.name:
            for name, method in overrides(kind):
                if not hasattr(method, "__wrapped__"):
                    print("unguarded:", kind.__name__, name)
print("done", flush=True)
os._exit(0)
"""


def test_an_exception_in_any_method_that_qt_calls_is_reported_and_the_program_goes_on():
    done = subprocess.run([sys.executable, "-c", FAULTY], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "IndexError ZeroDivisionError\ndone\n")
