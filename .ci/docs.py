"""Runs the `sh` blocks of the given pages, each page as one script, in the working folder."""

import re
import subprocess
import sys
from pathlib import Path

for page in sys.argv[1:]:
    blocks = re.findall(
        r"^```sh\n(.*?)^```$", Path(page).read_text(), flags=re.DOTALL | re.MULTILINE
    )
    if not blocks:
        sys.exit(f"{page} has no commands")
    subprocess.run(["bash", "-euxo", "pipefail", "-c", "".join(blocks)], check=True)
