"""A table with all its columns, in the window."""

import csv
import re

import numpy as np
import pytest
from PySide6.QtCore import Qt

import playground
from tests.data.saving import as_csv
from tests.gui.launching import command, drop, told
from tests.gui.looking import faults
from tests.gui.painting import paint
from tests.gui.user import choose, click, name_file

N = 150
RNG = np.random.default_rng(0)
AGE, MASS, HEIGHT = RNG.normal((45, 70, 1.7), (12, 9, 0.1), (N, 3)).round(2).T
REGION, WARD = RNG.choice(["east", "<b>north", "west"], N, p=[0.25, 0.25, 0.5]), RNG.integers(1, 4, N)
CLINIC = {
    "id": range(N),
    "age": AGE,
    "mass": MASS,
    "region": REGION,
    "ward": WARD,
    "height": ["" if n % 10 == 3 else value for n, value in enumerate(HEIGHT)],
    "outcome": np.where(AGE + 40 * (REGION == "east") > 55, "ill", "well"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (path := tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else as_csv(content).encode()
        )
        return path

    return save


@pytest.fixture
def trained(start, settle, saved):
    window = start(saved(CLINIC))
    window.resize(1280, 720)
    assert (
        window.files.opener.dialog is None
        and "'region', 'ward', 'height' (not chosen)" in window.notice.label.text()
    )
    click(window.rail.all_columns)
    settle(window)
    window.notice.hide()
    window.player.play(150)
    settle(window)
    return window


def test_one_click_takes_all_columns_and_a_category_has_a_menu_and_can_be_an_axis(trained, settle):
    window, card = trained, trained.cards["boundary"]
    dataset, experiment = window.document.dataset, window.document.experiment
    assert (dataset.unused, len(dataset.points)) == (("id",), N) and experiment.training.penalty.l2 > 0
    assert "region = west" in card.slice_label.text()
    west = window.player.snapshot.picture.predictions[..., 0].mean()
    click(card.slice_button)
    assert 2 not in card.slice_controls.sliders
    choose(card.slice_controls.menus[2], 1)
    assert settle(window).picture.predictions[..., 0].mean() > west + 0.2
    choose(card.slice_controls.axes[1], 2)
    click(card.slice_button)
    settle(window)
    assert [name for _, name in card.plot.named_y] == ["<b>north", "east", "west"]
    assert card.plot.read_out(40, 1.2)[0].endswith("east") and card.plot.read_out(40, 1.2)[1].startswith(
        "P(ill)"
    )
    assert np.array_equal(card.plot.places(card.plot.rows)[:, 1].round(), dataset.points[card.plot.rows, 2])
    assert faults(window) == []


def test_points_far_from_the_slice_are_faint(open_window):
    depth = np.repeat([0.0, 0.0, 5.0], 4)
    columns = {
        "a": np.arange(12) * 1.5,
        "b": np.arange(12) % 5 * 4.5,
        "c": depth,
        "class": ["p"] * 11 + ["q"],
    }
    window = open_window(
        data={"source": {"name": "table", "text": as_csv(columns), "inputs": "all"}, "test": 0}
    )
    plot = window.cards["boundary"].plot
    plot.image.clear()
    image = plot.grab().toImage()
    ink = [
        255 - image.pixelColor(plot.to_pixel(*place).toPoint()).red() for place in plot.places(np.arange(11))
    ]
    assert min(ink[:8]) > 240 and max(ink[8:]) < 60


def test_the_components_and_the_importance_follow_the_run_and_fit_small_windows(trained, settle):
    window, card = trained, trained.cards["boundary"]
    click(card.overviews.buttons["importance"])
    settle(window)
    assert set(card.pages["importance"].plot.names[:2]) == {"age", "region"} and not card.plot.isVisible()
    for name in ("components", "importance", "slice"):
        click(card.overviews.buttons[name])
        for size in ((1280, 720), (800, 600)):
            window.resize(*size)
            settle(window)
            assert [fault for fault in faults(window) if "boundary" in fault or "matter" in fault] == []
    assert len(card.pages["components"].shown[1].places) == N


def test_inspect_works_with_categories(trained, settle):
    window = trained
    window.view.edit_all({"boundary.axes": (2, 0), "workspace": "inspect"})
    for inspection in ("backpropagation", "unit", "hidden", "landscape"):
        window.view.edit("inspection", inspection)
        settle(window)
        assert not window.notice.isVisible() or "failed" not in window.notice.label.text()
    assert window.cards["hidden"].space.points.shape == (N, 2)


def test_a_new_table_is_predicted_from_the_file_menu_and_a_bad_one_changes_nothing(
    trained, qtbot, settle, saved, tmp_path
):
    window, before = trained, trained.player.snapshot.parameters
    new = {"region": ["east", "west"], "age": [60, 25], "mass": [70, 70], "ward": [1, 2]}
    command(window, "Predict a new table…")
    name_file(window, saved(new, "lacking.csv"))
    settle(window)
    dialog = window.files.predictor.dialog
    assert "lacks the input 'height'" in dialog.summary.text() and not dialog.save.isEnabled()
    click(dialog.dismiss)
    command(window, "Predict a new table…")
    name_file(window, saved(new | {"height": [1.7, "NA"]}, "new.csv"))
    settle(window)
    dialog = window.files.predictor.dialog
    assert dialog.summary.text() == "2 of 2 rows predicted, with the weights of epoch 150."
    click(dialog.save)
    name_file(window, tmp_path / "out.csv")
    told(qtbot, window, "Saved out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig") as stream:
        assert [row["predicted outcome"] for row in csv.DictReader(stream)] == ["ill", "well"]
    assert np.array_equal(settle(window).parameters, before)


def test_the_rail_names_the_target_and_large_predictions_are_written_out(start, settle, saved):
    window = start(path := saved({"age": AGE, "mass": MASS, "price": 1000.1 * AGE}))
    assert window.rail.notes.text() == "150 rows. Target: 'price'."
    settle(window)
    command(window, "Predict a new table…")
    name_file(window, path)
    settle(window)
    assert re.fullmatch(
        r"\d\d,\d{3}(\.\d)?", window.files.predictor.dialog.preview.model().index(0, 0).data()
    )


def test_a_doubtful_target_brings_up_the_dialog_at_launch(start, qtbot, settle, saved):
    window = start(saved({"cost": 3 * AGE + MASS, "age": AGE, "mass": MASS, "ward": WARD}))
    qtbot.waitUntil(lambda: window.files.opener.dialog is not None)
    settle(window)
    dialog = window.files.opener.dialog
    assert "It could as well be 'cost'" in dialog.notes.text()
    for button in (dialog.roles.other_target, dialog.roles.all_inputs):
        click(button)
        settle(window)
    dialog.roles.categories.item(0).setCheckState(Qt.CheckState.Checked)
    settle(window)
    click(dialog.confirm)
    assert window.document.dataset.target_names == ("cost",)
    assert window.document.input_labels == ("age", "mass", "ward = 1", "ward = 2", "ward = 3")


def test_the_users_network_stays_when_all_columns_are_taken_and_another_is_offered(
    start, qtbot, settle, saved
):
    window = start(saved(CLINIC))
    window.document.edit("network.hidden.0.units", 3)
    click(window.rail.all_columns)
    told(qtbot, window, "Your network is kept")
    assert list(settle(window).graph.sizes) == [7, 3, 4, 1]
    click(window.notice.action)
    assert list(settle(window).graph.sizes) == [7, 16, 1]


def test_the_dialog_shows_the_text_in_each_encoding(start, settle, saved):
    window = start()
    drop(window, saved("x,miasto\n1.5,Łódź\n2.5,Gdańsk\n3.5,Łódź\n0.5,Gdańsk\n".encode("cp1250")))
    settle(window)
    dialog = window.files.opener.dialog
    assert "£ódŸ" in dialog.notes.text()
    (right,) = [option.value for option in dialog.choices["encoding"].options if "Łódź" in option.label]
    choose(dialog.choices["encoding"], right)
    settle(window)
    click(dialog.confirm)
    assert window.document.dataset.classes == ("Gdańsk", "Łódź")


def test_work_that_a_script_hands_over_opens_without_its_temporary_file(start, settle, tmp_path):
    playground.train(playground.load("xor").edit("training.steps", 9)).save(
        path := tmp_path / "tmp1.playground"
    )
    window = start(path, temporary=True)
    assert settle(window).number == 9 and not path.exists() and window.files.open_file.location.path is None


def test_the_diagram_names_columns_and_classes_in_full_while_it_has_the_room(open_window):
    window = open_window(playground.load("penguins").edit("network.hidden", [{"units": 3}]), size=(1024, 768))
    written = {text.text for text in paint(window).texts if text.widget is window.cards["network"].diagram}
    assert {"bill_length_mm", "bill_depth_mm", "Chinstrap"} <= written


def test_the_dialog_is_whole_in_a_small_window_while_there_is_nothing_to_plot(open_window, saved):
    window = open_window(size=(818, 700))
    window.files.opener.open(str(saved(b"a,b\n")))
    dialog = window.files.opener.dialog
    assert not dialog.plot.isVisible() and faults(dialog) == []


def test_the_longest_name_of_an_encoding_is_whole_in_a_small_window(open_window, settle, saved):
    window = open_window(size=(800, 600))
    window.files.opener.open(str(saved(b"a,b\n1,2\n3,5\n4,9\n")))
    settle(window)
    choose((dialog := window.files.opener.dialog).choices["encoding"], "cp1250")
    settle(window)
    assert "Central European" in [text.text for text in paint(dialog).texts]


@pytest.mark.parametrize("text", [b"a,b,c\nx,y,z\nx,y,z\n", b"a,b,c\n1,2,3\n"])
def test_inputs_can_be_ticked_in_a_table_that_suggests_no_target(text, open_window, settle, saved):
    window = open_window()
    window.files.opener.open(str(saved(text)))
    dialog = window.files.opener.dialog
    settle(window)
    assert dialog.choices["target"].value() is None
    dialog.inputs.item(0).setCheckState(Qt.CheckState.Checked)
    settle(window)
    click(dialog.roles.all_inputs)
    settle(window)
    assert dialog.summary.text() and not dialog.confirm.isEnabled()
