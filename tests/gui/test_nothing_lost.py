"""A hasty user at the launched window. HASTY_ACTIONS and HASTY_SEED make the run longer or another."""

import errno
import os
import random
from typing import NamedTuple

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground.exchange.saved import read_work
from playground.lessons.files import course
from playground.network import edits
from tests.gui.launching import command, drop, listed, told
from tests.gui.user import click, dialogs, name_file, press

ACTIONS, SEED = int(os.environ.get("HASTY_ACTIONS", 60)), int(os.environ.get("HASTY_SEED", 0))


def write_table(path, order=range(60), classes="ab"):
    rows = (f"{n % 7}.5,{n * 0.37 % 3:.2f},{classes[n % len(classes)]}\n" for n in order)
    path.write_text("u,v,kind\n" + "".join(rows))
    return path


class Seen(NamedTuple):
    """All that a user would miss."""

    step: int
    predictions: bytes
    losses: bytes
    edits: int
    test_rows: bytes

    @classmethod
    def of(cls, number, fit, curves, edits):
        dataset = fit.problem.dataset
        predictions = fit.predict(dataset.points[:8]).tobytes()
        return cls(
            number, predictions, curves["loss.train"].tobytes(), edits, dataset.points[dataset.test].tobytes()
        )

    @classmethod
    def in_window(cls, window):
        snapshot = window.player.snapshot
        assert snapshot.problem.experiment == window.document.experiment
        return cls.of(snapshot.number, snapshot.fit, snapshot.curves, snapshot.state.edits)

    @classmethod
    def in_file(cls, path):
        work = read_work(path)
        assert work.notes == ()
        run = work.run()
        return cls.of(run.number, run.fit, run.curves(), run.state.edits)


class User:
    def __init__(self, window, settle, qtbot, folder, seed=0):
        self.window, self.document, self.player = window, window.document, window.player
        self.settle, self.qtbot, self.folder, self.random = settle, qtbot, folder, random.Random(seed)
        self.table, self.files = folder / "rows.csv", []

    def seen(self):
        self.settle(self.window)
        return Seen.in_window(self.window)

    def keys(self, keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.window.setFocus()
        press(self.window, keys)

    def recent(self):
        """What File › Recent has kept unasked, newest first."""
        self.settle(self.window)
        self.window.files.open_file.wait()
        paths = sorted(self.folder.glob("autosave/closed/*/*.playground"), key=os.path.getmtime, reverse=True)
        assert (
            len(paths)
            >= sum("Autosaved: “" in text for text in listed(self.window.files.recent))
            >= bool(paths)
        )
        return paths

    def train(self, steps=None):
        self.player.set_pace(float("inf"))
        snapshot = self.settle(self.window)
        self.player.play(
            (0 if snapshot.state.stopped else snapshot.number) + (steps or self.random.randint(3, 20))
        )
        self.settle(self.window)

    def set_rate(self):
        self.document.edit("method.learning_rate", self.random.choice([0.003, 0.02, 0.1]))

    def set_method(self):
        self.document.edit("method.name", self.random.choice(["sgd", "adam", "lbfgs", "annealing"]))

    def set_ensemble(self):
        kind = self.random.choice(["restarts", "bagging", "boosting"])
        own = {"steps_each": 2} if kind == "boosting" else {}
        self.document.edit(
            "ensemble",
            "single" if self.document.experiment.ensemble.several else {"name": kind, "size": 3, **own},
        )

    def set_test_share(self):
        self.document.edit("data.test", self.random.choice([0.2, 0.25, 0.4]))

    def choose_data(self):
        self.document.edit("data.source", self.random.choice(["moons", "sine", "xor"]))

    def add_unit(self):
        self.document.redraw("Add a unit", lambda graph: edits.add_unit(graph, 1))

    def remove_unit(self):
        self.document.redraw("Delete", lambda graph: edits.remove(graph, [(1, 0)]))

    def type_weight(self):
        self.document.set_weights("Weight", {(0, 0, 1, 0): self.random.random()})

    def draw_point(self):
        plot = self.window.cards["boundary"].plot
        if plot.isVisible():
            self.keys("D")
            self.settle(self.window)
            click(plot.viewport(), plot.area.center() + QPointF(*self.random.sample(range(-40, 40), 2)))
            self.keys("D")

    def new_start(self):
        self.keys("N")

    def restart(self):
        self.keys("R")

    def rewind(self):
        self.document.end_rewinding()
        self.player.rewind(self.random.randint(0, self.player.version.end))

    def open_example(self):
        listed(self.window.files.examples)[self.random.choice(["xor", "circle", "sine"])].trigger()

    def open_saved(self):
        if self.files:
            drop(self.window, self.random.choice(self.files))

    def open_recent(self):
        if self.recent():
            listed(self.window.menus.menus["File"])["Reopen &last work"].trigger()

    def open_lesson(self):
        self.window.classroom.open_file(course()[self.random.choice([0, 1, 9])].name)
        self.player.set_pace(float("inf"))

    def import_table(self):
        drop(self.window, write_table(self.table))
        self.settle(self.window)
        click(self.window.files.opener.dialog.confirm)

    def read_again(self):
        command(self.window, "Read the data file again")

    def change_table(self):
        self.random.choice(
            [
                lambda: write_table(self.table, self.random.sample(range(60), 60)),
                lambda: write_table(self.table, classes="abc"),
                lambda: self.table.unlink(missing_ok=True),
            ]
        )()

    def undo(self):
        self.keys("Ctrl+Z")

    def redo(self):
        self.keys("Ctrl+Y")

    def save(self, name=None):
        self.window.notice.hide()
        self.keys("Ctrl+S")
        if dialogs(self.window):
            self.files.append(self.folder / f"{name or len(self.files)}.playground")
            name_file(self.window, self.files[-1])
        told(self.qtbot, self.window, "aved")
        return "Not saved" not in self.window.notice.label.text()


@pytest.fixture
def user(start, settle, qtbot, tmp_path):
    return User(start("xor"), settle, qtbot, tmp_path, SEED)


UNDOABLE = (
    "set_rate set_method set_ensemble set_test_share choose_data add_unit remove_unit type_weight draw_point "
    "new_start restart rewind rewind open_example open_saved open_recent open_lesson import_table "
    "import_table read_again"
)
OTHERS = "train " * 10 + "undo undo undo redo redo save save save change_table change_table change_table"


def test_a_hasty_user_loses_nothing(user):
    window, stack, trained = user.window, user.document.undo_stack, None
    for name in user.random.choices(f"{UNDOABLE} {OTHERS}".split(), k=ACTIONS):
        print(name)
        before, top = user.seen(), stack.done[-1:]
        saved = getattr(user, name)()
        after = user.seen()
        if name in UNDOABLE.split() and [step.number for step in stack.done[-1:]] != [
            step.number for step in top
        ]:
            user.undo()
            assert user.seen() == before
            user.redo()
            assert user.seen() == after
        elif name == "change_table":
            assert after == before
        if saved:
            assert Seen.in_file(user.document.location.path) == after and not window.isWindowModified()
        if name == "train" and not user.document.location.in_lesson:
            trained = after
        elif trained and not goes_on_from(trained, window):
            files = [*user.recent(), *user.files]
            assert any(holds(path, trained) for path in files)
            trained = None


def went_through(curves, trained):
    losses = np.frombuffer(trained.losses)[:-1]
    return curves["step"][-1] >= trained.step and np.array_equal(curves["loss.train"][: len(losses)], losses)


def goes_on_from(trained, window):
    """Live edits and rewinding leave the run in the window."""
    return went_through(window.player.snapshot.curves, trained) and window.player.version.end >= trained.step


def holds(path, trained):
    return went_through(read_work(path).run().curves(), trained)


@pytest.mark.parametrize(
    "action",
    ["set_test_share", "choose_data", "new_start", "restart", "open_lesson", "import_table", "instant"],
)
def test_what_ends_a_run_can_be_undone_and_leaves_it_in_recent(user, action):
    user.train(15)
    user.add_unit()
    user.train(15)
    before = user.seen()
    getattr(user, action, lambda: user.keys("I"))()
    assert user.seen() != before
    assert Seen.in_file(user.recent()[0]) == before
    user.undo()
    assert user.seen() == before and user.window.classroom.tutor.lesson is None
    assert [text for _, text in user.player.snapshot.marks] == ["Add a unit"]


@pytest.mark.parametrize(("method", "rate", "diverges"), [("sgd", "1e30", True), ("adam", "30", False)])
def test_undoing_a_rate_that_spoiled_the_network_brings_the_network_back(user, method, rate, diverges):
    user.document.edit_all(
        {"method.name": method, "training.loss": "squared", "network.output.function": "identity"}, ""
    )
    user.train(60)
    before = user.seen()
    user.document.edit("method.learning_rate", float(rate))
    user.train(20)
    assert (user.player.snapshot.stopped == "diverged") == diverges
    user.undo()
    assert user.seen() == before


def test_undoing_a_harmless_edit_keeps_the_training_since(user):
    user.train(10)
    sizes = user.document.graph.sizes
    user.add_unit()
    user.train(10)
    user.undo()
    assert user.seen().step == 20 and user.player.snapshot.graph.sizes == sizes


def test_a_run_opened_from_compare_can_be_undone(user):
    user.train(10)
    user.keys("P")
    user.train(10)
    before = user.seen()
    pin = user.window.cards["compare"].page("pins").pins[0]
    user.document.open(pin.experiment, "Open", lambda run: run.resume(pin.record))
    assert user.seen().step == 10
    user.undo()
    assert user.seen() == before


def test_a_save_over_a_trained_file_leaves_that_run_in_recent(user):
    user.train(10)
    user.save()
    before = user.seen()
    user.set_test_share()
    user.save()
    assert Seen.in_file(user.files[0]).step == 0 and Seen.in_file(user.recent()[0]) == before


def test_work_outlives_its_data_file_through_undo_and_save(user):
    user.import_table()
    user.train(10)
    user.save()
    before = user.seen()
    user.open_example()
    user.seen()
    user.table.unlink()
    user.undo()
    assert user.save() and Seen.in_file(user.files[0]) == user.seen() == before


def test_a_changed_data_file_is_offered_and_read_only_on_request(user, qtbot):
    user.import_table()
    user.train(10)
    before, window = user.seen(), user.window
    write_table(user.table, range(90)[::-1], "abc")
    told(qtbot, window, "rows.csv changed on the disk")
    user.draw_point()
    assert user.seen().test_rows == before.test_rows and user.save()
    assert Seen.in_file(user.files[0]) == user.seen()
    user.undo()
    user.read_again()
    assert user.seen().step == 0 and user.document.dataset.classes == ("a", "b", "c")
    user.undo()
    assert user.seen() == before


def test_other_weights_at_the_same_step_are_a_change_and_so_is_a_future(user):
    user.train(5)
    user.type_weight()
    user.train(5)
    user.save()
    user.player.rewind(3)
    user.type_weight()
    user.train(7)
    assert user.seen().step == 10 and user.window.isWindowModified()
    user.save()
    user.train(5)
    user.player.rewind(10)
    assert user.seen().step == 10 and user.window.isWindowModified()


def test_two_windows_on_one_file_do_not_overwrite_each_other_unasked(user, start, qtbot):
    user.save()
    other = User(start(user.files[0]), user.settle, qtbot, user.folder)
    other.train(7)
    user.train(9)
    assert other.save() and not user.save()
    assert Seen.in_file(user.files[0]).step == 7 and user.window.isWindowModified()
    click(user.window.notice.action)
    name_file(user.window, user.folder / "other.playground")
    told(qtbot, user.window, "Saved other")
    assert other.save()


def test_on_a_full_disk_opening_other_work_spares_the_autosave_and_says_so(user, qtbot, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    user.train(10)
    before = user.seen()
    qtbot.waitUntil(lambda: any(user.folder.glob("autosave/open/*/*-10-*/*.playground")), timeout=20_000)
    monkeypatch.setattr(os, "fsync", full)
    user.open_example()
    told(qtbot, user.window, "could not be kept")
    user.window.close()
    assert [Seen.in_file(path) for path in user.folder.glob("autosave/**/*.playground")] == [before]


def test_hasty_new_starts_do_not_push_a_long_run_out_of_recent(user):
    user.train(3000)
    before = user.seen()
    for _ in range(18):
        user.new_start()
        user.train(1)
    assert len(paths := user.recent()) == 15 and Seen.in_file(paths[-1]) == before


def test_saved_work_opens_with_its_view(user, start):
    user.window.view.edit_all({"loss.curve": "error", "workspace": "inspect"})
    user.save()
    assert start(user.files[0]).view.value == user.window.view.value
