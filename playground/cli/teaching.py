"""The commands for the shipped examples and for lessons."""

import argparse

from playground.cli.options import Commands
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
