"""Whatever a file or link holds, its reader gives a result or an InputError."""

import copy
import io
import json
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Experiment, InputError
from playground.exchange.links import read_link
from playground.exchange.opening import open_work
from playground.exchange.saved import save_work
from playground.exchange.work import Work
from playground.experiment import experiment_text
from playground.lessons.files import lesson_text, load_lesson
from playground.lessons.lesson import Lesson

SAMPLE = Path(__file__).with_name("released") / "format-1" / "table-and-edit.playground"
EXPERIMENT = tomllib.loads(experiment_text(Experiment(network={"cut": [[0, 0, 1, 0]]}, data={"growth": {}})))
LESSON = tomllib.loads(lesson_text(load_lesson("02-weights")))
KEYS = "problem dataset regDataset noise percTrainData x y_hide sinX networkShape activation learningRate"
KEYS += " batchSize regularization regularizationRate initZero seed"

SCALARS = st.sampled_from(
    [0, 1, -1, 2, 513, 2**63, 0.5, 1e300, float("nan"), float("inf"), True, "", "file", "table", "all", "\0"]
) | st.text(max_size=6)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["name", "0", "a"]), inner),
    max_leaves=5,
)
MANY = settings(max_examples=100)


def places(tree):
    for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(branch, dict | list):
            yield from places(branch)


@st.composite
def with_a_value_replaced(draw, tree):
    tree = copy.deepcopy(tree)
    found = list(places(tree))
    parent, key = found[draw(st.integers(0, 10**6)) * 7919 % len(found)]
    parent[key] = draw(VALUES)
    return tree


@st.composite
def spliced(draw, content):
    start = draw(st.integers(0, len(content)))
    return (
        content[:start]
        + draw(st.binary(max_size=4))
        + content[start + draw(st.sampled_from([0, 1, 9, 10**6])) :]
    )


def toml_like(tree):
    return with_a_value_replaced(tree).map(lambda t: tomli_w.dumps(t).encode()) | spliced(
        tomli_w.dumps(tree).encode()
    )


@st.composite
def with_a_member_damaged(draw, saved):
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    texts = [name for name in members if name.endswith((".json", ".toml"))]
    name = draw(st.sampled_from(texts) | st.sampled_from(list(members)))
    if name.endswith(".json"):
        members[name] = json.dumps(draw(with_a_value_replaced(json.loads(members[name]))))
    elif name.endswith(".toml"):
        members[name] = draw(toml_like(tomllib.loads(members[name].decode())))
    else:
        members[name] = draw(spliced(members[name]))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def outcome(read, source):
    try:
        return read(str(source))
    except InputError as error:
        assert str(error)
        return error


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any")


@MANY
@given(toml_like(EXPERIMENT) | st.binary())
def test_any_experiment(folder, content):
    (path := folder / "any.toml").write_bytes(content)
    assert isinstance(outcome(open_work, path), Work | InputError)


@MANY
@given(toml_like(LESSON) | st.binary())
def test_any_lesson(folder, content):
    (path := folder / "any.lesson").write_bytes(content)
    assert isinstance(outcome(load_lesson, path), Lesson | InputError)


@MANY
@given(
    st.dictionaries(st.sampled_from(KEYS.split()), SCALARS | st.just("L1"), max_size=2), st.text(max_size=8)
)
def test_any_link(keys, tail):
    link = "https://playground.tensorflow.org/#" + "".join(f"{key}={value}&" for key, value in keys.items())
    assert isinstance(outcome(read_link, link + tail), Work | InputError)


@pytest.fixture(scope="module", params=[1, 2], ids="format {}".format)
def saved(request, folder):
    if request.param == 1:
        return SAMPLE.read_bytes()
    save_work(open_work(str(SAMPLE)), folder / "again.playground")
    return (folder / "again.playground").read_bytes()


@MANY
@given(st.data())
def test_any_saved_work(folder, saved, data):
    content = data.draw(spliced(saved) | with_a_member_damaged(saved))

    def go_on(name):
        run = open_work(name).run()
        run.curves()
        run.rewind(1)
        run.advance(1)
        return Work.of(run)

    (path := folder / "any.playground").write_bytes(content)
    assert isinstance(outcome(go_on, path), Work | InputError)
