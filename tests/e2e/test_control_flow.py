"""Counts and arcs are exact however control leaves and enters functions."""

import resource
import signal
import struct

import pytest

from harness import own_arcs, own_times, printed

SMALL_STACK = {resource.RLIMIT_STACK: 1 << 20}
# QEMU takes the size of the stack from here.
SMALL_EMULATED_STACK = {"QEMU_STACK_SIZE": str(1 << 20)}


def test_ordinary_calls(trial):
    trial.assert_exact(trial.run("arcs.c"))
    assert not (trial.folder / "gmon.out").exists()


@pytest.mark.parametrize("how", ["longjmp", "signal"])
def test_jumps(trial, how):
    trial.assert_exact(trial.run("jumps.c", how))
    assert trial.value("SELECT count(*) FROM stacks WHERE calls > 0") <= 10
    assert trial.recordings()[0].stat().st_size < 300_000


def test_jumps_out_of_inlined_functions_are_reported(trial, build):
    trial.run("inlined_jumps.c", notes=True)
    calls = trial.calls()
    assert calls["jumps"] == calls["goes_on"] == 2000
    assert trial.value("SELECT count(*) FROM stacks WHERE calls > 0") <= 14
    assert ("inlined" in trial.notes()) == ("left" in calls)
    assert "left" in calls or trial.arcs()["main", "goes_on"] == 2000


def test_exceptions(trial, build):
    def compile_in(mode):
        if build.is_static:
            return trial.compile("throws.cpp", "throws_library.cpp", mode=mode)
        library = trial.library("throws_library.cpp", mode=mode)
        return trial.compile("throws.cpp", flags=(library,), mode=mode)

    trial.assert_exact(trial.compare(compile_in(build.mode), compile_in("plain")))


def test_threads_that_exit_or_are_cancelled(trial):
    trial.assert_exact(trial.run("cancels.c"))
    assert trial.value("SELECT count(*) FROM stacks WHERE unfinished") == 0


def test_code_without_unwind_tables_is_reported(shop):
    shop.profile(shop.build("callbacks.c", "pg", flags=("-O2", "-fno-asynchronous-unwind-tables")))
    assert "no unwind tables" in shop.notes()


@pytest.mark.parametrize("kind", ["heap", "carved", "handmade", "moving", "handmade-moving"])
def test_fibers(trial, kind):
    trial.assert_exact(trial.run("fibers.c", kind))
    for (path,) in trial.rows("SELECT path FROM stacks WHERE name LIKE '%_fiber'"):
        assert ";" not in path


def test_a_suspended_fiber_takes_no_time(trial):
    output = trial.run("fibers.c", "timed")
    trial.assert_exact(output)
    trial.assert_time(trial.flat("computes")["total_ns"], own_times(output)["computes"].cpu)
    trial.assert_time(trial.flat("odd_fiber")["total_ns"], 0)
    sleeping = "SELECT coalesce(sum(wait_ns), 0) FROM waits WHERE kind = 'sleep' AND name != ?"
    assert trial.value(sleeping, "schedules") == 0


def test_coroutines(trial):
    trial.run("coroutines.cpp", flags=("-std=c++20",), notes=True)
    calls = trial.calls()
    assert (calls["produced"], calls["consumed"]) == (500, 300)
    for (path,) in trial.rows("SELECT path FROM stacks WHERE calls > 0"):
        assert not ("produce" in path and "consume" in path)


def test_tail_calls(trial, build):
    output = trial.run("tails.c", "100", notes=True)
    if build.has_exits or build.level == "-O0":
        trial.assert_exact(output)
        return
    # With no exit hook, a jump through a pointer looks like the caller's next call.
    for function, calls in trial.calls().items():
        assert calls == sum(n for (_, callee), n in own_arcs(output).items() if callee == function)
    assert trial.arcs()["to_weak", "replaceable"] == 300
    assert "tail call" in trial.dwell("report").stdout


@pytest.mark.builds(lambda build: build.level == "-O2")
@pytest.mark.heavy
def test_ten_million_tail_calls(trial, build):
    program = trial.compile("tails.c")
    if build.is_expanded or not build.has_exits:
        trial.compare(program, trial.compile("tails.c", mode="plain"), "5000000")
        assert trial.calls()["pong"] == 5_000_600
        assert trial.recordings()[0].stat().st_size < 500_000
        return
    trial.start(
        program, "5000000", status=-signal.SIGSEGV, limits=SMALL_STACK, env=SMALL_EMULATED_STACK
    )
    assert "turns tail calls into calls" in trial.dwell("report").stdout


def test_callbacks_and_alloca(trial):
    trial.assert_exact(trial.run("callbacks.c"))


@pytest.mark.parametrize("stack", [(), ("alternate",)], ids=["own", "alternate"])
def test_a_signal_at_every_instruction(trial, build, stack):
    env = {} if build.is_native else {"QEMU_SINGLESTEP": "1"}
    output = trial.run("stepped.c", *stack, env=env)
    traps = int(printed(output, "varies")[0][1])
    assert traps > (3000 if build.is_native else 10)
    arcs = trial.arcs()
    assert sum(arcs.pop(arc) for arc in list(arcs) if arc[1] == "on_trap") == traps
    assert arcs == {**own_arcs(output), ("on_trap", "in_handler"): traps}


def depth_reached(trial):
    return struct.unpack("<q", (trial.folder / "reached").read_bytes())[0]


def test_deep_recursion(trial):
    trial.run("deep.c")
    assert trial.arcs() == {
        (None, "main"): 1,
        (None, "dives"): 1,
        ("dives", "ping"): 1,
        ("ping", "pong"): 100_000,
        ("pong", "ping"): 99_999,
    }
    assert "main" in trial.dwell("tree").stdout


@pytest.mark.parametrize("how, status", [("overflow", -signal.SIGSEGV), ("caught", 0)])
def test_stack_overflow(trial, how, status):
    trial.run(
        "deep.c", how, status=status, notes=status, limits=SMALL_STACK, env=SMALL_EMULATED_STACK
    )
    calls = trial.calls()
    # The last call may have got as far as its hook.
    assert calls["ping"] + calls["pong"] - depth_reached(trial) in (0, 1)
    assert not status or "main;dives;ping;pong" in trial.notes() and "overflow" in trial.notes()


def test_ever_new_paths(trial):
    caps = {"DWELL_MAX_CONTEXTS": "1000", "DWELL_TIMELINE_CALLS": "1000"}
    trial.assert_exact(trial.run("paths.c", "5000", "brief", env=caps, notes=True))
    assert trial.recordings()[0].stat().st_size < 1_100_000


@pytest.mark.builds(lambda build: build.is_native)
@pytest.mark.heavy
def test_a_million_arcs(trial):
    trial.run("mesh.c", "1000", notes=True)
    arcs = "SELECT count(*), min(calls), max(calls) FROM arcs WHERE calls > 0 AND callee != 'main'"
    assert tuple(trial.rows(arcs)[0]) == (1_001_000, 1, 1)
    assert trial.recordings()[0].stat().st_size < 200_000_000
