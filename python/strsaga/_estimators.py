"""The live learner as estimators for scikit-learn and River."""

import contextlib
import numbers
import pickle
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _data, _native
from ._data import Column, Floats, Matrix, Path


class _StreamEstimator(BaseEstimator):  # type: ignore[misc]
    _classifies: ClassVar[bool]
    _model: _native.Model | None = None
    _supervised = True  # River asks.

    def __init__(
        self,
        *,
        l2: float | None = None,
        algorithm: str | None = None,
        fit_intercept: bool = True,
        step_size: float | None = None,
        window: int | None = None,
        tick_rows: int | None = None,
        budget: int | None = None,
        max_ids: int | None = None,
        shuffle: bool = True,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        """The parameters are the options of `strsaga train`, and None is an option's default.

        Args:
            l2: μ, in the penalty (μ/2)‖w‖². With it or `algorithm`, the model fits that objective
                over a window of rows. Without them it needs neither scaling nor tuning.
            algorithm: One that can train, such as "strsaga-plus" or "sgd".
            fit_intercept: Whether each row gets a constant feature.
            step_size: With a window: η.
            window: With a window: the most rows that it keeps.
            tick_rows: With a window: the rows in a tick.
            budget: With a window: the gradient computations for each row.
            max_ids: Without a window: the most features that it knows.
            shuffle: Whether `fit` takes the rows in a random order. Turn it off for rows in the
                order of time.
            random_state: The seed, which is 1 by default.
        """
        self.l2 = l2
        self.algorithm = algorithm
        self.fit_intercept = fit_intercept
        self.step_size = step_size
        self.window = window
        self.tick_rows = tick_rows
        self.budget = budget
        self.max_ids = max_ids
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learns afresh, in one pass over an array, a sparse matrix or a DataFrame."""
        self._model = None
        return self._learn(X, y, sample_weight, None, whole=True)

    def learn_one(self, x: dict[Any, Any], y: Any, w: float = 1.0) -> None:
        """Learns from one row, which counts `w` times. A feature that is left out is 0."""
        (self._model or self._start()).learn_one(x, y, w)

    def predict_one(self, x: dict[Any, Any]) -> Any:
        """Predicts one row. A classifier that has seen no label gives None."""
        return (self._model or self._start()).predict_one(x)

    def save(self, path: Path) -> None:
        """Writes a model file, which `strsaga predict` and `strsaga train --resume` read."""
        self._fitted().save(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a model file, from `save` or from `strsaga train`. It can go on learning."""
        model = _native.Model.load(path)
        if model.classifies != cls._classifies:
            other = StreamClassifier if model.classifies else StreamRegressor
            raise ValueError(f"{path} holds the model of a {other.__name__}; load it with that")
        estimator = cls(**model.parameters)
        estimator._model = model
        return estimator

    @property
    def weights_(self) -> dict[Any, float]:
        """Each feature's weight, by its column's number or by a name such as "city=Oslo"."""
        model = self._fitted()
        ids, weights = model.weights()
        keys = model.names() if model.named else (ids - np.uint64(model.first_id)).tolist()
        return dict(zip(keys, (self._sign() * weights).tolist(), strict=True))

    @property
    def n_samples_seen_(self) -> int:
        """The rows that it has learnt from."""
        return self._fitted().tally()[0]

    @property
    def progressive_loss_(self) -> float | None:
        """The mean loss of its predictions, each made just before it learnt from the row."""
        return self._fitted().tally()[1]

    def _coefficients(self) -> Floats:
        model = self._fitted()
        if model.named:
            by_name = self.weights_
            coefficients = np.array([by_name.pop(name, 0.0) for name in model.columns()])
            if by_name:
                raise AttributeError("with categories or missing values, use weights_, not coef_")
            return coefficients
        ids, weights = model.weights()
        width = int(ids[-1]) + 1 - model.first_id if len(ids) else 0
        coefficients = np.zeros(max(getattr(self, "n_features_in_", 0), width))
        coefficients[ids - np.uint64(model.first_id)] = self._sign() * weights
        return coefficients

    def _intercept(self) -> float:
        return self._sign() * self._fitted().intercept()

    def _sign(self) -> float:
        return 1.0

    def _start(self) -> _native.Model:
        parameters = {name: getattr(self, name) for name in _PARAMETERS}
        if not isinstance(self.random_state, numbers.Integral | None):
            parameters["random_state"] = check_random_state(self.random_state).randint(2**31 - 1)
        for name, value in parameters.items():
            if name in _COUNTS and not isinstance(value, numbers.Integral | None):
                raise TypeError(f"{name} must be a whole number or None, not {value!r}")
            if isinstance(value, numbers.Real) and value < 0:
                raise ValueError(f"{name} cannot be negative, and is {value}")
        self._model = _native.Model(self._classifies, parameters)
        return self._model

    def _fitted(self) -> _native.Model:
        if self._model is None or self._model.named is None:
            raise NotFittedError(
                f"This {type(self).__name__} is not fitted yet. Call fit, partial_fit or learn_one."
            )
        return self._model

    def _learn(self, X: Any, y: Any, sample_weight: Any, classes: Any, whole: bool) -> Self:
        is_new = not self.__sklearn_is_fitted__()
        model = self._start() if is_new or self._model is None else self._model
        if y is None:
            raise ValueError("learning requires y to be passed, but the target y is None")
        rows = self._rows(X, model, reset=is_new)
        y = _vector(y)
        labels = _data.labels("y", y)
        if isinstance(sample_weight, numbers.Real):
            sample_weight = np.full(len(y), sample_weight)
        weights = None if sample_weight is None else _data.floats(sample_weight, "sample_weight", 1)
        if whole and weights is not None and not weights.any():
            raise ValueError("every sample weight is zero; give some row a weight above zero")
        self._check_labels(model, y, labels, weights, classes, whole)
        model.learn(rows, labels, weights, whole and self.shuffle)
        return self

    def _check_labels(
        self,
        model: _native.Model,
        y: NDArray[Any],
        labels: Column,
        weights: Floats | None,
        classes: Any,
        whole: bool,
    ) -> None:
        if labels.texts is not None:
            raise ValueError("y must hold numbers; for classes, use StreamClassifier")

    def _scores(self, X: Any) -> Floats:
        model = self._fitted()
        return model.scores(self._rows(X, model, reset=False))

    def _rows(self, X: Any, model: _native.Model, reset: bool) -> Matrix | list[Column]:
        """The rows in the form that the model knows its features in."""
        # scikit-learn's checks take longer than learning from a small batch.
        if (
            model.named is False
            and (type(X) is np.ndarray or _data.is_sparse(X))
            and X.dtype.kind in "biuf"
            and X.shape[1:] == (getattr(self, "n_features_in_", None),)
            and not hasattr(self, "feature_names_in_")
        ):
            return _data.matrix(X)
        X = _data.collected(X)
        columns = _data.columns(X) if _data.is_frame(X) and 0 not in X.shape else None
        if columns is None or not (model.named or (reset and _needs_names(X, columns))):
            X = X if columns is not None else check_array(X, **_LENIENT, estimator=self)
            validate_data(self, X, reset=reset, skip_check_array=True)
            return self._named(X, model) if model.named else _data.matrix(_numbers(X, columns))
        if not reset:
            known = getattr(self, "feature_names_in_", None)
            absent = set(model.columns() if known is None else known) - {it.name for it in columns}
            if absent:
                raise ValueError(f"X lacks columns that the model has: {', '.join(sorted(absent))}")
        else:
            validate_data(self, X, reset=True, skip_check_array=True)
        return columns

    def _named(self, X: Any, model: _native.Model) -> list[Column]:
        """A matrix under the names of the model's columns."""
        names = model.columns()
        if X.shape[1] != len(names):
            raise ValueError(f"X has {X.shape[1]} features, and the model has {len(names)} columns")
        X = X.toarray() if _data.is_sparse(X) else X
        return [_data.column(name, values) for name, values in zip(names, X.T, strict=True)]

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None and self._model.named is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @property
    def _raw_memory_usage(self) -> int:
        """River's measure of size: here, that of the model's file."""
        return len(pickle.dumps(self._model))

    def clone(self) -> Self:
        """A new estimator with the same parameters, as River makes one."""
        return type(self)(**self.get_params())


_PARAMETERS = list(_StreamEstimator().get_params())
_COUNTS = ("window", "tick_rows", "budget", "max_ids")
_LENIENT = {"accept_sparse": "csr", "ensure_all_finite": False, "input_name": "X"}


def _needs_names(frame: Any, columns: list[Column]) -> bool:
    """Only a DataFrame that merely wraps a matrix goes by its columns' places."""
    return any(isinstance(name, str) for name in frame.columns) or any(
        it.texts is not None or np.isnan(it.values).any() for it in columns
    )


def _numbers(X: Any, columns: list[Column] | None) -> Any:
    if columns is None:
        return X
    for column in columns:
        if column.texts is not None:
            raise ValueError(f"the model was trained on numbers, and {column.name} holds text")
    return np.column_stack([column.values for column in columns])


def _vector(y: Any) -> NDArray[Any]:
    vector = np.asarray(y)
    return vector if vector.ndim == 1 else column_or_1d(vector, warn=True)


class StreamClassifier(ClassifierMixin, _StreamEstimator):  # type: ignore[misc]
    """Logistic regression for two classes, on a stream. It is what `strsaga train` fits.

    >>> model = StreamClassifier()
    >>> for _ in range(10):
    ...     model.learn_one({"city": "Oslo", "age": 30}, "yes")
    ...     model.learn_one({"city": "Rome", "age": 40}, "no")
    >>> model.predict_one({"city": "Oslo", "age": 31})
    'yes'
    """

    _classifies = True
    _multiclass = False  # River asks.

    def partial_fit(
        self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learns from more rows, in their order. `classes` may name both labels in advance."""
        return self._learn(X, y, sample_weight, classes, whole=False)

    def decision_function(self, X: Any) -> Floats:
        """Each row's log-odds of the last of `classes_`."""
        return self._scores(X) * self._sign()

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likelier label."""
        scores, classes = self.decision_function(X), self.classes_
        return np.take(classes, np.where(scores > 0, len(classes) - 1, 0))

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probability of each of `classes_`."""
        scores = self.decision_function(X)
        if len(self.classes_) == 1:
            return np.ones((len(scores), 1))
        odds = np.empty((len(scores), 2))
        # The odds against each class. Where they overflow, its probability is rightly 0.
        with np.errstate(over="ignore", under="ignore", divide="ignore"):
            odds[:, 0] = against = np.exp(scores)
            odds[:, 1] = 1 / against
            odds += 1
            return np.reciprocal(odds, out=odds)

    def predict_proba_one(self, x: dict[Any, Any]) -> dict[Any, float]:
        """The probability of each label that it has seen, for one row."""
        return (self._model or self._start()).predict_proba_one(x)

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels so far, in ascending order."""
        return np.sort(self._fitted().classes())

    @property
    def coef_(self) -> Floats:
        """The columns' weights, of shape (1, features), if all columns are numbers."""
        return self._coefficients()[np.newaxis]

    @property
    def intercept_(self) -> Floats:
        """The constant feature's weight, of shape (1,)."""
        return np.array([self._intercept()])

    def _sign(self) -> float:
        """The learner orders words without regard to case, and NumPy does not."""
        first, *others = self._fitted().classes()
        return -1.0 if any(isinstance(it, str) and it < str(first) for it in others) else 1.0

    def _check_labels(
        self,
        model: _native.Model,
        y: NDArray[Any],
        labels: Column,
        weights: Floats | None,
        classes: Any,
        whole: bool,
    ) -> None:
        if len(model.classes()) == 2 or not np.isfinite(labels.values).all():
            return  # The model itself refuses a third label, or a missing one.
        check_classification_targets(labels.values)
        present = list(y[np.unique(labels.values, return_index=True)[1]])
        if whole:
            counted = labels.values
            if weights is not None and len(weights) == len(counted):
                counted = counted[weights > 0]
            if len(np.unique(counted)) == 1:
                raise ValueError("fit needs rows of two classes, and these have one class")
        model.expect(([] if classes is None else list(classes)) + present)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class StreamRegressor(RegressorMixin, _StreamEstimator):  # type: ignore[misc]
    """Linear regression on a stream. It is what `strsaga train --loss squared` fits.

    >>> x = np.arange(100.0).reshape(-1, 1)
    >>> StreamRegressor().fit(x, 3 * x[:, 0] + 5).predict([[50]]).round()
    array([155.])
    """

    _classifies = False

    def partial_fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learns from more rows, in their order."""
        return self._learn(X, y, sample_weight, None, whole=False)

    def predict(self, X: Any) -> Floats:
        """Each row's predicted value."""
        return self._scores(X)

    @property
    def coef_(self) -> Floats:
        """The columns' weights, if all columns are numbers."""
        return self._coefficients()

    @property
    def intercept_(self) -> float:
        """The constant feature's weight."""
        return self._intercept()


# River's metrics and pipelines take only its own kinds of estimator.
with contextlib.suppress(ImportError):
    from river import base

    base.Classifier.register(StreamClassifier)
    base.Regressor.register(StreamRegressor)
