#include "analysis/inlined.h"

#include <math.h>

#include "analysis/totals.h"

struct unfolding {
    Profile *profile;
    int *functions;       /* by inlining; an index plus one */
    GHashTable *by_key;   /* a description of a function -> its index + 1 */
    GHashTable *children; /* (context, function) -> context */
};

static int add_function(Profile *profile, const struct inlining *inlining, int module)
{
    g_autofree char *name = g_strconcat(inlining->name, INLINED_SUFFIX, NULL);
    return profile_add_function(
        profile, (struct function){.name = profile_keep(profile, name),
                                   .symbol = inlining->symbol,
                                   .module = module,
                                   .file = inlining->source == NONE
                                               ? NULL
                                               : profile_source(profile, inlining->source)->path,
                                   .line = inlining->line ? inlining->line : UNKNOWN,
                                   .source = inlining->source});
}

static int function_for(const struct unfolding *unfolding, int index, int module)
{
    const struct inlining *inlining = profile_inlining(unfolding->profile, index);
    int *known = &unfolding->functions[index];
    if (!*known) {
        char *key = g_strdup_printf("%d %d %d %p", module, inlining->source, inlining->line,
                                    (const void *)inlining->name);
        if (!(*known = GPOINTER_TO_INT(g_hash_table_lookup(unfolding->by_key, key))))
            *known = add_function(unfolding->profile, inlining, module) + 1;
        g_hash_table_insert(unfolding->by_key, key, GINT_TO_POINTER(*known));
    }
    struct function *function = profile_function(unfolding->profile, *known - 1);
    function->last_line = MAX(function->last_line, inlining->last_line);
    return *known - 1;
}

static int child_of(const struct unfolding *unfolding, int parent, int function)
{
    int child = pair_map_get(unfolding->children, parent, function);
    if (child == NONE) {
        struct context context = {.parent = parent,
                                  .function = function,
                                  .thread = profile_context(unfolding->profile, parent)->thread,
                                  .flags = CONTEXT_INLINED | CONTEXT_UNFOLDED,
                                  .costs.calls = UNKNOWN};
        child = profile_add_context(unfolding->profile, context);
        pair_map_set(unfolding->children, parent, function, child);
    }
    return child;
}

/* A function that kept its hooks when it was inlined has a context already. */
static int context_for(const struct unfolding *unfolding, const struct spot *spot)
{
    const Profile *profile = unfolding->profile;
    const struct context *own = profile_context(profile, profile_host_of(profile, spot->context));
    const char *hooked =
        own->flags & CONTEXT_INLINED ? profile_function(profile, own->function)->name : NULL;
    struct place place = profile_place_of(profile, spot);
    int chain[PROFILE_DEEPEST_INLINING], depth = 0, context = spot->context;
    for (int at = place.inlining;
         at != NONE && g_strcmp0(profile_inlining(profile, at)->name, hooked) != 0;
         at = profile_inlining(profile, at)->parent)
        chain[depth++] = at;
    while (depth--)
        context = child_of(unfolding, context, function_for(unfolding, chain[depth], place.module));
    return context;
}

static void move_spot(Profile *profile, struct spot *spot, int context)
{
    struct costs *from = &profile_context(profile, spot->context)->costs,
                 *to = &profile_context(profile, context)->costs;
    int64_t ns = MIN(spot->ns, from->self.cpu_ns), samples = MIN(spot->samples, from->samples);
    double error_ns = fmin((double)ns / sqrt(fmax((double)samples, 1)), 0x1p62);
    from->self.cpu_ns -= ns;
    from->samples -= samples;
    times_add(&to->self, (struct times){.cpu_ns = ns, .error_ns = llround(error_ns)});
    to->total.error_ns = to->self.error_ns;
    calls_add(&to->samples, samples);
    spot->context = context;
}

static void move_hit(Profile *profile, struct hit *hit, int context)
{
    int64_t *from = &profile_context(profile, hit->context)->costs.self.counts[hit->counter];
    int64_t count = MIN(hit->count, *from);
    *from -= count;
    calls_add(&profile_context(profile, context)->costs.self.counts[hit->counter], count);
    hit->context = context;
}

void inlined_unfold(Profile *profile)
{
    g_autofree int *functions = g_new0(int, profile->inlinings->len + 1);
    g_autoptr(GHashTable) by_key = hash_text_table_new();
    g_autoptr(GHashTable) children = pair_map_new();
    struct unfolding unfolding = {profile, functions, by_key, children};
    for (int i = 0; i < profile_count(profile, spots); i++) {
        struct spot *spot = profile_spot(profile, i);
        int context = context_for(&unfolding, spot);
        if (context != spot->context)
            move_spot(profile, spot, context);
    }
    for (int i = 0; i < profile_count(profile, hits); i++) {
        struct hit *hit = profile_hit(profile, i);
        move_hit(
            profile, hit,
            context_for(&unfolding, &(struct spot){.context = hit->context, .place = hit->place}));
    }
    totals_compute(profile);
}
