"""A kernel that compiles in a moment, where another process can import it."""

from playground.network.kernels.compiling import EntryPoint


@EntryPoint
def halved(values):
    return values[0] / 2
