"""Follows "A loss" in docs/extending.md on copies of the sources, and compiles only the one kernel."""

import re
import runpy
import sys
import textwrap
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pytest
from numba import njit
from ziamath import Latex

from playground.analysis.inspection.calculator import calculate
from playground.analysis.inspection.notation import NOTATIONS, Arithmetic
from playground.network.kernels.machine import PITCH
from playground.network.kernels.vectors import LANES, pointer, store
from playground.training.heads import Head
from playground.training.problem import Problem
from playground.training.run import Run
from tests.loss_cases import LOSS_CASES

ROOT = Path(__file__).parents[2]
RECIPE = (ROOT / "docs" / "extending.md").read_text("utf-8").split("## A loss\n")[1].split("\n## ")[0]
RECORD, BRANCH = map(textwrap.dedent, re.findall(r"```python\n(.*?) *```", RECIPE, re.DOTALL))
F, Y = np.random.default_rng(0).normal(0, 2, (2, LANES, 2))


def edited(path, folder, replacements):
    """Run a copy of a file that the recipe names, with each of some patterns replaced once."""
    assert path in RECIPE
    text = (ROOT / path).read_text("utf-8")
    for pattern, new in replacements.items():
        text, count = re.subn(pattern, new, text, count=1, flags=re.DOTALL)
        assert count, pattern
    (copy := folder / Path(path).name).write_text(text, "utf-8")
    return runpy.run_path(copy)


@pytest.fixture
def loss(tmp_path, monkeypatch):
    (tmp_path / "log_cosh.py").write_text(RECORD, "utf-8")
    module = SimpleNamespace(**runpy.run_path(tmp_path / "log_cosh.py"))
    monkeypatch.setitem(sys.modules, "playground.network.losses.log_cosh", module)
    importing = "from playground.network.losses.log_cosh import LogCosh\n"
    additions = {
        r"LossName = Literal\[": importing + r'\g<0>"log_cosh",',
        r"for kind in \(": r"\g<0>LogCosh,",
    }
    package = edited("playground/network/losses/__init__.py", tmp_path, additions)
    assert set(get_args(package["LossName"])) == package["LOSSES"].keys()
    return package["LOSSES"]["log_cosh"]()


def test_the_recipe_s_branch_and_record_agree_with_the_definition_and_finite_differences(loss, tmp_path):
    additions = {
        r"(LOSS_CODES = \(.*?)\)": r'\1"log_cosh", "forgotten")',
        r" = range\(": r", LOG_COSH, FORGOTTEN\g<0>",
        r"\n(?=        else:)": "\n" + textwrap.indent(BRANCH, " " * 8),
    }
    kernels = edited("playground/network/kernels/losses.py", tmp_path, additions)
    row_losses = kernels["row_losses"]

    @njit
    def compiled(code, f, y, losses, slopes):
        at = pointer(f, 0)
        store(losses, 0, row_losses(code, 0.0, False, 2, at, at, pointer(y, 0), pointer(slopes, 0)))

    def in_kernel(name, f):
        losses, slopes = np.zeros(LANES), np.zeros(2 * PITCH)
        rows = (np.pad(each.T, [(0, 0), (0, PITCH - LANES)]).ravel() for each in (f, Y))
        compiled(kernels["LOSS_CODES"].index(name), *rows, losses, slopes)
        return losses, slopes.reshape(2, PITCH)[:, :LANES].T

    losses, slopes = in_kernel("log_cosh", F)
    np.testing.assert_allclose(losses, np.log(np.cosh(F - Y)).sum(axis=1))
    np.testing.assert_allclose(loss.terms(F, Y, "identity").sum(axis=1), losses)
    np.testing.assert_allclose(loss.slope(F, Y), slopes)
    for output, nudge in enumerate(1e-6 * np.eye(2)):
        above, below = in_kernel("log_cosh", F + nudge), in_kernel("log_cosh", F - nudge)
        np.testing.assert_allclose((above[0] - below[0]) / 2e-6, slopes[:, output], atol=1e-7)
        bends = (above[1] - below[1])[:, output] / 2e-6
        np.testing.assert_allclose(bends, loss.curvature(F, Y, "hessian")[:, output], atol=1e-7)
    assert np.abs(in_kernel("log_cosh", 0 * F + loss.best_constant(Y, None))[1].sum(axis=0)).max() < 1e-9
    assert all(np.isnan(found).all() for found in in_kernel("forgotten", F))


def test_the_recipe_s_written_forms_are_those_of_its_loss(loss):
    worked = loss.worked_row(F[0], Y[0], "identity", 1, Arithmetic(12))
    assert [calculate(term, {}) for term in worked.terms] == pytest.approx(np.log(np.cosh(F - Y))[0])
    assert calculate(worked.slope, {}) == pytest.approx(np.tanh(F - Y)[0, 1])
    notation, head = NOTATIONS["matrix"], Head("identity", loss, 2)
    assert all(
        Latex(each).getsize()[0] for each in (*notation.loss_formulas(head), *notation.output_errors(head))
    )
    torch = pytest.importorskip("torch")
    names = {"np": np, "torch": torch, "z": [torch.tensor(F)], "y": torch.tensor(Y)}
    exec("\n".join(loss.torch_lines(2, "identity")), names)
    np.testing.assert_allclose(names["losses"], np.log(np.cosh(F - Y)))


def test_a_record_that_the_kernels_lack_does_not_train(loss, monkeypatch):
    problem = Problem.of(LOSS_CASES["huber"])
    unknown = replace(problem, head=replace(problem.head, loss=loss))
    monkeypatch.setattr(Problem, "of", lambda *_, **__: unknown)
    with pytest.raises(ValueError, match="do not have the loss log_cosh"):
        Run(problem.experiment).advance(1)
