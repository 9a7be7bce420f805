"""The tables that a lesson holds, and which of their columns it uses."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from playground.data.columns.choice import ALL
from playground.data.sources.imported import Imported, Pasted
from playground.exchange.handing_on import with_only, with_only_pixels
from playground.experiment import Experiment, with_source
from playground.lessons.lesson import Lesson, by_path
from playground.lessons.writing import edits_between
from playground.settings import InputError

_SOURCE = "data.source"


def with_experiments(lesson: Lesson, change: Callable[[Experiment], Experiment]) -> Lesson:
    """The lesson with the data of every step and solution changed. Each step then stands alone."""
    changed = list(map(change, lesson.experiments))
    solutions = list(map(lesson.solved, range(len(changed))))
    solved = list(map(change, solutions))
    if [change(lesson.experiment), *changed, *solved] == [lesson.experiment, *lesson.experiments, *solutions]:
        return lesson
    steps = []
    for step, given, wanted in zip(lesson.steps, changed, solved, strict=True):
        edits = by_path(step.solution)
        solution = {path: value for path, value in edits.items() if not path.startswith(_SOURCE)}
        if len(solution) < len(edits):
            solution = edits_between(given, with_source(given, wanted.data.source)) | solution
        else:
            solution = step.solution
        steps.append(step.edit_all({"experiment": given, "set": {}, "solution": solution}))
    return lesson.edit_all({"experiment": changed[0], "steps": steps})


def tables_of(lesson: Lesson) -> list[Pasted]:
    """Every source on a table that a step, a slider, a study or a solution can lead to."""
    sources = (each.data.source for index in range(len(lesson.steps)) for each in _reachable(lesson, index))
    return list(dict.fromkeys(source for source in sources if isinstance(source, Pasted)))


def _reachable(lesson: Lesson, index: int) -> Iterator[Experiment]:
    step, experiment = lesson.steps[index], lesson.experiments[index]
    yield experiment
    yield lesson.solved(index)
    study = dict(step.study or ())
    varied = study.get("over") or ({study["setting"]: study["values"]} if "setting" in study else {})
    edits = [(path, value) for path, values in varied.items() for value in values]
    # A slider for a column's number can reach any column that there is something to learn from.
    if any(path.startswith((f"{_SOURCE}.inputs", f"{_SOURCE}.target")) for path in step.controls):
        edits.append((f"{_SOURCE}.inputs", ALL))
    for path, value in edits:
        if path.startswith(_SOURCE):
            with suppress(InputError):
                yield experiment.edit(path, value)


def with_columns_in_use(lesson: Lesson) -> Lesson:
    """The lesson with its choices of columns written out, and with no column that none of them takes."""
    sources = tables_of(lesson)

    @cache
    def trimmed(source: Pasted) -> Imported:
        uses = tuple(other for other in sources if other.text == source.text)
        return with_only(source.with_columns(), uses or (source,))

    def change(experiment: Experiment) -> Experiment:
        source = experiment.data.source
        if source.paths:  # A picture that is already inside may keep more pixels, for a slider of its size.
            return with_only_pixels(experiment)
        return with_source(experiment, trimmed(source)) if isinstance(source, Pasted) else experiment

    return with_experiments(lesson, change)
