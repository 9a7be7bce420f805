"""A method's readings have keys such as "step_size". Scripts and released files know them as "Step size"."""

from collections.abc import Mapping
from typing import TypeVar

Value = TypeVar("Value")
COLUMN = "reading."
"""Before a reading's key or name, in a run's history."""


def reading_name(key: str) -> str:
    return "R-hat" if key == "r_hat" else key.replace("_", " ").capitalize()


def reading_key(name: str) -> str:
    return name.lower().replace(" ", "_").replace("-", "_")


def with_reading_names(curves: Mapping[str, Value]) -> dict[str, Value]:
    """A history with the columns that scripts know."""
    return {
        COLUMN + reading_name(key.removeprefix(COLUMN)) if key.startswith(COLUMN) else key: column
        for key, column in curves.items()
    }
