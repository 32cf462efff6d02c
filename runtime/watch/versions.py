"""Finds the glibc versions of the watched functions.

usage: versions.py READELF WATCHED_H HEADER VERSION_SCRIPT LIBRARY...
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Versions(NamedTuple):
    current: list[str]  # those that have the same code as the newest
    former: list[str]


def read_versions(readelf: str, library: str, functions: dict[str, Versions]) -> None:
    listing = subprocess.check_output([readelf, "--wide", "--dyn-syms", library], text=True)
    rows = re.findall(r"^ *\d+: (\w+) .* I?FUNC .* \d+ (\w+)(@@?)(GLIBC_[\d.]+)$", listing, re.M)
    newest = {name: address for address, name, mark, _ in rows if mark == "@@"}
    for address, name, _, version in rows:
        if name in functions and name in newest:
            versions = functions[name]
            kind = versions.current if newest[name] == address else versions.former
            if version not in kind:
                kind.append(version)


def definitions(name: str, versions: Versions) -> str:
    aliases = "".join(f'".symver dwell_wrap_{name}, {name}@{v}\\n" ' for v in versions.current)
    change = f'"{versions.former[0]}", "{versions.current[0]}"' if versions.former else "0, 0"
    return f'#define DWELL_VERSIONS_{name} {aliases}""\n#define DWELL_CHANGE_{name} {change}\n'


def main(readelf: str, watched: str, header: str, script: str, *libraries: str) -> None:
    names = re.findall(r"\bX\((\w+),", Path(watched).read_text())
    functions = {name: Versions([], []) for name in names}
    for library in libraries:
        read_versions(readelf, library, functions)
    Path(header).write_text("".join(definitions(*item) for item in functions.items()))
    # The dynamic linker lets the first version satisfy references that have none.
    nodes = ["DWELL", *sorted({v for versions in functions.values() for v in versions.current})]
    Path(script).write_text("".join(f"{node} {{}};\n" for node in nodes))


if __name__ == "__main__":
    main(*sys.argv[1:])
