"""Private columns, and tables that need a word from the user, in the window."""

import zipfile
from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.exchange.saved import read_work
from playground.gui.plots.ticks import date_ticks
from tests.data.saving import as_csv, people
from tests.gui.launching import command, drop, told
from tests.gui.looking import faults
from tests.gui.painting import paint
from tests.gui.user import choose, click, name_file

PEOPLE = people()
TEXT = as_csv(PEOPLE)
PUBLIC = {name: PEOPLE[name] for name in ("hours", "sleep", "result")}


@pytest.fixture
def dialog_of(qtbot, settle):
    def dialog_of(window):
        qtbot.waitUntil(lambda: window.files.opener.dialog is not None)
        settle(window)
        return window.files.opener.dialog

    return dialog_of


@pytest.fixture
def file(tmp_path):
    def write(columns, name="table.csv"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(as_csv(columns))
        return path

    return write


@pytest.fixture
def pasted(start, settle, dialog_of):
    window = start()
    QApplication.clipboard().setText(TEXT)
    command(window, "Paste a table, picture or link")
    click(dialog_of(window).confirm)
    settle(window)
    return window


def tick(checklist, name):
    checklist.item(checklist.names().index(name)).setCheckState(Qt.CheckState.Checked)


def test_a_recorded_lesson_has_no_name_or_email_and_the_table_can_be_kept_beside_it(pasted, qtbot, tmp_path):
    pasted.classroom.author.add_step()
    pasted.classroom.author.save_to(path := tmp_path / "marks.lesson")
    assert "secret" not in path.read_text("utf-8").replace("\nsecret = ", "", 1).lower()  # The lesson's own.
    told(qtbot, pasted, "only the columns in use")
    click(pasted.notice.action)
    told(qtbot, pasted, "Saved marks table.csv")
    assert (tmp_path / "marks table.csv").read_text("utf-8-sig") == TEXT


def test_pasted_work_finds_its_table_again_and_autosave_keeps_every_column(
    pasted, start, qtbot, settle, dialog_of, tmp_path, folders
):
    pasted.files.save_to(path := tmp_path / "marks.playground")
    told(qtbot, pasted, "only the columns in use")
    assert b"ecret" not in zipfile.ZipFile(path).read("experiment.toml")
    click(pasted.notice.action)
    told(qtbot, pasted, "Saved marks table.csv")
    pasted.player.step()
    settle(pasted)
    pasted.files.save_to(path)
    told(qtbot, pasted, "Saved marks.playground.")
    assert not pasted.notice.action.isVisible()
    pasted.close()
    kept = [read_work(each).experiment.data.source for each in folders.autosave.glob("closed/*/marks*")]
    assert {source.text for source in kept} == {TEXT}

    window = start(path)
    click(window.rail.columns)
    dialog = dialog_of(window)
    assert "email" in dialog.inputs.names() and not dialog.find_whole.isVisible()
    click(dialog.confirm)
    assert settle(window).number == 1


@pytest.mark.parametrize("changed", [False, True])
def test_a_whole_table_that_has_moved_is_asked_for(start, qtbot, settle, dialog_of, file, tmp_path, changed):
    window = start(original := file(PEOPLE))
    window.files.save_to(path := tmp_path / "marks.playground")
    told(qtbot, window, "Saved marks.playground.")
    original.unlink()
    moved = file(people(70) if changed else PEOPLE, "far/moved.csv")
    window = start(path)
    click(window.rail.all_columns)
    told(qtbot, window, "Only the columns in use were saved")
    click(window.notice.action)
    dialog = dialog_of(window)
    assert dialog.inputs.names() == ["hours", "sleep"] and "find the whole table" in dialog.notes.text()
    click(dialog.find_whole)
    name_file(window, moved)
    settle(window)
    tick(dialog.inputs, "weight")
    settle(window)
    click(dialog.confirm)
    assert window.document.dataset.points.shape == (70 if changed else 60, 3)


def test_a_guessed_target_opens_the_dialog_with_every_candidate(start, dialog_of, file):
    dialog = dialog_of(
        start(file({"id": range(60), **{key: PEOPLE[key] for key in ("hours", "sleep", "weight")}}))
    )
    assert "'weight' is a guess. It could as well be 'hours', 'sleep'" in dialog.notes.text()
    assert "'id' (looks like an ID" in dialog.notes.text()


def test_a_code_for_a_gap_opens_the_dialog_and_one_click_makes_it_a_gap(start, settle, dialog_of, file):
    window = start(file(PUBLIC | {"hours": [-999, "NA", *PEOPLE["hours"][2:]]}))
    dialog = dialog_of(window)
    click(dialog.gaps.add_code)
    settle(window)
    assert dialog.summary.text().startswith("58 usable rows") and not dialog.gaps.add_code.isVisible()
    dialog.gaps.box.setText("NA")
    QTest.keyClick(dialog.gaps.box, Qt.Key.Key_Return)
    settle(window)
    assert dialog.isVisible() and dialog.summary.text().startswith("59 usable rows")


def test_the_split_that_a_table_needs_replaces_the_share_that_was_in_use(start, settle, dialog_of, file):
    window = start()

    def held_out(columns, choice=None):
        drop(window, str(file(columns)))
        dialog = dialog_of(window)
        if choice is not None:
            assert dialog.choices["split_column"].isVisible()
            choose(dialog.choices["split_column"], choice)
            settle(window)
        click(dialog.confirm)
        settle(window)
        return window.document.dataset.test.tolist()

    assert held_out({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "out": [0, 1, 1, 0]}) == []
    assert window.rail.test.control.box.text() == "0%"
    assert held_out(PUBLIC | {"set": ["test"] * 5 + ["train"] * 55}) == [0, 1, 2, 3, 4]
    assert not window.rail.test.isVisible()
    assert held_out(PUBLIC | {"testIndicator": [0] * 58 + [1] * 2}, "testIndicator") == [58, 59]
    assert len(held_out(PUBLIC)) == 18 and window.rail.test.control.box.text() == "30%"


def test_one_hot_classes_stay_classes_when_inputs_are_ticked(start, settle, dialog_of, file):
    classes = {f"is_{n}": (np.arange(60) % 3 == n).astype(int) for n in range(3)}
    window = start(file({key: PEOPLE[key] for key in ("hours", "sleep", "weight")} | classes))
    click(window.rail.columns)
    dialog = dialog_of(window)
    tick(dialog.inputs, "weight")
    settle(window)
    click(dialog.confirm)
    dataset = window.document.dataset
    assert (dataset.classes, len(dataset.input_names)) == (tuple(classes), 3)


@pytest.mark.parametrize(("step", "tick_text"), [(1, "2024-01"), (5, "2024-07"), (100, "2030")])
def test_dates_stand_on_the_axis_as_dates(start, file, step, tick_text):
    days = [date.fromordinal(date(2024, 1, 1).toordinal() + step * n) for n in range(60)]
    window = start(file({"day": days, "sales": PEOPLE["hours"]}))
    plot = window.cards["boundary"].plot
    assert tick_text in [text.text for text in paint(window).texts if text.widget is plot]
    assert faults(window) == []
    pointed = date.fromisoformat(plot.read_out(plot.dataset.points[30, 0], 5)[0].removeprefix("at "))
    assert abs((pointed - days[30]).days) <= step


@pytest.mark.parametrize(
    ("days", "texts"),
    [(2, ["2024-01-01", "2024-01-02", "2024-01-03"]), (0.5, ["2024-01-01", "06:00", "12:00"])],
)
def test_a_short_span_has_ticks_for_days_or_hours(days, texts):
    start = (date(2024, 1, 1) - date(1970, 1, 1)).days
    assert date_ticks(start, start + days, 2) == list(
        zip((start, start + days / 2, start + days), texts, strict=True)
    )


def test_the_order_of_day_and_month_is_chosen_in_the_dialog(start, settle, dialog_of, file):
    window = start()
    drop(
        window,
        str(file({"day": [f"1/{month}/2024" for month in range(1, 13)], "sales": PEOPLE["hours"][:12]})),
    )
    dialog = dialog_of(window)
    assert not dialog.confirm.isEnabled() and dialog.choices["day_first"].isVisible()
    choose(dialog.choices["day_first"], True)
    settle(window)
    click(dialog.confirm)
    assert np.ptp(window.document.dataset.points) == 335


def test_saving_an_older_lesson_that_is_being_edited_takes_the_names_out_of_that_file(start, qtbot, tmp_path):
    path = tmp_path / "old.lesson"
    path.write_text(f'[experiment.data.source]\nname = "table"\ntext = """\n{TEXT}"""\n[[steps]]\n')
    window = start()
    window.classroom.open_file(path, editing=True)
    command(window, "Save")
    told(qtbot, window, "old table.csv")
    assert "secret" not in path.read_text("utf-8").lower()


def test_saving_after_another_table_was_imported_spares_the_pasted_one(
    pasted, qtbot, settle, dialog_of, file, tmp_path
):
    pasted.files.save_to(tmp_path / "marks.playground")
    told(qtbot, pasted, "Saved marks.playground.")
    drop(pasted, str(file(people(30))))
    click(dialog_of(pasted).confirm)
    settle(pasted)
    command(pasted, "Save")
    told(qtbot, pasted, "marks table (some columns).csv")


def test_the_import_dialog_fits_the_smallest_screen_with_every_menu(start, settle, dialog_of, file):
    window = start()
    window.resize(800, 570)
    days = [f"1/{1 + n % 12}/2024" for n in range(60)]
    drop(window, str(file({"day": days} | PUBLIC | {"hours": [-999, *PEOPLE["hours"][1:]]})))
    dialog = dialog_of(window)
    assert dialog.choices["day_first"].isVisible() and dialog.gaps.add_code.isVisible()
    assert dialog.width() <= 800 and dialog.height() <= 570 and faults(dialog) == []
