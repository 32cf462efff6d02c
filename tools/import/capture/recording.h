/* Reads one recording, and turns its references into indices that are safe to follow. */
#ifndef CAPTURE_RECORDING_H
#define CAPTURE_RECORDING_H

#include "base/error.h"
#include "base/pair_map.h"
#include "dwell_recording.h"

#define RECORDING_ADVICE "; copy it again, or run the program again"

struct recorded_edge {
    const struct dwell_edge *record;
    int parent; /* a node; NONE for the root and for merged nodes */
    int node;   /* its own index, if it is a node */
};

struct recorded_sample {
    const struct dwell_sample *record;
    int edge;
    int base;
    int owner;
};

/* An event, a bucket of durations, a child or an open frame, with the edge that it names. */
struct recorded_item {
    const void *record;
    uint64_t address; /* in the process */
    int edge;
};

struct recorded_thread {
    const struct dwell_thread_record *record;
    GArray *edges;   /* the root, then the other nodes, parents first; then the other edges */
    GArray *samples; /* struct recorded_sample */
    /* Arrays of struct recorded_item. */
    GArray *events;
    GArray *durations;
    GArray *children;
    GArray *traffic;
    GArray *counts;
    GArray *open_frames; /* the outermost first */
    GPtrArray *regions;  /* struct dwell_region_record */
    GPtrArray *trace;    /* struct dwell_chunk */
    GByteArray *steps;   /* items, with indices for edges; see steps.h */
    int creator;         /* an earlier thread, or NONE */
    int creator_edge;
    int owner;       /* the edge of the innermost timed call at the end */
    bool is_damaged; /* some of its records cannot be right, and are left out */
};

typedef struct recording {
    const struct dwell_header *header;
    GPtrArray *modules; /* struct dwell_module by id; null where there is none */
    GArray *threads;    /* struct recorded_thread */
    const struct dwell_perf_event *events;
    guint event_count;
    char *bytes;
    char
        *damage; /* "PATH is truncated: ...", if this is only the valid part of the file; or null */
} Recording;

enum recording_state {
    RECORDING_VALID,
    RECORDING_UNSTARTED, /* its process is starting, or died or ran out of disk while it did */
    RECORDING_BAD,
};

/* Checks the header only. `error` is set unless the result is RECORDING_VALID. */
enum recording_state recording_peek(const char *path, struct dwell_header *header, GError **error);

/* Whether a process is still writing to it. */
bool recording_is_live(const char *path);

/* Records that refer to missing ones are left out: a full disk or a running process makes them. A
 * damaged file gives its valid part, if that has any calls. */
Recording *recording_read(const char *path, GError **error);

void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

#endif
