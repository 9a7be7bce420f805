"""Which of a lesson's questions are open, and what has been answered."""

from playground.gui.teaching.progress.workbook import Workbook
from playground.homework.hand_in import HandIn
from playground.lessons.lesson import Lesson

Answer = str | float | None
"""None is a question that was revealed without an answer."""


class Answers:
    """The answers since a lesson was opened, and those that its workbook holds from before."""

    def __init__(self, lesson: Lesson, workbook: Workbook) -> None:
        self._lesson = lesson
        self._workbook = workbook
        self._given: dict[int, Answer] = {}
        """By the index of the step."""

    def given(self, index: int) -> Answer:
        return self._given.get(index, self._workbook.page.answers.get(index + 1))

    def is_open(self, index: int, presenting: bool) -> bool:
        """A class is asked again what its lecturer has answered at a rehearsal."""
        step = self._lesson.steps[index]
        if self._lesson.is_copy:
            return bool(step.question and not step.goals)
        earlier = index + 1 in self._workbook.page.answers and not presenting
        return bool(step.question) and not (earlier or index in self._given)

    def reveal_all(self, but: int | None) -> None:
        """Close the questions without storing anything, as for a picture."""
        self._given = dict.fromkeys(index for index in range(len(self._lesson.steps)) if index != but)

    def store(self, index: int, given: Answer) -> None:
        """Only the first answer counts. In homework the last one does, and None takes it back."""
        number = index + 1

        def answers(page: HandIn) -> dict[str, object]:
            if not self._lesson.is_copy:
                return {"answers": {number: given} | page.answers}
            others = {step: each for step, each in page.answers.items() if step != number}
            return {"answers": others if given is None else others | {number: given}}

        if not self._lesson.is_copy:
            self._given[index] = given
        self._workbook.update(answers)

    def note_visit(self, index: int, revealed: bool, presenting: bool) -> None:
        """What a lecturer reveals to a class costs no mark."""
        lesson = self._lesson
        gives_up = revealed and not lesson.is_copy and self.is_open(index, presenting)
        if gives_up:
            self._given[index] = None
        forfeit = {index + 1: None} if gives_up and not presenting else {}
        finished = {"finished": lesson.title} if index == len(lesson.steps) - 1 else {}
        self._workbook.update(lambda page: {"step": index + 1, "answers": forfeit | page.answers} | finished)

    def start_afresh(self) -> None:
        """Delete the answers and networks, and record whether any answer or solution has been seen."""
        page = self._workbook.page
        self._given = {}
        has_seen = page.afresh or bool(page.helped or (page.answers and not self._lesson.is_copy))
        self._workbook.write(answers={}, solutions={}, helped=(), finished="", afresh=has_seen)
