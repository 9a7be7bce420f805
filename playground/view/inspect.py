"""What the cards of the Inspect workspace show, apart from the landscape."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from playground.network.activations import ActivationName
from playground.settings import Settings
from playground.view.places import Pair, Pose


class BackpropagationView(Settings):
    row: NonNegativeInt | None = None
    """The row that is worked through. If None, it is the middle training row."""
    stage: NonNegativeInt = 0
    notation: Literal["esl", "matrix"] = "esl"
    rules: bool = True
    """Whether the general formulas of a stage stand above its arithmetic."""


class UnitView(Settings):
    unit: Pair = (1, 0)
    switched_off: bool = False
    activations: tuple[ActivationName, ...] = Field(default=(), max_length=6)
    """Activations whose graphs are shown in place of the unit."""


class HiddenView(Settings):
    layer: NonNegativeInt | None = None
    """The layer that is shown. If None, it is the last hidden layer."""
    across: NonNegativeInt | Literal["components"] | None = None
    """The unit that is plotted across.

    If None, the plot has the directions that the output layer reads if it can, or else the components.
    """
    up: NonNegativeInt = 1
    onward: float = Field(default=0, ge=0, lt=1)
    """How far the picture has moved toward that of the next layer."""
    pose: Pose = Pose(tilt=68)


class WeightsView(Settings):
    along: Literal["run", "l1", "l2"] = "run"
    """What the paths follow: the run, or the strength of a penalty."""


class ClassesView(Settings):
    positive: NonNegativeInt | None = None
    """The class that is set against the rest. Without it, the last."""
