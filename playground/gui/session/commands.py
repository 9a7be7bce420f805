"""What the document asks of the run, in the order in which the user did it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from playground.gui.session.location import SaveLocation
from playground.lessons.runs import StepRun
from playground.training.change import Change

if TYPE_CHECKING:
    from playground.training.run import Run


@dataclass(frozen=True, eq=False)
class RunCommand:
    action: Literal["edit", "start", "rewind", "cross"]
    """What to do to the run. "cross" means undo or redo."""
    change: Change
    """The change to make. Only for an edit does it hold more than the experiment."""
    location: SaveLocation
    """The save location of the work that results."""
    step: int
    """The number of the undo step."""
    forgotten: tuple[int, ...] = ()
    """Undo steps that are gone."""
    resume: "Callable[[Run], None] | None" = None
    """Brings a run that has been started to where saved work left off."""
    number: int = 0
    """The step of the run to rewind to."""
    origin: StepRun | None = None
    """The step of a lesson at whose start a new run begins, in place of the starting weights."""
    relabels: bool = False
    """Whether its experiment differs from the last one only in the units' names and positions."""
