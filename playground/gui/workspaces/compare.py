"""Arranges the Compare workspace, and runs the study of the page that is in view."""

from collections import deque
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStackedLayout, QWidget

from playground.analysis.plane import Plane
from playground.gui.cards.compare.averages import BayesianPage, EnsemblePage
from playground.gui.cards.compare.baselines import BaselinesPage
from playground.gui.cards.compare.page import Page, StudyPage
from playground.gui.cards.compare.race import PinsPage, RacePage
from playground.gui.cards.compare.validation import ValidationPage
from playground.gui.cards.compare.wall import WallPage
from playground.gui.controls import Card, Pill, Pills, column
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.player import Player
from playground.gui.session.worker import FLAT_OUT, Kernels
from playground.gui.theme import theme
from playground.network.halting import Halt
from playground.studies.study import Entry, Outcome, Study, Watch

_PAGES: dict[str, Any] = {
    "pins": PinsPage,
    "race": RacePage,
    "wall": WallPage,
    "averaging": EnsemblePage,
    "cross_validation": ValidationPage,
    "bayesian": BayesianPage,
    "baselines": BaselinesPage,
}
_FRAME = 1 / 30


class CompareWorkspace(QWidget):
    """A study starts when its page comes into view, and again at any change."""

    progressed = Signal()
    opened = Signal()
    """An entry has become the document's experiment."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self._bare = player, False
        self._pages: dict[str, Page] = {}
        self._asked: object = None
        self._mailbox: deque[Outcome] = deque(maxlen=1)
        self.tabs, self.card = Pills({name: page.tab for name, page in _PAGES.items()}), Card("", "compare")
        self.progress, self.cancel = QProgressBar(textVisible=False, maximum=1000), Pill("Cancel")
        self.again = Pill("Run again", "The numbers will be the same: change the seed for others.")
        self.progress.setAccessibleName("Progress")
        for control in (self.progress, self.cancel, self.again):
            control.setProperty("compact", True)
            self.card.header.addWidget(control)
        self._stack = QStackedLayout()
        self.card.body.addLayout(self._stack)
        layout = column(self, 6)
        layout.addWidget(self.tabs)
        layout.addWidget(self.card, 1)
        self._job, self._timer = BackgroundJob(self), QTimer(self, interval=8)
        self._timer.timeout.connect(self._collect)
        self._job.done.connect(self._finish)
        self._job.failed.connect(self._fail)
        self.tabs.chosen.connect(self.show_page)
        self.cancel.clicked.connect(self._stop)
        self.again.clicked.connect(self.run_again)
        player.document.changed.connect(self._follow)
        theme.changed.connect(self._show_state)
        experiment = player.document.experiment
        sampled, averaged = experiment.method.name == "hmc", experiment.ensemble.name != "single"
        self.show_page("bayesian" if sampled else "averaging" if averaged else "race")

    def page(self, name: str | None = None) -> Any:
        """By default, the one that is shown."""
        name = name or self.tabs.value()
        if name not in self._pages:
            page = self._pages[name] = _PAGES[name](self._player)
            self._stack.addWidget(page)
            page.opened.connect(self._open)
            if isinstance(page, StudyPage):
                page.draft.changed.connect(self._follow)
        return self._pages[name]

    def show_page(self, name: str) -> None:
        self._stop()
        self.tabs.set_value(name)
        shown = self.page()
        for page in self._pages.values():  # Only the page that is shown may ask for room.
            policy = QSizePolicy.Policy.Expanding if page is shown else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)
        self._stack.setCurrentWidget(shown)
        self.card.set_title(shown.title)
        self.set_bare(self._bare)
        self._follow()

    def show_study(self, study: Study) -> None:
        """From its beginning, with exactly these settings."""
        page = self.page(study.get("name"))
        page.adopt(study)
        page.answered = None
        self.show_page(study.get("name"))

    def set_bare(self, bare: bool) -> None:
        self._bare = bare
        self.tabs.setHidden(bare)
        self.page().set_bare(bare)
        self.page().redraw()
        self._show_state()

    @property
    def study(self) -> Study | None:
        return getattr(self.page(), "study", None)

    @property
    def figures(self) -> dict[str, float]:
        outcome = getattr(self.page(), "outcome", None)
        return outcome.figures if outcome else {}

    def run_again(self) -> None:
        self._stop()
        self.page().answered = None
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._stop()

    def _follow(self) -> None:
        page, document = self.page(), self._player.document
        if not self.isVisible() or not isinstance(page, StudyPage):
            return
        page.suit(experiment := document.experiment)
        framing, study = self._player.framing, page.study
        plane = None if document.dataset.image else framing.plane or Plane.around(document.dataset)
        question = (page.subject(experiment), study, plane, framing.target)
        if question in (page.answered, self._asked):
            return
        mailbox = self._mailbox = deque(maxlen=1)
        frame = 0 if self._player.pace == FLAT_OUT or self._player.instant else _FRAME

        def carry_out(halt: Halt) -> Outcome:
            while not Kernels.ready.wait(0.02):
                halt.check()
            for outcome in study.outcomes(experiment, Watch(halt, True, frame, plane, framing.target)):
                halt.check()
                mailbox.append(outcome)
            return outcome

        self._job.ask(carry_out, urgent=True)
        self._asked, page.answered, page.running = question, None, True
        page.say("")
        page.show_outcome(None)
        self.progress.setValue(0)
        self._timer.start()
        self._show_state()

    def _collect(self) -> None:
        if self._mailbox:
            outcome = self._mailbox.pop()
            self.page().show_outcome(outcome)
            self.progress.setValue(round(1000 * outcome.done))
            self.progressed.emit()

    def _finish(self, outcome: Outcome) -> None:
        self.page().answered = self._asked
        self._mailbox.append(outcome)
        self._collect()
        self._stop()

    def _fail(self, message: str) -> None:
        self._stop()
        self.page().say(message, warning=True)

    def _stop(self) -> None:
        self._job.cancel()
        self._timer.stop()
        self._asked = None
        for page in self._pages.values():
            if isinstance(page, StudyPage) and page.running:
                page.running = False
                page.redraw()
        if self._pages:
            self._show_state()

    def _show_state(self) -> None:
        running, page = self._asked is not None, self._pages.get(self.tabs.value())
        studied = isinstance(page, StudyPage)
        self.progress.setFixedSize(theme.px(140), theme.px(8))
        self.progress.setVisible(running)
        self.cancel.setVisible(running)
        self.again.setVisible(studied and not running)
        cut_short = isinstance(page, StudyPage) and not running and page.outcome and page.outcome.done < 1
        self.card.set_subtitle("cancelled before the end" if cut_short else "")

    def _open(self, entry: Entry) -> None:
        assert entry.experiment
        record = entry.record
        resume = (lambda run: run.resume(record)) if record else None
        self._player.pause()
        if self._player.document.open(entry.experiment, f"Open {entry.label}", resume):
            if not record:
                self._player.play()
            self.opened.emit()
