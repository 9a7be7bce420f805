import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from playground import Experiment
from playground.exchange.work import Work
from playground.gui.plots.backgrounds import BAND_STRENGTH
from playground.gui.plots.shading import density_colour
from playground.gui.rendering import render
from playground.gui.theme import rgb, theme
from playground.lessons.files import parse_lesson
from playground.settings import InputError
from playground.training.run import Run
from tests.gui.looking import faults, near, scales
from tests.gui.painting import paint
from tests.gui.user import NONE, click, press

LESSON = """
[experiment]
data.source = { name = "blobs", points = 60 }
network.hidden = []
training.loss = "hinge"
[[steps]]
show = ["row_losses", "boundary"]
train = 40
[[steps]]
show = ["boundary"]
question = { text = "How many support points?", choices = ["Few", "All"], answer = "Few", beside = 1 }
train = 60
"""


def experiment(source, loss, hidden=(6,), steps=60, **training):
    return Experiment(
        data={"source": {"name": source, "points": 100} if isinstance(source, str) else source},
        network={"hidden": [{"units": units} for units in hidden]},
        training={"loss": loss, "steps": steps, **training},
        method={"name": "adam", "learning_rate": 0.03},
    )


@pytest.fixture
def trained(open_window, settle):
    def opened(*settings, **more):
        window = open_window(experiment(*settings, **more))
        window.session.adviser.bar(True)
        press(window, "Space")
        settle(window)
        return window

    return opened


def point_at(plot, at):
    event = QMouseEvent(
        QMouseEvent.Type.MouseMove, at, at, Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, NONE
    )
    QApplication.sendEvent(plot.viewport(), event)


def look_at(plot):
    """The plot's texts, and a function from a place, as its painted ticks give it, to the pixels there."""
    painting = paint(plot)
    across, up = scales(plot, painting.texts)
    return [text.text for text in painting.texts], lambda x, y: near(painting.pixels, across(x), up(y), 1)


def has_colour(pixels, colour, tolerance=40):
    return (np.abs(pixels - rgb(colour)).max(axis=1) < tolerance).any()


def test_the_loss_card_opens_the_rows_on_their_graph_and_pointing_lights_both_ways(trained, settle):
    window = trained("blobs", "hinge", hidden=())
    assert "row_losses" not in window.cards.made and window.player.snapshot.row_fits is None
    click(window.cards["loss"].by_row)
    snapshot = settle(window)
    card, data = window.cards["row_losses"], window.cards["boundary"].plot
    assert faults(window) == [] and not window.cards["gradients"].isVisible()
    dataset = snapshot.problem.dataset
    margins = (2 * dataset.targets - 1) * snapshot.fit.scores(dataset.points)[:, 0]
    row = dataset.train[margins[dataset.train].argmin()]
    texts, pixels_at = look_at(card.plot)
    assert {
        "Hinge",
        "Cross-entropy",
        "Perceptron",
        "Squared",
        "Absolute",
        "y·T: the sum, signed by class",
    } <= {*texts}
    assert has_colour(pixels_at(margins[row], 1 - margins[row]), theme.class_colour(dataset.targets[row]))
    assert has_colour(pixels_at(-1.9, 2.9), theme.colours.text)
    point_at(card.plot, card.plot.to_pixel(margins[row], 1 - margins[row]))
    card.plot.grab()
    assert data.lit_row == row and any(
        f"row {row + 1}\n" in each.whole for each in card.plot.placer.placements
    )
    point_at(card.plot, QPointF(0, 0))
    assert data.lit_row is None
    point_at(data, data.to_pixel(*dataset.points[row]))
    assert card.plot.lit_row == row
    click(card.dismiss)
    assert window.cards["gradients"].isVisible() and not window.cards["loss"].by_row.isChecked()


def test_the_hinge_has_its_margin_and_no_word_of_probability(trained, settle):
    window = trained("blobs", "hinge", hidden=())
    card, snapshot = window.cards["boundary"], window.player.snapshot
    support = snapshot.figures.support
    assert len(card.plot.margin.xy) and len(card.marks.support.xy) == len(support) > 0
    assert (
        f"{snapshot.figures.margin_width:.3g} · Support points: {len(support)}" in card.marks.figures.text()
    )
    assert [button.text() for button in card.shadings.buttons.values()] == ["Score", "Class", "Uncertainty"]
    assert not card.shadings.buttons["uncertainty"].isEnabled()
    assert card.plot.read_out(1, 1)[1].startswith("class 1, T = ")
    click(card.probe.switch)
    assert "T = " in card.plot.probe_label[0] and "P(" not in card.plot.probe_label[0]
    click(card.options)
    assert not card.loss_options.marks.buttons["residuals"].isEnabled()
    click(card.loss_options.marks.buttons["losses"])
    click(card.loss_options.margin)
    settle(window)
    assert not (len(card.plot.margin.xy) or len(card.marks.support.xy) or card.marks.figures.isVisible())
    haloed = card.marks.halos.xy[card.marks.halos.amounts > 0]
    assert {*map(tuple, card.plot.places(support))} <= {*map(tuple, haloed)} and len(haloed) < 50
    assert "halo: loss 1" in card.legend.accessibleDescription() and faults(window) == []
    window.document.edit("training.loss", "cross_entropy")
    settle(window)
    assert card.shadings.buttons["probability"].text() == "Probability" and "P(" in card.plot.probe_label[0]


def test_a_perceptron_over_one_input_plots_its_score_and_a_loss_of_zero(trained):
    rows = "\n".join(f"{x / 10},{'yes' if x > 0 else 'no'}" for x in range(-20, 21) if abs(x) > 4)
    window = trained({"name": "table", "text": f"x,c\n{rows}"}, "perceptron", hidden=())
    plot, loss, snapshot = window.cards["boundary"].plot, window.cards["loss"], window.player.snapshot
    x, heights = plot.boundary.xy[150:250].T
    assert plot.y_title == "score T" and heights == pytest.approx(snapshot.fit.scores(x[:, None])[:, 0])
    assert snapshot.measures.loss["train"] == 0 and loss.chart.level is None
    assert not (loss.chart.log_y or loss.log_scale.isEnabled()) and "0" in loss.log_scale.toolTip()
    assert faults(window) == []


def test_the_normal_loss_has_a_band_or_a_density_and_a_negative_curve(trained, settle):
    window = trained({"name": "fan", "points": 100, "noise": 0.2}, "normal", steps=150)
    card, loss, snapshot = window.cards["boundary"], window.cards["loss"], window.player.snapshot
    assert f"{snapshot.figures.inside_band['test']:.1%} of the test rows" in card.marks.figures.text()
    assert loss.chart.y_range[0] < snapshot.measures.loss["train"] < 0
    assert not loss.log_scale.isEnabled() and "negative" in loss.log_scale.toolTip()
    x = 1.12  # No point stands here.
    mixture = snapshot.fit.distribution(np.array([[x]]))
    mean, deviation = mixture.mean[0], mixture.deviation[0]
    pixels_at = look_at(card.plot)[1]
    assert has_colour(pixels_at(x, mean - 1.4 * deviation), density_colour(BAND_STRENGTH), 4)
    assert has_colour(pixels_at(x, mean - 1.9 * deviation), theme.colours.card, 4)
    assert faults(window) == []
    click(card.options)
    click(card.loss_options.forms.buttons["density"])
    settle(window)
    pixels_at = look_at(card.plot)[1]
    greens = [pixels_at(x, mean - z * deviation)[:, 1].mean() for z in (0.4, 1.2, 1.9)]
    assert greens[0] + 10 < greens[1] < greens[2] - 10 < 240
    window.view.edit("loss.curve", "error")
    assert loss.log_scale.isEnabled() and loss.chart.log_y


def test_a_regression_shows_its_residuals_and_predicted_against_actual(trained, settle):
    window = trained("fan", "quantile", quantile=0.8)
    click(window.cards["loss"].by_row)
    click(window.cards["row_losses"].pages.buttons["predicted"])
    window.view.edit("boundary.marks", "residuals")
    snapshot = settle(window)
    card, boundary, dataset = window.cards["predicted"], window.cards["boundary"], snapshot.problem.dataset
    assert faults(window) == [] and not window.cards["row_losses"].isVisible()
    predicted, row = (
        snapshot.fit.predict(dataset.points),
        dataset.train[dataset.targets[dataset.train].argmax()],
    )
    assert has_colour(
        look_at(card.plot)[1](dataset.targets[row, 0], predicted[row, 0]), theme.class_colour(0)
    )
    assert card.plot.area.width() == pytest.approx(card.plot.area.height(), abs=1)
    sticks = boundary.marks.sticks.xy.reshape(-1, 3, 2)
    assert sticks[:, 0, 1] - sticks[:, 1, 1] == pytest.approx(
        (dataset.targets - predicted)[boundary.plot.rows, 0]
    )
    assert f"{np.mean((dataset.targets < predicted)[dataset.train]):.1%}" in boundary.marks.figures.text()
    window.document.edit_all({"data.source": {"name": "moons"}, "training.loss": "auto"}, "Use the moons")
    settle(window)
    assert window.cards["row_losses"].isVisible() and not len(boundary.marks.sticks.xy)
    assert faults(window) == []


def test_an_open_question_holds_back_the_support_points_and_the_marks(open_window, settle):
    window = open_window()
    tutor = window.classroom.tutor
    tutor.show_finished(parse_lesson(LESSON), 0, "margins")
    settle(window)
    marks = window.cards["boundary"].marks
    assert len(window.cards["row_losses"].plot.rows) == 60 and faults(window) == []
    assert marks.figures.isVisible() and len(marks.support.xy)
    tutor.open(parse_lesson(LESSON), 1)
    settle(window)
    assert tutor.waiting and not (marks.figures.isVisible() or len(marks.support.xy) or len(marks.span.xy))
    window.view.edit("boundary.marks", "losses")
    assert window.view.value.boundary.marks == "none"


def test_the_cards_of_rows_are_rendered_where_the_data_suit_them(qapp, tmp_path):
    render(
        Work.of(Run(experiment("counts", "poisson", steps=5))), path := tmp_path / "a.svg", "row_losses", None
    )
    assert "each count y has its own graph" in path.read_text()
    with pytest.raises(InputError, match="for a regression"):
        render(Work.of(Run(experiment("moons", "hinge"))), path, "predicted", None)


def test_a_view_can_leave_out_the_graphs_of_the_other_losses(trained, settle):
    window = trained("blobs", "hinge", hidden=())
    window.view.edit("loss.rows", "row_losses")
    window.view.edit("enlarged", "row_losses")
    settle(window)
    plot = window.cards["row_losses"].plot
    assert {"Hinge", "Cross-entropy"} <= set(look_at(plot)[0])
    window.view.edit("loss.others", False)
    settle(window)
    assert {"Hinge", "Cross-entropy"} & set(look_at(plot)[0]) == {"Hinge"}
