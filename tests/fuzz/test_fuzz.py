"""A short round of each fuzzer, from a fixed seed. tests/fuzz/run makes a long one."""

import os
import re
import subprocess

from harness import ROOT


def test_short_round():
    result = subprocess.run(
        [ROOT / "tests" / "fuzz" / "run", "8"],
        env={**os.environ, "FUZZ_SEED": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    edges = dict(re.findall(r"(\w+): .* (\d+) edges", result.stdout))
    # Fewer would mean that the seeds are refused at the door.
    assert int(edges["recording"]) > 1000 and int(edges["database"]) > 600
