/* GNU gprof's command line. */
#ifndef CLI_GPROF_OPTIONS_H
#define CLI_GPROF_OPTIONS_H

#include "cli/command.h"
#include "import/symbols/landmarks.h"
#include "report/gprof/gprof.h"

enum gprof_section {
    GPROF_FLAT = 1,
    GPROF_GRAPH = 2,
    GPROF_COUNTS = 4,
    GPROF_SOURCE = 8,
    GPROF_SUM = 16,
};

typedef struct gprof_options {
    GStrv words; /* which the texts below point into */
    char **operands;
    int sections;       /* enum gprof_section: those that were asked for */
    int named_sections; /* and also those that were turned off */
    GArray *specs;      /* struct symspec */
    GPtrArray *source_folders;
    struct gprof_style style;
    struct landmark_rules landmarks;
    bool is_by_line;
    bool keeps_mangled;
    bool separates_files;
} GprofOptions;

/* Complains and exits if they are wrong. */
GprofOptions *gprof_options_parse(const struct command *command, GStrv words);
void gprof_options_free(GprofOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GprofOptions, gprof_options_free)

#endif
