"""Configs, results and folders, beside the command's."""

import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
import strsaga
from pandas.testing import assert_frame_equal
from sklearn.datasets import dump_svmlight_file

JOB = """
repeats = 3
data.path = "rows.svm"
arrivals = { kind = "poisson", ticks = 10 }
check = [{ algorithm = "strsaga", at_most = 1.0 }, { algorithm = "sgd", at_most = 1e-9 }]
"""


@pytest.fixture
def job(xy: Any) -> str:
    dump_svmlight_file(*xy, "rows.svm")
    Path("job.toml").write_text(JOB)
    return "job.toml"


def test_a_run_equals_the_commands(job: str, command: Any) -> None:
    printed = command(f"run {job} --set budget.ratio=2 --set check=[] --no-plots --out theirs")
    results = strsaga.run(job, overrides={"budget.ratio": 2})
    results.save("ours")
    for name in ("curves.csv", "summary.csv", "tuning.csv"):
        assert Path("ours", name).read_bytes() == Path("theirs", name).read_bytes()
    stored = pd.read_csv("theirs/curves.csv", dtype=str)
    assert list(results.curves.columns) == list(stored.columns)
    assert list(results.curves.suboptimality) == list(map(float, stored.suboptimality))
    assert_frame_equal(strsaga.load("theirs").curves, results.curves, check_exact=True)
    assert repr(results).splitlines()[1] in printed
    assert list(results.checks.passed) == [True, False]
    assert Path("ours/report.html").is_file()
    command("plot ours")


def test_a_dict_equals_a_file(job: str) -> None:
    config = {"repeats": 3, "data.path": Path("rows.svm"), "seed": None}
    config |= {"arrivals.ticks": 10, "arrivals": {"kind": "poisson"}}
    assert strsaga.run(config, jobs=1).curves.equals(strsaga.run(Path(job)).curves)


def test_a_bad_config_names_its_key(job: str) -> None:
    with pytest.raises(ValueError, match=r"^config: budget.ration is not a key.*ratio"):
        strsaga.run({"budget": {"ration": 2}})
    with pytest.raises(ValueError, match=r"^overrides: repeats must be"):
        strsaga.run(job, overrides={"repeats": 0})
    with pytest.raises(FileNotFoundError):
        strsaga.run("absent.toml")


def test_a_sweep_equals_the_commands_and_can_be_saved_later(job: str, command: Any) -> None:
    command(f"sweep {job} --set sweep.budget.ratio=1,4 --set check=[] --no-plots --out theirs")
    results = strsaga.sweep(job, overrides={"sweep.budget.ratio": [1, 4]})
    results.save("ours", figures=False)
    assert Path("ours/sweep.csv").read_bytes() == Path("theirs/sweep.csv").read_bytes()
    loaded = strsaga.load("ours")
    assert isinstance(loaded, strsaga.SweepResults)
    assert_frame_equal(loaded.table, results.table)
    last = loaded.curves[loaded.curves["budget.ratio"] == 4].drop(columns="budget.ratio")
    alone = strsaga.run(job, overrides={"budget.ratio": 4})
    assert_frame_equal(last.reset_index(drop=True), alone.curves, check_exact=True)
    assert list(results.checks.passed) == [True, False] * 2
    assert "data:image/svg+xml" in results._repr_html_()


def test_a_sweep_knows_data_in_memory_by_its_content(config: Any, xy: Any) -> None:
    x, y = xy
    config["sweep"] = {"model.loss": ["logistic", "squared"]}
    sweeps = [
        strsaga.sweep(config, (it, y), out="out", figures=False) for it in (x, x.copy(), x / 2)
    ]
    assert [it.computed for it in sweeps] == [2, 0, 2]


def test_a_failed_cell_is_an_error_and_the_others_are_kept(job: str) -> None:
    with pytest.raises(FileNotFoundError) as caught:
        grid = {"sweep.data.path": ["rows.svm", "absent.svm"]}
        strsaga.sweep(job, overrides=grid, out="out", figures=False)
    assert "1 of 2 cells" in caught.value.__notes__[0]
    assert len(strsaga.load("out").curves) == 3 * 10 * 4


def test_figures_are_shown_and_saved(config: Any, xy: Any) -> None:
    results = strsaga.run(config, xy, name="<mine>")
    assert results.figures[0] == "suboptimality"
    page = results._repr_html_()
    assert "data:image/svg+xml" in page and "&lt;mine&gt;" in page and "<mine>" not in page
    for name, start in [("a.pdf", b"%PDF"), ("a.png", b"\x89PNG"), ("a.svg", b"<svg")]:
        results.figure("test-loss").save(name)
        assert Path(name).read_bytes().startswith(start)
    with pytest.raises(KeyError, match="test-loss"):
        results.figure("other")


def test_saving_keeps_other_results(config: Any, xy: Any) -> None:
    first = strsaga.run(config, xy)
    assert first.save("out", figures=False) is None
    earlier = strsaga.run(config | {"seed": 5}, xy).save("out", figures=False)
    assert earlier is not None and strsaga.load(earlier).curves.equals(first.curves)


def test_progress_rises_to_one(config: Any, xy: Any) -> None:
    shares: list[float] = []
    strsaga.run(config, xy, progress=shares.append, jobs=1)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


def test_the_command_has_its_version_and_exit_status(command: Any) -> None:
    assert command("--version").split() == ["strsaga", strsaga.__version__]
    with pytest.raises(subprocess.CalledProcessError) as caught:
        command("run absent.toml")
    assert caught.value.returncode == 2


def test_the_example(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "argv", ["example", "out"])
    example = Path(__file__).parent.parent / "examples/own_algorithm.py"
    runpy.run_path(str(example), run_name="__main__")
    results = strsaga.load("out")
    assert isinstance(results, strsaga.Results)
    assert list(results.scores.index) == ["strsaga", "heavy-ball", "sklearn"]
    assert (results.scores.late_suboptimality < 0.02).all()
