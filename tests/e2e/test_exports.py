"""`dwell export`, as other people's programs read it."""

import collections
import json
import re
import xml.etree.ElementTree as ElementTree

import pytest

from harness import ROOT

FORMATS = ["chrome", "speedscope", "folded", "svg", "pprof", "callgrind", "dot"]
FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(params=["plain", "odd"])
def tour(request, shop):
    """With odd names too."""
    shop.dwell("run", "--counters", "page-faults", shop.build("tour.c"), request.param)
    return shop


def export(shop, format, *options):
    shop.dwell("export", "--format", format, "-o", format, *options)
    return shop.folder / format


def read_with_node(shop, format):
    script = ROOT / "tests" / "browser" / "readers.js"
    return json.loads(shop.execute("node", script, format, export(shop, format)).stdout)


def by_name(shop, column, view="flat", where="true"):
    query = f"SELECT name, sum({column}) FROM {view} WHERE {where} GROUP BY 1 HAVING sum({column})"
    return dict(shop.rows(query))


def folded(shop, *options):
    lines = export(shop, "folded", *options).read_text().splitlines()
    return {path.replace("\\x3b", ";"): int(n) for path, n in (x.rsplit(" ", 1) for x in lines)}


def stacks(shop, column="self_ns", where="true"):
    query = f"SELECT path, sum({column}) FROM stacks WHERE {where} AND {column} GROUP BY 1"
    return dict(shop.rows(query))


def test_chrome(tour):
    trace = read_with_node(tour, "chrome")
    names = dict(tour.rows("SELECT id, name FROM threads"))
    assert {thread["id"]: thread["name"] for thread in trace["threads"]} == names
    assert sorted(trace["arrows"]) == [[1, 2], [1, 3]]
    for thread in trace["threads"]:
        query = "SELECT * FROM timeline WHERE thread_id = ? AND kind != 'wait' ORDER BY id"
        calls = [
            [name, depth - 1, round(1000 * start), round(1000 * (start + length))]
            for name, depth, start, length in thread["slices"]
            if depth and not name.startswith(("waiting: ", "start"))
        ]
        assert calls == [
            [row["name"], row["depth"], row["start_ns"], row["end_ns"]]
            for row in tour.rows(query, thread["id"])
        ]
    naps = [s[3] for t in trace["threads"] for s in t["slices"] if s[0] == "waiting: sleep"]
    slept = by_name(tour, "end_ns - start_ns", "timeline", "kind = 'wait'")["sleep"]
    assert round(1000 * sum(naps)) == slept


def test_speedscope(tour):
    assert read_with_node(tour, "speedscope") == []
    file = json.loads((tour.folder / "speedscope").read_text())
    names = [frame["name"] for frame in file["shared"]["frames"]]
    whole, *others = file["profiles"]
    weights = collections.Counter()
    for stack, weight in zip(whole["samples"], whole["weights"], strict=True):
        weights[";".join(names[frame] for frame in stack)] += weight
    assert weights == stacks(tour)
    threads = [sum(p["weights"]) for p in others if p["type"] == "sampled"]
    assert threads == [ns for (ns,) in tour.rows("SELECT cpu_ns FROM threads ORDER BY id")]
    lengths = collections.Counter()
    for events in (p["events"] for p in others if p["type"] == "evented"):
        assert [event["at"] for event in events] == sorted(event["at"] for event in events)
        opened = []
        for event in events:
            if event["type"] == "O":
                opened.append(event)
                continue
            assert opened[-1]["frame"] == event["frame"]
            lengths[names[event["frame"]]] += event["at"] - opened.pop()["at"]
        assert not opened
    calls = by_name(tour, "end_ns - start_ns", "timeline", "kind != 'wait'")
    assert {name: lengths[name] for name in calls} == calls


def test_folded(tour):
    assert folded(tour) == stacks(tour)
    drawing = tour.execute("perl", FLAMEGRAPH, "--minwidth=0", "folded")
    assert drawing.stderr == ""
    assert f"all ({sum(stacks(tour).values()):,} samples" in drawing.stdout
    assert f"heavily ({tour.flat('heavily')['total_ns']:,} samples" in drawing.stdout


def test_svg(tour):
    drawing = ElementTree.parse(export(tour, "svg")).getroot()
    widths = collections.Counter()
    for box in drawing.findall(f"{SVG}svg"):
        widths[box.find(f"{SVG}title").text.rsplit(": ", 1)[0]] += float(box.get("width"))
    totals = by_name(tour, "total_ns", "stacks")
    scale = widths["main"] / totals["main"]
    assert scale * sum(stacks(tour).values()) == pytest.approx(1256, abs=0.1)
    for name, total in totals.items():
        assert widths[name] == pytest.approx(scale * total, abs=1.5)


def pprof_top(shop, kind, *options):
    command = ["go", "tool", "pprof", "-top", "-nodefraction=0", f"-sample_index={kind}", *options]
    result = shop.execute(*command, "pprof", env={"HOME": str(shop.folder)})
    rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)$", result.stdout, re.M)
    assert result.stderr == ""
    return [{row[2]: int(row[at]) for row in rows if int(row[at])} for at in (0, 1)]


def test_pprof(tour):
    export(tour, "pprof")
    for kind, column in ("cpu", "ns"), ("wait", "wait_ns"), ("page_faults", "page_faults"):
        flat, cumulative = pprof_top(tour, kind, *["-unit=ns"] * column.endswith("ns"))
        assert flat == by_name(tour, f"self_{column}")
        assert cumulative == by_name(tour, f"total_{column}")
    assert pprof_top(tour, "calls")[0] == tour.calls()
    lines = pprof_top(tour, "cpu", "-unit=ns", "-lines")[0]
    query = "SELECT name || ' ' || file || ':' || line, self_ns FROM lines WHERE name = 'touches'"
    assert dict(tour.rows(query + " AND self_ns")).items() <= lines.items()


def test_callgrind(tour):
    def annotate(*options):
        words = ["--auto=no", "--threshold=100", "--show-percs=no", *options, "callgrind"]
        result = tour.execute("callgrind_annotate", *words)
        assert result.stderr == ""
        rows = re.findall(r"^ *([\d,]+) +([\d,]+) +([\d,]+) +(\S.*)$", result.stdout, re.M)
        return [([int(n.replace(",", "")) for n in row[:3]], row[3]) for row in rows]

    export(tour, "callgrind")
    (sums, title), *rows = annotate()
    columns = ["self_ns", "self_wait_ns", "self_page_faults"]
    assert title == "PROGRAM TOTALS"
    for at, column in enumerate(columns):
        expected = by_name(tour, column)
        assert sums[at] == sum(expected.values()) == sum(costs[at] for costs, _ in rows)
        for name, amount in expected.items():
            assert amount == sum(c[at] for c, text in rows if f":{name} [" in f"{text} [")
    inclusive = annotate("--inclusive=yes")
    for name in "heavily", "lightly", "helps":
        (costs,) = (costs for costs, text in inclusive if f":{name} [" in text)
        assert costs[0] == tour.flat(name)["total_ns"]


def test_dot(tour):
    result = tour.execute("dot", "-Tjson", export(tour, "dot", "--min", "0"))
    graph = json.loads(result.stdout)
    nodes = graph["objects"]
    names = [next(op["text"] for op in node["_ldraw_"] if op["op"] == "T") for node in nodes]
    assert result.stderr == ""
    for column in "self", "total":
        found = {name: int(node[column]) for name, node in zip(names, nodes) if int(node[column])}
        assert found == by_name(tour, f"{column}_ns")
    edges = {(names[e["tail"]], names[e["head"]]): int(e["total"]) for e in graph["edges"]}
    assert edges[("heavily", "works")] == tour.arcs("total_ns")[("heavily", "works")]
    assert {arc for arc in tour.arcs() if arc[0]} <= set(edges)
    assert export(tour, "dot", "--top", "3").read_text().count("fillcolor") == 3


def test_filters_are_those_of_the_reports(shop):
    shop.dwell("run", "--counters", "page-faults", shop.build("tour.c"))
    assert folded(shop, "--thread", "helper") == stacks(shop, where="thread_id = 2")
    assert folded(shop, "--process", "2") == stacks(shop, where="thread_id = 3")
    assert folded(shop, "--metric", "page-faults") == stacks(shop, "self_page_faults")
    assert folded(shop, "--time", "wait") == stacks(shop, "self_wait_ns")
    assert sum(folded(shop, "-f", "lightly").values()) == shop.flat("lightly")["total_ns"]
    assert folded(shop, "--depth", "1")["main"] == shop.flat("main")["total_ns"]
    inverted = folded(shop, "--bottom-up")
    assert inverted["works;lightly;helps"] == stacks(shop)["helps;lightly;works"]
    assert sum(inverted.values()) == sum(stacks(shop).values())
    for format in set(FORMATS) - {"pprof", "speedscope"}:
        assert "heavily" in export(shop, format).read_text()
        assert "heavily" not in export(shop, format, "--hide", "heavily").read_text()
        assert "heavily" not in export(shop, format, "--thread", "2").read_text()
    (nap,) = shop.rows("SELECT * FROM timeline WHERE name = 'naps' AND thread_id = 2")
    window = ["--from", f"{nap['start_ns'] + 1}ns", "--to", f"{nap['end_ns']}ns"]
    events = json.loads(export(shop, "chrome", *window).read_text())["traceEvents"]
    assert {e["name"] for e in events if e["cat"] == "call"} == {"main", "hires", "helps", "naps"}
    kept = export(shop, "svg").read_text()
    shop.refusal("export", "--format", "svg", "--inlined", "-f", "nothing", "-o", "svg")
    assert (shop.folder / "svg").read_text() == kept
    refusal = shop.refusal("export", "--format", "folded", *window, status=2)
    assert "has no use for --from" in refusal


@pytest.mark.parametrize("format", FORMATS)
def test_a_gmon_file_and_a_full_disk(shop, format):
    program = shop.build("cycles.c", "plain", flags=("-O2", "-pg"))
    shop.execute(program)
    shop.dwell("import", program, "gmon.out")
    assert export(shop, format).stat().st_size
    assert "No space left" in shop.refusal("export", "--format", format, "-o", "/dev/full")
