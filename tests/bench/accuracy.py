"""Misplaced time: how far a profile's self times are from perf's for the plain build."""

import collections
import re
import sqlite3

from builds import DWELL, SCRATCH, WORK, build_all, clear_scratch, judge, row, run, seconds
from workloads import WORKLOADS

OUTSIDE = "(outside the executable)"
PLAIN_SECONDS = 22
LONGEST_SECONDS = 120


def source_function(symbol):
    """Without clone suffixes, and with one name for a constructor's or destructor's aliases."""
    symbol = re.sub(r"\.(cold|isra|constprop|part|localalias)(\.\d+)?", "", symbol)
    return re.sub(r"([CD])2([EI])", r"\g<1>1\2", symbol)


def perf_profile(binary, rounds):
    run("perf", "record", "--quiet", "--output=perf.data", "-e", "cpu-clock:u", binary, str(rounds))
    options = "-i perf.data --quiet --stdio --no-demangle --fields=sample,dso,sym -t |"
    profile = collections.Counter()
    for line in filter(str.strip, run("perf", "report", *options.split()).splitlines()):
        samples, module, symbol = (field.strip() for field in line.split("|"))
        symbol = symbol.removeprefix("[.] ")
        is_own = module == binary.name and not re.search("@plt|^0x", symbol)
        profile[source_function(symbol) if is_own else OUTSIDE] += int(samples)
    return profile


def gprof_profile(binary, rounds):
    run(binary, str(rounds))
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


def figures(workload):
    binaries = build_all(workload, ["plain", "gprof", "dwell", "both"])
    clear_scratch()
    pace = {
        kind: seconds(path, workload.rounds) / workload.rounds for kind, path in binaries.items()
    }
    rounds = {
        kind: int(min(PLAIN_SECONDS / pace["plain"], LONGEST_SECONDS / pace[kind])) for kind in pace
    }
    truth = perf_profile(binaries["plain"], rounds["plain"])
    symbols = {
        source_function(line.split()[-1]) for line in run("nm", binaries["plain"]).splitlines()
    }
    result = {
        "noise": misplaced(perf_profile(binaries["plain"], rounds["plain"]), truth),
        "gprof": misplaced(gprof_profile(binaries["gprof"], rounds["gprof"]), truth),
    }
    for kind in ("dwell", "both"):
        run(WORK / "deny", "perf", DWELL, "run", "--quiet", binaries[kind], str(rounds[kind]))
        result[kind] = misplaced(dwell_profile(binaries[kind], symbols.__contains__), truth)
    result["both-as-built"] = misplaced(dwell_profile(binaries["both"], lambda _: True), truth)
    return result


TITLES = {
    "noise": "perf, a second time",
    "gprof": "gprof",
    "dwell": "dwell compile",
    "both": "dwell, -finstrument-functions -pg",
    "both-as-built": "  with hosts as that build has them",
}


def measure(_repeats):
    table = {name: figures(workload) for name, workload in WORKLOADS.items() if workload.misplaced}
    row("\nMisplaced time".ljust(45), *table)
    for kind, title in TITLES.items():
        row(title, *(f"{found[kind]:.1f}%" for found in table.values()))
    return [
        judge(f"{TITLES[kind]}, {name}", found[kind], limit, "%")
        for name, found in table.items()
        for kind, limit in zip(("dwell", "both"), WORKLOADS[name].misplaced)
    ]
