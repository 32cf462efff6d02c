"""The tree of threads and processes, and reports on parts of it."""

import csv
import io
import json
import re

import pytest


@pytest.mark.parametrize("launched", [True, False])
@pytest.mark.parametrize(
    "mode, flags", [("compile", ("-O2",)), ("compile", ("-O2", "-fuse-ld=lld")), ("cyg", ("-O2",))]
)
def test_who_started_whom_from_where(shop, mode, flags, launched):
    program = shop.build("family.cpp", mode, flags=flags)
    output = shop.profile(program) if launched else shop.execute(program).stdout
    assert output == f"c11 -7\nsystem {14 << 8}\npopen {15 << 8}\n"
    shop.dwell("import")

    threads = {row["name"]: row for row in shop.rows("SELECT * FROM threads WHERE process_id = 1")}
    creators = {
        "posix": ("family", "main;starts_posix"),
        "c11": ("posix", "posix_body;starts_c11"),
        "cxx": ("family", "main;starts_cxx"),
        "unhooked": ("family", "main;starts_unhooked"),
    }
    assert set(threads) == {"family", *creators}
    for name, (creator, path) in creators.items():
        assert threads[name]["creator_id"] == threads[creator]["id"]
        assert threads[name]["creator_path"].startswith(path)
        assert threads[creator]["start_ns"] < threads[name]["start_ns"] < threads[name]["end_ns"]
    assert threads["unhooked"]["cpu_ns"] > 10e6

    processes = shop.rows(
        """SELECT p.command, coalesce(p.exit_code, -p.signal), p.creator_path, parent.creator_path
           FROM processes p LEFT JOIN processes parent ON parent.id = p.parent_id"""
    )
    found = {(row[0].replace(str(program), "family"), *row[1:]) for row in map(tuple, processes)}
    assert len(processes) == len(found)
    assert found == {
        ("family", 0, None, None),
        ("family", -9, "main;forks", None),
        ("family", None, "main;forks", None),
        ("family", 0, "main;daemonises", None),
        ("family", 16, "main;daemonises", "main;daemonises"),
        ("family", None, "main;runs_others", None),
        ("sh -c 'exit $4' a b", 17, "main;runs_others", "main;runs_others"),
        ("true", 0, "main;runs_others", None),
        ("family 11", 11, "main;forks;execs", "main;forks"),
        ("family 12", 12, "main;spawns", None),
        ("false", 1, "main;spawns", None),
        ("sh -c 'family 13; exit 14'", 14, "main;uses_shells", None),
        ("family 13", 13, None, "main;uses_shells"),
        ("family 15", 15, "main;uses_shells", None),
    }


def test_tasks_prints_the_tree(shop):
    shop.profile(shop.build("family.cpp"))
    text = shop.dwell("tasks").stdout
    indents = {
        name: len(re.search(rf"^(.*)thread \d+: {name}\b", text, re.M)[1])
        for name in ("family", "posix", "c11")
    }
    assert indents["posix"] == indents["family"] + 2 == indents["c11"] - 2
    assert re.search(r"signal 9 +process \d+: .*  from main;forks$", text, re.M)
    rows = json.loads(shop.dwell("tasks", "--format", "json").stdout)
    assert len(rows) == shop.value(
        "SELECT (SELECT count(*) FROM threads) + count(*) FROM processes"
    )
    chosen = json.loads(shop.dwell("tasks", "--format", "json", "--thread", "c1*").stdout)
    assert [row["kind"] for row in chosen] == ["process", "thread"]


def test_programs_that_make_starts_hang_under_it_on_one_clock(shop):
    program = shop.build("story.c")
    (shop.folder / "Makefile").write_text(f"all:\n\t{program}\n\tsh -c '{program}; true'\n")
    shop.profile("make")
    assert [tuple(row) for row in shop.rows("SELECT parent_id, exit_code FROM processes")] == [
        (None, 0),
        (1, 0),
        (1, 0),
    ]
    first, second = shop.rows("SELECT * FROM timeline WHERE name = 'main' ORDER BY start_ns")
    assert (
        first["end_ns"]
        < second["start_ns"]
        < second["end_ns"]
        < shop.value("SELECT wall_ns FROM run")
    )


def test_a_thread_that_a_library_starts_before_main(shop):
    (shop.folder / "pool.c").write_text(
        """#include <pthread.h>
        #include <unistd.h>
        static void *idle(void *x) { pause(); return x; }
        __attribute__((constructor)) static void start(void)
        { pthread_t t; pthread_create(&t, 0, idle, 0); }"""
    )
    shop.execute("gcc", "-shared", "-fPIC", "pool.c", "-o", "libpool.so")
    flags = ("-O2", "-Wl,--no-as-needed", str(shop.folder / "libpool.so"))
    shop.profile(shop.build("story.c", flags=flags))
    main, idle = shop.rows("SELECT * FROM threads")
    assert idle["creator_id"] == main["id"]
    assert idle["wait_ns"] == pytest.approx(idle["end_ns"] - idle["start_ns"], rel=0.1)
    assert (
        shop.value("SELECT kind FROM waits WHERE thread_id = 2 ORDER BY wait_ns DESC LIMIT 1")
        == "sleep"
    )


def table(shop, *command):
    return list(csv.DictReader(io.StringIO(shop.dwell(*command, "--format", "csv").stdout)))


@pytest.mark.parametrize("command", [["report"], ["tree"], ["report", "--latency"]])
def test_selecting_and_splitting(shop, command):
    def ticks(*options, key="name"):
        rows = table(shop, *command, "-f", "ticks", *options)
        return {row[key]: int(row["calls"]) for row in rows if row["name"] == "ticks"}

    shop.profile(shop.build("tasks.c"), "threads")
    assert ticks("--thread", "2", "--thread", "3") == {"ticks": 2}
    assert ticks("--split", "thread", key="thread_id") == {str(id): 1 for id in range(1, 10)}
    assert shop.dwell(*command, "--split", "thread").stdout.count("==== thread ") == 9
    assert "'dwell tasks' lists" in shop.refusal(*command, "--thread", "10")
    shop.profile(shop.build("tasks.c"), "fork")
    assert ticks("--split", "process", key="process_id") == {"1": 2, "2": 1}
    assert ticks("--process", "2") == {"ticks": 1}
    assert ticks("--process", "tas?s") == {"ticks": 3}


def test_reports_show_cpu_time_waiting_or_both(shop):
    def first(*options):
        lines = shop.dwell("report", "--flat", "--thread", "1", *options).stdout.splitlines()
        heading = next(i for i, line in enumerate(lines) if "cum%" in line)
        return "waiting" in lines[heading], lines[heading + 1].split()[-1]

    shop.profile(shop.build("spends.c", flags=("-O2",)))
    assert first("--time", "cpu")[0] is False
    assert first("--time", "wait") == (False, "mostly_quick")
    assert first("--time", "both", "--sort", "total") == (True, "main")
    assert first()[0] is True
    rows = table(shop, "report", "--waits", "--hide", "mostly_quick")
    assert (rows[0]["name"], rows[0]["kind"], rows[0]["count"]) == ("repeats", "sleep", "4")
