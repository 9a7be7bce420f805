"""Writes and opens saved work of format 2."""

from playground.data.dataset import load_dataset
from playground.data.source import Progress
from playground.exchange.formats.archive import (
    EXPERIMENT,
    Archive,
    Members,
    experiment_members,
    read_experiment_member,
)
from playground.exchange.formats.format2.rows import row_members, with_saved_rows
from playground.exchange.formats.format2.run import RUN, read_run, run_members
from playground.exchange.work import Work


def members_of(work: Work) -> Members:
    experiment, record = work.experiment, work.continued
    members = experiment_members(experiment) | row_members(experiment)
    return members | run_members(record, experiment) if record else members


def read(archive: Archive, progress: Progress | None) -> Work:
    """Work with no run may have had its settings or data file edited, and then its rows are made again."""
    archive.strict = RUN in archive
    experiment = read_experiment_member(archive)
    sources = [name for name in archive.manifest["sha256"] if name == EXPERIMENT or name.startswith("data/")]
    if archive.strict or all(map(archive.is_intact, sources)):
        archive.strict = True
        experiment = with_saved_rows(archive, experiment)
    dataset = load_dataset(experiment.data, experiment.seed, progress)
    if RUN not in archive:
        return Work(experiment, dataset)
    record, notes = read_run(archive, experiment)
    return Work.opened(experiment, dataset, record, notes)
