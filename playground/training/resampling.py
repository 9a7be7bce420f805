"""Other training sets from the same training rows. The test rows never take part."""

import numpy as np

from playground.data.dataset import Dataset
from playground.settings import InputError, Stream


def bootstrap(rows: np.ndarray, seed: int, member: int) -> np.ndarray:
    """As many rows again, drawn with replacement."""
    return np.sort(Stream.RESAMPLING.generator(seed, 0, member).choice(rows, len(rows)))


def folds(dataset: Dataset, seed: int, count: int) -> list[Dataset]:
    """Stratified folds of the training rows. Each fold's held-out rows take the place of the test rows."""
    if count > len(dataset.train):
        raise InputError(f"{count} folds need {count} training rows, and there are {len(dataset.train)}.")
    queue = Stream.RESAMPLING.generator(seed, 1).permutation(dataset.train)
    if dataset.classes:
        queue = queue[np.argsort(dataset.targets[queue], kind="stable")]
    held_out = [np.sort(queue[fold::count]) for fold in range(count)]
    kept = [np.setdiff1d(queue, rows) for rows in held_out]
    return [dataset.trained_on(train, test) for train, test in zip(kept, held_out, strict=True)]
