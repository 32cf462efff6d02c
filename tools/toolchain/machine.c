#include "toolchain/machine.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "toolchain/kernels.h"

enum {
    TRIALS = 10,
    COMPUTE_ROUNDS = 2000000,
    BYTES_PER_ELEMENT = 3 * sizeof(double),
    BYTES_PER_TRIAL = 400 << 20,
    LEAST_MEMORY_BYTES = 256 << 20,
    /* Keeps the three arrays from sharing the sets of a cache. */
    STAGGER = 5 * KERNEL_STEP,
};

struct team {
    pthread_barrier_t barrier;
    struct ceilings *ceilings;
    size_t lengths[MOST_MEMORY_LEVELS]; /* of each thread's arrays */
    size_t bytes;                       /* of each thread's memory */
};

struct member {
    struct team *team;
    bool is_timer;
    double *memory;
    GThread *thread;
};

/* Null if there is none. */
static char *read_cache_file(int index, const char *name)
{
    g_autofree char *path =
        g_strdup_printf("/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

static int count_bits(const char *hexadecimal)
{
    int bits = 0;
    for (; hexadecimal && *hexadecimal; hexadecimal++)
        bits += __builtin_popcount((unsigned)MAX(g_ascii_xdigit_value(*hexadecimal), 0));
    return MAX(bits, 1);
}

/* The data of each level is half of a thread's share of it, and too much for the level before. */
static void plan_levels(struct team *team)
{
    struct ceilings *ceilings = team->ceilings;
    size_t before = 0;
    for (int index = 0; ceilings->levels < MOST_MEMORY_LEVELS - 1; index++) {
        g_autofree char *type = read_cache_file(index, "type"),
                        *size = read_cache_file(index, "size");
        g_autofree char *sharers = read_cache_file(index, "shared_cpu_map");
        if (!type || !size)
            break;
        if (*type == 'I')
            continue;
        size_t share = g_ascii_strtoull(size, NULL, 10) * 1024 /
                       (size_t)MIN(count_bits(sharers), ceilings->threads);
        size_t bytes = before ? CLAMP(share / 2, 3 * before / 2, 4 * before) : share / 2;
        team->lengths[ceilings->levels++] = bytes / BYTES_PER_ELEMENT;
        before = share;
    }
    team->lengths[ceilings->levels++] =
        MAX(8 * before, LEAST_MEMORY_BYTES / (size_t)ceilings->threads) / BYTES_PER_ELEMENT;
    for (int i = 0; i < ceilings->levels; i++) {
        team->lengths[i] = MAX(team->lengths[i] / KERNEL_STEP, 1) * KERNEL_STEP;
        team->bytes = MAX(team->bytes, (team->lengths[i] + STAGGER) * BYTES_PER_ELEMENT);
    }
}

/* Waits for all threads, and returns the time. */
static gint64 meet(const struct member *member)
{
    pthread_barrier_wait(&member->team->barrier);
    return g_get_monotonic_time();
}

/* All threads have done `amount` since `start_us`. */
static void keep_best(const struct member *member, double *best, double amount, gint64 start_us)
{
    double ns = 1000 * (double)MAX(meet(member) - start_us, 1);
    if (member->is_timer)
        *best = MAX(*best, amount * member->team->ceilings->threads / ns);
}

/* A thread takes the time before it lets the others go, so none has a head start on the clock. */
static gint64 start_trial(const struct member *member)
{
    gint64 start_us = meet(member);
    meet(member);
    return start_us;
}

static gpointer measure(gpointer data)
{
    const struct member *member = data;
    struct ceilings *ceilings = member->team->ceilings;
    const struct kernels *kernels = kernels_choose();
    for (size_t i = 0; i < member->team->bytes / sizeof(double); i++)
        member->memory[i] = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (int precision = 0; precision < PRECISIONS; precision++) {
            gint64 start_us = start_trial(member);
            keep_best(member, &ceilings->gflops[precision],
                      kernels->compute[precision](COMPUTE_ROUNDS), start_us);
        }
        for (int level = 0; level < ceilings->levels; level++) {
            size_t length = member->team->lengths[level];
            long rounds = (long)(BYTES_PER_TRIAL / BYTES_PER_ELEMENT / length) + 1;
            double *a = member->memory, *b = a + length + STAGGER, *c = b + length + STAGGER;
            kernels->triad(a, b, c, length, level + 1 < ceilings->levels);
            gint64 start_us = start_trial(member);
            kernels->triad(a, b, c, length, rounds);
            keep_best(member, &ceilings->gigabytes_per_s[level],
                      (double)length * BYTES_PER_ELEMENT * (double)rounds, start_us);
        }
    }
    return NULL;
}

bool machine_measure(int threads, struct ceilings *ceilings, GError **error)
{
    cpu_set_t allowed;
    int processors =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    *ceilings = (struct ceilings){.threads = threads = CLAMP(threads, 1, processors)};
    struct team team = {.ceilings = ceilings};
    plan_levels(&team);
    size_t size = team.bytes * (size_t)threads;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return fail(error,
                    "measuring this machine's memory takes %zu MB of it, which cannot be had",
                    size >> 20);
    pthread_barrier_init(&team.barrier, NULL, (unsigned)threads);
    g_autofree struct member *members = g_new(struct member, (gsize)threads);
    for (int i = 0; i < threads; i++) {
        members[i] =
            (struct member){&team, i == 0, (double *)(memory + team.bytes * (size_t)i), NULL};
        members[i].thread = g_thread_new("ceilings", measure, &members[i]);
    }
    for (int i = 0; i < threads; i++)
        g_thread_join(members[i].thread);
    pthread_barrier_destroy(&team.barrier);
    munmap(memory, size);
    return true;
}
