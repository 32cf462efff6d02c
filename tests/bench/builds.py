"""Builds and times programs, in build/bench."""

import concurrent.futures
import hashlib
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
# For each kind of build: what comes before the compiler, its flags, and what it links.
KINDS = {
    "plain": ("", "", ""),
    "gprof": ("", "-pg", ""),
    "dwell": (f"'{DWELL}' compile", "", ""),
    "pg": ("", "-pg", RUNTIME),
    "cyg-empty": ("", "-finstrument-functions", EMPTY),
    "cyg": ("", "-finstrument-functions", RUNTIME),
    "both-empty": ("", "-finstrument-functions -pg", EMPTY),
    "both": ("", "-finstrument-functions -pg", RUNTIME),
}


# A family of compilers, and a number of threads.
SETTINGS = [("gcc", 1), ("clang", 1), ("gcc", 2), ("clang", 2)]


def title_of(setting):
    return "{}, {} thread".format(*setting) + "s" * (setting[1] > 1)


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
    run("gcc", "-O2", "-w", "-shared", "-fPIC", HERE / "empty_hooks.c", "-o", WORK / "libempty.so")
    run("gcc", "-O2", "-c", HERE / "in_threads.c", "-o", WORK / "in_threads.o")
    run("gcc", "-O2", ROOT / "tests" / "programs" / "deny.c", "-o", WORK / "deny")


def debian_source(package):
    """Unpacks it from where this machine gets its packages. That needs no root."""
    folder = WORK / "sources"
    if not (folder / package).exists():
        (folder / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        places = run("apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main")
        (folder / "sources.list").write_text("\n".join(sorted(set(places.splitlines()))))
        settings = {"Etc::sourcelist": "sources.list", "State::lists": "lists", "Cache": "."}
        apt = ["apt-get", "-qq", "-oDir::Etc::sourceparts=-"]
        apt += [f"-oDir::{name}={folder / path}" for name, path in settings.items()]
        run(*apt, "update")
        run(*apt, "source", package)
        next(SCRATCH.glob(f"{package}-*/")).rename(folder / package)
    return folder / package


def is_stale(product, *inputs):
    return not product.exists() or product.stat().st_mtime < max(p.stat().st_mtime for p in inputs)


def compile_objects(workload, compiler, before, flags):
    """Kinds of build that differ only in what they link share their objects."""
    source = HERE / "workloads" / workload.source
    command = f"{before} {compiler} -O2 -g -w {flags} {workload.flags} -c '{source}'"
    command += " " + workload.more_sources
    folder = WORK / "objects" / hashlib.sha1(command.encode()).hexdigest()
    helpers = [*PREFIX.rglob("dwell-expand"), *PREFIX.rglob("clang-as")] if before else []
    if is_stale(folder / "done", source, *helpers):
        folder.mkdir(parents=True, exist_ok=True)
        environment = {**os.environ, "SOURCE": str(WORK / "sources" / workload.package)}
        subprocess.run(command, shell=True, cwd=folder, env=environment, check=True)
        (folder / "done").touch()
    return folder


def build_all(workload, kinds, family="gcc"):
    compiler = workload.compilers[family]
    if workload.package:
        debian_source(workload.package)
    ways = sorted({KINDS[kind][:2] for kind in kinds})
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        folders = list(pool.map(lambda way: compile_objects(workload, compiler, *way), ways))
    binaries = {}
    for kind in kinds:
        before, flags, runtime = KINDS[kind]
        binaries[kind] = WORK / f"{Path(workload.source).stem}.{family}.{kind}"
        objects = f"'{folders[ways.index((before, flags))]}'/*.o '{WORK}/in_threads.o'"
        libraries = f"-Wl,--wrap=main -pthread {workload.libraries} {runtime}"
        run("sh", "-c", f"{before} {compiler} {flags} {objects} {libraries} -o '{binaries[kind]}'")
    return binaries


def build(workload, kind):
    return build_all(workload, [kind])[kind]


def in_threads(threads, *command):
    return ["env", f"THREADS={threads}", *map(str, command)]


def seconds(*command):
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(list(map(str, command)), cwd=SCRATCH, check=True, **quiet)
    return time.perf_counter() - start


def peak_megabytes(*command):
    run("time", "--output=peak", "--format=%M", *map(str, command), stderr=subprocess.DEVNULL)
    return int((SCRATCH / "peak").read_text()) * 1024 / 1e6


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
