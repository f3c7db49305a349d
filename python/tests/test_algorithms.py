"""Algorithms written in Python."""

import functools
import json
import signal
import subprocess
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, ClassVar

import numba
import numpy as np
import pytest
import strsaga
from numpy.testing import assert_allclose, assert_array_equal


class Idle:
    def __init__(self, setup: strsaga.Setup) -> None:
        self.setup = setup
        self.weights: Any = np.zeros(setup.features)

    def advance(self, x: Any, y: Any, budget: int) -> None:
        pass


def steps(w: Any, csr: Any, y: Any, rows: Any, step: float, l2: float, logistic: bool) -> None:
    values, columns, ends = csr
    for row in rows:
        at, x = columns[ends[row] : ends[row + 1]], values[ends[row] : ends[row + 1]]
        z = (w[at] * x).sum()
        slope = -y[row] / (1 + np.exp(y[row] * z)) if logistic else z - y[row]
        w *= 1 - step * l2
        w[at] -= step * slope * x


class Sgd(Idle):
    """Unseen rows first, and then the built-in SGD's draws."""

    take = staticmethod(steps)
    sample_size = gradient_count = 0

    def advance(self, x: Any, y: Any, budget: int) -> None:
        if len(y) == 0:
            return
        setup, unseen = self.setup, np.arange(self.sample_size, len(y))[:budget]
        drawn = setup.draws(len(y), self.gradient_count + len(unseen), budget - len(unseen))
        csr, rows = (x.data, x.indices, x.indptr), np.append(unseen, drawn)
        self.take(self.weights, csr, y, rows, setup.step_size, setup.l2, setup.loss == "logistic")
        self.sample_size += len(unseen)
        self.gradient_count += budget


class CompiledSgd(Sgd):
    take = staticmethod(numba.njit(steps))


def of(results: strsaga.Results, algorithm: str) -> Any:
    return results.curves[results.curves.algorithm == algorithm]


def fixed(config: dict[str, Any]) -> dict[str, Any]:
    return config | {"algorithms.mine.step_size": 0.02}


@pytest.mark.parametrize("loss", ["logistic", "squared"])
@pytest.mark.parametrize("arrivals", ["poisson", "skewed"])
@pytest.mark.parametrize("own", [Sgd, CompiledSgd])
def test_sgd_equals_the_built_in_one(
    config: Any, xy: Any, loss: str, arrivals: str, own: Any
) -> None:
    config |= {"model.loss": loss, "arrivals.kind": arrivals, "arrivals.ticks": 30}
    results = strsaga.run(fixed(config), xy, {"mine": own})
    numbers = [of(results, it).select_dtypes("number") for it in ("mine", "sgd")]
    assert numbers[0].risk.nunique() > 10
    assert_allclose(numbers[0], numbers[1], rtol=0, atol=1e-12)


def test_it_is_tuned_compared_and_drawn_like_a_built_in_one(config: Any, xy: Any) -> None:
    class Titled(CompiledSgd):
        title = "My <own>"

    config["algorithms"] = {"sgd": {}}
    results = strsaga.run(config, xy, {"mine": Titled})
    tried = results.tuning.groupby("algorithm").step_size.apply(list)
    assert tried["mine"] == tried["sgd"] and len(tried["mine"]) >= 3
    assert results.scores.step_size["mine"] == results.scores.step_size["sgd"]
    assert results.ratio("mine", "sgd")["ratio"] == pytest.approx(1, abs=1e-9)
    assert results.record["reference"]["certified"]
    results.save("out")
    assert "My &lt;own&gt;" in Path("out/suboptimality.svg").read_text()


def test_its_own_settings_are_tuned_or_given(config: Any, xy: Any) -> None:
    class Constant(Idle):
        has_step_size = False
        settings: ClassVar = {"height": [2, 0, 1, 3]}

        def __init__(self, setup: strsaga.Setup, factor: float) -> None:
            self.weights = np.full(setup.features, factor * setup.settings["height"])

    config["algorithms"] = {"mine": {"kind": "flat"}, "given": {"kind": "flat", "height": 1.5}}
    results = strsaga.run(config, xy, {"flat": functools.partial(Constant, factor=0.5)})
    assert results.scores.height["mine"] == 0
    assert_allclose(of(results, "mine").risk, np.log(2))
    assert (of(results, "given").risk > 1).all()


def test_each_tick_shows_what_has_arrived_and_nothing_more(config: Any, xy: Any) -> None:
    calls = []

    class Spy(Idle):
        def advance(self, x: Any, y: Any, budget: int) -> None:
            calls.append((x, y, budget, threading.get_ident()))
            for array in (x.data, x.indices, x.indptr, y):
                assert not np.frombuffer(array.base, array.dtype)[len(array) :].any()
                with pytest.raises(ValueError):
                    array.flags.writeable = True
            x.check_format(full_check=True)

    config |= {"repeats": 1, "data.shuffle": False, "arrivals": {"kind": "trace"}}
    config |= {"arrivals.counts": [0, 3, 0, 200, 1], "budget": {"rho": 7}}
    x = np.column_stack([xy[0], np.zeros(600)])
    results = strsaga.run(fixed(config), (x, xy[1]), {"mine": Spy})
    assert [len(call[1]) for call in calls] == [0, 3, 3, 203, 204]
    for seen, y, budget, thread in calls:
        assert_array_equal(seen.toarray(), np.column_stack([x, np.ones(600)])[: len(y)])
        assert_array_equal(y, 2 * xy[1][: len(y)] - 1)
        assert (budget, thread) == (7, threading.get_ident())
    assert np.shares_memory(calls[-1][0].data, calls[-2][0].data), "old rows are not copied"
    assert list(of(results, "mine").gradients) == [0, 7, 14, 21, 28]
    assert list(of(results, "mine").sample_size) == [0, 3, 3, 10, 17]


def test_weighted_rows_need_an_algorithm_that_takes_weights(config: Any, xy: Any) -> None:
    seen = []

    class Weighing:
        def __init__(self, setup: strsaga.Setup) -> None:
            self.weights = np.zeros(setup.features)

        def advance(self, x: Any, y: Any, budget: int, sample_weight: Any) -> None:
            seen.append((y, sample_weight))

    data = (*xy, 1.0 + 2 * xy[1])
    config["arrivals"] = {"kind": "trace", "counts": [0, 100, 0, 50]}
    own: Any = {"mine": Weighing}
    strsaga.run(fixed(config), data, own)
    assert len(seen) == 8 and all((weights == y + 2).all() for y, weights in seen)
    strsaga.run(fixed(config), xy, own)
    assert_array_equal(seen[-1][1], np.ones(150))
    with pytest.raises(TypeError, match="rows have weights"):
        strsaga.run(fixed(config), data, {"mine": Idle})


@pytest.mark.parametrize("jobs", [1, 3])
def test_an_exception_comes_back_with_its_traceback(
    config: Any, xy: Any, jobs: int, capfd: Any
) -> None:
    failures = []

    class Failing(Idle):
        def advance(self, x: Any, y: Any, budget: int) -> None:
            if len(y) > 100:
                failures.append(KeyError("my own"))
                raise failures[-1]

    with pytest.raises(KeyError) as caught:
        strsaga.run(config, xy, {"mine": Failing}, jobs=jobs)
    assert failures == [caught.value], "nothing is called after a failure"
    text = "".join(traceback.format_exception(caught.value))
    assert "raise failures[-1]" in text and "'mine', at tick" in text and "pilot" in text
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("weights", "error", "words"),
    [
        (np.zeros(8), ValueError, r"shape \(8,\), and must have \(9,\)"),
        (np.zeros((1, 9)), ValueError, r"shape \(1, 9\)"),
        (None, ValueError, r"shape \(\)"),
        (np.zeros(9, complex), TypeError, "must be real"),
    ],
)
def test_wrong_weights_are_refused(
    config: Any, xy: Any, weights: Any, error: Any, words: str
) -> None:
    class Wrong(Idle):
        def advance(self, x: Any, y: Any, budget: int) -> None:
            self.weights = weights

    with pytest.raises(error, match=words):
        strsaga.run(config, xy, {"mine": Wrong})


def test_what_is_no_algorithm_is_refused(config: Any, xy: Any) -> None:
    wrong: list[tuple[Any, str]] = [(3, "must be a class"), (lambda _: 3, "needs a method advance")]
    for factory, words in wrong:
        with pytest.raises(TypeError, match=words):
            strsaga.run(config, xy, {"mine": factory})


def test_nan_is_divergence(config: Any, xy: Any) -> None:
    class Diverging(Idle):
        def advance(self, x: Any, y: Any, budget: int) -> None:
            assert np.isfinite(self.weights).all()
            if len(y) > 250:
                self.weights[0] = np.nan

    with pytest.warns(UserWarning, match="diverged"):
        results = strsaga.run(fixed(config), xy, {"mine": Diverging})
    mine = of(results, "mine")
    assert_array_equal(mine.status == "diverged", mine.arrived > 250)
    assert results.scores.diverged.to_dict() == {"sgd": 0, "mine": 2}


def test_a_sweep_never_takes_its_results_from_a_folder(config: Any, xy: Any) -> None:
    height = 0.0

    class Changing(Idle):
        def advance(self, x: Any, y: Any, budget: int) -> None:
            self.weights[:] = height

    grid = {"sweep": {"budget.ratio": [1, 2]}}
    sweep = functools.partial(strsaga.sweep, data=xy, out="out", figures=False)
    assert [sweep(config | grid).computed for _ in range(2)] == [2, 0]
    risks = []
    for height in (0.0, 0.5):
        results = sweep(fixed(config) | grid, algorithms={"mine": Changing})
        assert results.computed == 2
        risks.append(results.curves.query("algorithm == 'mine'").risk.min())
    assert risks[0] == pytest.approx(np.log(2)) and risks[1] > 0.75


def test_a_failing_sweep_saves_no_half_result(config: Any, xy: Any) -> None:
    class Failing(Idle):
        def advance(self, x: Any, y: Any, budget: int) -> None:
            if budget == 20 and len(y) > 300:
                raise ZeroDivisionError

    config |= {"budget": {}, "sweep": {"budget.rho": [10, 20]}}
    with pytest.raises(ZeroDivisionError):
        strsaga.sweep(fixed(config), xy, {"mine": Failing}, out="out", figures=False, jobs=1)
    records = [json.loads(it.read_text()) for it in Path("out").rglob("*.json")]
    assert [record["setting"]["budget"] for record in records] == [10]


INTERRUPTED = """
import sys, threading, strsaga

class Stuck:
    def __init__(self, setup): pass
    def advance(self, x, y, budget):
        print("started", flush=True)
        while True: pass

config = {"data.name": "synthetic-census", "algorithms.sgd.step_size": 0.01}
try:
    if sys.argv[1] == "python":
        strsaga.run(config, algorithms={"stuck": Stuck})
    else:
        # Another thread can speak only if the run has released the GIL.
        start = strsaga.run
        threading.Timer(1, print, ["started"], {"flush": True}).start()
        start(config | {"budget.rho": 10**7, "arrivals.ticks": 10**4})
except KeyboardInterrupt:
    print(len(strsaga.run(config | {"repeats": 1}).curves))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("where", ["python", "rust"])
def test_ctrl_c_ends_a_run_and_the_next_one_works(where: str) -> None:
    handling = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    arguments = [sys.executable, "-c", handling + INTERRUPTED, where]
    pipe = subprocess.PIPE
    with subprocess.Popen(arguments, stdout=pipe, stderr=pipe, text=True) as child:
        try:
            assert child.stdout and child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=120) == ("100\n", "")
        finally:
            child.kill()
