"""Lights what a step's words point at."""

from collections.abc import Sequence

from playground.gui.cards.registry import Cards
from playground.lessons.pointers import Pointer


def light(cards: Cards, pointers: Sequence[Pointer]) -> None:
    """Highlight what the pointers name, in the cards that exist. With no pointers, nothing stays lit."""

    def of(kind: str) -> list[Pointer]:
        return [pointer for pointer in pointers if pointer.kind == kind]

    if "network" in cards.made:
        diagram = cards["network"].diagram
        units, links = ([pointer.numbers for pointer in of(kind)] for kind in ("unit", "link"))
        diagram.light(
            units, [link for link in links if diagram.scene.has(link[:2]) and diagram.scene.has(link[2:])]
        )
    if "boundary" in cards.made:
        cards["boundary"].plot.mark_rows([pointer.numbers[0] - 1 for pointer in of("point")])
        cards["boundary"].plot.stress_probe(bool(of("probe")))
    for key in {"loss", "gradients"} & cards.made.keys():
        cards[key].chart.stress({pointer.name for pointer in of("curve")})
