/* Parts of a profile: some of its threads, or each thread or process by itself. */
#ifndef ANALYSIS_SELECTION_H
#define ANALYSIS_SELECTION_H

#include "store/profile.h"

enum split { SPLIT_NONE, SPLIT_THREAD, SPLIT_PROCESS, SPLIT_REPETITION };

/* By enum split; ended by null. */
extern const char *const split_names[];

/* For each thread, whether it matches both lists, each of which may be null. An item is an id, or
 * a pattern for a thread's name, or for a process's program or command line. */
bool *selection_threads(const Profile *profile, char **threads, char **processes);

/* The same for one process. */
bool selection_has_process(const Profile *profile, int process, char **processes);

/* For each thread, the first that had its place in any repetition. */
int *selection_counterparts(const Profile *profile);

/* Gets a profile of each part in turn, with derived fields, and may change it. Threads and
 * processes keep their indices, and functions their ids. `index` is that of the part's thread,
 * process or repetition, or NONE. */
typedef void selection_visitor(Profile *part, int index, void *data);

void selection_visit(const Profile *whole, const bool *threads, enum split split,
                     selection_visitor *visit, void *data);

#endif
