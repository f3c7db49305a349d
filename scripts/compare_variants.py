"""Set STRSAGA+ and STRSAGA-Newton beside the best tuned rival: the tables of docs/variants.md.

    pip install pandas scikit-learn
    python scripts/compare_variants.py DATA_FOLDER [--only a9a]

A data set whose file is not in DATA_FOLDER is left out, and named. Tuning the rivals takes minutes,
so their runs are kept in --out and used again; delete that folder after changing one.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from common import parser_for
from sklearn import datasets

RATIOS = (1, 5)
REPEATS = 10
RIVALS = """
strsaga = { sampling = "auto" }
sgd = { decay = "auto", batch = "auto" }
ssvrg = {}
asgd = {}
adagrad = {}
ftrl = {}
adam = {}
sdca = {}
svrg = {}
"""
PLUS = """
strsaga-plus = {}
untuned = { kind = "strsaga-plus", step_size = 1 }
"""
NEWTON = "strsaga-newton = {}\n"

SQUARED = 'model.loss = "squared"\n'
SCALED = 'data.scale = "standard"\n'
UNSCALED = 'data.scale = "none"\n'


@dataclass(frozen=True)
class Case:
    title: str
    file: str
    keys: str = ""
    is_wide: bool = False


GROUPS = {
    "Data that shaped STRSAGA-Newton": [
        Case("a9a", "a9a", "model.l2 = 1e-3\n"),
        Case("mushrooms", "mushrooms"),
        Case("german.numer", "german.numer"),
        Case("german.numer, scaled", "german.numer", SCALED),
        Case("svmguide1", "svmguide1"),
        Case("svmguide1, scaled", "svmguide1", SCALED),
        Case("breast cancer", "breast-cancer"),
        Case("breast cancer, scaled", "breast-cancer", SCALED),
    ],
    "Data that did not": [
        Case("heart_scale", "heart_scale"),
        Case("dna.scale", "dna.scale", "data.positive = [3]\n"),
        Case("digits", "digits", "data.positive = [5, 6, 7, 8, 9]\n"),
        Case("electricity", "elec.csv", UNSCALED),
        Case("electricity, scaled", "elec.csv", SCALED),
        Case("weather", "weather.csv", UNSCALED),
        Case("weather, scaled", "weather.csv", SCALED),
        Case("SINE1, scaled", "sine1.arff", SCALED + 'data.positive = ["p"]\n'),
        Case("housing_scale", "housing_scale", SQUARED),
        Case("diabetes", "diabetes", SQUARED),
        Case("diabetes, scaled", "diabetes", SQUARED + SCALED),
    ],
    "Wide data": [
        Case("Reuters-21578", "reuters21578.tfidf.bz2", "model.l2 = 1e-5\n", is_wide=True),
        Case("RCV1 sample", "rcv1-sample", is_wide=True),
    ],
}
BUNDLED: dict[str, Callable[[], tuple[np.ndarray, np.ndarray]]] = {
    "breast-cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True, scaled=False),
}


def run(strsaga: str, config: str, folder: Path, reuse: bool) -> pd.DataFrame:
    """The logarithm of late suboptimality, for each repeat and algorithm."""
    file = folder.parent / f"{folder.name}.toml"
    is_done = (folder / "curves.csv").exists() and file.exists() and file.read_text() == config
    if not (reuse and is_done):
        file.unlink(missing_ok=True)
        draft = folder.parent / "running.toml"
        draft.write_text(config)
        command = [strsaga, "run", str(draft), "--out", str(folder), "--no-plots"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        draft.rename(file)
    tolerance = json.loads((folder / "run.json").read_text())["reference"]["tolerance"]
    curves = pd.read_csv(folder / "curves.csv")
    late = curves[(curves["time"] > curves["time"].max() / 2) & (curves["arrived"] > 0)]
    floor = np.fmax(tolerance * late["optimum"].clip(lower=1), late["optimum_gap"])
    logs = np.log(late["suboptimality"].fillna(np.inf).clip(lower=floor))
    return late.assign(log=logs).groupby(["repeat", "algorithm"])["log"].mean().unstack()


def ratio(logs: "pd.Series[float]") -> str:
    """The geometric mean of paired ratios, in bold if it is below 1, and how many are above 1."""
    value = float(f"{np.exp(logs.mean()):.2g}")
    text = f"{value:,.0f}" if value >= 10 else f"{value:#.2g}"
    return f"{f'**{text}**' if value < 1 else text} ({(logs > 0).sum()})"


def cells(case: Case, path: Path, budget: int, options: argparse.Namespace) -> list[str]:
    head = (
        f"seed = 1\nrepeats = {REPEATS}\ndata.path = {json.dumps(str(path.resolve()))}\n{case.keys}"
        f'arrivals.kind = "skewed"\nbudget.ratio = {budget}\n[algorithms]'
    )
    name = f"{case.title.replace(',', '').replace(' ', '-')}-{budget}"
    variants = PLUS if case.is_wide else PLUS + NEWTON
    # One seed gives both runs the same streams.
    rivals = run(options.strsaga, head + RIVALS, options.out / f"{name}-rivals", reuse=True)
    ours = run(options.strsaga, head + variants, options.out / f"{name}-variants", reuse=False)
    best = str(rivals.mean().idxmin())
    score = f"{np.exp(rivals[best].mean()):.1e}".replace("e-0", "e-").replace("e+0", "e")
    leads = [
        ratio(rivals[best] - ours[label]) if label in ours else ""
        for label in ("strsaga-plus", "untuned", "strsaga-newton")
    ]
    return [f"`{best}`", score, *leads]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("--only", default="", help="only the data sets whose title has this text")
    parser.add_argument("--out", type=Path, default=Path("results/variants"), help="for the runs")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name, load in BUNDLED.items():
        datasets.dump_svmlight_file(*load(), str(options.out / name), zero_based=False)

    for group, cases in GROUPS.items():
        print(f"\n### {group}\n")
        print("| data | ρ/λ | best rival | its score | STRSAGA+ | untuned | STRSAGA-Newton |")
        print("|---|--:|---|--:|--:|--:|--:|")
        for case in (case for case in cases if options.only in case.title):
            path = (options.out if case.file in BUNDLED else options.data) / case.file
            if not path.exists():
                print(f"{path} is missing, so {case.title} is left out", file=sys.stderr)
                continue
            for budget in RATIOS:
                title = case.title if budget == RATIOS[0] else ""
                row = [title, str(budget), *cells(case, path, budget, options)]
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
