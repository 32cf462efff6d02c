"""dwell gprof, and gmon.out in both directions, against GNU gprof."""

import os
import re
import shutil
import struct

import pytest

from harness import PROGRAMS, ROOT, Workshop
from matrix import Build, Trial

WORKLOADS = ROOT / "tests" / "bench" / "workloads"
GPROF2DOT = next((ROOT / "build" / "gprof2dot").rglob("gprof2dot.py"), None)
SAME_AS_GNU = [
    *("-b", "-bz", "-ba", "-bp", "-bP", "-bq", "-bQ", "-bB", "-bL -w 132", "-bD", "-b -O magic"),
    *("-b -pwork -podd", "-b -Pwork", "-b -pcycles.c", "-b -pcycles.c:even", "-b -p:dear"),
    *("-b -qdear", "-b -Qdear", "-b -qcheap -Qeven", "-b -qdear/work", "-b -Qdear/odd"),
    *("-b -e dear", "-b -E dear", "-b -E odd", "-b -f cheap", "-b -F cheap", "-b -F odd"),
    *("-b -n dear", "-b -N work", "-b -k odd/even", "-b -k /work", "-b -k main/", "-b -pnothing"),
    *("-C", "-Cwork", "-Zwork", "-b -p -C", "-A", "-Aodd", "-Jodd", "-A -t 2 -m 1000", "-A -t0"),
    *("-b -l -p", "-l -A", "-l -A -x", "-b --inline-file-names"),
    "--brief --flat-profile=work --no-graph --display-unused-functions --print-path",
]


@pytest.fixture(scope="module")
def old(tmp_path_factory, binaries):
    """A folder with a.out, built for gprof, and the gmon.out of two runs."""
    shop = Workshop(tmp_path_factory.mktemp("old"), binaries)
    shutil.copy(shop.build("cycles.c", "preload-pg", flags=("-O0",)), shop.folder / "a.out")
    shop.execute("./a.out")
    (shop.folder / "gmon.out").rename(shop.folder / "gmon.first")
    shop.execute("./a.out")
    return shop


def both(shop, *arguments, gprof="gprof"):
    return shop.dwell("gprof", *arguments).stdout, shop.execute(gprof, *arguments).stdout


def flat_rows(text):
    """A name's self seconds and calls."""
    rows = re.findall(
        r"^ *[\d.]+ +[\d.]+ +([\d.]+) +(?:(\d+) +[\d.]+ +[\d.]+ +)?(\S+)$", text, re.M
    )
    return {name: (float(seconds), int(calls or 0)) for seconds, calls, name in rows}


def caller_lines(text, name):
    """Each caller's seconds and calls."""
    (entry,) = (e for e in text.split("-" * 47) if re.search(rf"^\[.* {name} (<cy.*)?\[", e, re.M))
    rows = re.findall(r"([\d.]+) +([\d.]+) +(\d+)/\d+ +(\w+)", entry[: entry.index("\n[")])
    return {who: (float(own) + float(below), int(calls)) for own, below, calls, who in rows}


@pytest.mark.parametrize("options", SAME_AS_GNU)
def test_options_print_what_gnu_gprof_does(old, options):
    own, gnu = both(old, *options.split())
    assert own == gnu and len(own) > 30


def test_the_graph_of_lines(old):
    """The two count the lines that never ran apart, and so number their entries apart."""
    own, gnu = (re.sub(r" *\[\d+\] *", " ", text) for text in both(old, "-b", "-l", "-q"))
    assert own == gnu and "odd (cycles.c:30 @" in own


@pytest.mark.parametrize(
    "source, flags, rounds",
    [
        ("script.c", ("-O0", "/usr/share/duktape/duktape.c", "-I/usr/share/duktape", "-lm"), "2"),
        ("json.cpp", ("-O0",), "1"),
        ("image.c", ("-O2", "-lm"), "3"),
        ("calls.c", ("-O2", "-static"), "10000000"),
    ],
)
def test_workloads_agree_with_gnu_gprof(shop, source, flags, rounds):
    program = shop.build(WORKLOADS / source, "preload-pg", flags=flags)
    shop.execute(program, rounds)
    for options in ["-b"], ["-bz", "--no-demangle"]:
        # The index names files, some of which GNU gprof gets wrong.
        own, gnu = (text.split("Index by")[0] for text in both(shop, *options, program))
        assert own == gnu
    assert "<cycle" in own or source in ("image.c", "calls.c")
    shop.dwell("import", program, "gmon.out")
    assert shop.value("SELECT sum(calls) FROM flat") == shop.value("SELECT calls FROM run")
    seconds = float(re.findall(r"^ *[\d.]+ +([\d.]+) ", own.split("\f")[0], re.M)[-1])
    assert shop.value("SELECT sum(self_ns) FROM stacks") == pytest.approx(seconds * 1e9, abs=0.05e9)
    assert not shop.rows("SELECT 1 FROM flat WHERE name LIKE '%mcount%'")


@pytest.mark.parametrize("processor", ["armhf", "s390x"])
def test_other_word_sizes_and_byte_orders(tmp_path, binaries, processor):
    trial = Trial(tmp_path, binaries, Build(processor, mode="plain", level="-O0", is_static=True))
    program = trial.compile("cycles.c", flags=("-pg",))
    trial.start(program)
    gprof = {"armhf": "arm-linux-gnueabihf-gprof", "s390x": "s390x-linux-gnu-gprof"}[processor]
    own, gnu = both(trial, "-bp", program, gprof=gprof)
    assert own == gnu and flat_rows(own)["dear"][1] == 500


def test_several_files_and_their_sum(old, shop):
    program, *files = (old.folder / name for name in ("a.out", "gmon.out", "gmon.first"))
    own, gnu = both(shop, "-b", program, *files)
    assert own == gnu and flat_rows(own)["dear"][1] == 1000
    assert shop.dwell("gprof", "-s", program, files[0]).stdout == ""
    shop.dwell("gprof", "-s", program, "gmon.sum", files[1])
    assert both(shop, "-b", program, "gmon.sum") == (gnu, gnu)
    with files[0].open() as stream:
        assert flat_rows(shop.dwell("gprof", "-bp", program, "-", stdin=stream).stdout)["dear"]


def test_annotated_files_and_their_folders(shop):
    (shop.folder / "moved").mkdir()
    shutil.copy(PROGRAMS / "cycles.c", shop.folder)
    shop.execute("gcc", "-g", "-pg", "cycles.c")
    shop.execute("./a.out")
    (shop.folder / "cycles.c").rename(shop.folder / "moved" / "cycles.c")
    assert "name its folder with -I" in shop.dwell("gprof", "-A").stderr
    shop.execute("gprof", "-A", "-y", "-I", "moved")
    gnu = (shop.folder / "cycles.c-ann").read_text()
    (shop.folder / "cycles.c-ann").unlink()
    (shop.folder / "options").write_text("-A\r\n-y\r\n")
    shop.dwell("gprof", "@options", env={"GPROF_PATH": "nowhere:moved"})
    assert (shop.folder / "cycles.c-ann").read_text() == gnu and "500 -> " in gnu


def test_demangling(shop):
    program = shop.build("inlines.cpp", "preload-pg")
    shop.execute(program)
    for option, name in ("--demangle=gnu-v3", "bake(long)"), ("--no-demangle", "_Z4bakel"):
        own, gnu = both(shop, "-bp", option, "-p_Z4bakel", program)
        assert own == gnu and own.endswith(f"  {name}\n")
    assert list(flat_rows(shop.dwell("gprof", "-bpbake", program).stdout)) == ["bake(long)"]


@pytest.mark.parametrize("option", ["-c", "-T", "--function-ordering", "-Smap", "-Obsd", "-Y"])
def test_other_options_are_refused_by_name(old, option):
    assert option[:2] in old.refusal("gprof", option, status=2)


def test_bad_files_are_refused(old, shop):
    program, whole = old.folder / "a.out", (old.folder / "gmon.out").read_bytes()
    damaged = {
        "is truncated": [b"", whole[:10], whole[:50], whole[:500], whole[:-3]],
        "no gmon.out": [b"something else, of some length"],
        "no known kind": [whole + b"\x09"],
        "is damaged": [whole[:21] + bytes(60)],
    }
    for cause, contents in damaged.items():
        for content in contents:
            (shop.folder / "gmon.out").write_bytes(content)
            assert cause in shop.refusal("gprof", program)
            assert cause in shop.refusal("import", program, "gmon.out")
    (shop.folder / "gmon.out").write_bytes(whole)
    assert "not written by this build" in shop.refusal("gprof", shop.build("arcs.c", "preload-pg"))
    assert "name the program first" in shop.refusal("import", "gmon.out")
    assert "there is no gmon.gone" in shop.refusal("gprof", program, "gmon.gone")
    shop.execute("strip", program, "-o", "bare")
    assert "has no symbols" in shop.refusal("gprof", "bare")


def test_a_run_stands_for_gmon_out(old, shop):
    shutil.copy(shop.build("cycles.c", flags=("-O0",)), shop.folder / "prog")
    shop.execute("./prog")
    shop.execute(shop.build("arcs.c"))
    result = shop.dwell("gprof", "./prog", "gmon.out")
    assert re.match(r"dwell: reporting the run dwell.out/\S+, as gmon.out is absent", result.stderr)
    assert "was measured" in result.stdout and not (shop.folder / "dwell.db").exists()
    shutil.copy(old.folder / "gmon.out", shop.folder)
    os.utime(shop.folder / "gmon.out", (1, 1))
    again = shop.dwell("gprof", "./prog", "gmon.out")
    assert "gmon.out is older" in again.stderr and again.stdout == result.stdout

    gnu = old.execute("gprof", "-b").stdout
    calls, gnu_calls = (
        {n: c for n, (_, c) in flat_rows(t).items() if c} for t in (again.stdout, gnu)
    )
    assert calls == {**gnu_calls, "main": 1}
    # GNU gprof goes by calls, and so blames the caller that makes more.
    measured, guessed = caller_lines(result.stdout, "work"), caller_lines(gnu, "work")
    assert measured["dear"][0] > 5 * measured["cheap"][0] and guessed["dear"] < guessed["cheap"]
    unused = set(flat_rows(shop.dwell("gprof", "-bzp", "prog").stdout)) - set(calls)
    assert "unused" in unused and len(unused) < 15
    assert "work" not in shop.dwell("gprof", "-ba", "prog").stdout
    assert re.search(r"work \(cycles.c:9 @ \w+\)", shop.dwell("gprof", "-blp", "prog").stdout)
    assert re.search(r" 500 -> KEEP void dear", shop.dwell("gprof", "-A", "prog").stdout)
    shop.dwell("gprof", "-s", "prog")
    assert (
        flat_rows(shop.dwell("gprof", "-b", "prog", "gmon.out", "gmon.sum").stdout)["dear"][1]
        == 1000
    )


def test_a_database_keeps_its_measured_times(shop):
    shop.profile(shop.build("cycles.c", flags=("-O0",)))
    text = shop.dwell("gprof", "-b", "dwell.db").stdout
    for callee in "work", "descend", "dear":
        for caller, (seconds, calls) in caller_lines(text, callee).items():
            assert calls == shop.arcs()[caller, callee]
            assert seconds == pytest.approx(shop.arcs("total_ns")[caller, callee] / 1e9, abs=0.011)
    assert re.search(r"1000\+5500 +<cycle 1 as a whole>", text)
    assert flat_rows(shop.dwell("gprof", "-b", "dwell.db", "dwell.out").stdout)["dear"][1] == 1000


@pytest.mark.skipif(not GPROF2DOT, reason="it is on conda-forge, and micromamba is missing")
@pytest.mark.parametrize("brevity", [[], ["-b"]])
def test_gprof2dot_reads_the_text(old, shop, brevity):
    def draw(text):
        result = shop.execute("/usr/bin/python3", "-B", GPROF2DOT, "-n0", "-e0", input=text)
        assert result.stderr == ""
        return result.stdout

    own, gnu = both(old, *brevity)
    assert draw(own) == draw(gnu)
    shop.profile(shop.build("cycles.c", flags=("-O0",)))
    graph = draw(shop.dwell("gprof", *brevity, "dwell.db").stdout)
    assert re.search(r'label="dear\\n[^"]*\\n500×"', graph) and 'label="even' in graph


def test_an_imported_gmon_out_has_gprofs_estimates(old, shop):
    shop.dwell("import", old.folder / "a.out", old.folder / "gmon.out", old.folder / "gmon.first")
    gnu = old.execute("gprof", "-b", "a.out", "gmon.out", "gmon.first").stdout
    for callee in "work", "cheap", "dear", "descend", "even", "odd":
        assert shop.flat(callee)["self_ns"] / 1e9 == pytest.approx(
            flat_rows(gnu)[callee][0], abs=0.03
        )
        for caller, (seconds, calls) in caller_lines(gnu, callee).items():
            assert shop.arcs()[caller, callee] == calls
            assert shop.arcs("total_ns")[caller, callee] / 1e9 == pytest.approx(seconds, abs=0.04)
    assert shop.arcs()["descend", "descend"] == 4000 and shop.calls()["work"] == 22000
    assert shop.value("SELECT estimated_callers FROM run") == 1
    for command in "report", "tree":
        text = shop.dwell(command).stdout
        assert "times by caller are estimates" in text and re.search(r"s  est\. .* dear", text)
    assert "sink = sink / 7" in shop.dwell("report", "--lines", "-n", "2").stdout
    for command in ["annotate", "--asm"], ["tasks"], ["tree", "-t"], ["report", "--waits"]:
        shop.dwell(*command)


@pytest.mark.parametrize("flags", [("-O0",), ("-O1", "-no-pie")])
def test_gnu_gprof_reads_an_export(shop, flags):
    program = shop.build("cycles.c", flags=flags)
    shop.profile(program)
    shop.dwell("export", "--format", "gmon", "-o", "gmon.out")
    own, gnu = both(shop, "-b", program)
    assert own.split("Index by")[0] == gnu.split("Index by")[0]
    for name in "work", "even", "odd", "cheap", "dear":
        seconds, calls = flat_rows(gnu)[name]
        assert calls == shop.flat(name)["calls"]
        assert seconds == pytest.approx(shop.flat(name)["self_ns"] / 1e9, abs=0.007)
    assert caller_lines(gnu, "work")["cheap"][1] == shop.arcs()["cheap", "work"]


def test_counts_too_large_for_one_record(old, shop):
    whole = (old.folder / "gmon.out").read_bytes()
    arcs_at = 61 + 2 * struct.unpack_from("<I", whole, 37)[0]
    full = whole[:61] + b"\xff" * (arcs_at - 61) + whole[arcs_at : arcs_at + 17] + b"\xff" * 4
    (shop.folder / "full").write_bytes(full)
    program = old.folder / "a.out"
    shop.dwell("gprof", "-s", program, "full", "full", "full")
    expected = shop.execute("gprof", "-b", program, "full", "full", "full").stdout
    assert both(shop, "-b", program, "gmon.sum") == (expected, expected)
    assert str(3 * (2**32 - 1)) in expected
