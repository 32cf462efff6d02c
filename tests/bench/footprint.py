"""The analyzer's time, and the runtime's memory and start-up."""

import statistics

from builds import DWELL, SCRATCH, build_all, clear_scratch, judge, peak_megabytes, run, seconds
from workloads import WORKLOADS, Workload


def import_and_report(binary, rounds, repeats):
    clear_scratch()
    run(binary, str(rounds))
    times = []
    for _ in range(repeats):
        (SCRATCH / "dwell.db").unlink(missing_ok=True)
        times.append(seconds(DWELL, "report"))
    return statistics.median(times)


def start_up_ms(repeats):
    binaries = build_all(Workload("nothing.c"), ["plain", "dwell"])
    extra = []
    for _ in range(30 * repeats):
        clear_scratch()
        extra.append(seconds(binaries["dwell"]) - seconds(binaries["plain"]))
    return statistics.median(extra) * 1000


def measure(repeats):
    script = WORKLOADS["script"]
    binaries = build_all(script, ["plain", "dwell"])
    rounds = script.rounds
    print("\nFootprint")
    peak = {kind: peak_megabytes(binary, 10 * rounds) for kind, binary in binaries.items()}
    return [
        judge(
            "import and report of script",
            import_and_report(binaries["dwell"], rounds, repeats),
            0.3,
            " s",
        ),
        judge(
            "the same, ten times longer",
            import_and_report(binaries["dwell"], 10 * rounds, repeats),
            0.3,
            " s",
        ),
        judge("memory added to script", peak["dwell"] - peak["plain"], 16, " MB"),
        judge("start-up and exit", start_up_ms(repeats), 2, " ms"),
    ]
