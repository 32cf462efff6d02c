"""Turns a text file into a C header: embed.py NAME INPUT OUTPUT."""

import sys
from pathlib import Path


def main(name: str, source: str, target: str) -> None:
    text = Path(source).read_bytes() + b"\0"
    rows = (text[start : start + 24] for start in range(0, len(text), 24))
    body = "\n".join("".join(f"'\\{byte:o}'," for byte in row) for row in rows)
    Path(target).write_text(f"static const char {name}[] = {{\n{body}\n}};\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
