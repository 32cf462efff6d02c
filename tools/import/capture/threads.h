/* Gathers each thread's records from the chunks of a recording. */
#ifndef CAPTURE_THREADS_H
#define CAPTURE_THREADS_H

#include "import/capture/chunks.h"
#include "import/capture/recording.h"

/* An array of struct recorded_thread, which owns their arrays. */
GArray *threads_gather(const Chunks *chunks, const char *bytes, size_t size);

#endif
