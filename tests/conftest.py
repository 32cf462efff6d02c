"""Fixtures for all tests, and the closing line of a run."""

import pytest

from harness import Workshop


@pytest.fixture(scope="session")
def binaries(tmp_path_factory):
    return tmp_path_factory.mktemp("binaries")


@pytest.fixture
def shop(tmp_path, binaries):
    return Workshop(tmp_path, binaries)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    passed, failed, errors, skipped = (
        len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error", "skipped")
    )
    line = f"{passed} passed, {failed + errors} failed"
    print(line + (f", {skipped} skipped" if skipped else ""))
