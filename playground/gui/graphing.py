"""pyqtgraph, imported in about half the usual time. The rest of the window takes `pg` from here.

PySide makes each of Qt's classes when it is first named. pyqtgraph names them all, to copy them into modules
of its own. So it is given PySide's modules as its own, and they list no names while it is imported.
"""

import sys

from PySide6 import QtCore, QtGui, QtWidgets

__all__ = ["GarbageCollector", "pg"]

_MODULES = {"QtCore": QtCore, "QtGui": QtGui, "QtWidgets": QtWidgets}
_listers = {module: module.__dir__ for module in _MODULES.values()}

for _name, _module in _MODULES.items():
    sys.modules.setdefault(f"pyqtgraph.Qt.{_name}", _module)
    vars(_module)["__dir__"] = list
try:
    import pyqtgraph as pg
    from pyqtgraph.util.garbage_collector import GarbageCollector
finally:
    for _module, _lister in _listers.items():
        vars(_module)["__dir__"] = _lister
