"""How the formula is set, and how it keeps in step with the diagram."""

from playground.analysis.camera import Camera
from playground.analysis.equations.forms import forms
from playground.analysis.equations.symbols import Symbols
from playground.analysis.flow import flow_at
from playground.analysis.snapshot import Framing
from playground.gui.cards.formula.sheet import EquationSheet
from playground.gui.theme import theme
from playground.training.run import Run
from tests.analysis.test_equations import SKETCH


def test_the_result_never_has_a_line_to_itself(qapp):
    theme.apply(qapp)
    run = Run(SKETCH)
    flow = flow_at(Camera().take(run, Framing()), (1, 0))
    sheet = EquationSheet()
    for width in range(220, 800, 10):
        sheet.resize(width, 115)
        sheet.show_forms(lambda: forms(Symbols(run.problem, run.setup.scaling), run.parameters, flow))
        lines = [text for text, _ in sheet.page.outputs.texts]
        assert lines[-1] != "= 1" and (len(lines) == 1 or width < 500), width
