"""Tables that are easy to misread without a word."""

import csv
import io
import json
import runpy
import struct
import tracemalloc
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

import playground
from playground.cli import main
from playground.settings import InputError
from tests.data.saving import as_csv, excel, spreadsheet, zipped

N = 30
RNG = np.random.default_rng(2)
U, V, W = RNG.uniform(1, 9, (3, N)).round(2)
KIND, CODE = np.where(U + V > 10, "big", "small"), np.arange(N) % 3
ROWS = [["u", "v", "kind"], *zip(U.tolist(), V.tolist(), KIND.tolist(), strict=True)]


@pytest.fixture
def data(tmp_path, monkeypatch, capsys):
    """What `playground data --json` says of a table, with its notes as one text."""
    monkeypatch.chdir(tmp_path)

    def data(table, *words):
        table = as_csv(table) if isinstance(table, dict) else table
        Path("table").write_bytes(table if isinstance(table, bytes) else table.encode())
        if main(["data", "table", "--json", *words]):
            raise InputError(capsys.readouterr().err)
        out, err = capsys.readouterr()
        assert json.loads(out)["notes"] == err.splitlines()
        return json.loads(out) | {"notes": err}

    return data


def matlab(arrays, **how):
    savemat(stream := io.BytesIO(), arrays, **how)
    return stream.getvalue()


def one_hot(spell=int):
    return {f"is_{name}": [spell(code == place) for code in CODE] for place, name in enumerate("abc")}


@pytest.mark.parametrize("spell", [int, bool, float])
@pytest.mark.parametrize("first", [False, True])
def test_one_hot_columns_are_the_classes_and_no_inputs(data, spell, first):
    columns = one_hot(spell) | {"u": U, "v": V} if first else {"u": U, "v": V} | one_hot(spell)
    found = data(columns, "--inputs", "all")
    assert (found["inputs"], found["classes"]) == (["u", "v"], {"is_a": 10, "is_b": 10, "is_c": 10})


def test_the_other_one_hot_columns_do_not_give_a_chosen_one_away(data):
    found = data({"u": U} | one_hot(), "--inputs", "all", "--target", "is_b")
    assert found["inputs"] == ["u"] and "'is_a', 'is_c' (would give the answer away)" in found["notes"]


def test_a_row_of_two_classes_or_none_is_left_out_and_other_numbers_are_refused(load):
    columns = {"u": U} | one_hot()
    columns["is_a"][1], columns["is_c"][2] = 1, 0
    chosen = {"target": ["is_a", "is_b", "is_c"], "task": "classification"}
    dataset = load(as_csv(columns), **chosen)
    assert dataset.targets.tolist() == np.delete(CODE, [1, 2]).tolist() and "no one class" in dataset.notes[0]
    with pytest.raises(InputError, match="Row 2 has '7' in column 'is_b'"):
        load(as_csv(columns | {"is_b": [7] * N}), **chosen)


@pytest.mark.parametrize("slip", ["-", "l", 2])
def test_one_slip_does_not_hide_one_hot_columns(data, slip):
    columns = {"u": U} | one_hot()
    columns["is_b"][4] = slip
    found = data(columns, "--inputs", "all")
    assert (found["inputs"], found["skipped"], len(found["classes"])) == (["u"], 1, 3)


def test_a_slip_beside_the_first_date_does_not_make_that_row_the_header(data):
    found = data({"day": DAYS, "sales": ["about 5", *U[1:]]})
    assert (found["inputs"], found["skipped"]) == (["day"], 1)


def test_a_table_with_no_input_says_why_each_column_is_none(data):
    with pytest.raises(InputError, match=r"'day' \(looks like an ID"):
        data({"day": 45292 + 5 * np.arange(N) + CODE, "sales": U})


def test_one_hot_inputs_beside_a_named_target_stay_inputs(data):
    assert data({"class": KIND, "u": U} | one_hot(), "--inputs", "all")["inputs"] == ["u", *one_hot()]


@pytest.mark.parametrize("code", [-999, 9999, -9999.9])
def test_a_code_for_a_gap_is_named_and_can_be_set(data, code):
    columns = {"u": np.where(CODE == 0, code, U), "v": V, "kind": KIND}
    assert f"missing_values = [{code}]" in data(columns)["notes"]
    found = data(columns, "--set", f"data.source.missing_values=[{code}]")
    assert (found["rows"], found["means"][0]) == (20, pytest.approx(U[CODE > 0].mean()))


def test_the_advice_on_a_code_keeps_the_words_that_are_gaps_already(data):
    assert 'missing_values = [-999, "NA"]' in data({"u": [-999, "NA", *U[2:]], "v": V, "kind": KIND})["notes"]


def test_a_large_value_among_others_like_it_is_no_code(data):
    assert data({"u": [999, *(100 * U[1:])], "v": V, "kind": KIND})["notes"] == ""


def test_na_can_be_a_class(data):
    columns = {"u": ["", *U[1:]], "v": V, "region": np.array(["EU", "NA", "AS"])[CODE]}
    assert "missing_values = []" in data(columns)["notes"]
    assert data(columns, "--set", "data.source.missing_values=[]")["classes"] == {"AS": 10, "EU": 9, "NA": 10}


def test_a_code_for_a_gap_is_one_in_new_rows_and_scripts_too(data):
    Path("a.csv").write_text(as_csv({"u": np.where(CODE == 0, -999, U), "v": V, "kind": KIND}))
    source = {"name": "file", "path": "a.csv", "missing_values": [-999], "missing": "fill"}
    result = playground.train(playground.Experiment(data={"source": source}, training={"steps": 20}))
    result.save("a.playground")
    expected = result.predict([[np.nan, 2.0]])
    assert np.array_equal(playground.load_result("a.playground").predict([[-999, 2]]), expected)
    assert np.array_equal(result.predict({"u": [-999], "v": [2]}), expected)
    assert main(["export", "a.playground", "-o", "a.py"]) == 0
    assert runpy.run_path("a.py")["predict"]([[-999, 2]]) == pytest.approx(expected)


DAYS = [date.fromordinal(date(2024, 1, 3).toordinal() + 9 * n) for n in range(N)]


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y-%m-%dT00:00:00Z", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y 12:00 AM", "%d-%b-%y"],
)
def test_dates_are_days(data, form):
    found = data({"day": [day.strftime(form) for day in DAYS], "sales": U})
    expected = np.mean([(day - date(1970, 1, 1)).days for day in DAYS])
    assert (found["inputs"], found["rows"], found["means"]) == (["day"], N, [expected])


def test_dates_that_could_be_read_both_ways_are_refused_until_the_order_is_set(data):
    columns = {"day": [f"1/{month}/2024" for month in range(1, 13)], "sales": U[:12]}
    with pytest.raises(InputError, match=r"'1/2/2024'.*day_first"):
        data(columns)
    means = [
        data(columns, "--set", f"data.source.day_first={first}")["means"][0] for first in ("true", "false")
    ]
    assert means[1] == (date(2024, 1, 6) - date(1970, 1, 1)).days + 0.5 and means[0] > means[1] + 150


def test_dates_are_exported_and_predicted_as_dates(data):
    Path("a.csv").write_text(as_csv({"day": DAYS, "sales": U}))
    assert main(["train", "a.csv", "--set", "training.steps=5", "--save", "a.playground"]) == 0
    for name in ("out.csv", "out.py"):
        assert main(["export", "a.playground", "-o", name]) == 0
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["day"] for row in rows] == list(map(str, DAYS))
    for predict in (playground.load_result("a.playground").predict, runpy.run_path("out.py")["predict"]):
        assert predict([[str(DAYS[4])]])[0, 0] == pytest.approx(float(rows[4]["predicted sales"]))


def test_lakhs_are_numbers(data):
    found = data({"u": U[:12], "v": V[:12], "price": ['"33,45,000"', '"95,000"', '"1,02,03,004.5"'] * 4})
    assert found["target"] == "price" and data(Path("table").read_text(), "--inputs", "price")["means"] == [
        (3_345_000 + 95_000 + 10_203_004.5) / 3
    ]


def test_round_amounts_in_a_short_table_are_no_classes_but_numbered_ones_are(data):
    assert data({"u": U[:20], "minutes": 10 * (np.arange(20) % 10)})["task"] == "regression"
    assert data({"u": U[:20], "glyph": np.arange(20) % 10})["task"] == "classification"


HEADED = {
    "numbers above the header": excel(
        {"s": [[None, 1, 2], ROWS[0], *([u, v, int(kind == "big")] for u, v, kind in ROWS[1:])]}
    ),
    "a survey's three headers": "u,v,kind\nHow far?,How long?,Which?\n"
    + ",".join(['"{""ImportId"":""QID1""}"'] * 3)
    + "\n"
    + as_csv({1: U, 2: V, 3: KIND}, False),
    "a sheet that describes the columns": excel(
        {"About": [["column", "least", "most"], ["u", 1, 9], ["v", 1, 9]], "Data": ROWS}
    ),
    "Orange's one row": as_csv({"cD#kind": KIND, "mC#w": W, "C#u": U, "v": V}),
    "Orange's three rows with commas": "kind,w,u,v\nd,c,c,c\nclass,meta,,\n"
    + as_csv({1: KIND, 2: W, 3: U, 4: V}, False),
}


@pytest.mark.parametrize("case", HEADED)
def test_the_header_and_the_table_are_found(data, case):
    found = data(HEADED[case], "--inputs", "all")
    assert (found["inputs"], found["target"], found["rows"], found["skipped"]) == (["u", "v"], "kind", N, 0)


def test_spaces_between_numbers_with_a_tab_before_the_name(data):
    text = "".join(
        f'{u}   {v}   {w}\t"plot {n} north"\n' for n, (u, v, w) in enumerate(zip(U, V, W, strict=True))
    )
    found = data(text, "--inputs", "all")
    assert (found["rows"], found["means"], found["unused"]) == (
        N,
        pytest.approx([U.mean(), V.mean()]),
        ["column 4"],
    )


def test_rows_whose_cells_are_shifted_are_left_out(data):
    text = "".join(
        f"{U[n]},,{V[n]},{n % 2}\n" if n in (4, 9) else f"{U[n]},{V[n]},{n % 2},\n" for n in range(N)
    )
    found = data(text, "--inputs", "all")
    assert (found["rows"], found["skipped"], len(found["classes"])) == (N - 2, 2, 2)


MATLAB = {
    "version 4": matlab({"X": np.c_[U, V], "y": CODE[:, None].astype(float)}, format="4"),
    "a column for each observation": matlab({"cropInputs": [U, V], "cropTargets": np.eye(3)[CODE].T}),
}


@pytest.mark.parametrize("case", MATLAB)
def test_matlab_files(data, case):
    found = data(MATLAB[case], "--inputs", "all")
    assert (found["means"], list(found["classes"].values())) == (
        pytest.approx([U.mean(), V.mean()]),
        [10] * 3,
    )


def test_every_column_and_sheet_that_is_left_out_is_named_with_its_reason(data):
    columns = {"id": range(N), "u": U, "year": [2020] * N, "remark": ["late", "ill"] + [""] * (N - 2)}
    columns |= {"name": [f"a b{n}" for n in range(N)], "fold": CODE, "v": V, "w": W, "class": KIND}
    notes = data(columns)["notes"]
    for told in ("'id' (looks like an ID", "'year' (the same", "'remark' (nearly empty", "'name' (free text"):
        assert told in notes and told in data(columns, "--inputs", "all")["notes"]
    assert "'fold' (marks a split" in notes and "'w' (not chosen" in notes
    assert data(columns, "--inputs", "id,year,name,fold")["inputs"] == ["id", "year", "name", "fold"]
    notes = data(excel({"old": ROWS, "new": ROWS, "more": ROWS}, hidden=["old"]))["notes"]
    assert "'old' (hidden)" in notes and "'more' (not chosen)" in notes


def test_a_value_that_occurs_once_among_common_ones_is_told(data):
    columns = {"u": U, "soil": ["clay.", *np.array(["clay", "sand", "clay"])[CODE[1:]]], "class": KIND}
    assert "'clay.' of column 'soil' has one row only, row 2" in data(columns)["notes"]


def test_a_guess_offers_every_other_candidate_in_python_too(data):
    found = data({"price": W, "ill": CODE % 2, "u": U, "v": V})
    assert (found["target"], sorted(found["other_targets"])) == ("v", ["ill", "price", "u"])
    with pytest.warns(UserWarning, match="'v' is a guess"):
        playground.load("table")


def test_classes_at_the_end_that_nothing_explains_are_a_guess_beside_a_response(data):
    assert (
        "pay"
        in data({"u": U, "v": V, "pay": 2 * U + V, "moved": np.array(["no", "yes"])[CODE % 2]})[
            "other_targets"
        ]
    )


def test_a_wrong_choice_is_answered_with_all_the_right_ones():
    with pytest.raises(InputError, match=r"'auto', 'cross_entropy', 'hinge', .* or 'normal', not 'mse'"):
        playground.Experiment(training={"loss": "mse"})


def with_member_changed(content, member, old, new):
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    return zipped(members | {member: members[member].replace(old, new)})


@pytest.mark.parametrize("cell", ["XFD2002", "XFD1048576"])
def test_a_stray_cell_far_from_the_table_is_named_before_the_cells_between_are_made(data, cell):
    stray = f'<row r="{cell[3:]}"><c r="{cell}"><v>1</v></c></row></sheetData>'.encode()
    content = with_member_changed(excel({"s": ROWS}), "xl/worksheets/sheet1.xml", b"</sheetData>", stray)
    with pytest.raises(InputError, match=f"filled cells .* as far as {cell}"):
        data(content)


def test_a_stray_cell_in_an_open_document_is_refused_too(data):
    stray = (
        '<table:table-row table:number-rows-repeated="9000"><table:table-cell/></table:table-row>'
        "<table:table-row>"
        '<table:table-cell table:number-columns-repeated="1000"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row></table:table>'
    )
    with pytest.raises(InputError, match="filled cells are spread over 9,032 rows and 1,001 columns"):
        data(with_member_changed(spreadsheet(s=ROWS), "content.xml", b"</table:table>", stray.encode()))


def test_a_stray_cell_in_an_old_workbook_is_refused_too(data):
    sheet = bytes.fromhex("0908 1000 0006 1000")
    numbers = [struct.pack("<5Hd", 0x203, 14, row, column, 0, 1.5) for row, column in ((0, 0), (65535, 255))]
    with pytest.raises(InputError, match="spread over 65,536 rows and 256 columns"):
        data(bytes.fromhex("d0cf11e0") + sheet + b"".join(numbers))


SPARSE = {
    "MATLAB": matlab({"X": csc_matrix(([1.0], ([0], [0])), shape=(20_000, 1000))}),
    "JSON": json.dumps([{"a": 1}] * 20_000 + [dict.fromkeys(range(999), 1)]),
    "LIBSVM": "1 1:2\n" * 20_000 + "0 1000:1\n",
}


@pytest.mark.parametrize("case", SPARSE)
def test_a_table_of_nearly_nothing_but_empty_cells_is_refused(data, case):
    with pytest.raises(InputError, match="1,000 columns, but only"):
        data(SPARSE[case])


def test_short_rows_under_many_names_are_refused_before_they_are_filled_up(data):
    text = ",".join(f"c{n}" for n in range(1000)) + "\n" + ("1," * 999 + "1\n") * 200 + "1,2\n" * 50_000
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="stop short of them"):
            data(text)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_file_that_crashes_its_library_is_refused(data):
    content = bytearray(matlab({"X": np.c_[U, V], "y": CODE[:, None]}))
    content[content.index(b"X\0\0\0") + 4] = 0xEE  # SciPy looks this type up in a table, without a check.
    with pytest.raises(InputError, match="damaged"):
        data(bytes(content))


def test_the_shared_cases_are_read_rightly(data, public_data):
    def read(name, *words):
        return data((public_data / "misread" / name).read_bytes(), "--inputs", "all", *words)

    shapes = {
        "spaces-then-tab.data": (30, 2, 0),
        "one-hot-target.csv": (30, 2, 3),
        "samples-in-columns.mat": (30, 3, 3),
        "lakh-grouping.csv": (30, 2, 0),
        "notes-sheet-first.xlsx": (30, 2, 2),
        "numbers-above-header.xlsx": (30, 3, 2),
        "with-categorical.mat": (30, 2, 2),
        "few-long-rows.csv": (27, 2, 2),
        "date-input.csv": (80, 1, 0),
        "split-column-01.csv": (30, 2, 2),
        "minutes-last.csv": (20, 3, 0),
    }
    for name, shape in shapes.items():
        found = read(name)
        assert (found["rows"], len(found["inputs"]), len(found["classes"])) == shape, name
    offers = {
        "target-first.csv": "Precio",
        "target-before-last.csv": "salary",
        "target-in-middle.csv": "disease",
    }
    assert all(target in read(name)["other_targets"] for name, target in offers.items())
    told = {
        "stray-category.csv": "'clay.'",
        "amount-as-id.csv": "'compensation'",
        "with-categorical.mat": "'group'",
    }
    assert all(words in read(name)["notes"] for name, words in told.items())
    found = read("missing-code.csv", "--set", "data.source.missing_values=[-999]")
    assert found["rows"] == 23  # Five lack the rain, and two more the yield.
    found = read(
        "missing-code.csv",
        "--set",
        "data.source.missing_values=[-999]",
        "--inputs",
        "rain",
        "--target",
        "sun",
    )
    assert (found["rows"], round(found["means"][0], 2)) == (25, 4.76)
    assert read("survey-three-headers.csv")["target"] == "Q3"
    for name in ("stray-cell.xlsx", "one-byte-changed.mat"):
        with pytest.raises(InputError, match="cannot be read"):
            read(name)
