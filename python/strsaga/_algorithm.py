"""What an algorithm written in Python is given, and what it must have."""

import inspect
import operator
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrived import Arrived
from ._data import Floats


@dataclass(frozen=True)
class Setup:
    """What an algorithm starts from, on one stream."""

    features: int
    """The number of weights. Any intercept is the last."""
    step_size: float
    """η, from the config or from tuning."""
    l2: float
    """μ, in the penalty (μ/2)‖w‖²."""
    loss: Literal["logistic", "squared"]
    """ln(1 + exp(−y·xᵀw)) with y = ±1, or (xᵀw − y)²/2."""
    seed: int
    """A 32-bit seed for this stream's random numbers."""
    settings: Mapping[str, float]
    """A value for each of the `settings` that the class declares."""
    _draws: _native.Draws = field(repr=False, compare=False)

    def draws(self, bound: int, first: int, count: int, like: str = "sgd") -> NDArray[np.int64]:
        """The random numbers that a built-in algorithm has on this stream.

        Gives draws number `first` to `first + count - 1`, each uniform on `range(bound)`.
        SGD takes draw number k for its step number k, counted from 0 over all ticks.
        """
        if count > 0 and bound < 1:
            raise ValueError(f"bound must be at least 1, not {bound}")
        return self._draws.below(like, bound, first, count)


class Algorithm(Protocol):
    """A streaming optimizer for a linear model. It is made anew, from a `Setup`, for each stream.

    The class may also have a `title` for figures, `settings` (a dict of each further setting's
    values to try, the usual one first) and `has_step_size = False`. An instance may count its own
    `gradient_count` and `sample_size`. For weighted rows, `advance` must take `sample_weight`.
    """

    @property
    def weights(self) -> ArrayLike:
        """The model, with one weight for each feature. It is read after each tick."""

    def advance(self, x: Any, y: Floats, budget: int, /) -> object:
        """Spends at most `budget` gradient computations on the rows that have arrived.

        `x` is a read-only `scipy.sparse.csr_array` of all of them, the oldest first. It has no
        rows until some arrive.
        """


Factory: TypeAlias = Callable[[Setup], Algorithm]


class Declaration(NamedTuple):
    name: str
    title: str
    source: str
    has_step_size: bool
    settings: list[tuple[str, list[float]]]
    start: Callable[..., "Instance"]


def declare(name: str, factory: Factory) -> Declaration:
    if not callable(factory):
        raise TypeError(
            f"algorithms[{name!r}] must be a class, or a function of a Setup, not an instance of "
            f"{type(factory).__name__}: each stream needs a new one"
        )
    owner = getattr(factory, "func", factory)  # through a functools.partial
    settings = getattr(owner, "settings", {})

    def start(*arguments: Any) -> Instance:
        *setup, repeat = arguments
        return Instance(name, factory, Setup(*setup), repeat)

    return Declaration(
        name=name,
        title=getattr(owner, "title", name),
        # No digest covers all that Python code can depend on, so no stored result is ever taken.
        source=uuid.uuid4().hex,
        has_step_size=getattr(owner, "has_step_size", True),
        settings=[(key, np.ravel(values).tolist()) for key, values in settings.items()],
        start=start,
    )


def _takes_weights(advance: Callable[..., object]) -> bool:
    try:
        return "sample_weight" in inspect.signature(advance).parameters
    except ValueError:  # Compiled code may have no signature.
        return False


class Instance:
    """One algorithm on one stream. The extension calls it with the new rows of each tick."""

    def __init__(self, name: str, factory: Factory, setup: Setup, repeat: int | None) -> None:
        self.name, self.setup, self.repeat, self.tick = name, setup, repeat, 0
        self.arrived = Arrived(setup.features)
        try:
            self.algorithm: Any = factory(setup)
            if not callable(getattr(self.algorithm, "advance", None)):
                raise TypeError(f"{name} needs a method advance(x, y, budget)")
            self.takes_weights = _takes_weights(self.algorithm.advance)
        except Exception as error:
            error.add_note(self.place())
            raise

    def __call__(
        self,
        values: Floats,
        columns: NDArray[np.uint32],
        ends: NDArray[np.int64],
        labels: Floats,
        weights: Floats | None,
        budget: int,
    ) -> tuple[Floats, int | None, int | None]:
        self.tick += 1
        if weights is None and self.takes_weights:
            weights = np.ones(len(labels))
        x, y, weights = self.arrived.extend(values, columns, ends, labels, weights)
        try:
            if weights is None:
                self.algorithm.advance(x, y, budget)
            elif self.takes_weights:
                self.algorithm.advance(x, y, budget, sample_weight=weights)
            else:
                raise TypeError(
                    f"the rows have weights, so {self.name} needs "
                    "advance(x, y, budget, sample_weight)"
                )
            return self.weights(), self.count("sample_size"), self.count("gradient_count")
        except Exception as error:
            error.add_note(self.place())
            raise

    def weights(self) -> Floats:
        weights, shape = np.asarray(self.algorithm.weights), (self.setup.features,)
        if weights.shape != shape:
            raise ValueError(
                f"the weights of {self.name} have shape {weights.shape}, and must have {shape}: "
                "one for each of setup.features, which counts any intercept"
            )
        if weights.dtype.kind not in "iuf":
            raise TypeError(f"the weights of {self.name} must be real, not {weights.dtype}")
        return weights.astype(np.float64)

    def count(self, name: str) -> int | None:
        count = getattr(self.algorithm, name, None)
        if count is not None and not (isinstance(count, int | np.integer) and count >= 0):
            raise TypeError(f"{self.name}.{name} must be a whole number from 0, not {count!r}")
        return None if count is None else operator.index(count)

    def place(self) -> str:
        stream = "a pilot stream" if self.repeat is None else f"repeat {self.repeat}"
        when = f"at tick {self.tick}" if self.tick else "at the start"
        settings = {"step_size": self.setup.step_size, **self.setup.settings}
        chosen = ", ".join(f"{name} = {value:g}" for name, value in settings.items())
        return f"In the algorithm {self.name!r}, {when} of {stream}, with {chosen}."
