"""Time strsaga's pieces beside other libraries', on one thread, and print the ratios.

    pip install scikit-learn tick numpydoc six liblinear-official xgboost-cpu cyanure
    pip install scikit-surprise
    python scripts/compare_peers.py --step a9a --optimum a9a 1e-3 --parse big.libsvm

Each figure is the best of several runs. Each peer runs in a process of its own, because their
native libraries clash; one that cannot run is reported and left out.
"""

import argparse
import json
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import ONE_THREAD, ROOT, best_times
from sklearn.datasets import load_svmlight_file

ROUNDS = 5
STEP_L2 = 1e-4
TOLERANCE = 1e-10

Weights = np.ndarray
Fit = Callable[[float], Weights]
"""Fits a model, given a number of epochs or a stopping tolerance."""


class Logistic:
    """Regularised logistic regression without an intercept, and the peers' ways to fit it."""

    def __init__(self, file: str, l2: float, dense: bool) -> None:
        x, y = load_svmlight_file(file)
        # strsaga drops unused feature ids, so the peers get the same favour.
        x = x[:, np.unique(x.indices)]
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        self.x = x.toarray() if dense else x
        self.y = np.where(y == y.max(), 1.0, -1.0)
        self.l2, self.cost = l2, 1 / (l2 * len(y))

    def risk(self, w: Weights) -> float:
        return float(np.logaddexp(0, -self.y * (self.x @ w)).mean() + self.l2 / 2 * w @ w)

    def sklearn(self, solver: str, tolerance: float, epochs: int = 10_000) -> Weights:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(
            C=self.cost, solver=solver, fit_intercept=False, tol=tolerance, max_iter=epochs
        )
        return np.ravel(model.fit(self.x, self.y).coef_)

    def tick_saga(self, epochs: float) -> Weights:
        from tick.linear_model import ModelLogReg
        from tick.prox import ProxL2Sq
        from tick.solver import SAGA

        model = ModelLogReg(fit_intercept=False).fit(self.x, self.y)
        solver = SAGA(step=0.01, max_iter=int(epochs), verbose=False, record_every=10**6, seed=1)
        return np.ravel(solver.set_model(model).set_prox(ProxL2Sq(self.l2)).solve())

    def liblinear(self, solver: int) -> Fit:
        from liblinear import liblinearutil

        problem = liblinearutil.problem(self.y, self.x)

        def fit(tolerance: float) -> Weights:
            model = liblinearutil.train(problem, f"-s {solver} -c {self.cost} -e {tolerance} -q")
            sign: int = model.get_labels()[0]
            return np.array(sign * np.ctypeslib.as_array(model.w, self.x.shape[1:]))

        return fit

    def cyanure(self, solver: str, tolerance: float) -> Weights:
        from cyanure.estimators import Classifier

        options = {"fit_intercept": False, "verbose": False, "n_threads": 1, "safe": False}
        model = Classifier("logistic", lambda_1=self.l2, solver=solver, tol=tolerance, **options)
        model.fit(self.x, self.y)
        return np.ravel(model.coef_)


def time_step(peer: str, file: str) -> float:
    """The difference between a long and a short fit, so that set-up is not counted."""
    library, layout = peer.split()
    data = Logistic(file, STEP_L2, dense=layout == "dense")
    fits: dict[str, Fit] = {
        "scikit-learn": lambda epochs: data.sklearn("saga", 0.0, int(epochs)),
        "tick": data.tick_saga,
    }
    short, long = best_times(ROUNDS, *(partial(fits[library], epochs) for epochs in (2, 12)))
    return (long - short) / (10 * len(data.y))


def time_optimum(peer: str, file: str, l2: float) -> float:
    """The time at the loosest tolerance that comes within 1e-10. Peers need not prove that."""
    library, solver = peer.split()
    data = Logistic(file, l2, dense=False)
    if solver == "newton-cholesky" and data.x.shape[1] > 2000:
        raise SystemExit("too many features")
    fit: Fit
    if library == "liblinear":
        fit = data.liblinear({"primal": 0, "dual": 7}[solver])
    else:
        fit = partial(data.cyanure if library == "cyanure" else data.sklearn, solver)
    minimum = data.risk(data.sklearn("newton-cg", 1e-12))
    for tolerance in np.logspace(0, -12, 25):
        if data.risk(fit(tolerance)) - minimum <= TOLERANCE:
            return best_times(ROUNDS, partial(fit, tolerance))[0]
    raise SystemExit("never came within 1e-10")


def time_parse(file: str) -> float:
    import xgboost

    return best_times(3, lambda: xgboost.DMatrix(f"{file}?format=libsvm", nthread=1))[0]


def time_factorization_step(file: str) -> float:
    import surprise

    reader = surprise.Reader(line_format="user item rating timestamp", sep=",", skip_lines=1)
    ratings = surprise.Dataset.load_from_file(file, reader).build_full_trainset()
    models = (surprise.SVD(n_factors=10, n_epochs=epochs, biased=False) for epochs in (2, 12))
    short, long = best_times(ROUNDS, *(partial(model.fit, ratings) for model in models))
    return float((long - short) / (10 * ratings.n_ratings))


def time_peer(piece: str, peer: str, file: str, l2: float) -> float:
    warnings.simplefilter("ignore")
    if piece == "saga-step":
        return time_step(peer, file)
    if piece == "optimum":
        return time_optimum(peer, file, l2)
    return time_parse(file) if piece == "parse" else time_factorization_step(file)


def seconds_from(command: list[Any]) -> float | str:
    """The number that a command prints last, or else the last line of its complaint."""
    done = subprocess.run(command, env=ONE_THREAD, capture_output=True, text=True, check=False)
    if done.returncode:
        return (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
    return float(done.stdout.split()[-1])


def compare(piece: str, file: str, l2: float, peers: list[str]) -> None:
    bench = ["cargo", "bench", "-q", "--manifest-path", ROOT / "Cargo.toml", "--bench", "probe"]
    ours = seconds_from([*bench, "--", piece, Path(file).resolve(), str(l2)])
    if isinstance(ours, str):
        raise SystemExit(ours)
    unit, scale = ("ns", 1e9) if piece.endswith("step") else ("ms", 1e3)
    print(f"{piece} on {file}\n  {'strsaga':30}{ours * scale:9.1f} {unit}", flush=True)
    for peer in peers:
        job = json.dumps([piece, peer, file, l2])
        theirs = seconds_from([sys.executable, __file__, "--worker", job])
        if isinstance(theirs, str):
            print(f"  {peer:30}not run: {theirs}", flush=True)
        else:
            print(f"  {peer:30}{theirs * scale:9.1f} {unit} {theirs / ours:6.1f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = partial(parser.add_argument, action="append", default=[], metavar="FILE")
    add("--step", help="one SAGA step on a LIBSVM file")
    add("--dense-step", help="the same, with peers also given the rows as a dense array")
    add("--optimum", nargs=2, metavar=("FILE", "L2"), help="one cold logistic optimum")
    add("--parse", help="reading an uncompressed LIBSVM file")
    add("--ratings", help="one SGD step of factorization on a MovieLens ratings.csv")
    parser.add_argument("--worker", help=argparse.SUPPRESS)
    arguments = parser.parse_args(sys.argv[1:] or ["--help"])
    if arguments.worker:
        print(time_peer(*json.loads(arguments.worker)))

    sparse, dense = ([f"scikit-learn {it}", f"tick {it}"] for it in ("sparse", "dense"))
    for files, peers in ((arguments.step, sparse), (arguments.dense_step, sparse + dense)):
        for file in files:
            compare("saga-step", file, STEP_L2, peers)
    solvers = ["liblinear primal", "liblinear dual"]
    solvers += [f"scikit-learn {it}" for it in ("newton-cholesky", "newton-cg", "lbfgs")]
    solvers += [f"cyanure {it}" for it in ("auto", "miso", "qning-miso")]
    for file, l2 in arguments.optimum:
        compare("optimum", file, float(l2), solvers)
    for file in arguments.parse:
        compare("parse", file, STEP_L2, ["xgboost"])
    for file in arguments.ratings:
        compare("factorization-step", file, 0.1, ["Surprise"])


if __name__ == "__main__":
    main()
