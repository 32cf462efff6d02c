#include "analysis/tiny.h"

#include "analysis/ranking.h"
#include "analysis/totals.h"

GArray *tiny_rank(const Profile *profile)
{
    g_autofree int64_t *calls = g_new0(int64_t, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        if (!function->is_region &&
            function->costs.calls > function->costs.self.cpu_ns / TINY_CALL_NS)
            calls[i] = function->costs.calls;
    }
    return ranking_by(profile, calls, MAX((double)totals_overall(profile).calls / 100, 1));
}
