"""The analyzer beside uftrace's and gprof's."""

import shutil

from builds import DWELL, SCRATCH, WORK, build_all, clear_scratch, interleaved, judge, row, run
from workloads import OTHERS, WORKLOADS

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


def first_reports(workload, repeats):
    """Each tool's report of one run, from what its runtime has written."""
    binaries = build_all(workload, ["gprof", "dwell"])
    traces = WORK / "traces"
    clear_scratch()
    for binary in binaries.values():
        run(binary, str(workload.rounds))
    run("uftrace", "record", "--no-event", binaries["gprof"], str(workload.rounds))
    SCRATCH.rename(traces)
    try:
        commands = {
            "dwell report": ["env", f"DWELL_OUTPUT={traces}/dwell.out", DWELL, "report"],
            "gprof -b": ["env", "gprof", "-b", binaries["gprof"], traces / "gmon.out"],
        }
        slow = {"uftrace report": ["uftrace", "report", "-d", traces / "uftrace.data"]}
        return interleaved(commands, repeats) | interleaved(slow, 1)
    finally:
        shutil.rmtree(traces)


def compare_first_reports(repeats):
    # uftrace would write 7 GB for calls, and crashes lua.
    programs = {n: each for n, each in (WORKLOADS | OTHERS).items() if n not in ("calls", "lua")}
    times = {name: first_reports(workload, repeats) for name, workload in programs.items()}
    row("\nImport and report, in ms".ljust(45), *times)
    for title in times["script"]:
        row(title, *(f"{1000 * best[title]:.0f}" for best in times.values()))
    sums = {title: sum(best[title] for best in times.values()) for title in times["script"]}
    return [
        judge("dwell / uftrace, in all", sums["dwell report"] / sums["uftrace report"], 0.01),
        judge("dwell / gprof, in all", sums["dwell report"] / sums["gprof -b"], 1),
    ]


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
        *compare_first_reports(repeats),
    ]
