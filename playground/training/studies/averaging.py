"""Means of networks: over restarts, over bootstrap samples, and over draws from the posterior."""

import re
from dataclasses import replace
from typing import Literal

import numpy as np

from playground.data.dataset import Dataset, load_dataset
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.settings import InputError, setting
from playground.training.pool import on_all_cores
from playground.training.resampling import bootstrap
from playground.training.scoring import judged_rows, scores
from playground.training.studies.study import Study, trained


class Averaging(Study):
    name: Literal["averaging"] = "averaging"
    kind: Literal["restarts", "bagging"] = setting(
        "bagging", "Members", "Restarts differ in their starting weights; bagging also in their rows."
    )
    size: int = setting(10, "Networks", "How many networks are averaged.", ge=1, le=200)
    mean_weights: bool = setting(False, "Average the weights too", "Show that the mean of the weights fails.")

    def figures(self, experiment: Experiment, halt: Halt) -> dict[str, float]:
        from playground.training.change import rescale
        from playground.training.posterior import predictor
        from playground.training.run import Run

        dataset = load_dataset(experiment.data, experiment.seed)

        def train(member: int) -> Run:
            sample = bootstrap(dataset, experiment.seed, member) if self.kind == "bagging" else dataset
            return trained(experiment, halt, member, sample)

        runs, rows = on_all_cores(train, range(self.size), halt), judged_rows(dataset)
        fits = [predictor(run) for run in runs]
        found = _mean_and_median(dataset, np.array([fit.predict(dataset.points[rows], halt) for fit in fits]))
        if self.mean_weights:
            # Each bootstrap sample has its own scaling, and weights can be added only in the same units.
            first = runs[0].fit
            weights = [
                rescale(first.problem.graph, run.parameters, run.setup.scaling, first.scaling) for run in runs
            ]
            blend = replace(first, members=np.mean(weights, axis=0)[None])
            blended = scores(dataset, rows, blend.predict(dataset.points[rows], halt))
            found |= {f"mean_weights.{key}": value for key, value in blended.items()}
        unseen = np.array([~np.isin(dataset.train, run.problem.dataset.train) for run in runs])
        if (left_out := unseen.any(axis=0)).any():
            rows, unseen = dataset.train[left_out], unseen[:, left_out, None]
            each = np.array([fit.predict(dataset.points[rows], halt) for fit in fits])
            found["out_of_bag_error"] = scores(dataset, rows, each.mean(axis=0, where=unseen))["error"]
        return found


class Bayesian(Study):
    name: Literal["bayesian"] = "bayesian"

    def figures(self, experiment: Experiment, halt: Halt) -> dict[str, float]:
        from playground.training.posterior import predictor

        run = trained(experiment.edit("method.name", "hmc"), halt)
        step, dataset = run.state.step, run.problem.dataset
        if step.draws is None:
            raise InputError("No draw was kept. Make training.steps larger than the warm-up.")
        each = predictor(run).each(dataset.points[judged_rows(dataset)], halt)
        readings = {re.sub("[ -]", "_", label.lower()): value for label, value in step.readings.items()}
        spread = float(each.std(axis=0).mean())
        return _mean_and_median(dataset, each) | readings | {"draws": len(each), "spread": spread}


def _mean_and_median(dataset: Dataset, each: np.ndarray) -> dict[str, float]:
    """From each member's predictions at the judged rows."""
    rows, found = judged_rows(dataset), {}
    members = [scores(dataset, rows, member) for member in each]
    for key, value in scores(dataset, rows, each.mean(axis=0)).items():
        found[f"average.{key}"] = value
        found[f"median_member.{key}"] = float(np.median([member[key] for member in members]))
    return found
