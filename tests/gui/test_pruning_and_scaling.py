"""The Prune slider and the removal of the scaling, which both promise a fit before they give it."""

import numpy as np
import pytest

from playground.gui.session.pacer import FULL_SPEED
from tests.gui.looking import faults
from tests.gui.user import click, picture, type_into

POINTS = np.random.default_rng(0).normal(size=(20, 2))


def test_pruning_shows_the_fit_that_the_cut_then_gives(lecturer):
    user = lecturer(6, 4)
    user.document.edit("training.steps", 30)
    user.window.player.set_pace(FULL_SPEED)
    user.keys("Space")
    whole, plain = user.settle(), picture(user.diagram)
    weak = int((np.abs(whole.parameters[user.graph.is_weight]) < 0.5).sum())
    user.push("Prune…")
    type_into(user.card.prune_bar.size_slider.box, "0.5")
    preview = user.settle()
    assert 0 < weak < 40 and user.card.prune_bar.count.text() == f"{weak} of 40 links"
    assert not np.allclose(preview.picture.predictions, whole.picture.predictions)
    assert picture(user.diagram) != plain and user.graph.network.cut == () and faults(user.window) == []
    promised = user.card.prune_bar.effect.text()
    user.push("Cut them")
    cut = user.settle()
    assert len(user.graph.network.cut) == weak and promised.endswith(f"{cut.measures.error['test']:.1%}")
    assert np.allclose(cut.fit.predict(preview.picture.plane.points(9)), by_hand(preview), atol=1e-6)
    user.keys("Ctrl+Z")
    assert np.array_equal(user.settle().parameters, whole.parameters)


def test_pruning_in_instant_mode_keeps_the_fit_that_it_showed(lecturer):
    user = lecturer(4)
    user.document.edit("training.steps", 20)
    click(user.window.bar.instant)
    user.window.view.edit("network.prune", 0.5)
    preview = user.settle()
    user.push("Cut them")
    assert user.graph.network.cut and user.settle().measures.loss == pytest.approx(
        preview.pruning.measures.loss
    )


def by_hand(snapshot):
    """The pruned network's predictions on a grid of 9 × 9, worked out here."""
    graph, parameters = snapshot.graph, snapshot.pruning.parameters
    values = snapshot.setup.scaling.inputs(snapshot.picture.plane.points(9))
    for layer in (1, 2, 3):
        sums = values @ graph.weights(parameters)[layer - 1, layer] + graph.biases(parameters)[layer]
        values = np.tanh(sums)
    second = 1 / (1 + np.exp(-sums))
    assert second[0, 0] == pytest.approx(snapshot.picture.predictions[0, 0, 1], abs=1e-5)
    return np.hstack([1 - second, second])


@pytest.mark.parametrize("steps", [0, 2])
def test_one_click_removes_the_scaling_and_keeps_the_function(lecturer, steps):
    user = lecturer(init={"weights": {"0-1": [[5], [5]]}, "biases": {1: [3]}})
    user.keys(*["S"] * steps)
    user.push("Numbers")
    before = user.settle()
    scaling = before.setup.scaling
    assert f"(x − {scaling.centre[0]:.3g}) / {scaling.spread[0]:.3g}  ×" in user.texts()
    click(user.diagram, user.diagram.captions.scalings[0, 0].center())
    after = user.settle()
    assert user.document.experiment.data.scaling == "none" and not user.diagram.captions.scalings
    assert after.number == steps and np.allclose(
        after.fit.predict(POINTS), before.fit.predict(POINTS), atol=1e-5
    )
    assert user.weight(0, 0, 1, 0) == pytest.approx(before.parameters[0] / scaling.spread[0])
    user.keys("Ctrl+Z")
    assert np.array_equal(user.settle().parameters, before.parameters)


def test_the_keyboard_alone_prunes(lecturer):
    user = lecturer(6, 4)

    def tab_to(widget):
        for _ in range(80):
            if not widget.hasFocus():
                user.keys("Tab")
        assert widget.hasFocus()

    user.diagram.setFocus()
    tab_to(user.card.prune)
    user.keys("Return")
    tab_to(user.card.prune_bar.size_slider.track)
    user.keys(*["Right"] * 18)
    weak = int(user.diagram.scene.weak.sum())
    tab_to(user.card.prune_bar.cut)
    user.keys("Return")
    assert 0 < weak == len(user.graph.network.cut)
