/* A database's contents in memory. Rows refer to each other by index, with NONE for no row.
 * Fields marked "derived" are computed by analysis/totals.h. */
#ifndef STORE_PROFILE_H
#define STORE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/counters.h"
#include "base/pair_map.h"
#include "dwell_recording.h"

/* For a number that is not known. */
#define UNKNOWN (-1)

/* Of flops or bytes; far beyond any run, and safe to add up. */
#define STORE_LARGEST_REAL 1e100

/* The most contexts on a path: twice what the runtime keeps. */
enum { PROFILE_DEEPEST = 2048, PROFILE_DEEPEST_INLINING = 256 };

enum { PROFILE_MOST_RANKS = 1 << 24, PROFILE_MOST_REPETITIONS = 1000 };

struct times {
    int64_t cpu_ns;
    int64_t wait_ns;
    int64_t error_ns;              /* the standard error of cpu_ns */
    int64_t counts[MOST_COUNTERS]; /* by counter */
};

struct costs {
    int64_t calls; /* UNKNOWN for code that is known only from samples */
    int64_t samples;
    struct times self;
    struct times total;
};

struct run {
    const char *name;
    const char *command;
    const char *host;      /* of its first process */
    const char *processor; /* null if it is not known */
    int64_t started_unix_ns;
    int64_t imported_unix_ns;
    int finished; /* no process was running at the import */
    int64_t recordings;
    int64_t counter_hz;
    int64_t wall_ns;
    /* Only `dwell run` learns these. */
    int64_t user_ns;
    int64_t system_ns;
    int64_t peak_bytes;
    int64_t major_faults;
    int64_t minor_faults;
    /* Calls, by what their hooks can do. */
    int64_t entry_only_calls;
    int64_t inlined_calls;
    int64_t hand_picked_calls; /* with dearer hooks than `dwell compile` would have chosen */
    int64_t calls;
    /* Timed calls and waits that were shorter were dropped from the timeline. */
    int64_t timeline_shortest_ns;
    int64_t timeline_calls;
    int64_t tick_ns;           /* the usual distance between samples */
    int64_t ranks;             /* of its largest job; or zero */
    int has_estimated_callers; /* it is a gmon.out's, where call counts divide the time */
};

/* One of the times that the command ran. */
struct repetition {
    int64_t wall_ns;
    int64_t status;   /* as a shell gives it; or UNKNOWN */
    int is_cut_short; /* it failed where another succeeded, or otherwise than the first */
};

/* A perf event, or a weighted sum of some. */
struct counter {
    const char *name; /* see counters_column */
    int counts_kernel;
    int64_t enabled_ns; /* the sums, over its events and threads, of how long each should have */
    int64_t running_ns; /* counted and did; both zero if it never had to wait its turn */
};

struct process {
    int parent;
    int repetition;
    const char *host;
    int64_t pid;
    int64_t rank;
    const char *command;
    const char *clock; /* null for a process that has no recording */
    int64_t start_ns;  /* from the start of the run */
    int64_t end_ns;
    int64_t exit_code;
    int64_t signal;
};

struct thread {
    int process;
    int64_t tid;
    int64_t rank; /* UNKNOWN unless it has called MPI or BSPlib itself */
    const char *name;
    int64_t start_ns; /* from the start of the run */
    int64_t end_ns;
    int64_t cpu_ns;
    int64_t wait_ns;
    int64_t overhead_ns;
    /* These two are never stored. */
    bool is_cut_short; /* its process did not reach exit() */
    bool awaits_peer;  /* at its end */
};

struct module {
    const char *path;
    const char *name;
    const char *build_id;
    /* The rest is zero if its file was not found. */
    int machine; /* as ELF numbers them */
    int word_size;
    int is_big_endian;
    int is_program;
    int64_t entry; /* addresses, here and below, are those of the module's own symbols */
    int64_t code_start;
    int64_t code_end;
};

/* A compiler, with its options, that made functions which ran. */
struct build {
    int module;
    const char *compiler;
    const char *flags;
    int64_t functions;
};

/* The wall time of a function's timed calls. */
struct latency {
    int64_t timed_calls;
    int64_t min_ns; /* these are UNKNOWN without timed calls */
    int64_t median_ns;
    int64_t p99_ns;
    int64_t max_ns;
};

struct function {
    const char *name;
    const char *symbol;
    int module;
    const char *file;
    int64_t line;
    int source;      /* of `file`; NONE if the profile lacks its code */
    int last_line;   /* that has code; or zero */
    int64_t address; /* of the piece that calls enter; or zero */
    int is_local;
    int is_region;          /* no function, but a name that the program has marked */
    struct costs costs;     /* derived */
    struct latency latency; /* derived */
    int whole_id;           /* in a part of a run, its id in the whole; never stored */
};

enum context_flag {
    CONTEXT_INLINED = 1,    /* its code lies in its caller's */
    CONTEXT_UNFINISHED = 2, /* it was on the stack when the recording ended */
    CONTEXT_MERGED = 4,     /* past the cap on contexts; merged_arcs has its calls and total */
    CONTEXT_UNFOLDED = 8,   /* made from an inlining; never stored */
    CONTEXT_EXCHANGE = 16,  /* a call into a parallel library */
    CONTEXT_REGION = 32,    /* its self time is that of the function around it too */
};

/* A function under a chain of callers, in one thread. Parents come before their children. */
struct context {
    int parent;
    int function;
    int thread;
    int flags;          /* enum context_flag */
    struct costs costs; /* calls include folds; of the total, only the error is not derived */
};

/* Recursive calls from one context that were counted in another. */
struct fold {
    int from;
    int to;
    int64_t calls;
};

/* Calls past the cap on contexts. */
struct merged_arc {
    int thread;
    int caller;
    int callee;
    int64_t calls;
    struct times total;     /* leaves out what ordinary contexts hold for the arc */
    struct times outermost; /* the same for the callee, over all arcs that lead to it */
};

/* Derived. */
struct arc {
    int caller; /* NONE where the call came from outside the instrumented code */
    int callee;
    int64_t calls;
    struct times self; /* of the callee, when called from here */
    struct times total;
};

/* Where a thread or a process was started. One of the two is NONE. */
struct origin {
    int thread;
    int process;
    int creator; /* a thread */
    int context;
};

/* A context's waiting for one thing. */
struct wait {
    int context;
    const char *kind;
    const char *lock; /* its variable or address; null for other kinds */
    int64_t count;
    int64_t ns;
};

/* Timed calls of about one length. */
struct durations {
    int thread;
    int function;
    int64_t count; /* zero for an untimed call that was seen to be long */
    int64_t shortest_ns;
    int64_t longest_ns;
};

/* A source file. */
struct source {
    const char *path;
    const char *remark; /* why it has no text, or why that may mislead; or null */
};

struct text {
    int source;
    GBytes *bytes;
};

/* A function's code, where the compiler put it in the place of a call. Parents come first. */
struct inlining {
    int parent; /* NONE if the call is in a real function */
    const char *name;
    const char *symbol;
    int source;
    int line;
    int last_line;
    int call_source;
    int call_line;
};

/* An instruction that was sampled. */
struct place {
    int module;
    int64_t address;
    int source; /* NONE without debug information */
    int line;
    int inlining;  /* the innermost; or NONE */
    bool is_exact; /* no interrupt has moved its address; never stored */
};

/* The part of a context's self time that went to one place. A context with no samples has none. */
struct spot {
    int context;
    int place; /* NONE if that is not known */
    int64_t samples;
    int64_t ns;
    int64_t share_ns; /* of its function's self time; see analysis/lines.h */
};

/* The part of a context's own count that fell at one place. */
struct hit {
    int context;
    int place;
    int counter;
    int64_t count;
};

/* The regions of one name, in one thread or in all. */
struct region {
    int function;
    int thread; /* NONE for all */
    int64_t calls;
    int64_t total_ns;   /* the sum over threads of their wall time in it */
    int64_t elapsed_ns; /* during which any thread was in it */
    int64_t workers;    /* the most threads that were in it at once */
    double flops;       /* as declared, or else as counted, or else UNKNOWN */
    double bytes;
    int64_t counts[MOST_COUNTERS];
};

/* From an offset in a piece of code up to the next stretch. Its members are little-endian. */
struct stretch {
    uint32_t offset;
    uint32_t source; /* an index plus one; zero if it is not known; or STRETCH_HOOK */
    uint32_t line;
};

#define STRETCH_HOOK UINT32_MAX

/* A piece of a function's machine code. */
struct piece {
    int function; /* in the whole run */
    int64_t address;
    GBytes *bytes;
    GBytes *stretches;
};

/* How often a line ran, in the whole run. These are in order of source and line. */
struct line_count {
    int source;
    int line;
    int64_t count;
};

/* A way out of a line. These are in order of their lines, and then in gcov's order. */
struct branch {
    int line_count;
    int64_t taken;
};

/* A function's self time on one line; see analysis/lines.h. */
struct line {
    int function;
    int source; /* NONE for time that has no line */
    int line;
    int inlining;    /* of its hottest instruction; or NONE */
    int64_t address; /* of that; never stored */
    int64_t samples;
    int64_t ns;
    int64_t error_ns;
    int line_count; /* of the rows of one line, only the hottest has it; or NONE */
};

/* What a worker spends in a superstep: three times, and h in bytes. */
enum cost { COST_COMPUTE, COST_COMMUNICATION, COST_IDLE, COST_H, COSTS };

/* Who the workers are. A hybrid program's time is in both levels. */
enum level { LEVEL_RANKS, LEVEL_THREADS, LEVELS };

/* Over workers. */
struct spread {
    int64_t max, avg, min;
};

/* The sums of some supersteps' spreads. */
struct steps {
    int64_t syncs;
    struct spread costs[COSTS];
};

/* The supersteps that ended under one path. */
struct centre {
    int context; /* the first with that path, in any thread */
    int level;
    struct steps steps;
};

/* One worker's part in them. */
struct portion {
    int centre;
    int thread;
    int64_t syncs;
    int64_t costs[COSTS];
    int64_t last;       /* how often it was the last to arrive, */
    int64_t awaited_ns; /* and the others' idle time then */
    int64_t excess_ns;  /* the sum of its supersteps' maximum less mean compute time */
};

/* The compute time that one path had in them. */
struct cause {
    int centre;
    int context;
    int64_t slowest_ns; /* in each one's slowest worker */
    int64_t avg_ns;
};

/* Derived: the centres that have a function on their path. */
struct balance {
    int function;
    int level;
    struct steps steps;
};

/* Derived: how a function's CPU time differs between workers, over the whole run. */
struct disparity {
    int function;
    struct spread self, total;
    int heaviest; /* a thread of the worker with the most self time */
};

/* What a context moved to or from each of the ranks first, first + stride, and so on, but its own.
 */
struct traffic {
    int context;
    int way;       /* enum dwell_way */
    int64_t first; /* UNKNOWN for one sum, of peers that are not known */
    int stride;
    int count;
    int64_t bytes;
};

/* A call or a wait in the timeline. */
struct event {
    int64_t start_ns;
    int64_t end_ns;
    int context;
    unsigned depth : 24;
    unsigned wait_kind : 6; /* an index into wait_kind_names; zero for a call */
    unsigned is_estimate : 1;
    unsigned is_traced : 1;
};

/* By enum dwell_wait_kind. */
extern const char *const wait_kind_names[DWELL_WAIT_KINDS];

/* A thread of a part of a run. A profile with no members is of all its threads. Never stored. */
struct member {
    int thread;
};

/* Something that readers of the profile should know. */
struct note {
    const char *text;
    const char *format; /* that it was made from; never stored */
};

#define PROFILE_TABLES(X)      \
    X(run, runs)               \
    X(repetition, repetitions) \
    X(counter, counters)       \
    X(process, processes)      \
    X(thread, threads)         \
    X(module, modules)         \
    X(build, builds)           \
    X(function, functions)     \
    X(context, contexts)       \
    X(fold, folds)             \
    X(merged_arc, merged_arcs) \
    X(arc, arcs)               \
    X(origin, origins)         \
    X(wait, waits)             \
    X(durations, durations)    \
    X(source, sources)         \
    X(text, texts)             \
    X(inlining, inlinings)     \
    X(place, places)           \
    X(spot, spots)             \
    X(hit, hits)               \
    X(region, regions)         \
    X(piece, pieces)           \
    X(line_count, line_counts) \
    X(branch, branches)        \
    X(line, lines)             \
    X(centre, centres)         \
    X(portion, portions)       \
    X(cause, causes)           \
    X(balance, balances)       \
    X(disparity, disparities)  \
    X(traffic, traffic)        \
    X(event, events)           \
    X(member, members)         \
    X(note, notes)

typedef struct profile {
#define X(row, table) GArray *table; /* NOLINT(bugprone-macro-parentheses) */
    PROFILE_TABLES(X)
#undef X
    GHashTable *strings;
    GPtrArray *bytes;
    int absent_functions; /* in a part of a run, those that only the whole has */
    /* One more than the index of a counter whose counts have changed places with the CPU times of
     * all calls; or zero. */
    int metric;
} Profile;

/* profile_function(profile, index), profile_add_function(profile, row), and so on. Adding a row
 * returns its index, and may move the others of its table. */
#define X(row, table)                                                          \
    static inline struct row *profile_##row(const Profile *profile, int index) \
    {                                                                          \
        return &g_array_index(profile->table, struct row, index);              \
    }                                                                          \
    static inline int profile_add_##row(Profile *profile, struct row value)    \
    {                                                                          \
        return (int)g_array_append_val(profile->table, value)->len - 1;        \
    }
PROFILE_TABLES(X)
#undef X

#define profile_count(profile, table) ((int)(profile)->table->len)

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The function's id in the database. */
int profile_function_id(const Profile *profile, int function);

/* "main;solve;saxpy", from `names` by function, or else from the functions' own. A very long one
 * has "…" for its start. */
char *profile_path(const Profile *profile, int context, const GPtrArray *names);

/* The function whose code runs in the context: for a region, the one around it, if there is one. */
int profile_function_of(const Profile *profile, int context);

/* That context itself. */
int profile_host_of(const Profile *profile, int context);

/* The nearest function above the context; or NONE. */
int profile_caller_of(const Profile *profile, int context);

/* The thread's own rank, or else its process's; or UNKNOWN. */
int64_t profile_rank_of(const Profile *profile, int thread);

/* Whether it has a row in flat profiles. A region does only for time outside all functions. */
bool profile_is_listed(const struct function *function);

/* That of the repetitions which were not cut short. */
int64_t profile_status(const Profile *profile);

/* The counter that has a name, or another spelling of it; or NONE. */
int profile_find_counter(const Profile *profile, const char *name);

/* Whether the profile has both counters of a ratio. If so, sets `terms` to them. */
bool profile_has_ratio(const Profile *profile, const struct ratio *ratio, int terms[2]);

/* With NONE and zeros for a spot that has none. */
struct place profile_place_of(const Profile *profile, const struct spot *spot);

/* Whether its contexts or inlinings are past their limit. */
bool profile_is_too_deep(const Profile *profile);

/* Orders two of struct line_count. */
int profile_compare_counts(gconstpointer a, gconstpointer b);

/* The index of the first count that is not before that line. */
int profile_first_count(const Profile *profile, int source, int line);

/* The index of a line's count; or NONE. */
int profile_find_count(const Profile *profile, int source, int line);

/* A printable copy, cut to TEXT_LONGEST, that lives as long as the profile. Equal texts share one.
 * Null stays null. */
const char *profile_keep(Profile *profile, const char *text);

/* Takes over `bytes`, which then live as long as the profile. */
GBytes *profile_keep_bytes(Profile *profile, GBytes *bytes);

/* Adds a note, unless the same one is there, or many of that format. */
G_GNUC_PRINTF(2, 3) void profile_remark(Profile *profile, const char *format, ...);

/* Adds times whose errors are independent. */
void times_add(struct times *sum, struct times more);

/* Makes the CPU time and the count of the profile's metric change places, if it has one. */
struct times times_exchange(const Profile *profile, struct times times);

/* Adds counts, either of which may be UNKNOWN. */
void calls_add(int64_t *sum, int64_t more);

/* "call", "region" or "wait". */
const char *profile_event_kind(const Profile *profile, const struct event *event);

#endif
