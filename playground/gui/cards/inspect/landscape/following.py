"""What the card computes off the window's thread: the balls for each frame, and the ground now and then."""

from typing import NamedTuple

import numpy as np

from playground.analysis.inspection.landscape.curvature import Curvature, curvature
from playground.analysis.inspection.landscape.ends import USUAL_SQUARE
from playground.analysis.inspection.landscape.figure import LandscapeFigure, figure_on, gradient_at
from playground.analysis.inspection.landscape.racing import Entries, RacerGroup, best_ends
from playground.analysis.inspection.landscape.slices import Slice, Square, in_view, square_around
from playground.analysis.inspection.landscape.terrain import Terrain, basis_of, survey
from playground.analysis.inspection.landscape.tracks import Retracer, RunTrack
from playground.analysis.snapshot import Snapshot
from playground.network.halting import Halt
from playground.network.starts import starting_parameters


class Wanted(NamedTuple):
    """What the view asks for, as far as the work can honour it."""

    pair: tuple[int, ...]
    """The parameters along the axes: two, one, or none for the plane of the paths."""
    frame: Square | None
    reach: float
    pan: tuple[float, float]
    shape: float
    racers: Entries
    arrows: int
    is_mapped: bool
    steps: int
    """How far a racer or a start of the map is trained."""
    has_curvature: bool


class Followed(NamedTuple):
    snapshot: Snapshot
    wanted: Wanted
    tracks: list[RunTrack]
    through: np.ndarray
    """The parameters that the slice is to pass through."""
    figure: LandscapeFigure | None
    """The trails and balls to draw, or None until there is ground to draw on."""


class Surveyed(NamedTuple):
    snapshot: Snapshot
    wanted: Wanted
    terrain: Terrain
    square: Square
    """What is in view before any zoom or pan."""
    curvature: Curvature

    def suits(self, snapshot: Snapshot, wanted: Wanted) -> bool:
        """Whether a later frame can be drawn on this ground until its own has been surveyed."""
        own = (
            self.wanted.pair,
            self.wanted.frame,
            self.snapshot.problem.dataset,
            self.snapshot.graph.parameters,
        )
        return own == (wanted.pair, wanted.frame, snapshot.problem.dataset, snapshot.graph.parameters)


class Follower:
    """Keeps the run's steps and the racers from one frame to the next. One thread at a time may use it."""

    def __init__(self) -> None:
        self._retracer = Retracer()
        self._race: tuple[object, RacerGroup] | None = None
        self._number = 0

    @property
    def share(self) -> float:
        """How far the racers have caught up with the run."""
        race = self._race
        return race[1].share(self._number) if race else 0.0

    def follow(self, snapshot: Snapshot, wanted: Wanted, terrain: Terrain | None, halt: Halt) -> Followed:
        problem = snapshot.problem
        if wanted.racers:
            tracks, through = self._racers(snapshot, wanted, halt)
        else:
            self._race = None
            tracks, through = [self._retracer.track(snapshot, halt)], snapshot.parameters
        if wanted.is_mapped:
            through = starting_parameters(problem.graph, problem.experiment.seed)
        chosen = wanted.arrows - 1 if 0 < wanted.arrows <= len(tracks) else None
        if not wanted.racers and (wanted.arrows or not wanted.is_mapped):
            chosen = 0
        figure = figure_on(terrain, snapshot, tracks, chosen, wanted.arrows > 0, halt) if terrain else None
        return Followed(snapshot, wanted, tracks, through, figure)

    def _racers(self, snapshot: Snapshot, wanted: Wanted, halt: Halt) -> tuple[list[RunTrack], np.ndarray]:
        """The racers' tracks, and the parameters that they start from.

        They leave from the start of the run's present trail, and have taken as many steps as it has.
        """
        problem, first = snapshot.problem, self._retracer.stretches(snapshot, halt)[-1][0]
        start = first.parameters
        if not (first.number or first.edits):  # A method with a population has already chosen among it.
            start = starting_parameters(problem.graph, problem.experiment.seed)
        self._number = snapshot.number - first.number
        if snapshot.state.stopped:  # The run can no longer set the time.
            self._number = max(self._number, wanted.steps - first.number)
        key = (wanted.racers, wanted.steps, start.tobytes())
        if self._race is None or self._race[0] != key:
            self._race = None
            self._race = (key, RacerGroup(wanted.racers, problem, start, wanted.steps, halt))
        return self._race[1].tracks(self._number, halt), start


def surveyed(followed: Followed, known: Terrain | None, halt: Halt) -> Surveyed:
    """The ground under a frame. That is the `known` terrain itself, if it cannot have changed."""
    snapshot, wanted, tracks, through, _ = followed
    passed, free = np.vstack([track.to_frame for track in tracks]), snapshot.graph.free
    if wanted.pair:
        over = Slice.along(wanted.pair, through)
    else:
        slope = gradient_at(snapshot, through, halt)
        over = Slice.fitted(
            passed, through, np.nan_to_num(slope).clip(-1e100, 1e100), free, best_ends(tracks)
        )
    square = wanted.frame or (USUAL_SQUARE if wanted.is_mapped else square_around(over.places(passed)))
    plane = in_view(square, wanted.reach, wanted.pan, wanted.shape)
    is_moving = not (wanted.racers or wanted.is_mapped) and (not wanted.pair or over.misses(passed))
    is_kept = known and (known.plane, known.is_moving, known.basis) == (plane, is_moving, basis_of(snapshot))
    terrain = known if known and is_kept and known.slice.is_same(over) else None
    terrain = terrain or survey(snapshot, over, plane, halt, is_moving)
    bends = curvature(snapshot, halt) if wanted.has_curvature else Curvature(np.empty(0), "")
    return Surveyed(snapshot, wanted, terrain, square, bends)
