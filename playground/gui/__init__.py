"""The window. No other package imports Qt."""

import builtins

import PySide6  # noqa: F401

# PySide reads the source of each module that is imported after it, to support a `__feature__` we do not use.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
