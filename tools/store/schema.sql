-- Users query the views; docs/database.md describes them. The tables are dwell's own, and
-- store/tables.c maps their columns to the structures of store/profile.h. Ids count from 1.
--
-- A column such as self_3 is that of the counter with that id. In a view, a comment that starts with
-- "counters:" stands for all those columns under the counters' names, and for their ratios.

CREATE TABLE run_rows (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    command TEXT NOT NULL,
    host TEXT NOT NULL,
    processor TEXT,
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
    calls INTEGER NOT NULL,
    timeline_shortest_ns INTEGER NOT NULL,
    timeline_calls INTEGER NOT NULL,
    tick_ns INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    has_estimated_callers INTEGER NOT NULL
);

CREATE TABLE repetition_rows (
    id INTEGER PRIMARY KEY,
    wall_ns INTEGER NOT NULL,
    status INTEGER,
    is_cut_short INTEGER NOT NULL
);

CREATE TABLE counter_rows (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    counts_kernel INTEGER NOT NULL,
    enabled_ns INTEGER NOT NULL,
    running_ns INTEGER NOT NULL
);

CREATE TABLE process_rows (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES process_rows,
    repetition_id INTEGER NOT NULL REFERENCES repetition_rows,
    host TEXT NOT NULL,
    pid INTEGER,
    rank INTEGER,
    command TEXT NOT NULL,
    clock TEXT,
    start_ns INTEGER NOT NULL,
    end_ns INTEGER,
    exit_code INTEGER,
    signal INTEGER
);

CREATE TABLE thread_rows (
    id INTEGER PRIMARY KEY,
    process_id INTEGER NOT NULL REFERENCES process_rows,
    tid INTEGER NOT NULL,
    rank INTEGER,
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
    build_id TEXT,
    machine INTEGER NOT NULL,
    word_size INTEGER NOT NULL,
    is_big_endian INTEGER NOT NULL,
    is_program INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    code_start INTEGER NOT NULL,
    code_end INTEGER NOT NULL
);

CREATE TABLE build_rows (
    id INTEGER PRIMARY KEY,
    module_id INTEGER NOT NULL REFERENCES module_rows,
    compiler TEXT NOT NULL,
    flags TEXT NOT NULL,
    functions INTEGER NOT NULL
);

CREATE TABLE source_rows (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    remark TEXT
);

CREATE TABLE function_rows (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    symbol TEXT,
    module_id INTEGER REFERENCES module_rows,
    file TEXT,
    line INTEGER,
    source_id INTEGER REFERENCES source_rows,
    last_line INTEGER NOT NULL,
    address INTEGER NOT NULL,
    is_local INTEGER NOT NULL,
    is_region INTEGER NOT NULL,
    calls INTEGER,
    samples INTEGER NOT NULL,
    self_ns INTEGER NOT NULL,
    self_wait_ns INTEGER NOT NULL,
    self_error_ns INTEGER NOT NULL,
    total_ns INTEGER NOT NULL,
    total_wait_ns INTEGER NOT NULL,
    total_error_ns INTEGER NOT NULL,
    timed_calls INTEGER,
    min_ns INTEGER,
    median_ns INTEGER,
    p99_ns INTEGER,
    max_ns INTEGER,
    self_1 INTEGER, self_2 INTEGER, self_3 INTEGER, self_4 INTEGER,
    self_5 INTEGER, self_6 INTEGER, self_7 INTEGER, self_8 INTEGER,
    total_1 INTEGER, total_2 INTEGER, total_3 INTEGER, total_4 INTEGER,
    total_5 INTEGER, total_6 INTEGER, total_7 INTEGER, total_8 INTEGER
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
    total_error_ns INTEGER NOT NULL,
    self_1 INTEGER, self_2 INTEGER, self_3 INTEGER, self_4 INTEGER,
    self_5 INTEGER, self_6 INTEGER, self_7 INTEGER, self_8 INTEGER,
    total_1 INTEGER, total_2 INTEGER, total_3 INTEGER, total_4 INTEGER,
    total_5 INTEGER, total_6 INTEGER, total_7 INTEGER, total_8 INTEGER
);

CREATE TABLE fold_rows (
    id INTEGER PRIMARY KEY,
    from_id INTEGER NOT NULL REFERENCES context_rows,
    to_id INTEGER NOT NULL REFERENCES context_rows,
    calls INTEGER NOT NULL
);

CREATE TABLE merged_arc_rows (
    id INTEGER PRIMARY KEY,
    thread_id INTEGER NOT NULL REFERENCES thread_rows,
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
    total_error_ns INTEGER NOT NULL,
    self_1 INTEGER, self_2 INTEGER, self_3 INTEGER, self_4 INTEGER,
    self_5 INTEGER, self_6 INTEGER, self_7 INTEGER, self_8 INTEGER,
    total_1 INTEGER, total_2 INTEGER, total_3 INTEGER, total_4 INTEGER,
    total_5 INTEGER, total_6 INTEGER, total_7 INTEGER, total_8 INTEGER
);

CREATE TABLE origin_rows (
    id INTEGER PRIMARY KEY,
    thread_id INTEGER UNIQUE REFERENCES thread_rows,
    process_id INTEGER UNIQUE REFERENCES process_rows,
    creator_id INTEGER NOT NULL REFERENCES thread_rows,
    context_id INTEGER REFERENCES context_rows
);

CREATE TABLE wait_rows (
    id INTEGER PRIMARY KEY,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    kind TEXT NOT NULL,
    lock TEXT,
    count INTEGER NOT NULL,
    ns INTEGER NOT NULL
);

CREATE TABLE durations_rows (
    id INTEGER PRIMARY KEY,
    thread_id INTEGER NOT NULL REFERENCES thread_rows,
    function_id INTEGER NOT NULL REFERENCES function_rows,
    count INTEGER NOT NULL,
    shortest_ns INTEGER NOT NULL,
    longest_ns INTEGER NOT NULL
);

CREATE TABLE text_rows (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES source_rows,
    bytes BLOB NOT NULL
);

CREATE TABLE inlining_rows (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES inlining_rows,
    name TEXT NOT NULL,
    symbol TEXT NOT NULL,
    source_id INTEGER REFERENCES source_rows,
    line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    call_source_id INTEGER REFERENCES source_rows,
    call_line INTEGER NOT NULL
);

CREATE TABLE place_rows (
    id INTEGER PRIMARY KEY,
    module_id INTEGER NOT NULL REFERENCES module_rows,
    address INTEGER NOT NULL,
    source_id INTEGER REFERENCES source_rows,
    line INTEGER NOT NULL,
    inlining_id INTEGER REFERENCES inlining_rows
);

CREATE TABLE spot_rows (
    id INTEGER PRIMARY KEY,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    place_id INTEGER REFERENCES place_rows,
    samples INTEGER NOT NULL,
    ns INTEGER NOT NULL
);

CREATE TABLE hit_rows (
    id INTEGER PRIMARY KEY,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    place_id INTEGER NOT NULL REFERENCES place_rows,
    counter_id INTEGER NOT NULL REFERENCES counter_rows,
    count INTEGER NOT NULL
);

CREATE TABLE region_rows (
    id INTEGER PRIMARY KEY,
    function_id INTEGER NOT NULL REFERENCES function_rows,
    thread_id INTEGER REFERENCES thread_rows,
    calls INTEGER NOT NULL,
    total_ns INTEGER NOT NULL,
    elapsed_ns INTEGER NOT NULL,
    workers INTEGER NOT NULL,
    flops REAL,
    bytes REAL,
    total_1 INTEGER, total_2 INTEGER, total_3 INTEGER, total_4 INTEGER,
    total_5 INTEGER, total_6 INTEGER, total_7 INTEGER, total_8 INTEGER
);

CREATE TABLE piece_rows (
    id INTEGER PRIMARY KEY,
    function_id INTEGER NOT NULL REFERENCES function_rows,
    address INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    stretches BLOB NOT NULL
);

CREATE TABLE line_count_rows (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES source_rows,
    line INTEGER NOT NULL,
    count INTEGER NOT NULL
);

CREATE TABLE branch_rows (
    id INTEGER PRIMARY KEY,
    line_count_id INTEGER NOT NULL REFERENCES line_count_rows,
    taken INTEGER NOT NULL
);

CREATE TABLE line_rows (
    id INTEGER PRIMARY KEY,
    function_id INTEGER REFERENCES function_rows,
    source_id INTEGER REFERENCES source_rows,
    line INTEGER NOT NULL,
    inlining_id INTEGER REFERENCES inlining_rows,
    samples INTEGER NOT NULL,
    ns INTEGER NOT NULL,
    error_ns INTEGER NOT NULL,
    line_count_id INTEGER REFERENCES line_count_rows
);

CREATE TABLE centre_rows (
    id INTEGER PRIMARY KEY,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    level INTEGER NOT NULL,
    syncs INTEGER NOT NULL,
    compute_max INTEGER NOT NULL,
    compute_avg INTEGER NOT NULL,
    compute_min INTEGER NOT NULL,
    comm_max INTEGER NOT NULL,
    comm_avg INTEGER NOT NULL,
    comm_min INTEGER NOT NULL,
    idle_max INTEGER NOT NULL,
    idle_avg INTEGER NOT NULL,
    idle_min INTEGER NOT NULL,
    h_max INTEGER NOT NULL,
    h_avg INTEGER NOT NULL,
    h_min INTEGER NOT NULL
);

CREATE TABLE portion_rows (
    id INTEGER PRIMARY KEY,
    centre_id INTEGER NOT NULL REFERENCES centre_rows,
    thread_id INTEGER NOT NULL REFERENCES thread_rows,
    syncs INTEGER NOT NULL,
    compute_ns INTEGER NOT NULL,
    comm_ns INTEGER NOT NULL,
    idle_ns INTEGER NOT NULL,
    h_bytes INTEGER NOT NULL,
    last INTEGER NOT NULL,
    awaited_ns INTEGER NOT NULL,
    excess_ns INTEGER NOT NULL
);

CREATE TABLE cause_rows (
    id INTEGER PRIMARY KEY,
    centre_id INTEGER NOT NULL REFERENCES centre_rows,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    slowest_ns INTEGER NOT NULL,
    avg_ns INTEGER NOT NULL
);

CREATE TABLE balance_rows (
    id INTEGER PRIMARY KEY,
    function_id INTEGER NOT NULL REFERENCES function_rows,
    level INTEGER NOT NULL,
    syncs INTEGER NOT NULL,
    compute_max INTEGER NOT NULL,
    compute_avg INTEGER NOT NULL,
    compute_min INTEGER NOT NULL,
    comm_max INTEGER NOT NULL,
    comm_avg INTEGER NOT NULL,
    comm_min INTEGER NOT NULL,
    idle_max INTEGER NOT NULL,
    idle_avg INTEGER NOT NULL,
    idle_min INTEGER NOT NULL,
    h_max INTEGER NOT NULL,
    h_avg INTEGER NOT NULL,
    h_min INTEGER NOT NULL
);

CREATE TABLE disparity_rows (
    id INTEGER PRIMARY KEY,
    function_id INTEGER NOT NULL REFERENCES function_rows,
    self_max INTEGER NOT NULL,
    self_avg INTEGER NOT NULL,
    self_min INTEGER NOT NULL,
    total_max INTEGER NOT NULL,
    total_avg INTEGER NOT NULL,
    total_min INTEGER NOT NULL,
    heaviest_id INTEGER NOT NULL REFERENCES thread_rows
);

CREATE TABLE traffic_rows (
    id INTEGER PRIMARY KEY,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    way INTEGER NOT NULL,
    first INTEGER,
    stride INTEGER NOT NULL,
    count INTEGER NOT NULL,
    bytes INTEGER NOT NULL
);

-- store/events.c writes and reads these three. Events are kept by class of length and then by
-- start, so that those which overlap a window lie in one short range of each class.
CREATE TABLE event_classes (class INTEGER PRIMARY KEY, longest_ns INTEGER NOT NULL);

CREATE TABLE wait_kinds (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

CREATE TABLE event_rows (
    class INTEGER NOT NULL REFERENCES event_classes,
    start_ns INTEGER NOT NULL,
    id INTEGER NOT NULL,
    duration_ns INTEGER NOT NULL,
    context_id INTEGER NOT NULL REFERENCES context_rows,
    depth INTEGER NOT NULL,
    kind INTEGER NOT NULL, -- 0 for a call, -1 for an estimated one, or a wait's kind
    PRIMARY KEY (class, start_ns, id)
) WITHOUT ROWID;

CREATE TABLE note_rows (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL
);

CREATE VIEW flat AS
SELECT f.id AS function_id, f.name, f.symbol, m.name AS module, f.file, f.line, f.calls, f.samples,
       f.self_ns, f.total_ns,
       CAST(round(f.self_ns * (r.counter_hz / 1e9)) AS INTEGER) AS self_cycles,
       CAST(round(f.total_ns * (r.counter_hz / 1e9)) AS INTEGER) AS total_cycles,
       f.self_wait_ns, f.total_wait_ns, f.self_error_ns, f.total_error_ns,
       f.timed_calls, f.min_ns, f.median_ns, f.p99_ns, f.max_ns
       /* counters: f.self */ /* counters: f.total */
FROM function_rows AS f
JOIN run_rows AS r
LEFT JOIN module_rows AS m ON m.id = f.module_id
WHERE NOT f.is_region OR f.self_ns OR f.self_wait_ns;

CREATE VIEW arcs AS
SELECT a.caller_id, a.callee_id, caller.name AS caller, callee.name AS callee, a.calls,
       a.total_ns, a.total_wait_ns, a.self_ns, a.total_error_ns
       /* counters: a.self */ /* counters: a.total */
FROM arc_rows AS a
JOIN function_rows AS callee ON callee.id = a.callee_id
LEFT JOIN function_rows AS caller ON caller.id = a.caller_id;

-- A path is built only for the rows and queries that ask for it, and only as far as
-- PROFILE_DEEPEST and TEXT_LONGEST allow.
CREATE VIEW stacks AS
SELECT c.id, c.parent_id, c.function_id, c.thread_id,
       (WITH RECURSIVE up (id, parent_id, path, depth, size) AS (
            SELECT c.id, c.parent_id, f.name, 1, length(f.name)
            UNION ALL
            SELECT above.id, iif(up.depth < 2048 AND up.size < 65536, above.parent_id, NULL),
                   iif(up.depth < 2048 AND up.size < 65536, caller.name, '…') || ';' || up.path,
                   up.depth + 1, up.size + 1 + length(caller.name)
            FROM up
            JOIN context_rows AS above ON above.id = up.parent_id AND above.id < up.id
            JOIN function_rows AS caller ON caller.id = above.function_id)
        SELECT path FROM up WHERE parent_id IS NULL) AS path,
       c.calls, c.self_ns, c.total_ns, c.self_wait_ns, c.total_wait_ns,
       f.name, c.samples, c.self_error_ns, c.total_error_ns,
       c.flags & 1 <> 0 AS inlined, c.flags & 2 <> 0 AS unfinished, f.is_region AS region
       /* counters: c.self */ /* counters: c.total */
FROM context_rows AS c
JOIN function_rows AS f ON f.id = c.function_id;

CREATE VIEW timeline AS
SELECT c.thread_id, c.id AS stack_id, CASE WHEN e.kind > 0 THEN 'wait' WHEN f.is_region THEN 'region' ELSE 'call' END AS kind,
       coalesce(w.name, f.name) AS name, e.depth, e.start_ns, e.start_ns + e.duration_ns AS end_ns,
       e.id, e.kind < 0 AS estimated, k.longest_ns
FROM event_classes AS k
CROSS JOIN event_rows AS e ON e.class = k.class
CROSS JOIN context_rows AS c ON c.id = e.context_id
CROSS JOIN function_rows AS f ON f.id = c.function_id
LEFT JOIN wait_kinds AS w ON w.id = e.kind;

CREATE VIEW waits AS
SELECT c.thread_id, c.id AS stack_id, c.function_id, f.name, w.kind, w.lock, w.count,
       w.ns AS wait_ns
FROM wait_rows AS w
JOIN context_rows AS c ON c.id = w.context_id
JOIN function_rows AS f ON f.id = c.function_id;

CREATE VIEW lines AS
SELECT l.function_id, s.path AS file, nullif(l.line, 0) AS line, l.ns AS self_ns, c.count,
       f.name, i.name AS inlined, l.samples, l.error_ns AS self_error_ns
FROM line_rows AS l
LEFT JOIN function_rows AS f ON f.id = l.function_id
LEFT JOIN source_rows AS s ON s.id = l.source_id
LEFT JOIN inlining_rows AS i ON i.id = l.inlining_id
LEFT JOIN line_count_rows AS c ON c.id = l.line_count_id;

CREATE VIEW branches AS
SELECT s.path AS file, c.line,
       row_number() OVER (PARTITION BY b.line_count_id ORDER BY b.id) - 1 AS branch,
       b.taken AS count
FROM branch_rows AS b
JOIN line_count_rows AS c ON c.id = b.line_count_id
JOIN source_rows AS s ON s.id = c.source_id;

CREATE VIEW sources AS
SELECT s.path AS file, t.bytes AS text, s.remark
FROM source_rows AS s
LEFT JOIN text_rows AS t ON t.source_id = s.id;

CREATE VIEW threads AS
SELECT t.id, t.process_id, t.name, coalesce(o.creator_id, p.creator_id) AS creator_id,
       (SELECT path FROM stacks WHERE id = coalesce(o.context_id, p.context_id)) AS creator_path,
       t.start_ns, t.end_ns, t.cpu_ns, t.wait_ns, t.overhead_ns, t.tid,
       coalesce(t.rank, own.rank) AS rank
FROM thread_rows AS t
JOIN process_rows AS own ON own.id = t.process_id
LEFT JOIN origin_rows AS o ON o.thread_id = t.id
LEFT JOIN origin_rows AS p ON p.process_id = t.process_id AND t.tid = own.pid;

CREATE VIEW processes AS
SELECT p.id, p.parent_id, p.host, p.pid, p.rank, p.command, p.exit_code, p.signal,
       o.creator_id, (SELECT path FROM stacks WHERE id = o.context_id) AS creator_path,
       p.start_ns, p.end_ns, t.cpu_ns, t.wait_ns, p.clock, p.repetition_id AS repetition
FROM process_rows AS p
LEFT JOIN origin_rows AS o ON o.process_id = p.id
LEFT JOIN (SELECT process_id, sum(cpu_ns) AS cpu_ns, sum(wait_ns) AS wait_ns
           FROM thread_rows GROUP BY process_id) AS t ON t.process_id = p.id;

CREATE VIEW imbalance AS
SELECT f.name, k.cost, b.syncs,
       CASE k.cost WHEN 'compute_ns' THEN b.compute_max WHEN 'comm_ns' THEN b.comm_max
                   WHEN 'idle_ns' THEN b.idle_max ELSE b.h_max END AS max,
       CASE k.cost WHEN 'compute_ns' THEN b.compute_avg WHEN 'comm_ns' THEN b.comm_avg
                   WHEN 'idle_ns' THEN b.idle_avg ELSE b.h_avg END AS avg,
       CASE k.cost WHEN 'compute_ns' THEN b.compute_min WHEN 'comm_ns' THEN b.comm_min
                   WHEN 'idle_ns' THEN b.idle_min ELSE b.h_min END AS min,
       b.function_id, iif(b.level, 'threads', 'ranks') AS workers
FROM balance_rows AS b
JOIN function_rows AS f ON f.id = b.function_id
CROSS JOIN (SELECT 'compute_ns' AS cost UNION ALL SELECT 'comm_ns'
            UNION ALL SELECT 'idle_ns' UNION ALL SELECT 'h_bytes') AS k;

CREATE VIEW causes AS
SELECT f.name, c.slowest_ns - c.avg_ns AS excess_ns, c.slowest_ns, c.avg_ns,
       c.context_id AS stack_id, centre.context_id AS sync_stack_id,
       iif(centre.level, 'threads', 'ranks') AS workers
FROM cause_rows AS c
JOIN centre_rows AS centre ON centre.id = c.centre_id
JOIN context_rows AS x ON x.id = c.context_id
JOIN function_rows AS f ON f.id = x.function_id;

CREATE VIEW spread AS
SELECT d.function_id, f.name, d.self_max AS self_max_ns, d.self_avg AS self_avg_ns,
       d.self_min AS self_min_ns, d.total_max AS total_max_ns, d.total_avg AS total_avg_ns,
       d.total_min AS total_min_ns
FROM disparity_rows AS d
JOIN function_rows AS f ON f.id = d.function_id;

-- A row of peers leaves out the thread's own rank.
CREATE VIEW traffic AS
SELECT thread_id, stack_id, name, sum(iif(way % 2, 0, bytes)) AS sent_bytes,
       sum(iif(way % 2, bytes, 0)) AS received_bytes
FROM (SELECT c.thread_id, c.id AS stack_id, f.name, r.way,
             r.bytes * (r.count - coalesce(
                 t.rank >= r.first AND (t.rank - r.first) % r.stride = 0
                 AND (t.rank - r.first) / r.stride < r.count, 0)) AS bytes
      FROM traffic_rows AS r
      JOIN context_rows AS c ON c.id = r.context_id
      JOIN function_rows AS f ON f.id = c.function_id
      JOIN thread_rows AS t ON t.id = c.thread_id)
GROUP BY stack_id;

CREATE VIEW run AS
SELECT name, command, started_unix_ns, finished, wall_ns, user_ns, system_ns, peak_bytes,
       major_faults, minor_faults, counter_hz, calls, timeline_calls, timeline_shortest_ns,
       has_estimated_callers AS estimated_callers, host, processor
FROM run_rows;

CREATE VIEW regions AS
SELECT f.name, r.calls, r.total_ns, r.flops, r.bytes, r.elapsed_ns, r.workers, r.function_id,
       f.min_ns, f.median_ns, f.p99_ns, f.max_ns
       /* counters: r.total */
FROM region_rows AS r
JOIN function_rows AS f ON f.id = r.function_id
WHERE r.thread_id IS NULL;

CREATE VIEW thread_regions AS
SELECT f.name, r.thread_id, r.calls, r.total_ns, r.flops, r.bytes, r.function_id
       /* counters: r.total */
FROM region_rows AS r
JOIN function_rows AS f ON f.id = r.function_id
WHERE r.thread_id IS NOT NULL;

CREATE VIEW counters AS
SELECT name, counts_kernel, coalesce(1.0 * running_ns / enabled_ns, 1.0) AS counted_part
FROM counter_rows;

CREATE VIEW repetitions AS
SELECT id, wall_ns, status, is_cut_short AS cut_short FROM repetition_rows;

CREATE VIEW builds AS
SELECT m.name AS module, b.compiler, b.flags, b.functions
FROM build_rows AS b
JOIN module_rows AS m ON m.id = b.module_id;

CREATE VIEW notes AS SELECT text FROM note_rows;
