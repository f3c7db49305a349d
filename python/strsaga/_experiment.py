"""Runs and sweeps."""

import contextlib
import json
import os
import tempfile
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _data, _native
from ._algorithm import Factory, declare
from ._data import Path
from ._results import Results, SweepResults

Config: TypeAlias = Path | Mapping[str, Any] | None
Progress: TypeAlias = Callable[[float], object]


def run(
    config: Config = None,
    data: Any = None,
    algorithms: Mapping[str, Factory] | None = None,
    *,
    test: Any = None,
    name: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """Runs one experiment, as `strsaga run` does, but saves nothing until asked.

    Args:
        config: A TOML file's path, or a dict of the same keys.
        data: In place of the config's: a file's path, a pandas or polars DataFrame with its label,
            `(x, y)` or `(x, y, weights)`. `x` is an array, a sparse matrix or a DataFrame.
        algorithms: Your own, by name. Each is a class as `Algorithm` describes.
        test: Test rows in the form of `data`, in place of a share that is held out.
        name: What figures call data that is in memory.
        overrides: Dotted keys and their values, as for `--set`.
        jobs: The number of threads. The default is one for each core.
        progress: Is told the share that is done, at each further per cent.

    Raises:
        ValueError: If the config or the data is invalid.
        OSError: If a file cannot be read.
    """
    experiment = _prepare(config, data, algorithms, test, name, overrides, jobs, progress)
    with _quiet_divergence():
        results = Results(experiment.run())
    _warn(results.warnings)
    return results


def sweep(
    config: Config,
    data: Any = None,
    algorithms: Mapping[str, Factory] | None = None,
    *,
    out: Path | None = None,
    figures: bool = True,
    test: Any = None,
    name: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> SweepResults:
    """Runs every combination of the config's `sweep` lists, as `strsaga sweep` does.

    The arguments are those of `run`, and these:

    Args:
        out: The sweep's folder. Cells that it has are not run again, unless they have an algorithm
            written in Python. Without it, nothing is kept until the results are saved.
        figures: Whether to draw into `out`.
    """
    experiment = _prepare(config, data, algorithms, test, name, overrides, jobs, progress)
    scratch = None
    if out is None:
        out, figures = (scratch := tempfile.TemporaryDirectory(prefix="strsaga-")).name, False
    with _quiet_divergence(), contextlib.ExitStack() as on_failure:
        if scratch is not None:
            on_failure.enter_context(scratch)
        results = SweepResults(experiment.sweep(out, figures), scratch)
        on_failure.pop_all()
    _warn(results.warnings)
    return results


def _quiet_divergence() -> np.errstate:
    """Tuning tries steps that are too large on purpose."""
    now = np.geterr()
    return np.errstate(
        over="ignore" if now["over"] == "warn" else None,
        invalid="ignore" if now["invalid"] == "warn" else None,
    )


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


def _prepare(
    config: Config,
    data: Any,
    algorithms: Mapping[str, Factory] | None,
    test: Any,
    name: str | None,
    overrides: Mapping[str, Any] | None,
    jobs: int | None,
    progress: Progress | None,
) -> _native.Experiment:
    if jobs is not None and not 1 <= jobs <= 4096:
        raise ValueError(f"jobs must be from 1 to 4096, or None for all cores, not {jobs}")
    if not isinstance(algorithms, Mapping | None):
        raise TypeError('algorithms must be a dict of classes by name, such as {"mine": Mine}')
    keys = dict(overrides or {})
    sources = [
        _source(data, name or "data", "data.path", keys),
        _source(test, "test data", "data.test_path", keys),
    ]
    own = [declare(label, factory) for label, factory in (algorithms or {}).items()]
    return _native.Experiment(_config(config), _json(keys), sources, own, jobs, progress)


def _config(config: Config) -> tuple[Path | None, str]:
    if isinstance(config, str | os.PathLike):
        return config, ""
    if not isinstance(config, Mapping | None):
        raise TypeError(f"config must be a path or a dict, not {type(config).__name__}")
    tables: dict[str, Any] = {}
    # Whole tables come first, so that dotted keys add to them.
    for key, value in sorted((config or {}).items(), key=lambda item: item[0].count(".")):
        *outer, last = key.split(".")
        table = tables
        for name in outer:
            table = table.setdefault(name, {})
        table[last] = _plain(value, last)
    return None, _json(tables)


def _json(keys: Mapping[str, Any]) -> str:
    return json.dumps(_plain(keys), allow_nan=False)


def _plain(value: Any, key: str = "") -> Any:
    """A key's value in JSON's types. A key whose value is None is left out."""
    if isinstance(value, Mapping):
        return {name: _plain(it, str(name)) for name, it in value.items() if it is not None}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), key)
    if isinstance(value, list | tuple | range):
        return [_plain(item, key) for item in value]
    if isinstance(value, bool) and key.rpartition(".")[2] == "positive":
        return str(value).lower()  # A label is a number or text.
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _source(data: Any, name: str, path_key: str, keys: dict[str, Any]) -> _native.Data | None:
    """Rows in memory. What the config must say of the data is added to `keys`."""
    if data is None:
        return None
    if isinstance(data, str | os.PathLike):
        keys[path_key] = data
        return None
    if _data.is_frame(data := _data.collected(data)):
        return _native.Data.of_table(name, _data.columns(data))
    if not (isinstance(data, tuple | list) and len(data) in (2, 3)):
        raise TypeError(
            f"data must be a path, a DataFrame, (x, y) or (x, y, weights), not {type(data).__name__}"
        )
    x, y = _data.collected(data[0]), _data.labels("label", data[1])
    weights = None if len(data) == 2 or data[2] is None else _data.floats(data[2], "weights", 1)
    if not _data.is_frame(x):
        return _native.Data.of_matrix(name, _data.matrix(x), y, weights)
    columns = _data.columns(x)
    for extra in [y] if weights is None else [_data.Column("weight", weights), y]:
        if len(extra.values) != len(x):
            raise ValueError(
                f"there are {len(x)} rows and {len(extra.values)} {extra.name}s; "
                "give one for each row"
            )
        free = extra.name
        while any(column.name.lower() == free for column in columns):
            free += "_"
        keys[f"data.{extra.name}"] = free
        columns.append(extra._replace(name=free))
    return _native.Data.of_table(name, columns)
