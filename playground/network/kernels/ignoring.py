"""Rows of weight 0. Each keeps its place in its batch, and adds nothing to the gradient."""

from playground.network.kernels.compiling import kernel
from playground.network.kernels.machine import CHUNK, PITCH
from playground.network.kernels.vectors import LANES, Memory, fill, store


@kernel
def ignore_rows(
    ignored: Memory, rows: Memory, count: int, row_weights: Memory, d_activity: Memory, size: int
) -> None:
    """Remove the loss and the activity penalty of the chunk's `ignored` rows. Call `forward` first."""
    for observation in range(count):
        if ignored[rows[observation]]:
            row_weights[observation] = 0.0
            for at in range(observation, size, PITCH):
                d_activity[at] = 0.0


@kernel
def heed_all_rows(row_weights: Memory) -> None:
    """Undo `ignore_rows` after `backward`. The next `forward` sets any class weights again."""
    for lane in range(0, CHUNK, LANES):
        store(row_weights, lane, fill(row_weights, 1.0))


@kernel
def ignore_gradient(gradient: Memory, size: int) -> None:
    """Zero the gradient of a batch of one row.

    The rule still takes its step, which momentum and penalties make.
    """
    for at in range(0, size, LANES):
        store(gradient, at, fill(gradient, 0.0))
