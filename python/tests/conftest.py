"""Data and the command, for all tests."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def xy() -> tuple[Any, Any]:
    """600 rows of small whole numbers, which every type holds exactly, and labels of 0 and 1."""
    random = np.random.default_rng(0)
    x = random.integers(-2, 3, (600, 8)).astype(float)
    return x, (x @ random.normal(size=8) + 2 * random.logistic(size=600) > 0).astype(int)


@pytest.fixture
def frame() -> pd.DataFrame:
    """A table with categories, missing values and text labels."""
    random = np.random.default_rng(1)
    age = random.normal(40, 10, 500)
    city = random.choice(["Oslo", "Rome, IT", "O'Fallon \\ MO", "Łódź"], 500)
    chance = (age - 40) / 5 + 2 * (city == "Oslo") + random.logistic(size=500)
    table = pd.DataFrame({"age": age, "city": city, "member": random.random(500) < 0.5})
    table["bought"] = np.where(chance > 0.5, "yes", "no")
    table.loc[5::17, "age"] = np.nan
    table.loc[3::19, "city"] = None
    return table


@pytest.fixture
def config() -> dict[str, Any]:
    return {
        "repeats": 2,
        "model": {"l2": 0.01},
        "arrivals": {"kind": "poisson", "ticks": 12},
        "budget": {"ratio": 3},
        "algorithms": {"sgd": {"step_size": 0.02}},
    }


@pytest.fixture
def command() -> Callable[..., str]:
    """Runs `strsaga` with these words, which must succeed, and returns what it prints."""

    def run(words: str) -> str:
        arguments = [sys.executable, "-m", "strsaga", *words.split()]
        return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run
