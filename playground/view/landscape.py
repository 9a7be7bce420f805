"""What the Landscape card shows."""

from typing import Annotated, Literal

from pydantic import Field

from playground.settings import Settings
from playground.view.places import Coordinate, Pair, Pose


class LandscapeView(Settings):
    plane: Literal["path", "pair", "line"] = "path"
    """A line is along the first of the pair."""
    pair: Pair = (0, 1)
    reach: float = Field(default=1, ge=1 / 16, le=64)
    """How many times further than the path the landscape extends."""
    frame: tuple[Coordinate, Coordinate, Annotated[float, Field(ge=1e-6, le=1e6)]] | None = None
    """The middle and half the side of a square that takes the path's place, so that runs share their axes."""
    pose: Pose = Pose()
