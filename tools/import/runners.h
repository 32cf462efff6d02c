/* Finds the contexts in which a function's code may have run while a timed call owned the thread's
 * events: that call's own, and those below it that no other timed call stands between. */
#ifndef IMPORT_RUNNERS_H
#define IMPORT_RUNNERS_H

#include "import/contexts.h"

typedef struct runners Runners;

/* The contexts must have their times. */
Runners *runners_new(Contexts *contexts);
void runners_free(Runners *runners);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runners, runners_free)

/* An array of tallies, which is never empty, and lasts until the next call. A library's function
 * gets a new one if need be. */
const GArray *runners_find(Runners *runners, int owner, struct code code);

#endif
