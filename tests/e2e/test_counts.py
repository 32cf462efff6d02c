"""Calls and arcs equal what the programs count themselves, and what callgrind counts."""

import collections
import re

import pytest

from harness import (
    PRELOADED,
    PROGRAMS,
    ROOT,
    WITH_EXITS,
    compiler_command,
    source_function,
)

each_compiler = pytest.mark.parametrize("compiler", ["gcc", "clang"])
each_level = pytest.mark.parametrize("level", ["-O0", "-O2"])


@each_compiler
@each_level
@pytest.mark.parametrize("mode", ["all-calls", *PRELOADED])
def test_every_kind_of_build(shop, mode, level, compiler):
    shop.assert_exact(shop.profile(shop.build("arcs.c", mode, compiler, (level,))))
    assert not (shop.folder / "gmon.out").exists()


@pytest.mark.parametrize(
    "flags",
    [
        "-static",
        "-static-pie",
        "-no-pie -fno-pie",
        "-fPIC",
        "-flto",
        "-pipe",
        "-Os",
        "-O3 -fomit-frame-pointer",
        "-fno-plt -fcf-protection -fstack-protector-all",
        "-ffunction-sections -Wl,--gc-sections",
        "-fno-asynchronous-unwind-tables",
        "-fuse-ld=gold",
        "-fuse-ld=lld",
        "-fuse-ld=mold",
        "-mrecord-return",
        "-masm=intel",
        "-mcmodel=large",
        "-g0",
        "-gz",
    ],
)
@pytest.mark.parametrize("source", ["arcs.c", "tails.c"])
def test_compiler_and_linker_options(shop, source, flags):
    shop.assert_exact(shop.profile(shop.build(source, flags=("-O2", *flags.split()))))


@pytest.mark.parametrize(
    "flags",
    [
        "-Os",
        "-fPIC -fno-semantic-interposition",
        "-fno-plt -fcf-protection -fstack-protector-all",
        "-ffunction-sections -Wl,--gc-sections -fuse-ld=lld",
        "-fno-asynchronous-unwind-tables -g0",
        "-fno-verbose-asm -save-temps -gsplit-dwarf",
        "-mretpoline",
        "-masm=intel",
        "-faddrsig",
        "-fintegrated-as",
    ],
)
def test_options_of_clang(shop, flags):
    program = shop.build("tails.c", compiler="clang", flags=("-O2", *flags.split()))
    shop.assert_exact(shop.profile(program))
    assert shop.notes() == ""


@pytest.mark.parametrize(
    "compiler, flags",
    [
        ("g++", "-O2"),
        ("clang++", "-O0 -std=c++20"),
        ("clang++", "-Os -fPIC"),
        ("clang++", "-O2 -mspeculative-load-hardening"),
        ("clang++", "-O2 -DPRESERVES"),
        ("clang++", "-O2 -DPRESERVES -g1"),
        ("clang++", "-O2 -DPRESERVES -DELSEWHERE rarely.c"),
    ],
)
def test_unusual_conventions(shop, compiler, flags):
    (shop.folder / "rarely.c").write_text(
        'extern "C" __attribute__((preserve_all)) void __rarely() {}'
    )
    for mode in "plain", "compile":
        arguments = ["-xc++", PROGRAMS / "conventions.cpp", *flags.split(), "-o", mode]
        arguments += ["-fdata-sections", "-Wl,--gc-sections"]
        assert shop.execute(*compiler_command(compiler, mode, arguments)).stderr == ""
    assert shop.profile("./compile") == shop.execute("./plain").stdout
    assert b"retained text" in (shop.folder / "compile").read_bytes()
    arcs = shop.arcs()
    assert [calls for (caller, _), calls in arcs.items() if caller == "choose(long)"] == [500]
    assert arcs["main", "choose(long)"] == arcs["crowded(long)", "__rarely"] == 1000
    assert shop.calls()["Both::add(int, ...)"] == 1000


def test_clang_leaves_a_users_assembly_as_it_is(shop):
    shop.execute("clang", "-O2", "-S", "-fPIC", "-DNAME=first", PROGRAMS / "part.c")
    before = (shop.folder / "part.s").read_bytes()
    shop.dwell("compile", "clang", "-O2", PROGRAMS / "chain.c", "part.s")
    assert (shop.folder / "part.s").read_bytes() == before
    shop.profile("./a.out")
    assert shop.calls() == {"main": 1}


# With -mrecord-return, hooks stay calls and are not expanded.
@pytest.mark.parametrize("flags", [("-O2",), ("-O2", "-fPIC"), ("-O2", "-mrecord-return")])
def test_ten_million_tail_calls_take_no_room(shop, flags):
    shop.assert_exact(shop.profile(shop.build("tails.c", flags=flags), "5000000"))
    assert shop.recordings()[0].stat().st_size < 500_000


@pytest.mark.parametrize("mode", [*WITH_EXITS, "pg"])
@pytest.mark.parametrize("cap", ["1", "300"])
def test_contexts_past_the_cap_merge(shop, mode, cap):
    program = shop.build("paths.c", mode)
    shop.assert_exact(shop.profile(program, "200000", "brief", env={"DWELL_MAX_CONTEXTS": cap}))
    assert shop.recordings()[0].stat().st_size < 1_000_000
    assert "[merged contexts]" in shop.dwell("report").stdout


def test_inlined_calls_count_only_on_request(shop):
    shop.profile(shop.build("names.cpp", "all-calls"))
    assert shop.calls()["inlined(int)"] == 20000
    assert shop.value("SELECT inlined FROM stacks WHERE name = 'inlined(int)'") == 1
    shop.profile(shop.build("names.cpp", "compile"))
    assert "inlined(int)" not in shop.calls()


CHAIN = ["first", "second", "third", "fourth"]


@each_compiler
@each_level
@pytest.mark.parametrize("kind", ["-c", "-shared"])
@pytest.mark.parametrize(
    "modes", [("compile", "pg", "cyg", "both", "compile"), ("pg", "both", "compile", "pg", "cyg")]
)
def test_mixed_objects_and_libraries(shop, modes, kind, level, compiler):
    parts = []
    for name, following, mode in zip(CHAIN, [*CHAIN[1:], None], modes[1:]):
        flags = (level, kind, "-fPIC", f"-DNAME={name}", *[f"-DNEXT={following}"] * bool(following))
        parts.append(str(shop.build("part.c", mode, compiler, flags, name + ".o")))
    shop.profile(shop.build("chain.c", modes[0], compiler, (level, "-Wl,--no-as-needed", *parts)))
    expected = {(None, "main"): 1}
    for depth, (caller, name) in enumerate(zip(["main", *CHAIN], CHAIN)):
        expected[caller, name] = 100 << depth
        expected[name, "helper"] = 200 << depth
    assert shop.arcs() == expected


@pytest.mark.parametrize("hiding", ["--exclude-libs,ALL", "--version-script=hide.map"])
def test_an_executable_that_hides_its_symbols_has_one_runtime(shop, hiding):
    (shop.folder / "hide.map").write_text("{ local: *; };")
    library = shop.build("part.c", flags=("-fPIC", "--shared", "-DNAME=first"), name="libfirst.so")
    shop.profile(shop.build("chain.c", flags=(f"-Wl,--no-as-needed,{hiding}", str(library))))
    assert shop.arcs() == {(None, "main"): 1, ("main", "first"): 100, ("first", "helper"): 200}


@pytest.mark.parametrize("mode, compiler", [("all-calls", "clang"), ("all-calls", "gcc")])
def test_a_tail_call_into_another_kind_of_hook(shop, mode, compiler):
    (shop.folder / "first.c").write_text("void part(void); void first(void) { part(); }")
    part = shop.build("part.c", mode, compiler, ("-O2", "-c"))
    shop.dwell("compile", "gcc", "-O2", PROGRAMS / "chain.c", "first.c", part)
    shop.profile("./a.out")
    assert shop.arcs()["first", "part"] == shop.calls()["part"] == 100


@pytest.mark.parametrize("host", ["plain", "compile"])
def test_plug_ins_that_are_alike(shop, host):
    flags = ("-O2", "-shared", "-fPIC")
    plug_ins = [shop.build("part.c", flags=flags, name=name) for name in ("a.so", "b.so")]
    shop.execute(shop.build("chain.c", host), *plug_ins)
    shop.dwell("import")
    assert len(shop.recordings()) == 1
    rows = shop.rows("SELECT module, calls FROM flat WHERE name = 'part'")
    assert dict(rows) == {"a.so": 100, "b.so": 200}


def callgrind_arcs(path, executable):
    """Calls of the executable's functions, by symbol; the caller is None outside it."""
    arcs = collections.Counter()
    place = {}
    for line in path.read_text().splitlines():
        key, _, value = line.partition("=")
        if key == "calls":
            caller = place["fn"] if place["ob"] == str(executable) else None
            if place.pop("cob", place["ob"]) == str(executable):
                arcs[caller, place["cfn"]] += int(value.split()[0])
        else:
            place[key] = value
    return arcs


@pytest.mark.parametrize(
    "compiler, source", [("gcc", "image.c"), ("g++", "json.cpp"), ("clang++", "json.cpp")]
)
def test_real_programs_against_callgrind(shop, compiler, source):
    for mode in ("plain", "compile"):
        arguments = ["-O2", "-gdwarf-4", ROOT / "tests/bench/workloads" / source, "-lm", "-o", mode]
        shop.execute(*compiler_command(compiler, mode, arguments))
    options = "--compress-strings=no --demangle=no --separate-recs=1 --callgrind-out-file=counts"
    plain = shop.execute("valgrind", "--tool=callgrind", *options.split(), "./plain", "1")
    assert shop.profile("./compile", "1") == plain.stdout

    found = collections.Counter()
    for caller, callee, calls in shop.rows(
        """SELECT a.symbol, b.symbol, arcs.calls FROM arcs
           JOIN flat a ON a.function_id = caller_id JOIN flat b ON b.function_id = callee_id
           WHERE arcs.calls > 0"""
    ):
        found[source_function(caller), source_function(callee)] += calls
    symbols = shop.execute("nm", "--defined-only", "--print-size", "plain").stdout.splitlines()
    compiled = {fields[3] for fields in map(str.split, symbols) if len(fields) == 4}
    expected, called_back = collections.Counter(), collections.Counter()
    for (caller, callee), calls in callgrind_arcs(
        shop.folder / "counts", shop.folder / "plain"
    ).items():
        is_piece = re.search(r"\.(cold|part)", callee) and source_function(callee) == caller
        if {caller, callee} <= compiled and not is_piece:
            expected[source_function(caller), source_function(callee)] += calls
        elif caller is None:
            called_back[source_function(callee)] += calls
    assert len(expected) > 30
    assert not expected - found
    # A call from a library is shown under the function that called the library.
    for (_, callee), calls in (found - expected).items():
        assert calls == called_back[callee]
