"""Checks of the source itself: unit tests, linters and the layout."""

import concurrent.futures
import json
import os
import re
import subprocess
import sysconfig

import pytest

from harness import BUILD, PROGRAMS, ROOT
from matrix import TRIPLES

GCC_ONLY = r"-fno-tree-loop-distribute-patterns"
MPI_FLAGS = [f"-isystem/usr/include/{sysconfig.get_config_var('MULTIARCH')}/mpich"]
FOLDERS = [".ci", "examples", "include", "runtime", "tests", "tools"]
FILES = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())

# Which folders' headers each folder of tools/ may include, besides its own and base/.
MAY_INCLUDE = {
    "base": [],
    "store": [],
    "analysis": ["store"],
    "report": ["analysis", "store"],
    "report/gprof": ["analysis", "store"],
    "export": ["analysis", "store"],
    "viewer": ["analysis", "export", "store"],
    "screen": [],
    "import/coverage": [],
    "import/capture": [],
    "import/symbols": [],
    "import": ["import/capture", "import/coverage", "import/parallel", "import/symbols", "store"],
    "import/parallel": ["import", "import/capture", "store"],
    "toolchain/expand": [],
    "toolchain": ["toolchain/expand"],
    "cli": [
        *("analysis", "report", "screen", "store", "toolchain", "toolchain/expand"),
        *(
            "import",
            "import/capture",
            "import/coverage",
            "import/symbols",
            "export",
            "report/gprof",
            "viewer",
        ),
    ],
}
IN_RUNTIME = {"", "..", "counters", "parallel", "regions"}
ONLY_IN = {
    r"#include <(sqlite3\.h)": "store",
    r"#include <(elfutils/|gelf\.h|libelf\.h|dwarf\.h|libiberty/|dis-asm\.h)": "import/symbols",
    r"\bstderr\b|\bexit\(|\bg_printerr\(": "cli",
}


def with_suffix(*suffixes):
    return [path for path in FILES if path.suffix in suffixes]


def scripts(interpreter):
    return [
        path for path in with_suffix("") if re.match(rb"#!.*" + interpreter, path.read_bytes()[:40])
    ]


def complaints(*command):
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return (
        result.stdout + result.stderr + f"status {result.returncode}" if result.returncode else ""
    )


def test_units():
    assert complaints(BUILD / "tests" / "unit" / "unit") == ""


def test_clang_format():
    assert (
        complaints("clang-format", "--dry-run", "--Werror", *with_suffix(".c", ".h", ".cpp")) == ""
    )


def test_clang_tidy(tmp_path):
    def check(path):
        flags = ["-I/usr/share/duktape", "-Iinclude", *["-std=c++20"] * (path.suffix == ".cpp")]
        flags += ["-Iinclude/dwell", "-Iruntime", "-I/usr/include/lua5.4"]
        flags += MPI_FLAGS + ["-fopenmp"] * (path.stem in ("teams", "exchanges"))
        is_built = not any(folder in path.parents for folder in unbuilt)
        arguments = ["-p", tmp_path, path] if is_built else [path, "--", *flags]
        return complaints("clang-tidy", "--quiet", *arguments)

    # One command for each file, without the options that only GCC knows.
    commands = {}
    for build in [*(BUILD / processor for processor in TRIPLES), BUILD]:
        for command in json.loads(
            re.sub(GCC_ONLY, "", (build / "compile_commands.json").read_text())
        ):
            commands[(build / command["file"]).resolve()] = command
    (tmp_path / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    unbuilt = [PROGRAMS, ROOT / "examples", ROOT / "tests" / "bench", ROOT / "runtime" / "mpi"]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        found = "".join(pool.map(check, with_suffix(".c", ".cpp")))
    assert not found, found


def test_python():
    files = with_suffix(".py") + scripts(b"python")
    assert complaints("black", "--check", "--diff", "--quiet", *files) == ""
    assert complaints("flake8", *files) == ""
    source = [path for path in files if ROOT / "tests" not in path.parents]
    assert complaints("mypy", "--strict", "--cache-dir", BUILD / "mypy", *source) == ""


def test_javascript():
    tools, page = ROOT / "node_modules" / ".bin", ROOT / "tools" / "viewer" / "page"
    files = [*with_suffix(".js"), ROOT / "eslint.config.js"]
    assert complaints(tools / "prettier", "--check", page, *files) == ""
    assert complaints(tools / "eslint", "--max-warnings=0", *files) == ""
    assert complaints(tools / "tsc", "--project", page) == ""


def test_shell():
    assert complaints("shellcheck", *scripts(b"sh"), *with_suffix(".bash")) == ""


@pytest.mark.parametrize("top", ["include", "runtime", "tools"])
def test_includes_run_one_way(top):
    faults = []
    for path in with_suffix(".c", ".h", ".S"):
        if ROOT / top not in path.parents:
            continue
        folder, text = str(path.parent.relative_to(ROOT / top)), path.read_text()
        allowed = {"", folder, "base", *MAY_INCLUDE[folder]} if top == "tools" else IN_RUNTIME
        headers = re.findall(r'#include "(.*)"', text)
        faults += [(path, name) for name in headers if os.path.dirname(name) not in allowed]
        faults += [
            (path, pattern)
            for pattern, home in ONLY_IN.items()
            if re.search(pattern, re.sub(r"/\*.*?\*/", "", text, flags=re.S)) and folder != home
        ]
    assert faults == []
