"""The rows that have arrived, as a CSR matrix that grows at the cost of its new rows alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._data import Floats

_INT32 = np.iinfo(np.int32).max


class _Growing:
    """An array whose earlier views stay valid."""

    def __init__(self, dtype: type) -> None:
        self.size = 0
        self.move_to(np.zeros(64, dtype))

    def move_to(self, store: NDArray[Any]) -> None:
        self.store = store
        # NumPy refuses to make a view of a read-only buffer writeable again.
        self.frozen = store.data.toreadonly()

    def extend(self, items: NDArray[Any]) -> NDArray[Any]:
        start, self.size = self.size, self.size + len(items)
        if self.size > len(self.store):
            # Memory that is not cleared could hold later rows of an earlier stream.
            # Room to spare costs nothing until it is written to.
            store = np.zeros(4 * self.size, self.store.dtype)
            store[:start] = self.store[:start]
            self.move_to(store)
        self.store[start : self.size] = items
        return np.frombuffer(self.frozen, self.store.dtype, self.size)


class Arrived:
    def __init__(self, features: int) -> None:
        from scipy.sparse import csr_array

        empty = csr_array((0, features))
        empty.has_canonical_format = True
        self.features, self.kind, self.attributes = features, csr_array, vars(empty)
        self.values, self.labels, self.weights = (_Growing(np.float64) for _ in range(3))
        # scikit-learn takes no wider indices.
        self.columns, self.ends = _Growing(np.int32), _Growing(np.int32)
        self.ends.extend(np.zeros(1))

    def extend(
        self,
        values: Floats,
        columns: NDArray[np.uint32],
        ends: NDArray[np.int64],
        labels: Floats,
        weights: Floats | None,
    ) -> tuple[Any, Floats, Floats | None]:
        """Returns all the rows, labels and weights. `ends` counts from the first new value."""
        before = self.values.size
        if before <= _INT32 < before + len(values):
            for indices in (self.columns, self.ends):
                indices.move_to(indices.store.astype(np.int64))
        y = self.labels.extend(labels)
        # SciPy's constructor may scan or copy all the rows.
        x = object.__new__(self.kind)
        vars(x).update(
            self.attributes,
            _shape=(len(y), self.features),
            data=self.values.extend(values),
            indices=self.columns.extend(columns),
            indptr=self.ends.extend(ends + before),
        )
        return x, y, None if weights is None else self.weights.extend(weights)
