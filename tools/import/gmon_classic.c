#include "import/gmon_classic.h"

#include <string.h>

#include "import/symbols/names.h"

struct reading {
    Classic *classic;
    Binary *binary;
    GArray *ranges; /* of each entry */
};

static struct classic_entry describe(Binary *binary, const struct landmark *landmark)
{
    Sources *sources = landmark->is_local && landmark->is_function ? binary_sources(binary) : NULL;
    return (struct classic_entry){.symbol = landmark->name,
                                  .address = landmark->range.start,
                                  .unit = sources_unit_at(sources, landmark->range.start).file,
                                  .is_function = landmark->is_function,
                                  .count = UNKNOWN};
}

static void add_entry(const struct reading *reading, struct classic_entry entry, guint64 end)
{
    if (reading->ranges->len)
        g_array_index(reading->ranges, struct range, reading->ranges->len - 1).end = entry.address;
    g_array_append_vals(reading->ranges, &(struct range){entry.address, end}, 1);
    classic_add_entry(reading->classic, entry);
}

/* The first line is the function's own entry. */
static void add_lines(const struct reading *reading, const struct landmark *landmark)
{
    Sources *sources = binary_sources(reading->binary);
    g_autoptr(GArray) lines = sources_lines_in(sources, landmark->range);
    for (guint i = 0; i < lines->len; i++) {
        const struct line_range *line = &g_array_index(lines, struct line_range, i);
        const struct scope *scope = sources_innermost_at(sources, line->range.start, INT_MAX);
        struct classic_entry entry = describe(reading->binary, landmark);
        if (scope && (scope->symbol || scope->name))
            entry.symbol = scope->symbol ? scope->symbol : scope->name;
        entry.address = line->range.start;
        entry.is_function = false;
        if (line->range.start > landmark->range.start)
            add_entry(reading, entry, landmark->range.end);
    }
}

static const struct range *range_at(const struct reading *reading, guint index)
{
    return &g_array_index(reading->ranges, struct range, index);
}

/* A bin that several entries share is divided by their parts of it. */
static void add_bin(const struct reading *reading, const struct gmon_histogram *histogram,
                    guint32 bin, double count)
{
    double units = gmon_bin_units(histogram);
    guint64 base = histogram->low / GMON_UNIT_BYTES;
    guint64 low = base + (guint64)(units * bin), high = base + (guint64)(units * (bin + 1.0));
    reading->classic->ticks += count;
    guint i = MAX(ranges_count_up_to(reading->ranges, low * GMON_UNIT_BYTES), 1) - 1;
    for (; i < reading->ranges->len && range_at(reading, i)->start / GMON_UNIT_BYTES < high; i++) {
        guint64 start = MAX(range_at(reading, i)->start / GMON_UNIT_BYTES, low),
                end = MIN(range_at(reading, i)->end / GMON_UNIT_BYTES, high);
        if (start < end)
            classic_entry(reading->classic, (int)i)->ticks += (double)(end - start) * count / units;
    }
}

static void add_histogram(const struct reading *reading, const struct gmon_histogram *histogram)
{
    reading->classic->has_times = true;
    reading->classic->hz = histogram->hz;
    reading->classic->bin_bytes = (int)MIN(gmon_bin_units(histogram), 1 << 20) * GMON_UNIT_BYTES;
    for (GTreeNode *bin = g_tree_node_first(histogram->bins); bin; bin = g_tree_node_next(bin))
        add_bin(reading, histogram, GPOINTER_TO_UINT(g_tree_node_key(bin)),
                (double)GPOINTER_TO_SIZE(g_tree_node_value(bin)));
}

static int entry_at(const struct reading *reading, guint64 address)
{
    const struct range *range = ranges_find(reading->ranges, address);
    return range ? (int)(range - range_at(reading, 0)) : NONE;
}

static void add_arc(const struct reading *reading, const struct gmon_arc *arc)
{
    int caller = entry_at(reading, arc->from), callee = entry_at(reading, arc->to);
    while (callee != NONE && !classic_entry(reading->classic, callee)->is_function)
        callee--;
    reading->classic->has_arcs = true;
    if (caller != NONE && callee != NONE)
        classic_add_arc(reading->classic,
                        (struct classic_arc){caller, callee, (int64_t)arc->calls,
                                             (double)arc->calls, (double)arc->calls});
}

static void add_places(const struct reading *reading)
{
    for (int i = 0; i < (int)reading->classic->entries->len; i++) {
        struct classic_entry *entry = classic_entry(reading->classic, i);
        struct source_line at = sources_line_at(binary_sources(reading->binary), entry->address);
        entry->file = classic_keep(reading->classic, at.file);
        entry->line = at.line;
    }
}

bool gmon_classic_read(Classic *classic, const Program *program, const Gmon *gmon,
                       struct classic_rules rules, GError **error)
{
    g_autoptr(GArray) landmarks = landmarks_read(program->binary, rules.landmarks);
    if (!landmarks->len || !binary_has_symbol_table(program->binary))
        return fail(error, "%s has no symbols; use the build that has not been stripped",
                    program->path);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct range));
    struct reading reading = {classic, program->binary, ranges};
    for (guint i = 0; i < landmarks->len; i++) {
        const struct landmark *landmark = &g_array_index(landmarks, struct landmark, i);
        add_entry(&reading, describe(program->binary, landmark), landmark->range.end);
        if (classic->is_by_line)
            add_lines(&reading, landmark);
    }
    classic->hz = 1;
    for (guint i = 0; i < gmon->histograms->len; i++)
        add_histogram(&reading, &g_array_index(gmon->histograms, struct gmon_histogram, i));
    for (guint i = 0; i < gmon->arcs->len; i++)
        add_arc(&reading, gmon->arcs->pdata[i]);
    if (rules.needs_places)
        add_places(&reading);
    return true;
}

/* The folder of the runtime's sources, ended by a slash; or null. */
static char *runtime_folder(Binary *binary)
{
    const struct symbol *symbol = binary_global_function(binary, "__cyg_profile_func_enter");
    const struct scope *scope =
        symbol ? sources_function_at(binary_sources(binary), symbol->range.start) : NULL;
    const char *slash = scope && scope->declared.file ? strrchr(scope->declared.file, '/') : NULL;
    return slash ? g_strndup(scope->declared.file, (gsize)(slash + 1 - scope->declared.file))
                 : NULL;
}

void gmon_classic_add_unused(Classic *classic, const Program *program, struct classic_rules rules)
{
    g_autoptr(GHashTable) known = g_hash_table_new(hash_text, g_str_equal);
    for (int i = 0; i < (int)classic->entries->len; i++)
        g_hash_table_add(known, (char *)classic_entry(classic, i)->symbol);
    g_autofree char *runtime = runtime_folder(program->binary);
    g_autoptr(GArray) landmarks = landmarks_read(program->binary, rules.landmarks);
    for (guint i = 0; i < landmarks->len; i++) {
        struct classic_entry entry =
            describe(program->binary, &g_array_index(landmarks, struct landmark, i));
        const struct scope *scope =
            sources_function_at(binary_sources(program->binary), entry.address);
        g_autofree char *base = names_base(entry.symbol);
        entry.file = scope ? scope->declared.file : NULL;
        entry.line = scope ? scope->declared.line : 0;
        if (entry.is_function && !g_hash_table_contains(known, base) &&
            !g_str_has_prefix(base, "dwell_") &&
            !(runtime && entry.file && g_str_has_prefix(entry.file, runtime)))
            classic_add_entry(classic, entry);
    }
}
