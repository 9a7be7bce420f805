"""Who sent a file, as far as its name and its folders' names say."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

# Full Name_5101_assignsubmission_file, as a folder, or with _ and the file's own name after it.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+(?:_.*)?")
# lastfirst_LATE_5101_88001_own name, where 88001 numbers the file. A date after a word is not such a name.
_CANVAS = re.compile(
    r"(?P<name>[\w-]+?)_(?:LATE_|late_)?(?!20\d\d_\d\d_)(?!\d\d?_\d\d?_)(?P<id>\d+)_"
    r"(?:\d+_.+|text\.html|link\.html)"
)
_ANONYMOUS_CANVAS = re.compile(r"(?:LATE_)?(?P<id>anon_[A-Za-z0-9]{5})_(?:\d+_.+|text\.html|link\.html)")
_ID = re.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<![^\W_])[a-z]{0,3}\d{5,}[a-z]?(?![^\W_])|^[a-z]?\d{3,}$", re.IGNORECASE
)
_ENDINGS = re.compile(r"(\.(answers|playground|zip|txt|json))+$", re.IGNORECASE)


class Sender(NamedTuple):
    name: str
    id: str
    """The student's ID. It is empty if the name has nothing that looks like one."""
    known_from: Literal["moodle", "canvas", "folder", "file"]
    """Moodle's ID numbers the participants of one assignment, and Canvas's numbers its users."""

    @property
    def is_from_platform(self) -> bool:
        """Whether Moodle or Canvas named the sender, so that the student had no say in it."""
        return self.known_from in ("moodle", "canvas")


def platform_sender(names: Iterable[str]) -> Sender | None:
    """The sender in the first of these names that Moodle or Canvas made."""
    for name in names:
        if found := _MOODLE.fullmatch(name):
            person, number = " ".join(found["name"].replace("_", " ").split()), found["id"] or ""
            # With anonymous marking, every student has this name.
            return Sender(f"{person} {number}" if person == "Participant" else person, number, "moodle")
        if found := _ANONYMOUS_CANVAS.fullmatch(name):
            return Sender(found["id"], found["id"], "canvas")
        if (found := _CANVAS.fullmatch(name)) and found["name"] == found["name"].lower():
            return Sender(found["name"], found["id"], "canvas")
    return None


def folder_sender(name: str) -> Sender:
    """The sender of a student's own folder or zip. One word with a digit in it is taken for an ID."""
    name = _ENDINGS.sub("", name)
    is_id = " " not in name and any(map(str.isdigit, name))
    return Sender(name, _id_in(name) or (name if is_id else ""), "folder")


def file_sender(name: str) -> Sender:
    """The sender of a file that lies in no folder of its own."""
    stem = _ENDINGS.sub("", name) if _ENDINGS.search(name) else PurePosixPath(name).stem
    return Sender(stem, _id_in(stem), "file")


def _id_in(name: str) -> str:
    found = _ID.search(name)
    return found[0] if found else ""
