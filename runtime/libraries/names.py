"""Lists the linker's options for the functions that an archive wraps.

usage: names.py READELF ARCHIVE LIST
"""

import re
import subprocess
import sys
from pathlib import Path


def main(readelf: str, archive: str, output: str) -> None:
    listing = subprocess.check_output([readelf, "--wide", "--syms", archive], text=True)
    names = sorted(set(re.findall(r" __wrap_(\w+)$", listing, re.M)))
    Path(output).write_text("\n".join(f"--wrap={name}" for name in names))


if __name__ == "__main__":
    main(*sys.argv[1:])
