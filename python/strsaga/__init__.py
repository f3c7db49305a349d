"""Experiments and learning on streaming data.

`run` and `sweep` compare algorithms, your own among them, and `load` reads their folders.
`StreamClassifier` and `StreamRegressor` are estimators for scikit-learn and River.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION as __version__

if TYPE_CHECKING:
    from ._algorithm import Algorithm, Setup
    from ._estimators import StreamClassifier, StreamRegressor
    from ._experiment import run, sweep
    from ._results import Figure, Results, SweepResults, load

__all__ = [
    "Algorithm",
    "Figure",
    "Results",
    "Setup",
    "StreamClassifier",
    "StreamRegressor",
    "SweepResults",
    "__version__",
    "load",
    "run",
    "sweep",
]

# Each is imported when it is first used, so that the command starts without NumPy.
_HOMES = {
    "Algorithm": "_algorithm",
    "Figure": "_results",
    "Results": "_results",
    "Setup": "_algorithm",
    "StreamClassifier": "_estimators",
    "StreamRegressor": "_estimators",
    "SweepResults": "_results",
    "load": "_results",
    "run": "_experiment",
    "sweep": "_experiment",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'strsaga' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return value

    def __dir__() -> list[str]:
        return __all__
