"""report, tree and sql."""

import csv
import io
import json
import re

import pytest

from harness import ROOT


def data(shop, *command):
    return json.loads(shop.dwell(*command, "--format", "json").stdout)


def names(shop, *options):
    return [row["name"] for row in data(shop, "report", "--flat", *options)]


def entry(report, name):
    """The lines of one function's entry in the call graph, as lists of words."""
    graph = report[report.index("Call graph") :]
    (block,) = (b for b in graph.split("-" * 79) if re.search(rf"^\[\d+\].*  {name} ", b, re.M))
    return [line.split() for line in block.splitlines() if re.search(r"\d", line)]


@pytest.fixture
def arcs(shop):
    shop.profile(shop.build("arcs.c"))
    return shop


def test_call_graph_reads_like_gprofs(arcs):
    report = arcs.dwell("report").stdout
    calls, arc = arcs.calls(), arcs.arcs()
    recursive = arc["descend", "descend"]
    words = sum(entry(report, "descend"), [])
    assert f"{calls['descend'] - recursive:,}+{recursive:,}" in words
    assert f"{arc['main', 'descend']:,}/{calls['descend']:,}" in words
    assert f"{arc['descend', 'leaf']:,}/{calls['leaf']:,}" in words
    assert entry(report, "main")[0][-1] == "<spontaneous>"
    assert set(re.findall(r"(\w+) <cycle 1>", report)) == {"even", "odd"}
    assert "<cycle 2>" not in report


def test_parts_of_the_report(arcs):
    assert "Call graph" not in arcs.dwell("report", "--flat").stdout
    assert "Flat profile" not in arcs.dwell("report", "--graph").stdout
    assert arcs.dwell("report", "-o", "out.txt").stdout == ""
    assert (arcs.folder / "out.txt").read_text() == arcs.dwell("report").stdout


def test_uncertainty_is_shown_only_where_there_is_some(shop):
    shop.profile(shop.build("brief.c"))
    lines = {
        line.split()[-1]: line
        for line in shop.dwell("report", "--flat").stdout.splitlines()
        if line
    }
    assert re.search(r"±\d+%|est\.", lines["tiny"])
    assert not re.search(r"±|est\.", lines["once"])


@pytest.mark.parametrize("part, view", [("--flat", "flat"), ("--graph", "arcs")])
def test_csv_and_json_equal_the_views(arcs, part, view):
    rows = data(arcs, "report", part)
    assert rows == data(arcs, "report")[view]
    stored = [dict(row) for row in arcs.rows(f"SELECT {', '.join(rows[0])} FROM {view}")]
    assert sorted(rows, key=repr) == sorted(stored, key=repr)
    table = csv.DictReader(io.StringIO(arcs.dwell("report", part, "--format", "csv").stdout))
    assert list(table) == [{k: "" if v is None else str(v) for k, v in r.items()} for r in rows]


@pytest.mark.parametrize(
    "key, column", [("self", "self_ns"), ("total", "total_ns"), ("calls", "calls")]
)
def test_sort_and_top(arcs, key, column):
    expected = arcs.rows(f"SELECT name FROM flat ORDER BY {column} DESC, name LIMIT 4")
    assert names(arcs, "--sort", key, "--top", "4") == [name for (name,) in expected]


def test_filters(shop):
    shop.profile(shop.build("names.cpp"))
    assert sorted(names(shop, "-f", "shapes::scale")) == [
        "shapes::scale(double)",
        "shapes::scale(int)",
    ]
    assert sorted(names(shop, "-f", "ma?n", "-f", "_ZN6shapes5scaleEi")) == [
        "main",
        "shapes::scale(int)",
    ]
    own = names(shop, "--source", "programs/*.cpp")
    assert "main" in own and not any(name.startswith("std::") for name in own)
    assert "main" in names(shop, "--module", "names")
    assert "no function" in shop.refusal("report", "--module", "names", "-f", "malloc")


@pytest.mark.parametrize(
    "option", [("--hide", "std::*", "--hide", "__gnu_cxx::*"), ("--hide-source", "/usr/*")]
)
def test_hiding_a_frame_keeps_what_it_called(shop, option):
    shop.profile(shop.build("names.cpp", flags=("-O0",)))
    before, orders = (
        shop.rows("SELECT * FROM flat WHERE name LIKE ?", f"shapes::{name}(%")[0]
        for name in ("before", "orders")
    )
    report = data(shop, "report", *option)
    assert not any(row["name"].startswith("std::sort") for row in report["flat"])
    (arc,) = (arc for arc in report["arcs"] if arc["callee"] == before["name"])
    assert (arc["caller"], arc["calls"]) == (orders["name"], before["calls"])
    assert arc["total_ns"] == before["total_ns"]
    (shown,) = (row for row in report["flat"] if row["name"] == orders["name"])
    assert shown["total_ns"] == orders["total_ns"] and shown["self_ns"] > orders["self_ns"]
    assert sum(row["self_ns"] for row in report["flat"]) == shop.value(
        "SELECT sum(self_ns) FROM flat"
    )


def test_hiding_inside_a_recursion_keeps_the_counts(arcs):
    flat = data(arcs, "report", "--flat", "--hide", "even", "--hide", "main")
    expected = {name: calls for name, calls in arcs.calls().items() if name not in ("even", "main")}
    assert {row["name"]: row["calls"] for row in flat if row["calls"]} == expected


def tree_paths(rows):
    paths = {None: ()}
    for row in rows:
        paths[row["id"]] = (*paths[row["parent_id"]], row["name"])
    return {";".join(paths[row["id"]]): row for row in rows}


def test_top_down_tree_joins_threads(shop):
    shop.profile(shop.build("tasks.c"), "threads")
    tree = tree_paths(data(shop, "tree"))
    stored = shop.rows("SELECT path, sum(calls), sum(total_ns) FROM stacks GROUP BY path")
    assert {path: (row["calls"], row["total_ns"]) for path, row in tree.items()} == {
        path: (calls, total) for path, calls, total in stored
    }
    assert re.search(r"8,000,000 {6}tick$", shop.dwell("tree").stdout, re.M)
    assert max(row["depth"] for row in data(shop, "tree", "--depth", "2")) == 1
    assert tree_paths(data(shop, "tree", "-f", "ticks"))["ticks;tick"]["calls"] == 8_004_000


def test_bottom_up_tree_divides_self_time_among_callers(shop):
    shop.profile(shop.build("callers.c"))
    tree = tree_paths(data(shop, "tree", "--bottom-up", "-f", "work"))
    assert list(tree) == ["work", "work;dear", "work;dear;main", "work;cheap", "work;cheap;main"]
    assert (tree["work;dear"]["calls"], tree["work;cheap"]["calls"]) == (1, 1000)
    assert tree["work;dear"]["self_ns"] == shop.arcs("self_ns")["dear", "work"]
    assert tree["work"]["self_ns"] == shop.flat("work")["self_ns"]


def test_sql(arcs):
    query = "SELECT name, calls, NULL AS x, 0.5 AS y FROM flat WHERE name = 'main'"
    assert arcs.dwell("sql", query).stdout == "name  calls  x    y\nmain      1     0.5\n"
    assert data(arcs, "sql", query) == [{"name": "main", "calls": 1, "x": None, "y": 0.5}]
    assert data(arcs, "sql", "SELECT name FROM flat WHERE 0") == []
    assert "no such column: nope" in arcs.refusal("sql", "SELECT nope FROM flat")
    assert "only reads" in arcs.refusal("sql", "DROP VIEW flat")


VIEWS = {
    "flat": "function_id name symbol module file line calls samples self_ns total_ns self_cycles "
    "total_cycles self_wait_ns total_wait_ns",
    "arcs": "caller_id callee_id caller callee calls total_ns total_wait_ns",
    "stacks": "id parent_id function_id thread_id path calls self_ns total_ns self_wait_ns "
    "total_wait_ns",
    "timeline": "thread_id stack_id kind name depth start_ns end_ns",
    "threads": "id process_id name creator_id creator_path start_ns end_ns cpu_ns wait_ns "
    "overhead_ns",
    "lines": "function_id file line self_ns count",
    "processes": "id parent_id host pid rank command exit_code signal",
}


def test_views_have_their_columns_and_are_documented(arcs):
    for view, columns in VIEWS.items():
        assert arcs.rows(f"SELECT {', '.join(columns.split())} FROM {view}")
    assert arcs.value("PRAGMA user_version") == 1
    manual = (ROOT / "docs" / "database.md").read_text()
    for (view,) in arcs.rows("SELECT name FROM sqlite_master WHERE type = 'view'"):
        for (column,) in arcs.rows("SELECT name FROM pragma_table_info(?)", view):
            assert f"`{view}`" in manual and f"`{column}`" in manual
