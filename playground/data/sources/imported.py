"""The user's own tables: a file, or text that is held in the experiment."""

from abc import abstractmethod
from collections.abc import Hashable
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, StrictInt

from playground.data.file_copy import FileCopy, check_size
from playground.data.recent import Recent
from playground.data.source import Progress, Rows, Source
from playground.data.tables.cells import Mark, is_number
from playground.data.tables.choice import ALL, ColumnChoice, propose
from playground.data.tables.files import read_file
from playground.data.tables.guessing import Task
from playground.data.tables.observations import observe
from playground.data.tables.table import Table
from playground.data.tables.text import read_text
from playground.settings import setting

Key = str | StrictInt
"""A name, or a number from 1."""
Keys = Annotated[tuple[Key, ...], Field(min_length=1)]

_tables: Recent[Table] = Recent(3)


def _stage(progress: Progress | None, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start)) if progress else None


def _keys(given: str | int | tuple[str | int, ...] | None) -> tuple[str | int, ...] | None:
    return (given,) if isinstance(given, str | int) else given


class Imported(Source):
    """Whatever is left as None is worked out from the table."""

    has_columns = True

    inputs: Key | Keys | None = None
    """Beside names and numbers, a range such as "3-32", or "all"."""
    target: Key | Keys | None = None
    task: Task | None = setting(None, "Task", "Whether the target holds classes or measurements.")
    image: tuple[PositiveInt, PositiveInt] | None = None
    """Height and width, if the inputs are pixels."""
    categories: tuple[Key, ...] | None = None
    """The columns whose numbers stand for categories. A column of words always is one."""
    missing: Literal["drop", "fill"] = setting(
        "drop",
        "Missing values",
        "A row with a gap in its inputs is left out, or else the gap is filled: a number with the median of "
        "the training rows, and a word with a category of its own.",
        choices={"drop": "leave the row out", "fill": "fill the gap"},
    )
    header: bool | None = setting(None, "Column names", "Whether a row above the data names the columns.")
    separator: Literal[",", ";", "\t", "|", " "] | None = setting(
        None,
        "Separator",
        "What stands between the cells of a row.",
        choices={",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"},
    )
    decimal: Mark | None = setting(
        None,
        "Decimal mark",
        "Settles whether 1,234 and 1.234 are a little over one or over a thousand.",
        choices={".": "point", ",": "comma"},
    )

    @abstractmethod
    def table(self, progress: Progress | None = None) -> Table:
        """All the columns, as they were written."""

    def _test_table(self, progress: Progress) -> Table | None:
        return None

    def choice(self) -> ColumnChoice:
        """The columns and task in use, whether they were given or proposed."""
        saved = self.saved_rows(0)
        if saved is None:
            return self._choose(self.table())
        rows = saved.rows
        task: Task = "classification" if rows.classes else "regression"
        coded = (place for place, values in rows.categories.items() if any(map(is_number, values)))
        categories = tuple(rows.input_names[place] for place in coded)
        return ColumnChoice(rows.input_names, rows.target_names, task, rows.image, categories)

    def with_columns(self) -> Self:
        """With the columns and task written out, so that they no longer depend on what would be proposed."""
        choice = self.choice()
        target = choice.targets[0] if len(choice.targets) == 1 else choice.targets
        chosen = {"inputs": choice.inputs, "target": target, "task": choice.task, "image": choice.image}
        guessed = {key: value for key, value in chosen.items() if getattr(self, key) is None}
        if choice.categories and self.categories is None:
            guessed["categories"] = choice.categories
        if _keys(self.inputs) == (ALL,):
            guessed["inputs"] = choice.inputs
        return self.edit_all(guessed)

    def rows(self, seed: int, progress: Progress | None = None) -> Rows:
        middle = 0.45 if self.fixes_test else 0.6
        table = self.table(_stage(progress, 0, middle))
        test = self._test_table(_stage(progress, middle, 0.6))
        fill = self.missing == "fill"
        return observe(table, test, self._choose(table), self.decimal, fill, _stage(progress, 0.6, 1))

    def _choose(self, table: Table) -> ColumnChoice:
        return propose(table, _keys(self.inputs), _keys(self.target), self.task, self.image, self.categories)


class File(Imported):
    label = "File"
    name: Literal["file"] = "file"
    path: str = Field(min_length=1)
    test_path: str | None = None
    encoding: str | None = setting(
        None, "Encoding", "Needed only for text that is not UTF-8, UTF-16 or Windows-1252, such as gbk."
    )
    sheet: Key | None = None

    @property
    def fixes_test(self) -> bool:
        return bool(self.test_path)

    @property
    def paths(self) -> dict[str, str]:
        return {"path": self.path} | ({"test_path": self.test_path} if self.test_path else {})

    def version(self, seed: int) -> Hashable:
        return self.holding().held.files

    def table(self, progress: Progress | None = None) -> Table:
        return self._read(self.holding().held.files[0], self.sheet, _stage(progress, 0, 1))

    def _test_table(self, progress: Progress) -> Table | None:
        return self._read(self.holding().held.files[1], None, progress) if self.test_path else None

    def _read(self, file: FileCopy, sheet: str | int | None, progress: Progress) -> Table:
        how = (self.encoding, sheet, self.header, self.separator)
        return _tables.get((file, how), lambda: read_file(file.name, file.content, *how, progress))


class Pasted(Imported):
    label = "Pasted table"
    name: Literal["table"] = "table"
    text: str = Field(repr=False)

    def table(self, progress: Progress | None = None) -> Table:
        check_size(self.label, len(self.text))
        how = (self.label, self.text, self.header, self.separator)
        return _tables.get(how, lambda: read_text(*how, _stage(progress, 0, 1)))
