"""What the editor and the process that draws its previews say to each other."""

import pickle
from typing import NamedTuple

from playground.lessons.lesson import LessonStep

HEAD = 8
"""Every message starts with its length, in this many bytes."""


class Request(NamedTuple):
    """Asks for pictures of a step. A later request replaces it."""

    number: int
    title: str
    steps: tuple[LessonStep, ...]
    """The steps in the editor, which need not make a valid lesson."""
    place: int
    size: tuple[int, int]
    asks: bool
    """Whether the step's question is still open."""
    dark: bool


class Picture(NamedTuple):
    number: int
    """The number of the request that this answers."""
    width: int
    height: int
    pixels: bytes
    """The image's pixels, in Qt's RGB32."""
    progress: str
    """How far the training has come. It is empty in the picture of the finished step."""
    warnings: tuple[str, ...]


class Refusal(NamedTuple):
    """Says why a request has no picture."""

    number: int
    reason: str


class Probe(NamedTuple):
    """Asks what lies at a place in the picture, given in shares of its width and height."""

    x: float
    y: float
    is_click: bool


class Found(NamedTuple):
    probe: Probe
    at: str | None
    """The target, written as a callout's `at`, or None if a callout cannot point there."""


def packed(message: object) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(HEAD) + body
