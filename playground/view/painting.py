"""What the Painting card shows. Its zoom and pan are those of the boundary, whose place it takes."""

from playground.settings import Settings


class PaintingView(Settings):
    held_out: bool = False
    """Whether the pixels that the network does not train on are grey in the original."""
    original: bool = True
    """Whether the original stands beside the painting."""
