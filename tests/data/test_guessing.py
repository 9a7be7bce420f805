import csv

import numpy as np
import pytest

from playground.data.dataset import summary
from playground.data.sources.imported import File
from playground.settings import InputError
from tests.data.saving import as_csv

N = 60
RNG = np.random.default_rng(0)
U, V, W = RNG.uniform(1, 9, (3, N)).round(2)
FLAG, WORD = RNG.integers(2, size=N), RNG.choice(["day", "night"], N)
REGION, CODE = RNG.choice(["north", "south", "west"], N), RNG.integers(1, 4, N)
RESPONSE = (30 * U + 10 * V + 8 * FLAG + 8 * (WORD == "day") + RNG.normal(0, 5, N)).round(1)
KIND = np.where(U + V > 10, "big", "small")
SERIAL = RNG.permutation(np.arange(1_000_003, 9_000_000, 7919))[:N]
NAMES = [f"item {n}" for n in range(N)]

# The columns and the target. If that is a guess, the likeliest other candidate follows.
TARGETS = {
    "a flag among the inputs": ({"area": U, "far": V, "garden": FLAG, "rent": RESPONSE}, "rent", ["area"]),
    "a word among the inputs": ({"years": U, "shift": WORD, "load": V, "cost": RESPONSE}, "cost", ["years"]),
    "several words": (
        {"age": U, "shift": WORD, "bmi": V, "region": REGION, "cost": RESPONSE},
        "cost",
        ["age"],
    ),
    "two measurements and a class": ({"length": U, "width": V, "kind": KIND}, "kind", []),
    "three measurements and a class": ({"length": U, "width": V, "mass": W, "kind": KIND}, "kind", []),
    "the class first": ({"kind": KIND, "length": U, "width": V, "mass": W}, "kind", []),
    "a named target in the middle": ({"length": U, "Outcome": FLAG, "region": REGION}, "Outcome", []),
    "a class between coordinates": ({"x": U, "kind": KIND, "y": V}, "kind", ["y"]),
    "a flag before a response named as an input": (
        {"V1": U, "V2": FLAG, "V3": V, "V4": RESPONSE},
        "V4",
        ["V1"],
    ),
    "a class that the others explain": ({"length": U, "kind": KIND, "width": V, "mass": W}, "kind", ["mass"]),
    "words first and a count last": (
        {"form": REGION, "l": U, "d": V, "rings": np.rint(RESPONSE)},
        "form",
        ["rings"],
    ),
    "a count first and a response last": (
        {"rooms": CODE, "area": U, "far": V, "rent": RESPONSE},
        "rooms",
        ["rent"],
    ),
    "a response first and a code last": (
        {"range": RESPONSE, "cell": U, "mass": V, "plant": CODE},
        "plant",
        ["range"],
    ),
    "a response first and a word last": (
        {"price": RESPONSE, "area": U, "far": V, "side": REGION},
        "side",
        ["price"],
    ),
    "a response first and a number last": (
        {"price": RESPONSE, "area": U, "far": V, "age": W},
        "age",
        ["price"],
    ),
    "classes at both ends": ({"SeedId": range(N), "grew": FLAG, "deep": U, "shed": REGION}, "shed", ["grew"]),
    "twenty classes first": ({"glyph": [f"k{n % 20}" for n in range(N)], "w": U, "h": V}, "h", ["glyph"]),
    "twenty classes last": ({"w": U, "h": V, "glyph": [f"k{n % 20}" for n in range(N)]}, "glyph", []),
    "two named targets": ({"w": U, "h": V, "label": FLAG, "species": KIND}, "species", ["label"]),
    "free text last": ({"area": U, "far": V, "rent": RESPONSE, "name": NAMES}, "rent", ["area"]),
    "a test's result": ({"sugar": U, "mass": V, "test": FLAG}, "test", []),
}


@pytest.mark.parametrize("case", TARGETS)
def test_the_target_is_named_or_at_an_end_and_any_doubt_is_told(load, case):
    columns, target, others = TARGETS[case]
    found = summary(load(as_csv(columns)))
    assert (found["target"], found["other_targets"][:1]) == (target, others)
    if others and case != "two named targets":
        assert {target, *found["other_targets"]} == columns.keys() - {"SeedId", "name"}
    assert summary(load(as_csv(columns), target=target))["other_targets"] == []


NO_INPUTS = {
    "patient id": RNG.permutation(N) * 3,
    "sample": SERIAL,
    "row": range(N),
    "line": range(1, N + 1),
    "Zip code": RNG.integers(10_000, 10_030, N),
    "packet": [f"K/{n} x" if n % 4 == 0 else n * 977 for n in range(N)],
    "account": [f"{n * 37:06}" for n in range(N)],
    "name": NAMES,
    "train": RNG.choice(["T", "F"], N),
    "is_test": FLAG,
    "part": RNG.choice(["Train", "test", "validation"], N),
    "fold": RNG.integers(5, size=N),
    "year": [2020] * N,
    "empty": [""] * N,
}


@pytest.mark.parametrize("name", NO_INPUTS)
def test_ids_codes_flags_text_and_constants_are_neither_inputs_nor_targets(load, name):
    extra, rest = {name: NO_INPUTS[name]}, {"far": V, "rent": RESPONSE}
    layouts = [extra | {"area": U} | rest, {"area": U} | extra | rest]
    if name not in ("sample", "account"):  # At the end, long numbers are as likely to be a response.
        layouts.append({"area": U} | rest | extra)
    for columns in layouts:
        for inputs in (None, "all"):
            found = summary(load(as_csv(columns), inputs=inputs))
            assert (found["inputs"], found["target"], found["unused"]) == (["area", "far"], "rent", [name])


def test_a_serial_number_is_known_without_a_header_and_a_price_is_not_taken_for_one(load):
    assert load(as_csv({1: SERIAL, 2: KIND, 3: U, 4: V, 5: W}, False)).input_names == ("column 3", "column 4")
    for price in (SERIAL // 100 * 100, RNG.integers(100_000, 999_999, N)):
        assert load(as_csv({"price": price, "area": U, "kind": KIND})).input_names == ("price", "area")


@pytest.mark.parametrize("name", ["income", "Annual Income", "netSales", "pop_2020", "rent (€)"])
def test_an_amount_of_seven_digits_is_known_by_its_name(load, name):
    for amounts in (SERIAL, np.sort(SERIAL)):
        assert load(as_csv({name: amounts, "area": U, "kind": KIND})).input_names == (name, "area")


def test_an_amount_of_seven_digits_is_known_by_what_it_goes_with(load):
    columns = {"Umsatz": (1e6 + 5e5 * U).astype(int) + SERIAL // 9, "area": U, "kind": KIND}
    assert load(as_csv(columns)).input_names == ("Umsatz", "area")


def test_an_id_alone_is_no_input(load):
    with pytest.raises(InputError, match="no column of numbers or categories"):
        load(as_csv({"id": range(N), "text": NAMES, "label": FLAG}))


def test_words_too_many_to_be_classes_are_still_named_at_the_end(load):
    dataset = load(as_csv({"w": [*U, *V], "h": [*V, *W], "glyph": [f"k{n % 40}" for n in range(2 * N)]}))
    assert dataset.other_targets == ("glyph", "w")


def test_counts_that_end_in_a_word_are_a_category(load):
    dataset = load(as_csv({"children": ["0", "1", "2", "3+"] * 15, "pay": U, "class": KIND}), inputs="all")
    assert (dataset.skipped, dataset.categories) == (0, {0: ("0", "1", "2", "3+")})


def test_a_table_gets_two_inputs_with_categories_where_numbers_are_lacking(load):
    assert load(as_csv({"shift": WORD, "size": U, "class": KIND})).input_names == ("shift", "size")
    dataset = load(as_csv({"shift": WORD, "size": U, "rooms": CODE, "mass": V, "class": KIND}))
    assert (dataset.input_names, dataset.unused) == (("size", "mass"), ("shift", "rooms"))


def test_ranges_and_all_yield_to_columns_of_those_names(load):
    text = as_csv({"a": U, "b": V, "c": W, "d": FLAG, "kind": KIND})
    assert load(text, inputs="2-4").input_names == ("b", "c", "d")
    assert load(text, inputs=["4", "1-3"], target="b").input_names == ("d", "a", "c")
    text = as_csv({"a": U, "all": V, "1-2": W, "kind": KIND})
    assert [load(text, inputs=name).input_names for name in ("all", "1-2")] == [("all",), ("1-2",)]


OFFERED = ("Auto.csv", "abalone.csv", "letterdata.csv", "mushrooms.csv")
"""The tables whose usual target is not the first guess."""


def test_course_tables_get_their_usual_target_or_offer_it(public_data):
    folder = public_data / "tables"
    with (folder / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        entries = [
            row for row in csv.DictReader(manifest, delimiter="\t") if row["file"] != "horse-colic.data"
        ]
    for entry in entries:
        source = File(path=str(folder / entry["file"]))
        usual, choice = source.table().names[int(entry["target_column"]) - 1], source.choice()
        assert usual in choice.targets + choice.other_targets, entry["file"]
        assert source.edit("target", usual).choice().task == entry["task"], entry["file"]
        assert choice.targets == (usual,) or entry["file"] in OFFERED
