"""Run each awkward input of a cases.toml through the binary: cases.py BINARY CASES."""

import csv
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

CONFIG = """
repeats = 1
data = { path = "rows.svm", shuffle = false, test_fraction = 0 }
model = { loss = "logistic", l2 = %s, intercept = false }
arrivals = { kind = "constant", ticks = 2 }
budget.rho = 10
"""


def behaves(binary: str, case: dict[str, Any], folder: Path) -> bool:
    (folder / "rows.svm").write_bytes(case["text"].encode())
    (folder / "case.toml").write_text(CONFIG % case.get("l2", 0.1))
    command = [binary, "run", str(folder / "case.toml"), "--out", str(folder / "out")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "refused" in case:
        message = done.stderr.replace(str(folder), "")
        return done.returncode == 2 and all(it in message for it in ["rows.svm", *case["refused"]])
    if done.returncode:
        return False
    *_, last = csv.DictReader((folder / "out/curves.csv").read_text().splitlines())
    return bool(abs(float(last["optimum"]) - case["optimum"]) < 1e-10)


def main(binary: str, cases: str) -> int:
    failures = 0
    for case in tomllib.loads(Path(cases).read_text())["case"]:
        with tempfile.TemporaryDirectory() as folder:
            passed = behaves(binary, case, Path(folder))
        print("ok    " if passed else "FAILED", case["name"])
        failures += not passed
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
