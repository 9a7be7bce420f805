"""The errors in large type, and one sentence on how the run is going."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.analysis.progress import progress_in_words
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.curves import duration
from playground.gui.controls import Figure, Label, Pill, column, restyle, row, set_tooltip, short_number
from playground.gui.session.player import Player
from playground.gui.theme import theme
from playground.rounding import scientific

_NAMES = {"train": "Training", "validation": "Validation", "test": "Test"}
_SHORT_NAMES = {"train": "Train", "validation": "Val.", "test": "Test"}
_FIGURE_WIDTH = 108


class Scores(QWidget):
    """As many figures as fit, the errors first."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.figures = {(kind, role): Figure("") for kind in ("error", "loss") for role in _NAMES}
        layout = row(self, 6)
        for (kind, role), figure in self.figures.items():
            figure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            figure.set_caption(f"{_NAMES[role]} {kind}")
            layout.addWidget(figure, 1)
        player.shown.connect(self._show_values)
        player.document.changed.connect(self._arrange)
        theme.changed.connect(self._arrange)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        dataset = self._player.document.dataset
        roles = [role for role in _NAMES if len(getattr(dataset, role))]
        fits = self.width() // theme.px(_FIGURE_WIDTH)
        losses = roles if fits >= 2 * len(roles) else roles[-1:] if fits > len(roles) else []
        meanings = {
            "error": "The share of rows misclassified."
            if dataset.classes
            else "The root mean squared error, in the target's own units.",
            "loss": "The mean loss, without penalty or dropout.",
        }
        for (kind, role), figure in self.figures.items():
            figure.setVisible(role in (roles if kind == "error" else losses))
            what = "RMSE" if kind == "error" and not dataset.classes else kind
            short = _SHORT_NAMES[role]
            figure.set_caption(f"{_NAMES[role]} {what}", f"{short} {what}", short)
            restyle(figure.value, "role", "figure" if fits >= len(roles) else "strong")
            set_tooltip(figure, meanings[kind])

    def _show_values(self, snapshot: Snapshot) -> None:
        for (kind, role), figure in self.figures.items():
            value = getattr(snapshot.measures, kind).get(role)
            if value is not None:
                share = kind == "error" and snapshot.problem.dataset.classes
                figure.set_value(f"{value:.1%}".replace("100.0", "100") if share else _steady(value))


def _steady(value: float) -> str:
    """At most five characters or so, and a constant number of decimals, so that a live figure holds still."""
    if 1e5 <= value < 1e10:
        return scientific(value, 2, zeros=True)
    if not 0.001 <= value < 1e5:
        return short_number(value, 1) if value < 1e-4 or not value < 1 else f"{value:.4f}"
    return f"{value:.{3 if value < 10 else 2 if value < 100 else 1 if value < 1000 else 0}f}"


class Verdict(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.label = Label(role="caption", wrap=True)
        self.label.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.cure = Pill("", kind="primary", compact=True)
        self.cure.setAccessibleName("Apply the cure")
        self.cure.clicked.connect(self._apply_cure)
        self._layout = layout = column(self, 0, (12, 2, 10, 2))
        layout.addWidget(self.label, 1)
        layout.addWidget(self.cure, 0, Qt.AlignmentFlag.AlignRight)
        self.cure.hide()
        self.setProperty("surface", "well")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Diagnosis")
        player.shown.connect(self._follow)
        player.changed.connect(self._follow)
        theme.changed.connect(self._make_room)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """For the longest sentence, so that the plot above does not jump when one appears."""
        width = max(1, self.width() - theme.px(22))
        button = 0 if self.cure.isHidden() else self.cure.sizeHint().height() + theme.px(2)
        lines = min(5, max(2, -(-theme.px(1120) // width)))
        self.setFixedHeight(
            max(theme.px(16 * lines), self.label.heightForWidth(width) + button) + theme.px(8)
        )
        # Qt does not lay out again after a change of size within the resize that first shows a widget.
        self._layout.setGeometry(self.rect())

    def _apply_cure(self) -> None:
        """With the restart that it needs, as one undo step."""
        document, snapshot = self._player.document, self._player.snapshot
        if snapshot and snapshot.findings and self._player.is_current and (cure := snapshot.findings[0].cure):
            with document.gesture():
                if document.edit_all(cure.edits, cure.label) and cure.restarts:
                    document.restart(cure.label)
            if snapshot.number or snapshot.stopped == "diverged":
                self._player.play()

    def _follow(self) -> None:
        snapshot = self._player.snapshot
        warns = bool(snapshot and snapshot.findings)
        text = snapshot.findings[0].sentence if snapshot and warns else self._calm(snapshot)
        if snapshot and warns and snapshot.stopped == "converged":
            text = f"Converged. {text}"
        cure = snapshot.findings[0].cure if snapshot and warns else None
        if (text, cure.label if cure else "") != (self.label.text(), self.cure.text()):
            self.cure.setText(cure.label if cure else "")
            self.cure.setVisible(cure is not None)
            self.label.setText(text)
            self._make_room()
            set_tooltip(
                self, "\n\n".join(finding.sentence for finding in snapshot.findings) if snapshot else ""
            )
        restyle(self, "surface", "warning" if warns else "well")

    def _calm(self, snapshot: Snapshot | None) -> str:
        if snapshot is None or self._player.compiling:
            return (
                "Compiling the engine for this computer. That is slow only the first time, and you can "
                "draw meanwhile."
            )
        state, number = snapshot.state, snapshot.number
        step = state.experiment.step_name
        steps = f"{number:,} {step}{'' if number == 1 else 's'}"
        if number < snapshot.curves["step"][-1]:
            return f"Rewound to {step} {number:,}. Play from here, or change something to branch."
        if snapshot.stopped and state.best:
            why = "Stopped early" if snapshot.stopped == "early_stopping" else "Stopped"
            return (
                f"{why} after {steps}, and went back to {step} {state.best.number:,}, where the "
                "validation loss was lowest."
            )
        if state.stopped == "steps":
            return f"All {number:,} networks are fitted and added up. Set a larger ensemble for more."
        if (out_of_bag := snapshot.measures.error.get("out_of_bag")) is not None and number:
            shown = f"{out_of_bag:.1%}" if snapshot.problem.dataset.classes else short_number(out_of_bag)
            return (
                f"Out-of-bag error: {shown}. Each training row is judged by the networks that never saw it."
            )
        if snapshot.stopped == "converged":
            return (
                f"Converged after {steps}, which took {state.evaluations:,} evaluations and "
                f"{duration(state.seconds)}."
            )
        if not number:
            return "These are the starting weights. Press Play to train."
        if snapshot.stopped == "steps" and not self._player.playing:
            return f"Paused after {steps}. " + (
                "Any change retrains at once." if self._player.instant else "Play takes it further."
            )
        dataset = snapshot.problem.dataset
        has_more = len(dataset.input_names) <= 2 and len(dataset.unused) > 1  # One alone is often an ID.
        return progress_in_words(snapshot.curves, snapshot.setup.chance, has_more)
