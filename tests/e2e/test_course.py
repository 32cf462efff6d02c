"""Runs the commands of the course and of the README, and checks what the lessons claim."""

import json
import os
import re
import shutil

import pytest

from harness import DWELL, PROGRAMS, ROOT, marked_lines

COURSE = ROOT / "docs" / "course"


def blocks(path):
    return re.findall(r"^```sh\n(.*?)^```", path.read_text(), re.M | re.S)


def follow(shop, block):
    path = f"{DWELL.parent}:{os.environ['PATH']}"
    return shop.execute("sh", "-ec", block, env={"PATH": path}).stdout


def hotspot(shop, _):
    whole = shop.value("SELECT sum(self_ns) FROM flat")
    assert shop.flat("row_times_column")["self_ns"] > 0.9 * whole
    assert shop.calls()["row_times_column"] == 262144
    for name in "main", "multiply":
        assert shop.flat(name)["total_ns"] > 0.9 * whole > 10 * shop.flat(name)["self_ns"]


def call_graph(shop, outputs):
    (guess,) = set(re.findall(r"([\d.]+) +[\d.]+ +500000/500062 +count_small", outputs[0]))
    (whole,) = re.findall(r"([\d.]+) +[\d.]+ +500062 +is_prime", outputs[0])
    assert float(guess) > 0.99 * float(whole) > 0
    times = shop.arcs("total_ns")
    assert shop.arcs()["find_large_prime", "is_prime"] == 62
    assert times["find_large_prime", "is_prime"] > times["count_small_primes", "is_prime"]


def methods(shop, _):
    query = """SELECT flat.calls, samples, timeline_calls, (SELECT sum(overhead_ns) FROM threads)
        FROM flat, run WHERE flat.name = 'next'"""
    names = ["sampled.db", "counted.db", "traced.db"]
    sampled, counted, traced = (shop.rows(query, database=name)[0] for name in names)
    assert sampled["calls"] is None and sampled["samples"] and counted["samples"]
    assert counted["calls"] > 1e7 > 100 * counted["timeline_calls"]
    assert traced["timeline_calls"] > traced["calls"]
    assert 3 * sampled[3] < counted[3]
    assert traced[3] / traced["calls"] > 3 * counted[3] / counted["calls"]
    sizes = [(shop.folder / name).stat().st_size for name in names]
    assert sizes[2] > 3 * max(sizes[:2])


def lines(shop, _):
    (body,) = marked_lines(shop.folder / "lu.f90", "y(i) = y(i) + a * x(i)")
    assert shop.value("SELECT line FROM lines ORDER BY self_ns DESC LIMIT 1") in (body - 1, body)
    count = shop.value("SELECT max(count) FROM lines WHERE line = ?", body)
    assert count > 200 * shop.calls()["saxpy"]
    rare, usual = shop.rows("SELECT count FROM branches WHERE line = ? ORDER BY 1", body - 2)
    assert usual["count"] > 20 * rare["count"]


def waiting(shop, outputs):
    assert shop.value("SELECT name FROM flat ORDER BY self_ns DESC LIMIT 1") == "price"
    assert shop.value("SELECT sum(wait_ns) > 3 * sum(cpu_ns) FROM threads")
    slept = shop.flat("print_receipt")["total_wait_ns"]
    assert slept > 0.19e9 and slept > shop.value("SELECT wall_ns FROM run") / 2
    assert shop.value("SELECT sum(wait_ns) FROM waits WHERE lock = 'ledger'") > slept
    assert shop.value("SELECT count(*) FROM threads WHERE creator_path = 'main;open_shop'") == 4
    assert "sleep 0.05" in outputs[0]


def roofline(shop, outputs):
    regions = {
        row["name"]: row for row in shop.rows("SELECT * FROM regions", database="dwell.db.old")
    }
    move, forces = regions["move"], regions["forces"]
    assert move["flops"] / move["bytes"] == pytest.approx(1 / 12)
    assert forces["flops"] / forces["bytes"] == pytest.approx(160, rel=0.01)
    assert move["total_ns"] < forces["total_ns"] / 100
    assert re.search("memory.*move", outputs[0]) and re.search("compute.*forces", outputs[0])
    in_library = "SELECT sum(self_ns) FROM flat WHERE module GLOB '*libm*'"
    assert shop.value(in_library, database="dwell.db.old") > forces["total_ns"] / 2
    assert re.search("^CPU time.*faster$", outputs[1], re.M)
    first = json.loads(shop.dwell("diff", "--format", "json").stdout)[0]
    assert first["verdict"] == "gone" and "pow" in first["name"]


def imbalance(shop, outputs):
    blocks, turns = (float(re.search(r"oad balance\D*([\d.]+)", text)[1]) for text in outputs)
    assert 45 < blocks < 68 and turns > 80
    shares = json.loads(
        shop.dwell("imbalance", "-i", "blocks.db", "--shares", "--format=json").stdout
    )
    assert max(shares, key=lambda share: share["compute_ns"]) == shares[3]


def sql(shop, outputs):
    large, small = map(int, re.findall(r"_primes? +\d+ +(\d+)", outputs[0]))
    assert large > 1000 * small
    longest = int(re.search(r"^ *\d+ +(\d+)$", outputs[0], re.M)[1])
    assert longest > shop.value("SELECT wall_ns FROM run") / 2
    assert re.search(r"^file,ns\r?\n.*primes\.c,", outputs[0], re.M)


CLAIMS = [hotspot, call_graph, methods, lines, waiting, roofline, imbalance, sql]


@pytest.mark.alone
@pytest.mark.parametrize("lesson", sorted(path.name for path in COURSE.glob("[0-9]*.md")))
def test_a_lesson(shop, lesson):
    shutil.copytree(ROOT / "examples", shop.folder, dirs_exist_ok=True)
    outputs = [follow(shop, block) for block in blocks(COURSE / lesson)]
    CLAIMS[int(lesson[0]) - 1](shop, outputs)


def test_the_readme(shop):
    """Other tests follow its quick start and its installation."""
    (use,) = (block for block in blocks(ROOT / "README.md") if "dwell run" in block)
    (shop.folder / "prog.c").write_text(f'#include "{PROGRAMS}/tour.c"\n')
    (shop.folder / "Makefile").write_text("prog: prog.c\n")
    shop.profile(shop.build("tour.c"))
    assert "traceEvents" in follow(shop, use) and (shop.folder / "dwell.html").exists()
