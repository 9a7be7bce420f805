"""A student's answers to one lesson, as a small JSON file: their progress, and what they hand in."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, ValidationError

from playground.exchange.writing import write_text
from playground.experiment import Experiment
from playground.lessons.lesson import MOST_STEPS, Lesson
from playground.settings import InputError, Settings

if TYPE_CHECKING:
    from playground.training.problem import Problem
    from playground.training.state import State

SUFFIX = ".answers"
MOST_BYTES, MOST_WEIGHTS = 8_000_000, 100_000

_Step = Annotated[int, Field(ge=1, le=MOST_STEPS)]


def fingerprint(lesson: Lesson) -> str:
    """It stays the same while the titles and the questions do."""
    names = [lesson.title, *((step.title, step.question and step.question.text) for step in lesson.steps)]
    return hashlib.sha256(repr(names).encode()).hexdigest()[:16]


class Solution(Settings):
    """A network for a challenge. It holds no score: whoever marks it measures it."""

    experiment: dict[str, Any]
    """As in an experiment file. Without `data.source`, it has the step's own."""
    parameters: tuple[float, ...] = Field(max_length=MOST_WEIGHTS)
    """In the order of the graph, for inputs that are scaled on all the training rows."""

    @classmethod
    def of(cls, state: State, problem: Problem, given: Experiment) -> Self:
        from playground.data.scaling import Scaling
        from playground.training.change import rescale

        if objection := why_not_one_network(state.experiment, problem.graph.parameters):
            raise InputError(objection)
        scaling = Scaling.fit(state.experiment.data, problem.dataset, problem.dataset.train)
        parameters = rescale(problem.graph, state.result, state.scaling, scaling)
        settings = state.experiment.model_dump(mode="json")
        if state.experiment.data.source == given.data.source:
            del settings["data"]["source"]  # It may be a whole table.
        return cls.checked({"experiment": settings, "parameters": parameters.tolist()})

    def experiment_for(self, given: Experiment) -> Experiment:
        data = self.experiment.get("data", {})
        data = {"source": given.data.source} | data if isinstance(data, dict) else data
        return Experiment.checked(self.experiment | {"data": data})


def why_not_one_network(experiment: Experiment, parameters: int) -> str | None:
    if experiment.ensemble.name != "single" or experiment.method.name == "hmc":
        return "A challenge is answered by one network, and not by an ensemble or a sampler."
    if parameters > MOST_WEIGHTS:
        return f"A challenge is answered by a network of up to {MOST_WEIGHTS:,} parameters."
    return None


class HandIn(Settings):
    format: Literal[1] = 1
    lesson: str = Field(max_length=64)
    """Its `fingerprint`."""
    name: str = Field(default="", max_length=200)
    step: _Step = 1
    """Where the student last was. Steps count from 1."""
    finished: str = Field(default="", max_length=200)
    """The lesson's title, once its last step has been seen."""
    answers: dict[_Step, Annotated[str, Field(max_length=1000)] | float | None] = Field(default={})
    """None where the answer was revealed before one was given."""
    solutions: dict[_Step, Solution] = Field(default={})

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream:
                content = stream.read(MOST_BYTES + 1)
            if len(content) > MOST_BYTES:
                raise InputError(f"It is larger than {MOST_BYTES // 10**6} MB.")
            return cls.model_validate_json(content)
        except OSError as error:
            raise InputError(f"It cannot be read: {error.strerror}.") from None
        except ValidationError:
            raise InputError("It is damaged, or is not a file that Hand in wrote.") from None

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json(), saving="answers")
