"""How much of a lesson a student has done, and the score that the end of a route shows."""

from collections.abc import Iterable
from typing import NamedTuple

from playground.homework.hand_in import HandIn, Solution
from playground.lessons.lesson import Lesson


class Tally(NamedTuple):
    questions: int = 0
    answered: int = 0
    right: int = 0
    """Questions that were answered correctly at the first try."""
    challenges: int = 0
    solved: int = 0
    unaided: int = 0
    """Challenges that were solved without a look at the solution."""

    @classmethod
    def of(cls, lesson: Lesson, page: HandIn) -> "Tally":
        steps = dict(enumerate(lesson.steps, 1))
        questions = {number: step.question for number, step in steps.items() if step.question}
        answered = [number for number in questions if page.answers.get(number) is not None]
        right = [number for number in answered if page.answers[number] == questions[number].answer]
        challenges = [number for number, step in steps.items() if step.goals]
        networks = [page.solutions[number] for number in challenges if number in page.solutions]
        solved = list(filter(_is_solved, networks))
        return cls(
            questions=len(questions),
            answered=len({*answered, *page.answered_late}),
            right=len({*right, *page.guessed_right}),
            challenges=len(challenges),
            solved=len(solved),
            unaided=sum(not network.helped for network in solved),
        )

    @classmethod
    def sum_of(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    @property
    def exercises(self) -> int:
        return self.questions + self.challenges

    @property
    def score(self) -> int:
        return self.right + self.unaided


def is_done(lesson: Lesson, page: HandIn) -> bool:
    """Whether every question is answered and every challenge solved. Without any, the last step will do."""
    return first_undone(lesson, page) is None and (lesson.has_exercises or page.step == len(lesson.steps))


def first_undone(lesson: Lesson, page: HandIn) -> int | None:
    """The index of the first step with a question that is not answered or a challenge that is not solved."""
    for number, step in enumerate(lesson.steps, 1):
        is_answered = page.answers.get(number) is not None or number in page.answered_late
        if (step.question and not is_answered) or (step.goals and not _is_solved(page.solutions.get(number))):
            return number - 1
    return None


def _is_solved(network: Solution | None) -> bool:
    return bool(network and network.ticks and all(network.ticks))


def has_tick(page: HandIn) -> bool:
    """Whether a page's lesson is done. Release 0.2.0 also ticked a lesson whose questions were given up."""
    return bool(page.finished) and bool(page.sheet or None not in page.answers.values())
