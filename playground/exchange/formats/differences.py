"""One experiment written as its difference from another, by the keys of the experiment file."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_core import to_jsonable_python

from playground.data.description import Drawn
from playground.data.point_list import PointList
from playground.experiment import Experiment
from playground.settings import Settings

Difference = dict[str, Any]
"""A `setting` and its `value`. With `keep`, so many items of the old list come before those of `value`."""


def differences(before: Settings, after: Settings, above: str = "") -> Iterator[Difference]:
    for key, new in after:
        old = getattr(before, key)
        if old is new or type(after).model_fields[key].exclude or old == new:
            continue
        if isinstance(new, Settings) and type(old) is type(new):
            yield from differences(old, new, f"{above}{key}.")
        elif isinstance(new, tuple | PointList) and isinstance(old, tuple | PointList):
            # Each dab of the brush is an edit, and must not write all the earlier points again.
            kept = _shared(old, new)
            yield {"setting": above + key, "keep": kept, "value": to_jsonable_python(new[kept:])}
        else:
            yield {"setting": above + key, "value": to_jsonable_python(new)}


def with_differences(experiment: Experiment, changed: Sequence[Difference]) -> Experiment:
    # The units' settings are listed if they differ, and must not follow other layers by themselves.
    edits: dict[str, Any] = (
        {"network.units": experiment.network.units} if changed and experiment.network.units else {}
    )
    for difference in changed:
        path, kept, value = difference["setting"], difference.get("keep"), difference["value"]
        if kept and isinstance(old := experiment.get(path), PointList):
            value = old.first(kept).extended(Drawn.checked({"added": value}).added)
        elif kept:
            value = (*old[:kept], *value)
        edits[path] = value
    return experiment.edit_all(edits)


def _shared(old: Sequence[Any], new: Sequence[Any]) -> int:
    if isinstance(old, PointList) and isinstance(new, PointList):
        return old.shared(new)
    count = min(len(old), len(new))
    return next((place for place in range(count) if old[place] != new[place]), count)
