#!/usr/bin/env python3
"""Compare how well `strsaga train`, Vowpal Wabbit and River predict, each with its defaults.

A score is the log-loss, or the RMSE for regression. The online score predicts each row before
learning from it, from the third row on. The final score is the saved model's on the last fifth
of the rows, which it has not seen; streams that drift have none. The ratio is strsaga's score
over the better peer's, so below 1 is a win.

Without files it makes seeded streams. A file is LIBSVM text, or a .csv of numbers with a header
and the label last. Needs `pip install numpy scikit-learn vowpalwabbit river`.
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import parser_for, run
from compare_vowpal_wabbit import SMALLEST_CHANCE, vowpal_wabbit
from river import linear_model, preprocessing
from sklearn.datasets import load_svmlight_file

# River gets its StandardScaler up to this many features. On wider data it erases the one-hot ones.
MOST_SCALED = 30
# Nothing can be known of the first targets, whose errors would swamp the rest.
UNSCORED_ROWS = 2

Features = dict[int, float]


@dataclass(frozen=True)
class Stream:
    name: str
    rows: list[Features]
    # Classes are -1 and 1.
    labels: np.ndarray
    is_regression: bool
    drifts: bool

    @property
    def training_rows(self) -> int:
        return len(self.rows) if self.drifts else len(self.rows) * 4 // 5

    def save(self, folder: Path, bar: str) -> tuple[Path, Path]:
        """Writes the training and the test rows, with `bar` after each label."""
        paths = folder / "train", folder / "test"
        with paths[0].open("w") as train, paths[1].open("w") as test:
            for number, (label, row) in enumerate(zip(self.labels, self.rows, strict=True)):
                pairs = (f"{key + 1}:{value!r}" for key, value in sorted(row.items()))
                file = train if number < self.training_rows else test
                print(f"{label:.17g}{bar}", *pairs, file=file)
        return paths

    def score(self, predictions: list[float], part: slice) -> float:
        said, labels = np.array(predictions[part]), self.labels[part]
        if self.is_regression:
            return float(np.sqrt(np.mean(np.square(said - labels))))
        right = np.where(labels > 0, said, 1 - said)
        return float(np.mean(-np.log(np.maximum(right, SMALLEST_CHANCE))))


def numbers(answers: str) -> list[float]:
    """A class's probability and a predicted value both end their line."""
    return [float(line.rsplit(maxsplit=1)[-1]) for line in answers.splitlines()]


def by_strsaga(stream: Stream, folder: Path, binary: str) -> list[float]:
    (train, test), model = stream.save(folder, ""), ["--model", folder / "model"]
    loss = "squared" if stream.is_regression else "logistic"
    online = run(binary, "train", train, *model, "--loss", loss, "--predictions", "-").output
    return numbers(online + ("" if stream.drifts else run(binary, "predict", test, *model).output))


def by_vowpal_wabbit(stream: Stream, folder: Path) -> list[float]:
    (train, test), model = stream.save(folder, " |"), folder / "model.vw"
    loss = [] if stream.is_regression else ["--loss_function=logistic", "--link=logistic"]
    vowpal_wabbit("-d", train, "-f", model, "-p", folder / "online", *loss)
    vowpal_wabbit("-d", test, "-i", model, "-p", folder / "final", "-t")
    return numbers((folder / "online").read_text() + (folder / "final").read_text())


def by_river(stream: Stream) -> list[float]:
    kind = (
        linear_model.LinearRegression if stream.is_regression else linear_model.LogisticRegression
    )
    model: Any = kind()
    keys = set().union(*stream.rows)
    rows = stream.rows
    if len(keys) <= MOST_SCALED:
        model = preprocessing.StandardScaler() | model
        rows = [{key: row.get(key, 0.0) for key in sorted(keys)} for row in rows]
    predictions = []
    for number, (row, label) in enumerate(zip(rows, stream.labels.tolist(), strict=True)):
        is_number = stream.is_regression
        predictions.append(
            model.predict_one(row) if is_number else model.predict_proba_one(row)[True]
        )
        if number < stream.training_rows:
            model.learn_one(row, label if is_number else label > 0)
    return predictions


def dense(x: np.ndarray) -> list[Features]:
    return [{key: value for key, value in enumerate(row) if value} for row in x.tolist()]


def indicators(ids: np.ndarray) -> list[Features]:
    """One feature for each value of each column."""
    keys = ids * ids.shape[1] + np.arange(ids.shape[1])
    return [dict.fromkeys(row, 1.0) for row in keys.tolist()]


def generated(seed: int) -> Iterator[Stream]:
    rng = np.random.default_rng(seed)

    def classes(
        name: str, rows: list[Features], margin: np.ndarray, drifts: bool = False
    ) -> Stream:
        return Stream(name, rows, np.sign(margin + rng.logistic(size=len(rows))), False, drifts)

    def values(name: str, rows: list[Features], y: np.ndarray, drifts: bool = False) -> Stream:
        return Stream(name, rows, y, True, drifts)

    count, width = 10_000, 12
    time = np.arange(count) / count
    x = rng.normal(size=(count, width)) + rng.normal(size=(count, 1))
    truth, other = rng.normal(0, 0.5, (2, width))
    margin, noise = x @ truth, rng.normal(size=count)
    yield classes("short", dense(x[:500]), margin[:500])
    yield classes("mixed units", dense((x + 20) * np.logspace(-6, 6, width)), margin)
    yield classes("skewed features", dense(np.exp(x)), margin)
    yield classes("rare positives", dense(x), margin / margin.std() - 5)
    order = np.argsort(x[:, 0])
    yield classes("sorted by a feature", dense(x[order]), margin[order], drifts=True)
    yield classes("sudden change", dense(x), np.where(time < 0.5, margin, x @ other), drifts=True)
    turning = np.cos(6 * time) * margin + np.sin(6 * time) * (x @ other)
    yield classes("slow change", dense(x), turning, drifts=True)
    yield classes("wild features", dense(x * np.where(rng.random(x.shape) < 1e-3, 1e3, 1)), margin)
    yield values("prices", dense(x), 3e5 + 2e4 * (margin + noise))
    yield values("heavy-tailed noise", dense(x), margin + rng.standard_t(2.5, count))
    yield values("trend", dense(x), margin + 30 * time + noise, drifts=True)

    ids = np.floor([20, 100, 1000, 10**4, 10**5] ** rng.random((3 * count, 5))).astype(int)
    margin = rng.normal(0, 0.5, (10**5, 5))[ids, np.arange(5)].sum(axis=1)
    yield classes("clicks", indicators(ids), margin - 3)
    yield values("ratings", indicators(ids), np.clip(np.round(3 + rng.normal(margin, 0.8)), 1, 5))
    arriving = np.arange(len(ids)) // 300 + rng.integers(0, 8, len(ids))
    margin += rng.normal(size=arriving.max() + 1)[arriving]
    yield classes("new ids", indicators(np.c_[ids, arriving]), margin - 2, drifts=True)

    leanings = rng.laplace(0, 0.15, 30_000)
    texts = [
        np.floor(30_000 ** rng.random(size)).astype(int) for size in rng.integers(10, 120, 5000)
    ]
    counts = (np.unique(words, return_counts=True) for words in texts)
    rows = [
        dict(zip(words.tolist(), np.sqrt(times).tolist(), strict=True)) for words, times in counts
    ]
    margin = np.array([leanings[words].sum() for words in texts])
    yield classes("text", rows, margin - np.median(margin))


def read(path: Path, options: argparse.Namespace) -> Stream:
    if path.suffix == ".csv":
        table = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
        rows, labels = dense(table[:, :-1]), table[:, -1]
    else:
        x, labels = load_svmlight_file(str(path))
        rows = [dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in x]
    if len(rows) < 10:
        raise ValueError("it needs at least 10 rows")
    if not options.regression:
        if len(set(labels)) != 2:
            raise ValueError("it needs two labels, or --regression")
        labels = np.where(labels == labels.max(), 1.0, -1.0)
    if not options.drifts:
        order = np.random.default_rng(options.seed).permutation(len(rows))
        rows, labels = [rows[index] for index in order], labels[order]
    return Stream(path.name, rows, labels, options.regression, options.drifts)


def supplied(options: argparse.Namespace) -> Iterator[Stream]:
    for path in options.files:
        try:
            yield read(path, options)
        except (OSError, ValueError) as error:
            raise SystemExit(f"cannot use {path}: {error}") from error


def compare(stream: Stream, binary: str) -> Iterator[float]:
    """Prints a line for each score, and yields its ratio."""
    with tempfile.TemporaryDirectory() as work:
        ours = by_strsaga(stream, Path(work), binary)
        everyone = [ours, by_vowpal_wabbit(stream, Path(work)), by_river(stream)]
    parts = {"online": slice(UNSCORED_ROWS, stream.training_rows)}
    if not stream.drifts:
        parts["final"] = slice(stream.training_rows, None)
    for name, part in parts.items():
        scores = [stream.score(predictions, part) for predictions in everyone]
        ratio = scores[0] / float(np.nanmin(scores[1:]))
        columns = "".join(f"{score:15.4g}" for score in scores)
        print(f"{stream.name:24}{name:7}{columns}{ratio:7.2f}", flush=True)
        yield ratio


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--regression", action="store_true", help="the files' labels are values")
    parser.add_argument("--drifts", action="store_true", help="keep the files' rows in order")
    parser.add_argument("--seed", type=int, default=0, help="for making or shuffling the rows")
    options = parser.parse_args()
    print(f"{'':31}{'strsaga':>15}{'Vowpal Wabbit':>15}{'River':>15}{'ratio':>7}")
    streams = supplied(options) if options.files else generated(options.seed)
    ratios = [ratio for stream in streams for ratio in compare(stream, options.strsaga)]
    print(f"The worst ratio is {max(ratios):.2f}, and the median {statistics.median(ratios):.2f}.")


if __name__ == "__main__":
    main()
