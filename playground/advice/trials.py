"""Trains an experiment again with changes, on all its training rows or with some of them held out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np

from playground.advice.remedies import Remedy
from playground.advice.remedies.remedy import network_edits
from playground.advice.scores import Score, Scorer
from playground.analysis.making.autoencoder.coding import code_units
from playground.analysis.result import finish
from playground.data.dataset import Dataset
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.settings import InputError
from playground.training.fit import NetworkFit
from playground.training.pool import Job, Outcome, on_all_cores
from playground.training.problem import Problem
from playground.training.refitting import edited
from playground.training.resampling import folds
from playground.training.run import Run
from playground.training.setup import Measures

FOLDS = 4
_LEAST_ROWS = 9
"""The fewest distinct training rows that are enough for cross-validation.

With fewer, as in the four points of XOR, the others say little about a held-out one.
"""


@dataclass(frozen=True)
class Terms:
    """What whoever asks for trials lays down."""

    allows: Callable[[Experiment], bool] = lambda _: True
    progress: Callable[[int, int], object] = lambda done, planned: None
    """Is told how many networks have been started before, and how many are planned so far."""
    cores: int | None = None
    """The number of cores to use, or None for all of them. It changes no result."""


@dataclass(frozen=True, eq=False)
class Plan:
    """An experiment to try, and the remedies that lead to it."""

    remedies: tuple[Remedy, ...]
    edits: dict[str, Any]
    """All that `Experiment.edit_all` needs to make it of the run's experiment."""
    problem: Problem

    @property
    def subjects(self) -> frozenset[str]:
        return frozenset(remedy.subject for remedy in self.remedies)

    def plus(self, remedy: Remedy) -> "Plan | None":
        """The plan with one more change, or None if that is refused or changes nothing."""
        before = self.problem.experiment
        try:
            problem = edited(self.problem, remedy.edits)[0]
            plain = before.edit_all(remedy.edits)
        except InputError:
            return None
        if problem.dataset.learn == "inputs" and code_units(problem.graph) != code_units(self.problem.graph):
            return None  # A wider code would fit better only by compressing less.
        if remedy.edits and problem.experiment == before:
            return None
        # Other inputs renumber the links, and batch normalisation brings its own batch size.
        edits = {**remedy.edits, **network_edits(plain.network, problem.experiment.network)}
        if problem.experiment.method != plain.method:
            edits["method.batch_size"] = problem.experiment.get("method.batch_size")
        earlier = {path: value for path, value in self.edits.items() if path not in edits}
        return Plan((*self.remedies, remedy), earlier | edits, problem)


@dataclass(frozen=True, eq=False)
class Trial:
    """A plan, trained to its end."""

    plan: Plan
    fit: NetworkFit
    measures: Measures
    score: Score
    """The trial's score on its training rows."""
    diverged: bool


class Trials:
    """Trains plans, and counts the work. No result of a test row is ever looked at."""

    def __init__(self, scorer: Scorer, terms: Terms, halt: Halt) -> None:
        self._scorer = scorer
        self._terms = terms
        self._halt = halt
        self._counting = Lock()
        self._done = 0
        self._planned = 0
        self._folds: dict[Dataset, list[Dataset]] = {}
        self.tried = 0
        """How many plans were allowed."""
        self.refused = 0
        """How many plans were not allowed."""

    def judge(self, plan: Plan, run: Run) -> Trial:
        dataset, fit, rows = run.problem.dataset, run.fit, run.setup.rows
        with np.errstate(all="ignore"):
            predictions = self._scorer.read(fit, dataset, rows, self._halt)
        diverged = any(state.stopped == "diverged" for state in (run.state, *run.state.members))
        score = self._scorer.score(dataset, rows, predictions, fit.threshold)
        return Trial(plan, fit, run.measures(), score, diverged)

    def allowed(self, plans: Iterable[Plan | None]) -> list[Plan]:
        possible = [plan for plan in plans if plan]
        kept = [plan for plan in possible if self._terms.allows(plan.problem.experiment)]
        self.tried += len(kept)
        self.refused += len(possible) - len(kept)
        return kept

    def train(self, plans: Sequence[Plan]) -> list[Trial]:
        """The trials of the plans that do not diverge."""
        trials = self._each(lambda plan: self.judge(plan, self._trained(plan.problem.experiment)), plans)
        return [trial for trial in trials if not trial.diverged]

    def held_out(self, plan: Plan) -> Score | None:
        """The score of each training row under a network trained without it. None if they are too few."""
        experiment, dataset = plan.problem.experiment, plan.problem.dataset
        if dataset not in self._folds:
            copies = dataset.train if dataset.copies is None else dataset.copies[dataset.train]
            enough = len(np.unique(copies)) >= _LEAST_ROWS
            self._folds[dataset] = folds(dataset, experiment.seed, FOLDS) if enough else []
        parts = self._folds[dataset]
        if not parts:
            return None

        def predict(part: Dataset) -> np.ndarray:
            with np.errstate(all="ignore"):
                return self._scorer.read(self._trained(experiment, part).fit, part, part.test, self._halt)

        predictions = np.concatenate(self._each(predict, parts))
        rows = np.concatenate([part.test for part in parts])
        order = np.argsort(rows)
        return self._scorer.score(dataset, rows[order], predictions[order], experiment.training.threshold)

    def _each(self, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome]:
        self._planned += len(jobs)
        return on_all_cores(work, jobs, self._halt, self._terms.cores)

    def _trained(self, experiment: Experiment, dataset: Dataset | None = None) -> Run:
        with self._counting:
            self._terms.progress(self._done, self._planned)
            self._done += 1
        return finish(Run(experiment, detail=0, dataset=dataset, halt=self._halt))
