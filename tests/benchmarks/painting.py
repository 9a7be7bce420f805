"""Reading and painting a photograph, beside Pillow and scikit-learn: python tests/benchmarks/painting.py

The sides take turns, and the best time of each counts.
"""

import sys
import tempfile
import warnings
from importlib.resources import files
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image, ImageOps
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import playground
from playground.analysis.making.painting import decibels
from playground.data.photographs import decoded, resized
from playground.training.problem import Problem

REPEATS = 3
CAMERA = (6000, 4000)


def race(title, sides):
    """Whether the first side is the quickest. Each returns a remark on its result."""
    seconds, remarks = dict.fromkeys(sides, np.inf), {}
    for _ in range(REPEATS):
        for name, work in sides.items():
            started = perf_counter()
            remarks[name] = work()
            seconds[name] = min(seconds[name], perf_counter() - started)
    print(title)
    for name in sides:
        print(f"  {name:14}{seconds[name]:7.3f} s   {remarks[name]}")
    return min(seconds, key=seconds.get) == next(iter(sides))


def reading(folder):
    path = Path(folder, "photograph.jpg")
    with Image.open(files("playground.resources") / "data" / "photographs" / "coffee.png") as sample:
        sample.resize(CAMERA).save(path, quality=95)

    def with_pillow():
        with Image.open(path) as image:
            return ImageOps.exif_transpose(image).resize((96, 64), Image.Resampling.LANCZOS).size[::-1]

    sides = {"playground": lambda: resized(decoded(path.read_bytes(), path.name), 96).shape[:2]}
    return race("A JPEG of 24 million pixels, reduced to 96", sides | {"Pillow": with_pillow})


def training():
    experiment = playground.load("painting")
    problem = Problem.of(experiment)
    rows = problem.dataset.train
    inputs = problem.scaling(rows).inputs(problem.dataset.points[rows]).astype(np.float32)
    colours = problem.dataset.targets[rows].astype(np.float32)

    def ours():
        return f"{decibels(playground.train(experiment).report['error']['train']):.1f} dB"

    def with_scikit_learn():
        settings = {"alpha": 0, "batch_size": 64, "max_iter": 100, "n_iter_no_change": 100, "random_state": 0}
        with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
            predicted = (
                MLPRegressor(hidden_layer_sizes=(64, 64, 64), **settings).fit(inputs, colours).predict(inputs)
            )
        return f"{decibels(float(np.sqrt(np.mean((predicted - colours) ** 2)))):.1f} dB"

    return race("The example painting, 100 epochs", {"playground": ours, "scikit-learn": with_scikit_learn})


def main():
    with tempfile.TemporaryDirectory() as folder:
        return int(not all([reading(folder), training()]))


if __name__ == "__main__":
    sys.exit(main())
