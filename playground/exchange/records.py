"""A run's record as JSON and a block of numbers. Reading it builds only the kinds of object named here.

The JSON is a list of entries. A value is a JSON scalar, or [n] for the object that entry n makes, so what
the states share is written once. The last entry is the record.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from playground.data.scaling import Scaling
from playground.experiment import Experiment
from playground.methods.method import MethodState
from playground.network.moves import Moves
from playground.settings import Settings
from playground.training.change import Change
from playground.training.run import Record
from playground.training.state import Best, State

_KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (Record, State, MethodState, Best, Scaling, Change, Moves)
}
_KINDS["Step"] = MethodState
_CHECKPOINT_BYTES = 8_000_000

Difference = tuple[str, int, Any]
"""A setting's path, how many of its old items stay if it is a list, and its new value or further items."""


def pack(record: Record, experiment: Experiment) -> tuple[bytes, bytes]:
    """Each experiment in the record is written as its difference from the last, starting at `experiment`."""
    packer = _Packer(experiment)
    # The log goes first, in which neighbours differ by one edit.
    for _, change in record.log:
        packer.value(change.experiment)
    packer.value(record._replace(checkpoints=_thinned(record)))
    return "\n".join(["[", ",\n".join(map(json.dumps, packer.entries)), "]"]).encode(), b"".join(
        packer.blocks
    )


def unpack(entries: bytes, numbers: bytes, experiment: Experiment) -> Record:
    """Raises ValueError, TypeError or LookupError if they are not what `pack` wrote."""
    made: list[Any] = []
    offset = 0

    def value(written: Any) -> Any:
        return made[written[0]] if isinstance(written, list) else written

    for kind, content in json.loads(entries):
        if kind in ("array", "number"):
            dtype, shape, order = np.dtype(content[0]), content[1], content[2]
            if dtype.kind not in "biuf" or min(shape, default=0) < 0:
                raise ValueError("not an array of numbers")
            array = np.frombuffer(numbers, dtype, math.prod(shape), offset).reshape(shape, order=order)
            offset += array.nbytes
            made.append(array.copy(order) if kind == "array" else array[()])
        elif kind == "experiment":
            experiment = experiment.edit_all(
                {path: (*experiment.get(path)[:kept], *new) if kept else new for path, kept, new in content}
            )
            made.append(experiment)
        elif kind == "tuple":
            made.append(tuple(map(value, content)))
        else:
            named = {key: value(written) for key, written in content.items()}
            made.append(named if kind == "dict" else _KINDS[kind](**named))
    if not isinstance(made[-1], Record):
        raise ValueError("not a record")
    return made[-1]


def _thinned(record: Record) -> tuple[State, ...]:
    """Any step can be replayed from the first state. The others only make a rewind quicker."""
    size = record.state.size
    return record.checkpoints[:: math.ceil(len(record.checkpoints) / max(1, _CHECKPOINT_BYTES // size))]


class _Packer:
    def __init__(self, experiment: Experiment) -> None:
        self.entries: list[tuple[str, Any]] = []
        self.blocks: list[bytes] = []
        self._experiment = experiment
        self._seen: dict[int, tuple[int, object]] = {}
        """By id: the entry, and the object itself so that its id is not used again."""

    def value(self, thing: Any) -> Any:
        if thing is None or type(thing) in (bool, int, float, str):
            return thing
        if id(thing) not in self._seen:
            self.entries.append(self._entry(thing))
            self._seen[id(thing)] = (len(self.entries) - 1, thing)
        return [self._seen[id(thing)][0]]

    def _entry(self, thing: Any) -> tuple[str, Any]:
        if isinstance(thing, np.ndarray | np.generic):
            # A matrix in the other order would be summed in another order, and round differently.
            order: Any = "F" if thing.flags.fnc else "C"
            self.blocks.append(thing.tobytes(order))
            return "array" if isinstance(thing, np.ndarray) else "number", (
                thing.dtype.str,
                thing.shape,
                order,
            )
        if isinstance(thing, Experiment):
            before, self._experiment = self._experiment, thing
            return "experiment", list(_differences(before, thing))
        if type(thing) is tuple:
            return "tuple", [self.value(item) for item in thing]
        if type(thing) is dict:
            return "dict", {key: self.value(item) for key, item in thing.items()}
        kind = _KINDS[type(thing).__name__]
        names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
        return type(thing).__name__, {name: self.value(getattr(thing, name)) for name in names}


def _differences(before: Settings, after: Settings, above: str = "") -> Iterator[Difference]:
    for key, new in after:
        old = getattr(before, key)
        if old is new or old == new:
            continue
        if isinstance(new, Settings) and type(old) is type(new):
            yield from _differences(old, new, f"{above}{key}.")
            continue
        kept = 0
        if isinstance(new, tuple) and isinstance(old, tuple):
            # Each dab of the brush is an edit, and must not write all the earlier points again.
            shared = min(len(old), len(new))
            kept = next((place for place in range(shared) if old[place] != new[place]), shared)
        yield above + key, kept, to_jsonable_python(new[kept:] if kept else new)
