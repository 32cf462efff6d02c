"""Every command on a large profile, and on one that is about ten times as large."""

import shutil
import sqlite3
import subprocess

import builds
from builds import DWELL, SCRATCH, WORK, clear_scratch, interleaved, judge, row, run
from workloads import Workload

FUNCTIONS_PER_FILE = 1000
REPORTS = [
    "report",
    "report --flat",
    "report --format csv",
    "report --format json",
    "report --lines",
    "report --waits",
    "report --latency",
    "report --slowest 10",
    "report --split thread",
    "report --hide *3",
    "report --inlined",
    "tree",
    "tree --bottom-up",
    "tasks",
    "annotate",
    "annotate --asm",
]
FORMATS = "callgrind chrome dot folded gmon pprof speedscope svg".split()
OTHERS = [
    "gprof -b",
    "diff",
    "html -o written",
    "sql SELECT/**/max(length(path))FROM/**/stacks",
    *(f"export --format {name} -o written" for name in FORMATS),
]


def source_of(first, count):
    """A tree of functions, in which each calls eight."""
    lines = ["extern volatile unsigned long sink;"]
    for number in range(first, first + FUNCTIONS_PER_FILE):
        callees = [n for n in range(8 * number + 1, 8 * number + 9) if n < count]
        lines += [f"void f{n}(void);" for n in callees]
        calls = "".join(f"f{n}(); " for n in callees)
        work = f"for (int i = 0; i < {number % 997}; i++) sink++;"
        lines.append(f"void f{number}(void) {{ {calls}{work} }}")
    return "\n".join(lines)


def many_functions(count):
    folder = WORK / f"functions{count}"
    if not (folder / "done").exists():
        folder.mkdir(exist_ok=True)
        for first in range(0, count, FUNCTIONS_PER_FILE):
            (folder / f"{first}.c").write_text(source_of(first, count))
        command = f"ls *.c | xargs -P2 -n10 '{DWELL}' compile gcc -c && touch done"
        subprocess.run(command, shell=True, cwd=folder, check=True)
    main, program = builds.HERE / "workloads" / "wide.c", folder / "program"
    run(DWELL, "compile", "gcc", main, *folder.glob("*.o"), "-o", program)
    return [program, str(count // 20)]


def command_for(words, database):
    operands = {"gprof": [database], "diff": [database, database]}
    return [DWELL, *words, *operands.get(words[0], ["-i", database])]


def figures(name, program, repeats):
    recording, database = WORK / f"{name}.out", WORK / f"{name}.db"
    clear_scratch()
    shutil.rmtree(recording, ignore_errors=True)
    run(*program)
    (SCRATCH / "dwell.out").rename(recording)
    importing = [DWELL, "import", recording]
    found = {"import, peak MB": builds.peak_megabytes(*importing)}
    (SCRATCH / "dwell.db").rename(database)
    for view in "flat", "stacks":
        query = f"SELECT count(*) FROM {view}"
        ((found[f"rows of {view}"],),) = sqlite3.connect(database).execute(query)
    commands = {line: command_for(line.split(), database) for line in REPORTS + OTHERS}
    gmon = WORK / f"{name}.gmon"
    run(DWELL, "export", "--format", "gmon", "-i", database, "-o", gmon)
    commands["import of a gmon.out"] = [DWELL, "import", program[0], gmon]
    commands["doctor"] = [DWELL, "doctor", "-i", database, program[0]]
    if name.startswith("wide"):
        commands["regions"] = command_for(["regions"], database)
    return found, interleaved({"import": importing, **commands}, repeats)


def measure(repeats):
    bushy = builds.build(Workload("bushy.c"), "dwell")
    programs = {
        "wide": many_functions(20_000),
        "wider": many_functions(200_000),
        "bushy": [bushy, "1"],
        "bushier": [bushy, "1", "wide"],
    }
    sizes, times = {}, {}
    for name, program in programs.items():
        sizes[name], times[name] = figures(name, program, min(repeats, 3))
    row("\nGrowth, in s".ljust(45), *programs)
    for title in sizes["wide"]:
        row(title, *(f"{found[title]:.0f}" for found in sizes.values()))
    for title in times["wide"]:
        row(title[:44], *(f"{found[title]:.2f}" for found in times.values() if title in found))
    growth, command = max(
        (
            times[large][title]
            / times[small][title]
            * sizes[small]["rows of stacks"]
            / sizes[large]["rows of stacks"],
            title,
        )
        for small, large in (("wide", "wider"), ("bushy", "bushier"))
        for title in times[small]
    )
    report_seconds, report = max((found[r], r) for found in times.values() for r in REPORTS)
    return [
        judge("the slowest import", max(found["import"] for found in times.values()), 5, " s"),
        judge("its memory", max(found["import, peak MB"] for found in sizes.values()), 1000, " MB"),
        judge(f"the slowest report, {report}", report_seconds, 1, " s"),
        # The larger profiles no longer fit in the caches.
        judge(f"the most that the time for a context grows, {command}", growth, 1.5),
    ]
