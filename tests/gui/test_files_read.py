"""The window replaces no file that it has read, except by saving work over itself."""

from playground.lessons.files import load_lesson
from tests.exchange.test_files_read import ROWS
from tests.gui.user import click, name_file


def table(path):
    path.write_text(ROWS)
    return path


def test_an_export_keeps_data_that_were_opened_earlier(start, settle, qtbot, tmp_path):
    window = start(rows := table(tmp_path / "a.csv"))
    window.document.edit("data.source", "xor")
    settle(window)
    window.files.exporter.write_text("predictions", rows)
    qtbot.waitUntil(lambda: "it was read as data" in window.notice.label.text())
    assert rows.read_text() == ROWS


def test_a_gif_over_the_data_is_refused_before_it_is_recorded(start, qtbot, tmp_path, monkeypatch):
    window, started = start(rows := table(tmp_path / "a.gif")), []
    monkeypatch.setattr("playground.gui.exporting.film.Film.start", started.append)
    window.files.exporter.write_picture(window, rows)
    qtbot.waitUntil(lambda: "it was read as data" in window.notice.label.text())
    assert rows.read_text() == ROWS and not started


def test_predictions_keep_their_table_and_stay_open_for_another_name(start, qtbot, tmp_path):
    window = start(table(tmp_path / "a.csv"))
    window.files.predictor.open(str(new := table(tmp_path / "new.csv")))
    dialog = window.files.predictor.dialog
    qtbot.waitUntil(dialog.save.isEnabled)
    click(dialog.save)
    chooser = next(each for each in dialog.children() if each.inherits("QFileDialog"))
    chooser.setOption(chooser.Option.DontConfirmOverwrite)
    name_file(dialog, new)
    assert dialog.isVisible() and "it was read as data" in dialog.summary.text()
    click(dialog.save)
    name_file(dialog, other := tmp_path / "other.csv")
    qtbot.waitUntil(other.exists)
    assert new.read_text() == ROWS


def test_a_lesson_is_saved_over_itself_and_not_over_the_data(start, tmp_path):
    window = start(rows := table(tmp_path / "a.csv"))
    author = window.classroom.author
    (path := tmp_path / "mine.lesson").write_text("[[steps]]\n")
    window.classroom.open_file(path, editing=True)
    author.add_step()
    author.save_to(rows)
    author.save_to(path)
    assert rows.read_text() == ROWS and len(load_lesson(path).steps) == 2
