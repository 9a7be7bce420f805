"""Tries changes on a run, and says what they show."""

from playground.advice.case import NEARLY, Case
from playground.advice.outcome import Advice, Cure
from playground.advice.overfitting import cures_for_overfitting
from playground.advice.poor_fit import cures_for_poor_fit
from playground.advice.trials import Terms
from playground.training.run import Run

_SYMPTOMS = (
    "diverged",
    "unreachable_targets",
    "unseen_labels",
    "overfitting",
    "rare_class",
    "stuck_at_chance",
)
"""Findings that describe the result. The others point to a cause, which the trials know better."""
_ALSO_FROM_NOISE = ("stuck_at_chance", "penalty_too_strong", "vanishing_gradients")
"""Findings that a sound network shows too, if its data hold nothing to learn."""


def advise(run: Run, terms: Terms | None = None) -> Advice:
    """Advice on a run that has ended. The trials heed the run's halt."""
    case = Case(run, terms or Terms())
    searches = [cures_for_poor_fit] if case.suspicion.may_fit_poorly else []
    if case.suspicion.may_overfit:
        searches.insert(0 if "overfitting" in case.signs else 1, cures_for_overfitting)
    for search in searches:
        if cures := search(case):
            return _with_cures(case, cures)
    return _without_cure(case)


def _with_cures(case: Case, cures: list[Cure]) -> Advice:
    causes = dict.fromkeys(cures[0].causes)
    names = (*(cause.name for cause in causes), *(sign for sign in case.signs if sign in _SYMPTOMS))
    sentence = " ".join((*(cause.sentence for cause in causes), cures[0].sentence))
    return Advice(tuple(dict.fromkeys(names)), tuple(cures), sentence)


def _without_cure(case: Case) -> Advice:
    signs, trials, error = tuple(case.signs), case.trials, case.own.score.margins
    if trials.refused:
        return Advice(signs, (), "No change that is allowed here helps.")
    if not trials.tried:
        doubt = "Cross-validation on the training rows finds nothing to cure."
        return Advice(signs, (), doubt if case.suspicion.may_overfit else "")
    none_helps = f"None of the {trials.tried} changes that were tried helps."
    if case.own.diverged or error < 1 or case.suspicion.may_overfit:
        return Advice(signs, (), none_helps)
    if error <= case.neighbours + NEARLY and "rare_class" not in signs:
        kept = tuple(sign for sign in signs if sign not in _ALSO_FROM_NOISE)
        return Advice(kept, (), f"{none_helps} The error that is left looks like noise.")
    is_poor = error > case.neighbours + 2 and not signs
    return Advice(
        signs,
        (),
        f"{none_helps} Yet nearest neighbours fit these data far better." if is_poor else none_helps,
    )
