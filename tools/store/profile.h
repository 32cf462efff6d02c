/* A database's contents in memory. Rows refer to each other by index, with NONE for no row.
 * Fields marked "derived" are computed by analysis/totals.h. */
#ifndef STORE_PROFILE_H
#define STORE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/pair_map.h"

/* For a number that is not known. */
#define UNKNOWN (-1)

struct times {
    int64_t cpu_ns;
    int64_t wait_ns;
    int64_t error_ns; /* the standard error of cpu_ns */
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
};

struct process {
    int parent;
    const char *host;
    int64_t pid;
    const char *command;
    const char *clock;
    int64_t exit_code;
    int64_t signal;
};

struct thread {
    int process;
    int64_t tid;
    const char *name;
    int64_t start_ns; /* from the start of the run */
    int64_t end_ns;
    int64_t cpu_ns;
    int64_t wait_ns;
    int64_t overhead_ns;
};

struct module {
    const char *path;
    const char *name;
    const char *build_id;
};

struct function {
    const char *name;
    const char *symbol;
    int module;
    const char *file;
    int64_t line;
    struct costs costs; /* derived */
};

enum context_flag {
    CONTEXT_INLINED = 1,    /* its code lies in its caller's */
    CONTEXT_UNFINISHED = 2, /* it was on the stack when the recording ended */
    CONTEXT_MERGED = 4,     /* past the cap on contexts; merged_arcs has its calls and total */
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

/* Something that readers of the profile should know. */
struct note {
    const char *text;
};

#define PROFILE_TABLES(X)      \
    X(run, runs)               \
    X(process, processes)      \
    X(thread, threads)         \
    X(module, modules)         \
    X(function, functions)     \
    X(context, contexts)       \
    X(fold, folds)             \
    X(merged_arc, merged_arcs) \
    X(arc, arcs)               \
    X(note, notes)

typedef struct profile {
#define X(row, table) GArray *table; /* NOLINT(bugprone-macro-parentheses) */
    PROFILE_TABLES(X)
#undef X
    GStringChunk *strings;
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

/* A printable copy that lives as long as the profile. Null stays null. */
const char *profile_keep(Profile *profile, const char *text);

/* Adds a note, unless the same one is there. */
G_GNUC_PRINTF(2, 3) void profile_remark(Profile *profile, const char *format, ...);

/* Adds times whose errors are independent. */
void times_add(struct times *sum, struct times more);

/* Adds counts, either of which may be UNKNOWN. */
void calls_add(int64_t *sum, int64_t more);

#endif
