"""Finds the command that the words name. Without one, they open the window."""

import argparse
import gc
from importlib.metadata import version

from playground.cli import exporting, marking, tables, teaching, training
from playground.cli.options import FILE_HELP, Commands, Parser
from playground.scripting.windows import check_display


def parse(words: list[str]) -> argparse.Namespace:
    """The options, whose `run` is the function to call with them."""
    commands = Commands()
    for group in (training, tables, exporting, teaching, marking):
        group.add_commands(commands)
    if words and words[0] in commands:
        return commands[words[0]].parse_args(words[1:])
    return _window_parser(commands).parse_args(words)


def _window_parser(commands: Commands) -> Parser:
    listing = "\n".join(f"  playground {name:10}{parser.description}" for name, parser in commands.items())
    parser = Parser(
        prog="playground",
        description="Draw a neural network, load a data set and watch it learn.",
        epilog=f"Without a display:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{FILE_HELP}; or a lesson")
    parser.add_argument("--play", action="store_true", help="start training at once")
    parser.add_argument("--present", action="store_true", help="full screen, with large type")
    # How playground.show hands over its work: the file is deleted once it is read.
    parser.add_argument("--temporary", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=version("network-playground"))
    parser.set_defaults(run=_open_window)
    return parser


def _open_window(options: argparse.Namespace) -> int:
    gc.disable()  # The window collects for itself, and there is nothing to find while it is imported.
    check_display()
    from playground.gui.application import open_window

    return open_window(options.file, options.play, options.present, options.temporary)
