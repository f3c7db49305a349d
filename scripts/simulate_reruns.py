#!/usr/bin/env python3
"""Measures how often `table`'s intervals cover the truth, and `compare` raises a false alarm.

It reruns one sweep under many seeds. The truth is the geometric mean over all of them. Each rerun
is compared with the next few, on one cell and on all of them.
"""

import csv
import io
import json
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from common import parser_for, run

CONFIG = """
repeats = 5
data.name = "synthetic-census"
model.l2 = 1e-2
arrivals = { ticks = 10, rate = 50, skew = 2 }
algorithms.strsaga.step_size = 0.02
algorithms.sgd.step_size = 0.02
algorithms.asgd.step_size = 0.1
[sweep]
"budget.ratio" = [1, 2, 3, 5]
"arrivals.skew" = [1, 2, 4]
"""
MARGINS = ["0.05", "0"]


def call(*command: str | Path) -> str:
    """`compare` exits with 1 when it raises an alarm."""
    return run(*command, "--jobs=1", statuses=(0, 1)).output


def print_coverage(binary: str, sweeps: list[Path]) -> None:
    found: dict[tuple[str, str], dict[tuple[str, ...], list[list[float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for sweep in sweeps:
        options = ["--format=csv", "--versus=sgd", "--measure=suboptimality,test_loss"]
        for row in csv.DictReader(io.StringIO(call(binary, "table", sweep, *options))):
            for columns in [("mean", "low", "high"), ("ratio", "ratio_low", "ratio_high")]:
                if row[columns[0]]:
                    place = (row["ρ/λ"], row["M/λ"], row["algorithm"])
                    found[row["measure"], columns[0]][place].append(
                        [float(row[column]) for column in columns]
                    )
    for (measure, kind), places in found.items():
        shares = []
        for estimates in places.values():
            truth = statistics.geometric_mean(value for value, _, _ in estimates)
            shares.append(statistics.fmean(low <= truth <= high for _, low, high in estimates))
        spread = f"{min(shares):.1%} to {max(shares):.1%} over {len(shares)} entries"
        print(f"coverage, {kind} of {measure}: {statistics.fmean(shares):.1%} ({spread})")


def print_alarms(binary: str, name: str, folders: list[Path], partners: int) -> None:
    pairs = [
        (old, folders[(index + gap) % len(folders)])
        for index, old in enumerate(folders)
        for gap in range(1, partners + 1)
    ]
    for margin in MARGINS:
        reports = [
            json.loads(call(binary, "compare", *pair, "--json", "--margin", margin))
            for pair in pairs
        ]
        alarms = sum(report["regressions"] > 0 for report in reports)
        scores = len(reports[0]["changes"])
        print(f"false alarms, {name}, {scores} scores, margin {margin}: {alarms} of {len(pairs)}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--partners", type=int, default=2, help="reruns to compare each with")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "sweep.toml")
        config.write_text(CONFIG)
        sweeps = [Path(scratch, str(seed)) for seed in range(arguments.seeds)]
        for sweep in sweeps:
            seed = f"--set=seed={sweep.name}"
            call(arguments.strsaga, "sweep", config, seed, "--no-plots", "--out", sweep)
        print_coverage(arguments.strsaga, sweeps)
        cells = [
            it / json.loads((it / "sweep.json").read_text())["cells"][0]["folder"] for it in sweeps
        ]
        print_alarms(arguments.strsaga, "one cell", cells, arguments.partners)
        print_alarms(arguments.strsaga, "all cells", sweeps, arguments.partners)


if __name__ == "__main__":
    main()
