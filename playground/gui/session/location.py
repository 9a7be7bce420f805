"""Which file a piece of work belongs to, and whether it has changed since."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from playground.exchange.work import Work
from playground.experiment import Experiment
from playground.training.record import Version

UNTITLED = "Untitled"


class Revision(NamedTuple):
    """One moment of the work. The version comes first, being quick to compare."""

    version: Version
    experiment: Experiment

    @classmethod
    def of(cls, work: Work) -> Self:
        return cls(work.record.version if work.record else Version(), work.experiment)


@dataclass(eq=False)
class SaveLocation:
    """It goes with its work through undo and redo, or Save would write other work over the file."""

    name: str = UNTITLED
    path: Path | None = None
    """Where Save writes."""
    saved: Revision | None = None
    """The work as it was opened or last saved. None if it is kept nowhere that the user chose."""
    digest: str | None = None
    """Of the file at that time, to tell whether something else has written to it."""
    in_lesson: bool = False

    def holds(self, revision: Revision) -> bool:
        """Whether nothing would be lost with this work. A lesson can play its own step again."""
        if self.in_lesson and self.path is None and self.saved and revision.version.last_edit is None:
            return revision.experiment == self.saved.experiment
        return revision == self.saved
