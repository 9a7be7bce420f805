import numpy as np
import pytest

from playground.data.sources.imported import File
from playground.exchange.predicting import predict_file
from tests.exchange.test_exports import MEASURES, rows_of, trained


def test_a_regression_s_rows_end_with_actual_less_predicted(tmp_path):
    run = trained({"data": {"source": MEASURES, "scale_targets": True}})
    rows, dataset = rows_of(run, "predictions", tmp_path), run.problem.dataset
    assert list(rows[0])[-4:] == ["predicted d", "predicted e", "error d", "error e"]
    errors = np.array([[float(row["error d"]), float(row["error e"])] for row in rows])
    np.testing.assert_allclose(errors, dataset.targets - run.fit.predict(dataset.points))
    assert np.sqrt(np.mean(errors[dataset.test] ** 2)) == pytest.approx(run.measures().error["test"])


@pytest.mark.parametrize(
    ("text", "actual"),
    [
        ("e,c,b,a\n7.5,3,2,1\nNA,3,2,1\n", {"error e": 7.5}),
        ("1,2,3,4.5,5.5\n1,2,3,,\n", {"error d": 4.5, "error e": 5.5}),
        ("a,b,c,d\n1,2,3,high\n1,2,3,low\n", {}),
        ("a,b,c\n1,2,3\n1,2,3\n", {}),
    ],
)
def test_new_rows_have_an_error_where_their_target_is_known(text, actual, tmp_path):
    (tmp_path / "new.csv").write_text(text)
    fit = trained({"data": {"source": MEASURES}}).fit
    names, *rows = predict_file(fit, File(path=str(tmp_path / "new.csv"))).rows()
    known, unknown = (dict(zip(names, row, strict=True)) for row in rows)
    assert [name for name in names if name.startswith("error")] == list(actual)
    for name, value in actual.items():
        assert known[name] == pytest.approx(value - known[name.replace("error", "predicted")])
        assert unknown[name] == "" and unknown["predicted d"] == known["predicted d"]
