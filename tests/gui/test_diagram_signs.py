import numpy as np
from PySide6.QtCore import QPointF

from tests.gui import test_diagram

desk = test_diagram.desk


def test_a_sigmoid_unit_is_never_painted_as_negative(desk):
    user = desk(1)
    user.document.edit("network.hidden.0.activation", "sigmoid")
    rising = np.linspace(0, 1, 8, dtype=np.float32)[:, None]
    user.show(unit_maps=np.broadcast_to(rising, (user.document.graph.first[-1], 8, 8)))
    up = QPointF(0, -0.42 * user.diagram.places.rect((1, 0)).height())
    top, bottom = (user.picture().pixelColor((user.at(1, 0) + way).toPoint()) for way in (up, -up))
    assert user.hue(user.at(1, 0) + up) == "purple" and bottom.lightness() > max(235, top.lightness())


def test_a_link_without_effect_is_dashed_unlike_a_negative_one(desk):
    user = desk(2, cut=[(1, 1, 2, 0)])
    user.show(-3)
    picture, drawn = user.picture(), user.diagram.drawn

    def gaps(link):
        path = drawn.paths[drawn.addresses.index(link)]
        along = (path.pointAtPercent(share).toPoint() for share in np.linspace(0.25, 0.75, 60))
        return sum(picture.pixelColor(point).lightness() > 250 for point in along)

    assert gaps((0, 0, 1, 0)) == 0 and gaps((0, 1, 1, 1)) > 3
