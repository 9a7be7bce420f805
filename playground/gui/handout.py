"""A lesson as a PDF, with a page for each step: its words as text, and its cards as vectors."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QWidget

from playground.exchange.writing import replacing
from playground.gui.controls import Label, column
from playground.gui.exporting.figures import StandInJob, remove_controls
from playground.gui.exporting.film import StandIn
from playground.gui.exporting.pictures import paint_widget
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.worker import FLAT_OUT
from playground.gui.teaching.kept import kept_runs, show_kept
from playground.gui.teaching.prose import Prose
from playground.gui.theme import theme
from playground.gui.workspaces.stage import Stage
from playground.lessons.lesson import Lesson, LessonStep, referred
from playground.lessons.measures import written
from playground.lessons.playing import Rehearsal
from playground.network.halting import Halt
from playground.settings import InputError
from playground.studies.study import Entry

_MARGIN, _GAP = 56, 16
"""On the page, at 96 dots an inch."""
_WORDS_WIDTH, _CARDS_SIZE = 680, (920, 800)
"""As they are laid out, before they are fitted to the page."""


class Handout(StandInJob):
    """Plays each step in the stand-in, which is a whole window. The presenter's notes are left out."""

    def __init__(self, stand_in: StandIn, lesson: Lesson, path: Path) -> None:
        stages = (self._play, self._clear, self._print)
        pages = (partial(stage, index) for index in range(len(lesson.steps)) for stage in stages)
        super().__init__(stand_in, *pages, partial(self._save, path))
        stage = stand_in.part.findChild(Stage)
        assert stage
        self._lesson, self._rehearsal, self._board = lesson, Rehearsal(lesson), stage.board
        self._quotes: dict[str, str] = {}
        self._kept: list[Entry] = []
        self._job = BackgroundJob(self)
        self._job.done.connect(self._take_quotes)
        self._job.failed.connect(self._end)
        self._buffer, self._painter = QBuffer(), QPainter()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._pdf = QPdfWriter(self._buffer)
        self._pdf.setResolution(96)
        self._pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._pdf.setPageMargins(QMarginsF())
        self._pdf.setTitle(lesson.title)
        self._pdf.setCreator("Network Playground")
        stand_in.part.resize(*map(theme.px, _CARDS_SIZE))

    def cancel(self) -> None:
        super().cancel()
        self._job.cancel()
        if self._painter.isActive():
            self._painter.end()

    def _play(self, index: int) -> None:
        step, session = self._lesson.steps[index], self._session
        if not session.document.open(self._lesson.experiments[index], f"Step {index + 1}"):
            raise InputError(f"Step {index + 1} cannot be played. Open it in the window to see why.")
        view = step.shown("figure")
        cards = [name for name in view.cards or () if name != "data"]  # That card is all controls.
        session.view.assign(view.edit_all({"cards": cards, "pointed": None, "boundary.drawing": False}))
        session.player.set_pace(FLAT_OUT)
        if step.study:
            self._board.cards["compare"].run_again()
        if step.steps_played:
            session.player.play(step.steps_played)
        self._job.ask(partial(self._measure, index))

    def _measure(self, index: int, halt: Halt) -> tuple[dict[str, str], list[Entry]]:
        quotes = {}
        for reference in self._lesson.steps[index].references:
            step, name = referred(reference, index)
            value = self._rehearsal.value(reference, index, halt)
            quotes[reference] = written(name, value, self._rehearsal.has_classes(step))
        return quotes, kept_runs(self._rehearsal, self._lesson.steps[index].keep, halt)

    def _take_quotes(self, found: tuple[dict[str, str], list[Entry]]) -> None:
        self._quotes, self._kept = found

    def _clear(self, index: int) -> None:
        if (step := self._lesson.steps[index]).keep:
            show_kept(self._board.cards["compare"], step, self._kept)
        remove_controls(self._board)

    def _print(self, index: int) -> None:
        pdf, painter, words = self._pdf, self._painter, self._words(index)
        if index:
            pdf.newPage()
        else:
            painter.begin(pdf)
        painter.fillRect(0, 0, pdf.width(), pdf.height(), theme.colours.card)
        width, height = pdf.width() - 2 * _MARGIN, pdf.height() - 2 * _MARGIN
        top = 0.0
        for part, share in ((words, 0.7), (self._board, 1)):
            scale = min(width / part.width(), (share * height - top) / part.height())
            painter.save()
            painter.translate(_MARGIN, _MARGIN + top)
            painter.scale(scale, scale)
            paint_widget(painter, part, part.rect())
            painter.restore()
            top += scale * part.height() + _GAP
        words.deleteLater()

    def _words(self, index: int) -> QWidget:
        lesson, words = self._lesson, QWidget()
        step, layout = lesson.steps[index], column(words, 8)
        layout.addWidget(
            Label(f"{lesson.title} · {index + 1} of {len(lesson.steps)}", "small", "muted", wrap=True)
        )
        layout.addWidget(Label(step.title, "title", wrap=True))
        for text in _texts(step):
            layout.addWidget(prose := Prose())
            prose.set_text(text, lambda reference: self._quotes.get(reference, "…"))
        words.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        words.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        words.ensurePolished()
        words.resize(theme.px(_WORDS_WIDTH), words.heightForWidth(theme.px(_WORDS_WIDTH)))
        words.show()
        return words

    def _save(self, path: Path) -> None:
        self._painter.end()
        with replacing(path) as stream:
            stream.write(bytes(self._buffer.data().data()))


def _texts(step: LessonStep) -> list[str]:
    """Answers, hints and solutions stay in the lesson."""
    texts = [step.text, step.ask, *(f"**Goal:** {goal.says}" for goal in step.goals)]
    texts += [f"**Remember:** {step.remember}"] if step.remember else []
    if question := step.question:
        texts[:0] = [f"**Predict:** {question.text}", *(f"○ {choice}" for choice in question.choices)]
    return [text for text in texts if text]
