/* Reads a gmon.out by GNU gprof's rules. */
#ifndef IMPORT_GMON_CLASSIC_H
#define IMPORT_GMON_CLASSIC_H

#include "import/gmon_program.h"
#include "import/symbols/landmarks.h"
#include "store/classic.h"

struct classic_rules {
    struct landmark_rules landmarks;
    bool needs_places; /* line tables take longer to read than all the rest */
};

/* Fills an empty profile. */
bool gmon_classic_read(Classic *classic, const Program *program, const Gmon *gmon,
                       struct classic_rules rules, GError **error);

/* Adds the program's functions that the profile lacks, but for those of dwell's runtime. */
void gmon_classic_add_unused(Classic *classic, const Program *program, struct classic_rules rules);

#endif
