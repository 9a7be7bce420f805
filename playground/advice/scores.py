"""How well predictions match rows, on one scale for classes and for regression."""

from dataclasses import dataclass

import numpy as np

from playground.data.dataset import Dataset
from playground.training.resampling import some_training_rows
from playground.training.scoring import LEAST_CHANCE, decide

_MOST_NEIGHBOUR_VALUES = 400_000
_MOST_NEIGHBOUR_ROWS = 600


def margin_of(dataset: Dataset) -> float:
    """A difference in error that is worth noticing: 5 points, or a tenth of the targets' deviation."""
    if dataset.classes:
        return 0.05
    targets = dataset.targets[dataset.train]
    return 0.1 * float(np.sqrt(targets.var(axis=0).mean()) or np.abs(targets).max() or 1)


@dataclass(frozen=True, eq=False)
class Score:
    """Three measures for each of some rows. Each is already multiplied by the row's weight."""

    misses: np.ndarray
    """1 for a row that is misclassified, or the squared error."""
    squares: np.ndarray
    """The squared error of the probabilities (Brier's score), or of the targets."""
    losses: np.ndarray
    """−log p of the true class, with p at least 0.001; or the squared error."""
    is_regression: bool
    margin: float

    @property
    def error(self) -> float:
        """The share misclassified, or the root mean squared error."""
        mean = float(self.misses.mean())
        return mean**0.5 if self.is_regression else mean

    @property
    def margins(self) -> float:
        """The error, counted in margins."""
        return self.error / self.margin

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


def gain_in_standard_errors(before: np.ndarray, after: np.ndarray) -> float:
    """How surely one mean over rows is below another. The rows are paired if there are equally many."""
    with np.errstate(all="ignore"):
        if len(before) == len(after):
            variance = (before - after).var() / len(before)
        else:
            variance = before.var() / len(before) + after.var() / len(after)
        return float(np.nan_to_num((before.mean() - after.mean()) / np.sqrt(variance)))


@dataclass(frozen=True)
class Scorer:
    margin: float
    class_weights: tuple[float, ...] = ()
    """Empty if all rows count alike."""

    def score(self, dataset: Dataset, rows: np.ndarray, predictions: np.ndarray, threshold: float) -> Score:
        """A prediction that is not a number counts as the worst there is."""
        targets = dataset.targets[rows]
        with np.errstate(all="ignore"):
            if not dataset.classes:
                squares = np.nan_to_num(((predictions - targets) ** 2).mean(axis=1), nan=np.inf).clip(
                    0, 1e100
                )
                return Score(squares, squares, squares, True, self.margin)
            predictions = np.nan_to_num(predictions)
            own = predictions[np.arange(len(rows)), targets]
            weights = self._weights(dataset, rows)
            return Score(
                weights * (decide(predictions, threshold) != targets),
                weights * ((predictions**2).sum(axis=1) - 2 * own + 1) / 2,
                weights * -np.log(own.clip(LEAST_CHANCE)),
                False,
                self.margin,
            )

    def of_guessing(self, dataset: Dataset) -> Score:
        """The score on the training rows of the best prediction that ignores the inputs."""
        rows = dataset.train
        guess = np.average(_as_predictions(dataset, rows), axis=0, weights=self._weights(dataset, rows))
        return self.score(dataset, rows, np.tile(guess, (len(rows), 1)), 0.5)

    def of_neighbours(self, dataset: Dataset) -> float:
        """The error, in margins, when each training row is predicted from its nearest others.

        It shows what can be reached without any network, and so bounds the noise from above.
        """
        most = min(_MOST_NEIGHBOUR_ROWS, _MOST_NEIGHBOUR_VALUES // len(dataset.input_names))
        rows = some_training_rows(dataset, most)
        if len(rows) < 2:
            return 0.0
        points = dataset.points[rows] - dataset.points[rows].mean(axis=0)
        points /= np.where(points.std(axis=0) > 0, points.std(axis=0), 1)
        distances = (points**2).sum(axis=1) - 2 * np.einsum("ik,jk->ij", points, points)
        np.fill_diagonal(distances, np.inf)
        order = np.argsort(distances, axis=1)[:, : min(27, len(rows) - 1)]
        nearest = _as_predictions(dataset, rows)[order]
        means = (nearest[:, :count].mean(axis=1) for count in (1, 3, 9, 27))
        return min(self.score(dataset, rows, mean, 0.5).margins for mean in means)

    def _weights(self, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
        if not self.class_weights or len(self.class_weights) != len(dataset.classes):
            return np.ones(len(rows))
        weights = np.take(self.class_weights, dataset.targets[rows])
        return weights / weights.mean()


def _as_predictions(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    """The rows' own targets, as the predictions that would be exactly right."""
    return np.eye(len(dataset.classes))[dataset.targets[rows]] if dataset.classes else dataset.targets[rows]
