/* How often the lines and branches of a run were taken, and the file in the run's folder that keeps
 * that. */
#ifndef COVERAGE_COVERAGE_H
#define COVERAGE_COVERAGE_H

#include "base/error.h"

struct covered_line {
    int line;
    gint64 count;
    GArray *branches; /* gint64 */
};

typedef struct coverage {
    GTree *files; /* an absolute path -> a GTree of struct covered_line, by its number */
    GPtrArray *notes;
} Coverage;

Coverage *coverage_new(void);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* These add what is not there. */
GTree *coverage_file(Coverage *coverage, const char *path);
struct covered_line *coverage_add_line(GTree *file, int line, gint64 count);

/* Adds another object file's counts. A line that has as many branches in both has the same ones. */
void coverage_merge(Coverage *coverage, const Coverage *more);
void coverage_merge_file(GTree *file, GTree *more);

bool coverage_write(const Coverage *coverage, const char *path, GError **error);

/* Null if there is no such file. A damaged one gives its valid part, and a note. */
Coverage *coverage_read(const char *path);

#endif
