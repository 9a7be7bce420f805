"""How the formula is set, and how it keeps in step with the diagram."""

import pytest

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.equations.forms import forms
from playground.analysis.equations.symbols import Symbols
from playground.analysis.flow import flow_at
from playground.analysis.snapshot import Framing
from playground.gui.cards.diagram import surface
from playground.gui.cards.formula.sheet import EquationSheet
from playground.gui.controls import short_number
from playground.gui.theme import theme
from playground.training.run import Run
from tests.analysis.test_equations import SKETCH
from tests.gui.user import click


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


@pytest.mark.parametrize("quick_paint", [0, 10], ids=["slow diagram", "quick diagram"])
def test_the_ring_and_the_formula_show_the_diagram_s_snapshot(open_window, qtbot, monkeypatch, quick_paint):
    monkeypatch.setattr(surface, "QUICK_PAINT", quick_paint)
    experiment = Experiment(data={"source": "xor"}, network={"hidden": [{"units": 4}]})
    window = open_window(experiment.edit("training.steps", 10**6), (1366, 768))
    window.view.edit_all({"probe": (0.1, 0.1), "formula.shown": True})
    diagram, plot, sheet = (
        window.cards["network"].diagram,
        window.cards["boundary"].plot,
        window.cards["formula"].sheet,
    )
    drawn, frames = [], []

    def look():
        if drawn and window.player.playing:
            result = sheet.page.equations.outputs[0].shown.split()[-1]
            frames.append((drawn[-1], plot.probe_label[-1].split()[-1], result))

    diagram.refreshed.connect(lambda: drawn.append(short_number(diagram.scene.flow.outputs[-1])))
    window.player.shown.connect(look)
    window.player.set_pace(30)
    click(window.bar.play)
    qtbot.waitUntil(lambda: len(set(frames)) > 6, timeout=20_000)
    click(window.bar.play)
    assert [frame for frame in frames[1:] if len(set(frame)) > 1] == []
