import csv
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.data.dataset import load_dataset, summary
from playground.data.description import Data
from playground.data.sources.imported import File, Pasted
from playground.data.tables import files, layout
from playground.settings import InputError
from tests.data.saving import spreadsheet, zipped

POINTS = [[1.5, -2], [0.25, 1200], [3, 4.5], [7.75, 8]]
ROWS = "1.5,-2,a\n0.25,1200,b\n3,4.5,a\n7.75,8,b\n"
PLAIN = "x,y,kind\n" + ROWS


def test_published_files_give_the_figures_of_their_manifest(public_data):
    folder = public_data / "as-published"
    with (folder / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        entries = list(csv.DictReader(manifest, delimiter="\t"))
    for entry in entries:
        source = File(
            path=str(folder / entry["file"]),
            inputs=[entry[axis] for axis in "xy" if entry[axis]],
            target=entry["label"],
            encoding="gbk" if "GBK" in entry["quirk"] else None,
        )
        found = summary(load_dataset(Data(source=source), 0))
        assert found["rows"] == int(entry["usable_rows"]), entry["file"]
        assert str(len(found["classes"]) or found["task"]) == entry["classes"], entry["file"]
        assert found["means"] == pytest.approx([float(entry[f"mean_{axis}"]) for axis in "xy" if entry[axis]])
        assert source.edit_all({"inputs": None, "target": None}).choice().targets == (found["target"],)
    assert "set its encoding" in File(path=str(folder / "watermelon3_0_Ch.csv")).table().notes[0]


def test_zip_code_digits_are_recognised_as_images(public_data):
    choice = File(path=str(public_data / "benchmarks" / "zip_test.csv.gz")).choice()
    assert (choice.image, choice.targets, len(choice.inputs)) == ((16, 16), ("digit",), 256)


SPELLINGS = {
    "no header": ROWS,
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "spaces and decimal commas": PLAIN.replace(",", "  ").replace(".", ","),
    "lined up with tabs": "x\t\ty\tkind\n1.5\t\t-2\ta\n0.25\t1200\tb\n3\t\t4.5\ta\n7.75\t\t8\tb",
    "quoted thousands": PLAIN.replace("1200", '"1,200"'),
    "a true minus": PLAIN.replace("-", "−").encode("utf-8-sig"),
    "money": PLAIN.replace("-2", "($2.00)").replace("1200", "1 200 €"),
    "2- and full-width digits": PLAIN.replace("-2", "2-").replace("4.5", "４．５").encode("utf-16"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "trailing separators": "x,y,kind\n" + ROWS.replace("\n", ",\n"),
    "titles, comments and a total": f'Survey, 2024\n\n# a "note\n{PLAIN},,\nTotal,99,\nSource: us',
    "units": "x,y,kind\n(cm),(kg),\n" + ROWS,
    "repeated header": PLAIN.replace("3,4.5", "Part two\nx,y,kind\n3,4.5"),
    "NumPy": "# x y kind\n" + ROWS.replace(",", " "),
    "R": '"x" "y" "kind"\n"1" 1.5 -2 "a"\n"2" 0.25 1200 "b"\n"5" 3 4.5 "a"\n"9" 7.75 8 "b"',
    "pandas": ",0,1,kind\n0,1.5,-2,a\n1,0.25,1200,b\n2,3,4.5,a\n3,7.75,8,b",
    "ID and label first": "Case ID,kind,x,y\n17,a,1.5,-2\n4,b,0.25,1200\n9,a,3,4.5\n30,b,7.75,8",
    "a note over two lines": 'x,y,kind,note\n1.5,-2,a,"one,\ntwo"\n0.25,1200,b,\n3,4.5,a,\n7.75,8,b,',
    "ARFF": "% c\n@relation r\n@attribute 'x 1' real\n@attribute y real\n@attribute k {a,b}\n@data\n" + ROWS,
    "KEEL": "@relation r\n@attribute k{a,b}\n@attribute x real\n@attribute y real\n@outputs k\n@data\n"
    "a, 1.5, -2\nb, 0.25, 1200\na, 3, 4.5\nb, 7.75, 8",
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-8 with a mark": ROWS.encode("utf-8-sig"),
    "gzip": gzip.compress(PLAIN.encode()),
    "zip": zipped({"table.csv": PLAIN}),
    "ods": spreadsheet(
        cover=[["Read me"]],
        data=[["x", "y", "kind"], *([*p, k] for p, k in zip(POINTS, "abab", strict=True))],
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_table_reads_the_same_however_it_is_written(load, spelling):
    dataset = load(SPELLINGS[spelling])
    assert dataset.points.tolist() == POINTS
    assert (dataset.classes, dataset.targets.tolist(), dataset.skipped) == (("a", "b"), [0, 1, 0, 1], 0)


def test_libsvm_leaves_out_zeros(load):
    dataset = load("+1 1:0.5 2:3\n-1 2:4 # note\n-1\n1 1:2")
    assert dataset.points.tolist() == [[0.5, 3], [0, 4], [0, 0], [2, 0]]
    assert dataset.targets.tolist() == [1, 0, 0, 1]


def test_spellings_of_a_label_are_one_class_and_numbers_sort_as_numbers(load):
    assert load("x,k\n.1,10\n.2,1.0e+01\n.3,+2\n.4,2.0\n").classes == ("2", "10")
    assert load("x,k\n.1,Très bon\n.2, très  bon\n.3,Très bon\n.4,-\n".encode("cp1252")).classes == (
        "-",
        "Très bon",
    )
    assert len(load("x,k\n.1,\xe9\n.2,e\u0301\n.3,e\n", encoding="utf-8").classes) == 2
    assert load("x,k\n.1,1_2\n.2,12\n.3,1_2\n").classes == ("12", "1_2")


def test_every_row_left_out_is_accounted_for(load):
    dataset = load("x,y,kind\n1o,2,a\n" + ROWS * 3 + "n/a,1,a\n?,1,a\n1,1,\n1,2,3,a\n1,1,c\n")
    assert (len(dataset.points), dataset.skipped) == (13, 5)
    assert [note.partition(" of table0")[::2] for note in dataset.notes] == [
        ("Row 18", " has 4 cells where there are 3 columns; that row was left out."),
        ("Row 15 has 'n/a' in column 'x'; 2 such rows were left out.", ""),
        ("Row 2 has '1o' in column 'x'; that row was left out.", ""),
        ("Row 17 has nothing in column 'kind'; that row was left out.", ""),
        ("The class 'c' has one row only, row 19. Is it mistyped?", ""),
    ]


def test_a_slip_in_the_first_row_does_not_make_it_a_header(load):
    dataset = load("1.5x,2,3.5\n4,5,6.5\n7.5,8,9\n0.5,1,2.5\n")
    assert (dataset.input_names, dataset.skipped) == (("column 1", "column 2"), 1)


def test_a_doubtful_number_is_refused_until_the_decimal_mark_is_given(load):
    text = "x;kind\n5;a\n1,234;b\n"
    with pytest.raises(InputError, match=r"Row 3 .* '1,234' .* 1234 or 1\.234\. Set decimal"):
        load(text)
    assert load(text, decimal=",").points[1] == 1.234
    assert load(text, decimal=".").points[1] == 1234


def test_a_workbook_knows_its_numbers_and_sheets(load):
    book = spreadsheet(one=[["x", "k"], [1, "a"], [2, "b"]], two=[["x", "k"], [1.234, "a"], [2, "b"]])
    assert load(book, sheet="two", decimal=",").points.tolist() == [[1.234], [2]]
    with pytest.raises(InputError, match="Its sheets are 'one', 'two'"):
        load(book, sheet=3)


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        ("", {}, "no table of numbers"),
        ("x,y,kind\n", {}, "no table of numbers"),
        ("x,y,kind\n1,5,2,5,a\n3,5,4,5,b\n", {}, "decimal commas"),
        (PLAIN.replace("-2,a", '-2,"a'), {}, "Row 2 .* quotation"),
        (
            PLAIN,
            {"target": "kind", "task": "regression"},
            "Row 2 has 'a' in column 'kind', which is not a number",
        ),
        (PLAIN, {"target": "kynd"}, "Did you mean 'kind'"),
        (PLAIN, {"target": 0}, "numbered from 1 to 3"),
        (PLAIN, {"inputs": [1], "target": "x"}, "chosen twice"),
        (PLAIN, {"image": [2, 2]}, "4 pixels"),
        (PLAIN, {"encoding": "klingon"}, "no encoding"),
        (PLAIN, {"test_path": "nowhere.csv"}, "no file nowhere.csv"),
        (PLAIN.replace(",b", ",a"), {"target": 3}, "two classes or more"),
        (PLAIN.replace("1200", "1e200"), {}, "Row 3 .* limit"),
        ("".join(f"{n}.5,k{n}\n" for n in range(33)), {"target": 2}, "more than 32 classes"),
        ("1," * 2000 + "1", {}, "1,024 inputs"),
        ("1 1:1 99999999:1", {}, "1,024 inputs"),
        (gzip.compress(PLAIN.encode())[:-9], {}, "damaged"),
        (zipped({"a": PLAIN, "b": PLAIN}), {}, "unpack it"),
    ],
    ids=lambda value: str(value)[:20] if not isinstance(value, bytes) else "bytes",
)
def test_a_refusal_names_its_cause(load, content, choices, message):
    with pytest.raises(InputError, match=message):
        load(content, **choices)


def test_size_limits_hold_for_what_is_unpacked(load, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 1000)
    monkeypatch.setattr(layout, "MOST_ROWS", 8)
    assert len(load(ROWS * 2).points) == 8
    for content in (ROWS * 3, ROWS * 99, gzip.compress(ROWS.encode() * 99), zipped({"a": ROWS * 99})):
        with pytest.raises(InputError, match=r"more than (8 rows|0 MB)"):
            load(content)


def test_a_test_file_replaces_the_test_share_and_matches_columns_by_name(load, tmp_path):
    (tmp_path / "test.csv").write_text("kind,y,x\nB,20,10\nc,40,30\n")
    dataset = load(PLAIN, test_path=str(tmp_path / "test.csv"))
    assert dataset.points[dataset.train].tolist() == POINTS
    assert dataset.points[dataset.test].tolist() == [[10, 20], [30, 40]]
    assert dataset.targets[dataset.test].tolist() == [1, 2]
    assert "only in the test file" in dataset.notes[-1]


def test_several_targets_make_a_regression(load):
    dataset = load("a,b,c\n1,2,3\n4,5,6\n", target=["c", 1])
    assert (dataset.points.tolist(), dataset.targets.tolist()) == ([[2], [5]], [[3, 1], [6, 4]])
    assert summary(dataset)["target"] == ["c", "a"]


def test_a_pasted_range_has_a_preview_and_a_proposal():
    source = Pasted(text="day\tsales\n1\t2,5\n2\t3,25\n3\t7\n")
    assert source.table().preview(2) == [("1", "2,5"), ("2", "3,25")]
    assert (source.choice().inputs, source.choice().task) == (("day",), "regression")
    assert source.rows(0).targets.tolist() == [[2.5], [3.25], [7]]


def test_a_file_is_read_again_only_when_it_changes_and_reading_can_be_cancelled(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(ROWS * 10_000)
    data, heard = Data(source=File(path=str(path))), []

    def cancel(share):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        load_dataset(data, 0, cancel)
    load_dataset(data, 0, heard.append)
    assert heard == sorted(heard) and heard[0] < 0.5 and heard[-1] == 1
    assert len(load_dataset(data.edit("test", 0.5), 1, cancel).test) == 20_000
    path.write_text(ROWS)
    assert load_dataset(data, 0).points.tolist() == POINTS


@given(
    st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=12),
    st.sampled_from([(",", "."), ("\t", "."), (" ", "."), (";", ","), ("\t", ","), (" ", ",")]),
)
def test_numbers_survive_any_separator_and_decimal_mark(values, marks):
    separator, decimal = marks
    rows = [f"{value:.17e}{separator}{value!r}{separator}{row % 2}" for row, value in enumerate(values)]
    source = Pasted(text="\n".join(rows).replace(".", decimal), inputs=(1, 2), target=3)
    assert source.rows(0).points.tolist() == [[value, value] for value in values]


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(list(SPELLINGS.values())))
    content = bytearray(content.encode() if isinstance(content, str) else content)
    scraps = st.sampled_from([bytes([byte]) for byte in b"\n\t ,;.\"'#@:%{0"]) | st.binary(max_size=3)
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.integers(0, 12))] = draw(scraps)
    return bytes(content)


@settings(max_examples=200)
@given(st.binary(max_size=100) | damaged(), st.sampled_from([None, True, False]))
def test_any_bytes_give_a_data_set_or_a_message(tmp_path_factory, content, header):
    path = tmp_path_factory.mktemp("bytes") / "table"
    path.write_bytes(content)
    try:
        dataset = load_dataset(Data(source=File(path=str(path), header=header)), 0)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert len(dataset.train) and np.isfinite(dataset.points).all() and np.isfinite(dataset.targets).all()
