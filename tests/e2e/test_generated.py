"""Random programs, whose own counts dwell must equal. SEEDS=FIRST-LAST chooses others."""

import os

import pytest

from generator import Writer
from harness import own_arcs, printed


def pytest_generate_tests(metafunc):
    usual = "1-6" if metafunc.config.getoption("full") else "1-3"
    first, last = map(int, os.environ.get("SEEDS", usual).split("-"))
    metafunc.parametrize("seed", range(first, last + 1))


@pytest.fixture
def source(binaries, seed):
    path = binaries / f"generated_{seed}.cpp"
    draft = binaries / f"generated_{os.getpid()}"
    draft.write_text(Writer(seed).program())
    draft.replace(path)
    return path


def test_a_generated_program(trial, build, source, seed):
    flags = (f"-DTAIL_CALLS={int(build.has_exits)}", "-w")
    output = trial.run(source, str(seed), flags=flags, notes=True)
    alarms = int(printed(output, "varies")[0][1])
    arcs = trial.arcs()
    assert sum(arcs.pop(arc) for arc in list(arcs) if arc[1] == "on_alarm") == alarms
    assert arcs.pop(("on_alarm", "in_alarm"), 0) == alarms
    assert arcs == own_arcs(output)
