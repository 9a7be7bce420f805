"""For data with more than two inputs: which two are plotted, and where the others are held."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playground.analysis.plane import Plane
from playground.data.dataset import Dataset
from playground.data.source import LARGEST_VALUE
from playground.gui.controls import Choice, Label, NumberSlider, Option, Span, column, short_number
from playground.gui.session.view_state import ViewState

_MOST_SLIDERS = 24


def describe_slice(dataset: Dataset, plane: Plane) -> str:
    held = [
        f"{name} = {short_number(plane.held[number])}"
        for number, name in enumerate(dataset.input_names)
        if number not in plane.axes
    ]
    more = f" and {len(held) - 3:,} more" if len(held) > 3 else ""
    return f"A slice at {', '.join(held[:3])}{more}. The points are projected onto it." if held else ""


class SliceControls(QWidget):
    def __init__(self, dataset: Dataset, plane: Plane, view: ViewState) -> None:
        super().__init__()
        self._plane, self._view = plane, view
        layout = column(self, 8)
        options = [Option(number, name) for number, name in enumerate(dataset.input_names)]
        self.axes = [Choice(name, options) for name in ("Across", "Up")]
        for place, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._plot, place))
            layout.addWidget(Label(choice.accessibleName(), "caption", "muted"))
            layout.addWidget(choice)
        self.sliders: list[NumberSlider] = []
        for number, name in enumerate(dataset.input_names[:_MOST_SLIDERS]):
            low, high = dataset.bounds[:, number].tolist()
            slider = NumberSlider(name, Span(low, high if high > low else low + 1))
            slider.edited.connect(partial(self._hold, number))
            layout.addWidget(slider)
            self.sliders.append(slider)
        if len(options) > _MOST_SLIDERS:
            layout.addWidget(
                Label("The other inputs are held at their medians.", "small", "muted", wrap=True)
            )

    def _plot(self, place: int, number: int) -> None:
        axes = list(self._plane.axes)
        if axes[1 - place] == number:
            axes[1 - place] = axes[place]
        axes[place] = number
        self._view.edit_all({"boundary.axes": axes, "boundary.zoom": 1, "boundary.pan": (0, 0)})

    def _hold(self, number: int, value: float) -> None:
        held = dict(self._view.value.boundary.held) | {number: min(max(value, -LARGEST_VALUE), LARGEST_VALUE)}
        self._view.edit("boundary.held", sorted(held.items()))

    def show_plane(self, plane: Plane) -> None:
        self._plane = plane
        for choice, axis in zip(self.axes, plane.axes, strict=True):
            choice.set_value(axis)
        for number, slider in enumerate(self.sliders):
            slider.setHidden(number in plane.axes)
            slider.set_value(plane.held[number])
