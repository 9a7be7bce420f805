"""Random numbers as a pure function of a key and a counter, so that there is no state to carry."""

import numpy as np

from playground.network.kernels.compiling import inlined


@inlined
def mix(key: np.uint64, counter: int) -> np.uint64:
    """The `counter`-th number of the SplitMix64 sequence that starts at `key`."""
    z = key + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def shuffle(order: np.ndarray, key: np.uint64) -> None:
    """Fill `order` with a random permutation, by Fisher and Yates's method from the inside out."""
    for i in range(len(order)):
        j = ((mix(key, i) >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i] = order[j]
        order[j] = i
