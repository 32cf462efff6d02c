/* The executable that a gmon.out is read with. */
#ifndef IMPORT_GMON_PROGRAM_H
#define IMPORT_GMON_PROGRAM_H

#include "import/capture/runs.h"
#include "import/symbols/layout.h"
#include "store/gmon.h"

typedef struct program {
    char *path; /* as it was given */
    Binary *binary;
    struct layout layout;
    struct dwell_module *module; /* as a recording would describe it */
} Program;

Program *program_open(const char *path, GError **error);
void program_close(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_close)

/* Adds a gmon.out, unless it shows that another build wrote it. */
bool program_read_gmon(const Program *program, Gmon *gmon, const char *path, GError **error);

/* The newest run in a folder in which this program, or an earlier build of it, took part; or null.
 */
RecordedRun *program_newest_run(const Program *program, const char *folder);

#endif
