from tests.gui.looking import faults
from tests.gui.user import click, name_file, press


def write_lesson(path, title):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'title = "{title}"\n[[steps]]\n', "utf-8")
    return path


def own_tiles(window):
    assert window.classroom.pages.is_browsing
    return [
        tile.accessibleName()
        for name, tile in window.classroom.pages.browser.tiles.items()
        if name.endswith(".lesson")
    ]


def browse(window, qtbot):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    press(window, "Ctrl+L")
    return window.classroom.pages.browser


def test_lessons_opened_or_saved_and_a_course_are_listed_at_the_next_launch(start, qtbot, tmp_path):
    for name, title in (("10", "Last"), ("2", "First")):
        write_lesson(tmp_path / "term" / f"{name}.lesson", title)
    (tmp_path / "term" / "3.lesson").write_bytes(b"\xff damaged")
    window = start(opened := write_lesson(tmp_path / "opened.lesson", "Opened"))
    window.classroom.open_file("02-weights")
    window.classroom.author.add_step()
    window.classroom.author.save_to(tmp_path / "saved.lesson")
    click(browse(window, qtbot).choose_folder)
    name_file(window, tmp_path / "term")
    assert own_tiles(window) == ["1. First", "2. 3", "3. Last", "saved", "Opened"]
    window.close()

    opened.unlink()
    browser = browse(window := start(), qtbot)
    assert own_tiles(window) == ["1. First", "2. 3", "3. Last", "saved"]
    click(browser.tiles[str(tmp_path / "term" / "10.lesson")])
    assert window.classroom.tutor.lesson.title == "Last"
    click(browse(window, qtbot).forget_folder)
    assert own_tiles(window) == ["Last", "saved"]


def test_the_editor_fits_the_least_window_above_a_notice(open_window, settle):
    window = open_window(size=(1400, 520))
    press(window, "Ctrl+T")
    settle(window)
    window.notice.tell("A long notice takes room of its own. " * 14)
    settle(window)
    assert faults(window) == []
