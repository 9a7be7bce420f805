"""Which of a lesson's questions are open, and what has been answered."""

from playground.gui.teaching.progress.workbook import Workbook
from playground.homework.hand_in import HandIn
from playground.lessons.lesson import Lesson

Answer = str | float | None
"""A choice or a guessed number, or None for a question that was revealed without an answer."""


class Answers:
    """The answers since a lesson was opened, and those that its workbook holds from before."""

    def __init__(self, lesson: Lesson, workbook: Workbook) -> None:
        self._lesson = lesson
        self._workbook = workbook
        self._given: dict[int, Answer] = {}
        """The answers that closed their questions, by the index of the step."""
        self._missed: dict[int, str] = {}
        """The wrong choices that were followed by a second try, by the index of the step."""

    def given(self, index: int) -> Answer:
        return self._given.get(index, self._workbook.page.answers.get(index + 1))

    def missed(self, index: int, presenting: bool) -> str | None:
        """The wrong choice of a question's first try, if it has, or has just had, a second."""
        page = self._workbook.page
        stored = page.answers.get(index + 1) if index + 1 in page.reopened and not presenting else None
        return self._missed.get(index, stored if isinstance(stored, str) else None)

    def is_given_up(self, index: int) -> bool:
        """Whether a question was revealed without an answer, and has had none since."""
        page = self._workbook.page
        return page.answers.get(index + 1, "") is None and index + 1 not in page.answered_late

    def is_open(self, index: int, presenting: bool) -> bool:
        """Whether a step's question is still to be answered.

        A class is asked again what its lecturer has answered at a rehearsal.
        """
        step = self._lesson.steps[index]
        if self._lesson.is_copy:
            return bool(step.question and not step.goals)
        page = self._workbook.page
        earlier = index + 1 in page.answers and index + 1 not in page.reopened and not presenting
        return bool(step.question) and not (earlier or index in self._given)

    def reveal_all(self, but: int | None) -> None:
        """Close the questions without storing anything, as for a picture."""
        self._given = dict.fromkeys(index for index in range(len(self._lesson.steps)) if index != but)

    def store(self, index: int, given: Answer, presenting: bool) -> None:
        """Store an answer.

        Only the first counts, but a wrong one among three or more choices gets a second try.
        """
        number, question = index + 1, self._lesson.steps[index].question
        assert question
        missed = self.missed(index, presenting)
        is_retried = missed is None and len(question.choices) > 2 and given != question.answer
        if isinstance(wrong := given if is_retried else missed, str):
            self._missed[index] = wrong
        if not is_retried:
            self._given[index] = given

        def changes(page: HandIn) -> dict[str, object]:
            is_late = page.answers.get(number, "") is None
            return {
                "answers": {number: given} | page.answers,
                "reopened": _with(page.reopened, number, is_retried and not presenting),
                "answered_late": _with(page.answered_late, number, is_late),
            }

        self._workbook.update(changes)

    def store_in_homework(self, index: int, given: Answer) -> None:
        """Store an answer to homework. The last answer counts, and None takes it back."""

        def changes(page: HandIn) -> dict[str, object]:
            others = {step: each for step, each in page.answers.items() if step != index + 1}
            return {"answers": others if given is None else others | {index + 1: given}}

        self._workbook.update(changes)

    def note_truth(self, index: int, truth: float) -> None:
        """Record whether the stored guess of a number is right, now that the number is known."""
        question, guess = self._lesson.steps[index].question, self._workbook.page.answers.get(index + 1)
        if question and isinstance(guess, float):
            is_right = question.is_right(guess, lambda _: truth)
            self._workbook.update(
                lambda page: {"guessed_right": _with(page.guessed_right, index + 1, is_right)}
            )

    def ask_again(self, index: int) -> None:
        """Open a question that was given up. An answer now counts as done, but not toward the score."""
        self._given.pop(index, None)
        self._missed.pop(index, None)
        self._workbook.update(lambda page: {"reopened": _with(page.reopened, index + 1, True)})

    def note_visit(self, index: int, revealed: bool, presenting: bool) -> None:
        """What a lecturer reveals to a class costs no mark."""
        gives_up = revealed and not self._lesson.is_copy and self.is_open(index, presenting)
        if gives_up:
            self._given[index] = None

        def changes(page: HandIn) -> dict[str, object]:
            if presenting or not gives_up:
                return {"step": index + 1}
            reopened = _with(page.reopened, index + 1, False)
            return {"step": index + 1, "answers": {index + 1: None} | page.answers, "reopened": reopened}

        self._workbook.update(changes)

    def start_afresh(self) -> None:
        """Delete the answers and networks, and record whether any answer or solution has been seen."""
        page = self._workbook.page
        self._given = {}
        self._missed = {}
        has_seen = page.afresh or bool(page.helped or (page.answers and not self._lesson.is_copy))
        emptied = dict.fromkeys(("helped", "reopened", "answered_late", "guessed_right"), ())
        self._workbook.write(answers={}, solutions={}, finished="", step=1, afresh=has_seen, **emptied)


def _with(numbers: tuple[int, ...], number: int, is_included: bool) -> list[int]:
    """The numbers of some steps, with one more or one fewer."""
    return sorted({*numbers, number} if is_included else {*numbers} - {number})
