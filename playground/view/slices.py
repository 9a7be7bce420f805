"""The slice through the inputs that a view chooses."""

from dataclasses import replace

from playground.analysis.plane import Plane
from playground.data.dataset import Dataset
from playground.data.pairs import TIME
from playground.view import View


def slice_of(dataset: Dataset, view: View) -> Plane:
    """The plane around the data, over the inputs that the view chooses if the data have them."""
    if dataset.pairs:
        plane = Plane.around(dataset)
        return replace(plane, held=(*plane.held[:TIME], view.flow.time))
    axes, inputs = view.boundary.axes, len(dataset.input_names)
    plane = Plane.around(dataset, axes if axes and max(axes) < inputs and axes[0] != axes[1] else None)
    chosen = {
        column: value
        for column, value in view.boundary.held
        if column not in dataset.categories or value in range(len(dataset.categories[column]))
    }
    return replace(plane, held=tuple(chosen.get(number, usual) for number, usual in enumerate(plane.held)))
