"""Fixtures and options for all tests, and the closing line of a run."""

import fcntl
import shutil
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "matrix")

from harness import Workshop  # noqa: E402
from matrix import NATIVE, PROCESSORS, Trial, covering, every_build  # noqa: E402

# They compare times, so nothing else may run beside them.
TIMED_FILES = ["test_tasks.py", "test_timeline.py", "test_times.py", "test_waiting.py"]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="every build, and long random rounds")
    parser.addoption("--rounds", type=int, default=1, help="repeat each build's test")


def pytest_configure(config):
    config.addinivalue_line("markers", "builds(condition): only the builds that it can apply to")
    config.addinivalue_line("markers", "heavy: too slow for more than a few builds")
    config.addinivalue_line("markers", "alone: runs beside no other test")


def pytest_generate_tests(metafunc):
    if "build" not in metafunc.fixturenames:
        return
    test, is_full = metafunc.definition, metafunc.config.getoption("full")
    conditions = [mark.args[0] for mark in test.iter_markers("builds")]
    chosen = []
    for processor in PROCESSORS:
        builds = [b for b in every_build(processor) if all(fits(b) for fits in conditions)]
        count = 4 if processor == NATIVE else 1
        if test.get_closest_marker("heavy"):
            chosen += covering(builds, test.name, count if is_full else count // 4)
        else:
            chosen += builds if is_full else covering(builds, test.name, count)
    metafunc.parametrize("build", chosen, ids=str)


def pytest_runtest_call(item):
    """pytest itself runs the last round."""
    trial = item.funcargs.get("trial")
    for _ in range(item.config.getoption("rounds") - 1 if trial else 0):
        item.runtest()
        shutil.rmtree(trial.folder)
        trial.folder.mkdir()


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def binaries(shared_folder):
    (shared_folder / "binaries").mkdir(exist_ok=True)
    return shared_folder / "binaries"


@pytest.fixture(autouse=True)
def turn(request, shared_folder):
    """The first lock keeps others from overtaking a test that waits to be alone."""
    is_alone = request.node.get_closest_marker("alone") or request.path.name in TIMED_FILES
    with open(shared_folder / "queue", "w") as queue, open(shared_folder / "floor", "w") as floor:
        fcntl.flock(queue, fcntl.LOCK_EX)
        fcntl.flock(floor, fcntl.LOCK_EX if is_alone else fcntl.LOCK_SH)
        fcntl.flock(queue, fcntl.LOCK_UN)
        yield


@pytest.fixture
def shop(tmp_path, binaries):
    return Workshop(tmp_path, binaries)


@pytest.fixture
def trial(request, shared_folder, binaries, build):
    """Its folder is kept only if the test fails."""
    folder = Path(tempfile.mkdtemp(prefix="trial-", dir=shared_folder))
    failures = request.session.testsfailed
    yield Trial(folder, binaries, build)
    if request.session.testsfailed == failures:
        shutil.rmtree(folder)


@pytest.fixture
def is_full(request):
    return request.config.getoption("full")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error", "skipped")
    )
    line = f"{passed} passed, {failed + errors} failed"
    print(line + (f", {skipped} skipped" if skipped else ""))
