"""Line and branch counts, against the compilers' own tools."""

import collections
import json
import re
import shutil

import pytest

from harness import PROGRAMS, ROOT, marked_lines

TOOLS = {"g++": ["gcov"], "gfortran": ["gcov"], "clang++": ["llvm-cov", "gcov"]}


def listed_counts(shop, tool, data):
    """From the tool's text, where each copy of a template follows the sum of all."""
    text = shop.execute(*tool, "-b", "-c", "-t", *data).stdout
    lines, branches = {}, collections.defaultdict(list)
    for row in text.split("\n"):
        if source := re.match(r" +-: +0:Source:(.*)", row):
            file = (shop.folder / source[1]).resolve()
        elif counted := re.match(r" *(\d+|#+|=+)\*?: *(\d+):", row):
            place = str(file), int(counted[2])
            lines.setdefault(place, int(counted[1]) if counted[1].isdigit() else 0)
        elif branch := re.match(r"branch +\d+ (?:taken (\d+)|never)", row):
            branches[place].append(int(branch[1] or 0))
    return lines, {place: sorted(counts) for place, counts in branches.items()}


def stored_counts(shop):
    lines = shop.rows("SELECT file, line, sum(count) FROM lines WHERE count >= 0 GROUP BY 1, 2")
    branches = collections.defaultdict(list)
    for file, line, count in shop.rows("SELECT file, line, count FROM branches ORDER BY count"):
        branches[file, line].append(count)
    return {(file, line): count for file, line, count in lines}, dict(branches)


@pytest.mark.parametrize(
    "compiler, source, level, argument",
    [
        ("g++", PROGRAMS / "inlines.cpp", "-O0", []),
        ("g++", PROGRAMS / "inlines.cpp", "-O2", []),
        ("clang++", PROGRAMS / "inlines.cpp", "-O1", []),
        ("gfortran", ROOT / "examples" / "lu.f90", "-O2", ["100"]),
        ("g++", ROOT / "tests" / "bench" / "workloads" / "json.cpp", "-O0", ["1"]),
    ],
)
def test_counts_are_those_of_gcov(shop, compiler, source, level, argument):
    (shop.folder / "src").mkdir()
    (shop.folder / "objects").mkdir()
    shutil.copy(source, shop.folder / "src")
    flags = ["compile", compiler, level, "--coverage"]
    shop.dwell(*flags, "-c", f"src/{source.name}", "-o", "objects/own.o")
    shop.dwell(*flags, "objects/own.o", "-o", "program")
    shop.execute("./program", *argument)
    data = shop.folder / "objects" / "own.gcda"
    expected, earlier = listed_counts(shop, TOOLS[compiler], [data]), data.read_bytes()
    assert len(expected[0]) > 20 and expected[1]

    shop.dwell("run", "../program", *argument, cwd=shop.folder / "src")
    assert data.read_bytes() == earlier
    assert not list((shop.folder / "src").rglob("*.gc*"))
    shop.dwell("import", "src/dwell.out")
    lines, branches = stored_counts(shop)
    assert lines == expected[0] and shop.notes() == ""
    # gcov's text, unlike its JSON, leaves out the branches on a few lines of templates.
    assert expected[1].items() <= branches.items() and len(branches) < 1.01 * len(expected[1])


def test_annotate_shows_counts_and_what_never_ran(shop):
    shop.dwell("compile", "g++", "--coverage", PROGRAMS / "inlines.cpp", "-o", "program")
    shop.profile("./program")
    listing = shop.dwell("annotate", "inlines.cpp").stdout
    (never,) = marked_lines(PROGRAMS / "inlines.cpp", "never printed")
    assert re.search(rf"##### .* {never} +std::puts", listing) and listing.count("#####") == 1
    assert re.search(r" 11 +10 / 1 +\d+ +for \(int i", shop.dwell("annotate", "main").stdout)
    (summary,) = json.loads(
        shop.dwell("report", "--coverage", "--source", "inlines.cpp", "--format", "json").stdout
    )
    assert summary["lines_run"] == summary["lines"] - 1
    assert f"{summary['branches_taken']}/{summary['branches']}  {summary['file']}" in listing
    assert shop.value("SELECT name FROM lines WHERE line = ? AND count = 0", never) == "main"
    assert re.search(r"40000000 -> .*the work", shop.dwell("gprof", "-lA", "dwell.db").stdout)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_objects_and_processes_add_up(shop, compiler):
    files = {
        "shared.h": "static int pick(int n)\n{\n    return n ? n : 2;\n}\n",
        "one.c": '#include "shared.h"\nint two(int);\nint main() { return pick(1) - two(1); }\n',
        "two.c": '#include "shared.h"\nint two(int n) { return pick(0) - pick(n); }\n',
    }
    for name, text in files.items():
        (shop.folder / name).write_text(text)
    shop.dwell("compile", compiler, "--coverage", "one.c", "two.c", "-o", "it's")
    shop.profile("sh", "-c", "./it*s && ./it*s", env={"GCOV_PREFIX_STRIP": "2"})
    lines, branches = stored_counts(shop)
    place = str(shop.folder / "shared.h"), 3
    assert (lines[place], branches[place]) == (6, [2, 4])


def test_missing_counts_are_explained(shop):
    shop.dwell("compile", "gcc", "--coverage", PROGRAMS / "loops.c", "-o", "program")
    shop.dwell("run", "./program", "1", "kill", status=-9)
    assert "no line counts" in shop.notes()
    assert "compile and link with --coverage" in shop.refusal("report", "--coverage")
    shop.profile("./program", "1", env={"DWELL_GCOV": "no-such-gcov"})
    assert "no-such-gcov" in shop.notes() and "DWELL_GCOV" in shop.notes()
    (notes,) = shop.folder.glob("*.gcno")
    notes.write_bytes(notes.read_bytes()[:8] + bytes(100))
    shop.profile("./program", "1")
    assert "of another build" in shop.notes() and shop.calls()["main"] == 1


def test_a_damaged_record_of_counts(shop):
    shop.dwell("compile", "gcc", "--coverage", PROGRAMS / "loops.c", "-o", "program")
    shop.profile("./program", "1")
    whole, _ = stored_counts(shop)
    (record,) = shop.folder.glob("dwell.out/*/coverage.txt")
    text = record.read_bytes()
    record.write_bytes(text.replace(b"\n", b"\r\n"))
    shop.dwell("import")
    assert stored_counts(shop)[0] == whole and shop.notes() == ""
    record.write_bytes(text[:-9])
    shop.dwell("import")
    assert stored_counts(shop)[0].items() < whole.items() and "damaged" in shop.notes()
