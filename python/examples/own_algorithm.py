"""Sets two algorithms written in Python against STRSAGA: `python own_algorithm.py [FOLDER]`.

Both get the same streams, budget, tuning and optima as the built-in ones.
"""

import sys

import numpy as np
import strsaga
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import SGDClassifier


class HeavyBall:
    """Gradient descent with momentum, on random batches of the rows that have arrived."""

    title = "Heavy ball"

    def __init__(self, setup: strsaga.Setup) -> None:
        self.setup = setup
        self.random = np.random.default_rng(setup.seed)
        self.weights = np.zeros(setup.features)
        self.velocity = np.zeros(setup.features)

    def advance(self, x: csr_array, y: NDArray[np.float64], budget: int) -> None:
        if len(y) == 0:
            return
        for batch in np.array_split(self.random.integers(len(y), size=budget), min(budget, 4)):
            rows, labels = x[batch], y[batch]
            slopes = -labels * expit(-labels * (rows @ self.weights))
            gradient = slopes @ rows / len(batch) + self.setup.l2 * self.weights
            self.velocity = 0.9 * self.velocity + gradient
            self.weights -= self.setup.step_size * self.velocity


class ScikitLearn:
    """SGDClassifier's `partial_fit`: on unseen rows first, and then on random ones."""

    title = "SGDClassifier"

    def __init__(self, setup: strsaga.Setup) -> None:
        # x already has the intercept's column.
        self.model = SGDClassifier(
            loss="log_loss",
            alpha=setup.l2,
            fit_intercept=False,
            learning_rate="constant",
            eta0=setup.step_size,
            random_state=setup.seed,
        )
        self.random = np.random.default_rng(setup.seed)
        self.weights = np.zeros(setup.features)
        self.sample_size = 0

    def advance(self, x: csr_array, y: NDArray[np.float64], budget: int) -> None:
        if len(y) == 0:
            return
        unseen = np.arange(self.sample_size, min(self.sample_size + budget, len(y)))
        batch = np.append(unseen, self.random.integers(len(y), size=budget - len(unseen)))
        self.model.partial_fit(x[batch], y[batch], classes=[-1, 1])
        self.sample_size += len(unseen)
        self.weights = self.model.coef_[0]


def main() -> None:
    config = {
        "data": {"name": "synthetic-census"},
        "model": {"l2": 1e-3},
        "arrivals": {"kind": "poisson", "ticks": 50},
        "budget": {"ratio": 5},
        "algorithms": {"strsaga": {}},
    }
    results = strsaga.run(config, algorithms={"heavy-ball": HeavyBall, "sklearn": ScikitLearn})
    print(results)
    results.save(sys.argv[1] if len(sys.argv) > 1 else "results/python-algorithms")


if __name__ == "__main__":
    main()
