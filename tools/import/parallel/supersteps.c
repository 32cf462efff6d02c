#include "import/parallel/supersteps.h"

#include <math.h>

#include "import/parallel/sums.h"

/* What belongs to a rank's next superstep besides its own record of it: the parallel regions that
 * it has run, and the bytes that others' one-sided calls have moved. */
struct arrears {
    double compute_ns, communication_ns, bytes_in, bytes_out;
    GArray *labours;
};

struct costing {
    Profile *profile;
    const GArray *workers;
    const Clocks *clocks;
    Sums *sums;
    GHashTable *by_rank; /* rank -> struct arrears */
    GArray *efforts;
    GArray *labours;
    int64_t incomplete;
};

static void free_arrears(gpointer arrears)
{
    g_array_unref(((struct arrears *)arrears)->labours);
    g_free(arrears);
}

static struct arrears *arrears_of_rank(struct costing *costing, uint64_t rank)
{
    struct arrears *arrears = g_hash_table_lookup(costing->by_rank, GSIZE_TO_POINTER(rank));
    if (!arrears) {
        arrears = g_new0(struct arrears, 1);
        arrears->labours = g_array_new(FALSE, FALSE, sizeof(struct labour));
        g_hash_table_insert(costing->by_rank, GSIZE_TO_POINTER(rank), arrears);
    }
    return arrears;
}

/* A process stands in for a rank. */
static struct arrears *arrears_of(struct costing *costing, int index)
{
    const struct worker *worker = worker_at(costing->workers, index);
    int64_t rank = profile_rank_of(costing->profile, worker->thread);
    return arrears_of_rank(costing, rank == UNKNOWN ? ~(uint64_t)worker->process : (uint64_t)rank);
}

static void credit_peers(struct costing *costing, const struct attendance *member)
{
    struct step_item item;
    for (const uint8_t *at = member->details; steps_next(&at, member->details_end, &item);) {
        if (item.kind != DWELL_STEP_REMOTE)
            continue;
        struct arrears *peer = arrears_of_rank(costing, item.numbers[STEP_REMOTE_RANK]);
        peer->bytes_in += (double)item.numbers[STEP_REMOTE_IN];
        peer->bytes_out += (double)item.numbers[STEP_REMOTE_OUT];
    }
}

/* Returns the compute time. */
static double list_labours(const struct costing *costing, const struct attendance *member,
                           GArray *labours)
{
    double part = worker_at(costing->workers, member->worker)->compute_part;
    struct step_item item = {0};
    for (const uint8_t *at = member->details; steps_next(&at, member->details_end, &item);) {
        struct labour labour = {member->worker, (int)item.numbers[STEP_WORK_EDGE],
                                part * (double)item.numbers[STEP_WORK_NS]};
        if (item.kind == DWELL_STEP_WORK)
            g_array_append_val(labours, labour);
    }
    return part * (double)member->item.numbers[STEP_COMPUTE];
}

static void add_traffic(struct arrears *arrears, const struct attendance *member)
{
    arrears->communication_ns += (double)member->item.numbers[STEP_COMMUNICATION];
    arrears->bytes_in += (double)member->item.numbers[STEP_IN];
    arrears->bytes_out += (double)member->item.numbers[STEP_OUT];
}

static void pass_on(const struct attendance *serial, void *data)
{
    struct costing *costing = data;
    struct arrears *arrears = arrears_of(costing, serial->worker);
    credit_peers(costing, serial);
    arrears->compute_ns += list_labours(costing, serial, arrears->labours);
    add_traffic(arrears, serial);
}

static int64_t arrival_of(const struct costing *costing, const struct attendance *member)
{
    int clock = worker_at(costing->workers, member->worker)->clock;
    return member->arrival_ns + clocks_correction(costing->clocks, clock, member->arrival_ns);
}

static struct effort effort_of(struct costing *costing, const struct attendance *member,
                               enum level level, int64_t last_arrival_ns)
{
    const uint64_t *numbers = member->item.numbers;
    struct effort effort = {
        .worker = member->worker,
        .context = worker_at(costing->workers, member->worker)->contexts[numbers[STEP_EDGE]],
        .first_labour = costing->labours->len};
    struct arrears own = {.compute_ns = list_labours(costing, member, costing->labours)};
    struct arrears *arrears = arrears_of(costing, member->worker);
    add_traffic(&own, member);
    if (level == LEVEL_RANKS) {
        g_array_append_vals(costing->labours, arrears->labours->data, arrears->labours->len);
        own.compute_ns += arrears->compute_ns;
        own.communication_ns += arrears->communication_ns;
        own.bytes_in += arrears->bytes_in;
        own.bytes_out += arrears->bytes_out;
        *arrears = (struct arrears){.labours = g_array_set_size(arrears->labours, 0)};
    }
    double duration_ns = (double)numbers[STEP_DURATION];
    effort.costs[COST_COMPUTE] = own.compute_ns;
    effort.costs[COST_IDLE] =
        fmin((double)last_arrival_ns - (double)arrival_of(costing, member), duration_ns);
    effort.costs[COST_COMMUNICATION] = own.communication_ns + duration_ns - effort.costs[COST_IDLE];
    effort.costs[COST_H] = fmax(own.bytes_in, own.bytes_out);
    effort.labours = costing->labours->len - effort.first_labour;
    return effort;
}

static enum level level_of(const struct costing *costing, const struct meeting *meeting)
{
    int process = worker_at(costing->workers, meeting->members[0]->worker)->process;
    for (int i = 1; i < meeting->count; i++)
        if (worker_at(costing->workers, meeting->members[i]->worker)->process != process)
            return LEVEL_RANKS;
    return meeting->scope == DWELL_SCOPE_RANKS ? LEVEL_RANKS : LEVEL_THREADS;
}

/* To its rank, a superstep of threads takes as long as the slowest of them. */
static void pass_on_slowest(struct costing *costing, const struct superstep *step,
                            const struct attendance *member)
{
    const struct effort *slowest = &step->efforts[step->slowest];
    struct arrears *arrears = arrears_of(costing, slowest->worker);
    arrears->compute_ns += slowest->costs[COST_COMPUTE];
    arrears->communication_ns += (double)member->item.numbers[STEP_COMMUNICATION];
    g_array_append_vals(arrears->labours, step->labours + slowest->first_labour, slowest->labours);
}

static void meet(const struct meeting *meeting, void *data)
{
    struct costing *costing = data;
    struct superstep step = {.level = level_of(costing, meeting), .count = meeting->count};
    bool is_paused = false;
    int64_t last_arrival_ns = INT64_MIN;
    for (int i = 0; i < meeting->count; i++) {
        credit_peers(costing, meeting->members[i]);
        is_paused |= meeting->members[i]->item.kind == DWELL_STEP_PAUSED_MEETING;
        int64_t arrival_ns = arrival_of(costing, meeting->members[i]);
        step.last = arrival_ns > last_arrival_ns ? i : step.last;
        last_arrival_ns = MAX(last_arrival_ns, arrival_ns);
    }
    struct effort *efforts =
        (struct effort *)g_array_set_size(costing->efforts, (guint)meeting->count)->data;
    g_array_set_size(costing->labours, 0);
    for (int i = 0; i < meeting->count; i++) {
        efforts[i] = effort_of(costing, meeting->members[i], step.level, last_arrival_ns);
        if (efforts[i].costs[COST_COMPUTE] > efforts[step.slowest].costs[COST_COMPUTE])
            step.slowest = i;
    }
    step.efforts = efforts;
    step.labours = (const struct labour *)costing->labours->data;
    if (is_paused)
        return;
    costing->incomplete += meeting->count < meeting->size;
    sums_add(costing->sums, &step);
    if (step.level == LEVEL_THREADS)
        pass_on_slowest(costing, &step, meeting->members[step.slowest]);
}

void supersteps_import(Profile *profile, const GArray *workers, const Clocks *clocks)
{
    g_autoptr(GHashTable) by_rank = g_hash_table_new_full(hash_word, NULL, NULL, free_arrears);
    g_autoptr(GArray) efforts = g_array_new(FALSE, FALSE, sizeof(struct effort));
    g_autoptr(GArray) labours = g_array_sized_new(FALSE, FALSE, sizeof(struct labour), 1);
    struct costing costing = {profile, workers, clocks,  sums_new(profile, workers),
                              by_rank, efforts, labours, 0};
    meetings_replay(workers, &(struct meeting_visitor){meet, pass_on}, &costing);
    sums_finish(costing.sums);
    if (costing.incomplete)
        profile_remark(profile,
                       "Some workers have no record of %" G_GINT64_FORMAT
                       " of the supersteps; the figures for those are of the others.",
                       costing.incomplete);
}
