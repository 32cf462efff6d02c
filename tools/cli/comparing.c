#include "cli/comparing.h"

#include <string.h>

#include "cli/database.h"
#include "cli/present.h"

static GStrv complete_paths(char *const *paths, GError **error)
{
    if (*paths && paths[1])
        return g_strdupv((char **)paths);
    if (!database_refresh(error) || (!*paths && !database_refresh_previous(error)))
        return NULL;
    return g_strdupv((char *[]){*paths ? *paths : PREVIOUS_DATABASE, DEFAULT_DATABASE, NULL});
}

static bool read_one(Compared *compared, int index, GError **error)
{
    const char *path = compared->paths[index];
    Profile *profile = compared->profiles[index] = store_read(path, STORE_LINES, error);
    if (!profile || !present_apply_metric(profile, path, error))
        return false;
    compared->threads[index] = selection_threads(profile, reading.threads, reading.processes);
    if (!memchr(compared->threads[index], true, profile->threads->len))
        return fail(error, "no thread in %s matches; 'dwell tasks' lists their ids and names",
                    path);
    if (!patterns_are_empty(&reading.hidden))
        filter_hide(profile, &reading.hidden);
    if (reading.leading != TIME_CPU)
        totals_lead_with(profile, reading.leading);
    return true;
}

Compared *comparing_read(char *const *paths, GError **error)
{
    g_autoptr(Compared) compared = g_new0(Compared, 1);
    if (!(compared->paths = complete_paths(paths, error)))
        return NULL;
    compared->count = (int)g_strv_length(compared->paths);
    compared->profiles = g_new0(Profile *, (gsize)compared->count);
    compared->threads = g_new0(bool *, (gsize)compared->count);
    for (int i = 0; i < compared->count; i++)
        if (!read_one(compared, i, error))
            return NULL;
    matching_fold_inlined(compared->profiles, compared->count);
    return g_steal_pointer(&compared);
}

void comparing_free(Compared *compared)
{
    for (int i = 0; i < compared->count; i++) {
        g_clear_pointer(&compared->profiles[i], profile_free);
        g_free(compared->threads[i]);
    }
    g_free(compared->profiles);
    g_free(compared->threads);
    g_strfreev(compared->paths);
    g_free(compared);
}

bool *comparing_choose(const Compared *compared, const Matching *matching, GError **error)
{
    g_autofree bool *keys = g_new0(bool, matching->functions->len + 1);
    for (int i = 0; i < compared->count; i++) {
        g_autofree bool *chosen = filter_choose(compared->profiles[i], &reading.chosen);
        for (int j = 0; j < profile_count(compared->profiles[i], functions); j++)
            keys[((const int *)matching->keys->pdata[i])[j]] |= chosen[j];
    }
    if (patterns_are_empty(&reading.chosen) || memchr(keys, true, matching->functions->len))
        return g_steal_pointer(&keys);
    error_set(error, "no function in these runs matches; a pattern must match the whole name or "
                     "path, so put * around a part of one");
    return NULL;
}
