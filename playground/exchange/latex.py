"""A network's equations as LaTeX."""

from __future__ import annotations

from typing import TYPE_CHECKING

from playground.analysis.equations.forms import forms
from playground.analysis.equations.symbols import Symbols, activation_symbol
from playground.analysis.equations.typography import Equation, Equations
from playground.network.activations import ACTIVATIONS

if TYPE_CHECKING:
    from playground.training.run import Run

_DIGITS = 6
_LINE = 90
"""The characters, as they are shown, after which an equation goes on in another line."""
_LAST_IN_LATIN_1 = 0xFF
_DOCUMENT = r"""% A network from Network Playground.
{notes}\documentclass{{article}}
\usepackage[landscape, margin=15mm]{{geometry}}
\usepackage{{amsmath}}
{letters}\allowdisplaybreaks
\pagestyle{{empty}}
\begin{{document}}
{equations}
\end{{document}}
"""
_LETTERS = r"""% Some names have letters that pdfLaTeX may lack, and it prints their code points instead.
% To see the letters, use XeLaTeX or LuaLaTeX, and give \setmainfont a font that has them.
\usepackage{{iftex}}
\ifPDFTeX
\usepackage[T1]{{fontenc}}
{declarations}\else
\usepackage{{fontspec}}
\fi
"""
_ENSEMBLE = "% This is one of the {count:,} networks that make the prediction together.\n"


def aligned(equations: Equations) -> str:
    """An `align*` environment, which needs the package amsmath."""
    lines = " \\\\\n".join(map(_written, (*equations.outputs, *equations.others)))
    return f"\\begin{{align*}}\n{lines}\n\\end{{align*}}"


def _written(equation: Equation) -> str:
    text, length = "  & ", 0
    for part in equation.parts:
        if length and length + len(part.shown) > _LINE:
            text += " \\\\\n  & \\qquad {}"
            length = 0
        text += part.latex
        length += len(part.shown)
    if not equation.matrix:
        return text
    rows = " \\\\\n    ".join(" & ".join(cell.latex for cell in row) for row in equation.matrix)
    columns = "r" * len(equation.matrix[0])
    return f"{text}\\left[\\begin{{array}}{{{columns}}}\n    {rows}\n  \\end{{array}}\\right]"


def latex_document(run: Run) -> str:
    """A document that compiles by itself, with the fullest form of the equations, to six digits."""
    problem = run.problem
    equations = aligned(next(forms(Symbols(problem, run.setup.scaling), run.parameters, digits=_DIGITS)))
    used = dict.fromkeys([*problem.graph.activations, problem.output_function])
    notes = "".join(
        f"% {activation_symbol(name).shown}(x) = {ACTIVATIONS[name].formula}\n"
        for name in used
        if name in ACTIVATIONS and name != "identity"
    )
    if len(run.fit.members) > 1:
        notes += _ENSEMBLE.format(count=len(run.fit.members))
    codes = sorted({ord(letter) for letter in equations if ord(letter) > _LAST_IN_LATIN_1})
    declarations = "".join(f"\\DeclareUnicodeCharacter{{{code:04X}}}{{[U+{code:04X}]}}\n" for code in codes)
    letters = "" if equations.isascii() else _LETTERS.format(declarations=declarations)
    return _DOCUMENT.format(notes=notes, letters=letters, equations=equations)
