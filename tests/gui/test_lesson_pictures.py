"""What a lesson's step can choose on the cards of Inspect and Compare."""

import pytest

from playground.lessons.files import parse_lesson
from playground.settings import InputError
from tests.gui.looking import faults
from tests.gui.stage_lesson import project
from tests.gui.user import press

EXPERIMENT = """
format = 3
[experiment]
data.source = { name = "ripley", points = 60 }
network.hidden = [{ units = 3 }]

[[steps]]
train = 5
"""


@pytest.fixture
def staged(open_window, settle):
    def opened(step):
        window = open_window()
        project(window, 0, lesson=parse_lesson(EXPERIMENT + step))
        settle(window)
        return window

    return opened


@pytest.mark.parametrize(
    ("card", "without", "hidden", "kept"),
    [
        ("signal", ["forward", "histograms"], ["outputs", "forward"], "gradients"),
        ("signal", ["backward"], ["gradients", "backward"], "outputs"),
        ("weights", ["histograms"], ["histogram"], "paths"),
        (
            "classes",
            ["histograms", "calibration", "class_errors"],
            ["scores", "calibration", "errors"],
            "roc",
        ),
        ("classes", ["roc", "calibration"], ["roc", "calibration"], "scores"),
    ],
)
def test_a_step_hides_the_plots_that_it_has_no_use_for_until_show_all(
    card, without, hidden, kept, staged, settle
):
    window = staged(f"show = ['{card}']\nview.without = {without}")
    shown = window.cards[card]
    assert getattr(shown, kept).isVisible() and faults(window) == []
    assert not any(getattr(shown, name).isVisible() for name in hidden)
    press(window, "A")
    settle(window)
    assert all(getattr(shown, name).isVisible() for name in hidden)


@pytest.mark.parametrize(("without", "panels"), [([], 3), (["uncertainty"], 2)])
def test_an_ensemble_can_be_shown_without_its_uncertainty(without, panels, staged):
    window = staged(f"study = {{ name = 'averaging', size = 2 }}\nview.without = {without}")
    assert sum(panel.isVisible() for panel in window.cards["compare"].page().panels.panels) == panels


@pytest.mark.parametrize("switches", [[], ["law"]])
@pytest.mark.parametrize("compared", ["keep = [1]", "study = { name = 'race', values = ['sgd', 'adam'] }"])
def test_fits_side_by_side_show_the_true_boundary_if_it_is_switched_on(compared, switches, staged):
    window = staged(f"{compared}\nview.switches = {switches}")
    panels = window.cards["compare"].page().panels.panels
    assert [len(panel.plot.truth_line.xy) > 0 for panel in panels] == [bool(switches)] * 2


def test_many_values_make_a_curve_on_an_axis_that_the_step_can_hold_still(staged):
    study = f"study = {{ name = 'samples', size = 2, over.width = {list(range(1, 10))} }}"
    window = staged(f"{study}\nview = {{ without = ['fits'], compare = {{ span = [0.01, 10], drawn = 4 }} }}")
    page = window.cards["compare"].page()
    totals = [page.outcome.figures[f"total.{number}"] for number in range(1, 5)]
    assert 10 ** page.plot.curve.xy[:, 1] == pytest.approx(totals)
    assert page.plot.y_range == pytest.approx((-2, 1)) and len(page.plot.named_x) == 9
    assert not page.panels.isVisible() and faults(window) == []


def test_an_axis_that_runs_backward_is_refused():
    with pytest.raises(InputError, match="lower end"):
        parse_lesson(EXPERIMENT + "view.compare.span = [2, 1]")


@pytest.mark.parametrize("models", [["linear", "network"], ["network", "linear"]])
def test_pictured_methods_keep_the_order_of_the_step_whichever_wins(models, staged):
    window = staged(f"study = {{ name = 'baselines', models = {models}, pictured = {models} }}")
    names = [panel.name.text() for panel in window.cards["compare"].page().panels.panels]
    assert ["network" in name for name in names] == [model == "network" for model in models]
