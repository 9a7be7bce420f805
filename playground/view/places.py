"""The numbers by which views say where something is, and from where it is seen."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from playground.settings import Settings

Pair = tuple[NonNegativeInt, NonNegativeInt]
Coordinate = Annotated[float, Field(ge=-1e60, le=1e60)]

MOST_TILT = 90


class Pose(Settings):
    """Whether a plot stands in three dimensions, and from where it is then seen."""

    raised: bool = False
    turn: float = Field(default=30, ge=-180, le=180)
    """Degrees by which the plot is turned clockwise, as seen from above."""
    tilt: float = Field(default=58, ge=0, le=MOST_TILT)
    """Degrees from straight above. At 90 the plot is seen from the side."""
