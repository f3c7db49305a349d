"""Time the reading of tables beside pandas and polars, on one thread.

    pip install numpy pandas polars
    cargo build --release
    python scripts/bench_tables.py
    python scripts/bench_tables.py --megabytes 100 1000 --peers

strsaga's time is all of `strsaga data info`, from start to exit. A peer's is its call of
the reader alone. Each is the best of three runs, and memory is the process's peak. strsaga
numbers the categories, so where there are any, a peer is timed both with and without doing so.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import ONE_THREAD, parser_for, run

PEER = """
import sys, time, {name}
path, texts = sys.argv[1], sys.argv[2:]
start = time.{clock}()
{name}.{call}
print(time.{clock}() - start)
"""
CALLS = {
    "pandas": {
        "csv": "read_csv(path, dtype=dict.fromkeys(texts, 'category') or None)",
        "jsonl": "read_json(path, lines=True)",
    },
    "polars": {
        "csv": "read_csv(path, schema_overrides=dict.fromkeys(texts, polars.Categorical))",
        "jsonl": "read_ndjson(path)",
    },
}
BLOCK_ROWS = 20_000
CATEGORIES = 1_000_000


class Table(NamedTuple):
    header: str
    block: Callable[[], str]
    texts: tuple[str, ...] = ()
    format: str = "csv"


def lines(columns: int, form: str) -> list[str]:
    """Rows of normal numbers and a label."""
    numbers = np.random.default_rng(1).normal(size=(BLOCK_ROWS, columns)).tolist()
    return [",".join(format(x, form) for x in row) + f",{int(row[0] > 0)}\n" for row in numbers]


def numeric(form: str) -> Table:
    block = "".join(lines(20, form))
    return Table(",".join(f"x{column}" for column in range(20)) + ",y\n", lambda: block)


def as_json(table: Table) -> Table:
    names = table.header.strip().split(",")
    rows = (zip(names, json.loads(f"[{line}]"), strict=True) for line in table.block().splitlines())
    block = "".join(json.dumps(dict(row)) + "\n" for row in rows)
    return Table("", lambda: block, format="jsonl")


def users() -> Table:
    tails, random = lines(3, ".4f"), np.random.default_rng(2)

    def block() -> str:
        users = random.integers(CATEGORIES, size=BLOCK_ROWS).tolist()
        return "".join(f"user{user},{tail}" for user, tail in zip(users, tails, strict=True))

    return Table("user,a,b,c,y\n", block, ("user",))


def quoted() -> Table:
    """As R writes text."""
    sizes = [2, 3, 5, 10, 30, 100, 300, 1000]
    names = tuple(f"of{size}" for size in sizes)
    rows = (np.random.default_rng(3).zipf(1.3, (BLOCK_ROWS, len(sizes))) % sizes).tolist()
    heads = ("".join(f'"kind{it}",' for it in row) for row in rows)
    block = "".join(head + tail for head, tail in zip(heads, lines(2, ".2f"), strict=True))
    return Table(",".join(names) + ",a,b,y\n", lambda: block, names)


def write(path: Path, table: Table, megabytes: int) -> None:
    with path.open("w") as file:
        file.write(table.header)
        while file.tell() < megabytes * 1e6:
            file.write(table.block())


def measure(
    reader: str, path: Path, texts: tuple[str, ...], options: argparse.Namespace
) -> tuple[float, float]:
    if reader == "strsaga":
        ours = run(options.strsaga, "data", "info", path, env=ONE_THREAD)
        return ours.processor_seconds if options.cpu_time else ours.seconds, ours.peak_bytes / 1e6
    clock = "process_time" if options.cpu_time else "perf_counter"
    code = PEER.format(name=reader, clock=clock, call=CALLS[reader][path.suffix[1:]])
    theirs = run(sys.executable, "-c", code, path, *texts, env=ONE_THREAD)
    return float(theirs.output), theirs.peak_bytes / 1e6


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[100])
    parser.add_argument("--peers", nargs="*", choices=CALLS, default=list(CALLS))
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    tables = {
        "20 numbers of 6 decimals": numeric(".6f"),
        "20 numbers of 17 digits": numeric(".17g"),
        "a million categories, 3 numbers": users(),
        "8 quoted categories, 2 numbers": quoted(),
        "20 numbers as JSON Lines": as_json(numeric(".6f")),
    }
    print("| table | MB | reader | seconds | MB/s | peak MB |\n|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for title, table in tables.items():
            path = Path(folder) / f"table.{table.format}"
            readers: list[tuple[str, tuple[str, ...]]]
            readers = [(reader, ()) for reader in ["strsaga", *options.peers]]
            readers += [(peer, table.texts) for peer in options.peers if table.texts]
            for megabytes in options.megabytes:
                write(path, table, megabytes)
                size = path.stat().st_size / 1e6
                for reader, texts in readers:
                    seconds, peak = min(measure(reader, path, texts, options) for _ in range(3))
                    name = f"{reader}, as categories" if texts else reader
                    figures = f"{seconds:.2f} | {size / seconds:.0f} | {peak:.0f}"
                    print(f"| {title} | {size:.0f} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
