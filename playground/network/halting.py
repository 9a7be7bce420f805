"""Stopping a computation from another thread."""

import numpy as np


class Interrupted(Exception):
    """The work was halted. Whatever it started from is unchanged."""


class Halt:
    """A flag that kernels read after every few dozen rows."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.uint8)

    def set(self) -> None:
        self.flag[0] = 1

    def clear(self) -> None:
        self.flag[0] = 0

    def check(self) -> None:
        if self.flag[0]:
            raise Interrupted
