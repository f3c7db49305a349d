#!/usr/bin/env python3
"""Compare a 24-cell sweep with 24 separate runs, and measure how memory grows with the grid."""

import tempfile
from pathlib import Path

from common import Finished, parser_for, run

RATIOS = [1, 2, 3, 5]
STEP_SIZES = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1]
CONFIG = 'seed = 1\nmodel.l2 = 1e-3\narrivals.kind = "poisson"\n'
ALGORITHMS = """
[algorithms]
strsaga.step_size = 0.01
dynasaga.step_size = 0.01
sgd.step_size = 0.002
ssvrg.step_size = 0.05
"""


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", help="a LIBSVM file, such as a9a")
    parser.add_argument("--plots", action="store_true", help="draw the figures too")
    parser.add_argument("--algorithm", default="*", help="whose step size to sweep; all by default")
    options = parser.parse_args()
    step_key = f"algorithms.{options.algorithm}.step_size"

    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.toml")
        config.write_text(CONFIG + ALGORITHMS)

        def strsaga(command: str, out: str, *sets: str) -> Finished:
            words = [options.strsaga, command, str(config), f"--out={scratch}/{out}"]
            words += [f"--set={each}" for each in (f"data.path={options.data}", *sets)]
            return run(*words) if options.plots else run(*words, "--no-plots")

        def sweep(out: str, step_sizes: list[float]) -> Finished:
            grid = [f"sweep.budget.ratio={RATIOS}", f"sweep.{step_key}={step_sizes}"]
            return strsaga("sweep", out, *grid)

        separate = sum(
            strsaga("run", f"{ratio}-{step}", f"budget.ratio={ratio}", f"{step_key}={step}").seconds
            for ratio in RATIOS
            for step in STEP_SIZES
        )
        swept = sweep("sweep", STEP_SIZES)
        again = sweep("sweep", STEP_SIZES)
        larger = sweep("larger", [step * (1 + k / 10) for step in STEP_SIZES for k in range(4)])

    print(f"24 separate runs  {separate:6.2f} s")
    print(
        f"one sweep         {swept.seconds:6.2f} s    {separate / swept.seconds:.2f} times as fast"
    )
    print(f"the sweep again   {again.seconds:6.2f} s")
    print(f"peak, 24 cells    {swept.peak_bytes / 2**20:6.1f} MiB")
    growth = larger.peak_bytes / swept.peak_bytes
    print(f"peak, 96 cells    {larger.peak_bytes / 2**20:6.1f} MiB  {growth:.2f} times as much")


if __name__ == "__main__":
    main()
