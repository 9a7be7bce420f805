"""Lets a second thread take half of each large batch, if it gets there first.

Both threads run `descend`. The leader opens each batch, does its first half, and then does the second
half too unless the helper has claimed it. So a helper that is slow, or absent, costs next to nothing.
The halves have a gradient each, whoever computes them, and so the result is the same to the bit.
"""

import ctypes
import sys
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from playground.network.kernels.compiling import kernel
from playground.network.kernels.vectors import Memory, is_raised

OPENED, CLAIMED, FINISHED, BOARD_SIZE = range(0, 64, 16)
"""Places on the board that the threads share, a cache line or more apart. Each holds a batch's number."""

if sys.platform == "win32":
    _give_way = ctypes.windll.kernel32.SwitchToThread
else:
    _give_way = ctypes.CDLL(None).sched_yield
binding.add_symbol("playground_give_way", ctypes.cast(_give_way, ctypes.c_void_p).value)


@intrinsic
def give_way(_: Any) -> Any:
    """Let another thread have this core, since it may be the one that is waited for."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "playground_give_way"), [])

    return types.int32(), emit


@intrinsic
def post(_: Any, board: Any, place: Any, number: Any) -> Any:
    """Raise board[place] to `number`, and return what it was. The other thread sees all that came before."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.atomic_rmw("max", builder.gep(values[0], [values[1]]), values[2], "seq_cst")

    return types.int64(board, types.intp, types.int64), emit


@intrinsic
def _read(_: Any, board: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(builder.gep(values[0], [values[1]]), "acquire", 8)

    return types.int64(board, types.intp), emit


@kernel
def takes_second_half(board: Memory, batch: int, helps: bool, halt: Memory) -> bool:
    """Whether this thread is to compute it. If the leader is not, it has been computed on return."""
    while helps and _read(board, OPENED) < batch and not is_raised(halt):
        give_way()
    if is_raised(halt):
        return False
    if post(board, CLAIMED, batch) < batch:
        return True
    while not helps and _read(board, FINISHED) < batch and not is_raised(halt):
        give_way()
    return False
