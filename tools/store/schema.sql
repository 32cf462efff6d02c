-- Users query the views; docs/database.md describes them. The tables are dwell's own, and
-- store/tables.c maps their columns to the structures of store/profile.h. Ids count from 1.

CREATE TABLE run_rows (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    command TEXT NOT NULL,
    started_unix_ns INTEGER NOT NULL,
    imported_unix_ns INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    recordings INTEGER NOT NULL,
    counter_hz INTEGER NOT NULL,
    wall_ns INTEGER NOT NULL,
    user_ns INTEGER,
    system_ns INTEGER,
    peak_bytes INTEGER,
    major_faults INTEGER,
    minor_faults INTEGER,
    entry_only_calls INTEGER NOT NULL,
    inlined_calls INTEGER NOT NULL,
    hand_picked_calls INTEGER NOT NULL,
    calls INTEGER NOT NULL
);

CREATE TABLE process_rows (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES process_rows,
    host TEXT NOT NULL,
    pid INTEGER NOT NULL,
    command TEXT NOT NULL,
    clock TEXT NOT NULL,
    exit_code INTEGER,
    signal INTEGER
);

CREATE TABLE thread_rows (
    id INTEGER PRIMARY KEY,
    process_id INTEGER NOT NULL REFERENCES process_rows,
    tid INTEGER NOT NULL,
    name TEXT NOT NULL,
    start_ns INTEGER NOT NULL,
    end_ns INTEGER NOT NULL,
    cpu_ns INTEGER NOT NULL,
    wait_ns INTEGER NOT NULL,
    overhead_ns INTEGER NOT NULL
);

CREATE TABLE module_rows (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    build_id TEXT
);

CREATE TABLE function_rows (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    symbol TEXT,
    module_id INTEGER REFERENCES module_rows,
    file TEXT,
    line INTEGER,
    calls INTEGER,
    samples INTEGER NOT NULL,
    self_ns INTEGER NOT NULL,
    self_wait_ns INTEGER NOT NULL,
    self_error_ns INTEGER NOT NULL,
    total_ns INTEGER NOT NULL,
    total_wait_ns INTEGER NOT NULL,
    total_error_ns INTEGER NOT NULL
);

CREATE TABLE context_rows (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES context_rows,
    function_id INTEGER NOT NULL REFERENCES function_rows,
    thread_id INTEGER NOT NULL REFERENCES thread_rows,
    flags INTEGER NOT NULL,
    calls INTEGER,
    samples INTEGER NOT NULL,
    self_ns INTEGER NOT NULL,
    self_wait_ns INTEGER NOT NULL,
    self_error_ns INTEGER NOT NULL,
    total_ns INTEGER NOT NULL,
    total_wait_ns INTEGER NOT NULL,
    total_error_ns INTEGER NOT NULL
);

CREATE TABLE fold_rows (
    id INTEGER PRIMARY KEY,
    from_id INTEGER NOT NULL REFERENCES context_rows,
    to_id INTEGER NOT NULL REFERENCES context_rows,
    calls INTEGER NOT NULL
);

CREATE TABLE merged_arc_rows (
    id INTEGER PRIMARY KEY,
    caller_id INTEGER REFERENCES function_rows,
    callee_id INTEGER NOT NULL REFERENCES function_rows,
    calls INTEGER,
    total_ns INTEGER NOT NULL,
    total_wait_ns INTEGER NOT NULL,
    total_error_ns INTEGER NOT NULL,
    outermost_ns INTEGER NOT NULL,
    outermost_wait_ns INTEGER NOT NULL,
    outermost_error_ns INTEGER NOT NULL
);

CREATE TABLE arc_rows (
    id INTEGER PRIMARY KEY,
    caller_id INTEGER REFERENCES function_rows,
    callee_id INTEGER NOT NULL REFERENCES function_rows,
    calls INTEGER,
    self_ns INTEGER NOT NULL,
    self_wait_ns INTEGER NOT NULL,
    self_error_ns INTEGER NOT NULL,
    total_ns INTEGER NOT NULL,
    total_wait_ns INTEGER NOT NULL,
    total_error_ns INTEGER NOT NULL
);

CREATE TABLE note_rows (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL
);

CREATE VIEW flat AS
SELECT f.id AS function_id, f.name, f.symbol, m.name AS module, f.file, f.line, f.calls, f.samples,
       f.self_ns, f.total_ns,
       CAST(round(f.self_ns * (r.counter_hz / 1e9)) AS INTEGER) AS self_cycles,
       CAST(round(f.total_ns * (r.counter_hz / 1e9)) AS INTEGER) AS total_cycles,
       f.self_wait_ns, f.total_wait_ns, f.self_error_ns, f.total_error_ns
FROM function_rows AS f
JOIN run_rows AS r
LEFT JOIN module_rows AS m ON m.id = f.module_id;

CREATE VIEW arcs AS
SELECT a.caller_id, a.callee_id, caller.name AS caller, callee.name AS callee, a.calls,
       a.total_ns, a.total_wait_ns, a.self_ns, a.total_error_ns
FROM arc_rows AS a
JOIN function_rows AS callee ON callee.id = a.callee_id
LEFT JOIN function_rows AS caller ON caller.id = a.caller_id;

-- A path is built only for the rows and queries that ask for it.
CREATE VIEW stacks AS
SELECT c.id, c.parent_id, c.function_id, c.thread_id,
       (WITH RECURSIVE up (id, parent_id, path) AS (
            SELECT c.id, c.parent_id, f.name
            UNION ALL
            SELECT above.id, above.parent_id, caller.name || ';' || up.path
            FROM up
            JOIN context_rows AS above ON above.id = up.parent_id AND above.id < up.id
            JOIN function_rows AS caller ON caller.id = above.function_id)
        SELECT path FROM up WHERE parent_id IS NULL) AS path,
       c.calls, c.self_ns, c.total_ns, c.self_wait_ns, c.total_wait_ns,
       f.name, c.samples, c.self_error_ns, c.total_error_ns,
       c.flags & 1 <> 0 AS inlined, c.flags & 2 <> 0 AS unfinished
FROM context_rows AS c
JOIN function_rows AS f ON f.id = c.function_id;

CREATE VIEW threads AS
SELECT id, process_id, name, start_ns, end_ns, cpu_ns, wait_ns, overhead_ns, tid FROM thread_rows;

CREATE VIEW processes AS
SELECT id, parent_id, host, pid, command, exit_code, signal, clock FROM process_rows;

CREATE VIEW run AS
SELECT name, command, started_unix_ns, finished, wall_ns, user_ns, system_ns, peak_bytes,
       major_faults, minor_faults, counter_hz
FROM run_rows;

CREATE VIEW notes AS SELECT text FROM note_rows;
