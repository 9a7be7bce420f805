"""Turns predictions over the plane into colours."""

import numpy as np
from PySide6.QtGui import QColor

from playground.gui.theme import lookup_table, mix, theme

_TINT = 0.22
"""How strongly a certain prediction colours the background, which must leave the points legible."""


def class_shades(probabilities: np.ndarray, hard: bool = False, tint: float = _TINT) -> np.ndarray:
    """RGB bytes: the likeliest class's colour, fading out as its lead over the next shrinks."""
    first, *others = np.fmax(np.moveaxis(probabilities, -1, 0), 0, dtype=np.float32, order="C")
    second, winner = np.zeros_like(first), np.zeros(first.shape, np.intp)
    classes = probabilities.shape[-1]
    for number, share in enumerate(others, 1):
        winner[share > first] = number
        first, second = np.maximum(first, share), np.maximum(second, np.minimum(first, share))
    card = theme.colours.card
    tables = [lookup_table(card, mix(card, theme.class_colour(number), tint)) for number in range(classes)]
    lead = 255 if hard else ((first - second).clip(0, 1) * 255).astype(np.intp)
    return np.concatenate(tables).take(winner * 256 + lead, axis=0)


def score_shades(scores: np.ndarray, has_margin: bool, hard: bool = False) -> np.ndarray:
    """RGB bytes: the colour of the class with the highest score, fading out as its lead shrinks.

    The colour is full from the edge of a margin on. Without a margin, scores have no scale of their own.
    """
    scores = np.nan_to_num(scores.clip(-1e100, 1e100))
    behind = scores.max(axis=-1, keepdims=True) - scores
    full = 1.0 if has_margin else float(np.partition(behind, 1, axis=-1)[..., 1].max()) / 2 or 1.0
    return class_shades(1.0 * (behind == 0) if hard else (1 - behind / full).clip(0), hard)


def doubt(probabilities: np.ndarray) -> np.ndarray:
    """The entropy of the predicted classes, from 0 (certain) to 1 (all equally likely)."""
    shares = np.nan_to_num(probabilities).clip(1e-12, 1)
    return -(shares * np.log(shares)).sum(axis=-1) / np.log(max(2, shares.shape[-1]))


def doubt_table() -> np.ndarray:
    return lookup_table(theme.colours.card, mix(theme.colours.card, theme.colours.muted, 0.7))


def density_colour(share: float) -> QColor:
    return mix(theme.colours.card, theme.colours.positive, 0.65 * share)


def density_table() -> np.ndarray:
    return lookup_table(theme.colours.card, density_colour(1))


def value_table(strength: float = 1.0) -> np.ndarray:
    """The colour table for a regression's targets, low to high, as its output unit has in the diagram."""
    card = theme.colours.card
    low, high = (mix(card, QColor(*end), strength) for end in theme.diverging()[[0, -1]].tolist())
    return lookup_table(low, card, high)


def shades(values: np.ndarray, low: float, high: float, table: np.ndarray) -> np.ndarray:
    shares = np.nan_to_num((values - low) / ((high - low) or 1.0), nan=0.5).clip(0, 1)
    return table.take((shares * 255).astype(np.intp), axis=0)
