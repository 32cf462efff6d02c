"""Perf events, charged to contexts, lines and regions. Only software events can be counted on."""

import csv
import io
import json
import os
import struct
from pathlib import Path

import pytest

from harness import DWELL, PROGRAMS, ROOT, marked_lines, own_times

PARANOID = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
COUNTS_CHUNK, COUNT_SIZE, READING_AT = 14, 80, 48


@pytest.fixture
def count(shop):
    """Runs faults.c with some counters."""

    def run(counters, *arguments, mode="compile", options=()):
        program = shop.build("faults.c", mode)
        return shop.dwell("run", *options, "--counters", counters, program, *arguments).stdout

    if shop.execute(shop.build("perf_allowed.c", "plain")).stdout != "yes\n":
        pytest.skip("this machine denies perf_event_open")
    return run


def data(shop, *arguments):
    return json.loads(shop.dwell(*arguments, "--format", "json").stdout)


@pytest.mark.parametrize("mode", ["compile", "both", "pg"])
def test_page_faults_go_to_the_function_that_made_them(shop, count, mode):
    count("page-faults", mode=mode)
    for name, own, total in [
        ("touches", 10000, 10000),
        ("pokes", 3000, 3000),
        ("loops", 0, 3000),
        ("memset", 3000, 3000),
        ("clears", 0, 3000),
        ("computes", 0, 0),
    ]:
        row = shop.flat(name)
        assert row["self_page_faults"] == pytest.approx(own, rel=0.02, abs=5)
        assert row["total_page_faults"] == pytest.approx(total, rel=0.02, abs=5)
    for query in [
        "SELECT total_page_faults FROM regions WHERE name = 'touching'",
        "SELECT total_page_faults FROM arcs WHERE callee = 'touches'",
        "SELECT self_page_faults FROM stacks WHERE path = 'main;touching;touches'",
    ]:
        assert shop.value(query) == pytest.approx(10000, rel=0.02)
    assert shop.value("SELECT sum(self_page_faults) FROM flat") <= shop.value(
        "SELECT minor_faults + major_faults FROM run"
    )


def test_each_thread_has_its_own(shop, count):
    count("faults", "threads")
    found = shop.rows("SELECT self_page_faults FROM stacks WHERE name = 'touches'")
    assert [own for (own,) in found] == pytest.approx([10000] * 3, rel=0.02)


@pytest.mark.alone
def test_an_event_that_is_read_and_sampled(shop, count):
    own = own_times(count("task-clock"))["computes"]
    found = shop.value("SELECT total_task_clock FROM regions WHERE name = 'computing'")
    assert 0.9 * own.cpu < found < 1.1 * own.cpu + own.wait
    assert shop.flat("computes")["self_task_clock"] > 0.8 * shop.flat("computes")["self_ns"]


def test_a_counter_as_the_metric(shop, count):
    count("task-clock,page-faults")
    metric = ["--metric", "page-faults"]
    first = data(shop, "report", "--flat", *metric)[0]
    assert first["name"] == "touches"
    assert first.items() <= dict(shop.flat("touches")).items()
    faults = f"{first['self_page_faults']:,}"
    for command in ["report"], ["tree"], ["tree", "-b"], ["annotate"], ["report", "--split=thread"]:
        assert faults in shop.dwell(*command, *metric).stdout
    line = data(shop, "report", "--lines", *metric)[0]
    assert [line["line"]] == marked_lines(PROGRAMS / "faults.c", "/* the faults */")
    assert line["self_page_faults"] == pytest.approx(10000, rel=0.02)
    text = shop.dwell("report", "--hide", "pokes", "-f", "loops", "--format", "csv").stdout
    (row,) = csv.DictReader(io.StringIO(text))
    assert int(row["self_page_faults"]) == pytest.approx(3000, rel=0.02)
    for other in [], metric:
        (row,) = data(shop, "report", "--flat", "--inlined", "-f", "sweeps*", *other)
        assert row["self_page_faults"] == pytest.approx(10000, rel=0.02)
    assert "it has task_clock, page_faults" in shop.refusal("report", "--metric", "cycles")


def test_sums_ratios_and_an_intensity_from_counters(shop, count):
    count(
        "flops=page-faults*3+minor-faults*5,memory=faults*64,instructions=faults*3,cycles=faults*2"
    )
    (region,) = data(shop, "regions", "--region", "touching")
    assert region["flops"] == pytest.approx(80000, rel=0.02)
    assert region["intensity"] == region["total_intensity"] == pytest.approx(0.125, rel=0.01)
    assert shop.flat("touches")["self_ipc"] == 1.5 and shop.flat("peeks")["self_ipc"] is None
    assert data(shop, "sql", "SELECT total_ipc FROM flat WHERE name = 'touches'") == [
        {"total_ipc": 1.5}
    ]


def give_readings(shop, change):
    """Changes the (count, enabled, running) of each pool and region, and imports again."""
    (path,) = shop.recordings()
    content, at = bytearray(path.read_bytes()), 1024
    while at < struct.unpack_from("Q", content, 16)[0]:
        kind, size = struct.unpack_from("II", content, at)
        for record in (
            range(at + 64, at + size - COUNT_SIZE + 1, COUNT_SIZE) if kind == COUNTS_CHUNK else ()
        ):
            edge, _, address, *reading = struct.unpack_from("6Q", content, record + 24)
            if edge and not address:
                struct.pack_into("3Q", content, record + READING_AT, *change(reading[0]))
        at += size if kind else 64
    path.write_bytes(content)
    shop.dwell("import")


def test_a_counter_that_took_turns_is_scaled_and_one_that_never_ran_is_no_zero(shop, count):
    count("page-faults")
    before = shop.flat("touches")["self_page_faults"]
    give_readings(shop, lambda events: (events, 4000, 1000))
    assert shop.flat("touches")["self_page_faults"] == 4 * before
    assert shop.value("SELECT max(total_page_faults) FROM regions") >= 4 * before
    assert shop.value("SELECT counted_part FROM counters") == 0.25 and "25%" in shop.notes()
    give_readings(shop, lambda events: (0, 4000, 0))
    assert "self_page_faults" not in shop.flat("touches").keys()
    assert "page_faults was never counted" in shop.notes()


def test_the_descriptors_of_the_program_are_left_alone(shop, count):
    assert count("task-clock", "closes") == "first 3\nread 4\n"
    assert "closed its descriptor" in shop.notes()


@pytest.mark.skipif(PARANOID != 2, reason="is of the setting that allows only user mode")
def test_without_privileges(shop, count):
    user = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.getuid() == 0)
    command = [*user, DWELL, "run", "--counters"]
    refused = shop.execute(*command, "cs", shop.build("faults.c"), status=1)
    assert "sysctl kernel.perf_event_paranoid=1" in refused.stderr
    shop.execute(*command, "page-faults", shop.build("faults.c"))
    assert shop.flat("touches")["self_page_faults"] == pytest.approx(10000, rel=0.02)
    assert shop.value("SELECT counts_kernel FROM counters") == 0


@pytest.mark.parametrize(
    "counters, reason",
    [
        ("page-fault", "no counter of this machine"),
        (",", "needs a list"),
        ("faults,page-faults", "named twice"),
        ("ipc", "comes by itself"),
        ("x=faults*0", "weight"),
        ("cs:u", "only in the kernel"),
        (",".join(f"n{i}=faults" for i in range(9)), "at most 8"),
    ],
)
def test_a_wrong_list_is_refused_before_the_run(shop, counters, reason):
    assert reason in shop.refusal("run", "--counters", counters, "touch", "ran")
    assert list(shop.folder.iterdir()) == []


def test_a_counter_that_cannot_be_had_is_refused_before_the_run(shop):
    command = [DWELL, "run", "--counters", "page-faults", "touch", "ran"]
    assert (
        "cannot count"
        in shop.execute(shop.build("deny.c", "plain"), "perf", *command, status=1).stderr
    )
    if not any(Path("/sys/bus/event_source/devices").glob("*cpu*")):
        assert "cannot count cpu_cycles" in shop.refusal("run", "-c", "cycles", "touch", "ran")
    assert list(shop.folder.iterdir()) == []


def test_the_protocol_of_rdpmc(shop):
    flags = ("-O2", "-I", ROOT / "runtime", "-I", ROOT / "include")
    assert shop.execute(shop.build("perf_page.c", "plain", flags=flags)).stdout.splitlines() == [
        "forbidden by-kernel",
        "plain 1234 50 50",
        "negative 900 50 50",
        "interrupted 1507 50 50",
        "shared-without-clock by-kernel",
        "shared 1507 1550 1520",
        "waiting 1500 1550 20",
    ]
