import errno
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import playground
from playground import Experiment, InputError
from playground.exchange.opening import open_work
from playground.exchange.saved import read_work, save_experiment, save_work
from playground.exchange.work import Work
from playground.methods import AnyMethod
from playground.settings import kinds
from playground.training.change import Change
from playground.training.run import Run

SAMPLE = Path(__file__).parent / "released" / "format-1" / "table-and-edit.playground"
POINTS = np.array([[0.3, -0.2], [-0.8, 0.5], [0.0, 0.9]])
EXPECTED = [0.931103, 0.140572, 0.784722]
"""What the sample predicted at POINTS when it was saved."""
SMALL = Experiment(data={"source": {"name": "moons", "points": 60}}, network={"hidden": [{"units": 3}]})


def trained(experiment=SMALL, steps=6):
    run = Run(experiment)
    run.advance(steps)
    return run


def reopened(run, folder):
    save_work(Work.of(run), folder / "work.playground")
    return read_work(folder / "work.playground").run()


def assert_alike(one, other):
    assert (one.number, one.stopped) == (other.number, other.stopped)
    np.testing.assert_array_equal(one.fit.predict(POINTS), other.fit.predict(POINTS))
    curves = [{key: value for key, value in run.curves().items() if key != "seconds"} for run in (one, other)]
    np.testing.assert_equal(*curves)


def altered(source, path, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            content = change(old.read(member)) if member == name else old.read(member)
            if content is not None:
                new.writestr(member, content)
    return path


@pytest.mark.parametrize("method", kinds(AnyMethod))
def test_reopened_work_predicts_and_trains_on_as_if_never_closed(method, tmp_path):
    run = trained(SMALL.edit_all({"method.name": method, "training.loss": "auto"} | _needs(method)))
    copy = reopened(run, tmp_path)
    assert_alike(run, copy)
    for each in (run, copy):
        each.advance(5)
    assert_alike(run, copy)


def _needs(method):
    return {"training.loss": "squared"} if method == "levenberg_marquardt" else {}


def test_live_edits_drawn_points_and_a_rewind_are_kept(tmp_path):
    settings = {"data.validation": 0.2, "training.early_stopping": {}, "network.hidden.0.dropout": 0.2}
    run = trained(SMALL.edit_all(settings | {"data.growth": {"per_step": 2}}))
    for path, value in [
        ("method.learning_rate", 0.1),
        ("data.drawn.added", [[0.1, 0.2, 1]]),
        ("data.drawn.added", [[0.1, 0.2, 1], [0.5, 0.5, 0]]),
        ("network.hidden.0.units", 5),
        ("method.name", "sgd"),
    ]:
        run.change(Change(run.experiment.edit(path, value), path))
        run.advance(2)
    run.rewind(9)
    copy = reopened(run, tmp_path)
    assert [change.text for _, change in copy.log] == [change.text for _, change in run.log]
    for number in (9, 16, 3):
        for each in (run, copy):
            each.rewind(number)
        assert copy.number == number
        assert_alike(run, copy)


def test_saved_work_needs_nothing_beside_it_and_names_no_folder(tmp_path):
    paths = {"path": tmp_path / "a" / "rows.csv", "test_path": tmp_path / "b" / "rows.csv"}
    for shift, path in enumerate(paths.values()):
        path.parent.mkdir()
        path.write_text(
            "u,v,kind\n" + "".join(f"{n / 7},{n % 5 + shift}.5,{'ab'[n % 2]}\n" for n in range(20))
        )
    source = {"name": "file", **{key: str(path) for key, path in paths.items()}}
    run = trained(SMALL.edit("data.source", source))
    run.change(Change(run.experiment.edit("method.learning_rate", 0.1)))
    work = Work.of(run)
    for path in paths.values():
        path.unlink()
    save_work(work, tmp_path / "work.playground")
    with zipfile.ZipFile(tmp_path / "work.playground") as archive:
        assert not any(tmp_path.name.encode() in archive.read(name) for name in archive.namelist())
    copy = read_work(tmp_path / "work.playground").run()
    assert_alike(run, copy)
    assert_alike(run, reopened(copy, tmp_path))


def test_a_file_of_format_1_still_opens_and_trains_on():
    run = read_work(SAMPLE).run()
    assert (run.number, len(run.log), run.problem.dataset.classes) == (40, 1, ("no", "yes"))
    assert run.fit.predict(POINTS)[:, 1] == pytest.approx(EXPECTED, abs=1e-5)
    run.rewind(30)
    run.advance(10)
    assert run.fit.predict(POINTS)[:, 1] == pytest.approx(EXPECTED, abs=1e-4)


def test_an_experiment_saved_from_saved_work_gets_its_data_beside_it_and_overwrites_none(tmp_path):
    (tmp_path / "rows.csv").write_text("someone else's")
    work = read_work(SAMPLE)
    assert save_experiment(work, tmp_path / "plain.toml").copies == (tmp_path / "rows 2.csv",)
    assert (tmp_path / "rows.csv").read_text() == "someone else's"
    assert 'path = "rows 2.csv"' in (tmp_path / "plain.toml").read_text("utf-8")
    np.testing.assert_array_equal(open_work(str(tmp_path / "plain.toml")).dataset.points, work.dataset.points)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("work.json", lambda _: json.dumps({"format": 4}), "format 4, from a newer Network Playground"),
        ("work.json", lambda _: None, "is damaged"),
        ("data/rows.csv", lambda _: None, "is damaged"),
        ("run/numbers.bin", lambda old: old[:100], "numbers.bin was altered"),
        ("experiment.toml", lambda old: old.replace(b"units = 3", b"units = 4"), "unzip it"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_reason(name, change, message, tmp_path):
    with pytest.raises(InputError, match=f"bad.playground.*{message}"):
        playground.load(altered(SAMPLE, tmp_path / "bad.playground", name, change))


def test_a_file_that_was_cut_short_is_called_damaged(tmp_path):
    (tmp_path / "short.playground").write_bytes(SAMPLE.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"short\.playground is damaged"):
        playground.load(tmp_path / "short.playground")


def test_unzipped_work_is_an_experiment_with_its_data(tmp_path):
    with zipfile.ZipFile(SAMPLE) as archive:
        archive.extractall(tmp_path)
    assert open_work(str(tmp_path / "experiment.toml")).dataset.classes == ("no", "yes")


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("playground.exchange.formats.archive.MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="which is the limit"):
        read_work(SAMPLE)


def test_a_full_disk_leaves_the_old_file_whole_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "work.playground"
    path.write_bytes(SAMPLE.read_bytes())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"Cannot write .*No space left"):
        save_work(Work.of(trained()), path)
    assert path.read_bytes() == SAMPLE.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


KILLED = """
import os, pathlib, sys, zipfile
from playground.exchange.opening import open_work
from playground.exchange.saved import save_work

zipfile.ZipFile.close = lambda archive: (archive.fp.flush(), os._exit(9))
save_work(open_work("xor"), pathlib.Path(sys.argv[1]))
"""


def test_a_kill_in_the_middle_of_a_save_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "work.playground"
    path.write_bytes(SAMPLE.read_bytes())
    assert subprocess.call([sys.executable, "-c", KILLED, path]) == 9
    assert path.read_bytes() == SAMPLE.read_bytes()
