"""The `strsaga` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and returns its exit status."""
    # Python's handler would only take note of Ctrl-C until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["STRSAGA_PROGRAM"] = _script()
    return _native.main(["strsaga", *sys.argv[1:]])


def _script() -> str:
    """What Slurm's jobs are to start."""
    if not sys.argv[0].endswith(".py"):
        return sys.argv[0]
    import shutil
    import sysconfig

    beside = shutil.which("strsaga", path=sysconfig.get_path("scripts"))
    return beside or shutil.which("strsaga") or "strsaga"
