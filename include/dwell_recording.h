/* SPDX-License-Identifier: MIT
 *
 * The recording format, for its writer (runtime/) and its reader (tools/import/capture/).
 *
 * A recording is one file for each process image: a header, then chunks. A chunk holds records of
 * one kind. The runtime works in the mapped file itself, so the file is valid at every instant:
 * the field marked "commit" is written last, and a record where it is zero does not exist yet.
 *
 * Integers have the writer's byte order, which the version shows; only a trace is always
 * little-endian. Times are nanoseconds. A reference is the address that its target
 * had in the recorded process; each chunk states its own address, which lets a reader follow it.
 * Fields marked "private" mean nothing to a reader. */
#ifndef DWELL_RECORDING_H
#define DWELL_RECORDING_H

#include <stdint.h>

#define DWELL_RECORDING_MAGIC "DWELLREC"
#define DWELL_RECORDING_VERSION 1

/* Recordings are FOLDER/run-NAME/PID-N.dwell. */
#define DWELL_DEFAULT_FOLDER "dwell.out"
#define DWELL_RUN_PREFIX "run-"
#define DWELL_RECORDING_SUFFIX ".dwell"
/* Names FOLDER. */
#define DWELL_OUTPUT_VARIABLE "DWELL_OUTPUT"
/* Names NAME; set by `dwell run`. */
#define DWELL_RUN_VARIABLE "DWELL_RUN"
/* "1", or patterns of function names with commas between them. */
#define DWELL_TRACE_VARIABLE "DWELL_TRACE"
/* How many calls and waits a process keeps for the timeline. */
#define DWELL_TIMELINE_VARIABLE "DWELL_TIMELINE_CALLS"

/* Counts from 0; set by `dwell run --repeat`. */
#define DWELL_REPETITION_VARIABLE "DWELL_REPETITION"

/* Open MPI passes on to other hosts only the variables that start with this. */
#define DWELL_FORWARDED_PREFIX "OMPI_"

#define DWELL_REFERENCE(type, name) \
    union {                         \
        type *name; /* NOLINT */    \
        uint64_t name##_address;    \
    }

enum dwell_clock_kind {
    DWELL_CLOCK_MONOTONIC,
    DWELL_CLOCK_TSC,
    DWELL_CLOCK_CNTVCT,
    DWELL_CLOCK_RDTIME,
    DWELL_CLOCK_KINDS,
};

/* What a recording lacks. */
enum dwell_loss {
    DWELL_LOSS_DISK = 1,           /* the file could not grow, so later records are not in it */
    DWELL_LOSS_MEMORY = 2,         /* calls were dropped for lack of memory */
    DWELL_LOSS_SAMPLES = 4,        /* a thread had no sampling timer */
    DWELL_LOSS_EARLY = 8,          /* calls were dropped that came before libc was ready */
    DWELL_LOSS_INLINED_EXITS = 16, /* inlined calls ended unseen, in a function that went on */
    DWELL_LOSS_CHILD = 32,         /* a forked child could not start its own recording */
    DWELL_LOSS_UNWIND_TABLES = 64, /* callers were guessed, in code that has none */
    DWELL_LOSS_REGIONS = 128,      /* a signal handler marked one in the middle of a hook */
    DWELL_LOSS_COUNTERS = 256,     /* a thread could not open or read one */
};

/* What hooks cost in this process, in picoseconds for each call. */
struct dwell_hook_costs {
    uint32_t counted_ps;
    uint32_t timed_inside_ps;  /* falls between the call's two readings of the clock */
    uint32_t timed_outside_ps; /* falls to its caller */
    uint32_t padding;
};

enum dwell_header_flag {
    DWELL_HEADER_TRACED = 1,
    DWELL_HEADER_TRACE_MATCHED = 2, /* some function was traced */
    DWELL_HEADER_PAUSED = 4,        /* at some time */
    DWELL_HEADER_IN_PAUSE = 8,
    DWELL_HEADER_COPIED = 16, /* the file could not be mapped, and is a copy made now and then */
};

struct dwell_header {
    char magic[8]; /* commit */
    uint32_t version;
    uint32_t losses; /* enum dwell_loss */
    uint64_t used;   /* bytes of the file that hold the header and chunks */
    uint32_t pid;
    uint32_t repetition;
    uint64_t start_unix_ns;
    uint64_t start_ns; /* CLOCK_MONOTONIC, like every other instant */
    uint64_t exit_ns;  /* zero unless the process reached exit() or _exit() */
    uint64_t counter_hz;
    uint32_t clock;   /* enum dwell_clock_kind */
    uint32_t tick_ns; /* the kernel's tick, and so the usual distance between samples */
    struct dwell_hook_costs costs;
    uint32_t exit_code; /* one more than the status given to exit() or _exit(); or zero */
    uint32_t flags;     /* enum dwell_header_flag */
    uint64_t forked_as; /* the struct dwell_child, in the parent, that stands for this process */
    uint64_t timeline_cap;
    uint64_t shortest_event_ns; /* shorter ones have been dropped */
    uint32_t ancestors[12];     /* the parent's pid, its parent's, and so on */
    uint64_t stack_limit;       /* in bytes; zero if there is none */
    uint64_t clock_domain;      /* equal for processes whose CLOCK_MONOTONIC is one clock */
    char host[72];
    char processor[56]; /* its model, as far as that is known */
    char command[712];  /* arguments, each ended by NUL; cut short to fit */
};

enum dwell_chunk_kind {
    DWELL_CHUNK_NONE, /* a gap, of the size of a chunk's header */
    DWELL_CHUNK_MODULE,
    DWELL_CHUNK_THREAD,
    DWELL_CHUNK_FRAMES,
    DWELL_CHUNK_EDGES,
    DWELL_CHUNK_SAMPLES,
    DWELL_CHUNK_EVENTS,
    DWELL_CHUNK_TRACE,
    DWELL_CHUNK_DURATIONS,
    DWELL_CHUNK_CHILDREN,
    DWELL_CHUNK_TRAFFIC,
    DWELL_CHUNK_STEPS,
    DWELL_CHUNK_REGION,
    DWELL_CHUNK_PERF_EVENTS,
    DWELL_CHUNK_COUNTS,
    DWELL_CHUNK_KINDS,
};

struct dwell_chunk {
    uint32_t kind; /* commit; enum dwell_chunk_kind */
    uint32_t size; /* with this header; a multiple of its size */
    uint64_t address;
    DWELL_REFERENCE(struct dwell_thread_record, thread);
    uint64_t taken;                                       /* private */
    DWELL_REFERENCE(struct dwell_chunk, next);            /* private */
    DWELL_REFERENCE(struct dwell_chunk, next_in_process); /* private */
    uint8_t padding[16];
};

/* One executable mapping. */
struct dwell_module {
    uint32_t id; /* commit; counts from 1 */
    uint32_t build_id_size;
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* address in the process - address in the file's symbols */
    uint64_t file_size;
    uint64_t file_mtime_ns;
    uint8_t build_id[64];
    char path[]; /* ended by NUL; empty for anonymous memory */
};

/* What a thread waited for. */
enum dwell_wait_kind {
    DWELL_WAIT_NONE,
    DWELL_WAIT_OTHER,
    DWELL_WAIT_CPU, /* a free processor */
    DWELL_WAIT_LOCK,
    DWELL_WAIT_CONDITION,
    DWELL_WAIT_JOIN,
    DWELL_WAIT_SLEEP,
    DWELL_WAIT_IO,
    DWELL_WAIT_CHILD,
    DWELL_WAIT_PEER, /* another worker, in a parallel library */
    DWELL_WAIT_KINDS,
};

enum dwell_thread_flag {
    DWELL_THREAD_ENDED = 1,
    DWELL_THREAD_CALIBRATION = 2, /* the runtime timing its own hooks; no part of the program */
};

struct dwell_thread_record {
    DWELL_REFERENCE(struct dwell_edge, root); /* commit */
    DWELL_REFERENCE(struct dwell_frame, frames);
    DWELL_REFERENCE(struct dwell_edge, owner); /* whose pool the time since stamp_ns belongs to */
    uint32_t tid;
    uint32_t flags; /* enum dwell_thread_flag */
    uint64_t start_ns;
    uint64_t stamp_ns;      /* all time up to here has been charged */
    uint64_t overhead_ns;   /* the runtime's work that it timed itself */
    uint64_t stray_wait_ns; /* waiting that was found late, and so is in some pools as well */
    char name[16];
    DWELL_REFERENCE(struct dwell_thread_record, creator);
    DWELL_REFERENCE(struct dwell_edge, creator_edge); /* one of the creator's */
    uint64_t awaited_lock;
    uint32_t awaited; /* enum dwell_wait_kind, of the library call that the thread is in */
    uint32_t rank;
    uint32_t ranks; /* in its job; zero if the thread has no rank */
    uint8_t padding[12];
};

enum dwell_frame_flag {
    DWELL_FRAME_TIMED = 1,
    DWELL_FRAME_LEAVING = 2,  /* the function has left by a tail call */
    DWELL_FRAME_BOUNDARY = 4, /* the first or last place of a chunk */
    DWELL_FRAME_FLAGS = 7,
};

/* A place on a thread's shadow stack. Places above the top have position zero. */
struct dwell_frame {
    uint64_t position; /* commit; an address on the real stack, with enum dwell_frame_flag */
    DWELL_REFERENCE(struct dwell_slot, slots); /* private */
    DWELL_REFERENCE(struct dwell_edge, edge);
    uint64_t return_address;
    union {
        uint64_t tail_target;                      /* private */
        uint64_t opening;                          /* private */
        DWELL_REFERENCE(struct dwell_frame, link); /* a boundary's neighbour in another chunk */
    };
    uint64_t started_ns;
    DWELL_REFERENCE(struct dwell_edge, outer_owner);
    uint64_t earlier_ns; /* private */
};

/* What every record in one of the runtime's hash tables starts with; private. */
struct dwell_entry {
    uint64_t key;
    DWELL_REFERENCE(struct dwell_entry, next);
    uint64_t variant;
};

enum dwell_hook_kind {
    DWELL_HOOK_NONE,
    DWELL_HOOK_CYG,
    DWELL_HOOK_FENTRY,
    DWELL_HOOK_MCOUNT,
    /* Expanded hooks of functions that call nothing, and usually have no frame. Samples in them
     * name the edge of their caller. */
    DWELL_HOOK_LEAF,
    DWELL_HOOK_TINY,
    DWELL_HOOK_EXCHANGE, /* the wrapper of a call into a parallel library */
    DWELL_HOOK_TEAM,     /* a thread's part in a parallel region; its function is the body */
    /* A region that the program has marked. It shares the frame, and has the site, of the function
     * that it is in. Its function is its id, below bits that stand for that function. */
    DWELL_HOOK_REGION,
    DWELL_HOOK_KINDS,
};

enum dwell_edge_flag {
    DWELL_EDGE_SHARES_FRAME = 1, /* the callee runs in its caller's stack frame: it was inlined */
    DWELL_EDGE_TAIL = 2,         /* entered by a tail call */
    DWELL_EDGE_LATE_EXIT = 4, /* some timed calls ended unseen, and were closed at a later hook */
    DWELL_EDGE_RECURSIVE = 8, /* on a node: part of a folded recursion */
    DWELL_EDGE_REPEAT = 16,   /* on a node: its arc occurs higher on its path too */
    DWELL_EDGE_MERGED = 32,   /* leads to a merged node */
    DWELL_EDGE_TRACED = 64,   /* all its calls are in the trace */
    DWELL_EDGE_PAUSED =
        128, /* takes the calls that are made during a pause, and counts for nothing */
};

/* An edge's function is an address inside the callee. The bits above it tell apart the modules that
 * had that address in turn. */
#define DWELL_FUNCTION_ADDRESS_BITS 48
#define DWELL_FUNCTION_ADDRESS(function) \
    ((function) & (((uint64_t)1 << DWELL_FUNCTION_ADDRESS_BITS) - 1))

/* The first calls of an edge meet cold caches and unbound symbols, so they are summed apart. */
#define DWELL_COLD_CALLS 8

/* Calls from the context `parent` into the context `node`.
 *
 * A context is stood for by the first edge that led to it, whose `node` is itself. Further edges
 * lead there from the same parent (at another distance on the stack), or from below it (a
 * recursion that was folded). A recursion is folded only where that leaves the set of arcs on the
 * path equal to the set on the real stack, so sums over subtrees give exact totals.
 *
 * Past the cap on contexts, calls lead to merged nodes: one for each function, with no parent, and
 * under it one for each function that it calls.
 *
 * The innermost timed call owns the thread's CPU time, that of untimed calls below it included,
 * and collects it in `pool_ns`. Samples tell how a pool divides. */
struct dwell_edge {
    struct dwell_entry entry;
    uint64_t calls;
    DWELL_REFERENCE(struct dwell_slot, slots); /* private */
    uint64_t function;                         /* see DWELL_FUNCTION_ADDRESS */
    uint64_t context;                          /* private */
    uint64_t site; /* where the entry hook returned to: in the host, if the callee is inlined */
    DWELL_REFERENCE(struct dwell_edge, parent);
    DWELL_REFERENCE(struct dwell_edge, node); /* commit */
    union {
        struct {
            uint64_t pool_ns;
            uint64_t timed_calls;
            uint32_t cold_ns; /* the pool after DWELL_COLD_CALLS */
            union {
                uint32_t batch_ns; /* private */
                uint32_t number;   /* of a traced edge, in its thread; from 1 */
            };
            DWELL_REFERENCE(struct dwell_edge, next_repeat); /* private */
        };
        /* Merged nodes are never timed. Walks of the stack add up their totals, leaving out what
         * the unmerged part of the stack accounts for. */
        struct {
            uint64_t arc_ns;
            uint64_t arc_wait_ns;
            uint64_t callee_ns; /* where this was the outermost call of the callee */
            uint64_t callee_wait_ns;
        } merged;
    };
    union {
        uint32_t batch_span_ns; /* private */
        uint32_t walk;          /* private */
    };
    uint16_t batch_left; /* private */
    uint16_t depth;
    uint16_t module; /* of `function`; zero if unknown */
    uint16_t site_module;
    uint16_t slot; /* private */
    uint8_t flags; /* enum dwell_edge_flag */
    uint8_t hook;  /* enum dwell_hook_kind */
};

/* The bucket of a duration: its power of two, and the three bits that follow. */
static inline uint64_t dwell_duration_bucket(uint64_t ns)
{
    int shift = 60 - __builtin_clzll(ns | 8);
    return ((uint64_t)shift << 3) + (ns >> shift);
}

/* Samples, or waits of one kind, that agree in where they fell. */
struct dwell_sample {
    struct dwell_entry entry;
    DWELL_REFERENCE(struct dwell_edge, edge);  /* commit */
    DWELL_REFERENCE(struct dwell_edge, base);  /* the innermost edge that is not merged */
    DWELL_REFERENCE(struct dwell_edge, owner); /* whose pool they fell in */
    uint64_t address; /* zero for samples inside the runtime, and for waits that a hook found */
    uint64_t cpu_ns;  /* the CPU time that they stand for */
    uint64_t wait_ns;
    uint64_t lock; /* the address of the one that was waited for */
    uint32_t count;
    uint32_t module;
    uint32_t wait_kind; /* enum dwell_wait_kind; none for samples */
    uint32_t padding;
};

/* A call or a wait for the timeline. A record that is too short to keep is used again. */
struct dwell_event {
    DWELL_REFERENCE(struct dwell_edge, edge); /* commit */
    uint64_t start_ns;
    uint64_t end_ns;
    uint16_t wait_kind;   /* enum dwell_wait_kind; none for a call */
    uint16_t is_estimate; /* an untimed call that samples or a wait showed to be long */
    uint32_t offset; /* of a sample from the edge's site, which must lie in the callee; or zero */
};

/* A chunk of the trace holds calls in the order in which they ended, as bytes: 6 for a call that
 * fits the short form below, or else a struct dwell_long_call. A number of zero ends the chunk.
 * From the lowest bit, the short form is the edge's number, the time from the end of the previous
 * call in the chunk to the end of this one, and the duration. */
enum {
    DWELL_TRACE_NUMBER_BITS = 20,
    DWELL_TRACE_ADVANCE_BITS = 12,
    DWELL_TRACE_DURATION_BITS = 16,
    DWELL_TRACE_SHORT_SIZE = 6,
    DWELL_TRACE_LONG_MARK = (1 << DWELL_TRACE_NUMBER_BITS) - 1,
};

struct __attribute__((packed)) dwell_long_call {
    uint32_t mark; /* commit */
    uint32_t number;
    uint64_t end_ns;
    uint64_t duration_ns;
};

/* Timed calls of one function, outside the trace, whose durations are within an eighth. */
struct dwell_durations {
    struct dwell_entry entry;
    DWELL_REFERENCE(struct dwell_edge, edge); /* commit; any that leads to the function */
    uint64_t count;
    uint64_t shortest_ns;
    uint64_t longest_ns;
    uint64_t padding;
};

enum dwell_child_kind {
    DWELL_CHILD_FORKED = 1,
    DWELL_CHILD_SPAWNED,
    DWELL_CHILD_SHELL,    /* of system or popen, whose pid is not known */
    DWELL_CHILD_EXECUTED, /* the process's next program, unless the thread went on afterwards */
    DWELL_CHILD_REAPED,   /* not its start but its end, as a wait function told it */
};

/* A process that the thread started or waited for. */
struct dwell_child {
    DWELL_REFERENCE(struct dwell_edge, edge); /* commit */
    uint64_t start_ns;
    uint64_t end_ns; /* zero until `wait_status` is known */
    uint64_t stream; /* private */
    uint32_t pid;
    uint32_t wait_status;
    uint32_t kind;     /* enum dwell_child_kind */
    char command[148]; /* as in the header */
};

/* The ranks first, first + stride, and so on. */
struct dwell_peers {
    uint32_t first;
    uint32_t stride;
    uint32_t count;
};

/* Stands for a process of another job. */
#define DWELL_FOREIGN_RANK UINT32_MAX

enum dwell_way {
    DWELL_WAY_SENT,
    DWELL_WAY_RECEIVED, /* recorded as a sum, with no peers: the senders name those */
    DWELL_WAY_PUT,      /* in these two, the peer makes no call of its own */
    DWELL_WAY_GOT,
    DWELL_WAYS,
};

/* What the calls along an edge moved to or from each of some peers, the thread's own rank aside. */
struct dwell_traffic {
    struct dwell_entry entry;
    DWELL_REFERENCE(struct dwell_edge, edge); /* commit */
    uint64_t bytes;
    struct dwell_peers peers;
    uint32_t way;                                        /* enum dwell_way */
    uint64_t pending;                                    /* private */
    DWELL_REFERENCE(struct dwell_traffic, next_pending); /* private */
};

enum { DWELL_LONGEST_REGION_NAME = 255, DWELL_MOST_OPEN_REGIONS = 256, DWELL_MOST_REGIONS = 10000 };

enum dwell_region_flag {
    DWELL_REGION_HAS_WORK = 1,
    DWELL_REGION_INHERITED = 2, /* it was open at the fork that made the process */
};

/* What a thread has done in the regions of one name. It has a chunk to itself. */
struct dwell_region_record {
    uint64_t id; /* commit; a hash of the name, of DWELL_FUNCTION_ADDRESS_BITS */
    uint64_t calls;
    uint64_t total_ns; /* while any was open, up to last_ns */
    uint64_t first_ns;
    uint64_t last_ns; /* its last end; or, while it is open, usually its outermost begin */
    double flops;
    double bytes;
    uint64_t stray_ends;   /* while it was not open */
    uint64_t crossed_ends; /* while a region that began in it was, */
    uint64_t crossed_id;   /* and the last such one */
    uint32_t depth;        /* how many are open */
    uint16_t module;       /* that named it first */
    uint16_t flags;        /* enum dwell_region_flag */
    char name[];           /* ended by NUL */
};

enum { DWELL_MOST_PERF_EVENTS = 32 };

enum dwell_perf_flag {
    DWELL_PERF_NO_USER = 1,
    DWELL_PERF_NO_KERNEL = 2,
};

/* One of the events, as perf_event_open takes them, whose weighted sum is a counter. One chunk
 * lists all that the process was asked to count. */
struct dwell_perf_event {
    uint64_t weight; /* commit */
    uint64_t type;
    uint64_t config;
    uint64_t config1;
    uint64_t flags;  /* enum dwell_perf_flag */
    uint64_t period; /* of its samples */
    char counter[80];
};

/* What an event has counted, and for how long it should have and did. */
struct dwell_reading {
    uint64_t count;
    uint64_t enabled_ns;
    uint64_t running_ns;
};

/* An event's part in one of three things: in a region; in the pool of an edge; or, if there is an
 * address, the part of that pool which its samples put there. */
struct dwell_count {
    struct dwell_entry entry;
    DWELL_REFERENCE(struct dwell_edge, edge); /* commit; the root, for a region */
    uint64_t region;                          /* an id; or zero */
    uint64_t address;
    struct dwell_reading reading;
    uint32_t module;
    uint32_t event; /* an index */
};

/* Where the id of a group of workers holds. */
enum dwell_scope {
    DWELL_SCOPE_PROCESS,
    DWELL_SCOPE_RUN,
    DWELL_SCOPE_RANKS, /* the run too, and its members are ranks */
    DWELL_SCOPES,
};

/* A thread's chunks of steps hold items: a byte for the kind, which is the commit, and then numbers
 * in LEB128. An edge is its distance from the thread's root, in units of DWELL_STEP_EDGE_UNIT,
 * doubled, and with all bits flipped if it is negative. Amounts are since the last item that has a
 * compute time. */
enum dwell_step_item {
    DWELL_STEP_END_OF_CHUNK,
    DWELL_STEP_GROUP,  /* id, size, scope: of the meetings that follow */
    DWELL_STEP_WORK,   /* edge, ns: a part of the next compute time that went to that pool */
    DWELL_STEP_REMOTE, /* rank, bytes in, bytes out: what one-sided calls moved for that peer */
    DWELL_STEP_SERIAL, /* compute, communication, bytes in, bytes out: before a parallel region */
    /* The same four, then edge, arrival and duration: a call that waited for the group. The arrival
     * counts from the end of the previous one. The duration is not in the communication time. */
    DWELL_STEP_MEETING,
    DWELL_STEP_PAUSED_MEETING,
    DWELL_STEP_ITEMS,
};

enum { DWELL_STEP_EDGE_UNIT = 64, DWELL_STEP_MOST_NUMBERS = 7, DWELL_LONGEST_NUMBER = 10 };

static inline unsigned dwell_step_numbers(enum dwell_step_item item)
{
    static const uint8_t counts[DWELL_STEP_ITEMS] = {0, 3, 2, 3, 4, 7, 7};
    return counts[item];
}

/* Returns the end of the numbers. */
static inline uint8_t *dwell_step_encode(uint8_t *bytes, const uint64_t *numbers, unsigned count)
{
    for (unsigned i = 0; i < count && i < DWELL_STEP_MOST_NUMBERS; i++) {
        uint64_t number = numbers[i];
        for (; number >= 0x80; number >>= 7)
            *bytes++ = (uint8_t)(number | 0x80);
        *bytes++ = (uint8_t)number;
    }
    return bytes;
}

_Static_assert(sizeof(struct dwell_header) == 1024, "header layout");
_Static_assert(sizeof(struct dwell_chunk) == 64, "chunk layout");
_Static_assert(sizeof(struct dwell_module) == 112, "module layout");
_Static_assert(sizeof(struct dwell_thread_record) == 128, "thread layout");
_Static_assert(sizeof(struct dwell_frame) == 64, "frame layout");
_Static_assert(sizeof(struct dwell_edge) == 128, "edge layout");
_Static_assert(sizeof(struct dwell_sample) == 96, "sample layout");
_Static_assert(sizeof(struct dwell_event) == 32, "event layout");
_Static_assert(sizeof(struct dwell_durations) == 64, "durations layout");
_Static_assert(sizeof(struct dwell_child) == 192, "child layout");
_Static_assert(sizeof(struct dwell_traffic) == 72, "traffic layout");
_Static_assert(sizeof(struct dwell_region_record) == 88, "region layout");
_Static_assert(sizeof(struct dwell_perf_event) == 128, "perf event layout");
_Static_assert(sizeof(struct dwell_count) == 80, "count layout");

#endif
