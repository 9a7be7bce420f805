import math
import tomllib
from dataclasses import replace

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from playground import InputError, load
from playground.analysis.camera import Camera
from playground.analysis.plane import Plane
from playground.analysis.snapshot import Framing
from playground.cli import main
from playground.lessons.files import lesson_text, parse_lesson
from playground.lessons.measures import measure, written
from playground.training.run import Run

SHORT = """
title = "Short"
view = { shading = "class" }

[experiment]
data.source = { name = "blobs", points = 40 }
method = { name = "sgd", momentum = 0.5 }

[[steps]]
text = "It has {{parameters}} parameters."
train = 5
claims = [{ says = "It learns", measure = "loss.train", over = "2:loss.train", below = 1 }]

[[steps]]
set.method.learning_rate = 0.5
view = { links = "gradients" }
"""


def test_edits_add_up_from_step_to_step_and_dotted_keys_need_no_quotes():
    lesson = parse_lesson(SHORT)
    method = lesson.experiments[1].method
    assert (method.name, method.momentum, method.learning_rate) == ("sgd", 0.5, 0.5)
    assert (lesson.steps[1].view.boundary.shading, lesson.steps[1].view.network.measure) == (
        "class",
        "gradients",
    )
    assert parse_lesson(lesson_text(lesson)).model_dump() == lesson.model_dump()


def test_the_check_prints_each_claim_and_fails_on_a_false_one(tmp_path, capsys):
    path = tmp_path / "short.lesson"
    path.write_text(SHORT, encoding="utf-8")
    assert main(["lessons", str(path), "--check"]) == 0
    first = capsys.readouterr().out
    assert "true  step 1: It learns (0." in first
    assert main(["lessons", str(path), "--check", "--seed", "3"]) == 0
    assert capsys.readouterr().out != first
    path.write_text(SHORT.replace("below = 1", "above = 1"), encoding="utf-8")
    assert main(["lessons", str(path), "--check"]) == 1
    assert "FALSE step 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{{parameters}}", "{{__import__('os')}}", "not a measure"),
        ("{{parameters}}", "{{paramters}}", "no measure 'paramters'"),
        ("2:loss", "3:loss", "there are 2 steps"),
        (", below = 1", "", "could not be false"),
        ("learning_rate = 0.5", "learning_rate = -1", "Step 2: method.learning_rate"),
        ('name = "blobs", points = 40', 'name = "file", path = "secret.csv"', "reads no other file"),
        ('title = "Short"', "format = 4", "newer"),
        ("train = 5", 'question = { text = "?", measure = "rows", within = 0, beside = 3 }', "asks beside"),
    ],
)
def test_a_faulty_lesson_is_refused_in_words(old, new, words):
    with pytest.raises(InputError, match=words):
        parse_lesson(SHORT.replace(old, new))


VALUES = st.recursive(
    st.booleans() | st.integers(-3, 10**6) | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "seed", "method", "a.b", ""]), inner)
    ),
    max_leaves=5,
)


@given(
    st.sampled_from(["title", "view", "experiment", "steps", "set", "claims", "show", "text", "train"]),
    VALUES,
)
def test_any_value_anywhere_gives_a_lesson_or_a_message(key, value):
    content = tomllib.loads(SHORT)
    (content if key in content else content["steps"][0])[key] = value
    try:
        assert parse_lesson(tomli_w.dumps(content)).experiments
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("error.test", 0.1234, "12.3%"),
        ("parameters", 1060, "1,060"),
        ("loss.train", 0.04567, "0.0457"),
        ("miss", 3.2e-11, "3.2×10⁻¹¹"),
    ],
)
def test_numbers_are_written_as_a_textbook_would(name, value, text):
    assert written(name, value, classes=True) == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["zeros", "weight_size"])
def test_a_measure_of_the_weights_does_not_apply_without_links(name):
    cut = load("xor").edit("network", {"hidden": [], "cut": [(0, 0, 1, 0), (0, 1, 1, 0)]})
    assert math.isnan(measure(Camera().take(Run(cut), Framing()), name))


def test_the_spread_far_from_the_data_does_not_follow_a_zoom():
    run = Run(load("xor").edit("ensemble", "restarts"))
    plane = Plane.around(run.problem.dataset)
    framings = (Framing(plane), Framing(plane, in_view=replace(plane, low=(0, 0), high=(0.1, 0.1))))
    whole, zoomed = (measure(Camera().take(run, framing), "spread_far") for framing in framings)
    assert whole == zoomed > 0
