"""Categories, filled gaps and all columns, from the table to predictions."""

import csv
import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder

from playground import Experiment, InputError
from playground.analysis.result import finish, report
from playground.cli import main
from playground.data.dataset import load_dataset
from playground.data.description import Data
from playground.data.scaling import Scaling, input_labels
from playground.data.sources.imported import File
from playground.exchange.exports import export
from playground.exchange.opening import open_work
from playground.exchange.predicting import predict_file
from playground.exchange.saved import read_work, save_work
from playground.exchange.work import Work
from playground.lessons.recording import with_own_data
from playground.network.halting import Halt
from playground.studies.rivals import fit_rival
from playground.training.resampling import folds
from playground.training.run import Run
from tests.data.saving import as_csv

N = 90
RNG = np.random.default_rng(1)
SIZE, PLANT = RNG.uniform(1, 9, N).round(2), RNG.choice([10, 2, 7], N)
SOIL, LIT = RNG.choice(["clay", "=loam", "wet sand"], N), RNG.choice(["no", "yes"], N)
YIELD = (SIZE + 4 * (SOIL == "clay") + 3 * (PLANT == 7) + RNG.normal(0, 0.1, N)).round(2)
WHOLE = {"size": SIZE, "soil": SOIL, "lit": LIT, "plant": PLANT, "yield": YIELD}
GAPPY = WHOLE | {
    "size": ["NA" if n % 9 == 0 else size for n, size in enumerate(SIZE)],
    "soil": ["?" if n % 10 == 1 else soil for n, soil in enumerate(SOIL)],
}
CHOICES = {"inputs": "all", "categories": ["plant"], "missing": "fill"}


def data_of(columns, **choices):
    return Data(source={"name": "table", "text": as_csv(columns), **CHOICES, **choices})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("farm.csv").write_text(as_csv(GAPPY))
    return tmp_path


@pytest.fixture
def run(folder):
    changes = {f"data.source.{key}": value for key, value in CHOICES.items()}
    return finish(open_work("farm.csv", changes | {"training.steps": 30}).run())


@pytest.fixture
def printed(capsys):
    def printed(words):
        assert main([*words.split(), "--json"]) == 0
        out, err = capsys.readouterr()
        return json.loads(out) | {"told": err}

    return printed


def test_categories_become_indicators_as_in_scikit_learn():
    data = data_of(WHOLE)
    dataset = load_dataset(data, 0)
    inputs = Scaling.fit(data, dataset, dataset.train).inputs(dataset.points)
    encoder = OneHotEncoder(drop="if_binary", sparse_output=False)
    assert np.array_equal(
        inputs[:, 1:], np.hstack([encoder.fit_transform(c[:, None]) for c in (SOIL, LIT, PLANT)])
    )
    assert input_labels(data, dataset)[3:6] == ("soil = wet sand", "lit = yes", "plant = 2")


def test_gaps_are_filled_from_the_training_rows_alone_in_each_fold_too():
    dataset = load_dataset(data_of(GAPPY), 0)
    sizes = np.where(np.arange(N) % 9, SIZE, np.nan)[:, None]
    for part in (dataset, *folds(dataset, 0, 3)):
        assert np.array_equal(
            part.points[:, :1], SimpleImputer(strategy="median").fit(sizes[part.train]).transform(sizes)
        )
    assert dataset.categories[1][-1] == "(missing)" and (dataset.points[1::10, 1] == 3).all()
    assert load_dataset(data_of(GAPPY, missing="drop"), 0).skipped == 18


def test_a_slip_or_a_missing_target_is_not_filled():
    columns = WHOLE | {"size": ["1o", *SIZE[1:]], "yield": [*YIELD[:-1], ""]}
    assert load_dataset(data_of(columns), 0).skipped == 2


def test_a_value_that_the_training_rows_lack_has_all_its_indicators_0():
    plain = load_dataset(data_of(WHOLE), 0)
    soil = SOIL.copy()
    soil[[plain.test[0], plain.train[0]]] = "peat", "silt"
    data = data_of(WHOLE | {"soil": soil})
    dataset = load_dataset(data, 0)
    assert "No training row has 'peat' in column 'soil'" in dataset.notes[-1]
    fold = next(part for part in folds(dataset, 0, 3) if plain.train[0] in part.test)
    for part, row in ((dataset, plain.test[0]), (fold, plain.train[0])):
        indicators = Scaling.fit(data, part, part.train).inputs(part.points)[:, 1:5]
        assert not indicators[row].any() and indicators[part.train].sum(axis=1).tolist() == [1] * len(
            part.train
        )


def test_features_of_a_category_are_passed_over_and_drawn_points_take_its_nearest_value():
    data = data_of(WHOLE, inputs=["size", "lit"]).edit("features", ["x1", "x2", "x1^2", "x1*x2", "sin(x2)"])
    dataset = load_dataset(data.edit("drawn.added", [[2.5, 0.8, 1.0], [2.5, -3, 1.0]]), 0)
    assert input_labels(data, dataset) == ("size", "lit = yes", "size²")
    assert dataset.points[-2:, 1].tolist() == [1, 0]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " "])
@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_words_alone_is_read(load, separator, header):
    columns = {
        "soil": ["clay", "sand", "loam"] * 4,
        "light": ["sun", "shade"] * 6,
        "class": ["up", "down"] * 6,
    }
    dataset = load(("Trial, 2024\n" + as_csv(columns, header)).replace(",", separator).replace("\n", "\r\n"))
    assert (len(dataset.points), dataset.classes, dataset.has_header) == (12, ("down", "up"), header)
    assert dataset.categories == {0: ("clay", "loam", "sand"), 1: ("shade", "sun")}


def test_a_first_row_with_a_word_among_numbers_is_no_header(load):
    rows = ["5more,low,no", "2,high,yes", "3,low,no", "4,low,yes", "5more,high,no", "2,high,yes"]
    dataset = load("\n".join(rows), inputs="all", categories=[1])
    assert len(dataset.points) == 6 and dataset.categories[0] == ("2", "3", "4", "5more")


def test_the_limits_on_values_and_classes(load):
    def table(values, classes):
        return as_csv(
            {"word": [f"w{n % values}" for n in range(200)], "k": [f"k{n % classes}" for n in range(200)]}
        )

    dataset = load(table(64, 32))
    assert (len(dataset.categories[0]), len(dataset.classes)) == (64, 32)
    with pytest.raises(InputError, match="more than 64 different values"):
        load(table(65, 2), inputs="word")
    with pytest.raises(InputError, match=r"indicator for each value .* limit is 1,024"):
        load(
            as_csv(
                {c: [f"w{(n + c) % 60}" for n in range(600)] for c in range(20)} | {"class": [0, 1] * 300}
            ),
            inputs="all",
            header=True,
        )
    assert not load(as_csv({"x": np.arange(52) / 2, "n": np.arange(52) % 13})).classes


def test_the_linear_baseline_sees_indicators():
    dataset = load_dataset(data_of(WHOLE), 0)
    x = np.hstack([SIZE[:, None], OneHotEncoder(sparse_output=False).fit_transform(np.c_[SOIL, LIT, PLANT])])
    expected = LinearRegression().fit(x[dataset.train], YIELD[dataset.train]).predict(x)
    for model, within in (("linear", 1e-8), ("pursuit", 0.5)):
        found = fit_rival(model, dataset, 0, 1, Halt()).predict(dataset.points)
        assert found[:, 0] == pytest.approx(expected, abs=within)


def test_saved_work_and_a_recorded_lesson_keep_categories_and_gaps(run, folder):
    save_work(Work.of(run), folder / "farm.playground")
    recorded = with_own_data(run.experiment)
    Path("farm.csv").unlink()
    for other in (read_work(folder / "farm.playground").run(), finish(Run(recorded))):
        dataset, own = other.problem.dataset, run.problem.dataset
        assert report(other) == report(run) and dataset.categories == own.categories
        assert np.array_equal(dataset.gaps, own.gaps)


@pytest.mark.parametrize("kind", ["numpy", "torch"])
def test_an_exported_script_takes_words_and_gaps(run, folder, kind):
    export(run, kind, folder / "farm.py")
    dataset, text = run.problem.dataset, Path("farm.py").read_text(encoding="utf-8")
    rows = list(zip(*(GAPPY[name] for name in dataset.input_names), strict=True))
    names = {"np": np}
    # What leads to the network's inputs is the same in both, and needs no PyTorch.
    exec(text[text.index("INPUTS =") : text.index("return (x - CENTRE) / SPREAD") + 28], names)
    assert names["inputs"](rows) == pytest.approx(run.fit.scaling.inputs(dataset.points))
    assert not names["inputs"]([[1, "peat", "NO", "3"]])[0, 1:].any()
    if kind == "torch":
        exec(text[text.index("POINTS =") : text.index("TARGETS =")], names)
        assert names["inputs"](names["POINTS"]) == pytest.approx(run.setup.samples["train"].inputs)
        pytest.importorskip("torch")
    assert runpy.run_path("farm.py")["predict"](rows) == pytest.approx(run.fit.predict(dataset.points))


def test_exported_predictions_have_words_that_stay_text(run, folder):
    export(run, "predictions", folder / "out.csv")
    with open("out.csv", encoding="utf-8-sig") as stream:
        assert {row["soil"] for row in csv.DictReader(stream)} == {"clay", "'=loam", "wet sand", "(missing)"}


def test_predict_matches_columns_by_name_or_place_and_never_trains(run, folder, printed):
    run.rewind(20)
    save_work(Work.of(run), folder / "farm.playground")
    expected = run.fit.predict(run.problem.dataset.points)[:, 0]
    inputs = {name: GAPPY[name] for name in run.problem.dataset.input_names}
    shuffled = {"note": range(N), **{name.upper(): inputs[name] for name in reversed(inputs)}}
    for text in (as_csv(shuffled), as_csv(inputs, False), as_csv(GAPPY, False)):
        Path("new.csv").write_text(text)
        assert printed("predict farm.playground new.csv")["predictions"] == pytest.approx(expected)
    Path("new.csv").write_text("size,soil,lit,plant\n2,peat,no,7\n2x,clay,no,7\n3,=loam,no,7\n")
    found = printed("predict farm.playground new.csv -o out.csv")
    assert found["predictions"][1] is None and "'peat'" in found["told"] and "Row 3 has '2x'" in found["told"]
    assert Path("out.csv").read_text(encoding="utf-8-sig").splitlines()[2:] == [
        "2x,clay,no,7,",
        f"3,'=loam,no,7,{found['predictions'][2]}",
    ]


def test_another_table_is_refused_though_a_name_in_its_header_is_a_category_s_value(tmp_path):
    (tmp_path / "old.csv").write_text(as_csv({"soil": SOIL, "lit": LIT, "class": SIZE > 5}))
    (tmp_path / "new.csv").write_text("clay,depth\n0.5,0.5\n2.5,0.5\n0.2,0.9\n2.9,0.1\n")
    source = {"name": "file", "path": str(tmp_path / "old.csv")}
    fit = Run(Experiment(data={"source": source})).fit
    with pytest.raises(InputError, match="lacks the input"):
        predict_file(fit, File(path=str(tmp_path / "new.csv")))


@pytest.mark.parametrize(
    ("columns", "texts"),
    [
        (
            {"a": SIZE, "class": np.where(SIZE > 5, "high", "low")},
            ["a\n1.5\n8.5\n", "1.5\n8.5", "b;a\n0;1,5\n0;8,5"],
        ),
        (
            {"soil": SOIL, "lit": LIT, "class": np.where(LIT == "yes", "high", "low")},
            ["clay,no\n=loam,yes", "lit,soil\nno,clay\nyes,clay"],
        ),
    ],
)
def test_predict_labels_tables_as_small_as_one_column_or_two_rows_of_words(folder, printed, columns, texts):
    Path("known.csv").write_text(as_csv(columns))
    printed("train known.csv --set training.steps=60 --save known.playground")
    for text in texts:
        Path("new.csv").write_text(text)
        found = printed("predict known.playground new.csv")
        assert found["predictions"] == ["low", "high"] and found["probabilities"][0][1] > 0.5


@pytest.mark.parametrize(
    ("work", "text", "message"),
    [
        ("farm.playground", "size,soil,plant\n1,clay,2\n", "lacks the input 'lit'"),
        ("farm.playground", "1,2\n3,4\n", "has 2 columns"),
        ("farm.playground", "size,soil,lit,plant\nbig,clay,no,2\nsmall,clay,no,2\n", "'big' .* not a number"),
        ("farm.csv", "size\n1\n", "no trained network"),
    ],
)
def test_predict_refuses_what_it_cannot_match(run, folder, capsys, work, text, message):
    save_work(Work.of(run), folder / "farm.playground")
    Path("new.csv").write_text(text)
    assert main(["predict", work, "new.csv"]) == 2
    assert re.search(message, capsys.readouterr().err)


def test_every_command_takes_the_columns_and_names_its_guesses(folder, printed):
    assert "Not used: 'soil', 'lit'" in printed("data farm.csv")["told"]
    assert printed("data farm.csv --inputs 1-3")["means"][1:] == [None, None]
    tuned = printed(
        "tune farm.csv --inputs all --target lit --over width=2,3 --folds 2 --set training.steps=3"
    )
    assert len(tuned["scores"]) == 2
    Path("doubt.csv").write_text(as_csv({"soil": SOIL, "size": SIZE, "lit": LIT}))
    assert "could as well be 'soil'" in printed("train doubt.csv --set training.steps=1")["told"]
    assert printed("train farm.csv --inputs all --set method=hmc --set training.steps=2")["steps"] == 2


def test_a_test_file_whose_labels_end_in_a_stop_has_the_same_classes(load, tmp_path):
    (tmp_path / "test.csv").write_text("x,class\n1.5,low.\n7.5,high.\n")
    dataset = load("x,class\n1,low\n8,high\n2.5,low\n9,high\n", test_path=str(tmp_path / "test.csv"))
    assert (dataset.classes, dataset.targets[dataset.test].tolist()) == (("high", "low"), [1, 0])
    assert "'low' and 'low.' were taken to be the same." in dataset.notes


def test_test_labels_that_the_training_rows_lack_are_diagnosed_and_not_called_overfitting(folder, printed):
    Path("known.csv").write_text(as_csv({"x": SIZE, "class": np.where(SIZE > 5, "high", "low")}))
    Path("test.csv").write_text(as_csv({"x": SIZE, "class": np.where(SIZE > 5, "hi", "low")}))
    found = printed("train known.csv --set data.source.test_path=test.csv")
    assert found["diagnosis"] == ["unseen_labels"] and "labelled 'hi'" in found["told"]


@pytest.mark.parametrize("factor", [3000, 1e-5])
def test_an_unscaled_target_is_diagnosed_as_that_and_nothing_else(factor):
    experiment = Experiment(data=data_of(WHOLE | {"yield": YIELD * factor}), training={"steps": 100})
    assert report(finish(Run(experiment)))["diagnosis"] == ["unscaled_targets"]
    assert report(finish(Run(experiment.edit("data.scale_targets", True))))["diagnosis"] == []


def test_the_default_network_does_not_overfit_columns_of_noise(folder, printed):
    noise = dict(zip("abcdef", RNG.normal(size=(6, 40)).round(2), strict=True))
    Path("noise.csv").write_text(as_csv(noise | {"class": [0, 1] * 20}))
    assert printed("train noise.csv --inputs all")["loss"]["test"] < 0.8


def test_with_all_columns_the_default_network_keeps_up_with_a_linear_model(public_data):
    folder = public_data / "tables"
    with (folder / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        entries = [row for row in csv.DictReader(manifest, delimiter="\t") if row["linear_model"]]
    for entry in entries:
        chosen = {"inputs": "all", "missing": "fill", "target": int(entry["target_column"])}
        work = open_work(str(folder / entry["file"]), {f"data.source.{key}": v for key, v in chosen.items()})
        allowed = float(entry["linear_model"]) + 0.04 * (entry["task"] == "classification")
        assert finish(work.run()).measures().error["test"] <= allowed, entry["file"]
