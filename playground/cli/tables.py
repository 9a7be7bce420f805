"""The commands that read a table."""

import argparse

from playground.cli.options import Commands, named_work
from playground.cli.reporting import print_json, warn
from playground.data.dataset import summary


def add_commands(commands: Commands) -> None:
    commands.add("data", _data, work=True, as_json=True)


def _data(options: argparse.Namespace) -> None:
    """Say what is read from a data file."""
    dataset = named_work(options).dataset
    warn(*dataset.notes)
    found = summary(dataset)
    if options.json:
        print_json(found)
        return
    print(f"{dataset.title}: {found['rows']:,} usable rows, {found['skipped']:,} left out")
    for name, mean in list(zip(found["inputs"], found["means"], strict=True))[:20]:
        print(f"input   {name} (mean {mean:.6g})")
    print(f"target  {', '.join(dataset.target_names)} ({found['task']})")
    for label, count in found["classes"].items():
        print(f"class   {label}: {count:,} rows")
