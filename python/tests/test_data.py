"""Every form of the same data gives the same results."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import strsaga
from pandas.testing import assert_frame_equal
from scipy import sparse
from sklearn.datasets import dump_svmlight_file


def unsorted(x: Any) -> Any:
    """Each row backwards, with every value split in two."""
    csr = sparse.csr_array(x[:, ::-1])
    columns = np.repeat(x.shape[1] - 1 - csr.indices, 2)
    return sparse.csr_array((np.repeat(csr.data / 2, 2), columns, 2 * csr.indptr), x.shape)


def wide_indices(x: Any) -> Any:
    csr = sparse.csr_array(x)
    csr.indices, csr.indptr = csr.indices.astype(np.int64), csr.indptr.astype(np.int64)
    return csr


def stored_zeros(x: Any) -> Any:
    csr = sparse.csr_array(x + 10)
    csr.data -= 10
    return csr


FORMS: dict[str, Any] = {
    "float32": lambda x: x.astype(np.float32),
    "integer": lambda x: x.astype(np.int8),
    "big-endian": lambda x: x.astype(">f8"),
    "fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x[::-1], 2, axis=1)[::-1, ::2],
    "lists": lambda x: x.tolist(),
    "csr": sparse.csr_matrix,
    "csc-float32": lambda x: sparse.csc_array(x.astype(np.float32)),
    "coo": sparse.coo_array,
    "unsorted": unsorted,
    "64-bit-indices": wide_indices,
    "stored-zeros": stored_zeros,
}
LABELS: dict[str, Any] = {
    "signs": lambda y: 2.0 * y - 1,
    "booleans": lambda y: y == 1,
    "text": lambda y: np.where(y, "spam", "ham"),
    "list": lambda y: ["spam" if it else "ham" for it in y],
    "categories": lambda y: pd.Series(np.where(y, "spam", "ham"), dtype="category"),
    "nullable": lambda y: pd.Series(y, dtype="Int64"),
    "polars": lambda y: pl.Series(y == 1),
    "column": lambda y: y.reshape(-1, 1),
}


def assert_same(one: strsaga.Results, other: strsaga.Results) -> None:
    assert_frame_equal(one.curves, other.curves, check_exact=True)


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_matrix(config: Any, xy: Any, form: str) -> None:
    x, y = xy
    other = FORMS[form](x)
    assert_same(strsaga.run(config, (other, y)), strsaga.run(config, xy))
    scores = strsaga.StreamClassifier().fit(x, y).decision_function(x)
    assert (strsaga.StreamClassifier().fit(other, y).decision_function(other) == scores).all()


@pytest.mark.parametrize("form", LABELS)
def test_forms_of_labels(config: Any, xy: Any, form: str) -> None:
    assert_same(strsaga.run(config, (xy[0], LABELS[form](xy[1]))), strsaga.run(config, xy))


def test_the_positive_label_may_be_chosen(config: Any, xy: Any) -> None:
    x, y = xy
    labels = np.where(y, "cat", np.where(x[:, 0] > 0, "dog", "ant"))
    results = strsaga.run(config | {"data.positive": ["cat"]}, (x, labels))
    assert_same(results, strsaga.run(config, xy))
    assert results.record["data"]["label_mapping"].startswith('"cat" → +1')


@pytest.mark.parametrize("positive", [True, np.False_])
def test_the_positive_label_may_be_a_boolean(config: Any, xy: Any, positive: Any) -> None:
    x, y = xy
    frame = pd.DataFrame(x).add_prefix("x")
    frame.assign(label=y == 1).to_csv("table.csv", index=False)
    as_numbers = (y == positive).astype(int)
    chosen = {"data.positive": [positive]}
    assert_same(strsaga.run(config | chosen, (x, y == 1)), strsaga.run(config, (x, as_numbers)))
    expected = strsaga.run(config, (frame, as_numbers))
    for data in [(frame, y == 1), (frame, pd.Series(y == 1, dtype="category")), "table.csv"]:
        assert_same(strsaga.run(config, data, overrides=chosen), expected)


def test_a_matrix_equals_its_file(config: Any, xy: Any) -> None:
    x, y = xy
    dump_svmlight_file(x[:500], y[:500], "rows.svm")
    dump_svmlight_file(x[500:], y[500:], "test.svm")
    from_files = strsaga.run(config, "rows.svm", test="test.svm")
    assert from_files.record["setting"]["test_rows"] == 100
    words = np.where(y, "b", "a")
    assert_same(
        strsaga.run(config, (x[:500], words[:500]), test=(x[500:], words[500:])), from_files
    )


def test_a_frame_equals_its_file(config: Any, frame: pd.DataFrame) -> None:
    frame.to_csv("table.csv", index=False)
    expected = strsaga.run(config, "table.csv")
    polars = pl.read_csv("table.csv")
    polars.write_parquet("table.parquet")
    for data in [
        frame,
        frame.convert_dtypes(),
        frame.astype(object),
        frame.astype({"city": "category", "bought": "category"}),
        (frame.drop(columns="bought"), frame.bought),
        polars,
        polars.cast({"city": pl.Categorical}),
        (polars.drop("bought"), polars["bought"]),
        pl.scan_parquet("table.parquet"),
    ]:
        results = strsaga.run(config, data)
        assert_same(results, expected)
        columns = results.record["data"]["table"]["columns"]
        assert columns[:3] == expected.record["data"]["table"]["columns"][:3]


def test_a_frame_has_times_and_weights(config: Any, frame: pd.DataFrame) -> None:
    frame["when"] = pd.date_range("2024-01-01", periods=500, freq="h", tz="UTC")[::-1]
    frame["count"] = np.arange(500) % 3
    config["data"] = {"label": "bought", "time": "when", "weight": "count"}
    config["arrivals"] = {"kind": "timestamps", "tick": "2d"}
    frame.to_csv("table.csv", index=False)
    expected = strsaga.run(config, "table.csv")
    assert expected.record["setting"]["order"] == "time" and expected.record["data"]["weighted"]
    assert_same(strsaga.run(config, frame), expected)
    assert_same(strsaga.run(config, pl.read_csv("table.csv", try_parse_dates=True)), expected)


@pytest.mark.filterwarnings("ignore:the optimum is not certified")
def test_a_frame_of_ratings(config: Any) -> None:
    random = np.random.default_rng(2)
    ratings = pd.DataFrame(
        random.integers(1, [20, 30, 6], (400, 3)), columns=["user", "item", "rating"]
    )
    ratings.to_csv("ratings.csv", index=False)
    config["model"] = {"loss": "factorization", "rank": 2}
    assert_same(strsaga.run(config, ratings), strsaga.run(config, "ratings.csv"))


def test_bad_data_is_refused_with_its_place(config: Any, xy: Any, frame: pd.DataFrame) -> None:
    x, y = xy
    spoilt, damaged = x.copy(), sparse.csr_array(x)
    spoilt[7, 2], damaged.indices[5], frame.loc[9, "age"] = np.nan, 99, np.inf
    for data, words in [
        ((spoilt, y), "row 7, column 2 of the matrix is NaN"),
        ((damaged, y), "index is out of range"),
        ((x, y[1:]), "600 rows and 599 labels"),
        ((frame, y), "500 rows and 600 labels"),
        ((x[0], y), "2-dimensional"),
        ((x[:0], y[:0]), "no rows"),
        ((x, np.where(y, 1, np.nan)), "label of row"),
        ((x, y, -np.ones(600)), "weight of row 0"),
        ((x, np.arange(600) % 3), "positive"),
        (frame, "row 9"),
    ]:
        with pytest.raises(ValueError, match=words):
            strsaga.run(config, data)
    with pytest.raises(ValueError, match="differ in form"):
        strsaga.run(config, xy, test=(x[:, 1:], y))
    with pytest.raises(TypeError, match="data must be"):
        strsaga.run(config, x)
    with pytest.raises(FileNotFoundError):
        strsaga.run(config, "absent.csv")
