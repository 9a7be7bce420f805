"""Turns whatever the user names into an experiment."""

import os
from importlib.resources import files
from pathlib import Path

from playground.data.dataset import load_dataset
from playground.experiment import Experiment, parse_experiment, read_experiment
from playground.settings import InputError


def examples() -> dict[str, str]:
    """The text of each shipped example, by name. Its first line is a comment that describes it."""
    found = (
        file for file in (files("playground.resources") / "examples").iterdir() if file.name.endswith(".toml")
    )
    return dict(sorted((file.name.removesuffix(".toml"), file.read_text(encoding="utf-8")) for file in found))


def load(file: str | os.PathLike[str]) -> Experiment:
    """An experiment file, a data file, or the name of a shipped example."""
    name = os.fspath(file)
    if not os.path.exists(name):
        if name in (shipped := examples()):
            return parse_experiment(shipped[name])
        raise InputError(
            f"There is no file or example named '{name}'. `playground examples` lists the examples."
        )
    path = Path(name)
    return read_experiment(path) if path.suffix.lower() == ".toml" else for_table(path)


def for_table(path: Path) -> Experiment:
    """A small network that learns a data file's likeliest columns."""
    experiment = Experiment(data={"source": {"name": "file", "path": os.path.abspath(path)}})
    dataset = load_dataset(experiment.data, experiment.seed)
    return experiment if dataset.classes else experiment.edit("data.scale_targets", True)
