"""Which columns of a table are the inputs and the target: as the user said, or else the likeliest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from playground.data.source import MOST_INPUTS
from playground.data.tables.cells import quoted
from playground.data.tables.guessing import (
    Task,
    has_open_ended_counts,
    is_data,
    likeliest_inputs,
    likeliest_targets,
    obvious_image,
    pixel_columns,
)
from playground.data.tables.layout import no_table
from playground.data.tables.table import SettingNeeded, Table
from playground.settings import InputError

ALL = "all"
_RANGE = re.compile(r"(\d{1,9}) ?[-–] ?(\d{1,9})")

Keys = Sequence[str | int]


@dataclass(frozen=True)
class ColumnChoice:
    """Columns by name."""

    inputs: tuple[str, ...]
    targets: tuple[str, ...]
    task: Task
    image: tuple[int, int] | None
    categories: tuple[str, ...] = ()
    """The inputs whose numbers stand for categories. A column of words always is one."""
    other_targets: tuple[str, ...] = ()
    """If the target was guessed, the columns that are as plausible."""


def wants_all(table: Table, inputs: Keys | None) -> bool:
    return any(str(key).strip().casefold() == ALL for key in inputs or ()) and table.named(ALL) is None


def propose(
    table: Table,
    inputs: Keys | None = None,
    targets: Keys | None = None,
    task: Task | None = None,
    image: tuple[int, int] | None = None,
    categories: Keys | None = None,
) -> ColumnChoice:
    """Check what is given, and fill in the likeliest for the rest."""
    if len(table.columns) < 2 or len(table.lines) < 2 or _is_prose(table):
        raise no_table(table.title)
    everything = wants_all(table, inputs)
    wanted = _places(table, targets or ())
    named = [key for key in inputs or () if not (everything and str(key).strip().casefold() == ALL)]
    seen = _places(table, named, passing=wanted)
    for place in {*seen, *wanted}:
        if (seen + wanted).count(place) > 1:
            raise InputError(f"The column {quoted(table.names[place])} is chosen twice. Give it one role.")
    free = [place for place in range(len(table.columns)) if place not in seen + wanted]
    others: list[int] = []
    if not wanted:
        wanted, others = _targets(table, free, task)
        free = [place for place in free if place not in wanted]
    if image and not seen:
        seen = free if len(free) == image[0] * image[1] else pixel_columns(table, free)
    elif not seen and (pixels := obvious_image(table, free)):
        image, seen = pixels
    elif everything:
        seen = sorted([*seen, *(place for place in free if is_data(table, place))])
    elif not seen:
        seen = likeliest_inputs(table, free)
    _check_inputs(table, seen, image)
    if len(wanted) > 1 and task == "classification":
        raise SettingNeeded(
            "Classification takes one target column. Choose one, or set task to regression.", "task"
        )
    declared = {place for place, kind in table.declared.items() if kind in ("category", "nominal")}
    nominal = {place for place in declared if not named or table.declared[place] == "category"}
    if not named and not image:
        nominal |= {place for place in seen if has_open_ended_counts(table.columns[place])}
    if categories is not None:
        nominal = set(_places(table, categories))

    def names(places: Sequence[int]) -> tuple[str, ...]:
        return tuple(table.columns[place].name for place in places)

    coded = [
        place for place in seen if place in nominal and table.columns[place].profile.numeric and not image
    ]
    task = task or _task(table, wanted, declared | nominal)
    return ColumnChoice(names(seen), names(wanted), task, image, names(coded), names(others))


def _is_prose(table: Table) -> bool:
    """Whether no column has numbers, or a value that comes twice."""
    profiles = (column.profile for column in table.columns)
    return not any(profile.numeric or profile.distinct < profile.filled for profile in profiles)


def _places(table: Table, keys: Keys, passing: Sequence[int] = ()) -> list[int]:
    """A range such as 3-32 leaves out the columns in `passing`."""
    places = []
    for key in keys:
        if isinstance(key, str) and table.named(key) is None and (ends := _RANGE.fullmatch(key.strip())):
            first, last = sorted(table.find(int(end)) for end in ends.groups())
            places += [place for place in range(first, last + 1) if place not in passing]
        else:
            places.append(table.find(key))
    return places


def _targets(table: Table, free: list[int], task: Task | None) -> tuple[list[int], list[int]]:
    """The likeliest, and others that are as plausible."""
    if not free:
        raise InputError(f"{table.title} has no column left for the target. Choose fewer inputs.")
    declared = [place for place in table.declared_targets if place in free]
    if (
        len(declared) > 1
        and task != "classification"
        and all(table.columns[p].profile.numeric for p in declared)
    ):
        return declared, []
    likeliest = declared or likeliest_targets(table, free, task)
    return likeliest[:1], likeliest[1:]


def _check_inputs(table: Table, seen: list[int], image: tuple[int, int] | None) -> None:
    if not seen:
        raise InputError(
            f"{table.title} has no column of numbers or categories to use as an input, beside the target."
        )
    if len(seen) > MOST_INPUTS:
        raise InputError(f"{len(seen):,} columns are inputs, and the limit is {MOST_INPUTS:,}. Choose fewer.")
    if image and len(seen) != image[0] * image[1]:
        raise SettingNeeded(
            f"An image of {image[0]} × {image[1]} has {image[0] * image[1]:,} pixels, but {table.title} has "
            f"{len(seen):,} columns for them. Correct image, or the choice of columns.",
            "image",
        )


def _task(table: Table, targets: list[int], nominal: set[int]) -> Task:
    place, profile = targets[0], table.columns[targets[0]].profile
    like_classes = profile.like_classes and table.declared.get(place) != "number"
    classes = place in nominal or like_classes or not profile.numeric
    return "classification" if classes and len(targets) == 1 else "regression"
