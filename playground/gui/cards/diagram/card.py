"""The Network card: the diagram with its controls around it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent, QShowEvent

from playground.ensembles import Mean
from playground.gui.cards.card import Rows, ViewCard
from playground.gui.cards.diagram.bars import GradientBars
from playground.gui.cards.diagram.binding import DiagramBinding
from playground.gui.cards.diagram.editing import commands
from playground.gui.cards.diagram.editing.editor import KEYS, DiagramEditor
from playground.gui.cards.diagram.heads import Heads
from playground.gui.cards.diagram.panel.sheet import SelectionPanel
from playground.gui.cards.diagram.scene import LINKS, Selection, counted
from playground.gui.controls import ElidingLabel, Pill, Pills, SignButton, column, row, set_tooltip
from playground.gui.controls.devices import name_keys
from playground.gui.measuring import text_size
from playground.gui.placer import Priority, leading_parts
from playground.gui.plots.zooming import ZOOM_STEP
from playground.gui.session.session import Session
from playground.gui.theme import theme

if TYPE_CHECKING:
    from playground.analysis.snapshot import Snapshot

GESTURES = (
    "Double-click in a layer to add a unit, or between two layers to add a layer.",
    "Drag from a unit to one in any later layer to link them.",
    "Draw a stroke across links to cut them, or a box around units to select them.",
    "Click a unit or a link to read and type its weights. Shift-click selects several.",
    "Drag a layer's heading onto a later one for a residual.",
    "With Numbers on, drag a number or turn the wheel over it to change it.",
    "The wheel zooms. Drag with Alt or the middle button to pan.",
)
MEASURES = {
    "weights": "Links show their weights: purple is positive, grey negative, and wider is larger.",
    "gradients": "Links show the loss's gradient: purple is positive, grey negative, and the widths span "
    "four powers of ten.",
}


class NetworkCard(ViewCard):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.diagram = DiagramEditor(self.document)
        self._binding = DiagramBinding(self.diagram, session.view, "network")
        self.heads, self.bars = Heads(self.diagram), GradientBars(self.diagram)
        self.measure = Pills({"weights": "Weights", "gradients": "Gradients"}, MEASURES)
        self.clear = Pill("Clear", "Leave only the inputs and outputs, to draw a network link by link.")
        self.shape = Pill("Depth…", "Depth, width and the settings of all layers at once.", "quiet", True)
        self.numbers = Pill(
            "Numbers", "Write each weight on its link, and each bias on its unit.", "quiet", True
        )
        self.hint = ElidingLabel("", "small", "muted")
        self.hint.priority = Priority.SPARE
        self.zoom_out, self.zoom_in = SignButton("minus", "Zoom out"), SignButton("plus", "Zoom in")
        self.fit = SignButton("corners", "Fit the network (F)")
        for pill in (*self.measure.buttons.values(), self.shape, self.numbers, self.clear):
            pill.setProperty("compact", True)
        self.header.addWidget(self.measure)
        self.header.addWidget(self.clear)
        stack, foot = column(spacing=1), row(spacing=0)
        foot.addWidget(self.hint, 1)
        for button in (self.shape, self.numbers, self.zoom_out, self.zoom_in, self.fit):
            foot.addWidget(button)
        stack.addWidget(self.heads)
        stack.addWidget(self.diagram, 1)
        stack.addWidget(self.bars)
        stack.addLayout(foot)
        self.body.addLayout(stack)
        self.panel = SelectionPanel(self, self.diagram)

        self.bind(self.measure, "network.measure")
        self.bind(self.numbers, "network.numbers")
        self.shape.clicked.connect(lambda on: self.diagram.select(Selection(all_layers=on)))
        self.player.shown.connect(self.show_snapshot)
        self.clear.clicked.connect(partial(commands.clear, self.document))
        self.zoom_out.clicked.connect(partial(self.diagram.zoom, 1 / ZOOM_STEP, None))
        self.zoom_in.clicked.connect(partial(self.diagram.zoom, ZOOM_STEP, None))
        self.fit.clicked.connect(self.diagram.fit)
        self.diagram.laid_out.connect(self._describe)
        self.diagram.refreshed.connect(self._advise)
        self.diagram.selection_changed.connect(self._advise)
        keys = (f"{key}: {text}" for key, text in KEYS.items())
        set_tooltip(self.hint, name_keys("\n".join([*GESTURES, "", *keys])))
        self._describe()

    def needs_title(self) -> bool:
        return isinstance(self.document.experiment.ensemble, Mean)

    def least_rows(self) -> Rows:
        return [[], [self.heads], [self.diagram], [self.bars], [self.shape, self.numbers, self.fit]]

    def least_size(self) -> QSize:
        """A selected unit's panel opens inside the card."""
        line = text_size("Layer 8, unit 88  −0.000888", "body")
        return super().least_size().expandedTo(QSize(line.width() + theme.px(50), 0))

    def follow(self) -> None:
        self._binding.follow()
        self.diagram.cuts = self.view.mode != "present" or self.view.everything
        self.shape.setChecked(self.diagram.selection.all_layers)
        self._show_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_controls()

    def _show_controls(self) -> None:
        for control in (self.hint, self.shape, self.numbers, self.zoom_in, self.zoom_out, self.fit):
            control.setHidden(self.view.guided or self.view.bare)
        self.heads.set_bare(self.view.bare)
        self.bars.setHidden(self.view.hides("gradient_bars"))
        self.measure.setHidden(self.view.guided or self.width() < theme.px(260))
        self.clear.setHidden(self.view.guided or self.width() < theme.px(310))

    def showEvent(self, event: QShowEvent) -> None:
        self.show_snapshot(self.player.snapshot)

    def show_snapshot(self, snapshot: "Snapshot | None") -> None:
        self.diagram.show_snapshot(snapshot)
        ensemble = snapshot.state.experiment.ensemble if snapshot else None
        if isinstance(ensemble, Mean):
            member = min(ensemble.member, ensemble.size)
            self.set_title(f"Network {member} of {ensemble.size}", f"{member} of {ensemble.size}")
        else:
            self.set_title("Network")

    def _describe(self) -> None:
        graph = self.diagram.scene.graph
        links = len(graph.links.parameter)
        apart = links != graph.parameter_count and not len(graph.norm_values.source)
        self.set_subtitle(
            counted(graph.parameter_count, "{count} parameter", "{count} parameters"),
            counted(links, *LINKS) if apart else "",
        )
        for button in (self.zoom_out, self.fit):
            button.setEnabled(self.diagram.places.viewpoint.zoom > 1)
        self._advise()

    def _advise(self) -> None:
        """The one thing that most needs explaining."""
        diagram, scene = self.diagram, self.diagram.scene
        dead = scene.flagged("dead")
        marks = {
            ("{count} unit dead (red)", "{count} units dead (red)"): dead,
            ("{count} unit saturated (grey dash)", "{count} units saturated (grey dash)"): scene.flagged(
                "saturated"
            )
            & ~dead,
        }
        present = [counted(int(units.sum()), *wordings) for wordings, units in marks.items() if units.any()]
        figures = diagram.figures
        if figures and not set(diagram.drawn.addresses) <= figures.boxes.keys():
            hint = ["Not all numbers fit", "zoom in, or click a unit"]
        elif figures and scene.measure == "weights":
            hint = ["Drag a number to change it", "boxes are biases"]
        elif diagram.selection.unit:
            hint = ["L starts a link", "+ adds a unit", "Delete removes"]
        elif scene.graph.is_bias.all():
            hint = ["Drag from unit to unit to link", "double-click adds a layer"]
        elif not scene.graph.reaches_output.all():
            hint = ["Faded units have no path to an output", "drag to link them"]
        elif any(scene.graph.grids[1:]):
            hint = ["Point at a unit to see its patch", "… sets a layer's maps"]
        elif present:
            hint = [*present, "point to see why"][:2]
        elif diagram.places.viewpoint.zoom > 1:
            hint = [name_keys("Drag with Alt or the middle button to pan"), "Home fits"]
        elif diagram.drawn.reduced:
            hint = [
                "Only the strongest links" if scene.snapshot else "Only some links",
                "click a unit for its own",
            ]
        else:
            hint = ["Double-click adds a unit", "drag joins two", "a stroke cuts"]
        self.hint.set_wordings(leading_parts(*hint))
