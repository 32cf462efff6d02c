"""Writes a man page for dwell and for each command, from --help: manual_pages.py DWELL FOLDER."""

import re
import subprocess
import sys
from pathlib import Path


def escaped(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").replace("…", "...")
    return "\\&" * text.startswith(".") + text


def item(line: str) -> str:
    name, meaning = re.split(r"  +", line.strip(), maxsplit=1)
    return f".TP\n\\fB{escaped(name)}\\fR\n{escaped(meaning)}"


def paragraph(lines: list[str]) -> str:
    """An indented line is an example."""
    examples = (
        f".IP\n.EX\n{escaped(x[2:])}\n.EE" if x.startswith("  ") else escaped(x) for x in lines
    )
    return ".PP\n" + "\n".join(examples).replace(".EE\n.IP\n.EX\n", "")


def page(name: str, summary: str, sections: dict[str, list[str]], version: str) -> str:
    parts = [f'.TH {name.upper()} 1 "" "{version}"', ".SH NAME", escaped(f"{name} - {summary}")]
    for title, content in sections.items():
        parts += [f".SH {title}", *content]
    manual = "The manual is in share/doc/dwell of the installation; it starts at README.md."
    return "\n".join([*parts, ".PP", manual, ""])


def main(dwell: str, folder: str) -> None:
    def blocks(*words: str) -> list[list[str]]:
        text = subprocess.check_output([dwell, *words], encoding="utf-8", env={"LC_ALL": "C.UTF-8"})
        return [block.split("\n") for block in re.split(r"\n\n+", text.strip())]

    def write(name: str, summary: str, sections: dict[str, list[str]]) -> None:
        text = page(name, summary[0].lower() + summary[1:].rstrip("."), sections, version)
        Path(folder, f"{name}.1").write_text(text, "utf-8")

    Path(folder).mkdir(exist_ok=True)
    [[version]] = blocks("--version")
    [usage], [summary], commands, *rest = blocks("--help")
    names = [line.split()[0] for line in commands]
    sections = {
        "SYNOPSIS": [escaped(usage.removeprefix("Usage: "))],
        "COMMANDS": [item(line) for line in commands],
        "DESCRIPTION": [paragraph(block) for block in rest],
        "SEE ALSO": [", ".join(f"\\fBdwell\\-{name}\\fR(1)" for name in names)],
    }
    write("dwell", summary, sections)
    for name in names:
        [_, usage], [summary], *rest = blocks(name, "--help")
        options = [block for block in rest if block[-1].startswith("  -")]
        sections = {
            "SYNOPSIS": [escaped(usage.strip())],
            "DESCRIPTION": [paragraph(block) for block in rest if block not in options],
            "OPTIONS": [
                item(line) for block in options for line in block if line.startswith("  -")
            ],
            "SEE ALSO": ["\\fBdwell\\fR(1)"],
        }
        write(f"dwell-{name}", summary, sections)


if __name__ == "__main__":
    main(*sys.argv[1:])
