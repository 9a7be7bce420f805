"""What the curves say of a run in which the diagnosis finds no fault."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from playground.rounding import short_number

if TYPE_CHECKING:
    from playground.training.history import Curves

_STRETCHES = 12
"""A curve is averaged over so many stretches, so that the sentence does not flicker with its noise."""


def progress_in_words(curves: Curves, chance: float, has_more_columns: bool = False) -> str:
    """The diagnosis waits until it is sure. Until then, this claims no more than the curves show."""
    train = _smoothed(curves["loss.train"])
    role = next((role for role in ("validation", "test") if _is_measured(curves, role)), None)
    if role:
        held_out = _smoothed(curves[f"loss.{role}"])
        best = int(held_out.argmin())
        if held_out[-1] > 1.1 * held_out[best] + 0.005 * chance and train[-1] < train[best]:
            return f"The {role} loss has risen while the training loss fell: an early sign of overfitting."
    # The last loss counts too, since an edit can undo the training at a stroke.
    if chance and max(train[-1], curves["loss.train"][-1]) > 0.95 * chance:
        return "So far, by its loss, the network does little or no better than guessing."
    if has_more_columns and train[-1] > 0.5 * chance:
        return "Much is left unexplained. The table has more columns, and All columns brings them in."
    if role and is_far_above(held_out[-1], train[-1], chance):
        losses = (short_number(curves[f"loss.{each}"][-1], 2) for each in (role, "train"))
        return "The {} loss, at {}, is far above the training loss, at {}.".format(role, *losses)
    state = "is falling" if train[-1] < 0.97 * train[-min(len(train), 3)] else "is nearly level"
    if not role:
        return f"The training loss {state}. Without test rows, overfitting would not show."
    return f"The training loss {state}, and there is no sign of overfitting."


def is_far_above(held_out: float, train: float, chance: float) -> bool:
    """Whether a loss on held-out rows is far above the training loss."""
    return bool(held_out > max(2 * train, train + 0.25 * chance))


def _is_measured(curves: Curves, role: str) -> bool:
    return f"loss.{role}" in curves and bool(np.isfinite(curves[f"loss.{role}"][-1]))


def _smoothed(curve: np.ndarray) -> np.ndarray:
    starts = np.unique(np.arange(_STRETCHES) * len(curve) // _STRETCHES)
    means = np.add.reduceat(curve, starts) / np.diff(starts, append=len(curve))
    return np.where(np.isnan(means), np.inf, means)
