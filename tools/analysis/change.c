#include "analysis/change.h"

#include <math.h>

#include "analysis/totals.h"

static char *identity_of(const Profile *profile, const struct function *function)
{
    const char *module =
        function->module == NONE ? "" : profile_module(profile, function->module)->path;
    return g_strconcat(function->name, "\n", module, "\n", function->file, NULL);
}

static void subtract(int64_t *later, int64_t earlier)
{
    if (*later != UNKNOWN)
        *later = MAX(*later - MAX(earlier, 0), 0);
}

static void subtract_times(struct times *later, struct times earlier)
{
    double before = (double)earlier.error_ns, after = (double)later->error_ns;
    subtract(&later->cpu_ns, earlier.cpu_ns);
    subtract(&later->wait_ns, earlier.wait_ns);
    later->error_ns = llround(sqrt(fabs(after * after - before * before)));
}

Profile *change_between(const Profile *earlier, const Profile *later)
{
    Profile *change = profile_new();
    g_array_append_vals(change->modules, later->modules->data, later->modules->len);
    g_array_append_vals(change->threads, later->threads->data, later->threads->len);
    g_array_append_vals(change->functions, later->functions->data, later->functions->len);
    if (!earlier)
        return change;
    g_autoptr(GHashTable) before = hash_text_table_new();
    for (int i = 0; i < profile_count(earlier, functions); i++)
        g_hash_table_insert(before, identity_of(earlier, profile_function(earlier, i)),
                            &profile_function(earlier, i)->costs);
    for (int i = 0; i < profile_count(change, functions); i++) {
        g_autofree char *identity = identity_of(change, profile_function(change, i));
        const struct costs *old = g_hash_table_lookup(before, identity);
        struct costs *costs = &profile_function(change, i)->costs;
        if (old) {
            subtract(&costs->calls, old->calls);
            subtract_times(&costs->self, old->self);
            subtract_times(&costs->total, old->total);
        }
    }
    /* Only the sums over all threads are right after this. */
    struct overall then = totals_overall(earlier), now = totals_overall(later);
    subtract_times(&now.time, then.time);
    subtract(&now.overhead_ns, then.overhead_ns);
    for (int i = 0; i < profile_count(change, threads); i++) {
        struct thread *thread = profile_thread(change, i);
        thread->cpu_ns = i ? 0 : now.time.cpu_ns;
        thread->wait_ns = i ? 0 : now.time.wait_ns;
        thread->overhead_ns = i ? 0 : now.overhead_ns;
    }
    return change;
}
