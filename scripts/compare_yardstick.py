"""Time whole experiments beside the Python yardstick, on one thread, and print the ratios.

    pip install numpy scipy scikit-learn numba
    python scripts/compare_yardstick.py --a9a a9a --reuters reuters21578.tfidf.bz2

Each job has the paper's four algorithms with fixed steps, and 100 ticks. strsaga's time is the
median of five whole processes. The yardstick's leaves out its start-up and compilation.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from common import ONE_THREAD, parser_for, run

ALGORITHMS = ("strsaga", "dynasaga", "sgd", "ssvrg")


class Job(NamedTuple):
    data: str
    l2: float
    arrivals: str
    ratio: int
    repeats: int
    steps: tuple[float, float, float, float]

    def config(self, file: Path) -> str:
        steps = (f"algorithms.{kind}.step_size = {it}" for kind, it in zip(ALGORITHMS, self.steps))
        return "\n".join(
            [
                f"seed = 1\nrepeats = {self.repeats}\ndata.path = {json.dumps(str(file.resolve()))}",
                f"model.l2 = {self.l2}\narrivals.kind = '{self.arrivals}'",
                f"budget.ratio = {self.ratio}",
                *steps,
            ]
        )


JOBS = [
    Job("a9a", 1e-3, "poisson", 1, 5, (0.01, 0.01, 0.01, 0.05)),
    Job("a9a", 1e-3, "poisson", 5, 5, (0.01, 0.01, 0.002, 0.05)),
    Job("a9a", 1e-3, "skewed", 5, 10, (0.01, 0.01, 0.002, 0.05)),
    Job("reuters", 1e-5, "poisson", 1, 2, (1.0, 1.0, 2.0, 2.0)),
    Job("reuters", 1e-5, "skewed", 5, 5, (1.0, 1.0, 1.0, 2.0)),
]


def strsaga_seconds(program: str, config: Path) -> float:
    command = [program, "run", str(config), "--jobs=1", "--no-plots", f"--out={config}.out"]
    return statistics.median(run(*command).seconds for _ in range(5))


def yardstick_seconds(config: Path) -> float:
    command = [sys.executable, str(Path(__file__).with_name("yardstick.py")), str(config)]
    return float(json.loads(run(*command, env=ONE_THREAD).output)["total"])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--a9a", type=Path, help="the file a9a")
    parser.add_argument("--reuters", type=Path, help="Reuters-21578, or other rows of unit length")
    arguments = parser.parse_args()
    print("| data | arrivals | ρ/λ | repeats | Python, s | strsaga, s | ratio |")
    with tempfile.TemporaryDirectory() as folder:
        for number, job in enumerate(JOBS):
            if file := getattr(arguments, job.data):
                config = Path(folder, f"{number}.toml")
                config.write_text(job.config(file))
                theirs, ours = yardstick_seconds(config), strsaga_seconds(arguments.strsaga, config)
                print(
                    f"| {job.data} | {job.arrivals} | {job.ratio} | {job.repeats} "
                    f"| {theirs:.1f} | {ours:.2f} | {theirs / ours:.1f} |"
                )


if __name__ == "__main__":
    main()
