"""What a region costs, and how well `dwell diff` tells a change from noise."""

import json
import subprocess

import builds
from builds import DWELL, HERE, RUNTIME, WORK, clear_scratch, judge, run
from workloads import WORKLOADS

COMPARISONS = 20
MARKED = {
    "with hooks": (f"'{DWELL}' compile", ""),
    "without hooks, by the shared runtime": ("", f"-I'{builds.PREFIX}/include' {RUNTIME}"),
}


def measure_pairs(repeats):
    met = []
    for title, (before, after) in MARKED.items():
        command = f"gcc -O2 '{HERE}/workloads/regions.c' -o '{WORK}/regions'"
        run("sh", "-c", f"{before} {command} {after}")
        best = min(float(run(WORK / "regions")) for _ in range(repeats))
        met.append(judge(f"a begin and an end, {title}", best, 40, " ns"))
    return met


def compare_series(commands):
    """The rows of each run against the one before."""
    clear_scratch()
    run(DWELL, "run", "--quiet", *commands[0])
    for command in commands[1:]:
        run(DWELL, "run", "--quiet", *command)
        gate = subprocess.run(
            [DWELL, "diff", "--format", "json", "--fail-over", "0"],
            cwd=builds.SCRATCH,
            capture_output=True,
        )
        yield json.loads(gate.stdout), gate.returncode


def measure_alarms(name, command):
    alarms = sum(
        bool(status) or rows[0]["verdict"] != "noise"
        for rows, status in compare_series([command] * (COMPARISONS + 1))
    )
    return judge(f"alarms in {COMPARISONS} comparisons of {name} with itself", alarms, 1)


def measure_planted(binary):
    commands = [[binary, percent] for percent in ["0", "20"] * (COMPARISONS // 2) + ["0"]]
    firsts = [rows[0] for rows, _ in compare_series(commands)]
    marked = sum(row["name"] == "relax" and row["verdict"] != "noise" for row in firsts)
    print(f"  a planted change of 20% is beyond the noise in {marked} of {COMPARISONS}")
    return judge("and is not first in", sum(row["name"] != "relax" for row in firsts), 1)


def measure(repeats):
    print("\nRegions and comparisons")
    planted = WORK / "stages"
    run(DWELL, "compile", "gcc", "-O2", HERE / "workloads" / "stages.c", "-o", planted, "-lm")
    met = [*measure_pairs(repeats), measure_planted(planted)]
    met.append(measure_alarms("that program", [planted, "0"]))
    for name, workload in WORKLOADS.items():
        binary = builds.build(workload, "dwell")
        met.append(measure_alarms(name, [binary, str(workload.rounds)]))
    return met
