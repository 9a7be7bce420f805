"""The commands for the shipped examples and for lessons."""

import argparse
from pathlib import Path

from playground.cli.options import Commands
from playground.cli.reporting import print_json
from playground.exchange.opening import examples


def add_commands(commands: Commands) -> None:
    commands.add("examples", _examples)

    lessons = commands.add("lessons", _lessons)
    lessons.add_argument(
        "names", nargs="*", metavar="LESSON", help="lesson files or names; else the whole course"
    )
    lessons.add_argument("--check", action="store_true", help="play them, and test every claim")
    lessons.add_argument(
        "--seed", type=int, metavar="N", help="check with this seed in place of the lessons' own"
    )

    mark = commands.add("mark", _mark, as_json=True)
    mark.add_argument("lesson", metavar="LESSON", help="a lesson file or name")
    mark.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER", help="hand-ins or saved work")
    mark.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="write the marks as a table")
    mark.add_argument("--seed", type=int, metavar="N", help="of the fresh test rows; else one is drawn")


def _mark(options: argparse.Namespace) -> None:
    """Mark students' hand-ins of a lesson."""
    from playground.exchange.tables import write_table
    from playground.exchange.writing import check_destination
    from playground.lessons.files import load_lesson
    from playground.lessons.marking import Marker, hand_ins, table

    if options.output:
        check_destination(options.output, ".csv")
    seed = None if options.seed is None else options.seed % 2**63
    marks = list(map(Marker(load_lesson(options.lesson), seed).mark, hand_ins(options.paths)))
    if options.output:
        write_table(options.output, table(marks), lambda _: None)
    if options.json:
        print_json([mark.summary() for mark in marks])
    for mark in () if options.json else marks:
        name = "".join(filter(str.isprintable, mark.name))
        print(f"{mark.score:3} of {mark.out_of}  {name}  {' '.join(mark.problems)}".rstrip())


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
