"""Finds the glibc versions of the watched functions.

usage: versions.py READELF WATCHED_H HEADER VERSION_SCRIPT LIBRARY...
"""

import re
import subprocess
import sys
from pathlib import Path


def versions_in(readelf: str, library: str) -> dict[str, list[str]]:
    """For each function, the versions that have the same code as its newest."""
    listing = subprocess.check_output([readelf, "--wide", "--dyn-syms", library], text=True)
    rows = re.findall(r"^ *\d+: (\w+) .* I?FUNC .* \d+ (\w+)(@@?)(GLIBC_[\d.]+)$", listing, re.M)
    newest = {name: address for address, name, mark, _ in rows if mark == "@@"}
    versions: dict[str, list[str]] = {}
    for address, name, _, version in rows:
        if newest.get(name) == address:
            versions.setdefault(name, []).append(version)
    return versions


def main(readelf: str, watched: str, header: str, script: str, *libraries: str) -> None:
    names = re.findall(r"\bX\((\w+),", Path(watched).read_text())
    found = [versions_in(readelf, library) for library in libraries]
    versions = {name: sorted({v for each in found for v in each.get(name, [])}) for name in names}
    Path(header).write_text(
        "".join(
            f"#define DWELL_VERSIONS_{name} "
            + " ".join(['""', *(f'".symver dwell_wrap_{name}, {name}@{v}\\n"' for v in own)])
            + "\n"
            for name, own in versions.items()
        )
    )
    # The dynamic linker lets the first version satisfy references that have none.
    nodes = ["DWELL", *sorted({version for own in versions.values() for version in own})]
    Path(script).write_text("".join(f"{node} {{}};\n" for node in nodes))


if __name__ == "__main__":
    main(*sys.argv[1:])
