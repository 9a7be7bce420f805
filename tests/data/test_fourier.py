"""Fourier features: their definition, and their way through edits, files and exports."""

import runpy

import numpy as np
import pytest

import playground
from playground import Experiment, InputError
from playground.data.fourier import Waves
from playground.exchange.exports import export
from playground.training.change import Change
from playground.training.problem import Problem
from playground.training.refitting import edited
from playground.training.run import Run

ROWS = np.random.default_rng(0).normal(size=(40, 4)).round(2)
TEXT = "a,b,kind,c,y\n" + "".join(f"{a},{b},{'pqr'[n % 3]},{c},{y}\n" for n, (a, b, c, y) in enumerate(ROWS))
TABLE = {"name": "table", "text": TEXT, "inputs": ["a", "b", "kind", "c"], "target": "y"}


def waved(count=4, scale=1.5, seed=0, **data):
    data = {"source": "moons", "scaling": "none", "fourier": {"count": count, "scale": scale}} | data
    return Experiment(seed=seed, data=data, training={"steps": 3})


def scaling_of(experiment):
    problem = Problem.of(experiment)
    return problem.scaling(problem.dataset.train)


def test_the_inputs_are_sines_and_cosines_of_normal_frequencies_from_the_seed():
    scaling = scaling_of(waved(256, 3))
    # The slope of each sine at the origin is its frequency times π.
    b = scaling.inputs(1e-7 * np.eye(2))[:, ::2].T / (1e-7 * np.pi)
    assert (b.shape, b.std(), b.mean()) == ((256, 2), pytest.approx(3, rel=0.1), pytest.approx(0, abs=0.4))
    angles = np.pi * ROWS[:, :2] @ b.T
    assert scaling.inputs(ROWS[:, :2])[:, ::2] == pytest.approx(np.sin(angles), abs=1e-6)
    assert scaling.inputs(ROWS[:, :2])[:, 1::2] == pytest.approx(np.cos(angles), abs=1e-6)
    assert set(scaling_of(waved(256, 3, seed=1)).features).isdisjoint(scaling.features)


def test_waves_replace_the_numbers_and_leave_categories_and_chosen_features():
    assert scaling_of(waved(features=["x1"])).features[:-8] == ("x1",)
    keys = scaling_of(waved(source=TABLE)).features
    assert keys[:-8] == ("x3=0", "x3=1", "x3=2") and Waves.among(keys).columns == (0, 1, 3)


def test_more_waves_keep_the_trained_weights_of_the_first():
    run = Run(waved())
    run.advance(3)
    before = run.problem.graph.weights(run.parameters)[0, 1]
    problem, moves = edited(run.problem, {"data.fourier.count": 6})
    run.change(Change(problem.experiment, moves=moves))
    after = run.problem.graph.weights(run.parameters)[0, 1]
    assert run.number == 3 and len(after) == 12 and np.array_equal(after[:8], before)


@pytest.mark.parametrize("data", [{}, {"source": TABLE, "features": ["x1*x2"], "scaling": "standardize"}])
def test_saved_work_and_exports_predict_alike(tmp_path, data):
    result = playground.train(waved(**data))
    points = [[a, b, "q", c] for a, b, c, _ in ROWS] if data else ROWS[:, :2]
    result.save(tmp_path / "w.playground")
    assert np.array_equal(
        playground.load_result(tmp_path / "w.playground").predict(points), result.predict(points)
    )
    run = result.work.run()
    for kind, name in (("numpy", "n.py"), ("torch", "t.py"), ("formula", "f.tex")):
        export(run, kind, tmp_path / name)
    assert runpy.run_path(tmp_path / "n.py")["predict"](points) == pytest.approx(result.predict(points))
    assert "FREQUENCIES.T" in (tmp_path / "t.py").read_text()
    first = Waves.among(run.setup.scaling.features).frequencies[0, 0]
    assert r"\mathbf{B} =" in (latex := (tmp_path / "f.tex").read_text()) and f"{abs(first):g}" in latex


def test_too_many_waves_for_the_rows_are_refused(monkeypatch):
    monkeypatch.setattr("playground.data.scaling.MOST_VALUES", 10_000)
    with pytest.raises(InputError, match="room for 50 waves"):
        Problem.of(waved(256, source={"name": "sine", "points": 100}))
