"""The timeline, latency, traces, pauses and the live view."""

import json
import os
import pty
import re
import select
import subprocess
import termios

import pyte
import pytest

from harness import DWELL, PREFIX, PROGRAMS, WITH_EXITS, own_arcs, printed

INCLUDE = ("-O2", f"-I{PREFIX}/include")


def data(shop, *command):
    return json.loads(shop.dwell(*command, "--format", "json").stdout)


def assert_nested(events):
    """Each event lies inside the last one that is one level up."""
    path = []
    for event in events:
        assert event["depth"] <= len(path)
        del path[event["depth"] :]
        assert (
            not path
            or path[-1]["start_ns"] <= event["start_ns"] <= event["end_ns"] <= path[-1]["end_ns"]
        )
        path.append(event)


CHAPTER = [
    ("chapter", 1),
    ("quiet", 2),
    *[("descends", d) for d in (2, 3, 4, 5)],
    ("sleep", 6),
    ("quiet", 2),
]


@pytest.mark.parametrize("mode", WITH_EXITS)
def test_a_short_program_keeps_every_timed_call(shop, mode):
    shop.profile(shop.build("story.c", mode, flags=INCLUDE))
    events = [
        event
        for event in data(shop, "tree", "--time-order")
        if event["name"] not in ("tiny", "cpu")
    ]
    assert [(event["name"], event["depth"]) for event in events] == [
        ("main", 0),
        ("often", 1),
        *CHAPTER * 2,
    ]
    assert_nested(events)
    assert shop.value(
        "SELECT count(*) FROM timeline WHERE kind = 'call' AND NOT estimated"
    ) == shop.value("SELECT sum(timed_calls) FROM flat")
    lengths = [event["end_ns"] - event["start_ns"] for event in events if event["name"] == "quiet"]
    assert all(length >= us * 999 for length, us in zip(lengths, [1000, 3000] * 2))
    assert min(lengths) < 1.5e6

    window = ("--from", f"{events[3]['start_ns'] + 10}ns", "--to", f"{events[3]['end_ns'] - 10}ns")
    assert [e["name"] for e in data(shop, "tree", *window) if e["kind"] == "call"] == [
        "main",
        "chapter",
        "quiet",
    ]
    assert {e["name"] for e in data(shop, "tree", "-t", "-f", "descends")} - {"cpu"} == {
        "descends",
        "sleep",
    }
    text = shop.dwell("tree", "--time-order").stdout
    assert "(descends waits: sleep)" in text and "only counted" in text


def test_a_long_program_drops_its_shortest_calls(shop):
    shop.profile(shop.build("story.c", flags=INCLUDE), "long", env={"DWELL_TIMELINE_CALLS": "1000"})
    lengths = [n for (n,) in shop.rows("SELECT end_ns - start_ns FROM timeline")]
    # Calls of one length go together.
    assert 500 < len(lengths) <= 1000
    assert sum(length >= 400_000 for length in lengths) >= 400
    assert min(lengths) >= shop.value("SELECT timeline_shortest_ns FROM run") > 15_000
    assert "shorter than" in shop.dwell("tree", "--time-order").stdout
    assert shop.recordings()[0].stat().st_size < 500_000
    row = shop.flat("quiet")
    assert row["calls"] == row["timed_calls"] == 20000
    assert row["total_ns"] + row["total_wait_ns"] > 0.95 * (400 * 400_000 + 19600 * 13_000)


def test_latency_and_the_slowest_calls(shop):
    shop.profile(shop.build("story.c", flags=INCLUDE), "long")
    lengths = sorted(
        n for (n,) in shop.rows("SELECT end_ns - start_ns FROM timeline WHERE name = 'quiet'")
    )
    assert len(lengths) == 20000 and lengths[0] >= 10_000 and lengths[19800] >= 400_000
    (row,) = data(shop, "report", "--latency", "-f", "quiet")
    for column, rank in (("min_ns", 0), ("median_ns", 9999), ("p99_ns", 19799), ("max_ns", -1)):
        assert row[column] == shop.flat("quiet")[column] == pytest.approx(lengths[rank], rel=0.125)
    slowest = data(shop, "report", "--slowest", "3", "-f", "quiet")
    assert [call["end_ns"] - call["start_ns"] for call in slowest] == lengths[:-4:-1]
    assert {call["path"] for call in slowest} == {"main;quiet"}


@pytest.mark.parametrize(
    "mode, compiler", [("compile", "gcc"), ("compile", "clang"), ("both", "gcc")]
)
def test_a_trace_keeps_every_call(shop, mode, compiler):
    output = shop.dwell("run", "--trace", shop.build("arcs.c", mode, compiler)).stdout
    assert shop.arcs() == own_arcs(output)
    traced = dict(
        shop.rows("SELECT name, count(*) FROM timeline WHERE kind = 'call' GROUP BY name")
    )
    assert traced == shop.calls()
    assert shop.value("SELECT max(depth) FROM timeline WHERE name = 'descend'") == 20001
    assert_nested(e for e in data(shop, "tree", "--time-order") if e["kind"] == "call")
    assert "only counted" not in shop.dwell("tree", "--time-order", "--top", "5").stdout


@pytest.mark.parametrize(
    "source, flags, pattern, traced, untraced",
    [
        ("story.c", INCLUDE, "nothing,oft?n", ["often", "tiny"], []),
        ("names.cpp", ("-O2",), "shapes::orders", ["shapes::before(int const&, int const&)"], []),
        ("solver.f90", ("-O0",), "shift,vectors::*", ["shift", "vectors::scale"], ["step"]),
    ],
)
def test_a_trace_of_chosen_functions(shop, source, flags, pattern, traced, untraced):
    shop.execute(shop.build(source, flags=flags), env={"DWELL_TRACE": pattern})
    shop.dwell("import")
    kept = dict(shop.rows("SELECT name, count(*) FROM timeline GROUP BY name"))
    assert all(kept[name] == shop.calls()[name] for name in traced)
    assert all(kept[name] < shop.calls()[name] for name in untraced)


def test_a_trace_that_matches_nothing_says_so(shop):
    program = shop.build("story.c", flags=INCLUDE)
    assert "Nothing was traced" in shop.dwell("run", "--trace-function", "absent", program).stderr


@pytest.mark.parametrize("mode", [*WITH_EXITS, "pg"])
def test_a_pause_leaves_calls_and_time_out_in_every_thread(shop, mode):
    output = shop.profile(shop.build("story.c", mode, flags=INCLUDE), "pause")
    assert shop.calls() == {"main": 1, "phases": 2, "counted_phase": 4, "often": 4, "tiny": 400000}
    counted = [
        (int(cpu), int(wait)) for name, cpu, wait in printed(output, "time") if name == "counted"
    ]
    recorded = shop.value("SELECT sum(cpu_ns + overhead_ns) FROM threads")
    assert recorded == pytest.approx(sum(cpu for cpu, _ in counted), rel=0.1)
    assert shop.value("SELECT count(*) FROM flat WHERE name = 'lasts'") == 0
    assert "paused" in shop.dwell("report").stdout


def test_the_header_can_be_compiled_away(shop):
    shop.execute("gcc", "-Werror", "-Wall", "-DDWELL_DISABLE", *INCLUDE, PROGRAMS / "story.c")
    assert "dwell" not in shop.execute("nm", "a.out").stdout
    shop.dwell("compile", "gcc", "-c", PROGRAMS / "story.c")


def read_until(terminal, screen, pattern):
    stream = pyte.ByteStream(screen)
    for _ in range(300):
        if re.search(pattern, "\n".join(screen.display), re.S):
            return
        if select.select([terminal], [], [], 0.1)[0]:
            stream.feed(os.read(terminal, 65536))
    pytest.fail("\n".join(screen.display))


def test_top_follows_a_running_program(shop):
    program = shop.build("story.c", flags=INCLUDE)
    terminal, far_end = pty.openpty()
    screen = pyte.Screen(120, 24)
    termios.tcsetwinsize(terminal, (24, 120))
    with subprocess.Popen([program, "forever"], cwd=shop.folder, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            assert "no terminal" in shop.refusal("top")
            top = subprocess.Popen(
                [DWELL, "top", "--delay", "0.2"],
                cwd=shop.folder,
                env={
                    **os.environ,
                    "TERM": "linux",
                    "LC_ALL": "C.UTF-8",
                    "ASAN_OPTIONS": "detect_leaks=0",
                },
                stdin=far_end,
                stdout=far_end,
            )
            read_until(terminal, screen, r"running: since the last update, by self.*lasts")
            os.write(terminal, b"c")
            read_until(terminal, screen, r"by calls.*name *\n[^\n]* tiny")
        finally:
            process.kill()
    read_until(terminal, screen, "finished: the whole run")
    os.write(terminal, b"q")
    assert top.wait(timeout=20) == 0
    os.close(terminal)
    os.close(far_end)
