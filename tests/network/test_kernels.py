import json
import os
import subprocess
import sys

import numpy as np
import pytest
from numba import njit

import playground
from playground.network.activations import ACTIVATIONS
from playground.network.kernels.activations import FUNCTIONS, activate
from playground.network.kernels.descent import descend
from playground.network.kernels.sweep import sweep
from playground.network.kernels.vectors import LANES, fill, load, store
from tests import reference


@njit
def activated(function, x, a):
    values, slopes = np.empty_like(x), np.empty_like(x)
    for at in range(0, len(x), LANES):
        value, slope = activate(function, load(x, at), fill(x, a))
        store(values, at, value)
        store(slopes, at, slope)
    return values, slopes


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_vector_activations_are_right_to_rounding_in_the_tails_too(name, dtype):
    sizes = np.concatenate([np.geomspace(1e-30, 1e30, 4000), np.linspace(0, 50, 4000)])
    x = np.concatenate([sizes, -sizes]).astype(dtype)
    exact = x.astype(np.float64)
    values, slopes = activated(FUNCTIONS.index(name), x, 0.25)
    # exp(−x²/2) magnifies the rounding of x² by x²/2, and GELU's slope passes through 0.
    slack = 1 + np.minimum(exact**2, 2000) / 2 if name in ("gelu", "gaussian") else 1
    rounding, tiny = 8 * np.finfo(dtype).eps * slack, 1000 * np.finfo(dtype).tiny
    expected = reference.FUNCTIONS[name](exact, 0.25)
    # Rounding x itself shifts the phase of a sine by as much.
    phase = np.abs(exact) if name == "sine" else 0
    assert (np.abs(values - expected) <= rounding * (np.abs(expected) + phase) + tiny).all()
    assert name != "sine" or np.abs([values, slopes]).max() <= 1 + rounding
    expected = ACTIVATIONS[name].curve(exact, 0.25)[1]
    near_root = phase + (
        np.abs(exact - {"gelu": -0.75, "silu": -1.28, "mish": -1.19}.get(name, np.inf)) < 0.5
    )
    assert (np.abs(slopes - expected) <= rounding * (np.abs(expected) + near_root) + tiny).all()


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_formulas_for_slope_and_bend_match_finite_differences(name):
    x, h = np.linspace(-5.05, 5.05, 102), 1e-6
    value, slope, bend = ACTIVATIONS[name].curve(x, 0.25)
    above, below = (ACTIVATIONS[name].curve(x + step, 0.25) for step in (h, -h))
    np.testing.assert_allclose(value, reference.FUNCTIONS[name](x, 0.25))
    np.testing.assert_allclose(slope, (above[0] - below[0]) / (2 * h), atol=1e-8)
    np.testing.assert_allclose(bend, (above[1] - below[1]) / (2 * h), atol=1e-8)


def test_no_network_compiles_anything_more():
    playground.train(playground.Experiment(training={"steps": 1}))
    compiled = (len(descend.dispatcher.signatures), len(sweep.dispatcher.signatures))
    for seed in range(5):
        graph = reference.drawn_graph(seed, dropout=0.1)
        graph = reference.with_own_activations(graph, seed) if seed % 2 else graph
        network = graph.network.edit_all({"cut": (), "skip": ()})
        result = playground.train(playground.Experiment(network=network, training={"steps": 2}, method="sgd"))
        result.predict(np.asfortranarray(np.ones((3, 2), np.float32)))
    assert (len(descend.dispatcher.signatures), len(sweep.dispatcher.signatures)) == compiled


PROGRAM = """
import gc, json, playground
gc.set_threshold(200_000)
hidden = [{"units": n, "activation": a, "dropout": 0.1} for n, a in [(70, "gelu"), (20, "tanh"), (5, "elu")]]
experiment = playground.Experiment(
    network={"hidden": hidden},
    training={"steps": 3},
    method={"name": "sgd", "momentum": 0.5, "batch_size": 100}
)
result = playground.train(experiment)
print(json.dumps([*result.weights[0, 1].ravel(), *result.report["gradient_rms"], result.report["objective"]]))
"""


def trained_elsewhere(**environment):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(("processor", "features"), [("haswell", "+avx2,+fma"), ("generic", "")])
def test_other_processors_give_the_same_results_to_rounding(processor, features):
    if features and not np._core._multiarray_umath.__cpu_features__.get("AVX2"):
        pytest.skip("this processor has no AVX2")
    other = trained_elsewhere(NUMBA_CPU_NAME=processor, NUMBA_CPU_FEATURES=features)
    np.testing.assert_allclose(other, trained_elsewhere(), rtol=1e-4, atol=1e-6)
