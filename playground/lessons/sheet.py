"""A sheet: the exercises of a lesson as one student got them, which a hand-in carries to the marker.

It is JSON, taken from the keys of a lesson file as they are written, so that every release makes the same
sheet of the same file. A table is replaced by its digest.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from playground.data.sources.imported import Pasted
from playground.lessons.lesson import Lesson

_LESSON_KEYS = ("format", "id", "title", "experiment")
_STEP_KEYS = (
    "id",
    "title",
    "experiment",
    "set",
    "train",
    "resume",
    "study",
    "question",
    "goals",
    "locked",
    "max_steps",
)
UNSEALED = "none"
"""Stands for the seal in a lesson without answers that is not, or not yet, a students' copy."""
_TABLE = "#table"
"""The one key of the object that stands for a table."""


def table_texts(lesson: Lesson) -> list[str]:
    """The text of each table that a step is on, in order."""
    sources = (experiment.data.source for experiment in (lesson.experiment, *lesson.experiments))
    return list(dict.fromkeys(source.text for source in sources if isinstance(source, Pasted)))


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def _with_texts(value: Any, change: Callable[[str], object]) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def sheet_text(file: Mapping[str, Any], tables: Sequence[str]) -> str:
    """The sheet of a lesson file without answers, from its keys and its `table_texts`."""
    marks = {text: {_TABLE: [place, _digest(text)]} for place, text in enumerate(tables)}
    steps = [{key: step[key] for key in _STEP_KEYS if key in step} for step in file["steps"]]
    keys = {key: file[key] for key in _LESSON_KEYS if key in file} | {"steps": steps}
    return json.dumps(_with_texts(keys, lambda text: marks.get(text, text)), sort_keys=True, default=str)


def sheet_keys(sheet: str, tables: Sequence[str]) -> tuple[Any, bool]:
    """A sheet as the keys of a lesson file, and whether all its tables are among these.

    In place of one that is not, it has the table that now stands where that one did.
    """
    known, missing = {_digest(text): text for text in tables}, []

    def with_table(keys: dict[str, Any]) -> Any:
        if _TABLE not in keys:
            return keys
        place, digest = keys[_TABLE]
        if digest in known:
            return known[digest]
        missing.append(place)
        return tables[min(place, len(tables) - 1)] if tables else ""

    return json.loads(sheet, object_hook=with_table), not missing
