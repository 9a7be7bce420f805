"""One observation's way forward and back through the network."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from playground.analysis.inspection.notation import NOTATIONS, NotationName
from playground.analysis.inspection.walkthrough import LinkCheck, Walkthrough, WorkedStage
from playground.analysis.snapshot import Snapshot
from playground.gui.cards.card import Rows
from playground.gui.cards.inspect.card import InspectCard
from playground.gui.cards.inspect.subjects import InspectedNetworkCard
from playground.gui.controls import (
    Choice,
    ElidingLabel,
    Label,
    Option,
    Pill,
    column,
    restyle,
    row,
    scrolling,
    set_tooltip,
    short_number,
)
from playground.gui.formula import FormulaLabel
from playground.gui.measuring import text_size
from playground.gui.placer import Wordings
from playground.gui.plots.plane import value_text
from playground.gui.session.framer import inspected_row
from playground.gui.session.session import Session
from playground.network.halting import Halt
from playground.rounding import notations

_FORMULA, _LARGE_FORMULA = 17, 23
_MOST_LARGE_LINES = 3
"""An audience gets a stage of so few lines in larger type."""
_MOST_LIT = 3000


class Worked(NamedTuple):
    walk: Walkthrough
    number: int
    stage: WorkedStage
    check: LinkCheck | None


def _work(
    snapshot: Snapshot,
    notation: NotationName,
    row: int,
    index: int,
    focus: int | None,
    parameter: int | None,
    halt: Halt,
) -> Worked:
    walk = Walkthrough(snapshot.setup, snapshot.parameters, row, notation)
    index = min(index, len(walk) - 1)
    return Worked(walk, index, walk.stage(index, focus), None if parameter is None else walk.check(parameter))


class BackpropagationCard(InspectCard):
    rest, scrolls = 200, False
    keeps_tools = True

    def __init__(self, session: Session, network: InspectedNetworkCard) -> None:
        super().__init__(session, network)
        self.worked: Worked | None = None
        self.back, self.next = (
            Pill("Back", "The stage before"),
            Pill("Next", "The next stage", kind="primary"),
        )
        self.apply = Pill("Apply this update", "Give the network these weights. It can be undone.")
        self.another = Pill("Another point", "Go on to the next training row.")
        self.header.addWidget(self.back)
        self.header.addWidget(self.next)
        self.observation, self.formula = ElidingLabel("", "caption", "muted"), FormulaLabel(_FORMULA)
        self.meaning, self.lines = Label(role="caption", tone="muted", wrap=True), Label(wrap=True)
        self.lines.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.link_name, self.check = ElidingLabel("", "small_strong"), Label(role="caption", wrap=True)

        content, well, top = QWidget(), QFrame(), row()
        layout = column(content, 8)
        for widget in (self.formula, self.meaning, self.apply, self.lines):
            layout.addWidget(widget)
        layout.addStretch()
        scroller = scrolling(content)
        scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroller.setAccessibleName("The worked numbers")
        well.setProperty("surface", "well")
        layout = column(well, 2, (12, 8, 12, 8))
        layout.addWidget(self.link_name)
        layout.addWidget(self.check)
        top.addWidget(self.observation, 1)
        self.notation = Choice("Notation", [Option(name, each.label) for name, each in NOTATIONS.items()])
        set_tooltip(
            self.notation, "The letters of The Elements of Statistical Learning, or those of deep learning."
        )
        self.bind(self.notation, "backpropagation.notation")
        top.addWidget(self.notation)
        top.addWidget(self.another)
        self.body.addLayout(top)
        self.body.addWidget(scroller, 1)
        self.body.addWidget(well)

        self.back.clicked.connect(lambda: self.go_to(self._stage - 1))
        self.next.clicked.connect(lambda: self.go_to(self._stage + 1))
        self.apply.clicked.connect(self._apply)
        self.another.clicked.connect(self._next_row)

    @property
    def _stage(self) -> int:
        return min(self.view.backpropagation.stage, len(self.worked.walk) - 1 if self.worked else 0)

    def least_rows(self) -> Rows:
        return [
            [self.back, self.next],
            [text_size("Row 888", "caption"), self.notation, self.another],
            [text_size("δ = (−0.888 × 0.888) × 0.888 = −0.888" + "\n" * 6, "body")],
            [self.link_name.least_size() + self.check.least_size()],
        ]

    def follow(self) -> None:
        for button in (self.back, self.next):
            button.setHidden(self.view.hides("stages"))
        self.another.setHidden(self.view.guided)
        self.notation.setHidden(self.view.guided)
        super().follow()

    def go_to(self, stage: int) -> None:
        """The run pauses, so that the numbers of one stage are those of the next."""
        if self.player.playing:
            self.player.pause()
        self.session.view.edit("backpropagation.stage", max(0, stage))

    def job(self, snapshot: Snapshot) -> Callable[[Halt], Worked]:
        row, selection = inspected_row(snapshot.problem.dataset, self.view), self.diagram.selection
        focus = self.diagram.scene.graph.number(selection.unit) if selection.unit else None
        parameter = snapshot.graph.parameter_of(selection.link) if selection.link else None
        return partial(
            _work,
            snapshot,
            self.view.backpropagation.notation,
            row,
            self.view.backpropagation.stage,
            focus,
            parameter,
        )

    def draw(self, result: Worked) -> None:
        self.worked, (walk, index, stage, check) = result, result
        scene, dataset, graph = self.diagram.scene, walk.setup.problem.dataset, walk.graph
        self.set_title(stage.title, f"Stage {index + 1}")
        self.set_subtitle(f"{index + 1} of {len(walk)}")
        target = dataset.targets[walk.row]
        truth = f"class {dataset.classes[target]}" if dataset.classes else f"target {short_number(target[0])}"
        place = ", ".join(value_text(dataset, *cell) for cell in enumerate(dataset.points[walk.row, :4]))
        name = f"Row {walk.row + 1}"
        brief = (f"{name}, {truth}", name)
        self.observation.set_wordings(brief if dataset.image else (f"{name} at ({place}), {truth}", *brief))
        self.formula.set_lines(*stage.formulas)
        self.meaning.setText(stage.meaning)
        self.lines.setText(("\n" if stage.layer is None else "\n\n").join(stage.lines))
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index < len(walk) - 1)
        self.apply.setVisible(index == len(walk) - 1)
        link = self.diagram.selection.link
        self.link_name.setText(scene.link_name(link) if link and check else "Check a gradient")
        hint = "Click a link in the diagram to see its gradient as delta × input, beside a finite difference."
        self.check.setText("\n".join(check.lines) if check else hint)
        if well := self.check.parentWidget():
            well.setVisible(bool(check) or self.view.invites_clicks)
        is_large = self.view.bare and len(stage.lines) <= _MOST_LARGE_LINES
        restyle(self.lines, "large", is_large)
        self.formula.set_size(_LARGE_FORMULA if is_large else _FORMULA)
        if graph.sizes == scene.graph.sizes and self.isVisible():
            used = graph.links.take(stage.links[:_MOST_LIT])
            links = graph.addresses(used.take(np.flatnonzero(used.source >= 0)))
            units = (
                []
                if stage.layer is None
                else [(stage.layer, place) for place in range(graph.sizes[stage.layer])]
            )
            self.diagram.light(units if len(units) <= 32 else [], map(tuple, links.tolist()))
            self.diagram.write({scene.graph.unit(unit): _brief(value) for unit, value in stage.known.items()})

    def _next_row(self) -> None:
        dataset = self.document.dataset
        place = np.searchsorted(dataset.train, inspected_row(dataset, self.view), side="right")
        self.session.view.edit("backpropagation.row", int(dataset.train[place % len(dataset.train)]))

    def _apply(self) -> None:
        if self.worked:
            self.player.document.set_parameters(
                "Update by hand", self.worked.walk.graph, self.worked.walk.updated, is_step=True
            )
            self.go_to(0)


def _brief(value: float) -> Wordings:
    return (
        f"{value:.2f}".replace("-", "−")
        if 0.01 <= abs(value) < 10
        else notations(value, 1 if abs(value) < 1 else 2)
    )
