"""What the card of a flow's generated points shows."""

from typing import Literal

from pydantic import Field

from playground.analysis.making.generating import MOST_SHOWN_STEPS, USUAL_STEPS
from playground.settings import Settings


class FlowView(Settings):
    time: float = Field(default=1, ge=0, le=1)
    """The points are noise at 0, and generated at 1."""
    steps: int = Field(default=USUAL_STEPS, ge=1, le=MOST_SHOWN_STEPS)
    arrows: bool = True
    paths: bool = True
    pairs: bool = False
    """Whether a few of the straight lines that the network learns from are drawn in place of the paths."""
    sliders: tuple[Literal["time", "steps"], ...] = ("time", "steps")
    figures: tuple[Literal["on_data", "covered", "copies"], ...] = ("on_data", "covered", "copies")
    """The sliders and the figures that a lesson's step shows."""
