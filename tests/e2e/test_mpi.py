"""Imbalance and traffic in MPI programs, with each MPI."""

import re
import statistics
import struct
import subprocess

import pytest

from harness import PROGRAMS, ROOT
from parallel import MPI_ENVIRONMENT, MPIS, MS, build_mpi, launch, pairs, sums, table

each_mpi = pytest.mark.parametrize("mpi", MPIS)
PAPER = {
    "one_stage": (500, 1_500_000_000, 187_500_000, 100_000_000),
    "two_stage": (1000, 187_500_000, 105_468_750, 100_000_000),
    "foo": (250, 750_000_000, 93_750_000, 50_000_000),
    "bar": (1250, 937_500_000, 199_218_750, 150_000_000),
}
# By function: each rank's h, and the bytes from rank to rank.
RING = [(0, 1), (1, 2), (2, 0)]
MESSAGES = {
    "blocking": ([40, 0, 40], {(0, 2): 40}),
    "to_itself": ([0, 0, 0], {}),
    "many_requests": ([480, 320, 480], dict(zip(RING, [160, 320, 480]))),
    "persistent": ([60, 60, 60], dict.fromkeys(RING, 60)),
    "reduce": ([40, 80, 40], {(0, 1): 40, (2, 1): 40}),
    "gather": ([20, 8, 12], {(1, 0): 8, (2, 0): 12}),
    "scan": ([80, 40, 80], {(0, 1): 40, (0, 2): 40, (1, 2): 40}),
    "all_to_all": ([20, 16, 24], {(a, b): 4 * a + 4 for a in range(3) for b in range(3) if a != b}),
    "put": ([80, 40, 40], {(1, 0): 40, (2, 0): 40}),
    "get": ([80, 40, 40], {(0, 1): 40, (0, 2): 40}),
    "reversed": ([40, 40, 80], {(2, 0): 40, (2, 1): 40}),
    "two_sides": ([80, 40, 40], {(0, 1): 40, (0, 2): 40}),
    "in_a_row": ([40, 80, 40], dict.fromkeys([(0, 1), (1, 0), (1, 2), (2, 1)], 40)),
    "in_a_ring": ([40, 40, 40], dict.fromkeys(RING, 40)),
    "in_a_thread": ([80, 40, 40], {}),
}


def near(*milliseconds):
    return pytest.approx([amount * MS for amount in milliseconds], rel=0.1)


@pytest.mark.alone
def test_the_broadcast_study(shop):
    launch(shop, "openmpi", 16, build_mpi(shop, "openmpi", ROOT / "examples" / "broadcast.c"))
    for name, (syncs, *words) in PAPER.items():
        assert sums(shop, name, "h_bytes") == (syncs, *(4 * amount for amount in words))
    for by, first, score in [
        ("absolute", "main", 1),
        ("absolute-imbalance", "main", 1),
        ("relative-imbalance", "one_stage", 7),
        ("weighted", "one_stage", 7 * 1500 / 1687.5),
    ]:
        top = table(shop, "--cost", "h", "--by", by)[0]
        assert (top["name"], top["score"]) == (first, pytest.approx(score))
    for options, path in [
        (["--cost", "h"], ["main", "foo", "one_stage", "MPI_Barrier"]),
        (["--cost", "syncs"], ["main", "bar", "two_stage", "MPI_Barrier"]),
    ]:
        assert [row["name"] for row in table(shop, "--graph", *options) if row["critical"]] == path
    (foo,) = table(shop, "-f", "foo", "-g", "0.5", "-l", "2000")
    assert foo["predicted_comm_ns"] == 4 * 750_000_000 * 0.5 + 250 * 2000
    assert pairs(shop, "-f", "foo") == {(0, rank): 250 * 800_000 for rank in range(1, 16)}
    text = shop.dwell("imbalance", "--pairs", "--shares", "--ranked", "--cost", "h").stdout
    assert "16 ranks in 1,501 supersteps" in text and re.search(r"\n +14-15 ", text)
    assert re.search(r"6.00 GB +1[23]% +7%  one_stage", text)


@each_mpi
def test_each_way_to_move_bytes(shop, mpi):
    launch(shop, mpi, 3, build_mpi(shop, mpi, "messages.c"))
    for name, (h, between) in MESSAGES.items():
        assert (name, [row["h_bytes"] for row in table(shop, "--shares", "-f", name)]) == (name, h)
        assert (name, pairs(shop, "-f", name)) == (name, between)
    query = """SELECT rank, sent_bytes, received_bytes FROM traffic JOIN stacks ON id = stack_id
        JOIN (SELECT id AS t, rank FROM threads) ON t = stacks.thread_id
        WHERE path = ? ORDER BY 1"""
    assert [tuple(row) for row in shop.rows(query, "main;all_to_all;MPI_Alltoallv")] == [
        *((0, 8, 20), (1, 16, 16), (2, 24, 12))
    ]
    assert shop.calls()["MPI_Irecv"] == 120 and shop.notes() == ""


@each_mpi
@pytest.mark.parametrize("binding", ["INCLUDE", "MODULE", "F08"])
def test_fortran(shop, mpi, binding):
    program = build_mpi(shop, mpi, "ranks.F90", f"-D{binding}", "-fno-inline", compiler="mpif90")
    launch(shop, mpi, 2, program)
    assert sums(shop, "share", "h_bytes") == (1, 60, 60, 60)
    assert shop.arcs()["share", "MPI_Allreduce"] == 2 and shop.arcs()["share", "MPI_Send"] == 1


@each_mpi
@pytest.mark.parametrize("compiler", ["mpicc", "mpicxx"])
def test_force_is_the_cause(shop, mpi, compiler):
    launch(shop, mpi, 4, build_mpi(shop, mpi, "ranks.c", compiler=compiler), "force")
    syncs, *compute = sums(shop, "thermo*", "compute_ns")
    assert syncs == 12 and compute == near(12 * 15, 12 * 9, 12 * 7)
    cause, *others = table(shop, "--causes", "-f", "thermo*")
    assert cause["name"].startswith("force") and [cause["excess_ns"]] == near(12 * 6)
    assert sum(row["excess_ns"] for row in others) < 0.1 * cause["excess_ns"]
    assert table(shop)[0]["name"].startswith("thermo")
    text = shop.dwell("imbalance", "-f", "thermo*").stdout
    assert re.search(r"Load balance (5[7-9]|6[0-3])%.*\nPerfect balance would save [67]\d", text)
    assert sorted(shop.rows("SELECT rank FROM processes WHERE rank >= 0"), key=tuple)[3][0] == 3


@pytest.mark.alone
@each_mpi
def test_idle_time_is_until_the_last_arrival(shop, mpi):
    launch(shop, mpi, 2, build_mpi(shop, mpi, "ranks.c"), "force")
    fast, slow = table(shop, "--shares", "-f", "thermo")
    assert fast["idle_ns"] > 2 * (fast["comm_ns"] + slow["idle_ns"]) and slow["last"] >= 10
    ((total_ns, error_ns),) = shop.rows(
        """SELECT total_ns + total_wait_ns, total_error_ns FROM stacks
        WHERE name = 'MPI_Allreduce' AND thread_id = ?""",
        fast["thread_id"],
    )
    assert abs(fast["idle_ns"] + fast["comm_ns"] - total_ns) < 0.05 * total_ns + 3 * error_ns
    assert "Others wait longest for rank 1:" in shop.dwell("imbalance").stdout


def test_a_slow_rank_that_rotates(shop):
    launch(shop, "openmpi", 4, build_mpi(shop, "openmpi", "ranks.c"), "rotate")
    assert list(sums(shop, "thermo", "compute_ns")[1:]) == near(12 * 15, 12 * 9, 12 * 7)
    assert table(shop, "--causes")[0]["name"] == "force"
    (force,) = table(shop, "--spread", "-f", "force")
    assert [force["total_max_ns"]] == near(12 * 6)
    assert force["total_min_ns"] > 0.9 * force["total_max_ns"]


def test_groups_that_work_side_by_side(shop):
    launch(shop, "openmpi", 4, build_mpi(shop, "openmpi", "ranks.c"), "split")
    syncs, *compute = sums(shop, "thermo", "compute_ns")
    assert syncs == 24 and compute == near(12 * (15 + 7), 12 * (11 + 7), 12 * (7 + 7))
    assert pairs(shop) == dict.fromkeys([(0, 2), (2, 0), (1, 3), (3, 1)], 96)


def test_threads_on_copies_of_a_communicator(shop):
    launch(shop, "openmpi", 2, build_mpi(shop, "openmpi", "ranks.c"), "threads")
    syncs, *compute = sums(shop, "thermo", "compute_ns")
    assert syncs == 24 and compute == near(24 * 12, 24 * 8, 24 * 4)


def test_halos_only(shop):
    launch(shop, "openmpi", 3, build_mpi(shop, "openmpi", "ranks.c"), "halo")
    (force,) = table(shop, "--spread", "-f", "force")
    assert [force[f"total_{k}_ns"] for k in ("max", "avg", "min")] == near(144, 80, 48)
    assert sums(shop, "MPI_Finalize", "h_bytes") == (1, 1200, 1200, 1200)
    assert table(shop, "--causes", "-f", "MPI_Finalize")[0]["name"] == "force"


def test_supersteps_in_a_pause_are_left_out(shop):
    launch(shop, "openmpi", 2, build_mpi(shop, "openmpi", "ranks.c"), "pause")
    syncs, *compute = sums(shop, "thermo", "compute_ns")
    assert syncs == 9 and compute == near(9 * 15, 9 * 11, 9 * 7)


@each_mpi
def test_hybrid(shop, mpi):
    launch(shop, mpi, 2, build_mpi(shop, mpi, "ranks.c", "-fopenmp"))
    syncs, *compute = sums(shop, "thermo", "compute_ns", "ranks")
    assert syncs == 12 and compute == near(12 * 12, 12 * 8, 12 * 4)
    syncs, *compute = sums(shop, "hybrid", "compute_ns", "threads")
    assert syncs == 24 and compute == near(12 * 16, 12 * 12, 12 * 8)
    for level in "ranks", "threads":
        assert table(shop, "--causes", "--among", level)[0]["name"] == "force"
    text = shop.dwell("imbalance").stdout
    assert "2 ranks in 14 supersteps" in text and "4 threads in 24 supersteps" in text


@each_mpi
def test_a_bare_launcher_makes_one_run_of_each_job(shop, mpi):
    program = build_mpi(shop, mpi, "ranks.c")
    for ranks in "2", "3":
        shop.execute(f"mpirun.{mpi}", "-n", ranks, program, "halo", env=MPI_ENVIRONMENT)
    assert "3 ranks in 2 supersteps" in shop.dwell("imbalance").stdout
    assert len(list(shop.folder.glob("dwell.out/*"))) == 2


def test_the_tasks_of_a_slurm_step_are_one_run(shop):
    program = shop.build("arcs.c")
    for step, tasks in ("0", "2"), ("0", "2"), ("1", "2"), ("2", "1"), ("2", "1"):
        variables = {"SLURM_JOB_ID": "7", "SLURM_STEP_ID": step, "SLURM_STEP_NUM_TASKS": tasks}
        shop.execute(program, env=variables)
    sizes = sorted(len(list(run.iterdir())) for run in shop.folder.glob("dwell.out/*"))
    assert sizes == [1, 1, 1, 2]


@pytest.mark.parametrize("mpi, status", [("openmpi", 137), ("mpich", 9)])
def test_a_rank_that_died_is_named(shop, mpi, status):
    launch(shop, mpi, 3, build_mpi(shop, mpi, "ranks.c"), "die", status=status)
    assert "Note: Rank 1 died" in shop.dwell("imbalance").stdout
    assert sums(shop, "thermo", "compute_ns")[0] == 6


def test_a_rank_without_the_runtime(shop):
    shop.execute("mpicc.openmpi", "-DDWELL_DISABLE", "-I", ROOT / "include", PROGRAMS / "ranks.c")
    program = build_mpi(shop, "openmpi", "ranks.c")
    launch(shop, "openmpi", 2, program, "force", ":", "-n", "1", "./a.out", "force")
    assert "no recording of rank 2." in shop.notes() and "no record of 14 of" in shop.notes()
    assert list(sums(shop, "thermo", "compute_ns")[1:]) == near(12 * 15, 12 * 11, 12 * 7)


def can_unshare():
    probe = ["unshare", "--user", "--map-root-user", "--net", "--time", "--fork", "true"]
    return subprocess.run(probe, capture_output=True).returncode == 0


@pytest.mark.alone
@pytest.mark.skipif(not can_unshare(), reason="this user may make no namespaces")
@pytest.mark.parametrize("skew", ["0", "0.005", "-40"])
def test_hosts_with_folders_and_clocks_of_their_own(shop, skew):
    program = build_mpi(shop, "mpich", "ranks.c")
    apart = """exec unshare --uts --net --time --monotonic $((PMI_RANK * 5000)) --fork sh -c '
        ip link set lo up && hostname node$PMI_RANK &&
        DWELL_OUTPUT=node$PMI_RANK exec "$0" force' "$0" """
    root = ["unshare", "--user", "--map-root-user"]
    shop.execute(*root, "mpirun.mpich", "-n", "2", "sh", "-c", apart, program, env=MPI_ENVIRONMENT)
    # No namespace has a time of day of its own.
    (recording,) = shop.folder.glob("node1/*/*.dwell")
    with recording.open("r+b") as file:
        (start,) = struct.unpack_from("Q", file.read(40), 32)
        file.seek(32)
        file.write(struct.pack("Q", start + int(float(skew) * 1e9)))
    shop.dwell("import", "node0", "node1")
    assert sorted(map(tuple, shop.rows("SELECT host, rank FROM processes"))) == [
        *(("node0", 0), ("node1", 1))
    ]
    fast, slow = table(shop, "--shares", "-f", "thermo")
    assert fast["idle_ns"] > 2 * (fast["comm_ns"] + slow["idle_ns"]) and slow["last"] >= 10
    query = "SELECT end_ns FROM timeline WHERE name = 'thermo' AND thread_id = ? ORDER BY 1"
    ends = [[end for (end,) in shop.rows(query, row["thread_id"])] for row in (fast, slow)]
    assert statistics.median(abs(a - b) for a, b in zip(*ends)) < 0.2 * MS
    assert shop.value("SELECT wall_ns FROM run") < 10e9


def test_dwell_run_reaches_the_other_hosts_of_open_mpi(shop):
    """Like ssh, the agent passes on no variable."""
    agent = shop.folder / "agent"
    agent.write_text('#!/bin/sh\nshift\nexec env -i PATH="$PATH" sh -c "$*"\n')
    agent.chmod(0o755)
    options = f"--mca plm_rsh_agent {agent} --mca btl self,tcp --host localhost,elsewhere.invalid"
    options += " --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo"
    options += " --mca if_base_do_not_resolve 1"
    launch(shop, "openmpi", 2, *options.split(), build_mpi(shop, "openmpi", "ranks.c"), "halo")
    assert sums(shop, "MPI_Finalize", "h_bytes") == (1, 1200, 1200, 1200) and shop.notes() == ""
    assert len(list(shop.folder.glob("dwell.out/*"))) == 1


def test_a_shared_library_and_a_program_that_both_have_wrappers(shop):
    build = ["compile", "mpicc.openmpi"]
    shop.dwell(*build, "-shared", "-fPIC", "-Dmain=run", PROGRAMS / "ranks.c", "-o", "libranks.so")
    (shop.folder / "main.c").write_text(
        "int run(); int main(int n, char **v) { return run(n, v); }"
    )
    shop.dwell(*build, "main.c", shop.folder / "libranks.so")
    launch(shop, "openmpi", 2, "./a.out", "force")
    assert sums(shop, "thermo", "h_bytes") == (12, 96, 96, 96)
    assert shop.calls()["MPI_Allreduce"] == 24


def test_a_link_without_mpicc(shop):
    flags = shop.execute("mpicc.mpich", "-show").stdout.split()[1:]
    shop.dwell("compile", "--mpi", "mpicc.mpich", "clang", PROGRAMS / "ranks.c", *flags)
    launch(shop, "mpich", 2, "./a.out", "force")
    assert sums(shop, "thermo", "h_bytes") == (12, 96, 96, 96)
    assert "mpi.h" in shop.dwell("compile", "--mpi", "gcc", "gcc", "x.o", status=1).stderr
