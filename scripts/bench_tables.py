"""Time the reading of tables beside pandas and polars, on one thread.

    pip install numpy pandas polars
    cargo build --release
    python scripts/bench_tables.py --megabytes 100 1000

strsaga's time is all of `strsaga data info`, from start to exit. A peer's is its call of
`read_csv` alone. Each is the best of three runs, and memory is the process's peak.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
ONE_THREAD = os.environ | dict.fromkeys(
    ["RAYON_NUM_THREADS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS"], "1"
)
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


def run(command: list[str]) -> tuple[str, float, float, float]:
    """The output, the seconds on the clock and of the processor, and the peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, env=ONE_THREAD, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def measure(reader: str, path: Path, options: argparse.Namespace) -> tuple[float, float]:
    if reader == "strsaga":
        _, clock, processor, peak = run([str(options.binary), "data", "info", str(path)])
        return processor if options.cpu_time else clock, peak
    code = PEER.format(name=reader, clock="process_time" if options.cpu_time else "perf_counter")
    output, _, _, peak = run([sys.executable, "-c", code, str(path)])
    return float(output), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/strsaga")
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
