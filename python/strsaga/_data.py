"""Puts arrays, sparse matrices and DataFrames into the few forms that the extension reads."""

import os
import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Floats | tuple[Floats, NDArray[Any], NDArray[Any], int]
"""An array, or CSR's values, columns, row ends and width."""

_NUMBERS = "biuf"
# Larger integers are ids, of which neighbours would become one float.
_EXACT = 2**53


class Column(NamedTuple):
    """If there are `texts`, each value is a place among them. NaN is a missing value."""

    name: str
    values: Floats
    texts: list[str] | None = None


def _is(value: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the user has not."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_frame(x: object) -> bool:
    return _is(x, "pandas", "DataFrame") or _is(x, "polars", "DataFrame")


def collected(x: Any) -> Any:
    return x.collect() if _is(x, "polars", "LazyFrame") else x


def is_sparse(x: object) -> bool:
    return _is(x, "scipy.sparse", "sparray") or _is(x, "scipy.sparse", "spmatrix")


def floats(values: Any, what: str, dimensions: int) -> Floats:
    array = np.asarray(values)
    if array.ndim != dimensions:
        raise ValueError(f"{what} must be {dimensions}-dimensional, and has shape {array.shape}")
    if array.dtype.kind not in _NUMBERS + "O":
        raise ValueError(f"{what} must hold real numbers, not {array.dtype}")
    array = array.astype(np.float64, order="C" if dimensions == 1 else "K", copy=False)
    return array if array.flags.aligned else array.copy()


def matrix(x: Any) -> Matrix:
    if not is_sparse(x):
        return floats(x, "x", 2)
    if x.ndim != 2:
        raise ValueError(f"x must be 2-dimensional, and has shape {x.shape}")
    x = x.tocsr()
    indices, ends = np.ascontiguousarray(x.indices), np.ascontiguousarray(x.indptr)
    return floats(x.data, "x", 1), indices, ends, x.shape[1]


def columns(frame: Any) -> list[Column]:
    is_pandas = _is(frame, "pandas", "DataFrame")
    names = list(map(str, frame.columns.tolist() if is_pandas else frame.columns))
    kinds = set(map(_kind, frame.dtypes.tolist() if is_pandas else frame.dtypes))
    # Taking out one Series costs more than learning from many rows.
    if kinds and kinds <= set(_NUMBERS):
        if is_pandas:
            numbers = frame.to_numpy(np.float64)
        else:
            numbers = (frame if kinds == {"f"} else frame.cast(float)).to_numpy()
        if kinds.isdisjoint("iu") or not _is_inexact(numbers):
            return list(map(Column, names, np.ascontiguousarray(numbers.T, np.float64)))
    series = (it for _, it in frame.items()) if is_pandas else frame.get_columns()
    return list(map(column, names, series))


def _kind(dtype: Any) -> str:
    """NumPy's letter for a plain type of pandas or polars."""
    if isinstance(dtype, np.dtype):
        return dtype.kind
    if _is(dtype, "polars", "DataType"):
        return "f" if dtype.is_float() else "i" if dtype.is_integer() else "O"
    return "O"


def _is_inexact(numbers: Floats) -> bool:
    """Whether some number is too large for a float to tell it from its neighbours."""
    return bool((numbers > _EXACT).any() or (numbers < -_EXACT).any())


def labels(name: str, y: Any) -> Column:
    """A column of labels, which may come as a matrix of one column."""
    if is_frame(y) and y.shape[1] == 1:
        return columns(y)[0]._replace(name=name)
    if _is(y, "pandas", "Series") or _is(y, "polars", "Series"):
        return column(name, y)
    array = np.asarray(y)
    if array.ndim == 0 or array.size != len(array):
        raise ValueError(f"y must have one label for each row, and has shape {array.shape}")
    return column(name, array.reshape(-1))


def column(name: str, series: Any) -> Column:
    """Numbers and booleans become numbers, and all else becomes text."""
    is_category = False
    if _is(series, "polars", "Series"):
        if series.dtype.is_nested():
            raise ValueError(f"the column {name} holds {series.dtype}; unnest it, or drop it")
        if series.dtype.is_integer() and (series.cast(float).abs() > _EXACT).any():
            series = series.cast(str)
        elif series.dtype.is_numeric() or series.dtype.to_python() is bool:
            series = series.cast(float)
        series = series.to_numpy()
    elif isinstance(series.dtype, np.dtype) and series.dtype.kind != "O":
        series = np.asarray(series)
    else:
        is_category = series.dtype.name == "category"
    if isinstance(series, np.ndarray) and series.dtype.kind in _NUMBERS + "c":
        values = floats(series, name, 1)
        if not (series.dtype.kind in "iu" and _is_inexact(values)):
            return Column(name, values)
    return _factorized(name, series, is_category)


def _factorized(name: str, series: Any, is_category: bool) -> Column:
    import pandas as pd

    if getattr(series.dtype, "storage", None) == "python":
        series = np.asarray(series)  # Text that is kept as objects is factorized faster as such.
    places, distinct = pd.factorize(series)
    if isinstance(distinct, np.ndarray) and pd.api.types.infer_dtype(distinct) == "string":
        return Column(name, np.where(places < 0, np.nan, places), distinct.tolist())
    distinct = pd.Index(np.asarray(distinct) if is_category else distinct).infer_objects()
    kind = pd.api.types.infer_dtype(distinct)
    if kind == "timedelta64":
        distinct, kind = distinct.total_seconds(), "floating"
    is_number = kind in ("boolean", "decimal", "empty", "floating", "mixed-integer-float") or (
        kind == "integer" and not _is_inexact(np.asarray(distinct, float))
    )
    if is_number and not is_category:
        return Column(name, np.append(np.asarray(distinct, float), np.nan)[places])
    texts = distinct.tolist()
    if kind != "string":
        texts = [it.isoformat() if hasattr(it, "isoformat") else str(it) for it in texts]
    return Column(name, np.where(places < 0, np.nan, places), texts)
