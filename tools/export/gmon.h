/* A profile as a gmon.out has it: one executable's samples and calls. */
#ifndef EXPORT_GMON_H
#define EXPORT_GMON_H

#include "store/gmon.h"
#include "store/profile.h"

/* The executable with the most calls of `chosen` functions, which may be null for all. */
const struct module *export_gmon_program(const Profile *profile, const bool *chosen,
                                         GError **error);

/* Adds that module's part of a profile whose spots have their shares. `*left_out_ns` is the time
 * elsewhere. */
bool export_gmon_add(Gmon *gmon, const Profile *profile, const struct module *program,
                     int64_t *left_out_ns, GError **error);

#endif
