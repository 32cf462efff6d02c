"""Time by line and by instruction, and the source text beside it."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest

from harness import DWELL, PROGRAMS, ROOT, marked_lines, own_times

HOT = b"""int main(void)
{
\tvolatile unsigned long sum = 0; /* caf\xc3\xa9 */
\tfor (long i = 0; i < 30000000; i++) sum = sum / 7 + i;
\treturn 0;
}
"""


def table(shop, *arguments):
    return json.loads(shop.dwell(*arguments, "--format", "json").stdout)


def build_here(shop, text=HOT, compiler="gcc"):
    (shop.folder / "hot.c").write_bytes(text)
    shop.dwell("compile", compiler, "-O1", "hot.c", "-o", "hot")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_inner_line_of_saxpy_is_on_top(shop, level):
    source = ROOT / "examples" / "lu.f90"
    residual = shop.profile(shop.build(source, flags=(level,))).split()[-1]
    assert float(residual) < 1e-4
    top = table(shop, "report", "--lines")[0]
    assert [top["line"]] == marked_lines(source, "y(i) + a * x(i)")
    assert (top["inlined"] or top["name"], top["file"]) == ("saxpy", str(source))
    assert re.search(r"lu.f90:\d+ +saxpy.* y\(i\) = ", shop.dwell("report", "-l", "-n", "1").stdout)
    assert "y(i) + a * x(i)" in shop.dwell("annotate", "--asm", "saxpy").stdout


@pytest.mark.parametrize("compiler, level", [("gcc", "-O2"), ("clang", "-O0")])
def test_two_loops_get_their_shares(shop, compiler, level):
    own = own_times(shop.profile(shop.build("loops.c", "compile", compiler, (level,)), "5000"))
    times = dict(shop.rows("SELECT line, self_ns FROM lines WHERE name = 'both'"))
    for name, nominal in ("short", 0.25), ("long", 0.75):
        lines = marked_lines(PROGRAMS / "loops.c", f"{name} loop")
        share = sum(times.get(line, 0) for line in lines) / sum(times.values())
        assert share == pytest.approx(
            own[name].cpu / (own["short"].cpu + own["long"].cpu), abs=0.05
        )
        assert share == pytest.approx(nominal, abs=0.05)


@pytest.mark.parametrize(
    "compiler, mode, flags",
    [
        ("gcc", "compile", ("-O2",)),
        ("gcc", "compile", ("-O2", "-flto", "-gdwarf-4")),
        ("gcc", "pg", ("-O2",)),
        ("clang", "compile", ("-O2",)),
    ],
)
def test_inlined_functions(shop, compiler, mode, flags):
    shop.profile(shop.build("inlines.cpp", mode, compiler, flags))
    by_line = "SELECT function_id, sum(self_ns) FROM lines GROUP BY 1 HAVING sum(self_ns) > 0"
    by_function = "SELECT function_id, self_ns FROM flat WHERE self_ns > 0"
    assert dict(shop.rows(by_line)) == dict(shop.rows(by_function))
    line = {
        mark: marked_lines(PROGRAMS / "inlines.cpp", mark)[0]
        for mark in ("the work", "the inner call", "the outer call")
    }
    top = table(shop, "report", "--lines")[0]
    assert (top["name"], top["line"]) == ("bake(long)", line["the work"]) and "stir" in top[
        "inlined"
    ]

    host = shop.flat("bake(long)")
    rows = table(shop, "tree", "--inlined", "-f", "bake", "--min", "20")
    assert [re.sub(r"mixing::|[<(].*[>)]", "", row["name"]) for row in rows] == [
        *("bake", "knead [inlined]", "stir [inlined]")
    ]
    assert rows[0]["total_ns"] == host["total_ns"] and rows[2]["self_ns"] > 0.7 * host["self_ns"]
    assert rows[2]["calls"] is None
    hidden = table(shop, "report", "-p", "--inlined", "--hide", "*stir")
    assert "knead" in hidden[0]["name"] and hidden[0]["self_ns"] > 0.7 * host["self_ns"]

    listed = {row["line"]: row for row in table(shop, "annotate", "inlines.cpp")}
    assert listed[line["the work"]]["self_ns"] == top["self_ns"]
    assert listed[line["the inner call"]]["inlined_ns"] == top["self_ns"]
    assert listed[line["the outer call"]]["inlined_ns"] >= top["self_ns"]
    assert 2 in [row["calls"] for row in listed.values()]


def test_lines_of_one_thread(shop):
    shop.profile(shop.build("inlines.cpp"))
    rows = table(shop, "report", "--lines", "--split", "thread", "-f", "bake")
    for thread, ns in shop.rows("SELECT thread_id, self_ns FROM stacks WHERE name = 'bake(long)'"):
        assert sum(row["self_ns"] for row in rows if row["thread_id"] == thread) == ns
    assert shop.dwell("annotate", "bake", "--thread", "2").stdout.count("1 call\n") == 1
    assert "2 calls\n" in shop.dwell("annotate", "bake").stdout


def test_annotate_ranks_and_folds(shop):
    filler = "".join(f"    if (argc > 9) sum += {i};\n" for i in range(100))
    text = f"""volatile unsigned long sum;
__attribute__((noinline)) void warm(void)
{{
    for (long i = 0; i < 20000000; i++) sum = sum / 7 + i;
}}
int main(int argc, char **argv)
{{
{filler}    for (long i = 0; i < 60000000; i++) sum = sum / 7 + i;
{filler}    warm();
    return !argv;
}}
"""
    build_here(shop, text.encode())
    shop.profile("./hot")
    listing = shop.dwell("annotate").stdout
    assert listing.index("\nmain  ") < listing.index("\nwarm  ") and "1 call\n" in listing
    assert re.search(r"[\d.]+ ms +108 +for \(long", listing) and "… 97 lines" in listing
    assert "sum += 50" not in listing
    whole = shop.dwell("annotate", "--all", "main").stdout
    assert whole.count("sum += 50") == 2 and "\nwarm  " not in whole
    assert "no function or source file 'cold'" in shop.refusal("annotate", "cold")


def test_instructions_are_those_of_the_binary(shop):
    program = shop.folder / "inlines"
    shutil.copy(shop.build("inlines.cpp"), program)
    shop.profile(program)
    dump = shop.execute("objdump", "-d", "--no-show-raw-insn", program).stdout
    expected = {int(at, 16): word for at, word in re.findall(r"^ +(\w+):\t(\w+)", dump, re.M)}
    program.unlink()
    rows = table(shop, "annotate", "--asm", "bake")
    own = [row for row in rows if row["instruction"]]
    assert len(own) > 10 and len(own) < len(rows)
    assert all(row["instruction"].split()[0] == expected[row["address"]] for row in own)
    assert sum(row["self_ns"] for row in rows) == shop.flat("bake(long)")["self_ns"]
    listing = shop.dwell("annotate", "--asm", "main", "bake").stdout
    assert re.search(r"call +\w+ <bake\(long\)>", listing) and "(dwell's hook)" in listing
    assert re.search(r"inlines.cpp:\d+ +return value / 1000003", listing)


SAVED = {
    "crlf": HOT.replace(b"\n", b"\r\n"),
    "cr": HOT.replace(b"\n", b"\r"),
    "latin-1": HOT.replace(b"\xc3\xa9", b"\xe9"),
    "byte-order-mark": b"\xef\xbb\xbf" + HOT,
    "no-last-newline": HOT[:-1],
    "controls": HOT.replace(b"caf", b"\x1b[2J\x0c\xe2\x80\xa8caf"),
}


@pytest.mark.parametrize("way", SAVED)
def test_sources_keep_their_line_numbers(shop, way):
    build_here(shop, SAVED[way])
    shop.profile("./hot")
    rows = table(shop, "annotate", "hot.c")
    assert [row["line"] for row in rows] == [1, 2, 3, 4, 5, 6]
    assert [rows[i]["text"] for i in (0, 4, 5)] == ["int main(void)", " " * 8 + "return 0;", "}"]
    assert ("caf\\xe9" if way == "latin-1" else "café") in rows[2]["text"]
    assert max(rows, key=lambda row: row["self_ns"])["line"] == 4
    assert not re.search("[\x1b\x0c\r\t]", shop.dwell("annotate").stdout)
    assert shop.value("SELECT text FROM sources WHERE file LIKE '%/hot.c'") == SAVED[way]


def edit(shop):
    time.sleep(0.02)
    (shop.folder / "hot.c").write_bytes(b"/* edited */\n" + HOT)


def test_the_source_is_as_it_was_at_the_run(shop):
    build_here(shop)
    shop.profile("./hot")
    before = shop.dwell("annotate").stdout
    assert "4          for (long" in before and "Note" not in before
    edit(shop)
    assert shop.dwell("annotate").stdout == before
    shop.dwell("import")
    assert shop.dwell("annotate").stdout == before
    shop.profile("./hot")
    assert "changed after the program was built" in shop.dwell("annotate").stdout


def test_a_source_that_is_edited_during_the_run(shop):
    build_here(shop, b'#include <stdio.h>\nint main(void) { puts(""); fflush(0); getchar(); }\n')
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([DWELL, "run", "-q", "./hot"], cwd=shop.folder, **pipes) as run:
        run.stdout.readline()
        edit(shop)
    assert "getchar" in shop.dwell("annotate", "main").stdout


@pytest.mark.parametrize("fate", ["deleted", "edited", "fifo"])
def test_a_source_that_is_gone(shop, fate):
    build_here(shop)
    shop.execute("./hot")
    (shop.folder / "kept").mkdir()
    (shop.folder / "hot.c").rename(shop.folder / "kept" / "hot.c")
    if fate == "edited":
        edit(shop)
    elif fate == "fifo":
        os.mkfifo(shop.folder / "hot.c")
    for command in ["annotate"], ["report", "--lines"]:
        text = shop.dwell(*command).stdout
        assert "dwell import --search FOLDER" in text and "sum" not in text and "edited" not in text
        assert re.search(r"ms .*\b4\b", text)
    for option in ["--search", "kept"], ["--map", f"{shop.folder}/hot.c=kept/hot.c"]:
        (shop.folder / "dwell.db").unlink()
        shop.dwell("import", *option)
        assert "4          for (long" in shop.dwell("annotate").stdout


def test_code_without_debug_information(shop):
    shop.profile(shop.build("loops.c", flags=("-O2", "-g0")), "100")
    assert table(shop, "report", "--lines")[0]["line"] is None
    assert "has no line: that takes code with hooks and with -g" in shop.dwell("annotate").stdout
    assert "mul" in shop.dwell("annotate", "--asm", "both").stdout
