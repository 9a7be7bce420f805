import pytest

from playground import Experiment
from playground.lessons.draft import Draft, draft_text, read_draft
from playground.lessons.files import course, load_lesson
from playground.lessons.lesson import Lesson


def written(draft, folder):
    (path := folder / "a.draft").write_text(draft_text(draft))
    return path


@pytest.mark.parametrize("name", [listing.name for listing in course()])
def test_each_lesson_of_the_course_reads_back_as_a_draft(name, tmp_path):
    draft = Draft.of(load_lesson(name))
    again = read_draft(written(draft, tmp_path))
    assert [step.model_dump(mode="json") for step in again.steps] == [
        step.model_dump(mode="json") for step in draft.steps
    ]
    assert again.head == draft.head


def test_a_table_is_kept_once_with_the_columns_that_are_not_in_use(tmp_path):
    text = "u,v,secret,kind\n" + "".join(f"{n},{n % 5},name{n},{'ab'[n % 2]}\n" for n in range(30))
    experiment = Experiment(data={"source": {"name": "table", "text": text, "inputs": ["u", "v"]}})
    steps = [{"experiment": experiment.edit("seed", seed)} for seed in range(3)]
    path = written(draft := Draft.of(Lesson.checked({"steps": steps})), tmp_path)
    assert read_draft(path) == draft and path.read_text().count("name29") == 1
