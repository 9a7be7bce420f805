"""Decides which parts of the window are in view for a lesson, for Present mode and for a figure.

The lesson's panel and the stage's controls are imported when first needed, since they would slow a launch.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Signal

from playground.gui.chrome import Chrome
from playground.gui.teaching.caption.ending import Ending
from playground.gui.teaching.stage.present import Presentation
from playground.gui.teaching.stage.transition import Transition
from playground.gui.teaching.tutor import Tutor
from playground.lessons.lesson import LessonStep
from playground.view import View

if TYPE_CHECKING:
    from playground.gui.teaching.caption.frame import Form
    from playground.gui.teaching.caption.panel import LessonPanel
    from playground.gui.teaching.stage.controls import StageBar
    from playground.gui.teaching.stage.drawer import Drawer

_WIDE_ENOUGH_FOR_ALL = 1500
"""A window of this width has room for the lesson's panel beside every card and control."""
_TALL_CARDS = frozenset(("signal", "weights", "classes", "unit"))
"""The cards that hold several plots, one above another."""


def is_wide(view: View, step: LessonStep) -> bool:
    """Whether a step's pictures need the width more than the height, so that its text goes under them."""
    if view.workspace != "compare":
        names = view.staged_names
        if {*names} in ({"network", "formula"}, {"boundary", "truth_table"}):  # One stands under the other.
            return False
        # Beside a column of text, two pictures are tall and thin.
        most = 1 if "network" in names or _TALL_CARDS.isdisjoint(names) else 2
        return len(names) + ("data" in (view.cards or ())) > most
    page, race = view.compare.page, view.compare.race
    if page in ("race", "pins") and not view.hides("fits"):
        fits = len(race.values) if page == "race" and race else len(step.keep) + 1
        return 3 <= fits + (not view.hides("curves")) <= 4
    if page == "baselines" and (baselines := view.compare.baselines):
        return len(baselines.pictured) > 1 and "pursuit" not in baselines.pictured
    return page in ("averaging", "bayesian")


class Dresser(QObject):
    lessons_wanted = Signal()
    left = Signal()
    """The lesson was left with its button."""

    def __init__(self, tutor: Tutor, presentation: Presentation, chrome: Chrome) -> None:
        super().__init__(chrome.stage)
        self._tutor = tutor
        self._presentation = presentation
        self._chrome = chrome
        self._view = tutor.session.view
        self._is_browsing = False
        self.made_panel: LessonPanel | None = None
        stage = chrome.stage
        self.transition = Transition(stage, tutor.player)
        self.ending = Ending(tutor, stage.cards)
        self.ending.faded.connect(stage.board.callouts.set_opacity)
        tutor.opening.connect(self._make_panel)
        tutor.stepping.connect(self.transition.begin)
        stage.rearranged.connect(self.dress)
        self._view.changed.connect(self.dress)
        presentation.screens_changed.connect(self._place_notice)

    @property
    def panel(self) -> "LessonPanel":
        return self._make_panel()

    def _make_panel(self) -> "LessonPanel":
        if self.made_panel is None:
            from playground.gui.teaching.caption.panel import LessonPanel

            self.made_panel = panel = LessonPanel(self._tutor, self.ending)
            self._chrome.stage.add_side(panel)
            panel.everything.clicked.connect(self.show_everything)
            panel.leave.clicked.connect(self.left)
            # After the panel's own connections, because its place depends on the text that it shows.
            self._tutor.stepped.connect(self.dress)
            self._tutor.stepped.connect(self.transition.aim)
        return self.made_panel

    @cached_property
    def bar(self) -> "StageBar":
        from playground.gui.teaching.stage.controls import StageBar

        bar = StageBar(self._tutor, self._chrome.stage.window())
        bar.everything.clicked.connect(self.show_everything)
        bar.lessons.clicked.connect(self.lessons_wanted)
        bar.leave.clicked.connect(self.left)
        bar.end.clicked.connect(self._presentation.stop)
        self._chrome.notice.told.connect(self._show_notice)
        return bar

    @cached_property
    def drawer(self) -> "Drawer":
        from playground.gui.teaching.stage.drawer import Drawer

        drawer = Drawer(self._tutor.session)
        self._chrome.stage.add_drawer(drawer)
        return drawer

    def set_motion(self, moves: bool) -> None:
        self.transition.moves = self.ending.moves = self._tutor.session.animates = moves

    def set_browsing(self, is_browsing: bool) -> None:
        if is_browsing != self._is_browsing:
            self._is_browsing = is_browsing
            self.dress()

    def show_everything(self, everything: bool) -> None:
        self._view.edit_all({"everything": everything, "enlarged": None})

    def dress(self) -> None:
        chrome, view = self._chrome, self._view.value
        presenting, figure = view.mode == "present", view.mode == "figure"
        chrome.top.setHidden(figure or presenting)
        chrome.bar.setHidden(
            figure or presenting or self._is_browsing or (view.guided and view.workspace == "compare")
        )
        chrome.stage.setHidden(self._is_browsing)
        has_drawer = view.has_drawer
        if presenting or "bar" in vars(self):
            self.bar.serve(presenting and not self._is_browsing, stays=has_drawer)
            chrome.stage.keep_top_clear(self.bar.height_of_controls() if has_drawer else 0)
            self._place_notice()
        if has_drawer or "drawer" in vars(self):
            self.drawer.setVisible(has_drawer)
        if presenting or self.made_panel:
            self._place_panel(self.panel)

    def _place_notice(self) -> None:
        """Put the notice on the laptop's screen if there is one, or else with the controls.

        There it moves nothing.
        """
        presenter, presenting = self._presentation.presenter, self._view.value.mode == "present"
        own = self.bar.notice_place if presenting and not self._is_browsing else None
        self._chrome.lend_notice(presenter.notice_place if presenter else own)
        self._chrome.notice.set_public(presenting and not presenter)

    def _show_notice(self) -> None:
        if self._view.value.mode == "present" and not self._presentation.presenter:
            self.bar.wake()

    def _place_panel(self, panel: "LessonPanel") -> None:
        stage, forms = self._chrome.stage, self._forms(panel)
        if forms:
            room = stage.size() - QSize(2, 2) * stage.margin
            form = panel.stand(forms, room, at_home=self._view.value.mode != "present")
            (stage.add_foot if form == "strip" else stage.add_side)(panel)
        panel.setVisible(bool(forms) and (panel.form != "card" or stage.has_room_for(panel)))

    def _forms(self, panel: "LessonPanel") -> "tuple[Form, ...]":
        """The forms that the lesson's panel may take, best first. With none, it is hidden."""
        view, step, stage = self._view.value, self._tutor.step, self._chrome.stage
        if view.mode == "figure":
            return ()
        if step is None:
            return ("strip",) if view.mode == "present" and not panel.tools.isHidden() else ()
        # A challenge may need every control, and its goals must stay in sight.
        if not view.staged:
            return ("card",) if step.goals or stage.width() >= _WIDE_ENOUGH_FOR_ALL else ()
        if view.everything:
            return ("strip",) if step.goals or self._tutor.waiting else ()
        if view.text_only:
            return ("page",)
        return ("strip", "column") if is_wide(view, step) or stage.width() < stage.height() else ("column",)
