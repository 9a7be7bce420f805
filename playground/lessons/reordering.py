"""Steps name one another by number, so those numbers must follow when the steps move."""

import re
from collections.abc import Sequence

from playground.lessons.lesson import LessonStep


def reordered(steps: Sequence[LessonStep], order: Sequence[int], after: int = 0) -> list[LessonStep]:
    """The steps at these old places, to stand `after` so many others.

    A quotation of one that is left out gets the invalid number 0.
    """
    numbers = {old + 1: after + order.index(old) + 1 for old in order}

    def follow(text: str, before: str = r"(?<=\{\{)") -> str:
        return re.sub(before + r"([0-9]{1,3}):", lambda found: f"{numbers.get(int(found[1]), 0)}:", text)

    def moved(step: LessonStep) -> LessonStep:
        changes: dict[str, object] = {
            "keep": tuple(numbers[number] for number in step.keep if number in numbers)
        }
        names = [f"claims.{n}.{key}" for n in range(len(step.claims)) for key in ("measure", "less", "over")]
        if step.question:
            changes["question.beside"] = numbers.get(step.question.beside or 0)
            names.append("question.measure")
        changes |= {path: follow(step.get(path), "^") for path in names if step.get(path)}
        return step.with_texts(follow).edit_all(changes)

    return [moved(steps[old]) for old in order]
