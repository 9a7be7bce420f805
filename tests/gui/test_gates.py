"""The gallery's logic gates, and the rest of the window on their four rows."""

import pytest

from playground import Experiment
from playground.data.sources.imported import Pasted
from playground.gui.controls import Choice
from playground.gui.importing.reading import read
from tests.gui.looking import faults
from tests.gui.user import choose, click, press
from tests.training.test_step_output import OR

GATE = Experiment(data={"source": "gate"}, training={"steps": 30})
STEPS = GATE.edit("network", OR.network)
REFUSALS = {
    "cross_validation": "5 folds need 5 different training rows",
    "samples": "need data whose distribution is known",
    "baselines": "needs five training rows",
}


def test_the_tile_gives_four_unscaled_training_rows_and_the_next_tile_the_usual_split(open_window, settle):
    window = open_window(
        data={"test": 0.4, "validation": 0.2, "scaling": "normalize"}, training={"early_stopping": {}}
    )
    rail, document = window.stage.rail, window.document
    click(rail.gallery.thumbnails["gate"])
    settle(window)
    assert (len(document.dataset.train), document.experiment.data.scaling) == (4, "none")
    plane = window.session.framer.plane
    assert (*plane.low, *plane.high) == pytest.approx((-0.4, -0.4, 1.4, 1.4))
    choose(rail.source_form.findChild(Choice), "and")
    assert document.dataset.targets.tolist() == [0, 0, 0, 1]
    settle(window)
    assert not faults(window)
    click(rail.gallery.thumbnails["spirals"])
    assert document.experiment.data == Experiment().data


def test_a_table_that_is_opened_after_a_gate_has_test_rows(open_window):
    table = Pasted(text="\n".join(["a,b,kind", *(f"{n / 7},{n % 5 / 3},{'xy'[n % 2]}" for n in range(40))]))
    assert len(read(table, open_window(GATE).document.problem, lambda share: None).dataset.test) == 12


@pytest.mark.parametrize("experiment", [GATE, STEPS], ids=["tanh", "steps"])
def test_every_page_shows_four_rows_or_says_why_not(experiment, open_window, settle):
    window = open_window(experiment)
    refusals = []
    window.document.refused.connect(refusals.append)
    press(window, "Space")
    settle(window)
    press(window, "Ctrl+2")
    for tab in window.stage.board.tabs["inspection"].buttons.values():
        click(tab)
        settle(window)
        assert not faults(window) and not refusals
    window.view.edit("compare.bayesian", {"draws": 20, "sampler": {"warm_up": 20}})
    press(window, "Ctrl+3")
    for name, tab in window.stage.board.tabs["compare.page"].buttons.items():
        click(tab)
        settle(window)
        page = window.cards["compare"].page()
        assert not faults(window)
        if name in REFUSALS:
            assert page.note.text().count(REFUSALS[name]) == 1
        elif name != "pins":
            assert page.outcome.done == 1
