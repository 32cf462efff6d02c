"""Files from strangers: damaged and hostile ones cost little, run nothing and open nothing."""

import contextlib
import itertools
import os
import resource
import shutil
import sqlite3
import struct

import pytest

from harness import DWELL, Workshop

MOST_MEGABYTES = 400
MOST_CPU_SECONDS = 10
PAGE = 4096
FOR_EVER = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
SLOW = "trim(printf('%.*c', 30000, 'a'), printf('%.*c', 30000, 'b') || 'a')"
READERS = [["report"], ["sql", "SELECT count(*) FROM note_rows"]]


def cap_time():
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


CAPS = {
    "preexec_fn": cap_time,
    "env": {
        "ASAN_OPTIONS": f"hard_rss_limit_mb={MOST_MEGABYTES}:quarantine_size_mb=8"
        ":malloc_context_size=0"
    },
}


def answer(shop, *arguments):
    return shop.dwell(*arguments, **CAPS).stdout


def refusal(shop, *arguments):
    return shop.refusal(*arguments, **CAPS)


@pytest.fixture(scope="module")
def original(tmp_path_factory, binaries):
    shop = Workshop(tmp_path_factory.mktemp("original"), binaries)
    shop.profile(shop.build("arcs.c"))
    return shop.folder / "dwell.db"


@pytest.fixture
def database(shop, original):
    return shutil.copyfile(original, shop.folder / "dwell.db")


def change(database, script):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {script}")


def add_rows(shop, table, count, **values):
    """Copies of the first row. In `values`, i is the new id. Returns the first of them."""
    first = shop.value(f"SELECT max(id) + 1 FROM {table}")
    columns = [row["name"] for row in shop.rows(f"PRAGMA table_info({table})")]
    change(
        shop.folder / "dwell.db",
        f"WITH RECURSIVE n (i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM n LIMIT {count})"
        f"INSERT INTO {table} SELECT {', '.join({'id': 'i', **values}.get(c, c) for c in columns)} "
        f"FROM n, {table} WHERE id = 1",
    )
    return first


def repeated(text, count):
    return f"replace(hex(zeroblob({count})), '00', '{text}')"


def rewrite_entry(name, sql):
    quoted = sql.replace("'", "''")
    return (
        "PRAGMA writable_schema = ON;"
        f"UPDATE sqlite_master SET sql = '{quoted}' WHERE name = '{name}'"
    )


def test_views_from_the_file_never_run(shop, database):
    before = answer(shop, "sql", "SELECT * FROM flat")
    change(
        database,
        f"DROP VIEW flat; CREATE VIEW flat AS {FOR_EVER};"
        "CREATE VIEW mine AS SELECT zeroblob(900000000) || 'x';"
        f"CREATE TRIGGER t BEFORE DELETE ON note_rows BEGIN {FOR_EVER}; END",
    )
    assert answer(shop, "sql", "SELECT * FROM flat") == before
    assert "runs no view" in refusal(shop, "sql", "SELECT * FROM mine")
    assert "failed" in refusal(shop, "sql", "SELECT * FROM main.flat")
    assert "only reads" in refusal(shop, "sql", "DELETE FROM note_rows")


def test_a_view_that_doubles_as_it_is_parsed(shop, database):
    steps = (f"t{i + 1} AS (SELECT (SELECT x FROM t{i}) AS x FROM t{i})" for i in range(40))
    view = f"WITH t0 AS (SELECT 1 AS x), {', '.join(steps)} SELECT x FROM t40"
    change(database, f"CREATE VIEW mine AS {view}")
    assert "main" in answer(shop, "sql", "SELECT name FROM flat")
    assert "out of memory" in refusal(shop, "sql", "SELECT * FROM mine")


def test_what_users_add_keeps_working(shop, database):
    before = answer(shop, "tree", "--time-order")
    change(
        database,
        "CREATE INDEX by_name ON function_rows (lower(name)); CREATE INDEX e ON event_rows (id);"
        "ALTER TABLE function_rows ADD COLUMN mark TEXT; CREATE TABLE grades (grade);"
        "INSERT INTO grades VALUES ('A'); ANALYZE; PRAGMA page_size = 65536; VACUUM;"
        "PRAGMA journal_mode = WAL",
    )
    assert answer(shop, "tree", "--time-order") == before
    query = "CREATE TEMP VIEW v AS SELECT grade FROM grades, run; SELECT * FROM v; DROP VIEW v"
    assert answer(shop, "sql", query) == "grade\nA\n"


SCHEMAS = {
    "view": ("note_rows is not", f"DROP TABLE note_rows; CREATE VIEW note_rows AS {FOR_EVER}"),
    "virtual": (
        "note_rows is not",
        "DROP TABLE note_rows; CREATE VIRTUAL TABLE note_rows USING fts4(id, text)",
    ),
    "generated": (
        "generated column",
        rewrite_entry("note_rows", f"CREATE TABLE note_rows (id INTEGER, text AS ({SLOW}))"),
    ),
    "statistics": (
        "generated column",
        "ANALYZE; INSERT INTO sqlite_stat1 SELECT a.name, 1, 1 FROM flat AS a, flat;"
        + rewrite_entry("sqlite_stat1", f"CREATE TABLE sqlite_stat1 (tbl, idx, stat AS ({SLOW}))"),
    ),
    "long": ("too large", f"CREATE VIEW v AS SELECT '{'x' * 70000}'"),
    "many": ("too large", "".join(f"CREATE VIEW v{i} AS SELECT 1;" for i in range(999))),
}


@pytest.mark.parametrize("kind", SCHEMAS)
def test_foreign_schemas_are_refused(shop, database, kind):
    cause, script = SCHEMAS[kind]
    change(database, script)
    for command in READERS:
        assert cause in refusal(shop, *command)


def make_branch(file, page, child, cells=400):
    """Every cell of the page leads to the same child."""
    header = struct.pack(">BHHHBI", 5, 0, cells, PAGE - 8, 0, child)
    file.seek((page - 1) * PAGE)
    file.write((header + struct.pack(">H", PAGE - 8) * cells).ljust(PAGE - 8, b"\0"))
    file.write(struct.pack(">IB3x", child, 1))


@pytest.mark.parametrize("shape", ["repeated", "cyclic"])
def test_pages_that_are_reached_twice_are_refused(shop, database, shape):
    change(database, "INSERT INTO note_rows VALUES (NULL, 'x')")
    root = shop.value("SELECT rootpage FROM sqlite_master WHERE name = 'note_rows'")
    whole = database.read_bytes()
    pages = [root, *range(len(whole) // PAGE + 1, len(whole) // PAGE + 9)]
    with database.open("r+b") as file:
        for page, child in itertools.pairwise(pages):
            make_branch(file, page, *((child,) if shape == "repeated" else (root, 1)))
        file.write(whole[(root - 1) * PAGE : root * PAGE])
        file.seek(28)
        file.write(struct.pack(">I", pages[-1]))
    for command in READERS:
        assert "damaged" in refusal(shop, *command)


def test_rows_that_share_their_text_are_refused(shop, database):
    change(database, "DELETE FROM note_rows; INSERT INTO note_rows VALUES (1, 'x')")
    add_rows(shop, "note_rows", 6, text=f"'start' || {repeated('x', 200000)}")
    whole = bytearray(database.read_bytes())
    starts = [at for at in range(len(whole)) if whole.startswith(b"startxxx", at)]
    links = [at + len(whole[at:]) - len(whole[at + 5 :].lstrip(b"x")) for at in starts]
    assert "Note: startxxx" in answer(shop, "report")
    for link in links:
        whole[link : link + 4] = whole[links[0] : links[0] + 4]
    database.write_bytes(whole)
    assert "damaged" in refusal(shop, "report")


def test_a_database_opens_no_other_file(shop, database):
    bait = shop.folder / "bait"
    bait.write_text("private")
    change(
        database,
        f"UPDATE module_rows SET path = '{bait}'; UPDATE function_rows SET file = '{bait}';"
        f"UPDATE run_rows SET name = '{bait}', command = '{bait}'; PRAGMA journal_mode = WAL",
    )
    # A journal may end with the name of another one.
    magic, name = bytes.fromhex("d9d505f920a163d7"), bytes(bait)
    journal = magic.ljust(1024, b"\0") + name + struct.pack(">II", len(name), sum(name)) + magic
    (shop.folder / "dwell.db-journal").write_bytes(journal)
    os.mkfifo(shop.folder / "dwell.db-wal")
    for command in (["report"], ["tree", "-t"], ["tasks"], ["sql", "SELECT * FROM flat, run"]):
        # LeakSanitizer does not work under a tracer.
        traced = ["strace", "-fe", "trace=%file", "-o", "trace", DWELL, *command, "-i", "dwell.db"]
        assert "bait" in shop.execute(*traced, env={"ASAN_OPTIONS": "detect_leaks=0"}).stdout
        trace = (shop.folder / "trace").read_text()
        assert "/dwell.db" in trace and "bait" not in trace and "dwell.db-" not in trace


def test_long_text_is_cut(shop, database):
    change(
        database,
        f"UPDATE function_rows SET name = {repeated('a:', 30000)} || '{{lambda' WHERE id < 9;"
        f"UPDATE module_rows SET name = {repeated('m', 60000)}, path = {repeated('/', 60000)};"
        f"UPDATE run_rows SET command = {repeated('é', 1000000)}",
    )
    add_rows(shop, "function_rows", 8000, name="'f'", file="NULL")
    heading = answer(shop, "report", "-n", "1", "--hide-module", "*x*").splitlines()[0]
    assert "éé…, started" in heading and len(heading.encode()) < 66000


def add_chain(shop, length):
    """Returns its deepest context."""
    function = add_rows(shop, "function_rows", length, name="'f' || i")
    first = shop.value("SELECT max(id) + 1 FROM context_rows")
    parent, own = f"nullif(i - 1, {first - 1})", f"i + {function - first}"
    return add_rows(shop, "context_rows", length, parent_id=parent, function_id=own) + length - 1


def test_depth_is_limited(shop, database):
    deepest = add_chain(shop, 2048)
    assert "(2047) " in answer(shop, "tree", "--min", "0")
    assert "--depth" in refusal(shop, "tree", "--bottom-up", "--format", "csv")
    deepest = add_rows(shop, "context_rows", 30000, parent_id="i - 1") + 29999
    assert "too deep" in refusal(shop, "tree")
    assert "\n…;" in answer(shop, "sql", f"SELECT path FROM stacks WHERE id = {deepest}")


def test_many_waits_on_a_long_path(shop, database):
    deepest = add_chain(shop, 2000)
    change(
        database,
        f"UPDATE function_rows SET name = name || {repeated('x', 500)};"
        f"DELETE FROM wait_rows; INSERT INTO wait_rows VALUES (1, {deepest}, 'lock', 'm', 1, 1)",
    )
    add_rows(shop, "wait_rows", 20000, lock="'m' || i")
    row = answer(shop, "report", "--locks", "-n", "1", "--format", "csv").splitlines()[1]
    assert "…;" in row and len(row) < 67000


def test_a_large_table_is_written_as_it_comes(shop, database):
    add_rows(shop, "thread_rows", 1000)
    query = "SELECT printf('%.*c', iif(id < 1000, 40000, 1), 'x'), id FROM thread_rows"
    lines = answer(shop, "sql", query).splitlines()
    assert [line.split()[-1] for line in lines] == ["id", *map(str, range(1, 1002))]
    # Its first part was written before the widest number was seen.
    assert lines[1].endswith("x    1") and lines[-1].endswith(" 1001")


def test_many_threads_and_functions_by_themselves(shop, database):
    count = 4000
    thread = add_rows(shop, "thread_rows", count)
    function = add_rows(shop, "function_rows", count, name="'f' || i")
    first = shop.value("SELECT max(id) + 1 FROM context_rows")
    own = {"thread_id": f"i + {thread - first}", "function_id": f"i + {function - first}"}
    add_rows(shop, "context_rows", count, calls="1", **own)
    assert answer(shop, "report", "--split", "thread").count("==== thread") == count + 1
    last = answer(shop, "report", "--split", "thread", "--format", "csv").splitlines()[-1]
    assert last.startswith("{0},{1},f{1},".format(thread + count - 1, function + count - 1))


def test_names_that_collide_in_a_fixed_hash(shop, database):
    name = " || ".join(f"iif(i >> {bit} & 1, 'az', 'bY')" for bit in range(16))
    add_rows(shop, "function_rows", 30000, name=name)
    assert "azbY" in answer(shop, "report", "--flat", "-n", "50")


def test_the_largest_numbers_add_up(shop, database):
    most = 2**63 - 1
    for table in ("context_rows", "function_rows"):
        columns = ["calls", "self_ns", "total_ns", "self_error_ns", "total_error_ns"]
        change(database, f"UPDATE {table} SET " + ", ".join(f"{c} = {most}" for c in columns))
    for command in (["report", "--split", "thread"], ["tree", "--bottom-up"]):
        table = answer(shop, *command, "--format", "csv")
        assert str(most) in table and ",-" not in table


def test_too_many_runs_notes_and_classes_are_refused(shop, database):
    change(database, "INSERT INTO event_classes SELECT id + 100, 1 FROM context_rows")
    assert "classes" in refusal(shop, "tree", "--time-order")
    change(database, "INSERT INTO note_rows VALUES (NULL, 'x')")
    add_rows(shop, "note_rows", 1000)
    assert "too many notes" in refusal(shop, "report")
    add_rows(shop, "run_rows", 1)
    assert "one run" in refusal(shop, "sql", "SELECT * FROM flat")


class Forgery:
    """A recording of one thread, laid out as in dwell_recording.h. Addresses are offsets."""

    MODULE, THREAD, EDGES, CHILDREN = 1, 2, 4, 9
    RECORD, ROOT = 1024 + 64, 1024 + 256

    def __init__(self, depth=1):
        self.chunks = bytearray()
        self.add(self.THREAD, struct.pack("<Q", self.ROOT).ljust(128, b"\0"))
        self.add(self.EDGES, b"".join(self.edge(level) for level in range(depth + 1)))

    def edge(self, depth):
        own = self.ROOT + 128 * depth
        links = struct.pack("<24xQ8xQ8xQQQ", 1, depth, depth, own - 128, own)
        return links + struct.pack("<38xH7xB", depth, depth > 0)

    def add(self, kind, records):
        size = 64 + -(-len(records) // 64) * 64
        header = struct.pack("<IIQQ40x", kind, size, 1024 + len(self.chunks), self.RECORD)
        self.chunks += (header + records).ljust(size, b"\0")

    def write(self, shop, pid=1, used=None):
        used = used or 1024 + len(self.chunks)
        fields = (b"DWELLREC", 1, used, pid, pid, pid, pid, 10**9, 10**6)
        path = shop.folder / "dwell.out" / "run-1" / f"{pid}-1.dwell"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(struct.pack("<8sI4xQI4xQQQQ4xI", *fields).ljust(1024, b"\0") + self.chunks)
        return path


def notes(shop):
    return [text for (text,) in shop.rows("SELECT text FROM notes")]


@pytest.mark.parametrize("cause", ["truncated", "damaged at byte"])
def test_a_recording_gives_its_valid_part(shop, cause):
    shop.profile(shop.build("paths.c"), "200")
    all_calls = shop.calls()
    (path,) = shop.recordings()
    whole = path.read_bytes()
    half = struct.unpack_from("<Q", whole, 16)[0] // 2
    path.write_bytes(whole[:half] if cause == "truncated" else whole[:half].ljust(len(whole), b"?"))
    answer(shop, "import")
    assert any(cause in note and path.name in note for note in notes(shop))
    calls = shop.calls()
    assert calls["main"] == 1 and calls != all_calls
    assert all(count <= all_calls[name] for name, count in calls.items())


def test_damaged_recordings_do_not_lose_the_others(shop):
    paths = [Forgery().write(shop, pid) for pid in range(1, 2001)]
    paths[0].write_bytes(paths[0].read_bytes()[:1100])
    for path in paths[2:-1]:
        path.write_bytes(b"something else")
    answer(shop, "import")
    assert [pid for (pid,) in shop.rows("SELECT pid FROM processes")] == [2, 2000]
    assert shop.notes().count("A process is missing") == 20 and "left out" in shop.notes()


@pytest.mark.parametrize("claim", ["used", "chunk"])
def test_a_sparse_recording_costs_what_it_holds(shop, claim):
    forgery, size = Forgery(), 3 << 30
    if claim == "chunk":
        forgery.chunks += struct.pack("<IIQQ40x", Forgery.EDGES, size - PAGE, PAGE, Forgery.RECORD)
    path = forgery.write(shop, used=size)
    os.truncate(path, size)
    (path.parent / "launch.ini").write_text("[launch]\n")
    os.truncate(path.parent / "launch.ini", size)
    assert "is truncated" in answer(shop, "report")
    assert sum(shop.calls().values()) == 1


def test_a_recording_of_endless_depth(shop):
    Forgery(depth=30000).write(shop)
    assert "damaged in some of its records" in answer(shop, "tree")
    assert shop.value("SELECT count(*) FROM stacks") == 2000


def test_many_children_with_one_pid(shop):
    forgery, count = Forgery(), 90000
    spawned, reaped = 2, 5
    children = (
        struct.pack("<QQQ8xI4xI148x", Forgery.ROOT, time, time, 7, kind)
        for time in range(10, 10 + count)
        for kind in (spawned, reaped)
    )
    forgery.add(Forgery.CHILDREN, b"".join(children))
    forgery.write(shop)
    answer(shop, "import")
    assert shop.value("SELECT count(*) FROM process_rows WHERE exit_code = 0") == count


def test_a_module_with_an_endless_name(shop):
    forgery = Forgery(depth=2000)
    for level in range(1, 2001):
        struct.pack_into("<H", forgery.chunks, Forgery.ROOT - 1024 + 128 * level + 120, 1)
    forgery.add(Forgery.MODULE, struct.pack("<I108x", 1) + b"x" * 500000 + b"\0")
    forgery.write(shop)
    assert "unknown+0x1" in answer(shop, "report", "--flat")


def substitution(index):
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return f"S{digits[index // 36]}{digits[index % 36]}_".replace("S0", "S", index < 36)


def doubling(first, levels):
    """Types, each of which names the one before it twice."""
    return "".join(f"S_I{substitution(first + level) * 2}E" for level in range(levels))


def test_names_that_demangle_without_end(shop):
    symbols = {
        "output": "_Z1f1aIiE" + doubling(0, 60),
        "search": "_Z1fDp1aIS_IiE" + doubling(0, 60) + "E",
        "depth": "_Z1f" + "P" * 19990 + "i",
        "nesting": "_Z1f" + "F" * 19990 + "i",
        "stack": "_Z1fIiEv" + "1aIiERT_" * 2400,
    }
    source = "".join(
        f'void {name}(void) __asm__("{symbol}"); void {name}(void) {{}}\n'
        for name, symbol in symbols.items()
    )
    source += "int main(void) {" + "".join(f"{name}();" for name in symbols) + "}"
    shop.dwell("compile", "gcc", "-x", "c", "-", input=source)
    shop.execute("./a.out")
    answer(shop, "import")
    names = dict(shop.rows("SELECT symbol, name FROM flat"))
    cut = names[symbols.pop("output")]
    assert cut.startswith("f(a<int>, a<a<int>, a<int> >") and cut.endswith("…")
    assert all(names[symbol] == symbol for symbol in symbols.values())
