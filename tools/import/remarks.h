/* Tells the reader of a profile what its recordings lack, and why a program crashed. */
#ifndef IMPORT_REMARKS_H
#define IMPORT_REMARKS_H

#include "import/thread.h"

void remarks_on_process(Profile *profile, const struct dwell_header *header);

/* `edge_contexts` is what thread_import returned. */
void remarks_on_thread(Profile *profile, const struct recorded_thread *thread,
                       const struct thread_setting *setting, const int *edge_contexts);

#endif
