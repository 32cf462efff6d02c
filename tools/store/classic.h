/* A profile as gprof has it: samples by symbol, and calls by arc. Times are in samples. */
#ifndef STORE_CLASSIC_H
#define STORE_CLASSIC_H

#include "store/profile.h"

/* A function; or, line by line, some more of its code. */
struct classic_entry {
    const char *symbol;
    const char *name; /* to print; null for the symbol */
    const char *file; /* or null */
    const char *unit; /* the file that tells a local function from its namesakes; or null */
    int line;
    uint64_t address;
    bool is_function;
    double ticks;
    int64_t count; /* how often a line ran; or UNKNOWN */
};

/* A callee's self time, and its callees' time, go to its callers in the ratio of these weights. */
struct classic_arc {
    int caller; /* NONE for calls from outside */
    int callee;
    int64_t calls;
    double self_weight;
    double children_weight;
};

typedef struct classic {
    GArray *entries;
    GArray *arcs;
    double hz;
    double ticks; /* with those of no entry */
    int bin_bytes;
    bool has_times;
    bool has_arcs;
    bool is_by_line;
    GHashTable *arc_indices;
    GHashTable *entry_indices;
    GStringChunk *texts;
} Classic;

Classic *classic_new(bool is_by_line);
void classic_free(Classic *classic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Classic, classic_free)

static inline struct classic_entry *classic_entry(const Classic *classic, int index)
{
    return &g_array_index(classic->entries, struct classic_entry, index);
}

/* Returns its index. Its texts are copied. */
int classic_add_entry(Classic *classic, struct classic_entry entry);

/* Adds to an arc that is there. */
void classic_add_arc(Classic *classic, struct classic_arc arc);

/* A copy that lives as long as the profile. Equal texts share one, and null stays null. */
const char *classic_keep(Classic *classic, const char *text);

#endif
