"""The options that commands share, and the work that they name."""

import argparse
import csv
import json
import shlex
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from playground.cli.reporting import warn
from playground.data.sources.imported import Imported
from playground.exchange.opening import guesses_in_words, is_table, open_work
from playground.exchange.work import Work
from playground.settings import InputError, read_value

FILE_HELP = (
    "an experiment (.toml), saved work (.playground), a data file, the name of an example, "
    "or a TensorFlow Playground link in quotes"
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


class Commands(dict[str, Parser]):
    """Each command's parser, by name."""

    def add(
        self,
        name: str,
        run: Callable[[argparse.Namespace], int | None],
        *,
        work: bool = False,
        as_json: bool = False,
    ) -> Parser:
        """`run`'s docstring describes the command. With `work`, it takes what `named_work` reads."""
        parser = self[name] = Parser(prog=f"playground {name}", description=run.__doc__)
        parser.set_defaults(run=run)
        if work:
            parser.add_argument("file", metavar="FILE", help=FILE_HELP)
            meaning = "change a setting, such as method.learning_rate=0.1; may be repeated"
            parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=meaning)
            meaning = "a table's input columns: names, numbers from 1, ranges such as 3-32, or all"
            parser.add_argument("--inputs", metavar="A,B|3-32|all", help=meaning)
            parser.add_argument(
                "--target", metavar="C", help="its target column, or several for a regression"
            )
            parser.add_argument("--encoding", metavar="E", help="its encoding, if not UTF or Windows-1252")
        if as_json:
            parser.add_argument("--json", action="store_true", help="print the result as JSON")
        return parser


def assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"'{text}' should be KEY=VALUE, such as method.learning_rate=0.1.")
    return key.strip(), value.strip()


def as_options(edits: Mapping[str, Any]) -> list[str]:
    """The `--set` options that make these edits, quoted for a shell."""
    return [f"--set {shlex.quote(f'{path}={_written(value)}')}" for path, value in edits.items()]


def _written(value: Any) -> str:
    """A value on one line, as `read_value` reads it. TOML writers give tables several lines."""
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{key} = {_written(each)}" for key, each in value.items() if each is not None)
            + "}"
        )
    return "[" + ", ".join(map(_written, value)) + "]" if isinstance(value, list) else json.dumps(value)


def named_work(options: argparse.Namespace) -> Work:
    """FILE, with the changes that the other options ask for."""
    from playground.lessons.files import is_lesson

    if is_lesson(options.file):
        raise InputError(
            f"{options.file} is a lesson. Play it with `playground {options.file}`, "
            f"or check it with `playground lessons {options.file} --check`."
        )
    changes = {key: read_value(value) for key, value in map(assignment, options.set)}
    choices = {
        "inputs": options.inputs and _columns(options.inputs),
        "target": options.target and _columns(options.target),
        "encoding": options.encoding,
    }
    chosen = {f"data.source.{key}": value for key, value in choices.items() if value}
    if chosen and not _learns_a_table(options.file, changes):
        raise InputError(
            f"--inputs, --target and --encoding are only for a table, which {options.file} is not."
        )
    work = open_work(options.file, changes | chosen)
    warn(*guesses_in_words(work))
    return work


def _learns_a_table(file: str, changes: dict[str, Any]) -> bool:
    return is_table(file) or isinstance(open_work(file, changes).experiment.data.source, Imported)


def _columns(text: str) -> list[str]:
    """Read column names as a row of CSV, so that a name with a comma in it can be quoted."""
    return [
        name.strip() for name in next(csv.reader([" ".join(text.split())], skipinitialspace=True), []) if name
    ]
