#include "import/parallel/clocks.h"

#include "base/search.h"

/* A median of a few readings may be worse than the time of day. Clocks drift, so each stretch of
 * time has its own. */
enum { ENOUGH_READINGS = 8, MOST_READINGS = 255, STRETCH_NS = 1000000000 };

struct stretch_correction {
    int64_t from_ns;
    int64_t ns;
};

struct clock {
    GArray *corrections;
    GArray *readings; /* of the stretch that is being read */
    int64_t from_ns;
    bool is_wrong; /* some worker left before another came */
    /* In the current meeting. */
    guint turn;
    int64_t last_arrival_ns, first_exit_ns;
};

struct clocks {
    struct clock *each;
    int count;
    const GArray *workers;
    int reference;
    guint turn;
};

static int compare_readings(gconstpointer a, gconstpointer b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void end_stretch(struct clock *clock)
{
    g_array_sort(clock->readings, compare_readings);
    struct stretch_correction correction = {
        clock->from_ns, g_array_index(clock->readings, int64_t, clock->readings->len / 2)};
    g_array_append_val(clock->corrections, correction);
    g_array_set_size(clock->readings, 0);
}

static void add_reading(struct clock *clock, const struct clock *reference)
{
    if (clock->readings->len >= ENOUGH_READINGS &&
        clock->first_exit_ns - clock->from_ns > STRETCH_NS)
        end_stretch(clock);
    if (!clock->readings->len)
        clock->from_ns = clock->last_arrival_ns;
    int64_t reading = reference->first_exit_ns - clock->first_exit_ns;
    if (clock->readings->len < MOST_READINGS)
        g_array_append_val(clock->readings, reading);
    clock->is_wrong |= clock->last_arrival_ns > reference->first_exit_ns ||
                       reference->last_arrival_ns > clock->first_exit_ns;
}

static struct clock *clock_of(const Clocks *clocks, const struct attendance *member)
{
    return &clocks->each[worker_at(clocks->workers, member->worker)->clock];
}

static void read_meeting(const struct meeting *meeting, void *data)
{
    Clocks *clocks = data;
    clocks->turn++;
    for (int i = 0; i < meeting->count; i++) {
        const struct attendance *member = meeting->members[i];
        struct clock *clock = clock_of(clocks, member);
        bool is_first = clock->turn != clocks->turn;
        clock->turn = clocks->turn;
        if (is_first || member->arrival_ns > clock->last_arrival_ns)
            clock->last_arrival_ns = member->arrival_ns;
        if (is_first || member->exit_ns < clock->first_exit_ns)
            clock->first_exit_ns = member->exit_ns;
    }
    const struct clock *reference = &clocks->each[clocks->reference];
    for (int i = 0; reference->turn == clocks->turn && i < meeting->count; i++) {
        struct clock *clock = clock_of(clocks, meeting->members[i]);
        if (clock != reference && clock->turn == clocks->turn) {
            add_reading(clock, reference);
            clock->turn = 0;
        }
    }
}

Clocks *clocks_align(const GArray *workers, int count)
{
    Clocks *clocks = g_new(Clocks, 1);
    *clocks =
        (Clocks){g_new0(struct clock, count), count, workers, worker_at(workers, 0)->clock, 0};
    for (int i = 0; i < count; i++) {
        clocks->each[i].corrections = g_array_new(FALSE, FALSE, sizeof(struct stretch_correction));
        clocks->each[i].readings = g_array_new(FALSE, FALSE, sizeof(int64_t));
    }
    if (count > 1)
        meetings_replay(workers, &(struct meeting_visitor){.meet = read_meeting}, clocks);
    for (struct clock *clock = clocks->each; clock < clocks->each + count; clock++)
        if (clock->readings->len >= ENOUGH_READINGS ||
            (clock->is_wrong && !clock->corrections->len))
            end_stretch(clock);
    return clocks;
}

void clocks_free(Clocks *clocks)
{
    for (int i = 0; i < clocks->count; i++) {
        g_array_unref(clocks->each[i].corrections);
        g_array_unref(clocks->each[i].readings);
    }
    g_free(clocks->each);
    g_free(clocks);
}

int64_t clocks_correction(const Clocks *clocks, int clock, int64_t ns)
{
    const GArray *corrections = clocks->each[clock].corrections;
    if (!corrections->len)
        return 0;
    guint after = search_lower_bound(corrections, &ns, compare_readings);
    return g_array_index(corrections, struct stretch_correction, after ? after - 1 : 0).ns;
}

static void shift(int64_t *ns, int64_t by)
{
    if (*ns != UNKNOWN)
        *ns = CLAMP(*ns + by, 0, (int64_t)1 << 60);
}

/* One correction for all of a process keeps its calls nested. */
void clocks_apply(const Clocks *clocks, const GArray *of_processes, Profile *profile)
{
    int count = profile_count(profile, processes);
    g_autofree int64_t *shifts = g_new(int64_t, count);
    int64_t earliest_ns = 0;
    for (int i = 0; i < count; i++) {
        const struct process *process = profile_process(profile, i);
        /* A child with no recording is on its parent's clock. */
        int clock = i < (int)of_processes->len ? g_array_index(of_processes, int, i) - 1 : NONE;
        shifts[i] = clock != NONE             ? clocks_correction(clocks, clock, process->start_ns)
                    : process->parent != NONE ? shifts[process->parent]
                                              : 0;
        earliest_ns = MIN(earliest_ns, process->start_ns + shifts[i]);
    }
    for (int i = 0; i < count; i++) {
        shifts[i] = MIN(shifts[i] - earliest_ns, (int64_t)1 << 61);
        shift(&profile_process(profile, i)->start_ns, shifts[i]);
        shift(&profile_process(profile, i)->end_ns, shifts[i]);
    }
    for (int i = 0; i < profile_count(profile, threads); i++) {
        struct thread *thread = profile_thread(profile, i);
        shift(&thread->start_ns, shifts[thread->process]);
        shift(&thread->end_ns, shifts[thread->process]);
    }
    for (int i = 0; i < profile_count(profile, events); i++) {
        struct event *event = profile_event(profile, i);
        int process =
            profile_thread(profile, profile_context(profile, event->context)->thread)->process;
        shift(&event->start_ns, shifts[process]);
        shift(&event->end_ns, shifts[process]);
    }
}
