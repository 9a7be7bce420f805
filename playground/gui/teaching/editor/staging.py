"""What a recorded step takes from the look of the window."""

from typing import Any

from playground.gui.workspaces.stage import Stage
from playground.view import View


def staging(stage: Stage, view: View) -> dict[str, Any]:
    """The keys of a step that looks as the window does."""
    view = view.kept().edit_all({"enlarged": None, "boundary.drawing": False})
    if view.workspace != "compare":
        shown = [card.name for card in stage.shown_cards() if card is not stage.rail]
        inspection = [view.inspection] if view.workspace == "inspect" else []
        return {"show": list(dict.fromkeys(shown + inspection)), "view": view}
    if (study := stage.cards["compare"].study) is None:
        return {"pinned": True, "view": view}
    return {"study": study, "view": view}
