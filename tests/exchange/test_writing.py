"""Writing files where Windows has rules of its own."""

import os
import sys

import pytest

from playground.exchange.file_names import portable
from playground.exchange.writing import check_destination, write_text
from playground.settings import InputError


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "marks.csv").write_text("old")
    return path


def hold(monkeypatch, tries):
    """Another program has the file open during so many tries to replace it."""
    replace, refusals = os.replace, iter(range(tries))

    def refusing(*paths):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", refusing)


def test_a_file_that_onedrive_holds_for_a_moment_is_written(old, monkeypatch):
    hold(monkeypatch, 2)
    write_text(old, "new")
    assert old.read_text() == "new"


def test_a_file_that_is_open_in_a_spreadsheet_is_kept_and_the_user_is_told_to_close_it(old, monkeypatch):
    if sys.platform != "win32":
        hold(monkeypatch, 1000)
    with old.open(), pytest.raises(InputError, match=r"marks\.csv: .*open in another program\. Close it"):
        write_text(old, "new")
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("nul.csv", "nul_.csv"),
        ("COM1.a.csv", "COM1_.a.csv"),
        ("at 12:30.csv", "at 12_30.csv"),
        ("?.csv", "_.csv"),
    ],
)
def test_a_name_that_windows_reserves_is_refused_there_with_one_that_works(
    tmp_path, monkeypatch, name, allowed
):
    monkeypatch.setattr("playground.exchange.writing._IS_WINDOWS", True)
    with pytest.raises(InputError, match=f"Windows does not allow that name. Try '{allowed}'"):
        check_destination(tmp_path / name, ".csv")
    with pytest.raises(InputError, match="Windows does not allow"):
        write_text(tmp_path / name, "rows")
    write_text(tmp_path / allowed, "rows")
    assert [path.name for path in tmp_path.iterdir()] == [allowed]


@pytest.mark.parametrize("name", ["console.csv", "my aux.csv", "com10.csv", "données 螺旋.csv"])
def test_other_names_are_left_alone(name):
    assert portable(name) == name
