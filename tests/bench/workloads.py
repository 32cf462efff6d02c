"""The programs that are measured. To add one, put it in workloads/ and add a line here."""

from collections import namedtuple

# `rounds`, the program's only argument, should make its plain build run for about 0.3 s.
# `misplaced` is the most misplaced time, in percent, that a `dwell compile` build and a
# `-finstrument-functions -pg` build may have; None leaves the program out of that section.
Workload = namedtuple("Workload", "source arguments rounds misplaced")

DUKTAPE = "/usr/share/duktape/duktape.c -I/usr/share/duktape -lm"

WORKLOADS = {
    "calls": Workload("calls.c", "", 30_000_000, None),
    "script": Workload("script.c", DUKTAPE, 10, (15, 34)),
    "json": Workload("json.cpp", "", 10, (15, 61)),
    "image": Workload("image.c", "-lm", 3, (15, 12)),
}
