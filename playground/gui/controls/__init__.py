"""The widgets that the window is built from. They know nothing of networks, and follow the theme."""

from playground.gui.controls.buttons import Pill, Pills, SignButton
from playground.gui.controls.choice import Choice, Option
from playground.gui.controls.layouts import FlowLayout, Room, column, row
from playground.gui.controls.number_text import read_number
from playground.gui.controls.numbers import NumberBox, NumberSlider, Span
from playground.gui.controls.surfaces import Card, Popover, Sheet, scrolling
from playground.gui.controls.text import (
    ElidingLabel,
    Figure,
    Label,
    restyle,
    set_tooltip,
)
from playground.gui.placer import plain
from playground.rounding import short_number

__all__ = [
    "Card",
    "Choice",
    "ElidingLabel",
    "Figure",
    "FlowLayout",
    "Label",
    "NumberBox",
    "NumberSlider",
    "Option",
    "Pill",
    "Pills",
    "Popover",
    "Room",
    "Sheet",
    "SignButton",
    "Span",
    "column",
    "plain",
    "read_number",
    "restyle",
    "row",
    "scrolling",
    "set_tooltip",
    "short_number",
]
