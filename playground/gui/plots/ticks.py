"""Round numbers for axes."""

import math

from playground.data.dates import date_text, days, moment_of
from playground.gui.controls import short_number
from playground.rounding import superscript

Ticks = list[tuple[float, str]]

_ROUND_MINUTES = (1, 5, 15, 30, 60, 180, 360, 720, *(1440 * count for count in (1, 2, 7, 14)))


def round_up(value: float, multiples: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The least of `multiples` times a power of ten that is no smaller than a positive `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(multiple * power for multiple in multiples if multiple * power >= value * (1 - 1e-9))


def round_ticks(low: float, high: float, most: int, log: bool, whole: bool = False) -> Ticks:
    """About `most` round ticks, and no fewer than the two that it takes to read a scale."""
    for count in range(max(2, most), 12):
        if len(ticks := log_ticks(low, high, count) if log else linear_ticks(low, high, count, whole)) > 1:
            break
    return ticks


def linear_ticks(low: float, high: float, most: int, whole: bool = False) -> Ticks:
    if not (high > low and math.isfinite(high - low)):
        return []
    gap = max(round_up((high - low) / max(1, most)), 1 if whole else 0)
    numbers = range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)
    return [(number * gap, _written(number * gap, gap)) for number in numbers]


def log_ticks(low: float, high: float, most: int) -> Ticks:
    """The ticks for an axis whose coordinates are logarithms to base 10."""
    decades = range(math.ceil(low - 1e-9), math.floor(high + 1e-9) + 1)
    if high - low < 1:
        return [
            (math.log10(value), text) for value, text in linear_ticks(10**low, 10**high, most) if value > 0
        ]
    if len(decades) * 2 <= most and len(decades) < 3:
        values = (
            factor * 10.0**decade for decade in range(decades.start - 1, decades.stop) for factor in (1, 3)
        )
        return [
            (math.log10(v), short_number(v)) for v in values if low - 1e-9 <= math.log10(v) <= high + 1e-9
        ]
    gap = max(1, round(round_up(len(decades) / max(1, most), (1, 2, 3, 5, 10))))
    shown = [decade for decade in decades if decade % gap == 0]
    plain = all(-3 <= decade <= 3 for decade in shown)
    return [
        (
            decade,
            short_number(10.0**decade) if plain or not decade else "10" + superscript(decade),
        )
        for decade in shown
    ]


def date_ticks(low: float, high: float, most: int) -> Ticks:
    """The ticks for an axis of days since 1970: the starts of years, months, days, hours or minutes."""
    gap = (high - low) / max(2, most)
    if gap > 14:
        step = round(
            round_up(gap / 30.5, (1, 2, 3, 6, 12)) if gap < 183 else 12 * max(1, round_up(gap / 365.25))
        )
        first, last = (12 * moment.year + moment.month - 1 for moment in map(moment_of, (low, high)))
        months = (divmod(month, 12) for month in range(first, last + 1) if month % step == 0)
        starts = [
            (days(f"{year:04}-{month + 1:02}-01", True), 7 if step < 12 else 4) for year, month in months
        ]
        return [(start, date_text(start)[:length]) for start, length in starts if low <= start <= high]
    step = next(minutes for minutes in _ROUND_MINUTES if minutes >= 1440 * gap)
    places = [
        number * step / 1440 for number in range(math.ceil(low * 1440 / step), int(high * 1440 // step) + 1)
    ]
    return [(place, date_text(place)[11:16] or date_text(place)) for place in places]


def _written(value: float, gap: float) -> str:
    for unit, letter in ((1e6, "M"), (1e3, "k")):
        if value and 10 * unit <= 20 * gap < 1e4 * unit and (unit > 1e3 or gap >= 5000):
            return short_number(value / unit, 8) + letter
    return short_number(value, 10)
