"""Builds test programs, and runs an installed dwell on them."""

import collections
import contextlib
import functools
import hashlib
import os
import re
import shlex
import sqlite3
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "tests" / "programs"
BUILD = ROOT / "build" / os.environ.get("TEST_BUILD", "test")
PREFIX = BUILD / "prefix"
DWELL = PREFIX / "bin" / "dwell"

HAND_PICKED = {
    "both": ["-finstrument-functions", "-pg"],
    "cyg": ["-finstrument-functions"],
    "pg": ["-pg"],
}
LINKED = ["compile", "all-calls", *HAND_PICKED]
PRELOADED = [f"preload-{hooks}" for hooks in HAND_PICKED]
WITH_EXITS = ["compile", "both"]
CXX = {"gcc": "g++", "clang": "clang++"}
# For a whole build of dwell. Meson uses ccache, and this lets builds in two folders share objects.
WHOLE_BUILD = {"timeout": 300, "env": {"CCACHE_NOHASHDIR": "1"}}


@functools.cache
def runtime_flags(prefix, package):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    return shlex.split(
        subprocess.check_output(
            ["pkg-config", "--cflags", "--libs", package], env=environment, text=True
        )
    )


def compiler_command(compiler, mode, arguments, prefix=PREFIX):
    """`prefix` is where the runtime is installed."""
    runtime = [] if prefix == PREFIX else ["--runtime", prefix / "lib"]
    if mode == "plain":
        return [compiler, "-g", *arguments]
    if mode == "compile":
        return [DWELL, "compile", *runtime, compiler, *arguments]
    if mode == "all-calls":
        return [DWELL, "compile", *runtime, "--all-calls", compiler, *arguments]
    hooks = HAND_PICKED[mode.removeprefix("preload-")]
    links = mode in HAND_PICKED and "-c" not in arguments
    package = "dwell-static" if "-static-pie" in arguments else "dwell"
    return [compiler, "-g", *hooks, *arguments, *(runtime_flags(prefix, package) if links else [])]


def printed(output, kind):
    """The fields of the lines that subject.h prints."""
    return [line.split()[1:] for line in output.splitlines() if line.startswith(kind + " ")]


def marked_lines(path, mark):
    return [at for at, line in enumerate(path.read_text().split("\n"), 1) if mark in line]


def source_function(symbol):
    """Without clone suffixes, and with one name for a constructor's or destructor's aliases."""
    symbol = re.sub(r"\.(cold|isra|constprop|part|localalias)(\.\d+)?", "", symbol)
    return re.sub(r"([CD])2([EI])", r"\g<1>1\2", symbol)


def own_arcs(output):
    arcs = collections.Counter({(None, "main"): 1})
    for caller, callee, calls in printed(output, "arc"):
        arcs[None if caller == "-" else caller, callee] += int(calls)
    return dict(arcs)


def own_times(output):
    times = collections.namedtuple("times", "cpu wait")
    return {name: times(int(cpu), int(wait)) for name, cpu, wait in printed(output, "time")}


class Workshop:
    """A folder to run in."""

    def __init__(self, folder, binaries):
        self.folder = folder
        self.binaries = binaries

    def execute(self, *command, status=0, env=None, cwd=None, timeout=40, **options):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("DWELL_")}
        result = subprocess.run(
            command,
            cwd=cwd or self.folder,
            env={**inherited, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            **options,
        )
        assert result.returncode == status, result.stderr
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr
        return result

    def dwell(self, *arguments, **options):
        return self.execute(DWELL, *arguments, **options)

    def refusal(self, *arguments, status=1, **options):
        """The one line with which dwell turns a command down."""
        result = self.dwell(*arguments, status=status, **options)
        assert result.stderr.startswith("dwell: ") and result.stderr.count("\n") == 1
        return result.stderr

    def build(self, source, mode="compile", compiler="gcc", flags=("-O2",), name=None):
        """Each combination is built once for the whole run."""
        path = PROGRAMS / source
        compiler = {".cpp": CXX.get(compiler), ".f90": "gfortran"}.get(path.suffix, compiler)
        key = hashlib.sha1(repr((source, mode, compiler, flags, name)).encode()).hexdigest()
        binary = self.binaries / key / (name or path.stem)
        if not binary.exists():
            self.make(binary, compiler_command(compiler, mode, [path, *flags]))
        return binary

    def make(self, product, command):
        """Another worker may be making the same one."""
        product.parent.mkdir(exist_ok=True)
        draft = product.with_name(f"draft-{os.getpid()}")
        self.execute(*command, "-o", draft)
        with contextlib.suppress(FileExistsError):
            os.link(draft, product)
        draft.unlink()

    def profile(self, program, *arguments, **options):
        """Returns what the program printed."""
        return self.dwell("run", program, *arguments, **options).stdout

    def ordinary_user(self):
        """The words that run a command without privileges."""
        if os.getuid() != 0:
            return []
        self.folder.chmod(0o777)
        # The capability only lets it through the private folders that the tests are in.
        user = "setpriv --reuid=65534 --regid=65534 --clear-groups".split()
        return user + ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]

    def profile_as_user(self, perf, program, *arguments):
        """The program runs without privileges, and with perf_event_open allowed or denied."""
        denial = [self.build("deny.c", "plain"), "perf"] if perf == "denied" else []
        output = self.execute(*self.ordinary_user(), *denial, program, *arguments).stdout
        self.dwell("import")
        return output

    def rows(self, query, *parameters, database="dwell.db"):
        connection = sqlite3.connect(f"file:{self.folder / database}?mode=ro", uri=True)
        connection.row_factory = sqlite3.Row
        try:
            return connection.execute(query, parameters).fetchall()
        finally:
            connection.close()

    def value(self, query, *parameters, **options):
        ((value,),) = self.rows(query, *parameters, **options)
        return value

    def flat(self, name):
        (row,) = self.rows("SELECT * FROM flat WHERE name = ?", name)
        return row

    def calls(self):
        return dict(self.rows("SELECT name, sum(calls) FROM flat WHERE calls > 0 GROUP BY name"))

    def arcs(self, column="calls"):
        query = f"SELECT caller, callee, sum({column}) FROM arcs WHERE calls > 0 GROUP BY 1, 2"
        return {(caller, callee): value for caller, callee, value in self.rows(query)}

    def assert_exact(self, output, besides=None):
        """Calls and arcs are those that the program printed, and `besides`."""
        expected = {**own_arcs(output), **(besides or {})}
        assert self.arcs() == expected
        calls = collections.Counter()
        for (_, callee), count in expected.items():
            calls[callee] += count
        assert self.calls() == calls

    def notes(self):
        return " ".join(text for (text,) in self.rows("SELECT text FROM notes"))

    def recordings(self):
        return sorted(self.folder.glob("dwell.out/*/*.dwell"))
