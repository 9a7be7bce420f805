import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import playground
from tests.gui.user import choose, click, name_file, press, type_into

MOONS = playground.Experiment(
    data={"source": {"name": "moons", "points": 120}},
    network={"hidden": [{"units": 4}]},
    training={"steps": 30},
)


@pytest.fixture
def on_page(open_window, settle):
    """Opens a window on a page of Compare, and waits for its study."""

    def opened(name, experiment=MOONS, wait=True):
        window = open_window(experiment)
        press(window, "Ctrl+3")
        compare = window.cards["compare"]
        click(window.stage.board.tabs["compare.page"].buttons[name])
        if wait:
            settle(window)
        return window, compare, compare.page()

    return opened


def names(page):
    return [panel.name.text() for panel in page.panels.panels if panel.isVisible()]


def test_a_pinned_run_stands_beside_the_next_with_the_difference_named(open_window, settle, qtbot):
    window = open_window(MOONS)
    press(window, "Space")
    pinned = settle(window).parameters
    press(window, "P")
    page = window.cards["compare"].page("pins")
    qtbot.waitUntil(lambda: bool(page.pins))
    window.document.edit("training.penalty.l2", 0.01)
    for key in ("R", "Space", "Ctrl+3"):
        press(window, key)
    assert not np.array_equal(settle(window).parameters, pinned)
    assert names(page) == ["Pin 1", "Now"] and len(page.overlay.chart.curves) == 2
    first, second = page.note.text().splitlines()
    assert first.endswith(": 0") and second.endswith(": 0.01")
    click(page.panels.panels[0].open)
    assert np.array_equal(settle(window).parameters, pinned) and window.view.value.workspace == "train"


@pytest.mark.parametrize(
    ("edits", "key", "name"),
    [
        ({}, "loss.test", "Test loss"),
        ({"data.validation": 0.2}, "loss.validation", "Validation loss"),
        ({"data.test": 0}, "loss.train", "Training loss"),
    ],
)
def test_a_new_comparison_opens_on_the_held_out_loss(on_page, edits, key, name):
    window, _, page = on_page("pins", MOONS.edit_all(edits))
    assert page.overlay.subject.shown_text() == name
    assert np.array_equal(page.overlay.chart.curves[0].y, window.player.snapshot.curves[key])


def test_typed_values_race_and_the_one_that_is_opened_is_the_run_that_train_gives(on_page, settle):
    window, _, page = on_page("race")
    choose(page.sweep.setting, "method.learning_rate")
    type_into(page.sweep.values, "0.001, .1")
    settle(window)
    assert names(page) == ["Learning rate: 0.001", "Learning rate: 0.1"]
    assert window.cards["compare"].title.text() == "A race over learning rate"
    click(page.panels.panels[1].open)
    alone = playground.train(MOONS.edit("method.learning_rate", 0.1))
    assert settle(window).measures.loss["train"] == alone.report["loss"]["train"]


@pytest.mark.parametrize(("typed", "words"), [("0,01", "with a point"), ("1 2 3 4 5 6 7", "from 1 to 6")])
def test_values_that_cannot_race_are_refused_in_words(typed, words, on_page):
    window, compare, page = on_page("race", wait=False)
    choose(page.sweep.setting, "method.learning_rate")
    before, told = compare.study, []
    window.document.refused.connect(told.append)
    type_into(page.sweep.values, typed)
    assert words in told[0] and compare.study == before


def test_the_first_tile_of_the_wall_is_the_best_start_and_opens_as_it_was_shown(on_page, settle):
    window, _, page = on_page("wall")
    losses = page.outcome.losses
    assert page.histogram.counts.sum() == len(set(losses)) == 48
    click(page.tiles, page.tiles.boxes()[0].center())
    assert settle(window).measures.loss["train"] == pytest.approx(losses.min(), rel=1e-5)


def test_a_switch_puts_the_averaged_weights_beside_the_ensemble(on_page, settle):
    window, _, page = on_page("averaging")
    assert names(page) == ["The median network", "Mean of 10 predictions", "Uncertainty"]
    assert "Out of bag" in page.note.text()
    page.draft.edit("mean_weights", True)
    settle(window)
    assert names(page)[2] == "Mean of the weights"
    shown = page.outcome.figures["ensemble.error"]
    click(page.panels.panels[1].open)
    assert settle(window).measures.error["test"] == shown


def test_adopting_a_choice_edits_the_experiment_and_keeps_the_scores(on_page, settle):
    window, _, page = on_page("cross_validation")
    outcome = page.outcome
    click(page.adopt_one_se)
    assert window.document.experiment.training.penalty.l2 == outcome.one_se.values["training.penalty.l2"]
    click(page.plot.viewport(), page.plot.pixel_of(outcome.scores[-1]))
    assert settle(window).problem.experiment.training.penalty.l2 == 0.1 and page.outcome is outcome
    choose(page.sweeps[1].setting, "width")
    settle(window)
    assert len(page.outcome.scores) == 36 and page.plot.y_title == "Units in each layer"


def test_adopting_a_method_does_not_lose_the_settings_of_the_others(on_page, settle):
    window, _, page = on_page("cross_validation")
    window.document.edit("method.learning_rate", 0.123)
    page.draft.edit("over", {"method.name": ["adam", "lbfgs"]})
    settle(window)
    outcome = page.outcome
    for score in reversed(outcome.scores):
        click(page.plot.viewport(), page.plot.pixel_of(score))
        assert settle(window).problem.experiment.method.name == score.values["method.name"]
        assert page.outcome is outcome
    assert window.document.experiment.method.learning_rate == 0.123


def test_a_narrow_prior_makes_the_posterior_less_sure(on_page, settle):
    window, _, page = on_page("bayesian", wait=False)
    for path, value in {"draws": 30, "sampler.warm_up": 30, "sampler.leapfrog_steps": 10}.items():
        page.draft.edit(path, value)
    settle(window)
    assert page.outcome.figures["draws"] == 30
    wide = page.outcome.figures["mean.brier"]
    page.draft.edit("sampler.prior_scale", 0.1)
    settle(window)
    assert page.outcome.figures["mean.brier"] > 1.5 * wide


def test_the_ranking_is_exported_as_it_is_shown(on_page, tmp_path):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    window, _, page = on_page("baselines")
    shown = [page.table.item(row, 0).text() for row in range(page.table.rowCount())]
    assert len(shown) == 11 and shown[-1] == "Bayes rule"
    assert page.table.item(shown.index("Support vector machine"), 2).text() == "n/a"
    page.table.setCurrentCell(shown.index("Projection pursuit"), 0)
    assert page.ridges.isVisible()
    click(page.export)
    name_file(window, tmp_path / "ranking.csv")
    _, *rows = csv.reader((tmp_path / "ranking.csv").read_text("utf-8-sig").splitlines())
    errors = [float(row[1]) for row in rows[:-1]]
    assert [row[0] for row in rows] == shown and errors == sorted(errors)


@pytest.mark.parametrize("name", ["race", "wall", "averaging", "cross_validation", "baselines"])
def test_an_endless_study_can_be_cancelled_and_the_window_closed_in_the_middle(name, on_page, settle, qtbot):
    window, compare, _ = on_page(name, MOONS.edit("training.steps", 10**9), wait=False)
    qtbot.wait(100)
    click(compare.cancel)
    settle(window)
    click(compare.again)
    qtbot.wait(100)
    assert not window.idle
    window.close()
    assert not window.isVisible() and not compare.progress.isVisible()


def test_a_race_names_a_switch_and_its_values_as_their_controls_do(on_page, settle):
    window, compare, page = on_page("race")
    choose(page.sweep.setting, "training.penalize_biases")
    assert compare.title.text() == "A race with and without “Penalise biases too”"
    choose(page.sweep.setting, "data.scaling")
    settle(window)
    assert [name.split()[-1] for name in names(page)] == ["standardise", "normalise", "none"]
    choose(page.sweep.setting, "method.learning_rate")
    type_into(page.sweep.values, "0.00001, 5000.0")
    settle(window)
    assert names(page) == ["Learning rate: 1e−5", "Learning rate: 5000"]


def test_a_surface_with_only_some_of_its_rows_says_so(on_page):
    many = MOONS.edit_all({"data.source": {"name": "ridge", "points": 600}, "data.test": 0})
    _, _, page = on_page("pins", many)
    assert page.panels.panels[0].score.text().endswith("120 of 600 rows drawn")


def test_a_lesson_that_pictures_every_method_leaves_out_the_table_until_show_all(open_window, settle):
    window = open_window(MOONS)
    both = ["linear", "network"]
    study = {"compare.page": "baselines", "compare.baselines": {"models": both, "pictured": both}}
    window.view.edit_all({"workspace": "compare", "mode": "lesson", "cards": ["compare"]} | study)
    settle(window)
    page = window.cards["compare"].page()
    assert len(names(page)) == 2 and not page.table.isVisible()
    window.view.edit("everything", True)
    settle(window)
    assert page.table.isVisible()
