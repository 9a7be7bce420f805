"""Everything that can be taken from a run as text, by name."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

from playground.data.source import Progress
from playground.exchange.numpy_script import numpy_script
from playground.exchange.tables import TABLES, write_table
from playground.exchange.torch_script import torch_script
from playground.exchange.writing import write_text

if TYPE_CHECKING:
    from playground.training.run import Run

_SCRIPTS = {"numpy": numpy_script, "torch": torch_script}
EXPORTS = {**dict.fromkeys(_SCRIPTS, ".py"), **dict.fromkeys(TABLES, ".csv")}
"""Each one's suffix. The first with a suffix is its default."""


def export(run: Run, kind: str, path: Path, progress: Progress = lambda share: None) -> None:
    from playground.training.posterior import predictor  # It imports numba, which the window loads later.

    if kind in _SCRIPTS:
        write_text(path, _SCRIPTS[kind](predictor(run)))
    else:
        total = {
            "predictions": len(run.problem.dataset.points),
            "weights": len(run.problem.graph.links.source),
        }
        write_table(path, TABLES[kind](run), lambda rows: progress(rows / total.get(kind, math.inf)))
