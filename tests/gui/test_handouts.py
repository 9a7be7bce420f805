import re
import zlib

from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from playground.cli import main
from playground.gui.exporting.picture_dialog import PictureDialog
from playground.gui.rendering import render_handout
from playground.gui.theme import theme
from playground.lessons.files import parse_lesson
from playground.lessons.lesson import Lesson
from playground.lessons.playing import Rehearsal
from tests.gui.user import choose, click, dialogs, name_file, press

LESSON = """
title = "Two steps"
[[steps]]
title = "Before"
text = "It will fall to {{2:error.test}}."
notes = "A secret"
[[steps]]
title = "After"
text = "It fell."
train = 20
show = ["loss"]
question = { text = "Which?", choices = ["Up", "Down"], answer = "Down", why = "A secret" }
"""


def pages(path):
    """The letters of each, without spaces, as a reader finds them through each font's table of characters."""
    objects = dict(re.findall(rb"(?s)\n(\d+) 0 obj\n(.*?)endobj", path.read_bytes()))

    def stream(owner, key):
        head, _, data = objects[re.search(key + rb" (\d+)", owner)[1]].partition(b"stream\n")
        return zlib.decompressobj().decompress(data) if b"FlateDecode" in head else data

    def letters(font):
        table = {}
        ranges = stream(objects[font], b"/ToUnicode").partition(b"beginbfrange")[2]
        for first, last, codes in re.findall(rb"<(\w+)> <(\w+)> (\[[^]]*]|<\w+>)", ranges):
            codes = [int(code, 16) for code in re.findall(rb"\w+", codes)]
            for place, glyph in enumerate(range(int(first, 16), int(last, 16) + 1)):
                table[glyph] = chr(codes[place] if len(codes) > 1 else codes[0] + place)
        return table

    def text(page):
        for font, glyphs in re.findall(rb"(?s)/F(\d+) [\d.]+ Tf(.*?)ET", stream(page, b"/Contents")):
            table = letters(font)
            yield from (table.get(int(glyph, 16), "").strip() for glyph in re.findall(rb"<(\w+)> Tj", glyphs))

    return ["".join(text(each)) for each in objects.values() if b"/Type /Page\n" in each]


def test_a_handout_has_a_page_of_real_text_for_each_step(open_window, qtbot, tmp_path):
    window, lesson, path = open_window(), parse_lesson(LESSON), tmp_path / "out.pdf"
    window.classroom.open(lesson)
    window.menus.commands["Export a handout…"].trigger()
    name_file(window, path)
    qtbot.waitUntil(path.exists, timeout=60_000)
    first, asked, second = pages(path)
    assert f"fallto{Rehearsal(lesson).value('error.test', 1):.1%}" in first and "Decisionboundary" in first
    assert "After" in second and "Loss" in second and "Decisionboundary" not in second
    assert "Predict:Which?○Up○Down" in asked and "Itfell" not in asked
    assert "Itfell" in second and "Predict" not in second
    assert "secret" not in first + asked + second and window.classroom.tutor.index == 0


def test_the_command_makes_a_handout_only_as_a_pdf(qapp, tmp_path, capsys):
    (lesson := tmp_path / "two.lesson").write_text(LESSON, "utf-8")
    assert main(["render", str(lesson), "-o", str(tmp_path / "out.png")])
    assert "Name a .pdf file" in capsys.readouterr().err
    assert not main(["render", str(lesson), "-o", str(tmp_path / "out.pdf")])
    assert len(pages(tmp_path / "out.pdf")) == 3


def handout(path, *steps):
    render_handout(Lesson.checked({"steps": steps}), path)
    return path


def streams(path):
    """What is drawn, without the date and the identifier of the file."""
    found = re.findall(rb"(?s)\nstream\n(.*?)endstream", path.read_bytes())
    return [each for each in found if b"xpacket" not in each]


def test_a_handout_is_light_whatever_the_theme(qapp, tmp_path):
    steps = [
        {"text": "$x^2$", "train": 5, "show": ["network", "boundary", "loss", "gradients"]},
        {"train": 5, "show": ["landscape"]},
    ]
    light = streams(handout(tmp_path / "light.pdf", *steps))
    theme.set_dark(True)
    try:
        assert streams(handout(tmp_path / "dark.pdf", *steps)) == light and theme.dark
    finally:
        theme.set_dark(False)


def test_a_question_is_printed_beside_the_start_and_a_page_keeps_no_run_of_the_one_before(qapp, tmp_path):
    question = {"text": "Guess.", "measure": "error.test", "within": 0.1}
    steps = [{"label": "Earlier", "train": 50, "question": question}, {"keep": [1]}, {"pinned": True}]
    asked, revealed, kept, pinned = pages(handout(tmp_path / "out.pdf", *steps))
    (start,), (end,) = (re.findall("Testerror(.{4})", page) for page in (asked, revealed))
    assert start != end
    assert "Earlier" in kept and "Earlier" not in pinned


def test_a_handouts_formulas_are_vectors(qapp, tmp_path):
    path = handout(tmp_path / "out.pdf", {"text": r"So $\sum_i x_i^2$, and on.", "show": ["loss"]})
    assert set(re.findall(rb"/Subtype /Image\n/Width (\d+)", path.read_bytes())) <= {b"1"}
    assert "So" in pages(path)[0] and "," in pages(path)[0]


def test_a_figure_has_no_buttons_or_hints(qapp, tmp_path):
    path = tmp_path / "out.svg"

    def words(*options):
        (file := tmp_path / "short.toml").write_text("training.steps = 2", "utf-8")
        assert not main(["render", str(file), "-o", str(path), "--view", "network", *options])
        return " ".join(re.findall(r">([^<]+)</text>", path.read_text("utf-8")))

    card, figure = words(), words("--figure")
    for control in ("Clear", "Double-click", "tanh"):
        assert control in card and control not in figure
    assert "Network" in figure


def test_the_window_exports_a_figure_at_a_chosen_size(open_window, qtbot, tmp_path):
    window, path = open_window(), tmp_path / "figure.png"
    press(window, "Ctrl+E")
    (dialog,) = dialogs(window, PictureDialog)
    choose(dialog.parts, 1 + window.stage.shown_cards().index(window.cards["boundary"]))
    click(dialog.figure)
    for slider, typed in ((dialog.wide, "500"), (dialog.high, "400")):
        slider.box.selectAll()
        QTest.keyClicks(slider.box, typed)
        slider.box.editingFinished.emit()
    preview = dialog.findChild(QLabel, "preview")

    def shape():
        return preview.pixmap().width() / max(1, preview.pixmap().height())

    qtbot.waitUntil(lambda: abs(shape() - 500 / 400) < 0.01, timeout=60_000)
    click(dialog.save)
    name_file(window, path)
    qtbot.waitUntil(path.exists, timeout=60_000)
    assert QImage(str(path)).size().toTuple() == (1000, 800)


def test_a_picture_of_backpropagation_invites_no_click(qapp, tmp_path):
    path = tmp_path / "out.svg"
    assert not main(["render", "xor", "-o", str(path), "--view", "backpropagation"])
    assert "Row " in path.read_text("utf-8") and "›" not in path.read_text("utf-8")
