"""Imbalance among the threads of OpenMP, and at barriers of other kinds."""

import re

import pytest

from harness import PROGRAMS, marked_lines
from parallel import MS, pairs, sums, table

BUILDS = [
    ("gcc", "compile", "-O2"),
    ("gcc", "compile", "-O2 -flto"),
    ("gcc", "compile", "-O0 -static"),
    ("gcc", "all-calls", "-O1 -fuse-ld=mold"),
    ("clang", "compile", "-O2"),
    ("clang", "compile", "-O0 -fuse-ld=lld"),
]
each_build = pytest.mark.parametrize("compiler, mode, flags", BUILDS)


def run_regions(shop, compiler, mode, flags, argument, **variables):
    program = shop.build("teams.c", mode, compiler, ("-fopenmp", *flags.split()))
    return shop.profile(program, argument, env={"OMP_NUM_THREADS": "4", **variables})


@each_build
@pytest.mark.parametrize("policy", ["active", "passive"])
def test_a_triangular_loop(shop, compiler, mode, flags, policy):
    run_regions(
        shop, compiler, mode, flags, "triangle", OMP_SCHEDULE="static", OMP_WAIT_POLICY=policy
    )
    top = table(shop)[0]
    (line,) = marked_lines(PROGRAMS / "teams.c", "the triangle")
    assert re.fullmatch(rf"(triangle )?\[OpenMP teams.c:{line}\]", top["name"])
    assert top["compute_max_ns"] / top["compute_avg_ns"] == pytest.approx(904 / 520, rel=0.1)
    assert top["compute_max_ns"] == pytest.approx(90.4 * MS, rel=0.1) and top["idle_max_ns"] > 0
    assert table(shop, "--causes")[0]["name"] == "row"
    paths = (
        "SELECT path, count(*), sum(calls) FROM stacks WHERE path GLOB '*triangle*;row' GROUP BY 1"
    )
    assert [tuple(row) for row in shop.rows(paths)] == [(f"main;triangle;{top['name']};row", 4, 64)]
    assert shop.value("SELECT count(*) FROM timeline WHERE name = ?", top["name"]) == 4
    assert shop.flat(top["name"])["timed_calls"] == 4
    assert shop.calls()[top["name"]] == 4 and shop.calls()["triangle"] == shop.calls()["main"] == 1


@pytest.mark.alone
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_it_drops_out_under_a_dynamic_schedule(shop, compiler):
    run_regions(
        shop, compiler, "compile", "-O2", "triangle", OMP_SCHEDULE="dynamic", OMP_NUM_THREADS="2"
    )
    assert "trapezium" in [row["name"] for row in table(shop, "--by", "relative-imbalance")[:2]]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_tasks_at_the_last_barrier_are_work(shop, compiler):
    run_regions(shop, compiler, "compile", "-O2", "tasks")
    assert 4 * sums(shop, "tasks", "compute_ns")[2] == pytest.approx(128 * MS, rel=0.1)
    assert shop.value("SELECT sum(calls) FROM stacks WHERE path GLOB 'main;tasks;*;row'") == 64


@each_build
@pytest.mark.parametrize("setting", ["OMP_NESTED", "OMP_CANCELLATION", "OMP_NOTHING"])
def test_each_kind_of_region_works_as_before(shop, compiler, mode, flags, setting):
    output = run_regions(shop, compiler, mode, flags, "kinds", **{setting: "true"})
    calls = 6 if setting == "OMP_NESTED" else 4
    assert output == f"2018 14 {calls}\n" and shop.notes() == ""
    assert shop.value("SELECT sum(calls) FROM stacks WHERE path GLOB 'main;kinds;*;count'") == calls


@pytest.mark.parametrize("way", ["-lgomp", "-l gomp", "@options", "-fopenmp -shared"])
def test_ways_to_link_openmp(shop, way):
    (shop.folder / "one.f90").write_text(
        "subroutine solve()\n!$omp parallel\ncall sleep(0)\n!$omp end parallel\nend\n"
    )
    (shop.folder / "main.f90").write_text("call solve()\nend\n")
    library = shop.execute("gcc", "-print-file-name=libgomp.so").stdout
    (shop.folder / "options").write_text(f"one.o main.f90 {library}")
    shop.dwell("compile", "gfortran", "-fopenmp", "-fPIC", "-c", "one.f90")
    inputs = {"@options": [], "-fopenmp -shared": ["one.o", "-o", "libone.so"]}
    shop.dwell("compile", "gfortran", *inputs.get(way, ["one.o", "main.f90"]), *way.split())
    if "-shared" in way:
        shop.dwell("compile", "gfortran", "main.f90", shop.folder / "libone.so")
    shop.profile("./a.out", env={"OMP_NUM_THREADS": "3"})
    assert shop.arcs()["solve", "solve [OpenMP one.f90:2]"] == 3
    assert sums(shop, "solve", "idle_ns")[0] == 1


@pytest.mark.parametrize("mode", ["compile", "both", "pg"])
@pytest.mark.parametrize("way", ["threads", "phases", "processes", "own"])
def test_a_slow_worker_that_rotates(shop, mode, way):
    shop.profile(shop.build("barriers.c", mode), way)
    syncs, *compute = sums(shop, "meet", "compute_ns", "ranks" if way == "processes" else "threads")
    assert syncs == 12 and compute == pytest.approx([120 * MS, 72 * MS, 48 * MS], rel=0.1)
    assert table(shop, "--causes")[0]["name"] == "force"
    totals = [row["compute_ns"] for row in table(shop, "--shares")]
    assert max(totals) < 1.2 * min(totals)
    assert sums(shop, "meet", "h_bytes")[1:] == ((2400, 1400, 600) if way == "own" else (0, 0, 0))


def test_processes_that_have_regions_but_no_ranks(shop):
    shop.profile(shop.build("barriers.c", flags=("-O2", "-fopenmp")), "processes")
    compute = sums(shop, "meet", "compute_ns", "ranks")[1:]
    assert compute == pytest.approx([120 * MS, 72 * MS, 48 * MS], rel=0.1)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_waiting_at_a_reduction_is_idle_time(shop, compiler):
    assert run_regions(shop, compiler, "compile", "-O2", "reduces") == "6\n"
    assert sums(shop, "reduces", "idle_ns")[2] > 30 * MS


def test_a_function_that_only_has_a_name_of_bsplib(shop):
    result = "struct two { long a, b; } bsp_get(double x)"
    (shop.folder / "bsp_tree.c").write_text(result + " { return (struct two){x, 2}; }")
    main = "; int main(void) { struct two it = bsp_get(1); return it.a + it.b; }"
    (shop.folder / "main.c").write_text(result + main)
    shop.dwell("compile", "gcc", "main.c", "bsp_tree.c")
    shop.dwell("run", "./a.out", status=3)
    assert shop.arcs() == {(None, "main"): 1, ("main", "bsp_get"): 1}


def test_many_supersteps(shop):
    shop.profile(shop.build("barriers.c"), "many", "100000")
    assert sums(shop, "work", "idle_ns")[0] == 100000


@pytest.mark.parametrize("library", ["bsp_library.c", "libbsp.a", "libbsp.so"])
def test_bsplib(shop, library):
    shop.execute("cp", PROGRAMS / "bsp_library.c", ".")
    shop.execute("gcc", "-c", "-fPIC", "bsp_library.c")
    shop.execute("gcc", "-shared", "bsp_library.o", "-o", "libbsp.so")
    shop.execute("ar", "rc", "libbsp.a", "bsp_library.o")
    shop.dwell("compile", "gcc", "-O2", PROGRAMS / "bsp.c", shop.folder / library)
    shop.profile("./a.out")
    for name, size in ("put", 30), ("get", 60), ("send", 90):
        assert sums(shop, name, "h_bytes") == (1, 2 * size, 4 * size // 3, size)
    assert pairs(shop) == {(1, 0): 30, (2, 0): 30, (0, 1): 150, (0, 2): 150}


def test_a_program_with_no_supersteps(shop):
    shop.profile(shop.build("arcs.c"))
    assert "has no supersteps" in shop.refusal("imbalance")
    assert "takes one of" in shop.refusal("imbalance", "--by", "luck", status=2)
    assert "one part" in shop.refusal(
        "imbalance", "--pairs", "--graph", "--format", "csv", status=2
    )
