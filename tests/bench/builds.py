"""Builds and times programs, in build/bench."""

import concurrent.futures
import os
import shutil
import subprocess
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "build" / "bench"
PREFIX = WORK / "prefix"
DWELL = PREFIX / "bin" / "dwell"
SCRATCH = WORK / "scratch"

RUNTIME = f"$(PKG_CONFIG_PATH='{PREFIX}/lib/pkgconfig' pkg-config --libs dwell)"
EMPTY = f"'{WORK}/libempty.so'"
# A shell command for each kind of build, in which {} is the compiler and its arguments.
KINDS = {
    "plain": "{}",
    "gprof": "{} -pg",
    "dwell": f"'{DWELL}' compile {{}}",
    "cyg-empty": f"{{}} -finstrument-functions {EMPTY}",
    "cyg": f"{{}} -finstrument-functions {RUNTIME}",
    "both-empty": f"{{}} -finstrument-functions -pg {EMPTY}",
    "both": f"{{}} -finstrument-functions -pg {RUNTIME}",
    "pg": f"{{}} -pg {RUNTIME}",
}


def run(*command, **options):
    """Returns the standard output."""
    return subprocess.run(
        command, cwd=SCRATCH, stdout=subprocess.PIPE, text=True, check=True, **options
    ).stdout


def clear_scratch():
    shutil.rmtree(SCRATCH, ignore_errors=True)
    SCRATCH.mkdir(parents=True)


def install_dwell():
    clear_scratch()
    if not (WORK / "meson" / "build.ninja").exists():
        run("meson", "setup", WORK / "meson", ROOT, "--prefix", PREFIX)
    run("meson", "install", "-C", WORK / "meson", "--quiet", "--only-changed")
    run(
        "gcc",
        "-O2",
        "-w",
        "-shared",
        "-fPIC",
        HERE / "empty_hooks.c",
        "-o",
        WORK / "libempty.so",
    )
    run("gcc", "-O2", ROOT / "tests" / "programs" / "deny.c", "-o", WORK / "deny")


def build(workload, kind):
    source = HERE / "workloads" / workload.source
    binary = WORK / f"{source.stem}.{kind}"
    inputs = [source, *PREFIX.rglob("*")] if kind == "dwell" else [source]
    if not binary.exists() or binary.stat().st_mtime < max(p.stat().st_mtime for p in inputs):
        compiler = {".cpp": "g++", ".f90": "gfortran"}.get(source.suffix, "gcc")
        command = f"{compiler} -O2 -g '{source}' {workload.arguments} -o '{binary}'"
        run("sh", "-c", KINDS[kind].format(command))
    return binary


def build_all(workload, kinds):
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(kinds, pool.map(lambda kind: build(workload, kind), kinds)))


def seconds(*command):
    start = time.perf_counter()
    run(*map(str, command), stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def interleaved(commands, repeats):
    """The best time of each command, run in turn."""
    best = {}
    for _ in range(repeats):
        for name, command in commands.items():
            clear_scratch()
            best[name] = min(best.get(name, float("inf")), seconds(*command))
    return best


def row(title, *cells):
    print(f"{title:44}" + "".join(f"{cell:>10}" for cell in cells), flush=True)


def judge(what, value, limit, unit=""):
    """Prints a figure beside its target, and returns whether it is met."""
    verdict = "met" if value <= limit else "MISSED"
    print(f"  {what}: {value:.3g}{unit}; target {limit:g}{unit}, {verdict}", flush=True)
    return value <= limit
