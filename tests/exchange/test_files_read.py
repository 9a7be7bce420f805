"""Nothing replaces a file that it has read, except by saving work over itself."""

import os
import shutil
from pathlib import Path

import pytest

import playground
from playground.cli import main
from playground.exchange.opening import open_work
from playground.exchange.saved import save_experiment
from playground.exchange.writing import write_text
from playground.lessons.files import load_lesson
from playground.settings import InputError

RELEASED = Path(__file__).parent / "released" / "format-2"
ROWS = "u,v,note,kind\n" + "".join(f"{n % 7}.5,{n * 0.37 % 3:.2f},n{n},{'ab'[n % 2]}\n" for n in range(40))
QUICK = ("--set", "training.steps=2")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(ROWS)
    return tmp_path


def experiment_on(path, test_path=""):
    Path(path).write_text(ROWS)
    source = f'name = "file"\npath = "{path}"\n' + (f'test_path = "{test_path}"\n' if test_path else "")
    Path("e.toml").write_text(f"training.steps = 2\n[data.source]\n{source}")
    return "e.toml"


@pytest.fixture
def refused(capsys, monkeypatch):
    """Runs a command, which must leave every file as it is and start no training."""

    def run(*words):
        before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
        for slow in ("analysis.result.finish", "gui.rendering.render", "gui.rendering.render_handout"):
            monkeypatch.setattr(f"playground.{slow}", lambda *_: pytest.fail("It trained."))
        assert main(words) == 2
        assert "Choose another name" in capsys.readouterr().err
        assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before

    return run


@pytest.mark.parametrize("spelling", ["a.csv", "sub/../a.csv", "absolute", "symlink", "link"])
def test_export_keeps_its_data_file_under_any_name(refused, folder, spelling):
    Path("sub").mkdir()
    if spelling in ("symlink", "link"):
        getattr(os, spelling)("a.csv", "b.csv")
    output = {"absolute": str(folder / "a.csv"), "symlink": "b.csv", "link": "b.csv"}.get(spelling, spelling)
    refused("export", "a.csv", "-o", output)


def test_export_keeps_its_data_file_where_names_ignore_case(refused):
    if not Path("A.CSV").exists():
        pytest.skip("this file system tells A from a")
    refused("export", "a.csv", "-o", "A.CSV")


@pytest.mark.parametrize("output", ["a.csv", "train.csv"])
def test_export_keeps_the_files_that_an_experiment_names(refused, output):
    refused("export", experiment_on("train.csv", "a.csv"), "-o", output)


@pytest.mark.parametrize(
    ("command", "option", "name"),
    [("export", "-o", "rows.py"), ("render", "-o", "rows.svg"), ("train", "--save", "rows.playground")],
)
def test_a_data_file_with_a_misleading_suffix_is_kept(refused, command, option, name):
    refused(command, experiment_on(name), option, name)


@pytest.mark.parametrize("name", ["e.toml", "w.playground"])
def test_an_export_through_a_link_keeps_the_work(refused, name):
    assert main(["train", experiment_on("a.csv"), "--save", "w.playground"]) == 0
    os.symlink(name, "out.csv")
    refused("export", name, "-o", "out.csv")


def test_predict_keeps_its_table(refused):
    assert main(["train", "a.csv", *QUICK, "--save", "w.playground"]) == 0
    Path("new.csv").write_text(ROWS)
    refused("predict", "w.playground", "new.csv", "-o", "new.csv")


def test_mark_keeps_what_it_marks(refused):
    shutil.copy(RELEASED / "homework.answers", "ada.csv")
    refused("mark", str(RELEASED / "homework.lesson"), "ada.csv", "-o", "ada.csv")


def test_a_handout_keeps_its_lesson(refused):
    shutil.copy(RELEASED / "homework.lesson", "mine.lesson")
    os.symlink("mine.lesson", "mine.pdf")
    refused("render", "mine.lesson", "-o", "mine.pdf")


def test_python_keeps_the_data_file():
    result = playground.train(playground.load(experiment_on("rows.playground")))
    with pytest.raises(InputError, match=r"rows\.playground: it was read as data"):
        result.save("rows.playground")
    assert Path("rows.playground").read_text() == ROWS


@pytest.mark.parametrize("name", ["a.csv", "renamed.csv"])
def test_a_file_that_was_rewritten_or_renamed_since_it_was_read_is_kept(name):
    playground.load("a.csv")
    os.rename("a.csv", "renamed.csv")
    Path("a.csv").write_text(ROWS + "1,2,new,a\n")
    with pytest.raises(InputError, match="it was read as data"):
        write_text(Path(name), "predictions")
    assert Path(name).read_text().startswith(ROWS)


def test_a_lesson_is_replaced_only_by_saving_a_lesson():
    load_lesson(path := Path(shutil.copy(RELEASED / "homework.lesson", "mine.lesson")))
    for kind in (None, "experiment"):
        with pytest.raises(InputError, match="it was read as a lesson"):
            write_text(path, "other", saving=kind)
    write_text(path, "edited", saving="lesson")
    assert path.read_text() == "edited"


def test_work_and_an_experiment_are_saved_over_themselves_and_an_export_over_the_last():
    assert main(["train", experiment_on("a.csv"), "--save", "w.playground"]) == 0
    assert main(["train", "w.playground", "--set", "training.steps=5", "--save", "w.playground"]) == 0
    playground.load_result("w.playground").save("w.playground")
    assert playground.load_result("w.playground").report["steps"] == 5
    save_experiment(open_work("e.toml", {"seed": 7}), Path("e.toml"))
    assert playground.load("e.toml").seed == 7
    assert [main(["export", "e.toml", "-o", "out.csv"]) for _ in range(2)] == [0, 0]


def test_the_experiment_of_saved_work_uses_a_data_file_that_is_beside_it_already():
    assert main(["train", "a.csv", *QUICK, "--save", "w.playground"]) == 0
    save_experiment(open_work("w.playground"), Path("again.toml"))
    assert 'path = "a.csv"' in Path("again.toml").read_text()
