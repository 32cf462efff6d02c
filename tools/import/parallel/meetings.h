/* Replays the workers' calls in the order of time, and so finds which of them made up each
 * superstep. No worker goes on before its group is complete. */
#ifndef PARALLEL_MEETINGS_H
#define PARALLEL_MEETINGS_H

#include "import/capture/steps.h"
#include "import/parallel/workers.h"

/* One worker's part in a superstep. */
struct attendance {
    int worker;
    struct step_item item;
    int64_t arrival_ns; /* on the run's clock, as the time of day has it */
    int64_t exit_ns;
    const uint8_t *details, *details_end; /* the items since its previous one */
};

struct meeting {
    enum dwell_scope scope;
    int size;
    const struct attendance *const *members; /* fewer than `size` if recordings are missing */
    int count;
};

struct meeting_visitor {
    void (*meet)(const struct meeting *meeting, void *data);
    void (*pass_on)(const struct attendance *serial, void *data); /* may be null */
};

void meetings_replay(const GArray *workers, const struct meeting_visitor *visitor, void *data);

#endif
