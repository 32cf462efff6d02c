/* How far a long job has got. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stddef.h>

struct progress {
    void (*show)(struct progress *progress, const char *stage, size_t done, size_t total);
};

/* `progress` may be null. Cheap enough for every thousandth step of a loop. */
static inline void progress_report(struct progress *progress, const char *stage, size_t done,
                                   size_t total)
{
    if (progress)
        progress->show(progress, stage, done, total);
}

#endif
