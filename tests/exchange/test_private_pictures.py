"""Every file that is written holds a picture's reduced pixels, and nothing else of it."""

import base64
import io
import re
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

import playground
from playground import InputError
from playground.exchange.exports import export
from playground.exchange.saved import read_work, save_experiment, save_whole_work
from playground.homework.assigning import students_copy
from playground.homework.hand_in import Solution
from playground.homework.marking import Marker
from playground.homework.progress import blank_page
from playground.lessons.draft import Draft, draft_text
from playground.lessons.files import lesson_text, parse_lesson
from playground.lessons.lesson import Lesson
from playground.lessons.recording import with_own_data
from tests.data.photos import SECRETS, private_photo

SMALL = {"data.source.size": 24, "network.hidden": [{"units": 4}], "training.steps": 2}
GOAL = {"says": "Any painting", "measure": "psnr.train", "above": 0}


@pytest.fixture
def result(tmp_path):
    return playground.train(playground.load(private_photo(tmp_path)).edit_all(SMALL))


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as zipped:
        return b"\n".join(name.encode() + zipped.read(name) for name in zipped.namelist())


def test_no_file_has_the_original_or_its_metadata_or_its_folder(result, tmp_path):
    (out := tmp_path / "out").mkdir()
    work, run = result.work, result.work.run()
    result.save(out / "saved.playground")
    save_whole_work(work, out / "autosave.playground")
    save_experiment(work, out / "experiment.toml")
    lesson = Lesson(experiment=work.experiment, steps=[{"train": 2, "goals": [GOAL], "locked": ["seed"]}])
    (out / "mine.lesson").write_text(lesson_text(lesson))
    (out / "copy.lesson").write_text(students_copy(lesson))
    (out / "draft.json").write_text(
        draft_text(Draft.of(lesson.edit("experiment", with_own_data(work.experiment))))
    )
    other = lesson.edit("experiment.data.source", {"name": "picture"})
    solution = Solution.of(run.state, run.problem, other.experiment)
    blank_page(other).edit("solutions", {1: solution}).write(out / "own.answers")
    with_pixels = set(out.iterdir())
    export(run, "numpy", out / "n.py")
    export(run, "torch", out / "t.py")
    for path in out.iterdir():
        pictures = [base64.b64decode(text) for text in re.findall(rb"iVBOR[\w+/=]+", contents(path))]
        assert bool(pictures) == (path in with_pixels), path.name
        assert [word for word in SECRETS if word in contents(path) + b"".join(pictures)] == [], path.name
        for picture in map(Image.open, map(io.BytesIO, pictures)):
            assert (picture.size, picture.info, dict(picture.getexif())) == ((24, 16), {}, {}), path.name


def test_saved_work_opens_whole_without_the_original_and_can_only_shrink(result, tmp_path):
    result.save(tmp_path / "a.playground")
    save_experiment(result.work, tmp_path / "a.toml")
    painted = result.painting()
    shutil.rmtree(tmp_path / "Secret folder")
    assert np.array_equal(playground.load_result(tmp_path / "a.playground").painting(), painted)
    assert np.array_equal(playground.train(playground.load(tmp_path / "a.toml")).painting(), painted)
    work = read_work(tmp_path / "a.playground")
    assert work.dataset.photograph == (16, 24) and work.run().number == 2
    assert playground.train(work.experiment.edit("data.source.size", 12)).painting().shape == (8, 12, 3)
    with pytest.raises(InputError, match=r"Only 24 pixels .* open the original"):
        playground.train(work.experiment.edit("data.source.size", 48))


def test_a_challenge_on_the_lecturers_picture_is_marked_from_the_lesson_alone(result, tmp_path):
    lesson = parse_lesson(
        lesson_text(Lesson(experiment=result.experiment, steps=[{"train": 2, "goals": [GOAL]}]))
    )
    shutil.rmtree(tmp_path / "Secret folder")
    copy = parse_lesson(students_copy(lesson))
    run = playground.train(copy.experiments[0]).work.run()
    solution = Solution.of(run.state, run.problem, copy.experiments[0])
    blank_page(copy).edit("solutions", {1: solution}).write(tmp_path / "a.answers")
    assert [each.points for each in Marker(lesson).mark((tmp_path / "a.answers").read_bytes()).earned] == [1]


def test_a_lesson_may_not_read_a_picture_from_the_disk():
    with pytest.raises(InputError, match="reads no other file"):
        parse_lesson('experiment.data.source = { name = "picture", path = "a.png" }\n[[steps]]')
