#include "import/parallel/ranks.h"

#include "base/text.h"

enum { MOST_NAMED = 8 };

static int by_number(gconstpointer a, gconstpointer b)
{
    return *(const int *)a - *(const int *)b;
}

/* Adds "3" or "5-9" to a list. */
static void add_range(GString *list, int *ranges, int first, int last)
{
    if (first > last || ++*ranges > MOST_NAMED + 1)
        return;
    g_string_append(list, list->len ? ", " : "");
    if (*ranges > MOST_NAMED)
        g_string_append(list, "and more");
    else
        g_string_append_printf(list, first == last ? "%d" : "%d-%d", first, last);
}

static void name_missing(Profile *profile, GArray *present)
{
    g_autoptr(GString) list = g_string_new(NULL);
    int next = 0, ranges = 0, end = (int)profile_run(profile, 0)->ranks;
    g_array_sort(g_array_append_val(present, end), by_number);
    for (guint i = 0; i < present->len; i++) {
        add_range(list, &ranges, next, g_array_index(present, int, i) - 1);
        next = g_array_index(present, int, i) + 1;
    }
    if (list->len)
        profile_remark(profile,
                       "There is no recording of rank %s. If hosts wrote to folders of their own, "
                       "give them all to 'dwell import'.",
                       list->str);
}

/* One that waits for others may have had no processor for a while, and so left no sign of life. */
static int64_t death_of(gconstpointer element)
{
    enum { LONGEST_SILENCE_NS = 200000000 };
    const struct thread *thread = *(const struct thread *const *)element;
    return thread->end_ns + (thread->awaits_peer ? LONGEST_SILENCE_NS : 0);
}

static int by_end(gconstpointer a, gconstpointer b)
{
    return (death_of(a) > death_of(b)) - (death_of(a) < death_of(b));
}

/* A launcher kills the rest of a job after one rank has died. */
static void name_dead(Profile *profile, GPtrArray *dead)
{
    if (!dead->len || !profile_run(profile, 0)->finished)
        return;
    g_ptr_array_sort(dead, by_end);
    const struct thread *first = dead->pdata[0];
    g_autofree char *rest = g_strdup_printf(", and then %u other%s, perhaps at the launcher's hand",
                                            dead->len - 1, text_plural(dead->len - 1));
    profile_remark(profile,
                   "Rank %" G_GINT64_FORMAT
                   " died or failed%s. Supersteps that did not end are left out.",
                   first->rank, dead->len > 1 ? rest : "");
}

void ranks_finish(Profile *profile)
{
    g_autoptr(GArray) present = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GPtrArray) dead = g_ptr_array_new();
    for (int i = 0; i < profile_count(profile, threads); i++) {
        struct thread *thread = profile_thread(profile, i);
        struct process *process = profile_process(profile, thread->process);
        if (thread->rank == UNKNOWN)
            continue;
        g_array_append_vals(present, &(int){(int)thread->rank}, 1);
        if (process->rank != UNKNOWN)
            continue;
        process->rank = thread->rank;
        if (thread->is_cut_short || process->exit_code > 0)
            g_ptr_array_add(dead, thread);
    }
    name_missing(profile, present);
    name_dead(profile, dead);
}
