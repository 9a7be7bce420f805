"""What the editor's lists offer, in the words that a lecturer sees."""

from playground.gui.controls import Option
from playground.lessons.exercises import setting_at
from playground.lessons.lesson import LessonStep
from playground.studies.knobs import knobs
from playground.view import INSPECTIONS, CardName, Instrument

CARD_NAMES: dict[CardName, str] = {
    "data": "Data",
    "network": "Network",
    "boundary": "Boundary or fit",
    "digits": "Images",
    "code": "An autoencoder's code",
    "painting": "Painting",
    "flow": "Generated points",
    "loss": "Loss",
    "gradients": "Gradient size",
    "formula": "Formula",
    "truth_table": "Truth table",
    "row_losses": "Loss of each row",
    "predicted": "Predicted against actual",
    "backpropagation": "Backpropagation",
    "unit": "One unit",
    "hidden": "Hidden space",
    "regions": "Linear regions",
    "signal": "Signal through depth",
    "weights": "Weights",
    "landscape": "Loss landscape",
    "classes": "Classes",
}
CARDS = [
    Option(name, label, "Inspect" if name in INSPECTIONS else "Train") for name, label in CARD_NAMES.items()
]
_INSTRUMENTS: dict[Instrument, tuple[str, str]] = {
    "gradient_bars": ("Gradient bars under the network", "Train"),
    "scores": ("Errors and losses in large type", "Train"),
    "rings": ("Rings around misclassified points", "Train"),
    "loss_figures": ("The margin's width, and the share in a band or below a curve", "Train"),
    "eigenvalues": ("Curvatures of the loss landscape", "Inspect"),
    "stages": ("Backpropagation's Back, Next and Play", "Inspect"),
    "histograms": ("Histograms of signals, weights, probabilities and restarts", "Inspect"),
    "forward": ("The signal on the way forward", "Inspect"),
    "backward": ("The gradients on the way back", "Inspect"),
    "roc": ("The ROC curve", "Inspect"),
    "calibration": ("The calibration curve", "Inspect"),
    "class_errors": ("The errors of each class", "Inspect"),
    "fits": ("The picture of each compared run", "Compare"),
    "curves": ("The curves of the compared runs", "Compare"),
    "uncertainty": ("The map of an ensemble's uncertainty", "Compare"),
}
INSTRUMENTS = [Option(name, label, group) for name, (label, group) in _INSTRUMENTS.items()]
WHOLE_GROUPS = [
    Option(path, label, "Whole groups")
    for path, label in (
        ("data", "All the data"),
        ("network", "The network"),
        ("method", "The method"),
        ("training", "Objective and steps"),
    )
]
_LAYERS, _OUTPUT = "Hidden layers", "Output layer"
_ORDER = ("Common", _LAYERS, "Data", "Method", "Objective", "Network", _OUTPUT, "Ensemble", "Chance")
_HEADINGS = {
    "Objective": "Loss, penalties and stopping",
    "Network": "Start and inputs",
    "Chance": "Random numbers",
}


def settings_of(step: LessonStep) -> list[Option]:
    """The settings of the step's experiment that a slider or a lock can take, with the common ones first."""
    if (experiment := step.experiment) is None:
        return []
    found = {
        f"network.hidden.{place}.{key}": (f"Layer {place + 1}: {key}", _LAYERS)
        for place in range(len(experiment.network.hidden))
        for key in ("units", "activation", "dropout")
    }
    for path, knob in knobs(experiment).items():
        if setting_at(experiment, path) is not ...:
            found[path] = (knob.label, _OUTPUT if path.startswith("network.output.") else knob.group)
    options = []
    for path, (label, group) in sorted(found.items(), key=lambda pair: _ORDER.index(pair[1][1])):
        above, _, key = path.rpartition(".")
        declared = type(experiment.get(above) if above else experiment).model_fields[key]
        meaning = declared.description or ""
        options.append(Option(path, label, _HEADINGS.get(group, group), meaning, path.replace("_", " ")))
    return options
