"""StreamClassifier and StreamRegressor, beside scikit-learn, River and the command."""

import doctest
import pickle
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from river import datasets, evaluate, metrics, preprocessing
from scipy import sparse
from scipy.special import expit
from sklearn.datasets import dump_svmlight_file
from sklearn.utils.estimator_checks import check_estimator
from strsaga import StreamClassifier, StreamRegressor, _estimators

PARAMETERS = [{}, {"l2": 1e-3}]


@pytest.mark.parametrize("kind", [StreamClassifier, StreamRegressor])
@pytest.mark.parametrize("parameters", PARAMETERS, ids=["default", "l2"])
def test_scikit_learns_checks(kind: Any, parameters: Any) -> None:
    checks = check_estimator(kind(**parameters), on_fail=None, on_skip=None)
    assert len(checks) > 50
    failed = {it["check_name"]: it["exception"] for it in checks if it["status"] == "failed"}
    assert failed == {}


def test_the_docstrings() -> None:
    assert doctest.testmod(_estimators) == (0, 5)


@pytest.mark.parametrize(
    "classes", [[0, 1], [-1.0, 1.0], [False, True], ["ham", "spam"], ["Yes", "no"]]
)
def test_labels_come_back_as_they_were_given(xy: Any, classes: Any) -> None:
    x, y = xy
    labels = np.array(classes)[y]
    model = pickle.loads(pickle.dumps(StreamClassifier(shuffle=False).fit(x, labels)))
    plain = StreamClassifier(shuffle=False).fit(x, y)
    assert list(model.classes_) == classes and model.predict(x).dtype == labels.dtype
    assert model.score(x, labels) == plain.score(x, y) > 0.7
    assert_allclose(model.predict_proba(x), plain.predict_proba(x))
    assert_allclose(x @ model.coef_[0] + model.intercept_, model.decision_function(x))
    row = dict(enumerate(x[0]))
    assert model.predict_one(row) == model.predict(x[:1])[0]
    assert model.predict_proba_one(row)[classes[1]] == pytest.approx(model.predict_proba(x)[0, 1])


@pytest.mark.parametrize("parameters", PARAMETERS)
def test_batches_single_rows_and_pickles_give_one_model(xy: Any, parameters: Any) -> None:
    x, y = xy
    weights = np.arange(600) % 3
    whole = StreamClassifier(shuffle=False, **parameters).fit(x, y, weights)
    parts, single = StreamClassifier(**parameters), StreamClassifier(**parameters)
    for part in np.array_split(np.arange(600), 7):
        parts = pickle.loads(pickle.dumps(parts.partial_fit(x[part], y[part], None, weights[part])))
    for row, label, weight in zip(x, y, weights.tolist(), strict=True):
        single.learn_one(dict(enumerate(row)), label, weight)
    assert whole.n_samples_seen_ == 400
    assert_array_equal(parts.coef_, whole.coef_)
    assert_allclose(single.coef_, whole.coef_, rtol=1e-5)


@pytest.mark.parametrize(("parameters", "options"), [({}, ""), ({"l2": 1e-3}, "--l2 1e-3")])
@pytest.mark.parametrize("kind", [StreamClassifier, StreamRegressor])
def test_model_files_are_the_commands(
    xy: Any, command: Any, kind: Any, parameters: Any, options: str
) -> None:
    x, y = xy
    dump_svmlight_file(x, y, "rows.svm", zero_based=False)
    loss = "squared" if kind is StreamRegressor else "logistic"
    command(f"train rows.svm --model theirs --loss {loss} {options}")
    ours, theirs = kind(shuffle=False, **parameters).fit(x, y), kind.load("theirs")
    assert_allclose(theirs.coef_, ours.coef_, rtol=1e-5)
    assert theirs.l2 == ours.l2
    ours.save("ours")
    lines = command("predict rows.svm --model ours").splitlines()
    assert_allclose([float(it.split()[0]) for it in lines], ours.predict(x), atol=1e-5)
    assert theirs.partial_fit(x, y).n_samples_seen_ == 1200
    other = StreamClassifier if kind is StreamRegressor else StreamRegressor
    with pytest.raises(ValueError, match=kind.__name__):
        other.load("ours")


def test_a_model_of_ids_from_zero_keeps_its_columns(xy: Any, command: Any) -> None:
    x, y = xy
    dump_svmlight_file(x, y, "rows.svm", zero_based=True)
    command("train rows.svm --model theirs")
    expected = StreamClassifier(shuffle=False).fit(x, y).decision_function(x)
    assert_allclose(StreamClassifier.load("theirs").decision_function(x), expected, atol=1e-4)


def test_tables_are_read_as_the_command_reads_them(frame: pd.DataFrame, command: Any) -> None:
    frame.to_csv("table.csv", index=False)
    command("train table.csv --model theirs")
    x, y = frame.drop(columns="bought"), frame.bought
    ours, theirs = StreamClassifier(shuffle=False).fit(x, y), StreamClassifier.load("theirs")
    assert ours.weights_["city=Oslo"] > 0.5 and "age is missing" in ours.weights_
    assert ours.weights_ == pytest.approx(theirs.weights_, abs=1e-4)
    expected = ours.predict_proba(x)
    assert_array_equal(ours.predict_proba(x[x.columns[::-1]]), expected)
    assert_allclose(ours.predict_proba(pl.read_csv("table.csv")), expected)
    rows = x.to_dict("records")
    assert_allclose([ours.predict_proba_one(row)["yes"] for row in rows], expected[:, 1])
    ours.save("ours")
    lines = command("predict table.csv --model ours").splitlines()
    assert [line.split()[0] for line in lines] == list(ours.predict(x))
    with pytest.raises(ValueError, match=r"lacks columns.*age"):
        theirs.predict(x.drop(columns="age"))


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_a_frame_of_numbers_keeps_large_ids_apart(make: Any) -> None:
    y = np.arange(100) % 2
    x = make({"count": y * 0 + 3, "share": np.ones(100, np.float32), "id": 2**60 + y})
    assert StreamClassifier().fit(x, y).score(x, y) == 1


def test_scores_are_the_product_with_the_coefficients(xy: Any) -> None:
    x, y = xy
    model = StreamClassifier().fit(x, y)
    for rows in (1, 6, 599):
        expected = x[:rows] @ model.coef_[0] + model.intercept_
        assert_allclose(model.decision_function(x[:rows]), expected)
    padded = sparse.hstack([x, sparse.csr_array((600, 100_000))], format="csr")
    expected = model.decision_function(x)
    assert_array_equal(StreamClassifier().fit(padded, y).decision_function(padded), expected)
    far = np.outer([-1e6, -30, 0, 30, 1e6], model.coef_)
    scores = model.decision_function(far)
    assert_allclose(model.predict_proba(far), np.column_stack([expit(-scores), expit(scores)]))


def test_fit_is_not_misled_by_sorted_rows(xy: Any) -> None:
    x, y = xy
    order = np.argsort(y, kind="stable")
    model = StreamClassifier().fit(x[order], y[order])
    assert model.score(x, y) > 0.7
    assert_array_equal(model.coef_, StreamClassifier().fit(x, y).coef_)
    assert (model.coef_ != StreamClassifier(random_state=2).fit(x, y).coef_).any()


@pytest.mark.parametrize("weight", [1e-6, 1, 1e9])
def test_fit_learns_shares_from_repeated_and_weighted_rows(weight: float) -> None:
    x = np.repeat([[0.0], [1.0]], 5000, axis=0)
    y = np.arange(10_000) % 10 < np.where(x[:, 0], 8, 3)
    model = StreamClassifier().fit(x, y, np.full(10_000, weight))
    assert_allclose(model.predict_proba([[0], [1]])[:, 1], [0.3, 0.8], atol=0.04)


def test_a_bad_batch_changes_nothing(xy: Any) -> None:
    x, y = np.tile(xy[0], (100, 1)), np.tile(xy[1], 100)
    model = StreamClassifier().partial_fit(x[:50], y[:50])
    before, spoilt = pickle.dumps(model), x.copy()
    spoilt[-1, 0] = np.inf
    for batch, words in [
        ((spoilt, y), "row 59999, column 0"),
        ((x, np.append(y[1:], 2)), "third class"),
        ((x[:, 1:], y), "7 features"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.partial_fit(*batch)
    assert pickle.dumps(model) == before


def test_a_stream_may_begin_with_one_class() -> None:
    model = StreamClassifier()
    assert model.predict_one({"a": 1}) is None and model.predict_proba_one({"a": 1}) == {}
    model.learn_one({"a": 1}, False)
    assert model.predict_one({"a": 1}) is False and model.predict_proba_one({}) == {False: 1}
    declared = StreamClassifier().partial_fit([[1]], ["b"], classes=["a", "b"])
    assert declared.predict_proba([[1]]).shape == (1, 2)


@pytest.mark.parametrize(
    ("parameters", "words"),
    [({"algorithm": "sdg"}, "one of.*sgd"), ({"window": 5}, "only with l2"), ({"l2": -1}, "l2")],
)
def test_bad_parameters_are_refused(xy: Any, parameters: Any, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        StreamClassifier(**parameters).fit(*xy)


def test_rivers_progressive_validation() -> None:
    score: Any = evaluate.progressive_val_score
    model = StreamClassifier()
    loss = score(datasets.Phishing(), model, metrics.LogLoss()).get()
    assert model.progressive_loss_ is not None and model.progressive_loss_ < 0.35
    # River charges much for the first rows, while only one class is known.
    assert loss == pytest.approx(model.progressive_loss_, abs=0.05)
    pipeline: Any = preprocessing.StandardScaler()
    assert score(datasets.Phishing(), pipeline | model.clone(), metrics.Accuracy()).get() > 0.85
    assert score(datasets.TrumpApproval(), StreamRegressor(), metrics.MAE()).get() < 1
