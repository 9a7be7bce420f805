"""The exercises of the course in release 0.2.0, whose hand-ins and stored progress carry no sheet."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from playground.lessons.lesson import Lesson


@cache
def _sheets() -> dict[str, dict[str, Any]]:
    """Each lesson's sheet, by `fingerprint`, with the right choices and its present title added."""
    text = (files("playground.resources") / "released-course.json").read_text(encoding="utf-8")
    return dict(json.loads(text))


def released_title(fingerprint: str) -> str:
    """The title of the released lesson with this fingerprint, or nothing."""
    return str(_sheets().get(fingerprint, {}).get("title", ""))


def released_fingerprints(lesson: Lesson) -> list[str]:
    """The fingerprint that a lesson had in the released course, if it was in it."""
    return [key for key, sheet in _sheets().items() if sheet["title"] == lesson.title and not lesson.is_copy]


def released_sheet(fingerprint: str, lesson: Lesson) -> str:
    """The sheet with this fingerprint if it is a released version of the lesson, or else nothing."""
    return json.dumps(_sheets()[fingerprint]) if fingerprint in released_fingerprints(lesson) else ""
