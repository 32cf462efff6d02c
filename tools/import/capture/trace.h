/* Decodes a thread's trace. */
#ifndef CAPTURE_TRACE_H
#define CAPTURE_TRACE_H

#include "import/capture/recording.h"

typedef void trace_visitor(int edge, uint64_t start_ns, uint64_t end_ns, void *data);

/* No fewer than the calls that it has. */
uint64_t trace_capacity(const struct recorded_thread *thread);

/* Visits the calls in the order in which they ended. */
void trace_read(const struct recorded_thread *thread, trace_visitor *visit, void *data);

#endif
