import io
import json
import zipfile

import numpy as np
import pytest

import playground
from playground import Experiment, InputError
from playground.data.sources.generated import Spirals
from playground.exchange.formats.salvage import NO_MEMORY, NO_PAST
from playground.exchange.opening import open_work
from playground.exchange.saved import read_work, save_experiment, save_work
from playground.exchange.work import Work
from playground.methods import AnyMethod
from playground.settings import kinds
from playground.training.change import Change
from tests.exchange.test_saved import POINTS, SMALL, altered, assert_alike, reopened, trained

TABLE = "u;v;kind\n" + "".join(f"{n},5;{n % 5},25;{['Bär', 'Löwe'][n % 2]}\n" for n in range(20))


def members(run, folder):
    save_work(Work.of(run), folder / "work.playground")
    with zipfile.ZipFile(folder / "work.playground") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_named_arrays_predict_in_plain_numpy(tmp_path):
    run = trained(SMALL.edit_all({"network.cut": [[0, 1, 1, 2]], "network.skip": [[0, 0, 2, 0]]}))
    saved = members(run, tmp_path)

    def array(name):
        return np.load(io.BytesIO(saved[f"run/now/network-1/weights/{name}.npy"]))

    scaling = json.loads(saved["run/run.json"])["now"]["networks"][0]["scaling"]
    x = (POINTS - scaling["input_centres"]) / scaling["input_spreads"]
    z = np.tanh(x @ array("weights-0-1") + array("biases-1"))
    t = z @ array("weights-1-2") + x @ array("weights-0-2") + array("biases-2")
    assert array("weights-0-1")[1, 2] == 0
    assert 1 / (1 + np.exp(-t[:, 0])) == pytest.approx(run.fit.predict(POINTS)[:, 1])


def test_it_records_how_a_table_was_read_and_split(tmp_path):
    (tmp_path / "rows.csv").write_bytes(TABLE.encode("cp1252"))
    run = trained(playground.load(tmp_path / "rows.csv"))
    saved = members(run, tmp_path)
    rows = json.loads(saved["rows/rows.json"])
    assert (rows["inputs"], rows["targets"], rows["task"]) == (["u", "v"], ["kind"], "classification")
    assert (rows["encoding"], rows["separator"], rows["classes"]) == ("cp1252", ";", ["Bär", "Löwe"])
    assert np.load(io.BytesIO(saved["rows/points.npy"]))[3].tolist() == [3.5, 3.25]
    assert np.load(io.BytesIO(saved["rows/test.npy"])).tolist() == run.problem.dataset.test.tolist()


def test_it_opens_with_its_own_rows_whatever_the_generator_and_the_split_have_become(tmp_path, monkeypatch):
    run = trained(Experiment(data={"source": {"name": "spirals", "noise": 0.05}}), 20)
    members(run, tmp_path)
    assert read_work(tmp_path / "work.playground").dataset.law is not None
    sample = Spirals._sample
    monkeypatch.setattr(Spirals, "_sample", lambda self, rng: (-(drawn := sample(self, rng))[0], *drawn[1:]))
    monkeypatch.setattr("playground.data.splitting._stratified", None)
    copy = read_work(tmp_path / "work.playground").run()
    assert copy.measures().error == run.measures().error
    assert copy.problem.dataset.law is None and "now draws others" in copy.problem.dataset.notes[-1]
    for each in (run, copy):
        each.change(Change(each.experiment.edit("data.drawn.added", [[0, 0, 1]])))
        each.advance(2)
    assert_alike(run, copy)


def test_saved_rows_are_given_up_only_for_other_settings_of_the_source(tmp_path):
    members(trained(), tmp_path)
    name = str(tmp_path / "work.playground")
    assert playground.load(name) == SMALL
    assert len(open_work(name, {"data.test": 0.5}).dataset.test) == 30
    assert len(open_work(name, {"data.source.points": 80}).dataset.points) == 80


@pytest.mark.parametrize("method", kinds(AnyMethod))
def test_each_method_declares_the_memory_that_it_keeps(method):
    settings = {"name": method} | ({"warm_up": 10, "leapfrog_steps": 2} if method == "hmc" else {})
    run = trained(SMALL.edit("method", settings), 0)
    for _ in range(13):
        step = run.state.step
        assert run.experiment.method.can_resume(step)
        assert sum(map(np.size, step.memory.values())) <= run.experiment.method.memory_size(len(step.weights))
        run.advance(1)


@pytest.mark.parametrize(
    "settings",
    [
        {"method.name": "adam"},
        {"method.name": "bfgs"},
        {"method": {"name": "hmc", "warm_up": 10, "leapfrog_steps": 2}},
        {"method.name": "genetic", "ensemble": {"name": "bagging", "size": 2}},
        {"method.name": "lbfgs", "ensemble": {"name": "boosting", "steps_each": 2}},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("member", "damage", "note"),
    [
        ("run/memory.bin", lambda old: old + b"?", NO_MEMORY),
        ("run/memory.json", lambda old: None, NO_MEMORY),
        ("run/checkpoints.bin", lambda old: old[:40], NO_PAST),
        ("run/edits.json", lambda old: None, NO_PAST),
        ("run/history.npy", lambda old: b"", "The curves so far"),
    ],
)
def test_the_weights_open_with_a_note_when_another_part_is_lost(settings, member, damage, note, tmp_path):
    run = trained(SMALL.edit_all(settings), 13)
    run.change(Change(run.experiment.edit("training.steps", 99)))
    members(run, tmp_path)
    work = read_work(altered(tmp_path / "work.playground", tmp_path / "hurt.playground", member, damage))
    assert len(work.notes) == 1 and note in work.notes[0]
    copy = work.run()
    np.testing.assert_array_equal(copy.fit.predict(POINTS), run.fit.predict(POINTS))
    copy.advance(2)
    assert copy.number == 15
    copy.rewind(0)
    assert copy.number == (13 if note == NO_PAST else 0)
    assert_alike(copy, reopened(copy, tmp_path))


def test_a_rewound_run_whose_past_is_lost_opens_at_its_end(tmp_path):
    run = trained()
    run.change(Change(run.experiment.edit("network.hidden.0.units", 5)))
    run.advance(4)
    last = run.fit.predict(POINTS)
    run.rewind(2)
    members(run, tmp_path)
    hurt = altered(
        tmp_path / "work.playground", tmp_path / "hurt.playground", "run/edits.json", lambda _: b""
    )
    np.testing.assert_array_equal(read_work(hurt).run().fit.predict(POINTS), last)


@pytest.mark.parametrize(
    "member", ["rows/points.npy", "run/now/network-1/weights/biases-1.npy", "run/run.json"]
)
def test_altered_rows_or_weights_are_refused(member, tmp_path):
    members(trained(), tmp_path)
    hurt = altered(tmp_path / "work.playground", tmp_path / "hurt.playground", member, lambda old: old + b" ")
    with pytest.raises(InputError, match="was altered"):
        read_work(hurt)


def test_a_run_keeps_its_rows_when_their_file_is_sorted_or_deleted(tmp_path):
    (path := tmp_path / "rows.csv").write_text(TABLE, "utf-8")
    experiment = playground.load(path)
    run = trained(experiment)
    before = run.problem.dataset
    heading, *rows = TABLE.splitlines(keepends=True)
    path.write_text("".join([heading, *rows[::-1], "1,5;2,5;Wolf\n"]), "utf-8")
    run.change(Change(run.experiment.edit("data.drawn.added", [[1, 2, 0]])))
    run.advance(2)
    np.testing.assert_array_equal(
        run.problem.dataset.points[run.problem.dataset.test], before.points[before.test]
    )
    assert playground.train(experiment.edit("training.steps", 0)).classes == ("Bär", "Löwe", "Wolf")
    assert save_experiment(Work.of(run), tmp_path / "plain.toml").copies == (tmp_path / "rows 2.csv",)
    assert open_work(str(tmp_path / "plain.toml")).dataset.classes == before.classes
    path.unlink()
    run.rewind(3)
    assert_alike(run, reopened(run, tmp_path))


@pytest.mark.parametrize("ensemble", ["single", "restarts"])
def test_where_a_run_pauses_changes_nothing_in_it(ensemble, tmp_path):
    method = {"name": "hmc", "warm_up": 10, "leapfrog_steps": 3} if ensemble == "single" else {"name": "sgd"}
    growing = SMALL.edit_all({"method": method, "data.growth": {"per_step": 1}, "ensemble": ensemble})
    members(trained(growing.edit("training.steps", 8), 8), tmp_path)
    runs = open_work(str(tmp_path / "work.playground"), {"training.steps": 20}).run(), trained(growing, 8)
    for run in runs:
        run.advance(6)
        run.change(Change(run.experiment.edit("network.hidden.0.units", 4)))
        run.advance(6)
    np.testing.assert_array_equal(*(run.fit.predict(POINTS) for run in runs))


def test_drawn_points_are_written_once_however_many_edits_drew_them(tmp_path):
    run, sizes = trained(), []
    for count in (40, 360):
        for number in range(count):
            added = run.experiment.data.drawn.added.extended([(number / 100, 0.123456, 1)])
            run.change(Change(run.experiment.edit("data.drawn.added", added)))
        sizes.append(len(members(run, tmp_path)["run/edits.json"]))
    assert sizes[1] < 11 * sizes[0]
    log = read_work(tmp_path / "work.playground").record.log
    assert [change.experiment for _, change in log] == [change.experiment for _, change in run.log]
    assert len({change.experiment.data.drawn.added.store for _, change in log}) <= 2


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000, "9" * 400])
@pytest.mark.parametrize("key", ["seed", "format", "method.learning_rate", "data.source"])
def test_a_huge_number_is_refused_in_words(key, number, tmp_path):
    (path := tmp_path / "huge.toml").write_text(f"{key} = {number}")
    with pytest.raises(InputError, match="too long"):
        playground.load(path)


def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "a.csv").write_text(TABLE, "utf-8")
    (tmp_path / "deep").mkdir()
    (path := tmp_path / "deep" / "e.toml").write_text('data.source = { name = "file", path = "~/a.csv" }')
    assert len(open_work(str(path)).dataset.points) == 20
