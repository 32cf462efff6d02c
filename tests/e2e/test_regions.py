"""Marked regions, their rates, and the roofline."""

import json
import xml.etree.ElementTree

import pytest

from harness import PREFIX, PROGRAMS, ROOT, own_arcs, own_times, printed, runtime_flags

INCLUDE = ("-I", PREFIX / "include")


def regions(shop):
    return {row["name"]: row for row in shop.rows("SELECT * FROM regions")}


def paths(shop):
    return dict(shop.rows("SELECT path, sum(calls) FROM stacks WHERE calls > 0 GROUP BY path"))


def table(shop, *arguments):
    return json.loads(shop.dwell("regions", "--format", "json", *arguments).stdout)


def run(trial, *arguments, **options):
    """Regions leave the output, the calls and the arcs as they are."""
    program = trial.compile("regions.c", flags=INCLUDE)
    plain = trial.compile("regions.c", flags=(*INCLUDE, "-DDWELL_DISABLE"), mode="plain")
    return trial.compare(program, plain, *arguments, **options)


def test_nested_regions(trial):
    output = run(trial, "nested")
    trial.assert_exact(output)
    found = regions(trial)
    assert [found["inner"][key] for key in ("calls", "flops", "bytes")] == [1000, 500, 24000]
    assert found["outer"]["flops"] is None
    for name, own in own_times(output).items():
        assert 0.9 * sum(own) - 5e6 < found[name]["total_ns"] <= sum(own)
    calls = paths(trial)
    assert calls["main;nested;outer;inner;leaf"] == calls["main;nested;outer;works"] == 1000
    assert calls["main;nested;outer;leaf"] == 1
    # Marking a function's loop leaves its time with the function.
    trial.assert_time(trial.flat("nested")["self_ns"], own_times(output)["own"].cpu)
    assert trial.value("SELECT sum(self_ns) FROM flat") == trial.value(
        "SELECT sum(self_ns) FROM stacks"
    )
    assert trial.value("SELECT count(*) FROM timeline WHERE kind = 'region'") == 1003


def test_regions_that_helpers_begin_and_end(trial):
    trial.assert_exact(run(trial, "helpers"))
    assert [row["calls"] for row in regions(trial).values()] == [1000, 1000]
    calls = paths(trial)
    assert calls["main;helpers;leaf"] == 2000
    assert calls["main;helpers;first;works"] == calls["main;helpers;second;works"] == 1000


def test_a_jump_out_of_a_region(trial):
    trial.assert_exact(run(trial, "jumps"))
    assert regions(trial)["left"]["calls"] == paths(trial)["main;jumps;works"] == 1000


def test_mismatched_ends_are_reported_by_name(trial):
    output = run(trial, "mismatched", notes=True)
    assert trial.arcs() == own_arcs(output)
    notes = trial.notes()
    assert "'stray' was ended 1 time when" in notes and "'endless' lacks 1 end" in notes
    assert "'a' was ended 100,000 times while 'b'" in notes
    assert [regions(trial)[name]["calls"] for name in "ab"] == [100_001, 100_000]
    assert trial.value("SELECT count(*) FROM stacks WHERE calls IS NOT NULL") < 40
    assert trial.recordings()[0].stat().st_size < 10e6


def test_a_region_in_a_recursion_counts_once(trial):
    output = run(trial, "deep")
    trial.assert_exact(output)
    same = regions(trial)["same"]
    assert same["calls"] == 1001 and 0 < same["total_ns"] <= sum(own_times(output)["all"])


def test_a_forked_child_inherits_open_regions(trial):
    trial.assert_exact(run(trial, "forks"))
    assert paths(trial)["main;forks;both;works"] == paths(trial)["main;forks;leaf"] == 2


@pytest.mark.parametrize("how", ["nested", "helpers", "deep"])
@pytest.mark.parametrize("setting", [{"DWELL_MAX_CONTEXTS": "3"}, {"DWELL_TRACE": "1"}], ids=str)
def test_regions_past_the_cap_on_contexts_and_in_a_trace(shop, how, setting):
    shop.assert_exact(shop.profile(shop.build("regions.c"), how, env=setting))
    assert max(row["calls"] for row in regions(shop).values()) >= 1000


@pytest.mark.alone
@pytest.mark.parametrize("cap", ["50000", "1"])
@pytest.mark.parametrize("how, workers", [("threads", 3), ("turns", 1)])
def test_rates_of_all_threads_are_over_the_elapsed_time(shop, how, workers, cap):
    output = shop.profile(shop.build("regions.c"), how, env={"DWELL_TIMELINE_CALLS": cap})
    whole, *threads = table(shop)
    assert whole["elapsed_ns"] == pytest.approx(sum(own_times(output)["all"]), rel=0.15)
    assert whole["total_ns"] == sum(thread["total_ns"] for thread in threads) >= 120e6
    assert whole["workers"] == workers and whole["thread_id"] is None and len(threads) == 3
    for row in whole, *threads:
        assert row["gflops"] == pytest.approx(row["calls"] * 1e6 / row["elapsed_ns"])
        assert row["gigabytes_per_s"] == pytest.approx(4 * row["gflops"])
        assert row["intensity"] == 0.25
    assert "  thread 4\n" in shop.dwell("regions").stdout


@pytest.mark.parametrize("link", [(), ("-static",)])
def test_a_program_without_hooks(shop, link):
    flags = ("-O2", *link, *runtime_flags(PREFIX, "dwell-static" if link else "dwell"))
    output = shop.profile(shop.build("regions.c", "plain", flags=flags), "nested")
    assert paths(shop) == {"outer": 1, "outer;inner": 1000, "outer;own": 1, "outer;sleeps": 1}
    assert shop.value("SELECT total_ns FROM stacks WHERE path = 'outer;own'") == pytest.approx(
        own_times(output)["own"].cpu, rel=0.1
    )
    assert "spin" in shop.dwell("report", "--lines", "--top", "1").stdout
    assert "own <region>" in shop.dwell("tree").stdout and shop.notes() == ""


def test_any_name(shop):
    shop.profile(shop.build("regions.c"), "names", "3")
    names = [name for (name,) in shop.rows("SELECT name FROM regions WHERE calls = 1")]
    odd = ["(null)", "", '=</text>&"\\x0a\\xff;', "0" * 255, "0" * 255]
    assert sorted(names) == sorted(["step 0", "step 1", "step 2", *odd]) and shop.notes() == ""
    shop.dwell("regions", "--svg", "odd.svg", "--region", "=*")
    assert odd[2] in "".join(
        xml.etree.ElementTree.parse(shop.folder / "odd.svg").getroot().itertext()
    )
    shop.profile(shop.build("regions.c"), "names", "10500")
    assert regions(shop)["[other regions]"]["calls"] == 500 and shop.notes() == ""


def test_pauses_are_left_out(shop):
    shop.assert_exact(shop.profile(shop.build("regions.c"), "pauses"))
    around, inside = regions(shop)["around"], regions(shop)["inside"]
    assert around["total_ns"] < 50e6 and around["flops"] is None and inside["calls"] == 0
    assert regions(shop)["unended"]["total_ns"] < 50e6


@pytest.mark.parametrize("how", ["tail", "teams"])
def test_a_region_outlasts_a_tail_call_and_a_parallel_block(shop, how):
    shop.profile(shop.build("regions.c", flags=("-O2", "-fopenmp")), how)
    inside = shop.value(
        "SELECT sum(total_ns) FROM stacks WHERE region AND parent_id NOT IN "
        "(SELECT id FROM stacks WHERE path LIKE '%across%')"
    )
    assert inside >= 0.9 * shop.flat("works")["self_ns"] > 0 and shop.notes() == ""
    assert " in " not in shop.dwell("report", "--flat").stdout.split("Flat profile")[1]


def test_a_region_that_a_kill_ends(shop):
    shop.profile(shop.build("regions.c"), "killed", status=-9)
    assert regions(shop)["last"]["total_ns"] >= 50e6 and shop.notes() == ""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("mode, level", [("compile", "-O2"), ("compile", "-O0"), ("cyg", "-O0")])
def test_the_scope_guard_and_likwid_markers(shop, compiler, mode, level):
    flags = (level, "-Wall", "-Wextra", "-Werror", "-Wno-unused-function")
    output = shop.profile(shop.build("guards.cpp", mode, compiler, flags))
    found = regions(shop)
    assert printed(output, "got") == [["0", "90", str(found["marked"]["total_ns"])]]
    assert (found["thrown"]["calls"], found["thrown"]["flops"]) == (100, 1000)
    assert paths(shop)["main;all;marked();marked"] == 100 and shop.notes() == ""
    assert set(shop.calls()) == {"main", "throws()", "marked()"}


def test_they_can_be_compiled_away(shop):
    flags = (*INCLUDE, "-I", PREFIX / "include" / "dwell", "-DDWELL_DISABLE", "-Wall", "-Werror")
    assert shop.execute(shop.build("guards.cpp", "plain", flags=flags)).stdout == "got 0 0 0\n"
    module = PREFIX / "include" / "dwell" / "dwell.F90"
    shop.execute("gfortran", "-DDWELL_DISABLE", module, PROGRAMS / "regions.f90")
    shop.execute("./a.out")
    assert shop.recordings() == []


def test_fortran(shop):
    shop.profile(shop.build("regions.f90"))
    assert list(map(tuple, shop.rows("SELECT name, calls, flops, bytes FROM regions"))) == [
        ("sweep", 5, 10, 80)
    ]


@pytest.mark.alone
@pytest.mark.parametrize(
    "example, bound, intensity",
    [("triad.c", "memory", 1 / 12), ("blocked.c", "compute", 1024 / (8 * (1024 / 128 + 1)))],
)
def test_the_examples_lie_on_their_sides_of_the_roofline(shop, example, bound, intensity):
    shop.profile(shop.build(ROOT / "examples" / example, flags=("-O3", "-march=native")))
    (row,) = table(shop, "--roofline")
    assert row["bound"] == bound and row["intensity"] == pytest.approx(intensity)
    assert row["roof_gflops"] == pytest.approx(
        min(row["peak_gflops"], intensity * row["peak_gigabytes_per_s"])
    )
    assert row["roof_percent"] == pytest.approx(100 * row["gflops"] / row["roof_gflops"])
    (point,) = xml.etree.ElementTree.parse(shop.folder / "roofline.svg").findall(".//{*}circle")
    assert point.get("class") == bound


def test_what_is_missing_is_explained(shop):
    shop.profile(shop.build("arcs.c"))
    assert "dwell_region_begin" in shop.refusal("regions")
    shop.profile(shop.build("regions.c"), "helpers")
    assert "dwell_region_work" in shop.refusal("regions", "--roofline")
