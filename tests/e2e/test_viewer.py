"""`dwell html`, in a browser. tests/browser/views.js has the checks."""

import base64
import re
import zlib

import pytest

from harness import DWELL, ROOT
from parallel import build_mpi, launch

WORKLOADS = ROOT / "tests" / "bench" / "workloads"


def browse(shop, *checks):
    script = ROOT / "tests" / "browser" / "views.js"
    shop.execute("node", script, *checks, env={"PROFILER": str(DWELL)}, timeout=120)


def tour(shop, *arguments):
    shop.dwell("run", "--counters", "page-faults", shop.build("tour.c"), *arguments)


def packed_text(path):
    (block,) = re.findall(r'id="json">([^<]*)<', path.read_text())
    return zlib.decompress(base64.b64decode(block)).decode()


@pytest.mark.parametrize(
    "checks",
    [
        ["overview", "flatProfile", "callersAndGraph", "roofline", "selection"],
        ["flames", "flamesOfOtherKinds", "timeline"],
    ],
    ids=["tables", "canvases"],
)
def test_views_agree_with_the_database(shop, checks):
    tour(shop)
    shop.dwell("html")
    browse(shop, *checks)


def test_a_large_profile(shop):
    shop.profile(shop.build(WORKLOADS / "json.cpp", flags=("-O1",)), "1")
    shop.dwell("html")
    browse(shop, "overview", "flatProfile", "everyView")


def test_source_and_its_absence(shop):
    shop.dwell("compile", "gcc", "-O1", "--coverage", ROOT / "examples" / "primes.c", "-o", "prog")
    shop.profile("./prog")
    assert "with the text of 1 source file in it" in shop.dwell("html").stderr
    assert "no source text" in shop.dwell("html", "--no-source", "-o", "bare.html").stderr
    assert "n % divisor" in packed_text(shop.folder / "dwell.html")
    assert "divisor" not in packed_text(shop.folder / "bare.html")
    browse(shop, "source")


def test_openmp(shop):
    program = shop.build("teams.c", flags=("-O2", "-fopenmp"))
    shop.profile(program, "triangle", env={"OMP_NUM_THREADS": "3", "OMP_SCHEDULE": "static"})
    shop.dwell("html")
    browse(shop, "imbalance", "everyView")


def test_mpi(shop):
    program = build_mpi(shop, "openmpi", ROOT / "examples" / "broadcast.c")
    launch(shop, "openmpi", 4, program, "1024", "10")
    shop.dwell("html")
    browse(shop, "imbalance", "matrix", "everyView")


def test_two_runs(shop):
    tour(shop)
    tour(shop, "slower")
    shop.dwell("html", "--diff", "dwell.db.old")
    browse(shop, "difference")


def test_names_stay_text(shop):
    tour(shop, "odd")
    shop.dwell("html", "--diff", "dwell.db")
    browse(shop, "oddNames")


def test_views_without_data_say_how_to_get_it(shop):
    shop.execute(shop.build("cycles.c", "plain", flags=("-O2", "-pg")))
    shop.dwell("import", shop.build("cycles.c", "plain", flags=("-O2", "-pg")), "gmon.out")
    shop.dwell("html", env={"PATH": "/nowhere"})
    assert '"graph":null' in packed_text(shop.folder / "dwell.html")
    browse(shop, "advice")


def test_a_failure_leaves_the_old_page(shop):
    shop.profile(shop.build("arcs.c"))
    shop.dwell("html")
    page = (shop.folder / "dwell.html").read_bytes()
    assert "missing.db" in shop.refusal("html", "--diff", "missing.db")
    assert (shop.folder / "dwell.html").read_bytes() == page
