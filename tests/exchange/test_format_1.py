"""What format 1 did not record is made again as the first release made it."""

import json
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest

import playground
from playground.data.dataset import load_dataset
from playground.data.sources.generated import Moons
from playground.exchange.formats.salvage import NO_MEMORY, NO_PAST
from playground.exchange.saved import read_work
from playground.lessons.files import load_lesson
from tests.exchange.test_released import facts, predictions

FOLDER = Path(__file__).parent / "released" / "format-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["live-edits", "growing", "drawn-points"])
def test_a_log_of_edits_replays_from_the_start_to_the_saved_weights(name):
    work = read_work(FOLDER / f"{name}.playground")
    run, end = work.run(), work.record.state.number
    del run.checkpoints[1:]
    run.rewind(end - 1)
    run.advance(1)
    assert predictions(run) == pytest.approx(EXPECTED[name]["predictions"], abs=1e-4)


@pytest.mark.parametrize("expected", json.loads((FOLDER / "sources.json").read_text("utf-8")), ids=str)
def test_each_source_still_gives_the_rows_that_format_1_did_not_save(expected):
    """To change a generator, first give the migration a copy of it as it is."""
    data = playground.Experiment(data={"source": expected["source"], "validation": 0.1}).data
    found = facts(load_dataset(data, 3)) | {"source": expected["source"]}
    assert {key: found[key] for key in expected} == expected


def test_rows_that_come_out_differently_are_not_passed_over_in_silence(monkeypatch):
    sample = Moons._sample
    monkeypatch.setattr(Moons, "_sample", lambda self, rng: (-(drawn := sample(self, rng))[0], *drawn[1:]))
    monkeypatch.setattr(Moons, "version", lambda self, seed: "mirrored")
    (note,) = read_work(FOLDER / "adam.playground").notes
    assert "come out differently" in note


def test_an_experiment_file_opens():
    experiment = playground.load(FOLDER / "experiment.toml")
    assert (experiment.method.momentum, experiment.network.cut) == (0.5, ((0, 1, 1, 2),))
    assert experiment.data.drawn.added == ((0.1, 0.2, 1),)


def test_the_tables_of_a_lesson_keep_their_columns():
    for experiment in load_lesson(FOLDER / "recorded.lesson").experiments:
        dataset = load_dataset(experiment.data, experiment.seed)
        assert (dataset.input_names, dataset.target_names) == (("rooms", "age"), ("river",))


def rewritten(name, path, change):
    """The sample with `change` made to its record, as another engine might have written it."""
    with zipfile.ZipFile(FOLDER / f"{name}.playground") as old, zipfile.ZipFile(path, "w") as new:
        members = {member: old.read(member) for member in old.namelist()}
        entries, manifest = json.loads(members["run/record.json"]), json.loads(members["work.json"])
        change(entries)
        members["run/record.json"] = json.dumps(entries).encode()
        manifest["sha256"]["run/record.json"] = sha256(members["run/record.json"]).hexdigest()
        for member, content in (members | {"work.json": json.dumps(manifest)}).items():
            new.writestr(member, content)
    return read_work(path)


@pytest.mark.parametrize("name", ["bfgs", "hmc", "particle_swarm"])
def test_the_weights_open_with_a_note_when_the_memory_is_of_another_kind(name, tmp_path):
    def rename(entries):
        for kind, content in entries:
            for key in {"gradient", "values"} & set(content) if kind == "dict" else ():
                content[f"other {key}"] = content.pop(key)

    work = rewritten(name, tmp_path / "other.playground", rename)
    assert work.notes == (NO_MEMORY, NO_PAST)
    run = work.run()
    assert predictions(run) == pytest.approx(EXPECTED[name]["predictions"], abs=1e-8)
    run.advance(2)
    assert run.number == EXPECTED[name]["step"] + 2
