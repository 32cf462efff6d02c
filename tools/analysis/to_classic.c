#include "analysis/to_classic.h"

#include "analysis/graph.h"

/* One that several profiles have is one entry. */
static int entry_for(Classic *classic, struct classic_entry entry, const char *module)
{
    char *key = g_strdup_printf("%d %d %s\n%s\n%s", entry.is_function, entry.line, entry.symbol,
                                entry.file ? entry.file : "", module);
    int index = GPOINTER_TO_INT(g_hash_table_lookup(classic->entry_indices, key)) - 1;
    if (index == NONE)
        index = classic_add_entry(classic, entry);
    g_hash_table_insert(classic->entry_indices, key, GINT_TO_POINTER(index + 1));
    return index;
}

static const char *module_of(const Profile *profile, const struct function *function)
{
    return function->module == NONE ? "" : profile_module(profile, function->module)->name;
}

static struct classic_entry describe(const struct function *function)
{
    return (struct classic_entry){.symbol = function->symbol ? function->symbol : function->name,
                                  .file = function->file,
                                  .unit = function->is_local ? function->file : NULL,
                                  .line = (int)CLAMP(function->line, 0, INT_MAX),
                                  .address = (uint64_t)function->address,
                                  .is_function = true,
                                  .count = UNKNOWN};
}

static void add_time(Classic *classic, int entry, int64_t ns)
{
    double ticks = (double)ns * classic->hz / 1e9;
    classic_entry(classic, entry)->ticks += ticks;
    classic->ticks += ticks;
}

static void add_line(Classic *classic, const Profile *profile, const struct line *line)
{
    const struct function nobody = {.name = "?", .module = NONE};
    const struct function *function =
        line->function == NONE ? &nobody : profile_function(profile, line->function);
    struct classic_entry entry = describe(function);
    if (line->source != NONE) {
        entry.file = profile_source(profile, line->source)->path;
        entry.line = line->line;
        entry.address = line->address ? (uint64_t)line->address : entry.address;
        entry.is_function = false;
    }
    if (line->inlining != NONE)
        entry.symbol = profile_inlining(profile, line->inlining)->symbol;
    int index = entry_for(classic, entry, module_of(profile, function));
    add_time(classic, index, line->ns);
    if (line->line_count != NONE)
        calls_add(&classic_entry(classic, index)->count,
                  profile_line_count(profile, line->line_count)->count);
}

/* An arc knows the self time of its callee only if that is in no cycle, and all of its calls have
 * contexts. Otherwise both parts go by the arc's total. */
static void add_arcs(Classic *classic, const Profile *profile, const int *entries)
{
    g_autoptr(Components) components = graph_components(profile);
    g_autofree int64_t *known_ns = g_new0(int64_t, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, arcs); i++) {
        const struct arc *arc = profile_arc(profile, i);
        if (arc->caller != arc->callee)
            calls_add(&known_ns[arc->callee], arc->self.cpu_ns);
    }
    for (int i = 0; i < profile_count(profile, arcs); i++) {
        const struct arc *arc = profile_arc(profile, i);
        double self = (double)arc->self.cpu_ns, total = (double)arc->total.cpu_ns;
        bool knows_self =
            groups_size(&components->members, components->of_node[arc->callee]) == 1 &&
            known_ns[arc->callee] == profile_function(profile, arc->callee)->costs.self.cpu_ns;
        classic_add_arc(classic,
                        (struct classic_arc){arc->caller == NONE ? NONE : entries[arc->caller],
                                             entries[arc->callee], MAX(arc->calls, 0),
                                             knows_self ? self : total,
                                             knows_self ? MAX(total - self, 0) : total});
    }
}

void to_classic_add(Classic *classic, const Profile *profile)
{
    if (!classic->has_times)
        classic->hz = 1e9 / (double)MAX(profile_run(profile, 0)->tick_ns, 1);
    classic->bin_bytes = 1;
    classic->has_times = classic->has_arcs = true;
    g_autofree int *entries = g_new0(int, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        if (!profile_is_listed(function))
            continue;
        entries[i] = entry_for(classic, describe(function), module_of(profile, function));
        if (!classic->is_by_line)
            add_time(classic, entries[i], function->costs.self.cpu_ns);
    }
    for (int i = 0; classic->is_by_line && i < profile_count(profile, lines); i++)
        add_line(classic, profile, profile_line(profile, i));
    add_arcs(classic, profile, entries);
}
