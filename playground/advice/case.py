"""A run that is under examination: its signs, its own score, and the trials that it is compared with."""

from collections.abc import Iterable
from functools import cached_property

from playground.advice.outcome import Cure, Reading
from playground.advice.remedies.of_training import BALANCE
from playground.advice.remedies.remedy import Cause, Remedy
from playground.advice.scores import Score, Scorer, margin_of
from playground.advice.triage import Suspicion
from playground.advice.trials import Plan, Terms, Trial, Trials
from playground.analysis.result import findings
from playground.training.problem import Problem
from playground.training.run import Run

MOST_CURES = 3
NEARLY = 0.5
"""Margins by which a smaller change may fall behind a larger one, and still come first."""
_SECOND_CHANGE = 10
"""It adds this to the size of a plan, so that any one change is smaller than any two."""


class Case:
    def __init__(self, run: Run, terms: Terms) -> None:
        problem = run.problem
        self.run = run
        self.signs = [finding.name for finding in findings(run)]
        self.suspicion = Suspicion.of(run.setup, run.measures(), self.signs)
        self.misses_a_class = self.signs[:1] == ["rare_class"] and not problem.class_weights
        """If so, errors are measured with all classes counting alike."""
        weighted = Problem.of(
            run.experiment.edit_all(BALANCE.edits if self.misses_a_class else {}), like=problem
        )
        self.scorer = Scorer(margin_of(problem.dataset), weighted.class_weights)
        self.trials = Trials(self.scorer, terms, run.halt)
        # A run that was played beyond its pause is compared with runs that are as long.
        longer = {"training.steps": run.number} if run.number > run.experiment.training.steps else {}
        self.unchanged = Plan((), longer, Problem.of(run.experiment.edit_all(longer), like=problem))
        self.own = self.trials.judge(self.unchanged, run)

    @cached_property
    def neighbours(self) -> float:
        """The error of nearest neighbours, in margins."""
        return self.scorer.of_neighbours(self.run.problem.dataset)

    @cached_property
    def guessing(self) -> Score:
        return self.scorer.of_guessing(self.run.problem.dataset)

    def plans(self, remedies: Iterable[Remedy]) -> list[Plan]:
        """For each of the remedies that is possible and allowed."""
        return self.trials.allowed(map(self.unchanged.plus, remedies))

    def cause(self, remedy: Remedy) -> Cause:
        return next((cause for cause in remedy.cause_if_seen if cause.name in self.signs), remedy.cause)

    def size(self, *remedies: Remedy) -> float:
        """How much they change. A remedy counts as smaller if the run shows the fault that it removes."""
        sizes = (remedy.size - 0.9 * (self.cause(remedy).name in self.signs) for remedy in remedies)
        return sum(sizes) + _SECOND_CHANGE * (len(remedies) - 1)

    def cure(self, trial: Trial, reading: Reading) -> Cure:
        remedies = trial.plan.remedies
        return Cure(
            label=" + ".join(remedy.label for remedy in remedies),
            condition=" and ".join(remedy.condition for remedy in remedies),
            causes=tuple(map(self.cause, remedies)),
            edits=trial.plan.edits,
            experiment=trial.plan.problem.experiment,
            fit=trial.fit,
            measures=trial.measures,
            reading=reading,
        )
