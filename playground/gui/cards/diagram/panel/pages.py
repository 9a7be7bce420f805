"""What the panel holds for a layer, a unit, a link, or several things at once."""

import re
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from playground.gui.cards.diagram.editing import commands
from playground.gui.cards.diagram.editing.scrubbing import LARGEST_WEIGHT, WeightBox
from playground.gui.cards.diagram.panel.all_layers import WIDTHS, AllLayers
from playground.gui.cards.diagram.scene import LINKS, UNITS, Scene, Selection, counted
from playground.gui.controls import (
    FlowLayout,
    Label,
    NumberBox,
    NumberSlider,
    Pill,
    column,
    read_number,
    row,
    set_tooltip,
    short_number,
)
from playground.gui.forms import Field, Form
from playground.gui.measuring import width_of
from playground.gui.theme import theme
from playground.network.activations import ACTIVATIONS
from playground.network.description import Hidden, Link, Unit
from playground.network.graph import BIAS, Links

PENALTIES = ("weight_penalty", "bias_penalty", "activity_penalty")
ROWS_AT_ONCE = 24
"""A unit may have a thousand weights. Their boxes are made as they are asked for."""
_SHORT_NAME = 96
"""Pixels. A longer name stands above its box."""


class SelectionPage(QWidget):
    """Made for one selection in one wiring of the network."""

    def __init__(self, scene: Scene, title: str) -> None:
        super().__init__()
        self.scene, self.document, self.selection, self.title = scene, scene.document, scene.selection, title
        self.rows = column(self, 5)
        self.boxes: dict[Link, NumberBox] = {}
        self._parameters: dict[Link, int] = {}
        self._frozen: QCheckBox | None = None

    def refresh(self) -> None:
        """Show the scene's latest numbers."""
        snapshot = self.scene.snapshot
        for link, box in self.boxes.items():
            box.show_text(short_number(snapshot.parameters[self._parameters[link]]) if snapshot else "–")
        if self._frozen:
            self._frozen.setChecked(self.selection.links <= set(self.scene.graph.network.frozen))

    def _line(self, caption: str, value: QWidget) -> QWidget:
        line = QWidget()
        beside = width_of(caption, "caption") <= theme.px(_SHORT_NAME)
        layout = row(line) if beside else column(line, 0)
        breakable = re.sub(r"\S{18}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", caption)
        layout.addWidget(Label(breakable, "caption", "muted", wrap=not beside), 1)
        layout.addWidget(value, 0, Qt.AlignmentFlag.AlignRight)
        return line

    def _weight_line(self, caption: str, link: Link) -> QWidget:
        box = self.boxes[link] = WeightBox(caption, self.scene, link)
        self._parameters[link] = int(self.scene.graph.find(np.array([link]))[0])
        box.typed.connect(partial(self._type, link))
        return self._line(caption, box)

    def _type(self, link: Link, text: str) -> None:
        value, kind = read_number(text), "bias" if link[0] == BIAS else "weight"
        if value is None or abs(value) > LARGEST_WEIGHT:
            self.document.refuse(
                f"A {kind} must be a number within ±{LARGEST_WEIGHT:,.0f}, not {text[:30]!r}."
            )
        else:
            self.document.set_weights(f"Type a {kind}", {link: value})

    def _add_freezing(self) -> None:
        self._frozen = QCheckBox("Frozen")
        set_tooltip(self._frozen, "Training leaves a frozen link's weight as it is.")
        self._frozen.clicked.connect(self._freeze)
        self.rows.addWidget(self._frozen)

    def _freeze(self, frozen: bool) -> None:
        commands.freeze(self.document, self.selection.links, frozen)
        self.refresh()

    def _add_deletion(self, text: str) -> None:
        button = Pill(text, "The Delete key does the same.")
        button.clicked.connect(self._delete)
        self.rows.addWidget(button)

    def _delete(self) -> None:
        commands.delete(self.document, self.selection)


class _Switch(QWidget):
    """Turns a layer's setting on, with the first allowed of some values, and then shows its control."""

    def __init__(self, scene: Scene, layer: int, key: str, values: list[Any]) -> None:
        super().__init__()
        self._document, self._path, self._values = scene.document, f"network.hidden.{layer - 1}.{key}", values
        self._field = Hidden.model_fields[key]
        self.box, self._detail = QCheckBox(str(self._field.title)), Field(self._document, self._path)
        if isinstance(self._detail.control, NumberSlider):
            self._detail.control.caption.set_wordings(("From so many layers back", "Layers back"))
        else:
            self._detail.caption.hide()
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(self._tick)
        self._judged: object = None
        layout = column(self, 3)
        layout.addWidget(self.box)
        layout.addWidget(self._detail)

    def refresh(self) -> None:
        experiment = self._document.experiment
        on = experiment.get(self._path) != self._field.default
        self.box.setChecked(on)
        if experiment is not self._judged:
            self._judged = experiment
            reason = None if on else self._document.objection(self._path, self._allowed())
            self.box.setEnabled(reason is None)
            set_tooltip(self.box, reason or self._field.description or "")
            self._detail.setVisible(on)

    def _allowed(self) -> Any:
        allowed = (value for value in self._values if not self._document.objection(self._path, value))
        return next(allowed, self._values[0])

    def _tick(self, on: bool) -> None:
        self._document.edit(self._path, self._allowed() if on else self._field.default)
        self.refresh()


class AllLayersPage(SelectionPage):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "All hidden layers")
        self.controls = AllLayers(scene)
        self.rows.addWidget(self.controls)

    def refresh(self) -> None:
        self.controls.refresh()


class LayerPage(SelectionPage):
    def __init__(self, scene: Scene, layer: int) -> None:
        super().__init__(scene, scene.layer_name(layer))
        self._layer = layer
        self._units: NumberSlider | None = None
        self._leak: Field | None = None
        self.switches: dict[str, _Switch] = {}
        if layer == 0:
            self.rows.addWidget(Field(self.document, "network.input_dropout"))
            return
        hidden = layer < scene.last
        self._path = f"network.hidden.{layer - 1}" if hidden else "network.output"
        if hidden and scene.graph.grids[layer - 1]:
            self.rows.addWidget(Form(self.document, self._path, only=("patch",)))
        if hidden and not scene.graph.patch(layer):
            # Not a Field: changing the number of units also changes the lists of links.
            self._units = NumberSlider("Units", WIDTHS)
            self._units.edited.connect(self._resize)
            self._units.pressed.connect(self.document.begin_gesture)
            self._units.released.connect(self.document.end_gesture)
            self._units.misread.connect(self.document.refuse)
            self.rows.addWidget(self._units)
        form = Form(self.document, self._path, only=("activation", "function", "leak", "dropout", "frozen"))
        self._leak = form.field("leak") if hidden else None
        self.rows.addWidget(form)
        if hidden:
            sizes = scene.graph.sizes
            nearest = [back for back in range(1, layer + 1) if sizes[layer - back] == sizes[layer]][:1]
            for key, values in (("norm", ["layer", "batch"]), ("residual", [1, *nearest])):
                self.switches[key] = _Switch(scene, layer, key, values)
                self.rows.addWidget(self.switches[key])
            self.apply = Pill(
                "Apply to all layers", "Give every hidden layer these settings, but for the units."
            )
            self.apply.clicked.connect(partial(commands.apply_to_all, self.document, layer))
            self.rows.addWidget(self.apply)
        self._penalties: Form | None = None
        self._unfold = Pill(
            "Penalties", "Penalties on this layer's weights, biases and activity.", checkable=True
        )
        self._unfold.toggled.connect(self._show_penalties)
        buttons = FlowLayout()
        buttons.addWidget(self._unfold)
        if hidden:
            remove = Pill("Remove layer")
            remove.clicked.connect(self._delete)
            buttons.addWidget(remove)
        self.rows.addSpacing(4)
        self.rows.addLayout(buttons)
        self._unfold.setChecked(any(getattr(scene.graph.network.layers[layer - 1], key) for key in PENALTIES))

    def refresh(self) -> None:
        for switch in self.switches.values():
            switch.refresh()
        if self._units:
            self._units.set_value(self.scene.graph.sizes[self._layer])
        if self._leak:
            self._leak.setVisible(
                bool(ACTIVATIONS[self.scene.graph.network.hidden[self._layer - 1].activation].leak)
            )

    def _resize(self, count: int) -> None:
        commands.set_units(self.document, self._layer, count)
        if self.scene.selection == self.selection:
            self.refresh()

    def _show_penalties(self, shown: bool) -> None:
        if self._penalties is None:
            self._penalties = Form(self.document, self._path, only=PENALTIES)
            self.rows.addWidget(self._penalties)
        self._penalties.setVisible(shown)


class UnitPage(SelectionPage):
    def __init__(self, scene: Scene, unit: Unit) -> None:
        super().__init__(scene, scene.unit_name(unit))
        self._unit, graph = unit, scene.graph
        self.notes = Label("", "small", "warning", wrap=True)
        self.rows.addWidget(self.notes)
        # An input has no weights of its own, so it shows those that leave it.
        source, target, _ = graph.links
        own = np.flatnonzero(((target if unit[0] else source) == scene.graph.number(unit)) & (source >= 0))
        addresses = graph.addresses(Links(*(each[own] for each in graph.links)))
        self._waiting: list[Link] = [(a, i, b, j) for a, i, b, j in addresses.tolist()]
        if unit[0]:
            self.rows.addWidget(self._weight_line("Bias", (BIAS, 0, *unit)))
        heading = ("Weights from" if unit[0] else "Weights to") if self._waiting else "No links yet"
        self.rows.addWidget(Label(heading, "small_strong"))
        self._weights = column(spacing=3)
        self.rows.addLayout(self._weights)
        self._more = Pill("", kind="quiet")
        self._more.clicked.connect(self._show_more)
        self.rows.addWidget(self._more)
        if 0 < unit[0] < scene.last and not graph.patch(unit[0]):
            self._add_deletion("Remove unit")
        self._add_weights()

    def refresh(self) -> None:
        super().refresh()
        self.notes.setText("\n".join(self.scene.notes(self._unit)))
        self.notes.setVisible(bool(self.notes.text()))

    def _show_more(self) -> None:
        """The button may go, and Qt would hand its focus to the one that removes the unit."""
        first = self._waiting[0]
        focused = self._more.hasFocus()
        self._add_weights()
        if focused:
            self.boxes[first].setFocus(Qt.FocusReason.TabFocusReason)

    def _add_weights(self) -> None:
        links, self._waiting = self._waiting[:ROWS_AT_ONCE], self._waiting[ROWS_AT_ONCE:]
        for link in links:
            other = link[:2] if self._unit[0] else link[2:]
            self._weights.addWidget(self._weight_line(self.scene.unit_name(other), link))
        self._more.setText(f"{len(self._waiting):,} more…")
        self._more.setVisible(bool(self._waiting))
        self.refresh()


class LinkPage(SelectionPage):
    def __init__(self, scene: Scene, link: Link) -> None:
        super().__init__(scene, "Skip connection" if link[2] > link[0] + 1 else "Link")
        self._link = link
        self.gradient = Label("", "caption")
        self.gradient.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.gradient.setIndent(6)
        self.rows.addWidget(Label(scene.link_name(link), "small", "muted", wrap=True))
        self.rows.addWidget(self._weight_line("Weight", link))
        self.rows.addWidget(self._line("Gradient", self.gradient))
        if not scene.graph.patch(link[2]):
            self._add_freezing()
            self._add_deletion("Cut")

    def refresh(self) -> None:
        super().refresh()
        snapshot = self.scene.snapshot
        self.gradient.setText(
            short_number(snapshot.gradient[self._parameters[self._link]]) if snapshot else "–"
        )


class GroupPage(SelectionPage):
    def __init__(self, scene: Scene, selection: Selection) -> None:
        parts = ((len(selection.units), *UNITS), (len(selection.links), *LINKS))
        super().__init__(scene, " and ".join(counted(*part) for part in parts if part[0]))
        if selection.links:
            self._add_freezing()
        if removable := commands.hidden_part(self.document, selection):
            self._add_deletion(commands.deletion_name(removable))
        else:
            self.rows.addWidget(Label("Inputs and outputs come from the data.", "small", "muted", wrap=True))


def page_for(scene: Scene) -> SelectionPage:
    selection = scene.selection
    if selection.all_layers:
        return AllLayersPage(scene)
    if selection.layer is not None:
        return LayerPage(scene, selection.layer)
    if selection.unit:
        return UnitPage(scene, selection.unit)
    return LinkPage(scene, selection.link) if selection.link else GroupPage(scene, selection)
