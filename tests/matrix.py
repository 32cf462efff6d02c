"""The builds that each hazard is tried in, and a folder that compares one with its plain build."""

import dataclasses
import hashlib
import itertools
import resource
import shutil
import zlib

from harness import BUILD, CXX, PREFIX, PROGRAMS, Workshop, compiler_command

NATIVE = "x86_64"
# Each has a file in tests/cross.
TRIPLES = {
    "aarch64": "aarch64-linux-gnu",
    "riscv64": "riscv64-linux-gnu",
    "armhf": "arm-linux-gnueabihf",
    "ppc64le": "powerpc64le-linux-gnu",
    "s390x": "s390x-linux-gnu",
}
PROCESSORS = [NATIVE, "aarch64", "riscv64"]


@dataclasses.dataclass(frozen=True)
class Build:
    processor: str = NATIVE
    compiler: str = "gcc"
    mode: str = "compile"
    level: str = "-O2"
    is_static: bool = False

    def __str__(self):
        linking = "static" if self.is_static else "shared"
        return f"{self.processor}-{self.compiler}-{self.mode}{self.level}-{linking}"

    @property
    def is_native(self):
        return self.processor == NATIVE

    @property
    def has_exits(self):
        return self.mode != "pg"

    @property
    def is_expanded(self):
        return self.is_native and self.mode == "compile"

    def command(self, is_cxx, arguments):
        compiler = CXX[self.compiler] if is_cxx else self.compiler
        if self.is_native:
            return compiler_command(compiler, self.mode, arguments)
        triple = TRIPLES[self.processor]
        # dwell's builds have them there, and so have longer backtraces than C would.
        if self.processor == "riscv64" and self.mode == "plain":
            arguments = ["-fasynchronous-unwind-tables", *arguments]
        if self.compiler == "gcc":
            compiler = f"{triple}-{compiler}"
        else:
            arguments = [f"--target={triple}", *arguments]
        return compiler_command(compiler, self.mode, arguments, self.prefix)

    @property
    def prefix(self):
        return PREFIX if self.is_native else BUILD / self.processor / "prefix"

    @property
    def emulator(self):
        name = "arm" if self.processor == "armhf" else self.processor
        return [] if self.is_native else [shutil.which(f"qemu-{name}")]

    @property
    def environment(self):
        if self.is_native:
            return {}
        return {"EMULATOR": self.emulator[0], "QEMU_LD_PREFIX": f"/usr/{TRIPLES[self.processor]}"}


def every_build(processor):
    choices = ["gcc", "clang"], ["compile", "cyg", "pg", "both"], ["-O2", "-O0"], [False, True]
    return [Build(processor, *choice) for choice in itertools.product(*choices)]


def covering(builds, test, count):
    """Up to `count` builds that differ as much as they can. Different tests get different ones,
    but natively all start with the first."""
    order = sorted(builds, key=lambda build: zlib.crc32(f"{test} {build}".encode()))
    chosen = (builds if builds and builds[0].is_native else order)[: min(count, 1)]

    def novelty(build):
        fields = zip(dataclasses.astuple(build), *map(dataclasses.astuple, chosen))
        return sum(own not in others for own, *others in fields)

    while len(chosen) < min(count, len(builds)):
        chosen.append(max((build for build in order if build not in chosen), key=novelty))
    return chosen


def without_core(limits):
    def apply():
        for kind, value in {resource.RLIMIT_CORE: 0, **(limits or {})}.items():
            resource.setrlimit(kind, (value, value))

    return apply


def constant_part(output):
    """Without the lines that differ from run to run."""
    return [line for line in output.splitlines() if not line.startswith(("time ", "varies "))]


class Trial(Workshop):
    """A folder to run one build in."""

    plain_results = {}

    def __init__(self, folder, binaries, build):
        super().__init__(folder, binaries)
        self.build_kind = build

    def compile(self, *sources, flags=(), name=None, **changes):
        """`changes` are to the build."""
        build = dataclasses.replace(self.build_kind, **changes)
        paths = [PROGRAMS / source for source in sources]
        key = hashlib.sha1(repr((build, paths, flags, name)).encode()).hexdigest()
        product = self.binaries / key / (name or paths[0].stem)
        if not product.exists():
            is_whole = build.is_static and "-shared" not in flags
            arguments = [build.level, *paths, *flags, *["-static"] * is_whole]
            self.make(product, build.command(paths[0].suffix == ".cpp", arguments))
        return product

    def library(self, source, *flags, name=None, **changes):
        name = name or f"lib{source.split('.')[0]}.so"
        return self.compile(source, flags=("-shared", "-fPIC", *flags), name=name, **changes)

    def start(self, program, *arguments, before=(), limits=None, env=None, **options):
        build = self.build_kind
        return self.execute(
            *(*before, *build.emulator, program, *arguments),
            env={**build.environment, **(env or {})},
            preexec_fn=without_core(limits),
            **options,
        )

    def plain_output(self, program, *arguments, **options):
        key = repr((program, arguments, options))
        if key not in self.plain_results:
            elsewhere = Trial(self.folder / "plain", self.binaries, self.build_kind)
            elsewhere.folder.mkdir(exist_ok=True)
            self.plain_results[key] = elsewhere.start(program, *arguments, **options).stdout
            shutil.rmtree(elsewhere.folder)
        return self.plain_results[key]

    def compare(self, program, plain, *arguments, notes=False, **options):
        """Runs both, and imports the profile. Returns what the instrumented one printed."""
        result = self.start(program, *arguments, **options)
        assert "dwell" not in result.stderr
        expected = self.plain_output(plain, *arguments, **options)
        assert constant_part(result.stdout) == constant_part(expected)
        self.dwell("import")
        # Much of glibc has no unwind tables on RISC-V.
        may_guess = self.build_kind.processor == "riscv64" and self.build_kind.mode in (
            "pg",
            "both",
        )
        for (note,) in self.rows("SELECT text FROM notes"):
            assert notes or (may_guess and "no unwind tables" in note)
        return result.stdout

    def run(self, source, *arguments, parts=(), flags=(), **options):
        program, plain = (
            self.compile(source, *parts, flags=flags, mode=mode)
            for mode in (self.build_kind.mode, "plain")
        )
        return self.compare(program, plain, *arguments, **options)

    def assert_time(self, measured_ns, own_ns):
        """To within a few samples. Emulation makes hooks, and translating code, slow."""
        slack = 0.25 if self.build_kind.is_native else 0.5
        assert abs(measured_ns - own_ns) <= slack * own_ns + 13e6
