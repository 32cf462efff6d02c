/* What the operands of `dwell gprof` name: a program, and its gmon.out files, runs and databases.
 */
#ifndef CLI_GPROF_INPUT_H
#define CLI_GPROF_INPUT_H

#include "cli/gprof_options.h"
#include "import/gmon_program.h"

typedef struct gprof_input {
    Program *program;    /* null if only runs and databases were named */
    Gmon *gmon;          /* the sum of all, if some are gmon.out files or the sum is wanted */
    GPtrArray *profiles; /* dwell's own */
    bool has_gmon_files;
} GprofInput;

GprofInput *gprof_input_read(const GprofOptions *options, GError **error);
void gprof_input_free(GprofInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GprofInput, gprof_input_free)

/* With the names that are to be printed. */
Classic *gprof_input_classic(const GprofInput *input, const GprofOptions *options, bool is_by_line,
                             GError **error);

Document *gprof_input_source(const GprofInput *input, const GprofOptions *options, const char *path,
                             GError **error);

#endif
