"""Runs side by side with their curves overlaid: those that the user has pinned, or the entries of a race."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from playground.experiment import Experiment
from playground.gui.cards.compare.page import Page, StudyPage
from playground.gui.cards.compare.panels import Panels, Showing
from playground.gui.cards.compare.sweep import Sweep, typed_values, workable
from playground.gui.cards.curves import AXES
from playground.gui.controls import Choice, Option, Pill, Pills, column, row
from playground.gui.plots.chart import Chart, Curve
from playground.gui.session.player import Player
from playground.gui.theme import theme
from playground.settings import InputError
from playground.studies.knobs import differences, knobs
from playground.studies.race import MOST_ENTRIES, Race
from playground.studies.study import Entry, Outcome
from playground.training.scoring import judged_rows

if TYPE_CHECKING:
    from playground.analysis.snapshot import Snapshot
    from playground.training.record import Record

_SUBJECTS = {
    "loss.train": "Training loss",
    "loss.test": "Test loss",
    "loss.validation": "Validation loss",
    "error.train": "Training error",
    "error.test": "Test error",
}


class Overlay(QWidget):
    """One curve for each entry."""

    def __init__(self) -> None:
        super().__init__()
        self.chart, self.against = Chart("Curves"), Pills(AXES)
        self.subject = Choice("Curve", [Option(key, label) for key, label in _SUBJECTS.items()])
        self._entries: Sequence[Entry] = ()
        layout, head = column(self, 6), row()
        head.addWidget(self.subject)
        head.addStretch()
        head.addWidget(self.against)
        layout.addLayout(head)
        layout.addWidget(self.chart, 1)
        for pill in self.against.buttons.values():
            pill.setProperty("compact", True)
        for signal in (self.subject.chosen, self.against.chosen, theme.changed):
            signal.connect(self._redraw)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._entries, chart, key, subject = entries, self.chart, self.against.value(), self.subject.value()
        names = {entry.experiment.step_name for entry in entries if entry.experiment}
        chart.x_title = key if key != "step" else names.pop() if len(names) == 1 else "step"
        chart.whole_x, chart.least_x = key != "seconds", 1e-4 if key == "seconds" else 10
        chart.log_y, chart.decades = subject.startswith("loss"), 4
        styles = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)
        chart.show_curves(
            [
                Curve(
                    entry.label,
                    entry.curves[key],
                    entry.curves[subject],
                    theme.series_colour(n),
                    styles[n > 3],
                )
                for n, entry in enumerate(entries)
                if entry.curves and subject in entry.curves
            ]
        )

    def _redraw(self) -> None:
        self.show_entries(self._entries)


def _side_by_side(page: Page) -> tuple[Panels, Overlay]:
    panels, overlay = Panels(page.player), Overlay()
    page.body.addWidget(panels, 58)
    page.body.addWidget(overlay, 42)
    panels.opened.connect(page.opened)
    return panels, overlay


class RacePage(StudyPage):
    tab, title = "Race", "A race from one start"
    explains = False

    def __init__(self, player: Player) -> None:
        super().__init__(player, Race())
        self.sweep = Sweep("Vary")
        self.add_control(self.sweep, 3)
        self.control_row.addStretch(2)
        self.panels, self.overlay = _side_by_side(self)
        self.sweep.edited.connect(self._vary)
        self.overlay.against.chosen.connect(lambda by: self.draft.edit("by", by))

    def set_bare(self, bare: bool) -> None:
        super().set_bare(bare)
        self.panels.bare = bare
        self.overlay.against.setHidden(bare)

    def suit(self, experiment: Experiment) -> None:
        if not workable(experiment, self.study.setting, self.study.values):
            self._vary("method.name", None)
        elif self.study == Race():
            self._vary(self.study.setting, None)
        self.sweep.show_sweep(knobs(experiment), self.study.setting, self.study.values)
        self.overlay.against.set_value(self.study.by)

    def draw(self, outcome: Outcome | None) -> None:
        entries = outcome.entries if outcome else ()
        self.panels.show_entries([Showing(entry, series=n) for n, entry in enumerate(entries)])
        self.overlay.show_entries(entries)

    def _vary(self, path: str, words: list[str] | None) -> None:
        experiment = self.document.experiment
        try:
            if words is None:
                values = workable(experiment, path, suggested := knobs(experiment)[path].values) or suggested
            elif not 0 < len(values := typed_values(words)) <= MOST_ENTRIES:
                raise InputError(f"A race takes from 1 to {MOST_ENTRIES} values.")
            self.draft.edit_all({"setting": path, "values": values})
        except InputError as error:
            self.document.refuse(str(error))


class PinsPage(Page):
    tab, title = "Pinned", "Pinned runs"

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.pins: list[Entry] = []
        self._count = 0
        self.add = Pill(
            "Pin this run", "Keep the run as it is now, to compare later ones with it (P).", "primary"
        )
        self.add_control(self.add)
        self.control_row.addStretch()
        self.panels, self.overlay = _side_by_side(self)
        self.add.clicked.connect(self.pin)
        self.panels.removed.connect(self._unpin)
        player.shown.connect(self.redraw)

    def pin(self) -> None:
        """The oldest pin gives way when there is no room."""
        if snapshot := self.player.snapshot:
            self._count += 1
            entry = _entry(f"Pin {self._count}", snapshot)

            def keep(record: "Record") -> None:
                same = record.state.experiment == entry.experiment
                self.pins = [*self.pins, replace(entry, record=record if same else None)][1 - MOST_ENTRIES :]
                self.redraw()

            self.player.with_run(lambda run: run.record(), keep)

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self.isVisible() or self.player.snapshot is None:
            return
        entries = [*self.pins, _entry("Now", self.player.snapshot)]
        self.panels.show_entries(
            [Showing(entry, series=n, removable=n < len(self.pins)) for n, entry in enumerate(entries)]
        )
        self.overlay.show_entries(entries)
        named = differences([entry.experiment for entry in entries if entry.experiment])
        if not self.pins:
            self.say("Pin a run, change any setting and play again. Both runs are then shown here.")
        elif not any(named):
            self.say("These runs have the same settings. Change one, and play again.")
        else:
            self.say("\n".join(f"{entry.label} – {text}" for entry, text in zip(entries, named, strict=True)))

    def _unpin(self, place: int) -> None:
        del self.pins[place]
        self.redraw()


def _entry(label: str, snapshot: "Snapshot") -> Entry:
    dataset = snapshot.problem.dataset
    role = judged_rows(dataset)[0].removesuffix("ing")
    figures = {"error": snapshot.measures.error[role], "diverged": snapshot.stopped == "diverged"}
    return Entry(
        label,
        dataset,
        figures,
        snapshot.picture or snapshot.guesses,
        snapshot.curves,
        snapshot.problem.experiment,
    )
