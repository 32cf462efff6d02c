/* Reads the databases that are to be compared, and applies the options of cli/reading.h to each. */
#ifndef CLI_COMPARING_H
#define CLI_COMPARING_H

#include "analysis/matching.h"
#include "cli/reading.h"

typedef struct compared {
    GStrv paths;
    int count;
    Profile **profiles;
    bool **threads;
} Compared;

/* With no paths, it takes the last two runs; with one, that and the last. */
Compared *comparing_read(char *const *paths, GError **error);
void comparing_free(Compared *compared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compared, comparing_free)

/* For each key, whether the options choose its function in any of them. */
bool *comparing_choose(const Compared *compared, const Matching *matching, GError **error);

#endif
