"""Arrays and data frames in, and saved work, figures and the window out."""

import base64
import io
import re
import subprocess
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from PIL import Image

import playground
from playground import InputError
from playground.data.dataset import load_dataset
from playground.exchange.saved import read_work, save_work
from playground.exchange.work import Work
from playground.scripting import windows
from playground.training.run import Run

N = 80
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "id": range(N),
        "size": RNG.normal(size=N),
        "all": RNG.choice(["#1", 'a, "b"', "Total"], N),
        "ward": pd.Categorical(RNG.choice([3, 10, 20], N)),
        "open": RNG.random(N) < 0.5,
    },
    index=RNG.permutation(N),
)
KIND = pd.Series(np.where(FRAME["all"] == "#1", "one", "other"), name="kind")


def rows_of(experiment):
    return load_dataset(experiment.data, experiment.seed)


@pytest.fixture(scope="module")
def result():
    return playground.train(playground.from_data(FRAME, KIND).edit("training.penalty.l2", 0.001))


def test_arrays_arrive_exactly_and_every_column_is_an_input():
    x = np.column_stack([np.arange(N), RNG.normal(size=N) * 1e-9, np.full(N, 1.234)])
    for y, classes in ((np.arange(N) % 3, ("0", "1", "2")), (RNG.normal(size=(N, 2)), ())):
        for given in ((x, y), (x.tolist(), y.tolist()), (pd.DataFrame(x), y)):
            dataset = rows_of(playground.from_data(*given))
            assert np.array_equal(dataset.points, x) and np.array_equal(dataset.targets, y)
            assert dataset.classes == classes
    assert not rows_of(playground.from_data(x[:, 1], np.arange(N) % 3, task="regression")).classes
    assert rows_of(playground.from_data(RNG.random((N, 4, 5)), KIND)).image == (4, 5)


def test_a_frame_keeps_its_names_words_and_categories(result):
    dataset = rows_of(result.experiment)
    assert (dataset.input_names, dataset.target_names) == (tuple(FRAME), ("kind",))
    assert dataset.categories == {2: ("#1", 'a, "b"', "Total"), 3: ("3", "10", "20"), 4: ("False", "True")}
    assert playground.from_data(FRAME.assign(kind=KIND.to_numpy()), "kind").data == result.experiment.data


def test_predict_takes_columns_by_name_or_by_place(result):
    expected = result.predict(FRAME)
    assert np.array_equal(np.array(result.classes)[expected.argmax(axis=1)], KIND)
    shuffled = FRAME[FRAME.columns[::-1]].assign(more=1)
    for rows in (
        shuffled,
        shuffled.to_dict("list"),
        FRAME.to_numpy().tolist(),
        FRAME.set_axis(range(5), axis=1),
    ):
        assert np.array_equal(result.predict(rows), expected)
    with pytest.raises(InputError, match="lacks the input 'ward'"):
        result.predict(FRAME.drop(columns="ward"))


def test_gaps_are_told_of_or_filled():
    gappy = FRAME.assign(size=FRAME["size"].mask(FRAME["id"] < 3), ward=FRAME["ward"].mask(FRAME["id"] == 9))
    with pytest.warns(UserWarning, match="3 such rows were left out"):
        assert len(rows_of(playground.from_data(gappy, KIND)).points) == N - 4
    filled = playground.train(playground.from_data(gappy, KIND, missing="fill").edit("training.steps", 1))
    with pytest.warns(UserWarning, match="filled"):
        assert np.isfinite(filled.predict(gappy)).all()


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (FRAME, KIND[:5], "80 rows, and y has 5"),
        (FRAME, "kind", "no column 'kind'"),
        (FRAME, FRAME["size"], "also a column of X"),
        ([[1, 2], [3]], [0, 1], "same length"),
        (np.empty((0, 2)), [], "a row for each"),
        (3, 4, "a row for each"),
        (FRAME[["size", "size"]], KIND, "same name"),
        ({"name": [f"n{n}" for n in range(N)]}, KIND, "more than 64"),
    ],
)
def test_data_that_cannot_be_used_are_refused(x, y, message):
    with pytest.raises(InputError, match=message):
        playground.from_data(x, y)


def test_a_result_is_loaded_as_it_was_saved_and_never_trained(result, tmp_path):
    result.save(tmp_path / "all.playground")
    loaded = playground.load_result(tmp_path / "all.playground")
    assert loaded.report == result.report and np.array_equal(loaded.predict(FRAME), result.predict(FRAME))
    (run := Run(result.experiment)).advance(7)
    save_work(Work.of(run), tmp_path / "part.playground")
    paused = playground.load_result(tmp_path / "part.playground")
    paused.figure("window").save(tmp_path / "part.svg")
    assert paused.report["steps"] == 7 and re.search(r">\s*7\s*<", (tmp_path / "part.svg").read_text("utf-8"))
    for refused in (
        lambda: result.save(tmp_path / "a.csv"),
        lambda: result.figure("pie"),
        lambda: playground.load_result("xor"),
    ):
        with pytest.raises(InputError):
            refused()


def test_show_hands_the_work_to_a_window_of_its_own(result, monkeypatch):
    handed, start = [], subprocess.Popen

    def popen(words, **options):
        handed.append(read_work(path := Path(words[3])))
        path.unlink()
        return start([words[0], "-c", ""], **options)

    monkeypatch.setattr(windows.subprocess, "Popen", popen)
    playground.show(result)
    playground.show(result.experiment)
    assert (handed[0].record.state.number, handed[1].record) == (500, None)


def test_the_example_for_notebooks_runs_in_a_kernel_and_shows_its_figure(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "notebooks.md").read_text(encoding="utf-8")
    cells = [nbformat.v4.new_code_cell(code) for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL)]
    monkeypatch.delenv("QT_QPA_PLATFORM")
    for folder in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(folder, str(tmp_path))
    notebook = nbformat.v4.new_notebook(cells=cells)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.outputs if "data" in output]
    (png,) = [each["image/png"] for each in shown if "image/png" in each]
    with Image.open(io.BytesIO(base64.b64decode(png))) as picture:
        assert picture.size == (800, 720) and len(picture.getcolors(10**6)) > 100
    assert shown[-1]["text/plain"] == "'setosa'" and (tmp_path / "iris.playground").exists()
