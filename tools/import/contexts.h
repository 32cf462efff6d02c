/* Builds a thread's calling contexts from its edges. The runtime knows functions by address; here
 * the clones and pieces of one function become one context. */
#ifndef IMPORT_CONTEXTS_H
#define IMPORT_CONTEXTS_H

#include "import/catalog.h"
#include "import/tally.h"

/* What an edge of the recording turned out to be. */
struct placed_edge {
    struct code callee;
    struct code host; /* where its hook is */
    int tally;        /* NONE for merged edges */
};

struct tallied_wait {
    int tally;
    enum dwell_wait_kind kind;
    uint64_t lock;
    int64_t count;
    int64_t ns;
};

typedef struct contexts {
    Catalog *catalog;
    GArray *tallies;
    struct placed_edge *edges;
    GArray *folds;            /* struct fold, between tallies */
    GArray *merged_arcs;      /* struct merged_arc, between entries of the catalog */
    GArray *waits;            /* struct tallied_wait */
    GHashTable *children;     /* (tally, entry) -> the tally below it */
    GHashTable *shortcuts;    /* (tally, entry) -> a tally elsewhere that a call from it leads to */
    GHashTable *merged_index; /* (caller, callee) -> merged arc */
} Contexts;

Contexts *contexts_build(Catalog *catalog, const struct recorded_thread *thread);
void contexts_free(Contexts *contexts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contexts, contexts_free)

/* The tally for `entry` under `parent`, which is added with no calls if there is none. */
int contexts_child(Contexts *contexts, int parent, int entry, int flags);

void contexts_add_wait(Contexts *contexts, struct tallied_wait wait);

#endif
