#!/usr/bin/env python3
"""Compare `strsaga train` with Vowpal Wabbit on LIBSVM text: rows a second and test log-loss.

Each makes one pass over a text file in its own format, with its defaults and the logistic loss,
and saves its model. Both parse on a second thread, so processor time is compared as well as time
by the clock. Vowpal Wabbit runs inside this process, so neither Python's start nor its own is
counted, while strsaga's is. The larger of the two labels is the positive one.

Without files it makes seeded rows of four shapes, each as two short files and a long one.
Needs `pip install numpy vowpalwabbit`.
"""

import argparse
import math
import resource
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import vowpalwabbit
from common import parser_for, run

# Keeps the logarithm finite for a prediction that is certain and wrong.
SMALLEST_CHANCE = 1e-15
SHORT_ROWS = (2000, 20_000)

# The ids and the values of each row.
Entries = tuple[np.ndarray, np.ndarray]


def vowpal_wabbit(*arguments: object) -> None:
    """Given a data file, its own parser and driver read all of it, as its command would."""
    vowpalwabbit.Workspace(arg_list=["--quiet", *map(str, arguments)]).finish()


def seconds(program: Callable[..., object], *arguments: object) -> tuple[float, float]:
    """By the clock, and on the processors."""

    def now() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    program(*arguments)
    end = now()
    return end[0] - start[0], end[1] - start[1]


def dense(rng: np.random.Generator, rows: int) -> Entries:
    """28 numbers in every row."""
    return np.tile(np.arange(1, 29), (rows, 1)), rng.normal(0, 1, (rows, 28))


def one_hot(rng: np.random.Generator, rows: int) -> Entries:
    """14 columns of 9 categories each."""
    ids = (rng.geometric(0.35, (rows, 14)) - 1) % 9 + 9 * np.arange(14) + 1
    return ids, np.ones(ids.shape)


def clicks(rng: np.random.Generator, rows: int) -> Entries:
    """Ten columns of 10 to a million categories, with long tails."""
    sizes = np.array([10, 24, 50, 200, 1000, 5000, 20_000, 10**5, 10**5, 10**6])
    ids = (rng.zipf(1.15, (rows, 10)) - 1) % sizes + np.cumsum(sizes) - sizes + 1
    return ids, np.ones(ids.shape)


def text(rng: np.random.Generator, rows: int) -> Entries:
    """About 75 different words of 50,000, with real weights."""
    ids = (rng.zipf(1.1, (rows, 100)) - 1) % 50_000 + 1
    return ids, rng.uniform(0.02, 0.2, ids.shape)


SHAPES = {"dense": dense, "one-hot": one_hot, "clicks": clicks, "text": text}


def generate(shape: str, rows: int, seed: int, path: Path) -> Path:
    """Labels follow a logistic model that is the same for every seed."""
    rng = np.random.default_rng(seed)
    ids, values = SHAPES[shape](rng, rows)
    truth = np.random.default_rng(0).normal(0, 1.5 if shape == "text" else 0.35, 2 * 10**6)
    margins = (truth[ids] * values).sum(axis=1) - (3 if shape == "clicks" else 0)
    labels = np.where(rng.logistic(size=rows) < margins, 1, -1)
    with path.open("w") as out:
        for label, row_ids, row_values in zip(labels, ids.tolist(), values.tolist(), strict=True):
            pairs = sorted(dict(zip(row_ids, row_values, strict=True)).items())
            print(label, " ".join(f"{key}:{value:.5g}" for key, value in pairs), file=out)
    return path


def generated(long_rows: int, work: Path) -> Iterator[tuple[Path, Path]]:
    for shape in SHAPES:
        test = generate(shape, 10_000, 1, work / "test")
        for rows in (*SHORT_ROWS, long_rows // (5 if shape == "text" else 1)):
            yield generate(shape, rows, 2, work / shape), test


def convert(source: Path, target: Path) -> list[int]:
    """Writes the rows in Vowpal Wabbit's format, and returns their labels as -1 and 1."""
    with source.open() as lines:
        labels = [float(line.split(maxsplit=1)[0]) for line in lines]
    if len(set(labels)) != 2:
        raise SystemExit(f"{source} must have two labels")
    positive = max(labels)
    signs = [1 if label == positive else -1 for label in labels]
    with source.open() as lines, target.open("w") as out:
        for sign, line in zip(signs, lines, strict=True):
            # Its format lets a value of 1 be left out, which it reads faster.
            pairs = (pair.removesuffix(":1") for pair in line.split()[1:])
            print(sign, "|", *pairs, file=out)
    return signs


def log_loss(chances: list[float], signs: list[int]) -> float:
    right = (p if sign > 0 else 1 - p for p, sign in zip(chances, signs, strict=True))
    return statistics.fmean(-math.log(max(p, SMALLEST_CHANCE)) for p in right)


def compare(train: Path, test: Path, options: argparse.Namespace, work: Path) -> None:
    rows, signs = len(convert(train, work / "train.vw")), convert(test, work / "test.vw")
    ours = [options.strsaga, "train", train, "--model", work / "ours", "--overwrite"]
    ours += shlex.split(options.strsaga_options)
    theirs = ["-d", work / "train.vw", "--loss_function", "logistic", "-f", work / "theirs"]
    theirs += shlex.split(options.vw_options)
    times = [(seconds(run, *ours), seconds(vowpal_wabbit, *theirs)) for _ in range(options.repeats)]
    (our_clock, our_work), (their_clock, their_work) = np.median(times, axis=0)

    answers = run(options.strsaga, "predict", test, "--model", work / "ours").output
    our_loss = log_loss([float(line.split()[1]) for line in answers.splitlines()], signs)
    vowpal_wabbit("-t", "-i", work / "theirs", "-d", work / "test.vw", "-p", work / "scores")
    scores = map(float, (work / "scores").read_text().split())
    their_loss = log_loss([1 / (1 + math.exp(-score)) for score in scores], signs)

    rates = f"{rows / our_clock:12,.0f}{rows / their_clock:12,.0f}"
    ratios = f"{their_clock / our_clock:8.2f}{their_work / our_work:8.2f}"
    losses = f"{our_loss:10.4f}{their_loss:10.4f}"
    print(f"{train.name:16}{rows:10,}{rates}{ratios}{losses}", flush=True)


def peak_megabytes(rows: int, options: argparse.Namespace, work: Path) -> float:
    """Of training on a pipe whose every row has an id that no other has."""
    command = [options.strsaga, "train", "--model", str(work / "ours"), "--overwrite"]
    command += shlex.split(options.strsaga_options)
    blocks = (range(start, min(start + 100_000, rows)) for start in range(0, rows, 100_000))
    lines = (
        "".join(f"{row % 7 // 4} {1 + row % 91}:1 {10**12 + row}:1\n" for row in block).encode()
        for block in blocks
    )
    return run(*command, feed=lines).peak_bytes / 2**20


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="TRAIN TEST", help="plain text")
    parser.add_argument("--strsaga-options", default="", help="as in --strsaga-options='--l2 1e-5'")
    parser.add_argument("--vw-options", default="", help="as in --vw-options='-l 2'")
    parser.add_argument("--repeats", type=int, default=7, help="timings to take the median of")
    parser.add_argument(
        "--rows", type=int, default=500_000, help="in a long file; text has a fifth"
    )
    parser.add_argument("--memory", action="store_true", help="measure strsaga's peak instead")
    options = parser.parse_args()
    if len(options.files) % 2:
        parser.error("give a test file after each training file")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if options.memory:
            for rows in (2_000_000, 5_000_000, 10_000_000):
                print(f"{rows:12,} rows {peak_megabytes(rows, options, work):7.0f} MB", flush=True)
            return
        print(f"{'':26}{'rows a second':>24}{'speed-up':>16}{'test log-loss':>20}")
        print(f"{'rows':>26}{'strsaga':>12}{'VW':>12}   clock     CPU{'strsaga':>10}{'VW':>10}")
        given = list(zip(options.files[::2], options.files[1::2], strict=True))
        for train, test in given or generated(options.rows, work):
            compare(train, test, options, work)


if __name__ == "__main__":
    main()
