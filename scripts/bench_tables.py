"""Time the reading of tables beside pandas and polars, on one thread.

    pip install numpy pandas polars
    cargo build --release
    python scripts/bench_tables.py --megabytes 100 1000

strsaga's time is all of `strsaga data info`, from start to exit. A peer's is its call of
`read_csv` alone. Each is the best of three runs, and memory is the process's peak.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import ONE_THREAD, parser_for, run

PEER = """
import sys, time, {name}
start = time.{clock}()
{name}.read_csv(sys.argv[1])
print(time.{clock}() - start)
"""
BLOCK_ROWS = 20_000
CATEGORIES = 1_000_000


def lines(columns: int, form: str) -> list[str]:
    """Rows of normal numbers and a label."""
    numbers = np.random.default_rng(1).normal(size=(BLOCK_ROWS, columns)).tolist()
    return [",".join(format(x, form) for x in row) + f",{int(row[0] > 0)}\n" for row in numbers]


def numeric(form: str) -> tuple[str, Callable[[], str]]:
    block = "".join(lines(20, form))
    return ",".join(f"x{column}" for column in range(20)) + ",y\n", lambda: block


def categorical() -> tuple[str, Callable[[], str]]:
    tails, random = lines(3, ".4f"), np.random.default_rng(2)

    def block() -> str:
        users = random.integers(CATEGORIES, size=BLOCK_ROWS).tolist()
        return "".join(f"user{user},{tail}" for user, tail in zip(users, tails, strict=True))

    return "user,a,b,c,y\n", block


def write(path: Path, header: str, block: Callable[[], str], megabytes: int) -> None:
    with path.open("w") as file:
        file.write(header)
        while file.tell() < megabytes * 1e6:
            file.write(block())


def measure(reader: str, path: Path, options: argparse.Namespace) -> tuple[float, float]:
    if reader == "strsaga":
        ours = run(options.strsaga, "data", "info", path, env=ONE_THREAD)
        return ours.processor_seconds if options.cpu_time else ours.seconds, ours.peak_bytes / 1e6
    code = PEER.format(name=reader, clock="process_time" if options.cpu_time else "perf_counter")
    theirs = run(sys.executable, "-c", code, path, env=ONE_THREAD)
    return float(theirs.output), theirs.peak_bytes / 1e6


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--peers", nargs="*", default=["pandas", "polars"])
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    tables = {
        "20 numbers of 6 decimals": numeric(".6f"),
        "20 numbers of 17 digits": numeric(".17g"),
        "a million categories, 3 numbers": categorical(),
    }
    print("| table | MB | reader | seconds | MB/s | peak MB |\n|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for title, (header, block) in tables.items():
            for megabytes in options.megabytes:
                write(path, header, block, megabytes)
                size = path.stat().st_size / 1e6
                for reader in ["strsaga", *options.peers]:
                    seconds, peak = min(measure(reader, path, options) for _ in range(3))
                    figures = f"{seconds:.2f} | {size / seconds:.0f} | {peak:.0f}"
                    print(f"| {title} | {size:.0f} | {reader} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
