"""Names and times hold however a program is linked and loaded, and whatever its clock does."""

import re
import shutil
import sys

import pytest

from harness import PROGRAMS, own_times, printed
from matrix import Build, Trial

native = pytest.mark.builds(lambda build: build.is_native)
dynamic = pytest.mark.builds(lambda build: not build.is_static)


def calls_by_module(trial):
    query = "SELECT module, name, sum(calls) FROM flat WHERE calls > 0 GROUP BY 1, 2"
    return {(module, name): calls for module, name, calls in trial.rows(query)}


@dynamic
@pytest.mark.parametrize("host", ["plain", "instrumented"])
def test_plug_ins_that_take_turns_at_one_address(trial, build, host):
    names = ["first", "other"]
    plug_ins = [trial.library("plug_in.c", f"-DNAME={name}", name=name) for name in names]
    program = trial.compile("reloads.c", mode="plain" if host == "plain" else build.mode)
    places = printed(trial.start(program, *plug_ins).stdout, "varies")
    assert not build.is_native or sum(int(is_same) for _, is_same in places) >= 2
    trial.dwell("import")
    expected = {} if host == "plain" else {("reloads", "main"): 1}
    for calls, name in enumerate(names, 1):
        expected |= {(name, "entry"): 300, (name, "unloads"): 3, (name, name): 300 * calls + 300}
    assert calls_by_module(trial) == expected


PYTHON_HOST = """
import ctypes, os, sys
for calls, path in enumerate(sys.argv[1:], 1):
    ctypes.CDLL(path, mode=os.RTLD_DEEPBIND * (calls - 1)).entry(calls)
"""


@native
@dynamic
def test_python_with_two_plug_ins(trial):
    plug_ins = [trial.library("plug_in.c", f"-DNAME={name}", name=name) for name in ("a", "b")]
    trial.execute(sys.executable, "-I", "-S", "-c", PYTHON_HOST, *plug_ins)
    trial.dwell("import")
    calls = calls_by_module(trial)
    assert len(trial.recordings()) == 1 and (calls["a", "a"], calls["b", "b"]) == (101, 102)


@native
@dynamic
@pytest.mark.parametrize(
    "flags",
    [
        "-no-pie -fno-pie -fuse-ld=gold",
        "-static-pie -fPIE",
        "-flto",
        "-fno-plt -fuse-ld=lld",
        "-fcf-protection -fuse-ld=mold",
    ],
)
def test_ways_of_linking(trial, build, flags):
    if "-static-pie" in flags and build.compiler == "clang" and build.mode in ("pg", "both"):
        pytest.skip("Clang gives -pg -static-pie the wrong start-up file")
    # Clang's link-time optimiser is a part of lld.
    linker = ["-fuse-ld=lld"] if flags == "-flto" and build.compiler == "clang" else []
    trial.assert_exact(trial.run("callbacks.c", flags=(*flags.split(), *linker)))


def test_a_stripped_moved_or_rebuilt_program(trial, build):
    program = shutil.copy(trial.compile("grows.c"), trial.folder)
    output = trial.start(program).stdout
    shutil.copy(trial.compile("arcs.c"), program)
    assert "grows has been rebuilt since the run" in trial.refusal("import")
    attic = trial.folder / "attic"
    attic.mkdir()
    original, debug = trial.compile("grows.c"), attic / "grows.debug"
    trial.execute("eu-strip", "-f", debug, "-o", attic / "moved", original)
    trial.dwell("import", "--search", "attic")
    trial.assert_exact(output)
    assert trial.flat("last")["file"] == str(PROGRAMS / "grows.c")


@native
def test_odd_paths_and_encodings(trial):
    folder = trial.folder / 'it\'s "a" \udcff folder'
    folder.mkdir()
    text = (PROGRAMS / "callbacks.c").read_bytes().replace(b"\n", b"\r\n")
    source = trial.binaries / f'{trial.folder.name} "caf\udce9".c'
    source.write_bytes(b"/* caf\xe9 */\r\n" + text)
    program = shutil.copy(trial.compile(source, flags=(f"-I{PROGRAMS}",), name="prog"), folder)
    output = trial.start(program).stdout
    for command in (["report"], ["tree"], ["tasks"], ["report", "--format=json"]):
        assert "prog" in trial.dwell(*command).stdout
    trial.assert_exact(output)
    assert trial.flat("sorts")["file"].endswith('"caf\\xe9".c')


@native
@pytest.mark.parametrize("lack", ["flag", "runtime"])
def test_a_missing_step_is_named(trial, build, lack):
    if lack == "flag":
        program = trial.compile("grows.c", mode="plain")
        assert "no profiling hooks; rebuild" in trial.refusal("run", program)
        return
    mode = "preload-" + ("cyg" if build.mode == "compile" else build.mode)
    trial.start(trial.compile("grows.c", mode=mode))
    assert re.search("lacks dwell's runtime|build the program with", trial.refusal("report"))


@native
@pytest.mark.builds(lambda build: build.level == "-O2")
def test_pieces_of_a_function_under_link_time_optimisation(trial, build):
    flags = ["-flto", "-flto-partition=max"] if build.compiler == "gcc" else []
    trial.run("pieces.c", flags=tuple(flags), notes=True, input="")
    calls = trial.calls()
    assert (calls["cloned"], calls["has_cold_part"], calls["split"]) == (1000, 1000, 1000)
    assert not any("." in name for name in calls)


@pytest.mark.builds(lambda build: build.mode == "compile" and build.level == "-O2")
def test_a_name_of_twenty_kilobytes(trial):
    trial.run("long_name.cpp", notes=True)
    (name,) = [name for name in trial.calls() if name.startswith("takes<")]
    assert len(name) > 20000 and trial.calls()["f"] == 1
    assert max(map(len, trial.dwell("report").stdout.splitlines())) < 200


def assert_sane_times(shop, output, is_unseen=False):
    assert shop.value("SELECT min(min(self_ns, self_wait_ns, total_ns - self_ns)) FROM stacks") >= 0
    assert shop.value("SELECT min(end_ns - start_ns) FROM timeline") >= 0
    for name, own in own_times(output).items():
        row = shop.flat(name)
        assert row["total_ns"] + row["total_wait_ns"] <= 1.1 * sum(own) + 10e6
    slept = own_times(output)["sleeps"].wait
    found = shop.flat("sleeps")["total_wait_ns"]
    if is_unseen:
        found = shop.value("SELECT wait_ns FROM threads") - shop.flat("hops")["total_wait_ns"]
    assert found == pytest.approx(slept, rel=0.05, abs=10e6)


def test_hops_between_processors(trial, build):
    # Nothing sees the end of the call that slept, which reports say.
    is_unseen = build.is_static and not build.has_exits
    assert_sane_times(trial, trial.run("clocks.c", "20"), is_unseen)
    clocks = {"x86_64": ("tsc", "monotonic"), "aarch64": ("cntvct",), "riscv64": ("rdtime",)}
    assert trial.value("SELECT clock FROM processes") in clocks[build.processor]


@pytest.mark.parametrize("steps", [-(2**40), -(10**6), 10**5, 10**7, 2**40])
def test_counters_that_disagree(shop, steps):
    supervisor = shop.build("supervise.c", "plain")
    result = shop.execute(supervisor, "skew", str(steps), shop.build("clocks.c"), "20")
    assert int(printed(result.stderr, "supervised")[0][0]) > 100
    shop.dwell("import")
    assert_sane_times(shop, result.stdout)


def test_a_counter_that_is_not_invariant(shop):
    output = shop.execute("qemu-x86_64", "-cpu", "qemu64", shop.build("clocks.c"), "20").stdout
    shop.dwell("import")
    assert shop.value("SELECT clock FROM processes") == "monotonic"
    assert_sane_times(shop, output)


def test_a_sleep_past_32_bits_of_ticks_and_of_nanoseconds(shop):
    assert_sane_times(shop, shop.profile(shop.build("clocks.c"), "4400"))


def test_a_recording_from_another_machine(tmp_path, binaries):
    trial = Trial(tmp_path, binaries, Build("aarch64"))
    there = tmp_path / "there"
    for folder in ("app", "lib"):
        (there / folder).mkdir(parents=True)
    library = shutil.copy(trial.library("part.c", "-DNAME=first"), there / "lib")
    flags = ("-Wl,--no-as-needed", library)
    trial.start(shutil.copy(trial.compile("chain.c", flags=flags), there / "app"))
    (there / "app").rename(tmp_path / "mapped")
    sysroot = tmp_path / "root" / there.relative_to("/")
    sysroot.parent.mkdir(parents=True)
    there.rename(sysroot)

    assert "--sysroot or --map" in trial.refusal("import")
    maps = [
        f"--map={pair}" for pair in (f"{there}/ap=no", f"{there}/app/=mapped", f"{PROGRAMS}=/src")
    ]
    trial.dwell("import", "--sysroot", "root", *maps)
    assert trial.arcs() == {(None, "main"): 1, ("main", "first"): 100, ("first", "helper"): 200}
    assert trial.flat("first")["file"] == "/src/part.c"
    assert "OLD=NEW" in trial.refusal("import", "--map", "here", status=2)


def test_a_cross_compiler_needs_its_own_runtime(shop):
    command = "aarch64-linux-gnu-gcc", PROGRAMS / "chain.c"
    assert "--runtime" in shop.refusal("compile", *command)
    assert "libdwell.a" in shop.refusal("compile", "--runtime", ".", *command)
    installed = {path.name for path in Build("aarch64").prefix.iterdir()}
    assert installed == {"include", "lib"}


@pytest.mark.parametrize("processor", ["armhf", "ppc64le", "s390x"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_portable_runtime(tmp_path, binaries, processor, level):
    trial = Trial(tmp_path, binaries, Build(processor, level=level, is_static=level == "-O0"))
    for source, argument in [("arcs.c", ""), ("jumps.c", "signal"), ("grows.c", "fork")]:
        trial.assert_exact(trial.run(source, argument))
    trial.assert_exact(trial.run("callbacks.c", env={"DWELL_TRACE": "1"}))
    assert trial.value("SELECT count(*) FROM timeline WHERE name = 'after'") == 400
    trial.assert_exact(
        trial.run("paths.c", "99", "brief", env={"DWELL_MAX_CONTEXTS": "9"}, notes=True)
    )
    assert_sane_times(trial, trial.run("clocks.c", "20"))
    assert trial.value("SELECT clock FROM processes") == "monotonic"
    trial.run("loops.c", "100")
    assert trial.flat("both")["samples"] > 0
