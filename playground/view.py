"""What is shown, as one immutable value. A picture depends on the work, the view and the window's size.

A view holds choices only. One that the work cannot honour, such as a row that is not there, is passed over
by its card, so any view goes with any experiment.
"""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, NonNegativeInt

from playground.experiment import Experiment
from playground.methods.readings import reading_key
from playground.network.activations import ActivationName
from playground.network.description import Link
from playground.settings import Settings
from playground.studies.averaging import Averaging
from playground.studies.baselines import Baselines
from playground.studies.bayesian import Bayesian
from playground.studies.cross_validation import CrossValidation
from playground.studies.race import Race
from playground.studies.samples import Samples
from playground.studies.wall import Wall

WorkspaceName = Literal["train", "inspect", "compare"]
Mode = Literal["free", "lesson", "present", "figure"]
RowCard = Literal["row_losses", "predicted"]
Inspection = Literal[
    "backpropagation", "unit", "hidden", "regions", "signal", "weights", "landscape", "classes"
]
CardName = Literal[
    "data",
    "network",
    "boundary",
    "digits",
    "loss",
    "gradients",
    "formula",
    "truth_table",
    RowCard,
    "compare",
    Inspection,
]
ComparePage = Literal[
    "pins", "race", "wall", "averaging", "cross_validation", "samples", "bayesian", "baselines"
]
Shading = Literal["probability", "class", "uncertainty"]
Against = Literal["step", "evaluations", "seconds"]
Instrument = Literal[
    "gradient_bars", "scores", "eigenvalues", "stages", "fits", "curves", "rings", "loss_figures"
]

LONGEST_CALLOUT = 120
LONGEST_TARGET = 200
"""Of a callout's words, and of its `at`, in characters."""
INSPECTIONS: tuple[Inspection, ...] = get_args(Inspection)
ROW_CARDS: tuple[RowCard, ...] = get_args(RowCard)
PICTURES = (
    "window",
    "boundary",
    "components",
    "importance",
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
LEAST_ZOOM, MOST_ZOOM, FURTHEST_PAN = 1 / 64, 4096, 100

_Pair = tuple[NonNegativeInt, NonNegativeInt]
_Share = Annotated[float, Field(ge=0, le=1)]
_Pan = Annotated[float, Field(ge=-FURTHEST_PAN, le=FURTHEST_PAN)]
_Coordinate = Annotated[float, Field(ge=-1e60, le=1e60)]


class Callout(Settings):
    """A few words, with an arrow to what they are about."""

    at: str = Field(max_length=LONGEST_TARGET)
    """What the arrow points at, written as in a lesson's words that point, such as "point:17"."""
    text: str = Field(default="", max_length=LONGEST_CALLOUT)


class DiagramView(Settings):
    measure: Literal["weights", "gradients"] = "weights"
    """What the links show."""
    numbers: bool = False
    """Whether they also show it in figures."""
    prune: float | None = Field(default=None, ge=0, le=1e30)
    """Links whose weights are smaller than this are faded, and the fit is pictured without them."""
    zoom: float = Field(default=1, ge=1, le=1e6)
    scroll: tuple[_Coordinate, _Coordinate] = (0, 0)
    """In pixels."""
    units: tuple[_Pair, ...] = ()
    links: tuple[Link, ...] = ()
    layer: NonNegativeInt | None = None
    all_layers: bool = False
    """What is selected: units and links, or else a layer, or else all layers."""


class BoundaryView(Settings):
    overview: Literal["slice", "components", "importance"] = "slice"
    """How more than two inputs are shown."""
    shading: Shading = "probability"
    held_out: bool = True
    law: bool = False
    rings: bool = True
    """Whether misclassified points are ringed."""
    confusion: bool = False
    population: bool = True
    marks: Literal["none", "losses", "residuals"] = "none"
    """What each point shows of its own row."""
    margin: bool = True
    """Whether the hinge loss has its margin and its support points drawn."""
    distribution: Literal["band", "density"] | None = None
    """Of the normal loss over one input. Without it, the band of one component or the density of several."""
    deviation: bool = False
    """Whether the normal loss over two inputs is shaded by its standard deviation, and not by its mean."""
    target: NonNegativeInt = 0
    """Which of a regression's targets is plotted."""
    axes: _Pair | None = None
    """The inputs across and up. Without it, the first two."""
    held: tuple[tuple[NonNegativeInt, _Coordinate], ...] = ()
    """Inputs that are not plotted, each with its value. The others are held at their usual values."""
    zoom: float = Field(default=1, ge=LEAST_ZOOM, le=MOST_ZOOM)
    pan: tuple[_Pan, _Pan] = (0, 0)
    """From the middle of the data, in multiples of their width and height."""
    drawing: bool = False
    tool: Literal["brush", "spray", "erase", "move"] = "brush"


class FormulaView(Settings):
    shown: bool = False
    """Whether the Train workspace has the Formula card."""


class LossView(Settings):
    curve: Literal["loss", "error", "objective"] = "loss"
    log_scale: bool = True
    rows: RowCard | None = None
    """The card that stands beside the curves in place of the gradient sizes."""


class GradientsView(Settings):
    reading: Annotated[str, AfterValidator(reading_key)] | None = None
    """Plotted in place of the gradient sizes, whenever the method has it."""
    log_scale: bool = True


class DigitsView(Settings):
    page: Literal["mistakes", "confusion", "weights", "pad"] = "mistakes"
    row: NonNegativeInt | None = None
    """The image whose way through the network is shown."""
    strokes: tuple[tuple[tuple[_Share, _Share], ...], ...] = ()
    """What is written on the pad, in shares of its side."""


class BackpropagationView(Settings):
    row: NonNegativeInt | None = None
    """Without it, the middle training row."""
    stage: NonNegativeInt = 0
    notation: Literal["esl", "matrix"] = "esl"


class UnitView(Settings):
    unit: _Pair = (1, 0)
    switched_off: bool = False
    activations: tuple[ActivationName, ...] = Field(default=(), max_length=6)
    """Their graphs take the unit's place."""


class HiddenView(Settings):
    layer: NonNegativeInt | None = None
    """Without it, the last hidden layer."""
    across: NonNegativeInt | Literal["components"] | None = None
    """A unit. Without it, the directions that the output layer reads if it can, or else the components."""
    up: NonNegativeInt = 1
    onward: float = Field(default=0, ge=0, lt=1)
    """How far the picture has moved toward that of the next layer."""


class WeightsView(Settings):
    along: Literal["run", "l1", "l2"] = "run"
    """What the paths follow: the run, or the strength of a penalty."""


class LandscapeView(Settings):
    plane: Literal["path", "pair", "line"] = "path"
    """A line is along the first of the pair."""
    pair: _Pair = (0, 1)
    reach: float = Field(default=1, ge=1 / 16, le=64)
    """How many times further than the path the landscape extends."""
    frame: tuple[_Coordinate, _Coordinate, Annotated[float, Field(ge=1e-6, le=1e6)]] | None = None
    """The middle and half the side of a square that takes the path's place, so that runs share their axes."""


class ClassesView(Settings):
    positive: NonNegativeInt | None = None
    """The class that is set against the rest. Without it, the last."""


class CompareView(Settings):
    """A study that is None takes the settings that suit the experiment."""

    page: ComparePage | None = None
    """Without it, the page that suits the experiment."""
    race: Race | None = None
    wall: Wall | None = None
    averaging: Averaging | None = None
    cross_validation: CrossValidation | None = None
    samples: Samples | None = None
    bayesian: Bayesian | None = None
    baselines: Baselines | None = None
    curve: Literal[
        "loss.held_out", "loss.train", "loss.test", "loss.validation", "error.train", "error.test"
    ] = "loss.held_out"
    against: Against = "step"
    """For the pinned runs. A race has its own."""
    members: bool = True
    """Whether an ensemble's members are drawn as lines."""
    by_loss: bool = True
    """Whether the wall is sorted."""
    sampled: NonNegativeInt | None = None
    """The place of the value whose fits to fresh samples are shown. Without it, the best."""
    baseline: str | None = None
    """The model whose fit is shown."""

    def curve_among(self, histories: list[set[str]]) -> str:
        """The curve to plot for runs with these curves. Held out is validation, or test, or else training."""
        if self.curve != "loss.held_out":
            return self.curve
        shared = (key for key in ("loss.validation", "loss.test") if all(key in each for each in histories))
        return next(shared, "loss.train") if histories else self.curve

    def page_for(self, experiment: Experiment) -> ComparePage:
        sampled, averaged = experiment.method.name == "hmc", experiment.ensemble.several
        return self.page or ("bayesian" if sampled else "averaging" if averaged else "race")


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
    enlarged: CardName | None = None
    pointed: CardName | None = None
    """The card to watch, which is the largest."""
    callouts: tuple[Callout, ...] = ()
    shares: dict[str, tuple[Annotated[float, Field(gt=0, le=1e6)], ...]] = Field(default={})
    """By the name of a split, the proportions that its parts were dragged to."""
    inspection: Inspection = "backpropagation"
    against: Against = "step"
    """What the curves of the run are plotted against."""
    diagnosis: bool = False
    """Keeps the sentence on the run where it would be left out."""
    without: tuple[Instrument, ...] = ()
    """What a lesson has not yet taught, or has no use for."""

    probe: Annotated[tuple[_Coordinate, ...], Field(min_length=1, max_length=2)] | None = None
    """The point whose way through the network is shown, by its plotted inputs in the data's units."""

    network: DiagramView = DiagramView()
    formula: FormulaView = FormulaView()
    boundary: BoundaryView = BoundaryView()
    digits: DigitsView = DigitsView()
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
        """With the Formula card or without it, also among the cards that a step or a lecturer has chosen."""
        view = self.edit_all({"formula.shown": shown, "enlarged": None})
        if self.staged and self.cards and self.workspace != "compare":
            others = [name for name in self.cards if name != "formula"]
            return view.edit("cards", others + ["formula"] * shown)
        return view.in_workspace("train") if shown and not view.shows_formula else view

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
        """With all the cards of that workspace."""
        cards = None if self.mode == "free" or self.cards is None else ()
        return self.edit_all({"workspace": name, "cards": cards, "text_only": False, "enlarged": None})

    def as_figure(self) -> Self:
        """A step's view for print. The data rail is left out, being all controls."""
        cards = [name for name in self.cards or () if name != "data"]
        return self.edit_all({"mode": "figure", "cards": cards, "boundary.drawing": False})

    def fitted(self) -> Self:
        """With the boundary and the diagrams zoomed to fit."""
        changes: dict[str, object] = {"boundary.zoom": 1, "boundary.pan": (0, 0)}
        for diagram in ("network", "inspected_network"):
            changes |= {f"{diagram}.zoom": 1, f"{diagram}.scroll": (0, 0)}
        return self.edit_all(changes)

    def kept(self) -> Self:
        """What is saved with work: all but what belongs to a lesson or a presentation."""
        passing: dict[str, object] = {"mode": "free", "cards": None, "everything": False, "pointed": None}
        passing |= {"text_only": False, "callouts": (), "diagnosis": False, "without": (), "drawer": "data"}
        return self.edit_all(passing | {"landscape.frame": None, "unit.activations": ()})
