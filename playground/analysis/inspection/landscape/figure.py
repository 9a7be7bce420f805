"""Trails, balls and arrows as places on a landscape. The flat picture and the raised one both draw these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.analysis.inspection.landscape.terrain import Terrain, objective_over
from playground.analysis.inspection.landscape.tracks import RunTrack
from playground.analysis.snapshot import Snapshot
from playground.methods.minibatch import Minibatch
from playground.network.halting import Halt
from playground.training.state import State

_LEVEL, _STEEP = 1e-2, 0.3
"""The slopes at which an arrow appears, and at which it reaches its full length.

They are shares of the mean slope from the lowest ground to the highest.
"""
_LONGEST_ARROW = 0.15
"""The length of the longest arrow, as a share of the picture's shorter side."""
_MOST_EARLIER = 12
_FEW_OTHERS, _NEGLIGIBLE = 2, 0.01
"""How many free parameters off the axes can be ignored, and how small their effect must be.

They must change the objective by less than this share of the fall from the picture's middle height to its
lowest.
"""
_SAMPLED = np.unique(np.geomspace(1, 2**20, 41).astype(int)) - 1
"""The places on a trail at which that is checked. They stay the same as it grows."""
_FAR = 100
"""A trail has run away once it stays this many times further from 0 than the picture and its own start."""


class PlacedTrail(NamedTuple):
    places: np.ndarray
    """The trail's points, as (n, 2). Along one parameter, the second column is the objective."""
    marked: int
    """How many of the first places are one step apart."""
    series: int
    """The place of its ball."""
    is_earlier: bool


class Ball(NamedTuple):
    place: np.ndarray
    label: str
    has_diverged: bool
    last_seen: np.ndarray | None
    """The place where the ball's trail leaves the picture, if the ball is outside."""


class Pull(NamedTuple):
    """An arrow from a ball."""

    foot: np.ndarray
    tip: np.ndarray
    is_momentum: bool


@dataclass(frozen=True, eq=False)
class LandscapeFigure:
    terrain: Terrain
    paths: list[PlacedTrail]
    balls: list[Ball]
    pulls: list[Pull]
    slope: float
    """The slope of the objective along x, at the ball that has the arrows."""
    chosen: int | None
    """The place of that ball."""
    is_projected: bool
    """Whether any of the paths lies off the slice, or is about to, by enough to matter."""


def figure_on(
    terrain: Terrain,
    snapshot: Snapshot,
    tracks: Sequence[RunTrack],
    chosen: int | None,
    momentum: bool,
    halt: Halt,
) -> LandscapeFigure:
    """Place the tracks on a terrain.

    The `chosen` track gets the arrow of its gradient, and with `momentum` that of its momentum too.
    """
    over = terrain.slice

    def placed(parameters: np.ndarray) -> np.ndarray:
        places = over.places(parameters)
        if over.dimensions == 1:
            places[:, 1] = _on_curve(terrain, snapshot, places, halt)
        return places

    paths, balls, is_projected = [], [], False
    for series, track in enumerate(tracks):
        for trail in track.trails[-1 - _MOST_EARLIER :]:
            places = _until_gone(terrain, placed(trail.parameters))
            paths.append(PlacedTrail(places, trail.unbroken, series, trail is not track.trails[-1]))
            is_projected |= len(trail.numbers) > 1 and over.misses(trail.parameters)
        is_projected |= len(track.trails) == 1 and over.misses(track.to_frame)
        place = placed(track.parameters[None])[0]
        last_seen = None if terrain.contains(place) else _exit(terrain, paths[-1].places)
        balls.append(Ball(place, track.label, track.state.stopped == "diverged", last_seen))
    if not over.holds_all(snapshot.graph.free):
        is_projected = is_projected or not over.pair or _leaves(terrain, snapshot, tracks[0].parameters, halt)
        if is_projected and over.pair and len(np.setdiff1d(snapshot.graph.free, over.pair)) <= _FEW_OTHERS:
            is_projected = _ground_misleads(terrain, snapshot, tracks, halt)
    pulls, slope = [], 0.0
    if chosen is not None:
        track = tracks[chosen]
        free, gradient = snapshot.graph.free, gradient_at(snapshot, track.parameters, halt)
        forces = [gradient]
        if momentum and (carried := momentum_of(track.state)) is not None:
            forces.append(np.zeros(len(gradient)))
            forces[1][free] = carried
        with np.errstate(all="ignore"):
            seen = np.array(forces) @ over.directions.T
        slope = float(seen[0, 0])
        if balls[chosen].last_seen is None and over.dimensions == 2:
            pulls = _pulls(terrain, balls[chosen].place, -seen)
    return LandscapeFigure(terrain, paths, balls, pulls, slope, chosen, is_projected)


def gradient_at(snapshot: Snapshot, parameters: np.ndarray, halt: Halt) -> np.ndarray:
    """The gradient of the objective at `parameters`. It is 0 for the parameters that are frozen."""
    free, gradient = snapshot.graph.free, np.zeros(len(parameters))
    gradient[free] = snapshot.setup.objective(parameters, halt).value_and_gradient(parameters[free])[1]
    return gradient


def _leaves(terrain: Terrain, snapshot: Snapshot, parameters: np.ndarray, halt: Halt) -> bool:
    """Whether a step from here would leave the slice. Symmetric data can keep a free bias where it is."""
    gradient = gradient_at(snapshot, parameters, halt)
    return terrain.slice.misses(terrain.slice.origin + gradient)


def _ground_misleads(terrain: Terrain, snapshot: Snapshot, tracks: Sequence[RunTrack], halt: Halt) -> bool:
    """Whether the objective along the paths in view differs from the ground under them, or is about to."""
    over, ball = terrain.slice, tracks[0].parameters
    aside = gradient_at(snapshot, ball, halt)
    aside[list(over.pair)] = 0
    paths = [trail.parameters for track in tracks for trail in track.trails[-1 - _MOST_EARLIER :]]
    paths += [track.to_frame for track in tracks if track.label]
    sampled = [path[_SAMPLED[: np.searchsorted(_SAMPLED, len(path))]] for path in paths]
    passed = np.unique(np.vstack([*sampled, *(track.parameters for track in tracks), ball - aside]), axis=0)
    passed = passed[terrain.contains(over.places(passed))]
    if not len(passed):
        return True
    objective = snapshot.setup.objective(snapshot.parameters, halt)
    both = np.vstack([passed, over.parameters_at(over.places(passed))])
    own, ground = objective.values_of_all(both, objective.share).reshape(2, -1)
    allowed = _NEGLIGIBLE * (terrain.scale.value(0.5) - terrain.scale.lowest)
    return not np.isclose(own, ground, rtol=_NEGLIGIBLE, atol=allowed).all()


def momentum_of(state: State) -> np.ndarray | None:
    """What the next update adds to the gradient: μv, or for Adam β₁m / (1 − β₁). Other methods have none."""
    method, mean = state.experiment.method, state.step.memory.get("mean")
    if not isinstance(method, Minibatch) or mean is None:
        return None
    decay = method.constants().get("mean_decay", 0)
    return mean.astype(float) * (decay / (1 - decay) if method.rule == "adam" else decay)


def _pulls(terrain: Terrain, foot: np.ndarray, forces: np.ndarray) -> list[Pull]:
    """Arrows for the forces, all to one scale.

    They shrink as the ground levels out, and one that is too short to see is left out.
    """
    side = float(np.subtract(terrain.plane.high, terrain.plane.low).min())
    usual = (terrain.scale.value(0.5) - terrain.scale.lowest) / side * 4
    sizes = np.hypot(*forces.T)
    if not np.isfinite(sizes).all():
        return []
    full = max(sizes.max(), _STEEP * usual)
    return [
        Pull(foot, foot + force / full * _LONGEST_ARROW * side, bool(place))
        for place, (force, size) in enumerate(zip(forces, sizes, strict=True))
        if size > max(_LEVEL * usual, 0.1 * full)
    ]


def _on_curve(terrain: Terrain, snapshot: Snapshot, places: np.ndarray, halt: Halt) -> np.ndarray:
    (curve,), is_outside = terrain.values, ~terrain.contains(places)
    values = np.interp(places[:, 0], terrain.plane.ticks(len(curve))[0], curve)
    if is_outside.any():
        function = objective_over(snapshot, terrain.slice, terrain.rows, halt)
        values[is_outside] = function(places[is_outside, :1])
    return np.nan_to_num(values).clip(-1e100, 1e100)


def _until_gone(terrain: Terrain, places: np.ndarray) -> np.ndarray:
    """A path's places up to the step that runs away for good.

    Rounding would scatter the later ones across the picture.
    """
    sizes = np.abs(places[:, : terrain.slice.dimensions]).max(axis=1)
    near = _FAR * max(1, sizes[0], np.abs([terrain.plane.low, terrain.plane.high]).max())
    return places[: np.flatnonzero(sizes <= near)[-1] + 2]


def _exit(terrain: Terrain, places: np.ndarray) -> np.ndarray:
    """The place where a path last crosses the picture's edge, or the nearest if it was never inside."""
    low, high = np.array(terrain.plane.low), np.array(terrain.plane.high)
    low[terrain.slice.dimensions :], high[terrain.slice.dimensions :] = -np.inf, np.inf
    inside = np.flatnonzero(terrain.contains(places[:-1]))
    if not len(inside):
        return places[-1].clip(low, high)
    start, step = places[inside[-1]], places[inside[-1] + 1] - places[inside[-1]]
    with np.errstate(all="ignore"):
        share = np.nanmin(np.append(np.abs((np.where(step > 0, high, low) - start) / step), 1))
    return (start + share * step).clip(low, high)
