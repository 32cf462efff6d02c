"""Joins the page's files into one: bundle.py OUTPUT HTML CSS SCRIPT...

Each script comes after those that it imports. They end up in one scope.
"""

import base64
import hashlib
import re
import sys
from pathlib import Path


def permission(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def flatten(module: str) -> str:
    return re.sub(
        r"^import [^;]*;\n|^export \{\};\n|^export |^ */\*\*.*?\*/\n", "", module, flags=re.M | re.S
    )


def main(output: str, html: str, css: str, *scripts: str) -> None:
    style = Path(css).read_text("utf-8")
    script = "".join(flatten(Path(path).read_text("utf-8")) for path in scripts)
    page = Path(html).read_text("utf-8")
    for mark, text in {
        "STYLE_HASH": permission(style),
        "SCRIPT_HASH": permission(script),
        "<!-- style -->": f"<style>{style}</style>",
        "<!-- script -->": f'<script type="module">{script}</script>',
    }.items():
        page = page.replace(mark, text)
    Path(output).write_text(page, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
