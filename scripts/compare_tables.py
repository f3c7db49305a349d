"""Check that every table format has scikit-learn's optimum on pandas's one-hot encoding.

    pip install pandas scikit-learn
    cargo build --release
    python scripts/compare_tables.py

The table is seeded. It has numbers, categories, missing values of both, weights and an id.
The exit status is 1 if any optimum differs by more than 1e-9.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import parser_for, run
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

ROWS = 3000
L2 = 1e-3
TOLERANCE = 1e-9
NUMERIC = ["age", "income"]
CATEGORICAL = ["city", "zip"]
LABELS = {"logistic": "bought", "squared": "spent"}
CONFIG = """
repeats = 1
model = {{ loss = "{loss}", l2 = {l2} }}
arrivals = {{ kind = "constant", ticks = 1 }}
algorithms.sgd.step_size = 0.001

[data]
path = "table"
label = "{label}"
ignore = ["id", "{unused}"]
categorical = ["zip"]
weight = "copies"
test_fraction = 0
"""
ARFF_HEADER = """@relation shop
@attribute id string
@attribute age integer
@attribute income real
@attribute city {Oslo,'New York',Zürich,'Washington, D.C.'}
@attribute zip integer
@attribute copies integer
@attribute spent real
@attribute bought {yes,no}
@data
"""


def shop() -> pd.DataFrame:
    random = np.random.default_rng(1)
    table = pd.DataFrame({"id": [f"r{row}" for row in range(ROWS)]})
    table["age"] = random.integers(18, 90, ROWS)
    table["income"] = random.lognormal(10, 1, ROWS).round(2)
    table["city"] = random.choice(["Oslo", "New York", "Zürich", "Washington, D.C."], ROWS)
    table["zip"] = random.integers(10_000, 10_040, ROWS)
    table["copies"] = random.integers(1, 4, ROWS)
    score = table["age"] / 20 + table["income"] / 5e4 + (table["city"] == "Oslo") + table["zip"] % 3
    table["spent"] = (score + random.normal(size=ROWS)).round(3)
    table["bought"] = np.where(table["spent"] > 5, "yes", "no")
    for column in ["income", "city"]:
        table[column] = table[column].mask(random.random(ROWS) < 0.05)
    return table


def reference(table: pd.DataFrame, loss: str) -> float:
    """The least risk, on a table in which each row stands as often as its weight says."""
    table = table.loc[table.index.repeat(table["copies"])]
    numbers = np.nan_to_num(StandardScaler().fit_transform(table[NUMERIC]))
    one_hot = pd.get_dummies(table[CATEGORICAL], columns=CATEGORICAL)
    x = np.column_stack([numbers, table["income"].isna(), one_hot, np.ones(len(table))])
    if loss == "logistic":
        y = np.where(table["bought"] == "yes", 1, -1)
        model = LogisticRegression(
            C=1 / (L2 * len(x)), fit_intercept=False, solver="newton-cholesky", tol=1e-12
        )
        weights = model.fit(x, y).coef_[0]
        losses = np.logaddexp(0, -y * (x @ weights))
    else:
        y = table["spent"] - table["spent"].mean()
        weights = Ridge(alpha=L2 * len(x), fit_intercept=False).fit(x, y).coef_
        losses = (x @ weights - y) ** 2 / 2
    return float(losses.mean() + L2 / 2 * weights @ weights)


def formats(table: pd.DataFrame) -> dict[str, Callable[[Path], object]]:
    csv = partial(table.to_csv, index=False)
    arff = ARFF_HEADER + csv(header=False, na_rep="?", quotechar="'")
    return {
        "CSV": csv,
        "CSV, gzip": partial(csv, compression="gzip"),
        "CSV, semicolons": partial(csv, sep=";", decimal=",", encoding="utf-8-sig"),
        "TSV": partial(csv, sep="\t", na_rep="NA"),
        "ARFF": lambda path: path.write_text(arff, encoding="utf-8"),
        "JSON Lines": partial(table.to_json, orient="records", lines=True),
    }


def optimum(binary: str, write: Callable[[Path], object], loss: str) -> float:
    (unused,) = set(LABELS.values()) - {LABELS[loss]}
    with tempfile.TemporaryDirectory() as name:
        config, out = Path(name) / "job.toml", Path(name) / "out"
        config.write_text(CONFIG.format(loss=loss, l2=L2, label=LABELS[loss], unused=unused))
        write(Path(name) / "table")
        run(binary, "run", config, "--out", out)
        return float(pd.read_csv(out / "curves.csv")["optimum"][0])


def main() -> None:
    binary, table, agrees = parser_for(__doc__).parse_args().strsaga, shop(), True
    print("| loss | format | scikit-learn | strsaga | difference |\n|---|---|--:|--:|--:|")
    for loss in LABELS:
        expected = reference(table, loss)
        for name, write in formats(table).items():
            found = optimum(binary, write, loss)
            print(f"| {loss} | {name} | {expected:.12f} | {found:.12f} | {found - expected:.0e} |")
            agrees &= abs(found - expected) <= TOLERANCE
    sys.exit(not agrees)


if __name__ == "__main__":
    main()
