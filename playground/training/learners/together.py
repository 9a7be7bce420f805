"""Takes many networks to the same step, on all cores.

Small networks with the same objective share a call of the kernel, since the Python around a call takes as
long as many of their epochs. Each comes to the same bits as it would alone.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from time import perf_counter

from playground.methods.minibatch import Minibatch
from playground.network.cores import core_count
from playground.network.halting import Halt
from playground.training.learners.single import COPIED_PARAMETERS, WORK_PER_CALL, SingleLearner
from playground.training.pool import on_all_cores

_GROUPS_FOR_EACH_CORE = 3
"""The number of groups of networks for each core.

With fewer, a core that is held up would keep the others waiting.
"""


def advance_together(learners: Sequence[SingleLearner], number: int, halt: Halt) -> None:
    """Take each learner on to step `number`, unless it stops first."""
    on_all_cores(lambda group: _advance(group, number), _groups(learners, number), halt)


def _groups(learners: Sequence[SingleLearner], number: int) -> Iterator[list[SingleLearner]]:
    by_kind: dict[Hashable, list[SingleLearner]] = defaultdict(list)
    for learner in learners:
        if learner.state.number < number and not learner.state.stopped:
            by_kind[_kind(learner)].append(learner)
    for alike in by_kind.values():
        first = alike[0]
        size = min(
            -(-len(alike) // (_GROUPS_FOR_EACH_CORE * core_count())),
            WORK_PER_CALL // (first.work * (number - first.state.number)) or 1,
            COPIED_PARAMETERS // len(first.state.parameters) or 1,
        )
        yield from (alike[at : at + size] for at in range(0, len(alike), size))


def _kind(learner: SingleLearner) -> Hashable:
    """What learners must have in common to share a call. One that can share none is its own kind."""
    state, objective = learner.state, learner.objective
    has_frozen = objective.size < len(objective.held)
    has_other_rows = learner.is_growing or objective.fresh
    if state.best or has_frozen or has_other_rows or not isinstance(state.experiment.method, Minibatch):
        return learner
    counts = (state.number, state.step.number)
    return (id(objective.workspaces), id(state.experiment.method), *counts, *state.step.memory)


def _advance(group: list[SingleLearner], number: int) -> None:
    first, started = group[0], perf_counter()
    method, count = first.state.experiment.method, number - first.state.number
    if len(group) > 1 and isinstance(method, Minibatch):
        stretch = method.stretch(first.objective, [learner.state.step for learner in group], count)
        if stretch:  # Or else one diverged, and each must find its own end.
            epoch_seconds = (perf_counter() - started) / count / len(group)
            for member, learner in enumerate(group):
                step = stretch.step(0, member)
                learner.state = learner.state.after_epochs(step, step.weights, epoch_seconds)
    for learner in group:
        learner.advance(number)
