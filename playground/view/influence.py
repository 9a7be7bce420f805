"""What the boundary shows of the training rows' influence."""

from pydantic import NonNegativeInt

from playground.settings import Settings

NOT_FOR_IMAGES = "Influence is drawn on the boundary, and images have none. In Python, use result.influence."


class InfluenceView(Settings):
    shown: bool = False
    """Whether rows are lit by their influence at the probe. Without one, each by that at its own place."""
    row: NonNegativeInt | None = None
    """The row of the data, counted from 0, without which the fit is also drawn."""
