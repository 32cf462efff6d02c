#include "analysis/filter.h"

#include <string.h>

#include "analysis/labels.h"
#include "analysis/totals.h"
#include "base/text.h"

bool patterns_are_empty(const struct patterns *patterns)
{
    return !patterns->names && !patterns->sources && !patterns->modules;
}

static bool matches(char **patterns, const char *text)
{
    for (; patterns && text && *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, text))
            return true;
    return false;
}

static bool matches_name(char **patterns, const struct function *function)
{
    if (!patterns)
        return false;
    g_autofree char *bare = labels_bare(function->name);
    return matches(patterns, function->name) || matches(patterns, bare) ||
           matches(patterns, function->symbol);
}

/* Many functions share a path, so `known` keeps the answers, plus one. */
static bool matches_path(char **patterns, const char *path, GHashTable *known)
{
    if (!patterns || !path)
        return false;
    if (!g_hash_table_contains(known, path))
        g_hash_table_insert(known, (char *)path,
                            GINT_TO_POINTER(text_matches_path(patterns, path) + 1));
    return GPOINTER_TO_INT(g_hash_table_lookup(known, path)) - 1;
}

static const char *module_path(const Profile *profile, const struct function *function)
{
    return function->module == NONE ? NULL : profile_module(profile, function->module)->path;
}

static bool has_costs(const struct costs *costs)
{
    bool has_any = costs->calls > 0 || costs->total.cpu_ns || costs->total.wait_ns;
    for (int i = 0; i < MOST_COUNTERS; i++)
        has_any |= costs->total.counts[i] > 0;
    return has_any;
}

bool *filter_choose(const Profile *profile, const struct patterns *patterns)
{
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    bool *chosen = g_new0(bool, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        chosen[i] =
            has_costs(&function->costs) &&
            (!patterns->names || matches_name(patterns->names, function)) &&
            (!patterns->sources || matches_path(patterns->sources, function->file, sources)) &&
            (!patterns->modules ||
             matches_path(patterns->modules, module_path(profile, function), modules));
    }
    return chosen;
}

bool *filter_hosts(const Profile *profile, char **names)
{
    g_autofree bool *is_within = g_new0(bool, profile->inlinings->len + 1);
    for (int i = 0; i < profile_count(profile, inlinings); i++) {
        const struct inlining *inlining = profile_inlining(profile, i);
        is_within[i] = (inlining->parent != NONE && is_within[inlining->parent]) ||
                       matches_name(names, &(struct function){.name = inlining->name,
                                                              .symbol = inlining->symbol});
    }
    bool *hosts = g_new0(bool, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, spots); i++) {
        const struct spot *spot = profile_spot(profile, i);
        int inlining = profile_place_of(profile, spot).inlining;
        hosts[profile_function_of(profile, spot->context)] |=
            inlining != NONE && is_within[inlining];
    }
    return hosts;
}

bool filter_is_library(const struct function *function)
{
    return !function->is_region && !function->file;
}

bool *filter_sources(const Profile *profile, char **patterns)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    bool *chosen = g_new0(bool, profile->sources->len + 1);
    for (int i = 0; i < profile_count(profile, sources); i++)
        chosen[i] = !patterns || matches_path(patterns, profile_source(profile, i)->path, known);
    return chosen;
}

/* Where the time of a hidden function goes if nothing visible called it. */
static int add_outermost_heading(Profile *profile, int *function, int thread)
{
    if (*function == NONE)
        *function = profile_add_function(
            profile,
            (struct function){.name = "[hidden]", .module = NONE, .line = UNKNOWN, .source = NONE});
    return profile_add_context(profile, (struct context){.parent = NONE,
                                                         .function = *function,
                                                         .thread = thread,
                                                         .costs.calls = UNKNOWN});
}

/* Returns, for each old context, the nearest new one at or above it. `heirs` gets the one that has
 * its self time. */
static int *hide_contexts(Profile *profile, const GArray *old, const bool *hidden, int *heirs)
{
    int *visible = g_new(int, old->len + 1);
    int heading_function = NONE;
    for (guint i = 0; i < old->len; i++) {
        struct context context = g_array_index(old, struct context, i);
        context.parent = context.parent == NONE ? NONE : visible[context.parent];
        if (!hidden[context.function]) {
            visible[i] = heirs[i] = profile_add_context(profile, context);
            continue;
        }
        visible[i] = context.parent;
        heirs[i] = context.parent != NONE
                       ? context.parent
                       : add_outermost_heading(profile, &heading_function, context.thread);
        struct costs *costs = &profile_context(profile, heirs[i])->costs;
        times_add(&costs->self, context.costs.self);
        calls_add(&costs->samples, context.costs.samples);
    }
    return visible;
}

static void hide_folds(Profile *profile, const GArray *old_contexts, const int *visible,
                       const bool *hidden)
{
    guint kept = 0;
    for (int i = 0; i < profile_count(profile, folds); i++) {
        struct fold fold = *profile_fold(profile, i);
        if (!hidden[g_array_index(old_contexts, struct context, fold.to).function] &&
            visible[fold.from] != NONE)
            *profile_fold(profile, (int)kept++) =
                (struct fold){visible[fold.from], visible[fold.to], fold.calls};
    }
    g_array_set_size(profile->folds, kept);
}

/* The heir has no line for a hidden function's time. */
static bool loses_lines(const struct context *context, const bool *hidden)
{
    return hidden[context->function] && !(context->flags & CONTEXT_REGION);
}

static void hide_spots(Profile *profile, const GArray *old_contexts, const int *heirs,
                       const bool *hidden)
{
    guint kept = 0;
    for (int i = 0; i < profile_count(profile, spots); i++) {
        struct spot spot = *profile_spot(profile, i);
        if (!loses_lines(&g_array_index(old_contexts, struct context, spot.context), hidden)) {
            spot.context = heirs[spot.context];
            *profile_spot(profile, (int)kept++) = spot;
        }
    }
    g_array_set_size(profile->spots, kept);
    for (guint i = 0; i < old_contexts->len; i++) {
        const struct context *old = &g_array_index(old_contexts, struct context, i);
        int64_t ns = old->costs.self.cpu_ns;
        if (loses_lines(old, hidden) && ns)
            profile_add_spot(profile, (struct spot){heirs[i], NONE, old->costs.samples, ns, ns});
    }
}

/* Nothing tells who called the hidden caller of a merged arc. */
static void hide_merged_arcs(Profile *profile, const bool *hidden)
{
    guint kept = 0;
    for (int i = 0; i < profile_count(profile, merged_arcs); i++) {
        struct merged_arc arc = *profile_merged_arc(profile, i);
        if (arc.caller != NONE && hidden[arc.caller])
            arc.caller = NONE;
        if (!hidden[arc.callee])
            *profile_merged_arc(profile, (int)kept++) = arc;
    }
    g_array_set_size(profile->merged_arcs, kept);
}

static bool *find_hidden(const Profile *profile, const struct patterns *patterns)
{
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    bool *hidden = g_new0(bool, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        hidden[i] = matches_name(patterns->names, function) ||
                    matches_path(patterns->sources, function->file, sources) ||
                    matches_path(patterns->modules, module_path(profile, function), modules);
    }
    return hidden;
}

bool *filter_contexts(const Profile *profile, const bool *threads, const bool *chosen,
                      const struct patterns *hiding, bool with_callees)
{
    g_autofree bool *hidden = find_hidden(profile, hiding);
    bool *wanted = g_new0(bool, profile->contexts->len + 1);
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        const struct context *context = profile_context(profile, i);
        wanted[i] = (!threads || threads[context->thread]) &&
                    (chosen[context->function] ||
                     (with_callees && context->parent != NONE && wanted[context->parent]));
    }
    for (int i = 0; i < profile_count(profile, contexts); i++)
        wanted[i] &= !hidden[profile_context(profile, i)->function];
    return wanted;
}

bool *filter_below(const Profile *profile, const bool *chosen)
{
    return filter_contexts(profile, NULL, chosen, &(struct patterns){0}, true);
}

void filter_hide(Profile *profile, const struct patterns *patterns)
{
    g_autofree bool *hidden = find_hidden(profile, patterns);
    filter_hide_these(profile, hidden);
}

void filter_hide_these(Profile *profile, const bool *hidden)
{
    g_autoptr(GArray) old = g_steal_pointer(&profile->contexts);
    profile->contexts = g_array_new(FALSE, TRUE, sizeof(struct context));
    g_autofree int *heirs = g_new(int, old->len + 1);
    g_autofree int *visible = hide_contexts(profile, old, hidden, heirs);
    for (int i = 0; i < profile_count(profile, waits); i++)
        profile_wait(profile, i)->context = heirs[profile_wait(profile, i)->context];
    g_array_set_size(profile->origins, 0);
    g_array_set_size(profile->hits, 0);
    hide_folds(profile, old, visible, hidden);
    hide_spots(profile, old, heirs, hidden);
    hide_merged_arcs(profile, hidden);
    totals_compute(profile);
}

void filter_events(Profile *profile, guint depth, guint top)
{
    guint kept = 0;
    for (int i = 0; i < profile_count(profile, events) && (!top || kept < top); i++)
        if (!depth || profile_event(profile, i)->depth < depth)
            *profile_event(profile, (int)kept++) = *profile_event(profile, i);
    g_array_set_size(profile->events, kept);
}
