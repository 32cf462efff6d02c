"""Time off the CPU goes to the context that waited, as an ordinary user with and without perf."""

import json

import pytest

from harness import printed

pytestmark = pytest.mark.parametrize("perf", ["allowed", "denied"])


def own_sums(output):
    sums = {}
    for name, cpu, wait in printed(output, "time"):
        earlier = sums.get(name, (0, 0))
        sums[name] = (earlier[0] + int(cpu), earlier[1] + int(wait))
    return sums


def waits_of(shop, name):
    query = "SELECT kind, sum(wait_ns) FROM waits WHERE name = ? GROUP BY kind"
    return dict(shop.rows(query, name))


def test_counts_of_threads_and_of_a_forked_child(shop, perf):
    shop.profile_as_user(perf, shop.build("tasks.c"), "threads")
    assert shop.value("SELECT sum(calls) FROM stacks WHERE path = 'worker;ticks;tick'") == 8_000_000
    shop.profile_as_user(perf, shop.build("tasks.c"), "fork")
    per_process = """SELECT sum(calls) FROM stacks JOIN threads t ON t.id = thread_id
                     WHERE stacks.name = 'tick' GROUP BY process_id"""
    assert [calls for (calls,) in shop.rows(per_process)] == [4020, 300]


KINDS = {
    "sleeps": "sleep",
    "locks": "lock",
    "reads": "io",
    "joins": "join",
    "awaits_condition": "condition",
    "awaits_child": "child",
}


@pytest.mark.parametrize(
    "mode, compiler, flags",
    [
        ("compile", "gcc", "-O2"),
        ("compile", "gcc", "-O2 -fuse-ld=gold"),
        ("compile", "gcc", "-O2 -fuse-ld=lld -no-pie"),
        ("compile", "clang", "-O2"),
        ("both", "gcc", "-O0"),
        ("pg", "gcc", "-O2"),
    ],
)
def test_each_wait_is_in_its_column_with_its_cause(shop, perf, mode, compiler, flags):
    program = shop.build("waits.c", mode, compiler, tuple(flags.split()))
    own = own_sums(shop.profile_as_user(perf, program, "kinds"))
    assert shop.flat("computes")["total_ns"] == pytest.approx(own["computes"][0], rel=0.05)
    assert shop.flat("computes")["total_wait_ns"] < own["computes"][1] + 0.01 * own["computes"][0]
    for name, kind in {**KINDS, **({} if mode == "pg" else {"waits_unwatched": "other"})}.items():
        row, wait = shop.flat(name), own[name][1]
        assert row["self_wait_ns"] == pytest.approx(wait, rel=0.05)
        assert waits_of(shop, name)[kind] == pytest.approx(wait, rel=0.05)
        assert row["total_ns"] < 0.05 * wait
    assert shop.value("SELECT sum(wait_ns) FROM waits") == shop.value(
        "SELECT sum(wait_ns) FROM threads"
    )
    worst = json.loads(shop.dwell("report", "--locks", "--format", "json").stdout)[0]
    assert (worst["lock"], worst["path"].split(";")[-1], worst["count"]) == (
        "table_lock",
        "locks",
        1,
    )


@pytest.mark.parametrize("mode", ["compile", "both"])
@pytest.mark.parametrize("how", ["compute", "framed", "sleep", "lock", "getc"])
def test_five_long_calls_among_ten_million(shop, perf, how, mode):
    output = shop.profile_as_user(perf, shop.build("waits.c", mode), "rare", how)
    cpu, wait = own_sums(output)["rare"]
    name = "rarely_computes" if how == "compute" else "rarely_waits"
    row = shop.flat(name)
    assert row["calls"] == 10_000_000
    if how in ("compute", "framed"):
        assert row["total_ns"] > 0.9 * cpu
    else:
        kind = {"getc": "io"}.get(how, how)
        assert 0.9 * wait < row["self_wait_ns"] and waits_of(shop, name)[kind] < 1.05 * wait
    shortest = min(int(cpu) + int(wait) for _, cpu, wait in printed(output, "time"))
    long_calls = "SELECT count(*) FROM timeline WHERE name = ? AND end_ns - start_ns > ?"
    assert shop.value(long_calls, name, 0.7 * shortest) == 5
    assert row["max_ns"] > 0.7 * shortest


@pytest.mark.parametrize("mode", ["compile", "both"])
def test_eight_threads_on_one_core(shop, perf, mode):
    output = shop.profile_as_user(perf, shop.build("waits.c", mode), "crowd")
    for name, (cpu, wait) in own_sums(output).items():
        row = shop.flat(name)
        assert wait > 3 * cpu
        # The program's own clock runs on in the hooks.
        hooks = shop.value("SELECT sum(overhead_ns) FROM threads")
        assert 0.95 * cpu - hooks < row["total_ns"] < 1.05 * cpu
        # A thread may lose a round of the scheduler between its own clock and a hook.
        expected = pytest.approx(wait, abs=0.05 * wait + 30e6)
        assert row["total_wait_ns"] == expected
        for_a_core = """SELECT sum(wait_ns) FROM waits JOIN stacks ON id = stack_id
                        WHERE kind = 'cpu' AND path LIKE '%' || ? || '%'"""
        assert shop.value(for_a_core, name) == expected


@pytest.mark.parametrize("mode", ["compile", "both"])
@pytest.mark.parametrize("watched", [(), ("watched",)])
def test_short_naps_in_a_hot_function(shop, perf, watched, mode):
    output = shop.profile_as_user(perf, shop.build("waits.c", mode), "naps", *watched)
    _, wait = own_sums(output)["naps"]
    # On a busy machine, the other functions wait for a core now and then.
    others = shop.value("SELECT total(wait_ns) FROM waits WHERE kind = 'cpu' AND name <> 'naps'")
    assert 0.9 * (wait - others) < shop.flat("naps")["self_wait_ns"] < 1.05 * wait
