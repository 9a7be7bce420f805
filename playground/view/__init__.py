"""What is shown, as one immutable value. A picture depends on the work, the view and the window's size.

A view holds choices only. One that the work cannot honour, such as a row that is not there, is passed over
by its card, so any view goes with any experiment.
"""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field

from playground.analysis.making.painting import is_painted
from playground.data.dataset import Dataset
from playground.settings import Settings
from playground.view.code import CodeView
from playground.view.compare import Against, CompareView
from playground.view.flow import FlowView
from playground.view.influence import InfluenceView
from playground.view.inspect import BackpropagationView, ClassesView, HiddenView, UnitView, WeightsView
from playground.view.landscape import LandscapeView
from playground.view.painting import PaintingView
from playground.view.places import Coordinate
from playground.view.train import (
    BoundaryView,
    DiagramView,
    DigitsView,
    FormulaView,
    GradientsView,
    LossView,
    RowCard,
)

WorkspaceName = Literal["train", "inspect", "compare"]
Mode = Literal["free", "lesson", "present", "figure"]
Inspection = Literal[
    "backpropagation", "unit", "hidden", "regions", "signal", "weights", "landscape", "classes"
]
CardName = Literal[
    "data",
    "network",
    "boundary",
    "digits",
    "code",
    "painting",
    "flow",
    "loss",
    "gradients",
    "formula",
    "truth_table",
    RowCard,
    "compare",
    Inspection,
]
Instrument = Literal[
    "gradient_bars", "scores", "eigenvalues", "stages", "fits", "curves", "rings", "loss_figures",
    "histograms", "forward", "backward", "roc", "calibration", "class_errors", "uncertainty",
]  # fmt: skip

LONGEST_CALLOUT = 120
LONGEST_TARGET = 200
"""The most characters in a callout's words, and in its `at`."""
INSPECTIONS: tuple[Inspection, ...] = get_args(Inspection)
FITS: tuple[CardName, ...] = ("boundary", "digits", "painting", "code", "flow")
"""The cards that picture the fit. The data decide which one is shown, so each name means that one."""
ROW_CARDS: tuple[RowCard, ...] = get_args(RowCard)
PICTURES = (
    "window",
    "boundary",
    "painting",
    "surface",
    "influence",
    "components",
    "importance",
    "fooling",
    "code",
    "flow",
    "network",
    "loss",
    "gradients",
    "formula",
    "truth_table",
    *ROW_CARDS,
    *INSPECTIONS,
    "inspect",
    "compare",
)
"""What can be rendered: the window, a card, an overview of many inputs, or a workspace."""


def fit_card(dataset: Dataset) -> CardName:
    """The one of `FITS` that suits these data."""
    if is_painted(dataset):
        return "painting"
    if dataset.pairs:
        return "flow"
    if dataset.learn == "inputs":
        return "code"
    return "digits" if dataset.image else "boundary"


class Callout(Settings):
    """A few words, with an arrow to what they are about."""

    at: str = Field(max_length=LONGEST_TARGET)
    """What the arrow points at, written as in a lesson's words that point, such as "point:17"."""
    text: str = Field(default="", max_length=LONGEST_CALLOUT)


class View(Settings):
    mode: Mode = "free"
    workspace: WorkspaceName = "train"
    cards: tuple[CardName, ...] | None = None
    """The cards that a lesson's step has chosen. Empty, it has chosen all those of the workspace."""
    text_only: bool = False
    """Whether a lesson's step shows no card at all."""
    everything: bool = False
    """Brings back the cards and controls that a lesson or Present mode leaves out."""
    drawer: Literal["data", "settings", "pictures"] = "data"
    """The page of controls that `everything` shows in Present mode."""
    gallery: Literal["data", "making"] = "data"
    """The page of the data rail's gallery."""
    enlarged: CardName | None = None
    pointed: CardName | None = None
    """The card to watch, which is the largest."""
    callouts: tuple[Callout, ...] = ()
    shares: dict[str, tuple[Annotated[float, Field(gt=0, le=1e6)], ...]] = Field(default={})
    """The proportions that the parts of each split were dragged to, by the split's name."""
    inspection: Inspection = "backpropagation"
    against: Against = "step"
    """What the curves of the run are plotted against."""
    diagnosis: bool = False
    """Keeps the sentence on the run where it would be left out."""
    without: tuple[Instrument, ...] = ()
    """What a lesson has not yet taught, or has no use for."""

    probe: Annotated[tuple[Coordinate, ...], Field(min_length=1, max_length=2)] | None = None
    """The point whose way through the network is shown, by its plotted inputs in the data's units."""

    network: DiagramView = DiagramView()
    formula: FormulaView = FormulaView()
    boundary: BoundaryView = BoundaryView()
    influence: InfluenceView = InfluenceView()
    digits: DigitsView = DigitsView()
    code: CodeView = CodeView()
    painting: PaintingView = PaintingView()
    flow: FlowView = FlowView()
    loss: LossView = LossView()
    gradients: GradientsView = GradientsView()
    inspected_network: DiagramView = DiagramView()
    backpropagation: BackpropagationView = BackpropagationView()
    unit: UnitView = UnitView()
    hidden: HiddenView = HiddenView()
    weights: WeightsView = WeightsView()
    landscape: LandscapeView = LandscapeView()
    classes: ClassesView = ClassesView()
    compare: CompareView = CompareView()

    @property
    def guided(self) -> bool:
        """Whether a lesson has made the choices, so that the tabs and controls for them are left out."""
        return self.mode != "free" and self.cards is not None and not self.everything

    @property
    def staged(self) -> bool:
        """Whether the cards stand on a stage: without frames, all of them, and one of them large."""
        return self.guided or self.mode == "present"

    @property
    def bare(self) -> bool:
        """Whether the cards show their pictures alone, as they do to an audience and in print."""
        return self.staged and self.mode != "lesson" and not self.everything

    @property
    def invites_clicks(self) -> bool:
        """Whether the cards say what can be clicked. An audience and a reader of a figure cannot click."""
        return not (self.bare or self.mode == "figure")

    @property
    def has_caption(self) -> bool:
        """Whether the scores stand beside the pictures, with any words of a lesson, and not on a card."""
        return self.staged and self.mode != "figure" and not self.everything

    @property
    def has_drawer(self) -> bool:
        return self.mode == "present" and self.everything

    @property
    def staged_names(self) -> tuple[CardName, ...]:
        """The cards that Train or Inspect shows on the stage, apart from the data rail."""
        names = tuple(
            name for name in ((self.enlarged,) if self.enlarged else self.cards or ()) if name != "data"
        )
        if not names:
            if self.workspace == "inspect":
                return ("network", self.inspection)
            return ("network", "formula" if self.formula.shown else self.loss.rows or "loss", "boundary")
        inspected = [name for name in names if name in INSPECTIONS]
        if inspected and self.inspection not in inspected and self.workspace == "inspect":
            return tuple(self.inspection if name == inspected[0] else name for name in names)
        return names

    @property
    def shows_formula(self) -> bool:
        if self.staged:
            return "formula" in self.staged_names and self.workspace != "compare" and not self.text_only
        return self.workspace == "train" and (self.formula.shown or self.enlarged == "formula")

    @property
    def row_cards(self) -> tuple[RowCard, ...]:
        """The cards in view that have a dot for each row."""
        if self.staged:
            is_shown = self.workspace != "compare" and not self.text_only
            return tuple(name for name in ROW_CARDS if is_shown and name in self.staged_names)
        chosen = self.enlarged if self.enlarged in ROW_CARDS else self.loss.rows
        return tuple(name for name in ROW_CARDS if self.workspace == "train" and name == chosen)

    def with_formula(self, shown: bool) -> Self:
        """This view with or without the Formula card, also among the cards a step or lecturer has chosen."""
        view = self.edit_all({"formula.shown": shown, "enlarged": None})
        if self.staged and self.cards and self.workspace != "compare":
            others = [name for name in self.cards if name != "formula"]
            return view.edit("cards", others + ["formula"] * shown)
        return view.in_workspace("train") if shown and not view.shows_formula else view

    @property
    def shows_influence(self) -> bool:
        is_flat = self.boundary.overview == "slice" and not self.boundary.pose.raised
        return self.influence.shown and is_flat and self.workspace == "train"

    def with_influence(self, shown: bool) -> Self:
        """This view with or without the rows' influence.

        That is drawn on the flat boundary, which comes into view.
        """
        view = self.edit("influence", InfluenceView(shown=shown))
        if not shown:
            return view
        if self.workspace != "train" or self.text_only or "boundary" not in self.staged_names:
            view = view.in_workspace("train")
        return view.edit_all({"boundary.overview": "slice", "boundary.pose.raised": False})

    def hides(self, instrument: Instrument) -> bool:
        return instrument in self.without and self.mode != "free" and not self.everything

    @property
    def shows_rings(self) -> bool:
        return self.boundary.rings and not self.hides("rings")

    @property
    def shows_diagnosis(self) -> bool:
        if self.mode == "figure":  # It speaks of buttons that a picture does not have.
            return False
        return self.diagnosis or not self.staged

    def in_workspace(self, name: WorkspaceName) -> Self:
        """This view in another workspace, with all the cards of that workspace."""
        cards = None if self.mode == "free" or self.cards is None else ()
        return self.edit_all({"workspace": name, "cards": cards, "text_only": False, "enlarged": None})

    def as_figure(self) -> Self:
        """A step's view for print. The data rail is left out, being all controls."""
        cards = [name for name in self.cards or () if name != "data"]
        return self.edit_all({"mode": "figure", "cards": cards, "boundary.drawing": False})

    def fitted(self) -> Self:
        """This view with the boundary, the landscape and the diagrams zoomed to fit."""
        changes: dict[str, object] = {"boundary.zoom": 1, "boundary.pan": (0, 0)}
        changes |= {"landscape.reach": 1, "landscape.pan": (0, 0)}
        for diagram in ("network", "inspected_network"):
            changes |= {f"{diagram}.zoom": 1, f"{diagram}.scroll": (0, 0)}
        return self.edit_all(changes)

    def kept(self) -> Self:
        """What is saved with work: all but what belongs to a lesson or a presentation."""
        passing: dict[str, object] = {"mode": "free", "cards": None, "everything": False, "pointed": None}
        passing |= {"text_only": False, "callouts": (), "diagnosis": False, "without": (), "drawer": "data"}
        return self.edit_all(
            passing | {"landscape.frame": None, "landscape.names": (), "unit.activations": ()}
        )
