"""Takes snapshots of a run, at a resolution that keeps them within a frame."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from playground.data.dataset import Dataset
from playground.network.halting import Halt
from playground.network.objective import Objective
from playground.training.diagnosis import diagnose
from playground.training.fit import Fit, NetworkFit
from playground.training.plane import Plane, join_lines
from playground.training.run import Run
from playground.training.snapshot import Framing, Guesses, Picture, Snapshot
from playground.training.units import Census, take_census

_GRID_WORK = 4e7
"""Links times grid points in a moving picture: a few milliseconds."""
_MAP_VALUES = 150_000
_MOST_OTHERS = 24
_LINE_POINTS = 400


def picture(fit: Fit, plane: Plane, side: int, classes: bool, halt: Halt | None = None) -> Picture:
    side = side if len(plane.axes) == 2 else _LINE_POINTS
    with np.errstate(all="ignore"):
        predictions = plane.fold(fit.predict(plane.points(side), halt), side)
        boundary = plane.boundary(predictions) if classes and len(plane.axes) == 2 else np.empty((0, 2))
    return Picture(plane, predictions, boundary, np.empty((0, 2)))


def member_lines(each: np.ndarray, plane: Plane, side: int, classes: bool, target: int = 0) -> np.ndarray:
    """From members' predictions at `plane.points(side)`: curves over one input, or boundaries over two."""
    if len(plane.axes) == 1:
        return join_lines(
            [np.column_stack([plane.ticks(side)[0], member[:, -1 if classes else target]]) for member in each]
        )
    return join_lines([plane.boundary(plane.fold(member, side)) for member in each if classes])


def guess(fit: Fit, dataset: Dataset, halt: Halt | None = None) -> Guesses:
    roles = {"test": dataset.test, "validation": dataset.validation, "training": dataset.train}
    role, rows = next((role, rows) for role, rows in roles.items() if len(rows))
    count, read = len(dataset.classes), rows if dataset.image else slice(None)
    probabilities = np.zeros((len(dataset.points), count))
    probabilities[read] = fit.predict(dataset.points[read], halt)
    classes = probabilities.argmax(axis=1)
    confusion = np.bincount(dataset.targets[rows] * count + classes[rows], minlength=count**2)
    return Guesses(probabilities, classes, role, rows, confusion.reshape(count, count))


class Camera:
    def __init__(self) -> None:
        self._census: tuple[object, Census, float] | None = None

    def take(self, run: Run, framing: Framing, moving: bool = False) -> Snapshot:
        """A `moving` run is pictured more coarsely, and its census may be a moment old."""
        problem, state, fit, plane = run.problem, run.state, run.fit, framing.plane
        graph, classes = problem.graph, bool(problem.dataset.classes)
        if plane is None or len(plane.held) != len(problem.dataset.input_names):
            plane = Plane.around(problem.dataset)
        shown = probed = None
        if problem.dataset.image:
            probe = problem.dataset.points[problem.dataset.test[:1] if len(problem.dataset.test) else [0]]
            if framing.probe and len(framing.probe) == graph.inputs:
                probe = np.array([framing.probe])
            probed = fit.predict(probe)[0]
            maps = np.tile(_activity(fit, run.parameters, probe, run.halt)[..., None], (1, 2, 2))
        else:
            cost = len(graph.links.source) + 12 * graph.first[-1] + 10 * graph.inputs
            affordable = int(np.sqrt(_GRID_WORK / cost))
            side = int(np.clip(affordable, 24, 80) if moving else np.clip(4 * affordable, 32, 200))
            shown = picture(fit, plane, side, classes, run.halt)
            if framing.population and state.step.population is not None:
                members = run.objective.complete(state.step.population[:_MOST_OTHERS])
                side = min(side, 36) if len(plane.axes) == 2 else 100
                with np.errstate(all="ignore"):
                    each = replace(fit, members=members).each(plane.points(side), run.halt)
                    shown = replace(shown, others=member_lines(each, plane, side, classes, framing.target))
            maps = _unit_maps(fit, run.parameters, plane, min(affordable, 28 if moving else 64), run.halt)
        census, curves = self._take_census(run, moving), run.curves()
        return Snapshot(
            setup=run.setup,
            state=state,
            fit=fit,
            parameters=run.parameters,
            stopped=run.stopped,
            measures=run.measures(),
            curves=curves,
            ghost=run.ghost,
            marks=_marks(run),
            path=tuple(run.checkpoints),
            picture=shown,
            unit_maps=maps,
            probed=probed,
            guesses=guess(fit, problem.dataset, run.halt) if framing.guesses and classes else None,
            dead=census.dead,
            saturated=census.saturated,
            dropped=state.step.dropped if framing.dropout else None,
            findings=tuple(diagnose(run, census, curves)),
        )

    def picture_like(self, snapshot: Snapshot, run: Run) -> Picture:
        """The run's present fit, framed as in a plain snapshot of it."""
        assert snapshot.picture
        side, classes = snapshot.picture.predictions.shape[1], bool(run.problem.dataset.classes)
        return picture(run.fit, snapshot.picture.plane, side, classes, run.halt)

    def _take_census(self, run: Run, moving: bool) -> Census:
        started, known = perf_counter(), self._census
        if not (moving and known and known[0] is run.problem.graph and started < known[2]):
            census = take_census(run.setup, run.parameters, run.halt)
            known = self._census = (run.problem.graph, census, started + 40 * (perf_counter() - started))
        return known[1]


def _unit_maps(fit: NetworkFit, parameters: np.ndarray, plane: Plane, side: int, halt: Halt) -> np.ndarray:
    units = int(fit.problem.graph.first[-1])
    side = max(4, min(side, int(np.sqrt(_MAP_VALUES / units)))) if len(plane.axes) == 2 else 64
    return _activity(fit, parameters, plane.points(side), halt).reshape(units, -1, side)


def _activity(fit: NetworkFit, parameters: np.ndarray, points: np.ndarray, halt: Halt) -> np.ndarray:
    activity = fit.layout.activity(parameters, fit.scaling.inputs(points), halt)
    return np.nan_to_num(activity.clip(-1e30, 1e30)).astype(np.float32)


def _marks(run: Run) -> tuple[tuple[int, str], ...]:
    """The latest edits, with only the last of the many that one drag of a slider makes."""
    marks: list[tuple[int, str]] = []
    for number, change in run.log[-2000:]:
        subject = change.text.partition(":")[0]
        if marks and marks[-1][1].partition(":")[0] == subject and number - marks[-1][0] <= 2 + number / 20:
            marks.pop()
        if change.text and number:
            marks.append((number, change.text))
    return tuple(marks[-40:])


def glimpse(snapshot: Snapshot, objective: Objective) -> Picture | None:
    """The fit in the middle of a long epoch, from any thread. None unless the kernel is at work on it."""
    weights, setup = objective.descending, snapshot.setup
    if weights is None or objective.layout is not setup.layout or snapshot.picture is None:
        return None
    fit = NetworkFit(setup.problem, setup.layout, setup.scaling, weights[setup.layout.places][None])
    side = snapshot.picture.predictions.shape[1]
    affordable = side**2 * len(snapshot.graph.links.source) <= 2 * _GRID_WORK
    return (
        picture(fit, snapshot.picture.plane, side, bool(setup.problem.dataset.classes))
        if affordable
        else None
    )
