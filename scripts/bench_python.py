"""Times the Python package against the command, scikit-learn and River, on generated data.

    pip install '.[test]' && cargo build --release
    python scripts/bench_python.py target/release/strsaga

Rivals take turns, and each figure is the best of several rounds on an otherwise idle machine.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import strsaga
from common import best_times, run
from river import linear_model, preprocessing
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import SGDClassifier

RANDOM = np.random.default_rng(0)


def dense(rows: int, columns: int) -> tuple[Any, Any]:
    return labelled(RANDOM.normal(size=(rows, columns)))


def scattered(rows: int, columns: int, each: int) -> tuple[Any, Any]:
    at = np.sort((columns * RANDOM.random((rows, each)) ** 3).astype(np.int32)).ravel()
    ends = np.arange(0, len(at) + 1, each, dtype=np.int32)
    x = sparse.csr_array((np.ones(len(at)), at, ends), (rows, columns))
    x.sum_duplicates()
    return labelled(x)


def labelled(x: Any) -> tuple[Any, Any]:
    margins = x @ RANDOM.normal(size=x.shape[1]) + RANDOM.logistic(size=x.shape[0])
    return x, (margins > np.median(margins)).astype(int)


def time_run(rounds: int, command: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dump_svmlight_file(*scattered(100_000, 2000, 20), str(folder / "rows.svm"))
        config = folder / "job.toml"
        config.write_text('data.path = "rows.svm"\nbudget.ratio = 5\narrivals.kind = "poisson"\n')
        words = [command, "run", str(config), "--out", str(folder / "command")]
        ours, theirs = best_times(
            rounds,
            lambda: strsaga.run(config).save(folder / "python"),
            lambda: run(*words),
        )
    print(f"run and save: {ours:.2f} s; the command {theirs:.2f} s; ratio {ours / theirs:.3f}")


def time_ticks(rounds: int) -> None:
    """From the end of one `advance` to the start of the next, with all measuring of the model."""
    times: list[float] = []

    class Idle:
        has_step_size = False

        def __init__(self, setup: strsaga.Setup) -> None:
            self.weights = np.zeros(setup.features)
            times.clear()

        def advance(self, x: Any, y: Any, budget: int) -> None:
            times.append(time.perf_counter())

    for rows in (10_000, 100_000):
        config = {
            "repeats": 1,
            "arrivals.ticks": 1000,
            "algorithms.idle": {},
            "data.test_fraction": 0,
        }
        data, means = scattered(rows, 100, 15), []
        for _ in range(rounds):
            strsaga.run(config, data, {"idle": Idle}, jobs=1)
            # Each eighth gap has the pass that measures eight models, as for any algorithm.
            gaps = np.diff(times) * 1e6
            first = np.argmax([np.median(gaps[start::8]) for start in range(8)])
            gaps = np.delete(gaps, np.s_[first::8])
            means.append([it.mean() for it in (gaps, gaps[:100], gaps[-100:])])
        whole, early, late = np.min(means, axis=0)
        print(
            f"a tick of {rows // 1000} rows: {whole:.1f} µs of overhead "
            f"({early:.1f} early in the stream, {late:.1f} late)"
        )


def feed_batches(start: Callable[[], Any], batches: list[tuple[Any, Any]]) -> None:
    model = start()
    for x, y in batches:
        model.partial_fit(x, y, classes=[0, 1])


def compare(job: str, rows: int, rounds: int, *rivals: Callable[[], object]) -> None:
    ours, theirs = (seconds / rows * 1e9 for seconds in best_times(rounds, *rivals))
    print(
        f"{job}: {ours:.0f} ns a row; SGDClassifier {theirs:.0f}; {theirs / ours:.1f} times as fast"
    )


def time_batches(rounds: int) -> None:
    rows = 50_000
    narrow = dense(rows, 20)
    starts: list[Any] = [strsaga.StreamClassifier, partial(SGDClassifier, loss="log_loss")]
    for name, (x, y) in {
        "20 dense columns": narrow,
        "20 columns of float32": (narrow[0].astype(np.float32), narrow[1]),
        "a DataFrame of 20": (pd.DataFrame(narrow[0]).add_prefix("x"), narrow[1]),
        "100 dense columns": dense(rows, 100),
        "30 of 100,000 columns": scattered(rows, 100_000, 30),
    }.items():
        for size in (100, 1000, 10_000):
            batches = [(x[at : at + size], y[at : at + size]) for at in range(0, rows, size)]
            rivals = (partial(feed_batches, start, batches) for start in starts)
            compare(f"partial_fit, {name}, batches of {size}", rows, rounds, *rivals)
        models = [start().partial_fit(x, y, classes=[0, 1]) for start in starts]
        for size in (100, rows):
            rivals = (partial(model.predict_proba, x[:size]) for model in models)
            compare(f"predict_proba, {name}, {size} rows", size, 5 * rounds, *rivals)


def feed_rows(start: Callable[[], Any], rows: list[tuple[dict[str, float], bool]]) -> None:
    model = start()
    for x, y in rows:
        model.predict_one(x)
        model.learn_one(x, y)


def time_rows(rounds: int) -> None:
    regression: Any = linear_model.LogisticRegression
    scaler: Any = preprocessing.StandardScaler
    starts = [strsaga.StreamClassifier, regression, lambda: scaler() | regression()]
    for columns in (6, 30):
        x, y = dense(20_000, columns)
        names = [f"x{column}" for column in range(columns)]
        rows = [
            (dict(zip(names, it, strict=True)), bool(label)) for it, label in zip(x.tolist(), y)
        ]
        seconds = best_times(rounds, *(partial(feed_rows, start, rows) for start in starts))
        ours, bare, scaled = (it / len(rows) * 1e6 for it in seconds)
        print(
            f"one row of {columns}: {ours:.2f} µs; River's LogisticRegression {bare:.2f} "
            f"({bare / ours:.1f} times), with its StandardScaler {scaled:.2f} ({scaled / ours:.1f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "command", nargs="?", help="a release build of strsaga, to time `run` against"
    )
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if options.command:
        time_run(options.rounds, options.command)
    time_ticks(options.rounds)
    time_batches(options.rounds)
    time_rows(options.rounds)


if __name__ == "__main__":
    main()
