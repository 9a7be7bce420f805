"""The parts of pyqtgraph that the plots use. The rest of the window takes `pg` from here.

A plain `import pyqtgraph` would be a fifth of the time to the first window, for two reasons:

- It imports all its widgets and items. Here, those that `_USED` does not name are skipped.
- It copies each of Qt's classes into modules of its own, and PySide makes a class when it is first named.
  Here, it is given PySide's modules as its own, and they list no names to copy.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from PySide6 import QtCore, QtGui, QtWidgets

__all__ = ["GarbageCollector", "pg"]

_USED = {"GraphicsItem", "GraphicsObject", "GraphicsView", "ImageItem", "PlotCurveItem", "ScatterPlotItem"}
"""The modules of pyqtgraph's widgets and items that are loaded.

To use another, add its module here, with those that it imports.
"""
_OPTIONAL = re.compile(r"pyqtgraph\.(?:graphicsItems\.|widgets\.|(?=imageview|WidgetGroup|SignalProxy))(\w+)")


class _Skipper(MetaPathFinder, Loader):
    """Gives an empty module for each part that is not used."""

    def __init__(self) -> None:
        self.skipped: list[str] = []

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        part = _OPTIONAL.fullmatch(name)
        return ModuleSpec(name, self) if part and part[1] not in _USED else None

    def exec_module(self, module: ModuleType) -> None:
        self.skipped.append(module.__name__)
        own_name = module.__name__.rpartition(".")[2]
        vars(module).update({"__all__": [], own_name: None})  # pyqtgraph asks for a few classes by name.


@contextmanager
def _skipping_unused_parts() -> Iterator[None]:
    skipper = _Skipper()
    sys.meta_path.insert(0, skipper)
    try:
        yield
    finally:
        sys.meta_path.remove(skipper)
        for name in skipper.skipped:
            del sys.modules[name]


@contextmanager
def _sharing_qt_modules() -> Iterator[None]:
    listers = {module: module.__dir__ for module in (QtCore, QtGui, QtWidgets)}
    for module in listers:
        sys.modules.setdefault(module.__name__.replace("PySide6", "pyqtgraph.Qt"), module)
        vars(module)["__dir__"] = list
    try:
        yield
    finally:
        for module, lister in listers.items():
            vars(module)["__dir__"] = lister


with _skipping_unused_parts(), _sharing_qt_modules():
    import pyqtgraph as pg
    from pyqtgraph.util.garbage_collector import GarbageCollector

pg.setConfigOption("exitCleanup", False)  # It only concerns ViewBox, which is skipped.
