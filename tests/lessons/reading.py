"""The shipped course as a student reads it, for the tests of its words and exercises."""

import os
import re
from functools import cache

import pytest

from playground.lessons.files import course, load_lesson

SEED = int(os.environ["COURSE_SEED"]) if "COURSE_SEED" in os.environ else None
each_lesson = pytest.mark.parametrize("name", [listing.name for listing in course()])
shipped = cache(load_lesson)


def asked_words(step):
    """What is read before an answer is given."""
    return "\n".join([step.question.text, *step.question.choices]) if step.question else ""


def told_words(step):
    """What every student reads once the step's question, if any, is answered."""
    told = [step.question.why if step.question else "", step.text, step.ask, step.remember]
    return "\n".join([*told, *(goal.says for goal in step.goals), *(each.text for each in step.callouts)])


def optional_words(step):
    """What only some students read: feedback on wrong choices, and hints."""
    return [*(step.question.feedback.values() if step.question else ()), *step.hints]


def prose(text):
    """A text without its formulas, its quoted numbers and the targets of its links."""
    return re.sub(r"\$[^$]*\$|\{\{.*?\}\}|(?<=\])\([^)]*\)|[][*]", "", text)
