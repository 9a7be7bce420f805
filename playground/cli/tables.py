"""The commands that read a table."""

import argparse
import csv
import sys
from pathlib import Path

from playground.cli.options import Commands, named_work
from playground.cli.reporting import print_json, warn
from playground.data.dataset import summary
from playground.data.dates import date_text
from playground.data.sources.imported import File
from playground.data.tables.cells import listed
from playground.exchange.opening import guesses_in_words
from playground.exchange.predicting import predict_file
from playground.exchange.saved import SUFFIX, read_trained
from playground.exchange.tables import write_table
from playground.exchange.writing import check_destination

_MOST_LISTED = 40


def add_commands(commands: Commands) -> None:
    commands.add("data", _data, work=True, as_json=True)

    predict = commands.add("predict", _predict, as_json=True)
    predict.add_argument("work", metavar="WORK", help=f"trained work ({SUFFIX})")
    predict.add_argument("table", metavar="TABLE", help="a data file with the same inputs")
    predict.add_argument(
        "-o", "--output", type=Path, metavar="OUT.csv", help="the table with its predictions"
    )
    predict.add_argument("--encoding", metavar="E", help="its encoding, if not UTF or Windows-1252")
    predict.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help="its decimal mark, if in doubt"
    )
    predict.add_argument("--sheet", metavar="S", help="a workbook's sheet, by name or by number from 1")
    predict.add_argument(
        "--dates", choices=("day-first", "month-first"), help="how to read 1/2/2024, if in doubt"
    )


def _data(options: argparse.Namespace) -> None:
    """Say what is read from a data file."""
    work = named_work(options)
    dataset = work.dataset.given
    warn(*dataset.notes)
    found = summary(dataset)
    if options.json:
        print_json(found | {"notes": [*guesses_in_words(work), *dataset.notes]})
        return
    print(f"{dataset.title}: {found['rows']:,} usable rows, {found['skipped']:,} left out")
    for place, (name, mean) in enumerate(zip(found["inputs"][:_MOST_LISTED], found["means"], strict=False)):
        if mean is None:
            kind = f"a category: {listed(found['categories'][name], 6)}"
        else:
            kind = f"dates, mean {date_text(round(mean))}" if place in dataset.dates else f"mean {mean:.6g}"
        print(f"input   {name} ({kind})")
    if len(found["inputs"]) > _MOST_LISTED:
        print(f"        and {len(found['inputs']) - _MOST_LISTED:,} more")
    print(f"target  {', '.join(dataset.target_columns)} ({found['task']})")
    for label, count in found["classes"].items():
        print(f"class   {label}: {count:,} rows")


def _predict(options: argparse.Namespace) -> None:
    """Predict the rows of a new table with trained work."""
    work = read_trained(Path(options.work))
    how = {"encoding": options.encoding, "decimal": options.decimal, "sheet": options.sheet}
    how["day_first"] = options.dates and options.dates == "day-first"
    table = File.checked({"path": options.table, **how}).holding()
    if options.output:
        check_destination(options.output, ".csv")
    predicted = predict_file(work.run().fit, table)
    warn(*work.notes, *predicted.notes)
    if options.output:
        write_table(options.output, predicted.rows(), lambda _: None)
    if options.json:
        print_json(predicted.summary())
    elif not options.output:
        csv.writer(sys.stdout, lineterminator="\n").writerows(predicted.rows())
