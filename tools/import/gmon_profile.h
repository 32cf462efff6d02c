/* Reads a gmon.out by dwell's rules, with the pieces of a function as one. */
#ifndef IMPORT_GMON_PROFILE_H
#define IMPORT_GMON_PROFILE_H

#include "import/gmon_program.h"
#include "import/import.h"

/* `paths` are ended by null. The result is what analysis/estimate.h takes. */
Profile *gmon_profile_import(const Program *program, const char *const *paths,
                             const struct import_options *options, GError **error);

#endif
