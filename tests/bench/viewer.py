"""The page and the exports, for a usual profile and a large one."""

import json
import statistics

import builds
from builds import DWELL, HERE, ROOT, WORK, clear_scratch, interleaved, judge, row, run
from workloads import WORKLOADS

FORMATS = ["chrome", "speedscope", "folded", "svg", "pprof", "callgrind", "dot"]
SIZES = "SELECT (SELECT count(*) FROM stacks) AS contexts, timeline_calls FROM run"


def record():
    script, bushy = WORKLOADS["script"], WORK / "bushy"
    run(DWELL, "compile", "gcc", "-O2", HERE / "workloads" / "bushy.c", "-o", bushy)
    commands = {
        "script": [builds.build(script, "dwell"), str(script.rounds)],
        "large": ["--trace", bushy, "10"],
        "longer": ["--trace", bushy, "50"],
    }
    for name, command in commands.items():
        clear_scratch()
        run(DWELL, "run", "-q", "-o", WORK / f"{name}.db", *command)
    return {name: WORK / f"{name}.db" for name in commands}


def writers(database):
    page = [DWELL, "html", "-i", database, "-o", database.with_suffix(".html")]
    export = [DWELL, "export", "-i", database, "-o", "exported", "--format"]
    return {"dwell html": page, **{f"dwell export --format {f}": [*export, f] for f in FORMATS}}


def measure_browser(page):
    figures = json.loads(run("node", ROOT / "tests" / "browser" / "speed.js", page))
    row("The large page, in ms", "opens", "median", "9 in 10", "worst")
    for name, view in figures.items():
        redraws = sorted(view["redraws"])
        view["most"] = redraws[len(redraws) * 9 // 10]
        cells = view["open"], statistics.median(redraws), view["most"], redraws[-1]
        row(name, *(f"{ms:.1f}" for ms in cells))
    return [
        judge("opening", max(view["open"] for view in figures.values()) / 1000, 2, " s"),
        judge("nine in ten redraws", max(view["most"] for view in figures.values()), 16, " ms"),
    ]


def measure(repeats):
    databases = record()
    times = {name: interleaved(writers(db), min(repeats, 3)) for name, db in databases.items()}
    sizes = [
        json.loads(run(DWELL, "sql", "-i", db, "--format=json", SIZES))[0]
        for db in databases.values()
    ]
    megabytes = [db.with_suffix(".html").stat().st_size / 1e6 for db in databases.values()]
    print()
    row("Pages and exports, in s", *databases)
    for column in sizes[0]:
        row(column, *(size[column] for size in sizes))
    for title in times["script"]:
        row(title, *(f"{best[title]:.2f}" for best in times.values()))
    row("the page, in MB", *(f"{size:.2f}" for size in megabytes))
    for title in (f"dwell export --format {name}" for name in FORMATS[:2]):
        peaks = [builds.peak_megabytes(*writers(db)[title]) for db in databases.values()]
        row(f"{title}, peak MB", *(f"{peak:.0f}" for peak in peaks))
    return [
        judge("script's page", megabytes[0], 3, " MB"),
        judge("writing the large page", times["large"]["dwell html"], 3, " s"),
        *measure_browser(databases["large"].with_suffix(".html")),
    ]
