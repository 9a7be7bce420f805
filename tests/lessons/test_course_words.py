"""The words of the shipped course: terms are explained before use, and changed settings are named."""

import re
import tomllib
from importlib.resources import files

import pytest

from playground.lessons.files import course, routes
from playground.lessons.lesson import referred
from tests.lessons.reading import asked_words, each_lesson, optional_words, prose, shipped, told_words

GLOSSARY = tomllib.loads((files("playground.resources") / "glossary.toml").read_text(encoding="utf-8"))
FORMS = {
    "overfitting": "overfit(s|ted|ting)?",
    "standardise": "standardis(es?|ed|ing)",
    "saturated": "saturat(es?|ed|ion)",
    "normalisation": "normalis(es?|ed|ing|ation)",
    "penalty": "penalt(y|ies)",
    "local minimum": "local minim(um|a)",
    "convolution": "convolution(s|al)?",
    "test rows": "test (rows?|error|loss)",
    "validation rows": "validation (rows?|error|loss)",
    "principal components": "principal components?",
    "stochastic gradient descent": "stochastic gradient descent|SGD",
}
"""The terms that have other forms than a plural in s."""
OBSCURE = (
    r"\b(laws?|mend(s|ed|ing)?|dear(er|est|ly)?|hollows?(?! points)|flat out|patches"
    r"|(the|a|its) miss|miss(es)? (\w+ ){0,3}by)\b"
)
FOR_THE_TEACHER = r"\b(the room|students?|audience|Ask|show of hands)\b"
NAMED_BY = {
    r"seed": "seed|start|sample",
    r"data\.source\.points|data\.(test|validation|growth).*": "rows?|points?|sample|data|digits",
    r"data\.source\.noise": "nois[ey]|overlap",
    r"data\.(source|drawn).*": "data|rows?|points?|wave|curve|class(es)?|gate|inputs?|columns?|pixels?",
    r"data\.(scaling|scale_targets)": "scal|standardis",
    r"data\.(features|fourier).*": "features?|inputs?",
    r"network\.hidden\.\d+\.(activation|leak)": "activation|relu|tanh|sigmoid|gelu|step|sums",
    r"network\.hidden\.\d+\.dropout|.*dropout": "dropout|drop",
    r"network\.hidden\.\d+\.normali.*": "normalis",
    r".*frozen.*": "fro(ze|zen)|freez|fixed|held|only",
    r"network\.hidden(\.\d+\.units)?": "units?|layers?|deep|wide|linear model|logistic regression",
    r"network\.init.*": "start|by hand|weights?|bias",
    r"network\.(cut|skip).*": "links?|skip",
    r"network\.output\.function": "output|softmax|sigmoid",
    r"training\.(loss|delta|quantile|components)": "loss|entropy|hinge|normal|quantile|mixture|perceptron",
    r"training\.penalty.*": "penalt|decay|lasso",
    r"training\.early_stopping.*": "stop",
    r"method\.learning_rate": "rate",
    r"method\.batch_size": "batch|rows",
}
"""Words that name a setting in a text. Any other setting is named by the last word of its path."""


def pattern(term):
    return rf"\b({FORMS.get(term, f'{re.escape(term)}(e?s)?')})\b"


def terms_in(text):
    """The glossary's terms in a text. A word within a longer term does not count."""
    text, found = prose(text), set()
    for term in sorted(GLOSSARY, key=len, reverse=True):
        text, count = re.subn(pattern(term), "", text, flags=re.IGNORECASE)
        found |= {term} if count else set()
    return found


def linked_in(text):
    keys = {key or word for word, key in re.findall(r"\[([^]]*)\]\(term:?([^)]*)\)", text)}
    known = {term for term in GLOSSARY if term.lower() in map(str.lower, keys)}
    assert len(known) == len({key.lower() for key in keys}), f"Not all of {keys} are in the glossary"
    return known


def unexplained(listings, with_definitions=False):
    """Each term that a route uses before a step links it. A question is read before its step's text."""
    known, early = set(), {}

    def read(text, place, also=frozenset()):
        linked = linked_in(text)
        used = terms_in(text).union(*(terms_in(GLOSSARY[term]) for term in linked if with_definitions))
        early.update({term: place for term in used - known - linked - also if term not in early})
        return linked

    for listing in listings:
        for number, step in enumerate(shipped(listing.name).steps, 1):
            place = f"{listing.name}, step {number}"
            known |= read(asked_words(step), place)
            for feedback in step.question.feedback.values() if step.question else ():
                read(feedback, place)
            known |= read(f"{step.title}\n{told_words(step)}", place)
            for hint in step.hints:
                read(hint, place)
    return [f"{term} in {place}" for term, place in early.items()], known


@pytest.mark.parametrize("route", ["whole", *routes()])
def test_a_route_explains_each_term_of_the_glossary_before_it_uses_it(route):
    early, known = unexplained(course() if route == "whole" else routes()[route].lessons, route == "hour")
    assert not early, "\n".join(early)
    assert route != "whole" or known == set(GLOSSARY)


def test_a_route_that_skips_the_first_lesson_is_found_to_use_terms_that_it_never_explained():
    assert any(each.startswith("weight in") for each in unexplained(routes()["hour"].lessons[1:])[0])


@each_lesson
def test_a_lesson_uses_plain_words_and_keeps_the_teacher_s_prompts_out_of_the_students_notes(name):
    lesson = shipped(name)
    for step in lesson.steps:
        texts = [step.title, step.label, asked_words(step), told_words(step), *optional_words(step)]
        texts += [step.notes, step.presenter_notes, lesson.summary, *(claim.says for claim in step.claims)]
        assert not re.search(OBSCURE, prose("\n".join(texts)), re.IGNORECASE), step.title
        assert not re.search(FOR_THE_TEACHER, step.notes), step.title


def differences(one, other, path=""):
    """The paths at which two sets of settings differ. Another kind of thing is one difference."""
    if isinstance(one, dict) and isinstance(other, dict) and one.get("name") == other.get("name"):
        keys = one.keys() | other.keys()
        return [each for key in keys for each in differences(one.get(key), other.get(key), f"{path}{key}.")]
    if path == "network.hidden." and len(one) == len(other):
        return differences(dict(enumerate(one)), dict(enumerate(other)), path)
    return [path.rstrip(".")] * (one != other)


def unnamed_changes(lesson, index, other):
    """The settings in which a step differs from another, and that its words do not name."""
    step = lesson.steps[index]
    own, theirs = (lesson.experiments[each].unlabelled().model_dump() for each in (index, other))
    words = "\n".join([step.title, step.label, asked_words(step), told_words(step)])
    unnamed = []
    for path in set(differences(own, theirs)) - {"training.steps"}:
        last = path.rpartition(".")[2].partition("_")[0][:6]
        if path == "method":  # With the settings that the two methods share.
            last = "method|descent|adam|newton|bfgs|marquardt|" + own["method"]["name"][:4]
        named_by = next((each for key, each in NAMED_BY.items() if re.fullmatch(key, path)), last)
        if path not in words and not re.search(rf"\b({named_by})", prose(words), re.IGNORECASE):
            unnamed.append(path)
    return sorted(unnamed)


def data_of(lesson, index):
    """Which data a step has. Another formula or another table is other data."""
    source = lesson.experiments[index].data.source
    return source.name, getattr(source, "rule", ""), getattr(source, "text", "")


def suspect_steps(lesson):
    """Sentences on the steps whose results could be credited to the wrong cause.

    A step may differ only in named settings from some earlier step, and from each step that it quotes or
    keeps. One that turns to other data is compared with nothing, unless it quotes or keeps a step.
    """
    for index, step in enumerate(lesson.steps):
        quoted = {referred(each, index)[0] for each in step.references} | {each - 1 for each in step.keep}
        earlier = [each for each in range(index) if data_of(lesson, each) == data_of(lesson, index)]
        nearest = sorted(earlier, key=lambda each: (len(unnamed_changes(lesson, index, each)), -each))[:1]
        for other in sorted({*nearest, *quoted} - {index}):
            unnamed, rival = unnamed_changes(lesson, index, other), lesson.steps[other]
            if other in quoted and step.train and rival.train not in (0, step.train) and not step.resume:
                says_length = re.search(r"epoch|iteration|steps|round|long", step.text)
                unnamed += ["train"] * (not says_length)
            if unnamed:
                yield f"Step {index + 1} differs from step {other + 1} in {', '.join(unnamed)}"


@each_lesson
def test_a_step_names_each_setting_that_it_changes(name):
    suspects = list(suspect_steps(shipped(name)))
    assert not suspects, "\n".join(suspects)


def test_a_step_that_silently_starts_from_larger_weights_is_listed():
    first = {"title": "One unit", "text": "The variance is small."}
    second = {"text": "With thirty units it is large.", "set": {"network.hidden.0.units": 30}}
    lesson_with = lambda step: type(shipped(course()[0].name))(steps=[first, step])  # noqa: E731
    assert list(suspect_steps(lesson_with(second))) == []
    second["set"]["network.init.scale"] = 8
    assert list(suspect_steps(lesson_with(second))) == ["Step 2 differs from step 1 in network.init.scale"]
