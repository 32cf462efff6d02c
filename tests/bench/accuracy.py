"""How far a profile's self times are from perf's for the plain build, and its total from that
build's own."""

import collections
import re
import resource
import sqlite3
import statistics

from builds import DWELL, SCRATCH, SETTINGS, WORK, build_all, clear_scratch, in_threads
from builds import judge, row, run, seconds, title_of
from harness import source_function
from workloads import OTHERS, WORKLOADS

OUTSIDE = "(outside the executable)"
# Of CPU time. Samples in hooks tell nothing, so dwell's builds do all or half the plain one's work.
SECONDS = 21
MOST_SECONDS = 100
PROGRAMS = {name: each for name, each in {**WORKLOADS, **OTHERS}.items() if name != "calls"}


def perf_profile(binary, command):
    run("perf", "record", "--quiet", "--output=perf.data", "-e", "cpu-clock:u", *command)
    options = "-i perf.data --quiet --stdio --no-demangle --fields=sample,dso,sym -t |"
    profile = collections.Counter()
    for line in filter(str.strip, run("perf", "report", *options.split()).splitlines()):
        samples, module, symbol = (field.strip() for field in line.split("|"))
        symbol = symbol.removeprefix("[.] ")
        is_own = module == binary.name and not re.search("@plt|^0x", symbol)
        profile[source_function(symbol) if is_own else OUTSIDE] += int(samples)
    return profile


def gprof_profile(binary, command):
    run(*command)
    profile = collections.Counter()
    for line in run("gprof", "--brief", "--flat-profile", "--no-demangle", binary).splitlines():
        fields = line.split()
        if len(fields) >= 4 and re.fullmatch(r"[\d.]+", fields[0]):
            profile[source_function(fields[-1])] += float(fields[2])
    return profile


def dwell_profile(binary, has_own_code):
    """Inlined code goes to its host: the nearest caller for which `has_own_code` holds."""
    query = """SELECT stacks.id, parent_id, inlined, stacks.self_ns, symbol, module
               FROM stacks JOIN flat USING (function_id) ORDER BY 1"""
    profile, hosts = collections.Counter(), {None: OUTSIDE}
    for context, parent, inlined, ns, symbol, module in sqlite3.connect(
        SCRATCH / "dwell.db"
    ).execute(query):
        name = source_function(symbol) if symbol and module == binary.name else OUTSIDE
        is_host = not inlined and (name == OUTSIDE or has_own_code(name))
        hosts[context] = name if is_host else hosts[parent]
        profile[hosts[context]] += ns
    return profile


def misplaced(profile, truth):
    ours, theirs = sum(profile.values()), sum(truth.values())
    return 50 * sum(abs(profile[name] / ours - truth[name] / theirs) for name in {*profile, *truth})


def record(command):
    run(WORK / "deny", "perf", DWELL, "run", "--quiet", *command)


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def total_error(binaries, rounds, threads, repeats):
    """In percent. The machine's pace drifts, so it comes from pairs of short runs."""
    ratios = []
    for _ in range(repeats):
        clear_scratch()
        plain = cpu_seconds(in_threads(threads, binaries["plain"], rounds))
        record(in_threads(threads, binaries["dwell"], rounds))
        ((ns,),) = sqlite3.connect(SCRATCH / "dwell.db").execute("SELECT sum(cpu_ns) FROM threads")
        ratios.append(ns / 1e9 / plain)
    return 100 * (statistics.median(ratios) - 1)


def figures(workload, setting, repeats):
    family, threads = setting
    with_peers = setting == SETTINGS[0]
    binaries = build_all(workload, ["plain", "dwell", "both", *["gprof"] * with_peers], family)
    clear_scratch()
    paces = {
        kind: threads * seconds(*in_threads(threads, path, workload.rounds)) / workload.rounds
        for kind, path in binaries.items()
    }
    lengths = dict.fromkeys(paces, SECONDS)
    lengths["dwell"] *= max(paces["dwell"] / paces["plain"], 1)
    lengths["both"] *= max(paces["both"] / paces["plain"] / 2, 1)
    commands = {
        kind: in_threads(threads, path, int(min(lengths[kind], MOST_SECONDS) / paces[kind]) + 1)
        for kind, path in binaries.items()
    }
    truth = perf_profile(binaries["plain"], commands["plain"])
    symbols = {
        source_function(line.split()[-1]) for line in run("nm", binaries["plain"]).splitlines()
    }
    result = {}
    if with_peers:
        result["gprof"] = misplaced(gprof_profile(binaries["gprof"], commands["gprof"]), truth)
    for kind in ("dwell", "both"):
        record(commands[kind])
        result[kind] = misplaced(dwell_profile(binaries[kind], symbols.__contains__), truth)
    result["total"] = total_error(binaries, 2 * workload.rounds, threads, min(repeats, 3))
    return result


TITLES = {
    "gprof": "gprof",
    "dwell": "dwell compile",
    "both": "dwell, -finstrument-functions -pg",
    "total": "the CPU total of dwell compile is off by",
}


def compare(setting, repeats):
    table = {name: figures(workload, setting, repeats) for name, workload in PROGRAMS.items()}
    row(f"\nMisplaced time: {title_of(setting)}".ljust(45), *table)
    for kind in table["script"]:
        row(TITLES[kind], *(f"{found[kind]:.1f}%" for found in table.values()))

    def worst(kind, suffix=""):
        names = [name for name in table if PROGRAMS[name].source.endswith(suffix)]
        return max(abs(table[name][kind]) for name in names)

    return [
        judge("dwell compile, at worst", worst("dwell"), 12, "%"),
        judge("both hooks, at worst in C", worst("both", ".c"), 20, "%"),
        judge("both hooks, at worst in C++", worst("both", ".cpp"), 35, "%"),
        judge("the CPU total, at worst", worst("total"), 15, "%"),
    ]


def measure(repeats):
    return [met for setting in SETTINGS for met in compare(setting, repeats)]
