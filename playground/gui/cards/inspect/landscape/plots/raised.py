"""The landscape in three dimensions: the ground as a sheet, with a sketch laid on it."""

import numpy as np

from playground.analysis.inspection.landscape.terrain import SIDE, HeightScale
from playground.gui.cards.inspect.landscape.plots.colours import Ground
from playground.gui.cards.inspect.landscape.plots.sketch import LandscapeSketch, Remark, cut_to
from playground.gui.plots.plot import Names
from playground.gui.plots.points import Look
from playground.gui.plots.space.scene import Arrow, Axis, Markers, SpaceScene, SpaceSheet, Stroke, Tag
from playground.gui.plots.ticks import round_up
from playground.gui.theme import faded, theme
from playground.rounding import short_number

_TICK_HEIGHTS = (0.0, 0.27, 0.5, 0.72, 0.92)
_MOST_PIECES = 6000
"""The most pieces that one trail is cut into, beyond its steps."""


def height_ticks(scale: HeightScale) -> Names:
    """Round values of the objective, about evenly spaced, each at its true height."""
    values = []
    for height in _TICK_HEIGHTS:
        step = round_up((scale.value(height + 0.1) - scale.value(height)) / 2 or 1.0)
        least = scale.value(height) - 1e-6 * step
        values.append(step * np.ceil(least / step) + 0.0)
    values = sorted({value for value in values if value <= scale.highest})
    return list(
        zip(scale.heights(np.array(values)).tolist(), (short_number(v, 9) for v in values), strict=True)
    )


class RaisedGround:
    """What stays from frame to frame."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        terrain = ground.terrain
        self._low, self._high = np.array(terrain.plane.low), np.array(terrain.plane.high)
        x, y = zip(terrain.plane.low, terrain.plane.high, strict=True)
        self.sheet = SpaceSheet.of_heights(x, y, terrain.heights, ground.colours(SIDE))
        self._contours = Stroke(self.sheet.draped(terrain.contours), faded(theme.colours.text, 0.22), 0.7)
        self._ticks = height_ticks(terrain.scale)

    def scene(self, sketch: LandscapeSketch, subject: str, description: str) -> SpaceScene:
        """The scene with a sketch laid on the ground.

        A step is a straight line in the weights, so on the ground it climbs any hill on its way.
        """
        draped, strokes = self.sheet.draped, []
        for trace in sketch.traces:
            seen = cut_to(trace.places, self._low, self._high)
            length = np.nansum(np.hypot(*np.diff(seen, axis=0).T))
            longest = max((self._high - self._low).min() / SIDE / 2, length / _MOST_PIECES)
            line = draped(cut_to(trace.places, self._low, self._high, longest))
            strokes.append(Stroke(line, trace.colour, trace.width, shows_through=not trace.is_faint))
        markers = [
            Markers(draped(dots.places), [look], size=dots.size, shows_through=dots.edge is not None)
            for dots in sketch.dots
            for look in [Look(dots.marker, dots.fill, dots.edge or dots.fill, 1.4 if dots.edge else 0.1)]
            if len(dots.places)
        ]
        arrows = [Arrow(*self._raised(foot, tip), colour) for foot, tip, colour in sketch.arrows]
        tags = [self._tag(remark) for remark in sketch.remarks]
        return SpaceScene(
            Axis((0, 1), subject, self._ticks),
            [self.sheet],
            strokes,
            markers,
            arrows,
            tags,
            contours=self._contours,
            description=description,
        )

    def _raised(self, foot: np.ndarray, tip: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Both ends of an arrow, on the ground. A tip beyond the ground is as high as its edge."""
        ends = self.sheet.draped(np.array([foot, tip.clip(self._low, self._high)]))
        ends[1, :2] = tip
        return ends[0], ends[1]

    def _tag(self, remark: Remark) -> Tag:
        place = remark.place
        away = place if remark.away_from is None else remark.away_from.clip(self._low, self._high)
        away, place = self.sheet.draped(np.array([away, place]))
        return Tag(place, remark.wordings, remark.colour, remark.is_spare, away)
