"""Repetitions, and comparisons of runs."""

import json
import shutil
import socket

import pytest


def record(shop, database, *arguments, repeat=1, **build):
    program = shop.build("planted.c", **build)
    shop.dwell("run", "-o", database, "--repeat", str(repeat), program, *arguments)


def changes(shop, *arguments):
    return json.loads(shop.dwell("diff", "--format", "json", *arguments).stdout)


def alarms(shop, *arguments):
    return [row["name"] for row in changes(shop, *arguments) if row["verdict"] != "noise"]


@pytest.mark.alone
def test_a_planted_slowdown_comes_first_and_fails_the_gate(shop):
    record(shop, "dwell.db", "0")
    assert "only one run" in shop.refusal("diff")
    record(shop, "dwell.db", "20")
    first = changes(shop)[0]
    assert first["name"] == "grows" and first["old_calls"] == first["new_calls"] == 1
    assert first["new_total_ns"] / first["old_total_ns"] == pytest.approx(1.2, abs=0.03)
    assert changes(shop, "--paths")[0]["path"] == "main;first;grows"
    assert (
        "grows has grown by more than 10%"
        in shop.dwell("diff", "--fail-over", "10%", status=3).stderr
    )
    shop.dwell("diff", "--fail-over", "30")
    shop.dwell("diff", "--fail-over", "10", "--function", "stays")
    shop.dwell("diff", "--fail-over", "10", "dwell.db", "dwell.db.old")


@pytest.mark.alone
def test_repetitions_show_a_smaller_change(shop):
    for name, percent in ("old", "0"), ("new", "12"):
        record(shop, f"{name}.db", percent, repeat=5)
        record(shop, f"{name}-once.db", percent)
    assert alarms(shop, "old-once.db", "new-once.db") == []
    assert alarms(shop, "old.db", "new.db") == ["grows"]
    assert alarms(shop, "old.db", "old-once.db") == []
    assert changes(shop, "old.db", "new-once.db", "-f", "grows")[0]["old_calls"] == 1


def test_other_compilers_and_inlining(shop):
    record(shop, "gcc.db", "0", name="one")
    record(shop, "clang.db", "0", compiler="clang", flags=("-O1", "-DINLINES"), name="other")
    rows = {row["name"]: row for row in changes(shop, "gcc.db", "clang.db")}
    assert "movable" not in rows and rows["first"]["verdict"] == "noise"
    assert rows["first"]["old_self_ns"] > 20e6
    text = shop.dwell("diff", "gcc.db", "clang.db").stdout
    assert text.count(socket.gethostname() + ", ") == 1
    for database, compiler, level in ("gcc.db", "GNU C", "-O2"), (
        "clang.db",
        "clang version",
        "-O1",
    ):
        (build,) = shop.rows("SELECT * FROM builds", database=database)
        assert compiler in build["compiler"] and level in build["flags"].split()
        assert f"{build['compiler']} {build['flags']}" in text
    model = shop.value("SELECT processor FROM run", database="gcc.db")
    assert f"model name\t: {model}\n" in open("/proc/cpuinfo").read()


def test_the_last_two_runs_need_no_dwell_run(shop):
    program = shop.build("regions.c")
    for how in "nested", "helpers", "jumps":
        shop.execute(program, how)
    (row,) = changes(shop, "-f", "leaf")
    assert (row["old_calls"], row["new_calls"]) == (5000, 2000)
    shutil.copy(shop.folder / "dwell.db", shop.folder / "kept.db")
    assert changes(shop, "kept.db", "-f", "leaf")[0]["old_calls"] == 2000


@pytest.mark.alone
def test_scaling(shop):
    for threads in "124":
        record(shop, f"{threads}.db", "0", threads)
    rows = changes(shop, "4.db", "1.db", "2.db")
    whole = [row for row in rows if row["name"] is None]
    assert [row["workers"] for row in whole] == [1, 2, 4]
    for row in whole:
        wall_ns = shop.value("SELECT wall_ns FROM run", database=f"{row['workers']}.db")
        assert row["speedup"] == pytest.approx(whole[0]["elapsed_ns"] / wall_ns)
        assert row["efficiency_percent"] == pytest.approx(100 * row["speedup"] / row["workers"])
    assert [(row["name"], row["workers"]) for row in rows if row["stopped"]] == [
        ("stays", 2),
        ("stays", 4),
    ]
    divides = [row["speedup"] for row in rows if row["name"] == "divides"]
    assert divides == pytest.approx([1, 2, 4], rel=0.15)
    assert "stays\n" in shop.dwell("diff", "1.db", "2.db").stdout.split("stop scaling")[1]
    assert "name two runs" in shop.refusal("diff", "2.db", "2.db", "2.db")


def test_repetitions_are_one_database(shop):
    program = shop.build("barriers.c")
    shop.dwell("run", program, "processes", "2")
    once, syncs = shop.calls(), shop.value("SELECT max(syncs) FROM imbalance")
    for _ in range(6):
        shop.dwell("run", "--repeat", "3", program, "processes", "2")
    assert shop.calls() == {name: 3 * calls for name, calls in once.items()}
    assert shop.value("SELECT max(syncs) FROM imbalance") == 3 * syncs and shop.notes() == ""
    assert len(json.loads(shop.dwell("imbalance", "--shares", "--format", "json").stdout)) == 3
    assert shop.value("SELECT count(DISTINCT repetition) FROM processes") == 3
    assert shop.dwell("report", "--split", "repetition").stdout.count("==== repetition") == 3
    assert len(list((shop.folder / "dwell.out").iterdir())) == 5


def test_repetitions_reread_their_input_and_stop_at_a_failure(shop):
    (shop.folder / "input").write_text("line\n")
    script = f"{shop.build('arcs.c')} >/dev/null; cat >>seen; [ $(wc -l <seen) -lt 3 ]"
    with open(shop.folder / "input") as source:
        result = shop.dwell("run", "--repeat", "5", "sh", "-c", script, stdin=source, status=1)
    assert "stopping after 3 of the 5" in result.stderr
    assert [cut for (cut,) in shop.rows("SELECT cut_short FROM repetitions")] == [0, 0, 1]
    assert [
        tuple(row)
        for row in shop.rows("SELECT repetition, exit_code FROM processes WHERE parent_id IS NULL")
    ] == [(1, 0), (2, 0), (3, 1)]


def test_a_run_that_fails_is_no_gain(shop):
    record(shop, "old.db", "0")
    script = f"[ -e tried ] && exec {shop.build('planted.c')} 100; "
    script += f"{shop.build('arcs.c')}; touch tried; exit 7"
    shop.dwell("run", "--repeat", "3", "sh", "-c", script, status=7)
    assert (
        "Repetition 1 did not" in shop.dwell("diff", "--fail-over", "10", "old.db", status=3).stdout
    )
    (shop.folder / "tried").unlink()
    shop.dwell("run", "sh", "-c", script, status=7)
    assert "status 7" in shop.refusal("diff", "--fail-over", "10", "old.db")


@pytest.mark.parametrize(
    "arguments",
    [
        ["diff", "--fail-over", "much"],
        ["diff", "--fail-over", "5", "a", "b", "c"],
        ["diff", "--flat", "--paths", "--format", "csv"],
        ["run", "--repeat", "0", "true"],
    ],
)
def test_wrong_options(shop, arguments):
    assert "--help" in shop.refusal(*arguments, status=2)
