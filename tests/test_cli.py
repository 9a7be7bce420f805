import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from playground.cli import main

QUICK = ("--set", "training.steps=4")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{n};{n % 7},5;{n % 4},25;{'Ja' if n % 7 > 3 else 'Nö'}" for n in range(1, 29)]
    Path("rows.csv").write_text("\n".join(["id;size, cm;mass;kind", *rows, "29;NA;1;Ja"]), encoding="utf-8")
    return tmp_path


@pytest.fixture
def printed(capsys):
    def run(*words):
        assert main(words) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_data_reports_the_likeliest_columns_and_says_what_was_left_out(capsys):
    assert main(["data", "rows.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out) == {
        "rows": 28,
        "skipped": 1,
        "inputs": ["size, cm", "mass"],
        "target": "kind",
        "task": "classification",
        "classes": {"Ja": 12, "Nö": 16},
        "means": [3.5, 1.75],
        "categories": {},
        "other_targets": [],
        "unused": ["id"],
        "encoding": "utf-8",
        "notes": err.splitlines(),
    }
    assert "Row 30 has 'NA' in column 'size, cm'" in err


def test_data_takes_columns_by_name_or_number_and_an_encoding(printed):
    found = printed("data", "rows.csv", "--inputs", '3, "size, cm"', "--target", "id", "--json")
    assert (found["inputs"], found["target"], found["task"]) == (["mass", "size, cm"], "id", "regression")
    Path("gbk.csv").write_text("密度,好瓜\n0.5,是\n0.7,否\n0.2,是\n0.1,否\n", encoding="gbk")
    assert printed("data", "gbk.csv", "--encoding", "gbk", "--json")["classes"] == {"是": 2, "否": 2}


def test_a_data_file_alone_gets_a_network_that_learns(printed):
    assert printed("train", "rows.csv", "--json")["error"]["test"] == 0


def test_saved_work_reports_the_same_and_trains_on_to_the_same_end(printed):
    first = printed("train", "rows.csv", *QUICK, "--json", "--save", "work.playground")
    whole = printed("train", "rows.csv", "--set", "training.steps=9", "--json")
    os.remove("rows.csv")
    assert printed("train", "work.playground", "--json") == first
    assert printed("train", "work.playground", "--set", "training.steps=9", "--json") == whole
    assert printed("data", "work.playground", "--json")["rows"] == 28


def test_a_link_is_a_file(printed):
    link = "https://playground.tensorflow.org/#networkShape=3&seed=0.1"
    assert printed("train", link, *QUICK, "--json")["parameters"] == 13


@pytest.mark.parametrize("header", [[], ["label", *(f"pixel{n}" for n in range(784))]])
def test_the_mnist_example_takes_the_users_file(header, printed):
    rng = np.random.default_rng(0)
    pixels = rng.integers(256, size=(30, 784)) * (rng.random((30, 784)) < 0.2)
    table = np.column_stack([np.arange(30) % 10, pixels])
    np.savetxt("digits.csv", table, "%d", ",", header=",".join(header), comments="")
    report = printed("train", "mnist-128-64", "--set", "data.source.path=digits.csv", *QUICK, "--json")
    assert report["parameters"] == 109_386


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("out.py", "import numpy"),
        ("out.py --as torch", "import torch"),
        ("out.csv", "role,predicted"),
        ("out.csv --as history", "step,"),
        ("out.csv --as weights", "from layer,"),
    ],
)
def test_export_writes_what_the_suffix_or_as_names(words, start):
    assert main(["export", "xor", *QUICK, "-o", *words.split()]) == 0
    assert start in Path(words.split()[0]).read_text(encoding="utf-8")[:400]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train missing.csv", "no file or example named"),
        ("train xor --set method.rate=1", "no setting 'rate'"),
        ("train xor --save work.zip", "must end in .playground"),
        ("train xor --save nowhere/work.playground", "no folder"),
        ("train mnist-128-64", "--set data.source.path="),
        ("train 02-weights", "is a lesson"),
        ("data rows.csv --target kinf", "Did you mean 'kind'?"),
        ("data rows.csv --encoding martian", "no encoding 'martian'"),
        ("data xor --target 2", "only for a table"),
        ("data .", "not a file"),
        ("export xor -o out.csv --as torch", "must end in .py"),
        ("render xor -o out.jpg", ".png, .svg, .pdf or .gif"),
        ("render xor -o out.png --size 5x5", "not a size"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(words, message, capsys):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert not out and message in err and err.count("\n") == 1
    assert os.listdir() == ["rows.csv"]


@pytest.mark.parametrize(
    ("words", "size"),
    [
        ("--size 640x360", (640, 360)),
        ("--size 1920x1080 --present", (1920, 1080)),
        *(
            (f"--view {view} --size 500x400", (500, 400))
            for view in ("boundary", "network", "inspect", "compare")
        ),
    ],
)
def test_render_gives_a_picture_of_the_size_asked_for(words, size, qapp):
    assert main(["render", "xor", *QUICK, "-o", "out.png", *words.split()]) == 0
    with Image.open("out.png") as picture:
        assert picture.size == size and len(picture.getcolors(10**6)) > 100


def test_render_shows_saved_work_as_it_was_left_in_vectors(qapp):
    assert main(["train", "rows.csv", "--set", "training.steps=123", "--save", "work.playground"]) == 0
    for name in ("out.svg", "out.pdf"):
        assert main(["render", "work.playground", "-o", name]) == 0
    assert {"123", "size, cm", "Nö"} <= {
        text.strip() for text in ElementTree.parse("out.svg").getroot().itertext()
    }
    assert Path("out.pdf").read_bytes().startswith(b"%PDF") and b"/FontFile" in Path("out.pdf").read_bytes()


def test_render_films_the_run_without_a_display_and_leaves_the_users_folders_alone(folder):
    environment = {key: value for key, value in os.environ.items() if not re.match("XDG|DISPLAY|QT_", key)}
    environment |= {f"XDG_{kind}_HOME": str(folder / "home") for kind in ("CONFIG", "STATE", "DATA")}
    words = ["render", "xor", *QUICK, "-o", "out.gif", "--view", "loss", "--size", "400x300"]
    done = subprocess.run([sys.executable, "-m", "playground", *words], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open("out.gif") as film:
        assert (film.size, film.n_frames) == ((400, 300), 5)
    assert sorted(os.listdir()) == ["out.gif", "rows.csv"]


def run_page(name, toml=None):
    """Runs a page's examples, with its TOML saved as `toml`, and gives the names that its Python left."""
    page = (Path(__file__).parents[1] / "docs" / name).read_text(encoding="utf-8")
    blocks, names = re.findall(r"```(sh|python|toml)\n(.*?)```", page, re.DOTALL), {}
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        elif language == "toml":
            with Path(toml).open("a" if code.startswith("[[") else "w", encoding="utf-8") as file:
                file.write(code)
        else:
            for line in code.splitlines():
                assert main(shlex.split(line, comments=True)[1:]) == 0, line
    return names


def test_the_examples_of_the_scripting_page_run(qapp):
    assert run_page("scripting.md")["result"].report["error"]["test"] < 0.2


def test_the_examples_of_the_comparing_page_run(capsys):
    run_page("comparing.md", "bagged.toml")
    assert "width" in capsys.readouterr().out
    assert main(["train", "bagged.toml", "--set", "training.steps=3", "--json"]) == 0
    assert 0 <= json.loads(capsys.readouterr().out)["out_of_bag_error"] <= 1


def test_the_lesson_of_the_teaching_page_is_true(capsys):
    run_page("teaching.md", "mine.lesson")
    assert "More units help" in capsys.readouterr().out


def test_diagnose_prints_cures_whose_options_give_the_results_that_it_reports(printed, capsys):
    ill = ("circle", "--set", "training.steps=150", "--set", "network.hidden=[]")
    found = printed("diagnose", *ill, "--json")
    assert found["findings"][0] == "too_simple" and found["cures"]
    assert main(["diagnose", *ill]) == 0
    options = [shlex.split(line) for line in capsys.readouterr().out.splitlines() if "--set" in line]
    for cure, words in zip(found["cures"], options, strict=True):
        report = printed("train", *ill, *words, "--json")
        assert (report["loss"], report["error"]) == (cure["loss"], cure["error"])
    healthy = printed("diagnose", "circle", "--json")
    assert (healthy["findings"], healthy["cures"]) == ([], [])


def test_the_examples_of_the_page_on_making_things_run():
    names = run_page("making.md")
    assert names["images"].shape == (2, 256) and len(names["result"].classes) == 10
