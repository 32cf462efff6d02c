"""The commands that take the place of gprof's and gcov's."""

from builds import DWELL, SCRATCH, WORK, build_all, clear_scratch, interleaved, judge, row, run
from workloads import WORKLOADS

READERS = {
    "report --lines": ["report", "--lines"],
    "report --inlined": ["report", "--inlined"],
    "annotate": ["annotate"],
    "annotate --asm": ["annotate", "--asm"],
    "gprof -b": ["gprof", "-b"],
    "export --format gmon": ["export", "--format", "gmon", "-o", "exported"],
}


def commands_for(name, workload):
    binaries = build_all(workload, ["gprof", "dwell"])
    gmon, database = WORK / f"{name}.gmon", WORK / f"{name}.db"
    clear_scratch()
    run(binaries["gprof"], str(workload.rounds))
    (SCRATCH / "gmon.out").rename(gmon)
    run(DWELL, "run", "-q", "-o", database, binaries["dwell"], str(workload.rounds))
    old = [binaries["gprof"], gmon]
    return {
        "GNU gprof -b": ["gprof", "-b", *old],
        "dwell gprof -b": [DWELL, "gprof", "-b", *old],
        "dwell import of gmon.out": [DWELL, "import", *old],
        **{
            f"dwell {title} of a database": [
                DWELL,
                *words,
                *["-i"] * (words[0] != "gprof"),
                database,
            ]
            for title, words in READERS.items()
        },
    }


def disagrees(commands):
    """The index has neither counts nor times."""
    gnu, own = (run(*commands[f"{who} gprof -b"]).split("Index by")[0] for who in ("GNU", "dwell"))
    return gnu != own


def measure(repeats):
    commands = {name: commands_for(name, workload) for name, workload in WORKLOADS.items()}
    times = {name: interleaved(commands[name], repeats) for name in commands}
    print()
    row("Reading, in ms", *times)
    for title in times["script"]:
        row(title, *(f"{1000 * best[title]:.1f}" for best in times.values()))
    largest = times[max(times, key=lambda name: (WORK / f"{name}.gmon").stat().st_size)]
    return [
        judge("reports that differ from GNU gprof's", sum(map(disagrees, commands.values())), 0),
        judge(
            "dwell gprof against GNU's, on the largest",
            largest["dwell gprof -b"] / largest["GNU gprof -b"],
            0.5,
        ),
    ]
