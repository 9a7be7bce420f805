"""Keeps a diagram's zoom, selection and links in the view."""

from PySide6.QtCore import QObject

from playground.gui.cards.diagram.geometry import Viewpoint
from playground.gui.cards.diagram.scene import Selection
from playground.gui.cards.diagram.view import Diagram
from playground.gui.session.session import Session
from playground.view.train import DiagramView


class DiagramBinding(QObject):
    def __init__(self, diagram: Diagram, session: Session, group: str) -> None:
        """`group` is the name of a `DiagramView` in the view."""
        super().__init__(diagram)
        self._diagram, self._session, self._group = diagram, session, group
        self._view = session.view
        self.following = False
        """Whether the diagram is being changed by the view, and not by the user."""
        diagram.selection_changed.connect(self._select)
        diagram.looked.connect(self._look)

    def follow(self) -> None:
        diagram, scene = self._diagram, self._diagram.scene
        view = self._view.value
        chosen: DiagramView = view.get(self._group)
        self.following = True
        try:
            diagram.follow_document()
            diagram.set_measure(chosen.measure)
            diagram.set_numbered(chosen.numbers)
            diagram.animates = self._session.animates
            diagram.set_marks(self._session.framer.prune, not view.staged)
            diagram.set_probe(self._session.framer.probe_point if view.workspace == "train" else None)
            diagram.look_from(Viewpoint(chosen.zoom, *chosen.scroll))
            links = (link for link in chosen.links if scene.has(link[:2]) and scene.has(link[2:]))
            diagram.select(
                Selection(
                    frozenset(filter(scene.has, chosen.units)),
                    frozenset(link for link in links if scene.graph.parameter_of(link) is not None),
                    chosen.layer if chosen.layer is None or chosen.layer <= scene.last else None,
                    chosen.all_layers,
                )
            )
        finally:
            self.following = False

    def _select(self, selection: Selection) -> None:
        units, links = sorted(selection.units), sorted(selection.links)
        self._edit(units=units, links=links, layer=selection.layer, all_layers=selection.all_layers)

    def _look(self, viewpoint: Viewpoint) -> None:
        self._edit(zoom=viewpoint.zoom, scroll=(viewpoint.x, viewpoint.y))

    def _edit(self, **values: object) -> None:
        if not self.following:
            self._view.edit_all({f"{self._group}.{key}": value for key, value in values.items()})
