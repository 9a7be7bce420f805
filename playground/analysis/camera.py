"""Takes snapshots of a run, at a resolution that keeps them within a frame."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from playground.analysis.classes import class_scores, count_pairs
from playground.analysis.diagnosis import diagnose
from playground.analysis.fit_surface import Height, fit_surface
from playground.analysis.loss_figures import BAND, loss_figures
from playground.analysis.making import painting
from playground.analysis.making.autoencoder.compression import compress
from playground.analysis.making.generating import Generated, generated
from playground.analysis.margins import by_class, has_margin, margin_edges
from playground.analysis.plane import Plane, join_lines
from playground.analysis.pruning import pruned
from playground.analysis.row_fits import fit_rows
from playground.analysis.shown import shown_rows
from playground.analysis.snapshot import Framing, Guesses, Picture, Snapshot
from playground.analysis.units import Census, take_census
from playground.data.dataset import Dataset
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.network.objective import Objective
from playground.training.change import Change
from playground.training.fit import Fit, NetworkFit
from playground.training.heads import Mixtures
from playground.training.run import Run
from playground.training.scoring import decide, judged_rows, tilted

_GRID_WORK = 4e7
"""Links times grid points in a moving picture: a few milliseconds."""
_MAP_VALUES = 150_000
_MOVING_MAP_SIDE = 28
_MOST_OTHERS = 24
_MOST_MOVING = 50
"""A moving picture is of no more networks than this."""
_LINE_POINTS = 400


def affordable_side(graph: Graph, networks: int = 1) -> int:
    """The number of points along the side of a grid that takes a few milliseconds to predict."""
    cost = len(graph.links.source) + 12 * graph.first[-1] + 10 * graph.inputs
    return int(np.sqrt(_GRID_WORK / cost / networks))


def prediction_grid(fit: Fit, plane: Plane, side: int, classes: bool, halt: Halt | None = None) -> Picture:
    side = side if len(plane.axes) == 2 else _LINE_POINTS
    with np.errstate(all="ignore"):
        if isinstance(fit, NetworkFit) and painting.is_painted(fit.problem.dataset):
            return Picture(plane, painting.colours_over(fit, plane, side, halt), *np.empty((2, 0, 2)))
        if isinstance(fit, NetworkFit) and fit.problem.loss.decoding in ("scores", "mixture"):
            outputs = fit.outputs(fit.scaling.inputs(plane.points(side)), halt)
            return _picture_of_outputs(fit, outputs, plane, side, classes, halt)
        predictions = plane.fold(fit.predict(plane.points(side), halt), side)
        boundary = _fit_boundary(fit, plane, predictions, classes, halt)
    is_choice = classes and not fit.gives_probabilities
    return Picture(plane, predictions, boundary, np.empty((0, 2)), None, fit.threshold, is_choice)


def _picture_of_outputs(
    fit: NetworkFit, outputs: np.ndarray, plane: Plane, side: int, classes: bool, halt: Halt | None
) -> Picture:
    """Build a picture from the members' outputs at `plane.points(side)`.

    It includes any scores or distribution that those outputs give.
    """
    problem, nothing, is_line = fit.problem, np.empty((0, 2)), len(plane.axes) == 1
    picture = Picture(plane, plane.fold(fit.together(outputs), side), nothing, nothing, None, fit.threshold)
    if isinstance(problem.head, Mixtures):
        mixture = problem.head.distribution(fit.pooled(outputs), fit.scaling)
        band = np.array([mixture.quantile(share) for share in BAND]) if is_line else None
        components = problem.experiment.training.components
        return replace(picture, distribution=mixture, components=components, band=band)
    if not problem.loss.gives_scores:
        return replace(picture, boundary=_fit_boundary(fit, plane, picture.predictions, classes, halt))
    scores = plane.fold(by_class(fit.pooled(outputs)), side)
    picture = replace(
        picture, only_chooses=True, scores=scores, margin=nothing if has_margin(problem) else None
    )
    if is_line or not classes:
        return picture
    if problem.has_hidden_steps:
        boundary = _fit_boundary(fit, plane, picture.predictions, classes, halt)
    else:
        boundary = plane.score_boundary(scores)
    edges = margin_edges(plane, scores) if has_margin(problem) else None
    return replace(picture, boundary=boundary, margin=edges)


def _boundary(plane: Plane, predictions: np.ndarray, classes: bool, threshold: float) -> np.ndarray:
    drawn = classes and len(plane.axes) == 2
    return plane.boundary(tilted(predictions, threshold)) if drawn else np.empty((0, 2))


def _fit_boundary(
    fit: Fit, plane: Plane, predictions: np.ndarray, classes: bool, halt: Halt | None
) -> np.ndarray:
    """The fit's decision boundary, sharpened if its predictions jump.

    The grid alone would draw that as a staircase.
    """
    jumps = not fit.gives_probabilities or (isinstance(fit, NetworkFit) and fit.problem.has_steps)
    if not (classes and len(plane.axes) == 2 and jumps):
        return _boundary(plane, predictions, classes, fit.threshold)
    # By the predicted class, since several step outputs can tie over a whole region.
    boundary = plane.boundary(np.eye(predictions.shape[-1])[decide(predictions, fit.threshold)])
    return plane.sharpened(
        boundary, len(predictions), lambda points: decide(fit.predict(points, halt), fit.threshold)
    )


def ensemble_grid(
    fit: NetworkFit, plane: Plane, moving: bool, target: int | None, halt: Halt | None
) -> Picture:
    """A picture of the fit, on a grid as fine as time allows.

    With several networks it has their spread, and each one's line unless `target` is None.
    """
    fit, classes = fit.thinned(_MOST_MOVING) if moving else fit, bool(fit.problem.dataset.classes)
    if painting.is_painted(fit.problem.dataset):  # At rest its card paints sharply, off this thread.
        return prediction_grid(fit, plane, painting.affordable_side(fit, moving=True), classes, halt)
    affordable = affordable_side(fit.problem.graph, len(fit.members))
    if len(fit.members) == 1:
        side = int(np.clip(affordable, 24, 80) if moving else np.clip(4 * affordable, 32, 200))
        return prediction_grid(fit, plane, side, classes, halt)
    side = int(np.clip(affordable, 24, 64) if moving else np.clip(5 * affordable, 24, 140))
    side = side if len(plane.axes) == 2 else _LINE_POINTS // 2
    with np.errstate(all="ignore"):
        outputs = fit.outputs(fit.scaling.inputs(plane.points(side)), halt)
        picture = _picture_of_outputs(fit, outputs, plane, side, classes, halt)
        if fit.is_mean:
            each = fit.problem.head.predictions(outputs, fit.scaling)
            picture = replace(picture, spread=plane.fold(each.std(axis=0), side))
        if target is None:
            return picture
        some = outputs[:: -(-len(outputs) // _MOST_OTHERS)]
        return replace(picture, others=_lines_of_outputs(fit, some, plane, side, target))


def _lines_of_outputs(
    fit: NetworkFit, outputs: np.ndarray, plane: Plane, side: int, target: int
) -> np.ndarray:
    """The lines of `member_lines`, from the members' outputs.

    Scores are taken as they are, since their predictions jump.
    """
    problem, classes = fit.problem, bool(fit.problem.dataset.classes)
    if not problem.loss.gives_scores:
        each = problem.head.predictions(outputs, fit.scaling)
        return member_lines(each, plane, side, classes, target, fit.threshold)
    return score_lines(by_class(outputs), plane, side)


def score_lines(each: np.ndarray, plane: Plane, side: int) -> np.ndarray:
    """The lines of `member_lines`, from each member's scores for the classes."""
    if len(plane.axes) == 1:
        return member_lines(each, plane, side, True, 0, 0.5)
    return join_lines([plane.score_boundary(plane.fold(member, side)) for member in each])


def member_lines(
    each: np.ndarray, plane: Plane, side: int, classes: bool, target: int, threshold: float
) -> np.ndarray:
    """The members' curves over one input, or their boundaries over two.

    `each` holds the members' predictions at `plane.points(side)`.
    """
    if len(plane.axes) == 1:
        return join_lines(
            [np.column_stack([plane.ticks(side)[0], member[:, -1 if classes else target]]) for member in each]
        )
    return join_lines(
        [_boundary(plane, plane.fold(member, side), classes, threshold) for member in each if classes]
    )


def classify_rows(fit: Fit, dataset: Dataset, halt: Halt | None = None) -> Guesses:
    role, rows = judged_rows(dataset)
    count, read = len(dataset.classes), rows if dataset.image else slice(None)
    scores, points = np.zeros((len(dataset.points), count)), dataset.points[read]
    scores[read] = (
        class_scores(fit, points, halt) if isinstance(fit, NetworkFit) else fit.predict(points, halt)
    )
    classes = decide(scores, fit.threshold)
    return Guesses(scores, classes, role, rows, count_pairs(dataset, rows, classes[rows]))


def find_mistakes(fit: Fit, dataset: Dataset, halt: Halt | None = None) -> np.ndarray:
    """Whether each row is misclassified. Only the rows that are drawn are tried, to save time."""
    rows = shown_rows(dataset, np.arange(len(dataset.points)))
    mistakes = np.zeros(len(dataset.points), bool)
    with np.errstate(all="ignore"):
        classes = decide(fit.predict(dataset.points[rows], halt), fit.threshold)
    mistakes[rows] = classes != dataset.targets[rows]
    return mistakes


class Camera:
    def __init__(self) -> None:
        self._census: tuple[object, Census, float] | None = None
        self._generated: tuple[object, Generated] | None = None

    def take(self, run: Run, framing: Framing, moving: bool = False) -> Snapshot:
        """Take a snapshot. A `moving` run is pictured more coarsely, and its census may be a moment old."""
        problem, state, fit = run.problem, run.state, run.fit
        graph, classes = problem.graph, bool(problem.dataset.classes)
        pruning, parameters = None, run.parameters
        if framing.prune:
            pruning, fit = pruned(run, framing.prune, moving)
            parameters = pruning.parameters
        # The window may already have framed other data, or not yet these.
        plane = framing.plane.suited_to(problem.dataset) if framing.plane else Plane.around(problem.dataset)
        seen = (plane is framing.plane and framing.in_view) or plane
        shown = probed = None
        if problem.dataset.image:
            probe = problem.dataset.points[problem.dataset.test[:1] if len(problem.dataset.test) else [0]]
            if framing.probe and len(framing.probe) == graph.inputs:
                probe = np.array([framing.probe])
            probed = (by_class(fit.scores(probe)) if problem.loss.gives_scores else fit.predict(probe))[0]
            maps = np.tile(_activity(run, parameters, probe)[..., None], (1, 2, 2))
        elif problem.dataset.pairs and framing.flow_steps:
            maps = _unit_maps(run, parameters, plane, min(affordable_side(graph), 20 if moving else 64))
        else:
            shown = ensemble_grid(fit, seen, moving, framing.target if framing.population else None, run.halt)
            if framing.population and state.step.population is not None and len(fit.members) == 1:
                members = run.objective.complete(state.step.population[:_MOST_OTHERS])
                side = min(shown.predictions.shape[1], 36) if len(plane.axes) == 2 else 100
                with np.errstate(all="ignore"):
                    inputs = fit.scaling.inputs(seen.points(side))
                    outputs = replace(fit, members=members).outputs(inputs, run.halt)
                    shown = replace(shown, others=_lines_of_outputs(fit, outputs, seen, side, framing.target))
            shown = _with_surface(
                shown, fit.thinned(_MOST_MOVING) if moving else fit, framing.height, run.halt
            )
            maps = _unit_maps(
                run, parameters, plane, min(affordable_side(graph), _MOVING_MAP_SIDE if moving else 64)
            )
        census, curves = self._take_census(run, moving), run.curves(moving)
        has_rings = framing.mistakes and classes and shown is not None
        pictured = fit.thinned(_MOST_MOVING) if moving else fit
        snapshot = Snapshot(
            setup=run.setup,
            state=state,
            fit=run.fit if pruning else fit,
            parameters=run.parameters,
            stopped=run.stopped,
            measures=run.measures(moving),
            curves=curves,
            ghost=run.ghost,
            marks=_marks(run),
            path=tuple(run.checkpoints),
            log=tuple(run.log),
            plane=plane,
            picture=shown,
            unit_maps=maps,
            probed=probed,
            guesses=classify_rows(fit, problem.dataset, run.halt) if framing.guesses and classes else None,
            mistakes=find_mistakes(pictured, problem.dataset, run.halt) if has_rings else None,
            row_fits=fit_rows(pictured, run.setup, run.halt) if framing.rows else None,
            figures=loss_figures(pictured, run.setup.roles, run.halt),
            dead=census.dead,
            saturated=census.saturated,
            dropped=state.step.dropped if framing.dropout else None,
            findings=tuple(diagnose(run, census, curves, moving)),
            pruning=pruning,
            generated=self._generate(pictured, framing.flow_steps, moving, run.halt),
        )
        if framing.codes and problem.dataset.learn == "inputs":
            return replace(snapshot, compression=compress(snapshot, framing.example, run.halt))
        return snapshot

    def picture_like(self, snapshot: Snapshot, run: Run) -> Picture:
        """The run's present fit, framed as in a plain snapshot of it."""
        assert snapshot.picture
        return _pictured_like(snapshot.picture, run.fit, run.halt)

    def _generate(self, fit: NetworkFit, steps: int | None, moving: bool, halt: Halt) -> Generated | None:
        """A drag through time asks for snapshots of the same network, which need not generate again."""
        if not (steps and fit.problem.dataset.pairs):
            return None
        subject, known = (fit.layout, fit.scaling, fit.problem.dataset, steps, moving), self._generated
        if not (known and known[0] == subject and np.array_equal(known[1].fit.members, fit.members)):
            known = self._generated = (subject, generated(fit, steps, moving, halt))
        return known[1]

    def _take_census(self, run: Run, moving: bool) -> Census:
        started, known = perf_counter(), self._census
        if not (moving and known and known[0] is run.problem.graph and started < known[2]):
            census = take_census(run.setup, run.parameters, run.halt)
            known = self._census = (run.problem.graph, census, started + 40 * (perf_counter() - started))
        return known[1]


def _with_surface(picture: Picture, fit: NetworkFit, height: Height | None, halt: Halt | None) -> Picture:
    if height is None or len(picture.plane.axes) != 2:
        return picture
    return replace(picture, surface=fit_surface(fit, picture.plane, len(picture.predictions), height, halt))


def _pictured_like(old: Picture, fit: NetworkFit, halt: Halt | None) -> Picture:
    picture = prediction_grid(
        fit, old.plane, old.predictions.shape[1], bool(fit.problem.dataset.classes), halt
    )
    return _with_surface(picture, fit, old.surface.height if old.surface else None, halt)


def _unit_maps(run: Run, parameters: np.ndarray, plane: Plane, side: int) -> np.ndarray:
    units = int(run.problem.graph.first[-1])
    if len(plane.axes) == 2:
        is_detailed = side > _MOVING_MAP_SIDE and painting.is_painted(run.problem.dataset)
        side = max(4, min(side, int(np.sqrt(_MAP_VALUES * (5 if is_detailed else 1) / units))))
    else:  # Few units are drawn large, and a coarse curve would blunt the corners of their folds.
        side = int(np.clip(4096 // units, 64, 256))
    return _activity(run, parameters, plane.points(side)).reshape(units, -1, side)


def _activity(run: Run, parameters: np.ndarray, points: np.ndarray) -> np.ndarray:
    activity = run.setup.layout.activity(parameters, run.setup.scaling.inputs(points), run.halt)
    return np.nan_to_num(activity.clip(-1e30, 1e30)).astype(np.float32)


def _marks(run: Run) -> tuple[tuple[int, str], ...]:
    """The latest edits, with only the last of the many that one drag of a slider makes."""
    marks: list[tuple[int, Change]] = []
    for number, change in run.log[-2000:]:
        if marks and marks[-1][1].subject == change.subject and number - marks[-1][0] <= 2 + number / 20:
            marks.pop()
        if change.text and number:
            marks.append((number, change))
    return tuple((number, change.text) for number, change in marks[-40:])


def mid_epoch_grid(snapshot: Snapshot, objective: Objective) -> Picture | None:
    """The fit in the middle of a long epoch, from any thread. None unless the kernel is at work on it."""
    weights, setup = objective.descending, snapshot.setup
    if (
        weights is None
        or objective.layout is not setup.layout
        or snapshot.picture is None
        or snapshot.pruning
    ):
        return None
    fit = NetworkFit(setup.problem, setup.layout, setup.scaling, weights[setup.layout.places][None])
    side = snapshot.picture.predictions.shape[1]
    affordable = side**2 * len(snapshot.graph.links.source) <= 2 * _GRID_WORK
    return _pictured_like(snapshot.picture, fit, None) if affordable else None
