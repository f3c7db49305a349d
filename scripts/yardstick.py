"""The yardstick: a logistic experiment as a skilled Python user would write it.

    pip install numpy scipy scikit-learn numba
    OMP_NUM_THREADS=1 python scripts/yardstick.py CONFIG.toml [CURVES.csv]

Compiled O(nnz) kernels (numba), a warm-started scikit-learn optimum for each distinct
prefix, SciPy for evaluation. It prints its seconds as JSON, without start-up, compilation
or plots. It needs `data.path` and numeric step sizes. Its random numbers are its own, so
its curves agree with strsaga's in distribution, not digit by digit.
`compare_yardstick.py` times it beside strsaga.
"""

import csv
import json
import sys
import time
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import scipy.sparse as sp
from numba import njit
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression

Array = np.ndarray
Rows = tuple[Array, Array, Array, Array]  # row starts, columns, values, labels
Table = dict[str, Any]
Kernel = TypeVar("Kernel", bound=Callable[..., Any])
SECONDS: defaultdict[str, float] = defaultdict(float)


def compiled(kernel: Kernel) -> Kernel:
    return cast(Kernel, njit(fastmath=True)(kernel))


def inlined(kernel: Kernel) -> Kernel:
    return cast(Kernel, njit(fastmath=True, inline="always")(kernel))


@contextmanager
def timed(phase: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    SECONDS[phase] += time.perf_counter() - start


@inlined
def slope(rows: Rows, p: int, scale: float, v: Array, c: float, g: Array) -> float:
    """The loss's derivative in the margin of row p, at w = scale * (v - c * g)."""
    starts, cols, vals, y = rows
    z = 0.0
    for k in range(starts[p], starts[p + 1]):
        z += vals[k] * (v[cols[k]] - c * g[cols[k]])
    return float(-y[p] / (1.0 + np.exp(y[p] * scale * z)))


@inlined
def add_row(rows: Rows, p: int, factor: float, target: Array) -> None:
    starts, cols, vals, _ = rows
    for k in range(starts[p], starts[p + 1]):
        target[cols[k]] += factor * vals[k]


@compiled
def saga(
    rows: Rows,
    w: Array,
    total: Array,
    table: Array,
    size: int,
    arrived: int,
    done: int,
    draws: Array,
    eta: float,
    mu: float,
    alternating: bool,
) -> int:
    """One iteration per draw, after `done` earlier ones; returns the new |T|."""
    scale, c = 1.0, 0.0
    for j in range(len(draws)):
        admit = (done + j + 1) % 2 == 0 and size < arrived
        size += admit
        if size == 0:
            continue
        p = size - 1 if admit and alternating else int(draws[j] * size)
        change = slope(rows, p, scale, w, c, total) - table[p]
        table[p] += change
        scale *= 1.0 - eta * mu
        c += eta / (size * scale)
        add_row(rows, p, (c - eta / scale) * change, w)
        add_row(rows, p, change, total)
        if scale < 0.1:
            w[:] = scale * (w - c * total)
            scale, c = 1.0, 0.0
    w[:] = scale * (w - c * total)
    return size


@compiled
def sgd(rows: Rows, w: Array, order: Array, eta: float, mu: float) -> None:
    scale = 1.0
    for p in order:
        s = slope(rows, p, scale, w, 0.0, w)
        scale *= 1.0 - eta * mu
        add_row(rows, p, -eta * s / scale, w)
    w *= scale


@compiled
def svrg_inner(
    rows: Rows, w: Array, anchor: Array, mean: Array, first: int, count: int, eta: float, mu: float
) -> None:
    scale, c = 1.0, 0.0
    for p in range(first, first + count):
        change = slope(rows, p, scale, w, c, mean) - slope(rows, p, 1.0, anchor, 0.0, anchor)
        scale *= 1.0 - eta * mu
        c += eta / scale
        add_row(rows, p, -eta * change / scale, w)
    w[:] = scale * (w - c * mean)


@compiled
def svrg_anchor(rows: Rows, anchor: Array, mean: Array, first: int, count: int, batch: int) -> None:
    for p in range(first, first + count):
        add_row(rows, p, slope(rows, p, 1.0, anchor, 0.0, anchor) / batch, mean)


def models(
    name: str,
    options: Table,
    rows: Rows,
    d: int,
    arrived: Array,
    rho: int,
    mu: float,
    rng: np.random.Generator,
) -> Iterator[Array]:
    """The algorithm's weights at the end of each tick."""
    eta, alternating = float(options["step_size"]), options.get("sampling") == "alternating"
    w, total, anchor, table = np.zeros(d), np.zeros(d), np.zeros(d), np.zeros(len(rows[3]))
    used, credit, batch, anchor_left, inner_left = 0, 0, 100, 100, 0
    for i, n in enumerate(arrived):
        if name == "strsaga":
            used = saga(
                rows, w, total, table, used, n, rho * i, rng.random(rho), eta, mu, alternating
            )
        elif name == "dynasaga":
            w[:], total[:], table[:] = 0, 0, 0
            saga(rows, w, total, table, 0, n, 0, rng.random(rho * (i + 1)), eta, mu, alternating)
        elif name == "sgd" and n:
            fresh = min(rho, n - used)
            sgd(rows, w, np.r_[used : used + fresh, rng.integers(0, n, rho - fresh)], eta, mu)
            used += fresh
        elif name == "ssvrg":
            credit = min(credit, 1) + rho
            while count := min(
                n - used, *((anchor_left, credit) if anchor_left else (inner_left, credit // 2))
            ):
                if anchor_left:
                    svrg_anchor(rows, anchor, total, used, count, batch)
                    credit, anchor_left, inner_left = (
                        credit - count,
                        anchor_left - count,
                        int(rng.integers(1, 1001)),
                    )
                else:
                    svrg_inner(rows, w, anchor, total, used, count, eta, mu)
                    credit, inner_left = credit - 2 * count, inner_left - count
                    if not inner_left:
                        anchor[:], total[:] = w, 0
                        anchor_left = batch = int(np.ceil(1.5 * batch))
                used += count
        yield w


def arrivals(options: Table, n: int, rng: np.random.Generator) -> tuple[Array, float]:
    ticks = options.get("ticks", 100)
    rate, skew = options.get("rate", n / ticks), options.get("skew", 8)
    laws: dict[str, Callable[[], Array]] = {
        "constant": lambda: np.diff(np.floor(rate * np.arange(ticks + 1))),
        "poisson": lambda: rng.poisson(rate, ticks),
        "skewed": lambda: (rng.random(ticks) < 1 / skew) * round(skew * rate),
    }
    counts = laws[options["kind"]]()
    return np.minimum(np.cumsum(counts), n).astype(np.int64), rate


def risk(x: sp.csr_matrix, y: Array, w: Array, mu: float) -> float:
    return float(np.logaddexp(0, -y * (x @ w)).mean() + mu / 2 * (w @ w))


def experiment(config: Table, x_all: sp.csr_matrix, y_all: Array) -> Iterator[tuple[Any, ...]]:
    mu = config["model"]["l2"]
    for repeat in range(config.get("repeats", 5)):
        rng = np.random.default_rng([config.get("seed", 0), repeat])
        order = rng.permutation(len(y_all))
        train, test = np.split(order, [len(order) - len(order) // 10])
        x, y, x_test, y_test = x_all[train], y_all[train], x_all[test], y_all[test]
        rows = (x.indptr, x.indices.astype(np.uint32), x.data, y)
        arrived, rate = arrivals(config["arrivals"], len(y), rng)
        rho = round(config["budget"]["ratio"] * rate)
        runs = {
            name: models(name, options, rows, x.shape[1], arrived, rho, mu, rng)
            for name, options in config["algorithms"].items()
        }
        solver = LogisticRegression(
            solver="newton-cg", fit_intercept=False, warm_start=True, tol=1e-7
        )
        solved = 0
        for tick, n in enumerate(arrived, 1):
            if n != solved:
                with timed("optimum"):
                    seen, solved = (x[:n], y[:n]), n
                    optimum = risk(*seen, solver.set_params(C=1 / (n * mu)).fit(*seen).coef_[0], mu)
            for name, run in runs.items():
                with timed(name):
                    w = next(run)
                if n:
                    with timed("evaluation"):
                        row = risk(*seen, w, mu) - optimum, risk(x_test, y_test, w, 0.0)
                    yield repeat, tick, name, n, *row


def main(path: Path, out: str | None = None) -> None:
    config = tomllib.loads(path.read_text())
    with timed("load"):
        x, y = load_svmlight_file(str(path.parent / config["data"]["path"]))
        x, y = sp.hstack([x, np.ones((len(y), 1))], format="csr"), np.where(y == y.max(), 1.0, -1.0)
    load = SECONDS["load"]
    warm_up = config | {"repeats": 1, "arrivals": {"kind": "constant", "ticks": 2}}
    list(experiment(warm_up, x[:: max(1, len(y) // 500)], y[:: max(1, len(y) // 500)]))
    SECONDS.clear()
    with timed("total"):
        curves = list(experiment(config, x, y))
    SECONDS["load"] = load
    SECONDS["total"] += load
    print(json.dumps({phase: round(seconds, 3) for phase, seconds in SECONDS.items()}))
    if out:
        with open(out, "w", newline="") as file:
            header = ("repeat", "time", "algorithm", "arrived", "suboptimality", "test_loss")
            csv.writer(file).writerows([header, *curves])


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])
