"""A whole run as plain data, which other threads may read, undo may keep and files may hold."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from playground.training.change import Change
from playground.training.history import Curves
from playground.training.state import State

Edit = tuple[int, Change]
"""The step at which a live edit was made, and the edit."""


class Version(NamedTuple):
    """A key which, with the experiment, tells one moment of a run from any other."""

    number: int = 0
    edits: int = 0
    end: int = 0
    """The last step, which is further on while the run is rewound."""
    last_edit: Change | None = None
    """The latest live edit, compared by identity. Each is in one log only, after the same earlier edits."""

    @classmethod
    def of(cls, state: State, ahead: State | None, log: Sequence[Edit]) -> Self:
        last_edit = (log[-1][1].original or log[-1][1]) if log else None
        return cls(state.number, state.edits, (ahead or state).number, last_edit)

    @property
    def trained(self) -> bool:
        """Whether the run is more than its experiment's starting weights."""
        return self.end > 0 or self.last_edit is not None


class Record(NamedTuple):
    """All that a run has been through."""

    state: State
    ahead: State | None
    """The end of the run, while it is rewound."""
    checkpoints: tuple[State, ...]
    """The run can be rewound as far as the first."""
    log: tuple[Edit, ...]
    history: Curves
    ghost: Curves | None
    next_point: int

    @property
    def version(self) -> Version:
        return Version.of(self.state, self.ahead, self.log)
