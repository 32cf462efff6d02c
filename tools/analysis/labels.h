/* Short names for functions, for a terminal. */
#ifndef ANALYSIS_LABELS_H
#define ANALYSIS_LABELS_H

#include "store/profile.h"

/* A label for each function, by index. A long C++ name loses its template arguments and its
 * parameters, unless `full`; functions that would then look alike are told apart. */
GPtrArray *labels_for(const Profile *profile, bool full);

/* A C++ name without template arguments or parameters: std::vector::push_back. */
char *labels_bare(const char *name);

/* For drawings, which cut a label at its end: with only the last of its scopes, where that tells it
 * from the others. */
GPtrArray *labels_for_boxes(const GPtrArray *labels);

/* As much of a label as fits into `room` bytes. Its scopes go first. */
char *labels_fit(const char *label, size_t room);

#endif
