"""What the scripts share: finding strsaga, running programs, and timing them."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ONE_THREAD = os.environ | dict.fromkeys(
    ["RAYON_NUM_THREADS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"
)


class Finished(NamedTuple):
    output: str
    seconds: float
    processor_seconds: float
    peak_bytes: int


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """A parser with the option --strsaga."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    built = ROOT / "target/release/strsaga"
    parser.add_argument(
        "--strsaga",
        default=str(built) if built.exists() else "strsaga",
        help="the program; by default the project's release build, or else the installed one",
    )
    return parser


def run(
    *command: object,
    env: Mapping[str, str] | None = None,
    feed: Iterable[bytes] = (),
    statuses: tuple[int, ...] = (0,),
) -> Finished:
    """Runs a program on the input `feed`. Any exit status but these ends the script."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        with subprocess.Popen(
            words, env=env, stdin=subprocess.PIPE, stdout=output, stderr=messages
        ) as child:
            assert child.stdin is not None
            child.stdin.writelines(feed)
            child.stdin.close()
            _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        messages.seek(0)
        if os.waitstatus_to_exitcode(status) not in statuses:
            raise SystemExit(f"{shlex.join(words)} failed:\n{messages.read()}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Finished(output.read(), seconds, usage.ru_utime + usage.ru_stime, peak)


def best_times(rounds: int, *rivals: Callable[[], object]) -> list[float]:
    """Each rival's least seconds. They take turns, so that a busy moment slows them all."""

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    turns = [[seconds(rival) for rival in rivals] for _ in range(rounds)]
    return [min(times) for times in zip(*turns, strict=True)]
