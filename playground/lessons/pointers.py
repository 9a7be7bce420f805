"""Words of a lesson's text that point into the picture, or at an entry of the glossary."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

POINTER = re.compile(r"\[([^\[\]\n]+)\]\(((?:unit|link|point|curve|term)(?::[^()\n]*)?)\)")
"""Such as [this](unit:1,0), [it](link:0,0,1,0), [here](point:17), [dashed](curve:test), [epoch](term)."""
_NUMBERS = {"unit": 2, "link": 4, "point": 1}


class Pointer(NamedTuple):
    kind: str
    numbers: tuple[int, ...] = ()
    name: str = ""

    @classmethod
    def read(cls, words: str, target: str) -> "Pointer":
        kind, _, rest = target.partition(":")
        if kind == "curve":
            return cls(kind, name=rest or words)
        if kind == "term":
            if (rest or words).lower() not in glossary():
                raise ValueError(f"The glossary has no '{rest or words}'. It has {', '.join(glossary())}.")
            return cls(kind, name=(rest or words).lower())
        if not re.fullmatch(",".join([" *[0-9]{1,7} *"] * _NUMBERS[kind]), rest):
            raise ValueError(f"'{target}' needs {_NUMBERS[kind]} whole numbers after the colon.")
        return cls(kind, tuple(map(int, rest.split(","))))


def pointers_in(text: str) -> list[Pointer]:
    return [Pointer.read(*match.groups()) for match in POINTER.finditer(text)]


@cache
def glossary() -> dict[str, str]:
    entries = tomllib.loads((files("playground.resources") / "glossary.toml").read_text(encoding="utf-8"))
    return {term.lower(): meaning for term, meaning in entries.items()}
