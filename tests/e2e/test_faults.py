"""A kill at any moment leaves a sound recording, and no failing system call stops a program."""

import errno
import random
import shutil
import struct
import subprocess
import time

import pytest

from harness import DWELL, own_arcs, printed

COUNTED = ["main", "worker", "north", "south", "brief", "leaf"]
STEPS = ["north", "south"]
POSSIBLE_ARCS = {
    *((None, root) for root in ("main", "worker", "brief")),
    *((root, "north") for root in ("worker", "brief")),
    *((caller, callee) for caller in STEPS for callee in [*STEPS, "leaf"]),
}
THREADS_AT_ONCE = 4


def clear(shop):
    shutil.rmtree(shop.folder / "dwell.out", ignore_errors=True)
    (shop.folder / "dwell.db").unlink(missing_ok=True)


def try_import(shop):
    """Returns why it was refused, if it was."""
    result = subprocess.run([DWELL, "import"], cwd=shop.folder, capture_output=True, text=True)
    assert result.returncode == 0 or result.returncode == result.stderr.count("\n") == 1
    return result.stderr if result.returncode else None


def kill_after(shop, program, seconds):
    """Returns the program's own counts."""
    clear(shop)
    counts = shop.folder / "counts"
    counts.write_bytes(bytes(8 * len(COUNTED)))
    with subprocess.Popen([program], cwd=shop.folder) as process:
        time.sleep(seconds)
        process.kill()
    assert process.returncode == -9
    return dict(zip(COUNTED, struct.unpack(f"{len(COUNTED)}q", counts.read_bytes())))


@pytest.mark.parametrize("mode", ["compile", "cyg", "both", "pg"])
def test_a_kill_at_a_random_moment(shop, mode, is_full):
    program, moments, imported = shop.build("killed.c", mode), random.Random(mode), 0
    for _ in range(250 if is_full else 15):
        own = kill_after(shop, program, moments.random() ** 2 * 0.02)
        if refusal := try_import(shop):
            assert own["main"] == 0, refusal
            continue
        imported += 1
        calls = shop.calls()
        # Each thread may have been between a hook and its own count.
        ahead = [calls.get(name, 0) - own[name] for name in COUNTED]
        assert min(ahead) >= 0 and sum(ahead) <= THREADS_AT_ONCE
        assert set(shop.arcs()) <= POSSIBLE_ARCS
        assert not shop.rows("SELECT * FROM stacks WHERE self_ns < 0 OR total_ns < self_ns")
        assert shop.value("SELECT coalesce(sum(self_ns), 0) FROM flat") == shop.value(
            "SELECT sum(cpu_ns) FROM threads"
        )
    assert imported > 5


def fail_calls(shop, program, first, last, error):
    clear(shop)
    supervisor = shop.build("supervise.c", "plain")
    return shop.execute(supervisor, "fail", *map(str, (first, last, error)), program, "fork")


@pytest.mark.parametrize("mode", ["compile", "cyg"])
@pytest.mark.parametrize("is_lasting", [False, True], ids=["once", "from-then-on"])
def test_each_system_call_fails_in_turn(shop, mode, is_lasting, is_full):
    program = shop.build("grows.c", mode, flags=("-O2", "-DGROWTH=1100"))
    whole = fail_calls(shop, program, 0, 0, 0)
    count = int(printed(whole.stderr, "supervised")[0][0])
    assert count > 100
    errors = [errno.ENOMEM, errno.ENOSPC, errno.EPERM, errno.EINTR, errno.EMFILE]
    start = 1 + is_lasting + 2 * (mode == "cyg")
    for number in range(1, count + 1) if is_full else range(start, count + 1, 4):
        error = errors[number % len(errors)]
        result = fail_calls(shop, program, number, 10**9 if is_lasting else number, error)
        assert result.stdout == whole.stdout
        refusal = try_import(shop)
        is_told = refusal or "dwell: " in result.stderr or shop.notes()
        assert (
            is_told or shop.calls()["grows"] == own_arcs(result.stdout)["grows", "grows"] + 3
        ), number
