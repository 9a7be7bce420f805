"""Reading and writing lessons, and the course that is shipped."""

import os
import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from playground.data.sources.imported import Imported, Pasted
from playground.exchange.formats.format1.rows import with_first_columns
from playground.experiment import read_text
from playground.lessons.lesson import Lesson
from playground.lessons.view_keys import with_views
from playground.lessons.writing import as_toml
from playground.settings import InputError, read_toml

SUFFIX = ".lesson"


class Listing(NamedTuple):
    """Enough for a table of contents, which is far quicker to read than the lessons are to validate."""

    name: str
    number: int
    title: str
    chapter: str
    summary: str


class Route(NamedTuple):
    """A part of the course, in the course's order."""

    name: str
    title: str
    summary: str
    lessons: tuple[Listing, ...]


@cache
def _texts() -> dict[str, str]:
    found = (
        file for file in (files("playground.resources") / "lessons").iterdir() if file.name.endswith(SUFFIX)
    )
    return dict(sorted((file.name.removesuffix(SUFFIX), file.read_text(encoding="utf-8")) for file in found))


@cache
def course() -> tuple[Listing, ...]:
    heads = {name: tomllib.loads(text) for name, text in _texts().items()}
    return tuple(
        Listing(name, int(name.split("-")[0]), head["title"], head["chapter"], head["summary"])
        for name, head in heads.items()
    )


@cache
def routes() -> dict[str, Route]:
    tables = tomllib.loads((files("playground.resources") / "routes.toml").read_text(encoding="utf-8"))
    listed = {_subject(listing.name): listing for listing in course()}
    return {
        name: Route(name, table["title"], table["summary"], tuple(listed[each] for each in table["lessons"]))
        for name, table in tables.items()
    }


def _subject(name: str) -> str:
    return name.partition("-")[2] if re.match("[0-9]{2}-", name) else ""


def shipped_name(name: str) -> str | None:
    """The subject decides, so a name goes on working when its lesson gets another number."""
    return next((each for each in _texts() if _subject(each) == _subject(name)), None)


def parse_lesson(text: str) -> Lesson:
    values = read_toml(text)
    lesson = Lesson.checked(with_views(values))
    if any(experiment.data.source.name == "file" for experiment in lesson.experiments):
        raise InputError("A lesson holds its own data and reads no other file. Use a source named 'table'.")
    # A table that format 1 recorded without its columns keeps those that it guessed.
    return _with_tables(lesson, with_first_columns) if values.get("format") == 1 else lesson


def _with_tables(lesson: Lesson, complete: Callable[[Imported], Imported]) -> Lesson:
    """The lesson with `complete` applied to each table whose columns are left to be guessed."""
    edits: dict[str, Any] = {}
    places = {"": lesson.experiment} | {f"steps.{n}.": step.experiment for n, step in enumerate(lesson.steps)}
    for place, experiment in places.items():
        source = experiment and experiment.data.source
        if isinstance(source, Pasted) and None in (source.inputs, source.target, source.task):
            edits[f"{place}experiment.data.source"] = complete(source)
    return lesson.edit_all(edits)


def is_lesson(name: str) -> bool:
    return name.lower().endswith(SUFFIX) or (shipped_name(name) is not None and not os.path.exists(name))


def load_lesson(name: str | os.PathLike[str]) -> Lesson:
    """A file, or the name of a shipped lesson."""
    shipped = shipped_name(os.fspath(name))
    text = _texts()[shipped] if shipped else read_text(Path(name), "lesson")
    try:
        return parse_lesson(text)
    except InputError as error:
        raise InputError(f"{Path(name).name}: {error}") from None


def lesson_text(lesson: Lesson) -> str:
    return as_toml(_with_tables(lesson, Imported.with_columns))
