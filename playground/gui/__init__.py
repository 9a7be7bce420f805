"""The window. No other package imports Qt."""

import builtins

from playground.gui.overrides import guard_overrides

# PySide reads the source of each module that is imported after it, to support a `__feature__` we do not use.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
guard_overrides()
