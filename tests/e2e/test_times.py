"""Times agree with what the programs measure themselves."""

import pytest

from harness import LINKED, WITH_EXITS, own_times

each_compiler = pytest.mark.parametrize("compiler", ["gcc", "clang"])


def near(value, margin):
    return pytest.approx(value, abs=margin)


@each_compiler
@pytest.mark.parametrize("mode", [*WITH_EXITS, "pg"])
@pytest.mark.parametrize("arguments, callee", [((), "work"), (("mutual",), "even")])
def test_each_caller_pays_for_its_own_calls(shop, arguments, callee, mode, compiler):
    own = own_times(shop.profile(shop.build("callers.c", mode, compiler), *arguments))
    whole = own["cheap"].cpu + own["dear"].cpu
    arcs = shop.arcs("total_ns")
    for caller in ("cheap", "dear"):
        assert arcs[caller, callee] == near(own[caller].cpu, 0.05 * whole)
        assert arcs["main", caller] == near(own[caller].cpu, 0.05 * whole)
        assert shop.flat(caller)["total_ns"] == near(own[caller].cpu, 0.05 * whole)
    assert shop.flat(callee)["total_ns"] == near(whole, 0.05 * whole)
    if arguments:
        # Of ten equal levels, the first is outside `odd`, and the first two outside its arc.
        assert shop.flat("odd")["total_ns"] == near(0.9 * whole, 0.05 * whole)
        assert arcs["even", "odd"] == near(0.9 * whole, 0.05 * whole)
        assert arcs["odd", "even"] == near(0.8 * whole, 0.05 * whole)


@pytest.mark.parametrize("mode", WITH_EXITS)
def test_a_function_pays_for_what_its_callers_do_below_it(shop, mode):
    own = own_times(shop.profile(shop.build("reentry.c", mode)))
    margin = 0.03 * own["a"].cpu
    assert shop.flat("a")["total_ns"] == near(own["a"].cpu, margin)
    assert shop.flat("b")["total_ns"] == near(own["b"].cpu, margin)
    assert shop.flat("c")["self_ns"] == near(own["b"].cpu + own["direct"].cpu, margin)


@each_compiler
@pytest.mark.parametrize("mode", LINKED)
def test_a_run_of_20_ms_has_no_zeros(shop, mode, compiler):
    own = own_times(shop.profile(shop.build("brief.c", mode, compiler)))
    for name in ("once", "medium", "tiny", "small"):
        assert shop.flat(name)["self_ns"] > 0
    if mode != "pg":
        assert shop.flat("once")["self_ns"] == pytest.approx(own["once"].cpu, rel=0.1)
        assert shop.flat("small")["self_ns"] == near(own["small"].cpu, 100_000)
        assert shop.flat("medium")["self_ns"] == pytest.approx(own["medium"].cpu, rel=0.5)
    tiny = shop.flat("tiny")
    assert tiny["self_error_ns"] > 0.05 * tiny["self_ns"]


@pytest.mark.parametrize(
    "mode, compiler", [("compile", "gcc"), ("compile", "clang"), ("both", "gcc")]
)
def test_library_kernel_and_waiting(shop, mode, compiler):
    own = own_times(shop.profile(shop.build("spends.c", mode, compiler)))
    for name in ("computes", "copies", "reads"):
        assert shop.flat(name)["total_ns"] == pytest.approx(own[name].cpu, rel=0.05)
    (library,) = shop.rows("SELECT * FROM stacks WHERE path = 'main;copies;memcpy'")
    assert library["calls"] is None
    assert library["self_ns"] == pytest.approx(own["copies"].cpu, rel=0.15)
    for name in ("sleeps", "sleeps_after_a_call"):
        assert shop.flat(name)["total_wait_ns"] == pytest.approx(own[name].wait, rel=0.05)
        assert shop.flat(name)["self_wait_ns"] > 0.98 * 100e6
        assert shop.flat(name)["total_ns"] < 0.05 * own[name].wait
    assert (
        0.95 * 120e6 < shop.flat("mostly_quick")["self_wait_ns"] < 1.05 * own["mostly_quick"].wait
    )


@pytest.mark.parametrize("mode", [*WITH_EXITS, "pg"])
def test_all_cpu_time_is_either_the_programs_or_overhead(shop, mode):
    shop.profile(shop.build("tasks.c", mode), "threads")
    cpu, overhead = shop.rows("SELECT sum(cpu_ns), sum(overhead_ns) FROM threads")[0]
    used = shop.value("SELECT user_ns + system_ns FROM run")
    assert cpu == shop.value("SELECT sum(self_ns) FROM flat")
    assert cpu + overhead == near(used, 0.05 * used + 4e6)
    assert overhead > 0.1 * used


def test_totals_past_the_cap(shop):
    own = own_times(shop.profile(shop.build("paths.c"), "9", env={"DWELL_MAX_CONTEXTS": "5"}))
    expected = pytest.approx(own["burns"].cpu, rel=0.1)
    assert shop.flat("burns")["self_ns"] == expected
    for name in ("main", "late", "north", "east", "south", "west", "burns"):
        assert shop.flat(name)["total_ns"] == expected
    assert shop.arcs("total_ns")["east", "west"] == expected


def test_cycles_follow_the_counter(shop):
    shop.profile(shop.build("reentry.c"))
    row, hertz = shop.flat("c"), shop.value("SELECT counter_hz FROM run")
    assert 1e8 < hertz < 1e10
    assert row["self_cycles"] == near(row["self_ns"] * hertz / 1e9, 1)
