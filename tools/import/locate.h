/* Finds the files that a recording names. */
#ifndef IMPORT_LOCATE_H
#define IMPORT_LOCATE_H

#include "base/error.h"
#include "base/file.h"
#include "dwell_recording.h"
#include "import/symbols/binary.h"

/* Where files are that are not at their recorded paths. Any member may be null. */
struct whereabouts {
    char **search;  /* folders that binaries and sources have moved to */
    char **guesses; /* further ones, for binaries alone: a source cannot be told from a namesake */
    char *sysroot;  /* stands for the root of the machine that the program ran on */
    char **maps;    /* OLD=NEW: the start of a path, and what replaces it */
};

typedef struct locator Locator;

/* `whereabouts` must outlive the result. */
Locator *locator_new(const struct whereabouts *whereabouts);
void locator_free(Locator *locator);

/* A file that is not the very one that ran is never returned. The result is the locator's. */
Binary *locate_binary(Locator *locator, const struct dwell_module *module, GError **error);

/* `path`, by the first map that fits it. */
char *locate_mapped(const Locator *locator, const char *path);

/* A file of that name in one of the folders, below as much of its own path as is there; or null. */
char *locate_below(char **folders, const char *path);

/* The file that the user's options point to for a source; or null. */
char *locate_named_source(const Locator *locator, const char *path);

/* Hexadecimal; null if it has none. */
char *locate_build_id(const struct dwell_module *module);

#endif
