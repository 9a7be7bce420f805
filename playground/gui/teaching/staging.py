"""Sets the cards as a lesson's step wants them, and reads back how they are set."""

from typing import Any, get_args

from playground.gui.cards.curves import LossCard
from playground.gui.cards.diagram import Selection
from playground.gui.workspaces.compare import CompareWorkspace
from playground.gui.workspaces.inspect import InspectWorkspace
from playground.gui.workspaces.stage import Stage
from playground.gui.workspaces.train import TrainWorkspace
from playground.lessons.lesson import INSPECT_VIEWS, CardName, LessonStep, View
from playground.settings import InputError


def set_stage(stage: Stage, step: LessonStep) -> None:
    stage.switch(step.workspace)
    workspace, view = stage.workspace(step.workspace), step.view
    if isinstance(workspace, TrainWorkspace):
        _set_train(workspace, view)
    elif isinstance(workspace, InspectWorkspace):
        workspace.show_view(next(name for name in step.show if name in INSPECT_VIEWS))
        _set_inspect(workspace, view)
    elif isinstance(workspace, CompareWorkspace) and step.study:
        workspace.show_study(step.study)
    show_cards(stage, step)
    stage.point_at(next((card for card in stage.cards() if card.name == step.point), None))


def show_cards(stage: Stage, step: LessonStep) -> None:
    names = ("compare",) if step.study else step.show
    stage.show_only([card for card in stage.cards() if card.name in names])


def _set_loss(card: LossCard, view: View) -> None:
    card.subject.set_value(view.curve)
    card.log_scale.setChecked(view.log_scale)
    card.axis.choose(view.against)


def _set_train(workspace: TrainWorkspace, view: View) -> None:
    for name, switch in workspace.boundary.switches.items():
        switch.setChecked(name in view.switches)
    workspace.boundary.set_shading(view.shading)
    workspace.network.measure.buttons[view.links].click()
    workspace.network.diagram.select(Selection())
    workspace.network.diagram.fit()
    workspace.gradients.plot_reading(view.reading)
    _set_loss(workspace.loss, view)
    if workspace.digits:
        workspace.digits.show_page(view.page)


def _set_inspect(workspace: InspectWorkspace, view: View) -> None:
    scene, selection = workspace.diagram.scene, Selection()
    if view.link and scene.graph.parameter_of(view.link) is not None:
        selection = Selection.of_link(view.link)
    elif view.unit and scene.has(view.unit):
        selection = Selection.of_unit(view.unit)
    workspace.diagram.select(selection)
    workspace.backpropagation.index = view.stage
    workspace.backpropagation.choose(view.row)
    workspace.unit.switch.setChecked(False)
    workspace.hidden.show_layer(view.layer)
    workspace.landscape.show_pair(view.pair, view.reach)
    _set_loss(workspace.loss, view)


def read_stage(stage: Stage) -> dict[str, Any]:
    """The `show` and `view` of a step that looks as the window does."""
    workspace, view = stage.workspace(stage.name), {}
    if isinstance(workspace, CompareWorkspace):
        if workspace.study is None:
            raise InputError("Pinned runs cannot be a step. Use a race, or add each run as its own step.")
        return {"study": workspace.study}
    show = [card.name for card in stage.cards() if card.isVisible() and card.name in get_args(CardName)[1:]]
    if isinstance(workspace, TrainWorkspace | InspectWorkspace):
        loss = workspace.loss
        view = {
            "curve": loss.subject.value(),
            "against": loss.axis.key,
            "log_scale": loss.log_scale.isChecked(),
        }
    if isinstance(workspace, TrainWorkspace):
        view |= {
            "shading": workspace.boundary.shadings.value(),
            "switches": [name for name, switch in workspace.boundary.switches.items() if switch.isChecked()],
            "links": workspace.network.measure.value(),
            "reading": workspace.gradients.subject.value(),
            "page": workspace.digits.tabs.value() if workspace.digits else "mistakes",
        }
    elif isinstance(workspace, InspectWorkspace):
        by_pair, selection = workspace.landscape.mode.value() == "pair", workspace.diagram.selection
        show = list(dict.fromkeys([*show, workspace.tabs.value()]))
        view |= {
            "unit": selection.unit,
            "link": selection.link,
            "row": workspace.backpropagation.row,
            "stage": workspace.backpropagation.index,
            "layer": workspace.hidden.layer.value(),
            "pair": [choice.value() for choice in workspace.landscape.pair] if by_pair else None,
        }
    return {"show": show, "view": view}
