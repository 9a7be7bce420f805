"""Decides how many steps to train for each frame. It reads no clock: every time is handed to it."""

import math
from typing import NamedTuple

from playground.lessons.timetable import Timetable

FRAME = 1 / 60
FULL_SPEED = math.inf
INSTANT_PATIENCE = 0.15
"""A hurried run that is over within this time is shown whole. A longer one shows its progress."""
_TRAINING_SHARE, _SHARE_BESIDE_SURFACE = 0.77, 0.45
"""The least share of its thread's time that training gets. A surface costs more to picture, and must flow."""


class FrameTimes(NamedTuple):
    end: float
    """Training should be over by then."""
    last_call: float
    """No call of the kernel starts later. Each return may have to wait for a paint, so calls are few."""
    patient_until: float


class Pacer:
    def __init__(self) -> None:
        self.pace: float | None = None
        """The pace in steps a second. None follows the timetable, or else starts slowly and speeds up."""
        self.timetable: Timetable | None = None
        self.held_until = 0.0
        """The time before which a paced run takes no step."""
        self._hurried_since: float | None = None
        self._owed = self._last_frame = self._snapshot_cost = self._last_snapshot = 0.0
        self._step_cost, self._last_count = FRAME, 1

    @property
    def hurried(self) -> bool:
        return self._hurried_since is not None

    def begin(self, number: int, now: float) -> None:
        """Play at the pace, with the first step at once unless it was playing a moment ago."""
        self.relax()
        if now - self._last_frame > 1 or not number:
            self._owed, self._last_frame = 1.0, now

    def hurry(self, now: float) -> None:
        self._hurried_since = now

    def relax(self) -> None:
        self._hurried_since = None

    def forget_cost(self) -> None:
        """Forget how many steps fit in a frame, after an edit that may have made a step far more costly."""
        self._last_count = 1

    def speed(self, number: int) -> float:
        if self.hurried:
            return FULL_SPEED
        timetable = self.timetable
        return self.pace or (timetable and timetable.speed(number, FRAME)) or 4 + 0.6 * number

    def delay(self, number: int, now: float) -> float:
        """Seconds until there is a frame's worth to do."""
        speed = self.speed(number)
        if speed != FULL_SPEED and now < self.held_until:
            self._last_frame = self.held_until - FRAME
            return self.held_until - now
        return 0 if speed == FULL_SPEED else self._last_frame + max(FRAME, (1 - self._owed) / speed) - now

    def start_frame(self, number: int, now: float, has_surface: bool = False) -> FrameTimes:
        speed, owed = self.speed(number), min(self._owed, 1.0)
        self._owed = (
            speed if speed == FULL_SPEED else min(owed + speed * (now - self._last_frame), 1 + speed / 10)
        )
        self._last_frame, cost = now, self._snapshot_cost
        patient_until = now if self._hurried_since is None else self._hurried_since + INSTANT_PATIENCE
        share = _SHARE_BESIDE_SURFACE if has_surface else _TRAINING_SHARE
        end = max(patient_until, now + max(FRAME - cost, cost * share / (1 - share)))
        return FrameTimes(end, max(patient_until, (now + end) / 2), patient_until)

    def steps(self, frame: FrameTimes, room: float, now: float) -> int:
        """How many to take in the next call, of the `room` that are left. 0 ends the frame."""
        if self._owed < 1 or now >= frame.last_call or room < 1:
            self._owed = min(self._owed, 1.0)
            return 0
        # Growing gently, since the last step's cost may be that of a far smaller network.
        # A hurried run shows nothing between its calls, so once it knows its own cost it makes few.
        most = self._last_count * (50 if self.hurried and self._last_count > 1 else 4)
        return int(max(1, min(self._owed, room, (frame.end - now) / self._step_cost, most)))

    def is_patient(self, frame: FrameTimes, now: float) -> bool:
        """Whether a hurried run still has time to end unseen."""
        return now + 2 * self._step_cost < frame.patient_until

    def count_steps(self, count: int, seconds: float) -> None:
        self._owed -= count
        self._step_cost, self._last_count = max(seconds, 1e-9) / count, count

    def count_snapshot(self, seconds: float) -> None:
        """Note how long a snapshot took. One slow snapshot may be chance, but two in a row are believed."""
        smoothed = self._snapshot_cost + (seconds - self._snapshot_cost) / 6
        self._snapshot_cost, self._last_snapshot = max(smoothed, min(seconds, self._last_snapshot)), seconds
