"""The card with the data, what the network makes of them, and how well it does."""

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from playground.analysis.plane import Plane
from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset
from playground.data.laws import ClassLaw
from playground.gui.cards.boundary.brush import Brush, DrawingPlot
from playground.gui.cards.boundary.confusion import Confusion
from playground.gui.cards.boundary.scores import Scores, Verdict
from playground.gui.cards.boundary.slices import SliceControls, describe_slice
from playground.gui.controls import (
    Card,
    Choice,
    ElidingLabel,
    Option,
    Pill,
    Pills,
    Popover,
    row,
    set_tooltip,
    short_number,
)
from playground.gui.plots.legend import Legend
from playground.gui.plots.points import MOST_POINTS
from playground.gui.plots.shading import doubt_table, value_table
from playground.gui.session.player import Player
from playground.gui.theme import theme

_SHADINGS = {"probability": "Probability", "class": "Class", "uncertainty": "Uncertainty"}
_SHADING_MEANINGS = {
    "probability": "The likeliest class, paler where its lead over the next is small.",
    "class": "The likeliest class alone.",
    "uncertainty": "The entropy of the prediction. With several networks, how far they disagree.",
}
_SWITCHES = {
    "held_out": ("Held-out points", "Show the validation and test rows, as hollow markers."),
    "law": ("Bayes boundary", "The best possible rule, from the law that generated these data."),
    "rings": ("Ring the misclassified", "Circle each point that the network gets wrong."),
    "confusion": ("Confusion matrix", "Count how often each class is taken for each other."),
    "population": ("Other members", "Draw each member of a population or ensemble as a faint line."),
}


class BoundaryCard(Card):
    def __init__(self, player: Player) -> None:
        super().__init__("Decision boundary", "boundary")
        self._player, self._document = player, player.document
        self.plot, self.legend, self.confusion = DrawingPlot(), Legend(), Confusion()
        self.brush = Brush(self._document, self.plot)
        self.scores, self.verdict = Scores(player), Verdict(player)
        self._build_options()
        self._build_slice_row()
        rule = QFrame()
        rule.setProperty("surface", "rule")
        self.body.addWidget(self.brush)
        self.body.addWidget(self.plot, 1)
        for widget in (self._slice_row, self.legend, self.confusion, rule, self.scores, self.verdict):
            self.body.addWidget(widget)
        self._arrived = 0
        self._document.changed.connect(self._follow_data)
        player.shown.connect(self._follow_run)
        player.glimpsed.connect(self.plot.set_picture)
        theme.changed.connect(self._apply_options)
        self._follow_data()

    def _build_options(self) -> None:
        self.shadings = Pills(_SHADINGS, _SHADING_MEANINGS)
        self.options = Pill("⋯", "What else to show")
        self.options.setAccessibleName("Boundary options")
        self.header.addWidget(self.shadings)
        self.header.addWidget(self.options)
        self.popover = Popover(self.options, 270)
        self._spare_shadings = Pills(_SHADINGS, _SHADING_MEANINGS)
        self.target = Choice("Target to plot")
        self.popover.body.addWidget(self._spare_shadings)
        self.popover.body.addWidget(self.target)
        self.switches = {key: QCheckBox(label) for key, (label, _) in _SWITCHES.items()}
        for key, switch in self.switches.items():
            switch.setChecked(key in ("held_out", "population"))
            set_tooltip(switch, _SWITCHES[key][1])
            switch.toggled.connect(self._apply_options)
            self.popover.body.addWidget(switch)
        self.options.clicked.connect(self.popover.toggle)
        self.shadings.chosen.connect(self.set_shading)
        self._spare_shadings.chosen.connect(self.set_shading)
        self.target.chosen.connect(self._apply_options)

    def _build_slice_row(self) -> None:
        self._slice_row, self.slice_label = QWidget(), ElidingLabel("", "small", "muted")
        self.slice_button = Pill("Slice…", "Choose the two inputs to plot, and where to hold the others.")
        layout = row(self._slice_row)
        layout.addWidget(self.slice_label, 1)
        layout.addWidget(self.slice_button)
        self._slice_popover = Popover(self.slice_button, 250)
        self.slice_controls: SliceControls | None = None
        self.slice_button.clicked.connect(self._slice_popover.toggle)

    def set_shading(self, shading: str) -> None:
        self.shadings.set_value(shading)
        self._spare_shadings.set_value(shading)
        self._apply_options()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_shadings()

    def showEvent(self, event: QShowEvent) -> None:
        if self._player.snapshot:
            self._follow_run(self._player.snapshot)

    def _place_shadings(self) -> None:
        """In the header if there is room, or else among the options."""
        dataset = self._document.dataset
        needed = bool(dataset.classes) and not self.plot.is_line
        roomy = self.width() >= theme.px(470)
        self.shadings.setVisible(needed and roomy)
        self._spare_shadings.setVisible(needed and not roomy)

    def _follow_data(self) -> None:
        dataset, old = self._document.dataset, self.plot.dataset
        if dataset.image:
            self.plot.dataset = None
        if dataset is old or dataset.image:
            return
        plane = self.plot.plane
        if plane is None or old is None or dataset.bounds is not old.bounds:
            same_columns = plane and old and dataset.input_names == old.input_names
            plane = Plane.around(dataset, plane.axes if plane and same_columns else None)
            self._replace_slice_controls(dataset, plane)
        if old is None or dataset.target_names != old.target_names:
            self.target.set_options(Option(number, name) for number, name in enumerate(dataset.target_names))
        self._arrived = len(dataset.train)
        self.plot.set_data(dataset, plane)
        self._player.frame(plane=plane)
        self._apply_options(redraw=False)

    def _replace_slice_controls(self, dataset: Dataset, plane: Plane) -> None:
        if self.slice_controls:
            self._slice_popover.hide()
            self.slice_controls.deleteLater()
        self.slice_controls = SliceControls(dataset, plane) if len(dataset.input_names) > 2 else None
        if self.slice_controls:
            self._slice_popover.body.addWidget(self.slice_controls)
            self.slice_controls.moved.connect(self._move_slice)
        self._slice_row.setVisible(self.slice_controls is not None)
        self.slice_label.setText(describe_slice(dataset, plane))

    def _move_slice(self, plane: Plane) -> None:
        self.slice_label.setText(describe_slice(self._document.dataset, plane))
        self.plot.set_data(self._document.dataset, plane)
        self._player.frame(plane=plane)

    def _apply_options(self, *_: object, redraw: bool = True) -> None:
        dataset, plot, switches = self.plot.dataset, self.plot, self.switches
        if dataset is None:
            return
        classes = bool(dataset.classes)
        self.set_title(
            "Decision boundary" if classes else "Fitted curve" if plot.is_line else "Fitted surface"
        )
        self.target.setVisible(len(dataset.target_names) > 1)
        for key in ("rings", "confusion"):
            switches[key].setVisible(classes)
        switches["law"].setText("Bayes boundary" if classes else "True function")
        switches["law"].setEnabled(dataset.law is not None)
        set_tooltip(
            switches["law"], _SWITCHES["law"][1] if dataset.law else "The law of these data is not known."
        )
        plot.shading, plot.target = self.shadings.value(), self.target.value()
        plot.shows_held_out, plot.shows_law = switches["held_out"].isChecked(), switches["law"].isChecked()
        self.confusion.setVisible(classes and switches["confusion"].isChecked())
        self._player.frame(
            target=plot.target,
            population=switches["population"].isChecked(),
            guesses=classes and (switches["rings"].isChecked() or switches["confusion"].isChecked()),
        )
        self._place_shadings()
        if redraw:
            plot.redraw()
        self._show_key(dataset)
        if redraw and self._player.snapshot:
            self._follow_run(self._player.snapshot)

    def _show_key(self, dataset: Dataset) -> None:
        plot, notes, scale = self.plot, [], None
        surface = not dataset.classes and not plot.is_line
        if surface:
            scale = (short_number(plot.target_range[0]), value_table(), short_number(plot.target_range[1]))
        elif plot.shading == "uncertainty" and not plot.is_line:
            scale = ("sure", doubt_table(), "unsure")
        held_out = "held out" if len(dataset.validation) else "test"
        if plot.shows_held_out and len(dataset.train) < len(dataset.points):
            notes.append(
                f"round: training · diamond: {held_out}"
                if surface
                else f"filled: training · hollow: {held_out}"
            )
        if len(dataset.points) > MOST_POINTS:
            notes.append(f"{len(plot.rows):,} of {len(dataset.points):,} drawn")
        if plot.shows_law and isinstance(dataset.law, ClassLaw):
            notes.append(f"dashed: Bayes, error {dataset.law.bayes_error:.1%}")
        elif plot.shows_law and dataset.law:
            notes.append("dashed: truth")
        self.legend.show_key(dataset.classes, " · ".join(notes), scale)

    def _follow_run(self, snapshot: Snapshot) -> None:
        plot, dataset = self.plot, snapshot.problem.dataset
        if not self.isVisible() or plot.plane is None or plot.dataset is None:
            return
        current = snapshot.problem.experiment.data == self._document.experiment.data
        current = current and len(dataset.points) == len(plot.dataset.points)
        if current and len(snapshot.setup.rows) != self._arrived:
            self._arrived = len(snapshot.setup.rows)
            plot.set_data(plot.dataset, plot.plane, snapshot.setup.rows)
        self.set_subtitle(f"{self._arrived:,} of {len(dataset.train):,} rows" if dataset.growth else "")
        plot.set_picture(snapshot.picture)
        if current and (guesses := snapshot.guesses) is not None:
            rows = plot.rows if self.switches["rings"].isChecked() else plot.rows[:0]
            plot.ring(rows[guesses.classes[rows] != dataset.targets[rows]])
            self.confusion.show_counts(guesses.confusion, dataset.classes, guesses.role)
