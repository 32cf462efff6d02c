/* One thread's calling contexts while they are imported. */
#ifndef IMPORT_TALLY_H
#define IMPORT_TALLY_H

#include "dwell_recording.h"
#include "store/profile.h"

/* Index 0 is the root, which stands for no function. Parents come before their children. */
struct tally {
    int parent;
    int entry; /* of the catalog */
    int host;  /* the entry whose code it is part of: itself, unless it was inlined */
    int flags; /* enum context_flag */
    enum dwell_hook_kind hook; /* none, if it is known only from samples */
    struct costs costs;
    /* Entries into a split-off part are calls only where the function's start was inlined. */
    int64_t part_calls;
    bool is_entered_whole;
    bool exits_late;

    /* Every run of an entry hook, whether or not it counts as a call. */
    double entries;
    double timed_entries;
    double cold_entries;
    double pool_ns;
    double cold_ns;
    /* Those from the parent, as against folded recursion. */
    double direct_entries;
    double direct_timed_entries;
    double tail_entries;
};

struct tallied_sample {
    int target; /* NONE for overhead */
    int owner;
    double cpu_ns;
    int place; /* of the profile; or NONE */
    int64_t count;
    double share_ns; /* of its owner's pool */
};

static inline struct tally *tally_at(const GArray *tallies, int index)
{
    return &g_array_index(tallies, struct tally, index);
}

#endif
