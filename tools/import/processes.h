/* Builds the tree of a run's processes, from what each recording says of itself and of its
 * children. Children that have no recording are in it too. Recordings must come in the order of
 * their starts. */
#ifndef IMPORT_PROCESSES_H
#define IMPORT_PROCESSES_H

#include "import/capture/launch_record.h"
#include "import/thread.h"

typedef struct processes Processes;

Processes *processes_new(Profile *profile);
void processes_free(Processes *processes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Processes, processes_free)

/* The processes that are added from now on are of this repetition. */
void processes_repeat(Processes *processes, int repetition);

/* If that program has no recording, it becomes the root of a tree. `first` is the run's. */
void processes_add_launch(Processes *processes, const struct launch_record *launch,
                          const struct dwell_header *first, bool is_recorded);

/* Returns the index of the recording's process. `replaced` is the one that it came from by exec,
 * or NONE. */
int processes_add(Processes *processes, const struct thread_setting *setting, int replaced);

/* Notes the children, and the last call, of the thread that was added last. */
void processes_read_thread(Processes *processes, const struct recorded_thread *recorded,
                           const struct thread_setting *setting, const int *edge_contexts);

/* When the parent of a process saw it killed, on the run's clock; or UNKNOWN. In the first case it
 * sets `*signal`. */
int64_t processes_killed_ns(const Processes *processes, int process, int *signal);

/* Hands out the statuses that parents saw. */
void processes_finish(Processes *processes);

/* NUL-ended arguments, as a command line that lives as long as the profile. */
const char *processes_command(Profile *profile, const char *arguments, size_t size);

/* The name of its host, which lives as long as the profile. */
const char *processes_host(Profile *profile, const struct dwell_header *header);

#endif
