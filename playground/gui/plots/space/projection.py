"""The one geometry of a plot in three dimensions: a box, turned, tilted and seen from far away."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QRectF

from playground.gui.plots.axes import Range
from playground.gui.plots.space.scene import Ways

_LOWEST, _TALLEST = 0.58, 0.8
"""The box's height, as a share of the side of a square as large as its floor."""
_USUAL_TILT = math.radians(58)


class Angles(NamedTuple):
    turn: float
    tilt: float
    """The turn and the tilt, in degrees, as in a `Pose`."""
    lift: float = 1
    """How far the box has risen: from 0, where it is the flat plot, to 1, where it stands in full."""


@dataclass(frozen=True, eq=False)
class Projection:
    """Places in the box are shares of its sides, from −½ to ½."""

    rotation: np.ndarray
    """The rotation matrix, whose rows are the directions right, up the screen and towards the viewer."""
    sides: np.ndarray
    centre: np.ndarray
    """The box's sides and its centre, both in pixels."""

    @classmethod
    def fitted(cls, room: QRectF, flat: QRectF, shape: float, angles: Angles, flat_ways: Ways) -> Self:
        """The projection of a box that fits `room` at one size, however it turns.

        `shape` is the floor's width over its depth. Before the box is lifted, the two `flat_ways` span the
        rectangle `flat`.
        """
        floor = np.array([math.sqrt(shape), 1 / math.sqrt(shape)])
        diagonal, tilt = math.hypot(*floor), math.radians(angles.tilt)
        filling = diagonal * (room.height() / room.width() - math.cos(_USUAL_TILT)) / math.sin(_USUAL_TILT)
        height = min(max(filling, _LOWEST), _TALLEST)
        upright = diagonal * math.cos(tilt) + height * math.sin(tilt)
        sides = np.array([*floor, height]) * min(room.width() / diagonal, room.height() / upright)
        rotation = _rotation((1, 0, 0), -tilt) @ _rotation((0, 0, 1), -math.radians(angles.turn))
        centre = np.array([room.center().x(), room.center().y()])
        if angles.lift == 1:
            return cls(rotation, sides, centre)
        right, up = np.array(flat_ways, float)
        start, lift = np.array([right, up, np.cross(right, up)]), max(angles.lift, 1e-3)
        flat_sides = flat.width() * np.abs(right) + flat.height() * np.abs(up)
        flat_centre = np.array([flat.center().x(), flat.center().y()])
        return cls(
            _part_of(rotation @ start.T, lift) @ start,
            flat_sides
            + (sides - flat_sides) * math.sqrt(lift),  # It shrinks early, or its corners would be cut.
            flat_centre + (centre - flat_centre) * lift,
        )

    @property
    def matrix(self) -> np.ndarray:
        """The matrix that maps shares of the box to pixels right, down and away from the centre."""
        return self.rotation * self.sides * np.array([[1], [-1], [-1]])

    def to_pixels(self, shares: np.ndarray) -> np.ndarray:
        """(…, 3) places in the box as (…, 3) of x, y and depth."""
        return shares @ self.matrix.T + (*self.centre, 0)

    def to_shares(self, pixels: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.matrix, pixels - (*self.centre, 0))

    def scaled(self, ratio: float) -> "Projection":
        return Projection(self.rotation, self.sides * ratio, self.centre * ratio)


class Box(NamedTuple):
    """The ranges of x, y and z."""

    x: Range
    y: Range
    z: Range

    def shares(self, xyz: np.ndarray) -> np.ndarray:
        low, high = np.array(self).T
        with np.errstate(all="ignore"):
            return (xyz - low) / (high - low) - 0.5

    def within(self, xyz: np.ndarray) -> np.ndarray:
        """The shares of (n, 3) places, with NaN for those outside the box."""
        shares = self.shares(xyz)
        shares[~(np.abs(shares) < 0.5001).all(axis=1)] = np.nan
        return shares

    def place(self, shares: np.ndarray) -> np.ndarray:
        low, high = np.array(self).T
        return low + (shares + 0.5) * (high - low)


def _rotation(axis: tuple[float, ...] | np.ndarray, angle: float) -> np.ndarray:
    """Anticlockwise about a unit vector, by Rodrigues' formula."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def _part_of(rotation: np.ndarray, share: float) -> np.ndarray:
    """The rotation about the same axis, by a share of the angle."""
    axis = np.linalg.svd(rotation - np.eye(3))[2][-1]
    twist = rotation - rotation.T
    sine = axis @ (twist[2, 1], twist[0, 2], twist[1, 0])
    return _rotation(axis, share * math.atan2(sine, np.trace(rotation) - 1))
