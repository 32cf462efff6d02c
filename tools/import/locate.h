/* Finds the files that a recording names. */
#ifndef IMPORT_LOCATE_H
#define IMPORT_LOCATE_H

#include "base/error.h"
#include "dwell_recording.h"
#include "import/symbols/binary.h"

/* Where files are that are not at their recorded paths. Any member may be null. */
struct whereabouts {
    char **search; /* folders that binaries may have moved to */
    char *sysroot; /* stands for the root of the machine that the program ran on */
    char **maps;   /* OLD=NEW: the start of a path, and what replaces it */
};

typedef struct locator Locator;

/* `whereabouts` must outlive the result. */
Locator *locator_new(const struct whereabouts *whereabouts);
void locator_free(Locator *locator);

/* A file that is not the very one that ran is never returned. The result is the locator's. */
Binary *locate_binary(Locator *locator, const struct dwell_module *module, GError **error);

/* `path`, by the first map that fits it. */
char *locate_source(const Locator *locator, const char *path);

/* Hexadecimal; null if it has none. */
char *locate_build_id(const struct dwell_module *module);

#endif
