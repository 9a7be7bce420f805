"""Keeps Python's exceptions out of Qt.

When an exception leaves a method that Qt has called, PySide reads it as an exception object. One that was
raised in C, such as a division by zero, is not yet such an object in Python 3.11, and the process crashes.
Any other is raised again from whichever call into Qt was under way, far from its cause.
"""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtWidgets import QGraphicsItem

_NEUTRAL: dict[Any, Any] = {
    bool: False,
    int: 0,
    QSize: QSize(),
    QRectF: QRectF(),
    Qt.Orientation: Qt.Orientation(0),
}
"""What a failed method answers, by the type that it is declared to return."""


def guard_overrides() -> None:
    """Make each override of a Qt method hand its exceptions to `sys.excepthook`, and return.

    It covers every class of this package that is defined from now on, however late it is imported.
    """
    for root in (QObject, QGraphicsItem):
        root.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment, method-assign]


def _guard_class(kind: type) -> None:
    if kind.__module__.startswith("playground."):
        for name, method in overrides(kind):
            setattr(kind, name, _guarded(method))


def overrides(kind: type) -> list[tuple[str, Callable[..., Any]]]:
    """The methods that a class defines in place of Qt's."""
    bases = [base for base in kind.__mro__ if base.__module__.startswith("PySide6")]
    return [
        (name, method)
        for name, method in vars(kind).items()
        if isfunction(method) and not name.startswith("__") and any(name in vars(base) for base in bases)
    ]


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    declared = method.__annotations__.get("return")
    neutral = next((value for kind, value in _NEUTRAL.items() if declared in (kind, kind.__name__)), None)

    @wraps(method)
    def guarded(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return neutral

    return guarded
