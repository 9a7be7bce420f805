"""The numbers of a step's race on the landscape, and of its map of ends."""

import math

import numpy as np

from playground.analysis.inspection.landscape import ends
from playground.analysis.inspection.landscape.racing import RacerGroup
from playground.analysis.inspection.landscape.slices import in_view
from playground.analysis.inspection.landscape.starts import StartTrainer, objection
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.network.starts import starting_parameters
from playground.training.problem import Problem
from playground.view.landscape import LandscapeView

_MOST_DETAIL = 16
"""A map is measured this coarsely, so that a lesson is quick to check."""


def landscape_measure(
    experiment: Experiment, steps: int, view: LandscapeView, name: str, halt: Halt
) -> float:
    """The value of "race.N.objective", "race.N.steps_to.LEVEL" or "ends.…". NaN where it does not apply."""
    problem, (kind, _, rest) = Problem.of(experiment), name.partition(".")
    if kind == "race":
        return _of_race(problem, steps, view, rest, halt)
    return _of_ends(problem, steps, view, rest, halt)


def _of_race(problem: Problem, steps: int, view: LandscapeView, name: str, halt: Halt) -> float:
    number, what, *level = name.split(".", 2)
    entries = view.race.entries(problem.experiment)[int(number) - 1 : int(number)] if view.race else ()
    if not entries:
        return math.nan
    start = starting_parameters(problem.graph, problem.experiment.seed)
    (racer,) = RacerGroup(entries, problem, start, steps, halt).racers
    track = racer.track(steps, halt)
    if what == "objective":
        return track.objective
    (trail,) = track.trails
    reached = trail.numbers[racer.objectives(trail.parameters) <= float(level[0])]
    return float(reached[0]) if len(reached) else math.inf


def _of_ends(problem: Problem, steps: int, view: LandscapeView, name: str, halt: Halt) -> float:
    pair, square = view.pair, view.frame or ends.USUAL_SQUARE
    if view.ends == "none" or max(pair) >= problem.graph.parameters or objection(problem, pair):
        return math.nan
    plane, detail = in_view(square, view.reach, view.pan), min(view.detail, _MOST_DETAIL)
    found = ends.map_ends(StartTrainer(problem, pair, steps), square, plane, detail, halt)
    values = [minimum.objective for minimum in found.minima]
    lowest = [place for place, value in enumerate(values) if value <= values[0] + found.tolerance]
    return {
        "minima": len(values),
        "lowest": min(values, default=math.nan),
        "highest": max(values, default=math.nan),
        "to_lowest": float(np.isin(found.kinds, lowest).mean()),
        "unfinished": found.share(ends.UNFINISHED),
        "diverged": found.share(ends.DIVERGED),
    }[name]
