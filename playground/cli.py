"""The `playground` command. Results go to standard output, and everything else to standard error."""

import argparse
import csv
import io
import json
import math
import os
import re
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from playground.data.dataset import summary
from playground.data.sources.imported import Imported
from playground.exchange.exports import EXPORTS, export
from playground.exchange.opening import columns_in_words, examples, is_table, open_work
from playground.exchange.saved import SUFFIX, save_work
from playground.exchange.work import Work
from playground.exchange.writing import check_destination
from playground.experiment import Experiment
from playground.settings import InputError, read_value

if TYPE_CHECKING:  # Importing a run imports numba, which some commands can do without.
    from playground.training.run import Run

VIEWS = ("window", "boundary", "network", "loss", "gradients", "inspect", "compare")
FILE_HELP = (
    "an experiment (.toml), saved work (.playground), a data file, the name of an example, "
    "or a TensorFlow Playground link in quotes"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    # Windows writes to a file or a pipe in a code page, which has no x₁.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    commands = _commands()
    try:
        if words and words[0] in commands:
            options = commands[words[0]].parse_args(words[1:])
        else:
            options = _window_parser(commands).parse_args(words)
        return options.run(options) or 0
    except InputError as error:
        print(f"playground: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _window_parser(commands: dict[str, _Parser]) -> _Parser:
    listing = "\n".join(f"  playground {name:10}{parser.description}" for name, parser in commands.items())
    parser = _Parser(
        prog="playground",
        description="Draw a neural network, load a data set and watch it learn.",
        epilog=f"Without a display:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{FILE_HELP}; or a lesson")
    parser.add_argument("--play", action="store_true", help="start training at once")
    parser.add_argument("--present", action="store_true", help="full screen, with large type")
    parser.add_argument("--version", action="version", version=version("network-playground"))
    parser.set_defaults(run=_open_window)
    return parser


def _commands() -> dict[str, _Parser]:
    commands: dict[str, _Parser] = {}

    def add(name: str, run: Any, *, file: bool = True, edits: bool = False, as_json: bool = False) -> _Parser:
        parser = commands[name] = _Parser(prog=f"playground {name}", description=run.__doc__)
        parser.set_defaults(run=run)
        if file:
            parser.add_argument("file", metavar="FILE", help=FILE_HELP)
        if edits:
            meaning = "change a setting, such as method.learning_rate=0.1; may be repeated"
            parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=meaning)
        if as_json:
            parser.add_argument("--json", action="store_true", help="print the result as JSON")
        return parser

    train = add("train", _train, edits=True, as_json=True)
    train.add_argument("--save", type=Path, metavar=f"OUT{SUFFIX}", help="keep the trained work")

    data = add("data", _data, edits=True, as_json=True)
    data.add_argument("--inputs", metavar="A,B", help="input columns, by name or by number from 1")
    data.add_argument("--target", metavar="C", help="the target column, or several for a regression")
    data.add_argument("--encoding", metavar="E", help="the file's encoding, if it is not UTF or Windows-1252")

    tune = add("tune", _tune, edits=True, as_json=True)
    meaning = "a setting and the values to try; may be given twice"
    tune.add_argument("--over", action="append", required=True, metavar="KEY=V1,V2,...", help=meaning)
    tune.add_argument("--folds", type=int, default=5, metavar="K")

    render = add("render", _render, edits=True)
    render.add_argument(
        "-o", "--output", required=True, type=Path, metavar="OUT", help="a .png, .svg, .pdf or .gif file"
    )
    render.add_argument("--view", choices=VIEWS, default="window")
    render.add_argument("--size", type=_size, metavar="WxH", help="in pixels, such as 1280x720")
    render.add_argument("--present", action="store_true", help="as in Present mode, with large type")

    out = add("export", _export, edits=True)
    out.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help="a .py or .csv file")
    meaning = "by default numpy for a .py file, and predictions for a .csv file"
    out.add_argument("--as", dest="kind", choices=EXPORTS, help=meaning)

    add("examples", _examples, file=False)

    lessons = add("lessons", _lessons, file=False)
    lessons.add_argument(
        "names", nargs="*", metavar="LESSON", help="lesson files or names; else the whole course"
    )
    lessons.add_argument("--check", action="store_true", help="play them, and test every claim")
    lessons.add_argument(
        "--seed", type=int, metavar="N", help="check with this seed in place of the lessons' own"
    )
    return commands


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{3,4})[x×]([0-9]{3,4})", text.lower())
    if not match or not all(200 <= int(side) <= 8000 for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a size such as 1280x720, with sides from 200 to 8000"
        )
    return int(match[1]), int(match[2])


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"'{text}' should be KEY=VALUE, such as method.learning_rate=0.1.")
    return key.strip(), value.strip()


def _changes(options: argparse.Namespace) -> dict[str, Any]:
    return {key: read_value(value) for key, value in map(_assignment, options.set)}


def _work(options: argparse.Namespace, changes: Mapping[str, Any] | None = None) -> Work:
    from playground.lessons.files import is_lesson

    if is_lesson(options.file):
        raise InputError(
            f"{options.file} is a lesson. Play it with `playground {options.file}`, "
            f"or check it with `playground lessons {options.file} --check`."
        )
    return open_work(options.file, {**_changes(options), **(changes or {})})


def _experiment(options: argparse.Namespace) -> Experiment:
    return _work(options).experiment


def _trained(work: Work) -> "Run":
    """Saved work goes on from where it was left."""
    from tqdm import tqdm

    from playground.analysis.result import finish

    _warn(*work.notes, *work.dataset.notes)
    run, total, step = work.run(), work.experiment.training.steps, work.experiment.step_name
    with tqdm(initial=run.number, total=total, unit=step, delay=1, leave=False, disable=None) as bar:
        return finish(run, lambda number: bar.update(number - bar.n))


def _warn(*sentences: str) -> None:
    for sentence in sentences:
        print(sentence, file=sys.stderr)


def _print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def _open_window(options: argparse.Namespace) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise InputError(
            "There is no display to open the window on. `playground train FILE` and "
            "`playground render FILE -o OUT.png` work without one."
        )
    from playground.gui.application import open_window

    return open_window(options.file, options.play, options.present)


def _train(options: argparse.Namespace) -> None:
    """Train, and report the losses and errors."""
    if options.save:
        check_destination(options.save, SUFFIX)
    work = _work(options)
    run, experiment, dataset = _trained(work), work.experiment, work.dataset
    from playground.analysis.result import findings, report

    if options.save:
        save_work(Work.of(run), options.save)
    result, step = report(run), experiment.step_name
    _warn(*(finding.sentence for finding in findings(run)))
    if options.json:
        _print_json(result)
        return
    why = "" if result["stopped"] == "steps" else f" ({result['stopped'].replace('_', ' ')})"
    print(f"{dataset.title}: {columns_in_words(dataset)}")
    print(
        f"{result['parameters']:,} parameters, {result['steps']:,} {step}s of {experiment.method.label}{why}"
    )
    for role, loss in result["loss"].items():
        if loss is not None and (error := result["error"][role]) is not None:
            print(
                f"{role:11}loss {loss:<11.4g}"
                + (f"error {error:.1%}" if dataset.classes else f"RMSE {error:.4g}")
            )


def _columns(text: str) -> list[str]:
    """As a row of CSV, so that a name with a comma in it can be quoted."""
    return [
        name.strip() for name in next(csv.reader([" ".join(text.split())], skipinitialspace=True), []) if name
    ]


def _data(options: argparse.Namespace) -> None:
    """Say what is read from a data file."""
    choices = {
        "inputs": options.inputs and _columns(options.inputs),
        "target": options.target and _columns(options.target),
        "encoding": options.encoding,
    }
    changes = {f"data.source.{key}": value for key, value in choices.items() if value}
    if changes and not is_table(options.file) and not isinstance(_experiment(options).data.source, Imported):
        raise InputError(
            f"--inputs, --target and --encoding are only for a table, which {options.file} is not."
        )
    dataset = _work(options, changes).dataset
    _warn(*dataset.notes)
    found = summary(dataset)
    if options.json:
        _print_json(found)
        return
    print(f"{dataset.title}: {found['rows']:,} usable rows, {found['skipped']:,} left out")
    for name, mean in list(zip(found["inputs"], found["means"], strict=True))[:20]:
        print(f"input   {name} (mean {mean:.6g})")
    print(f"target  {', '.join(dataset.target_names)} ({found['task']})")
    for label, count in found["classes"].items():
        print(f"class   {label}: {count:,} rows")


def _tune(options: argparse.Namespace) -> None:
    """Choose one or two settings by cross-validation."""
    from tqdm import tqdm

    from playground.studies.cross_validation import CrossValidation
    from playground.studies.study import Watch

    over = {
        key: [read_value(word.strip()) for word in words.split(",")]
        for key, words in map(_assignment, options.over)
    }
    study = CrossValidation.checked({"over": over, "folds": options.folds})
    fits = math.prod(map(len, over.values())) * study.folds + 1
    arriving = tqdm(
        study.scored(_experiment(options), Watch()), total=fits, delay=1, leave=False, disable=None
    )
    *_, last = arriving
    scores, best, simplest = last.scores, last.best, last.one_se
    assert best and simplest
    if options.json:
        listed = [
            score._asdict()
            | ({} if math.isfinite(score.standard_error) else {"mean": None, "standard_error": None})
            for score in scores
        ]
        _print_json({"best": best.values, "one_se": simplest.values, "scores": listed})
        return
    for score in scores:
        values = " ".join(f"{key}={value}" for key, value in score.values.items())
        loss = (
            f"loss {score.mean:.4g} ± {score.standard_error:.2g}" if math.isfinite(score.mean) else "diverged"
        )
        print(f"{values:40} {loss}" + "  best" * (score is best) + "  one-SE choice" * (score is simplest))


def _render(options: argparse.Namespace) -> None:
    """Train, then write a picture of the window or of one card."""
    check_destination(options.output, ".png", ".svg", ".pdf", ".gif")
    work = _work(options)
    _warn(*work.notes, *work.dataset.notes)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from playground.gui.rendering import render

    render(work, options.output, options.view, options.size, options.present)


def _export(options: argparse.Namespace) -> None:
    """Train, then write the network as a script, or a table as CSV."""
    kinds = [options.kind] if options.kind else EXPORTS
    check_destination(options.output, *dict.fromkeys(EXPORTS[kind] for kind in kinds))
    kind = next(kind for kind in kinds if EXPORTS[kind] == options.output.suffix.lower())
    export(_trained(_work(options)), kind, options.output)


def _examples(options: argparse.Namespace) -> None:
    """List the shipped examples."""
    for name, text in examples().items():
        print(f"{name:20}{text.splitlines()[0].removeprefix('# ')}")


def _lessons(options: argparse.Namespace) -> int:
    """List the lessons, or check their claims."""
    from playground.lessons.files import course, load_lesson
    from playground.lessons.playing import Rehearsal

    outcomes = []
    for name in options.names or [listing.name for listing in course()]:
        lesson = load_lesson(name)
        print(f"{name:28} {lesson.title}", flush=True)
        for verdict in Rehearsal(lesson, options.seed).verdicts() if options.check else ():
            outcomes.append(verdict.holds)
            print(f"  {verdict}")
    if options.check:
        print(f"{sum(outcomes)} of {len(outcomes)} claims hold.")
    return int(not all(outcomes))
