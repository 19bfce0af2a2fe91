"""Time and peak memory of summarizing one document of 1 and of 10 million characters.

    python benchmarks/long_document.py DOCUMENTS [OPTION OF summkit summarize]...

The document is the rows of DOCUMENTS, end to end. Times include the command's start, which the first line shows.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from summkit.documents.inputs import Inputs
from summkit.text.document import MAX_CHARACTERS


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for size in (1000, MAX_CHARACTERS // 10, MAX_CHARACTERS):
            path, left = Path(scratch, "long.txt"), size
            with path.open("w", encoding="utf-8", newline="") as file:
                for example in cycle(Inputs([Path(sys.argv[1])])):
                    if not (left := left - file.write(f"{example.text}\n\n"[:left])):
                        break
            started = time.monotonic()
            command = [sys.executable, "-m", "summkit", "summarize", str(path), *sys.argv[2:]]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            if status:
                sys.exit("summkit summarize failed")
            print(f"{size:>12,} characters {time.monotonic() - started:6.2f} s {usage.ru_maxrss / 1e6:6.2f} GB")


if __name__ == "__main__":
    main()
