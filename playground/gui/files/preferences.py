"""What the program remembers between launches, apart from work."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from playground.exchange.writing import write_text
from playground.settings import InputError, Settings

MOST_RECENT = 10

Side = Annotated[int, Field(ge=200, le=20_000)]


class Preferences(Settings):
    size: tuple[Side, Side] | None = None
    maximised: bool = False
    dark: bool = False
    recent: tuple[str, ...] = ()

    @classmethod
    def read(cls, path: Path) -> Self:
        """The defaults, if the file is missing or damaged."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return cls()

    @classmethod
    def update(cls, path: Path, **changes: Any) -> None:
        """Read first, since another instance may have written. Preferences are not worth a complaint."""
        with suppress(OSError, InputError, ValueError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, cls.read(path).edit_all(changes).model_dump_json(indent=2))
