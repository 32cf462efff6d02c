/* What `dwell run` learns of the program that it starts. It is kept in the run's folder. */
#ifndef CAPTURE_LAUNCH_RECORD_H
#define CAPTURE_LAUNCH_RECORD_H

#include "base/error.h"

#define LAUNCH_RECORD_NAME "launch.ini"

struct launch_record {
    char *command;
    gint64 pid;
    gint64 wait_status;
    gint64 start_ns; /* CLOCK_MONOTONIC */
    gint64 end_ns;
    gint64 user_ns;
    gint64 system_ns;
    gint64 peak_bytes;
    gint64 major_faults;
    gint64 minor_faults;
};

/* Each repetition has its own. */
char *launch_record_path(const char *run_folder, guint repetition);

bool launch_record_write(const char *run_folder, guint repetition,
                         const struct launch_record *record, GError **error);

/* False if the run has no whole record. Otherwise the caller frees `command`. */
bool launch_record_read(const char *run_folder, guint repetition, struct launch_record *record);

#endif
