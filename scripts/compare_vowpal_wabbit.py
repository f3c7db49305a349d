#!/usr/bin/env python3
"""Compare `strsaga train` with Vowpal Wabbit on LIBSVM text: rows a second and test log-loss.

Each makes one pass over a text file in its own format, with its defaults and the logistic loss,
and saves its model. Vowpal Wabbit runs inside this process, so Python's start is not counted.
On files that take under a second, fixed costs decide the rate.
The larger of the two labels is the positive one. Needs `pip install vowpalwabbit`.
"""

import argparse
import math
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import vowpalwabbit

# Keeps the logarithm finite for a prediction that is certain and wrong.
SMALLEST_CHANCE = 1e-15


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{shlex.join(words)} failed:\n{done.stderr}")
    return done.stdout


def vowpal_wabbit(*arguments: object) -> None:
    """Given a data file, its own parser and driver read all of it, as its command would."""
    vowpalwabbit.Workspace(arg_list=["--quiet", *map(str, arguments)]).finish()


def seconds(program: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    program(*arguments)
    return time.perf_counter() - start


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
    our_rate, their_rate = (rows / statistics.median(column) for column in zip(*times))

    answers = run(options.strsaga, "predict", test, "--model", work / "ours")
    our_loss = log_loss([float(line.split()[1]) for line in answers.splitlines()], signs)
    vowpal_wabbit("-t", "-i", work / "theirs", "-d", work / "test.vw", "-p", work / "scores")
    scores = map(float, (work / "scores").read_text().split())
    their_loss = log_loss([1 / (1 + math.exp(-score)) for score in scores], signs)

    print(f"{train.name}: {rows:,} training rows, {len(signs):,} test rows")
    print(f"{'':16}{'rows a second':>14}{'test log-loss':>15}")
    print(f"{'strsaga':16}{our_rate:14,.0f}{our_loss:15.5f}")
    print(f"{'Vowpal Wabbit':16}{their_rate:14,.0f}{their_loss:15.5f}")
    print(f"{'ratio':16}{our_rate / their_rate:14.2f}{our_loss / their_loss:15.4f}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="TRAIN TEST", help="plain text")
    parser.add_argument("--strsaga", default="target/release/strsaga", help="the binary")
    parser.add_argument("--strsaga-options", default="", help="as in --strsaga-options='--l2 1e-5'")
    parser.add_argument("--vw-options", default="", help="as in --vw-options='-l 2'")
    parser.add_argument("--repeats", type=int, default=7, help="timings to take the median of")
    options = parser.parse_args()
    if len(options.files) % 2:
        parser.error("give a test file after each training file")
    for train, test in zip(options.files[::2], options.files[1::2], strict=True):
        with tempfile.TemporaryDirectory() as work:
            compare(train, test, options, Path(work))


if __name__ == "__main__":
    main()
