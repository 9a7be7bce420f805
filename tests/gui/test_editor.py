import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from playground.lessons.files import load_lesson, parse_lesson
from playground.lessons.lesson import LessonStep
from tests.gui.looking import faults
from tests.gui.user import choose, click, press, tick, type_into

TWO_STEPS = """
title = "Two"
chapter = "First things"
summary = "It has two steps."
[[steps]]
title = "A"
train = 5
pace = 500
show = ["boundary"]
view = { without = ["scores"], diagnosis = true }
[[steps]]
title = "B"
text = "Beat {{1:error.test}}."
train = 5
keep = [1]
question = { text = "Which?", choices = ["Up; far", "Down"], answer = "Down", beside = 1 }
"""


@pytest.fixture
def window(open_window, settle):
    settle(window := open_window(size=(1024, 768)))
    return window


def test_the_editor_sets_every_key_of_a_step_and_of_the_lesson(window, settle, tmp_path):
    author, form = window.classroom.author, window.classroom.author.form
    press(window, "Ctrl+T")
    click(author.duplicate)

    def fill_in(tab, *typed):
        assert faults(settle(window) and window) == [] and author.list.visibleRegion().rectCount()
        click(form.tabs.buttons[tab])
        for box, text in typed:
            type_into(box, text)

    words, cards, callouts, asking, challenge, more = form.pages.values()
    fill_in("Text", (author.name, "All"), (words.title, "Second"), (words.remember, "Mind this."))
    words.text.setPlainText("Words")
    words.notes.setPlainText("Notes")
    words.presenter_notes.setPlainText("Mine")
    fill_in("Cards", (cards.train, "20"), (cards.pace, "4"), (cards.label, "Slow"))
    for path, entry in (
        ("show", "Network"),
        ("controls", "Learning rate"),
        ("keep", "1. Untitled step"),
        ("view.without", "Gradient bars under the network"),
    ):
        tick(cards.lists[path], entry)
    choose(cards.point, "boundary")
    click(cards.pinned)
    click(cards.diagnosis)
    fill_in("Callouts", (callouts.new_at, "point:3"), (callouts.rows[0].words, "This one"))
    fill_in("Question", (asking.question, "How good?"), (asking.within, "2%"), (asking.ask, "Why?"))
    choose(asking.guessed.choice, "other")
    type_into(asking.guessed.typed, "brier")
    choose(asking.beside, 1)
    fill_in("Goals", (challenge.goals.bound, "10%"), (challenge.limit, "50"), (challenge.hints, "One; Two"))
    tick(challenge.lists["locked"], "All the data")
    click(challenge.at_rest, QPointF(8, challenge.at_rest.height() / 2))
    window.document.edit("method.learning_rate", 0.1)
    click(challenge.solve)
    fill_in("More", (more.summary, "In short"), (more.chapter, "One"))
    choose(more.claims.measure.choice, "other")
    choose(more.claims.side, "between")
    claimed = (more.claims.measure.typed, "nonsense"), (more.claims.less, "1:loss.test")
    fill_in("More", *claimed, (more.claims.bound, "-1; 0"))
    assert not author.steps[1].claims
    fill_in("More", (more.claims.measure.typed, "loss.test"), (more.claims.bound, "-1; 0"))
    fill_in("Text")
    author.save_to(path := tmp_path / "all.lesson")

    lesson = load_lesson(path)
    step = lesson.steps[1]
    unset = {key for key, value in step if value == LessonStep().get(key)}
    assert unset == {"experiment", "set", "study", "resume"}, "A challenge cannot resume."
    assert (lesson.title, lesson.summary, lesson.chapter) == ("All", "In short", "One")
    assert (step.pace, step.point, step.view.without) == (4, "boundary", ("gradient_bars",))
    assert (step.question.measure, step.question.within, step.question.beside) == ("brier", 0.02, 1)
    assert (lesson.steps[0].view.compare.curve, step.view.compare.curve) == ("loss.train", "loss.held_out")
    (claim,) = step.claims
    assert (claim.measure, claim.less, claim.above, claim.below) == ("loss.test", "1:loss.test", -1, 0)


def test_a_line_that_is_still_being_typed_is_saved_and_stays_with_its_step(window, tmp_path):
    author = window.classroom.author
    press(window, "Ctrl+T")
    remember = author.form.words.remember
    remember.setFocus()
    QTest.keyClicks(remember, "First")
    click(author.duplicate)
    remember.selectAll()
    QTest.keyClicks(remember, "Second")
    author.save_to(path := tmp_path / "typed.lesson")
    assert [step.remember for step in load_lesson(path).steps] == ["First", "Second"]


def test_show_and_update_keep_what_the_window_does_not_show(window, settle):
    author = window.classroom.author
    author.take(lesson := parse_lesson(TWO_STEPS))
    for place in (0, 1):
        author.list.setCurrentRow(place)
        click(author.go)
        settle(window)
        click(author.update_step)
    for before, after in zip(lesson.steps, author.steps, strict=True):
        for path in ("train", "pace", "show", "keep", "pinned", "view.without", "view.diagnosis"):
            assert after.get(path) == before.get(path), path
    window.document.open(window.document.experiment.edit("seed", 3), "Open")
    settle(window)
    click(author.update_step)
    assert (author.steps[1].experiment.seed, author.steps[1].train) == (3, 5)


def test_steps_keep_naming_one_another_when_they_move_or_follow_another_lesson(window):
    author = window.classroom.author
    press(window, "Ctrl+T")
    author.take(parse_lesson(TWO_STEPS))
    step = author.steps[2]
    assert (step.text, step.keep, step.question.beside) == ("Beat {{2:error.test}}.", (2,), 2)
    click(author.up)
    author.list.setCurrentRow(2)
    type_into(author.form.asking.why, "Because.")
    assert (author.steps[2].question.beside, author.steps[2].question.choices) == (1, ("Up; far", "Down"))
    assert (author.lesson().chapter, author.lesson().summary) == ("First things", "It has two steps.")


def test_a_new_lesson_is_not_saved_over_the_last_and_can_be_undone(window, tmp_path):
    author = window.classroom.author
    author.take(parse_lesson(TWO_STEPS))
    author.save_to(path := tmp_path / "two.lesson")
    before = author.lesson()
    click(author.new)
    assert (author.steps, author.name.text(), author.path) == ([], "", None)
    click(author.undo)
    assert author.lesson() == before and author.path == path


def test_each_trial_asks_its_questions_and_leaves_to_the_editor(window, settle):
    author, tutor = window.classroom.author, window.classroom.tutor
    press(window, "Ctrl+T")
    click(author.form.tabs.buttons["Question"])
    author.form.asking.question.setFocus()
    for text in ("Which?", "A; B"):
        QTest.keyClicks(window.focusWidget(), text)
        press(window, "Tab")
    for _ in range(2):
        click(author.play)
        settle(window)
        assert tutor.waiting and not author.isVisible()
        click(window.classroom.panel.predict.choices[0])
        click(window.classroom.panel.leave)
        assert author.isVisible()
