"""How well a Markov chain has mixed. A chain is an array of (draws, quantities).

Both figures compare its two halves, so a chain that is still drifting looks as bad as it is. Neither can
tell of a region that the chain has never visited.
"""

import numpy as np

FEWEST_DRAWS = 8


def split_r_hat(chain: np.ndarray) -> np.ndarray:
    """√(the variance over both halves / the variance within them). It tends to 1."""
    within, overall = _variances(_halves(chain))
    return np.sqrt(np.divide(overall, within, out=np.full_like(within, np.inf), where=within > 0))


def effective_size(chain: np.ndarray) -> np.ndarray:
    """How many independent draws would give as precise a mean: n / (1 + 2Σρₜ), and at most n.

    The autocorrelations ρ are summed in pairs while the pairs are positive, and a pair counts for no more
    than the one before: Geyer's initial monotone sequence.
    """
    halves = _halves(chain)
    length, (within, overall) = halves.shape[1], _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length, axis=1)
    covariances = np.fft.irfft((np.abs(spectrum) ** 2).mean(axis=0), axis=0)[:length] / (length - 1)
    rho = 1 - np.divide(within - covariances, overall, out=np.zeros_like(covariances), where=within > 0)
    pairs = np.minimum.accumulate(rho[0 : length - 1 : 2] + rho[1:length:2]).clip(0)
    return 2 * length / np.maximum(2 * pairs.sum(axis=0) - 1, 1)


def _halves(chain: np.ndarray) -> np.ndarray:
    # Less its first draw, a quantity that never changes is exactly 0, with no variance from rounding.
    return (chain[len(chain) % 2 :] - chain[0]).reshape(2, len(chain) // 2, chain.shape[1])


def _variances(halves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    length, within = halves.shape[1], halves.var(axis=1, ddof=1).mean(axis=0)
    return within, within * (length - 1) / length + halves.mean(axis=1).var(axis=0, ddof=1)
