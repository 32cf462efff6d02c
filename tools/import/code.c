#include "import/code.h"

#include "import/symbols/layout.h"
#include "import/symbols/names.h"
#include "import/symbols/producer.h"
#include "import/symbols/skid.h"

/* With its stretches, it has to fit in a row of the database. */
enum { LARGEST_PIECE = 2 << 20 };

struct importing {
    Profile *profile;
    Catalog *catalog;
    SourceFiles *files;
    GHashTable *inlinings; /* struct scope -> index + 1 */
    GHashTable *builds;    /* a description -> index + 1 */
    int source;            /* whose counts are being added */
};

// NOLINTNEXTLINE(misc-no-recursion): bounded by PROFILE_DEEPEST_INLINING
static int inlining_of(const struct importing *importing, Sources *sources,
                       const struct scope *scope)
{
    if (!scope || !scope->outer)
        return NONE;
    int index = GPOINTER_TO_INT(g_hash_table_lookup(importing->inlinings, scope)) - 1;
    if (index != NONE)
        return index;
    const char *plain = scope->name ? scope->name : "?",
               *symbol = scope->symbol ? scope->symbol : plain;
    g_autofree char *name = names_readable(symbol, scope->is_fortran ? plain : NULL);
    struct inlining inlining = {.parent = inlining_of(importing, sources, scope->outer),
                                .name = profile_keep(importing->profile, name),
                                .symbol = profile_keep(importing->profile, symbol),
                                .line = scope->declared.line,
                                .last_line = sources_last_line(sources, scope),
                                .call_line = scope->called.line};
    inlining.source = source_files_add(importing->files, scope->declared.file);
    inlining.call_source = source_files_add(importing->files, scope->called.file);
    index = profile_add_inlining(importing->profile, inlining);
    g_hash_table_insert(importing->inlinings, (gpointer)scope, GINT_TO_POINTER(index + 1));
    return index;
}

static void undo_skid(const Profile *profile, const Catalog *catalog)
{
    g_autoptr(Skid) skid = skid_new();
    for (int i = 0; i < profile_count(profile, places); i++) {
        struct place *place = profile_place(profile, i);
        if (!place->is_exact)
            place->address = (int64_t)skid_undo(skid, catalog_binary(catalog, place->module),
                                                profile_module(profile, place->module)->machine,
                                                (guint64)place->address);
    }
}

static void describe_place(const struct importing *importing, struct place *place)
{
    Sources *sources = catalog_sources(importing->catalog, place->module);
    struct source_line at = sources_line_at(sources, (guint64)place->address);
    place->source = source_files_add(importing->files, at.file);
    place->line = at.line;
    place->inlining = inlining_of(
        importing, sources,
        sources_innermost_at(sources, (guint64)place->address, PROFILE_DEEPEST_INLINING));
}

/* Stretches that come later take over from those before them at the same offset. */
static void add_stretch(GArray *stretches, guint64 offset, guint32 source, int line)
{
    struct stretch stretch = {GUINT32_TO_LE((guint32)offset), GUINT32_TO_LE(source),
                              GUINT32_TO_LE((guint32)line)};
    if (stretches->len &&
        g_array_index(stretches, struct stretch, stretches->len - 1).offset == stretch.offset)
        g_array_set_size(stretches, stretches->len - 1);
    g_array_append_val(stretches, stretch);
}

static GBytes *list_stretches(const struct importing *importing, const struct known_symbol *known,
                              struct range whole)
{
    Binary *binary = catalog_binary(importing->catalog, known->module);
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    g_autoptr(GArray) lines =
        sources_lines_in(catalog_sources(importing->catalog, known->module), whole);
    for (guint i = 0; i < lines->len; i++) {
        const struct line_range *line = &g_array_index(lines, struct line_range, i);
        guint32 source = (guint32)source_files_add(importing->files, line->at.file) + 1;
        for (guint64 at = line->range.start; at < line->range.end;) {
            bool is_hook = binary_is_hook(binary, at);
            add_stretch(stretches, at - whole.start, is_hook ? STRETCH_HOOK : source,
                        is_hook ? 0 : line->at.line);
            at = binary_next_hook_edge(binary, at);
        }
        add_stretch(stretches, line->range.end - whole.start, 0, 0);
    }
    return g_bytes_new(stretches->data, stretches->len * sizeof(struct stretch));
}

static void note_build(const struct importing *importing, int module, const char *producer)
{
    g_autofree char *compiler = NULL, *flags = NULL;
    if (!producer_parse(producer, &compiler, &flags))
        return;
    Profile *profile = importing->profile;
    char *key = g_strdup_printf("%d %s\n%s", module, compiler, flags);
    int index = GPOINTER_TO_INT(g_hash_table_lookup(importing->builds, key)) - 1;
    if (index == NONE)
        index = profile_add_build(profile, (struct build){module, profile_keep(profile, compiler),
                                                          profile_keep(profile, flags), 0});
    g_hash_table_insert(importing->builds, key, GINT_TO_POINTER(index + 1));
    profile_build(profile, index)->functions++;
}

static void describe_piece(const struct importing *importing, const struct known_symbol *known)
{
    Profile *profile = importing->profile;
    struct function *function = profile_function(profile, known->function);
    struct range range = known->symbol->range;
    Sources *sources = catalog_sources(importing->catalog, known->module);
    const struct scope *scope = sources_function_at(sources, range.start);
    if (scope && function->line == scope->declared.line) {
        function->source = source_files_add(importing->files, scope->declared.file);
        function->last_line = MAX(function->last_line, sources_last_line(sources, scope));
    }
    if ((int64_t)range.start == function->address)
        note_build(importing, known->module, sources_unit_at(sources, range.start).producer);
    range.end = MIN(range.end, range.start + LARGEST_PIECE);
    GBytes *bytes = layout_code(catalog_binary(importing->catalog, known->module), range);
    if (bytes)
        profile_add_piece(
            profile, (struct piece){
                         known->function, (int64_t)range.start, profile_keep_bytes(profile, bytes),
                         profile_keep_bytes(profile, list_stretches(importing, known, range))});
}

static gboolean add_line_count(G_GNUC_UNUSED gpointer number, gpointer value, gpointer data)
{
    const struct importing *importing = data;
    const struct covered_line *line = value;
    int index = profile_add_line_count(
        importing->profile, (struct line_count){importing->source, line->line, line->count});
    for (guint i = 0; i < line->branches->len; i++)
        profile_add_branch(importing->profile,
                           (struct branch){index, g_array_index(line->branches, gint64, i)});
    return FALSE;
}

/* Several paths may be one source, and counts go in the order of the sources. */
static void add_counts(struct importing *importing, const Coverage *coverage)
{
    g_autoptr(Coverage) by_source = coverage_new();
    for (GTreeNode *file = g_tree_node_first(coverage->files); file;
         file = g_tree_node_next(file)) {
        if (!g_tree_nnodes(g_tree_node_value(file)))
            continue;
        g_autofree char *key =
            g_strdup_printf("%010d", source_files_add(importing->files, g_tree_node_key(file)));
        coverage_merge_file(coverage_file(by_source, key), g_tree_node_value(file));
    }
    for (GTreeNode *file = g_tree_node_first(by_source->files); file;
         file = g_tree_node_next(file)) {
        importing->source = (int)g_ascii_strtoll(g_tree_node_key(file), NULL, 10);
        g_tree_foreach(g_tree_node_value(file), add_line_count, importing);
    }
    for (guint i = 0; i < coverage->notes->len; i++)
        profile_remark(importing->profile, "%s", (const char *)coverage->notes->pdata[i]);
}

void code_import(Profile *profile, Catalog *catalog, const Snapshot *snapshot,
                 const Coverage *coverage)
{
    g_autoptr(SourceFiles) files =
        source_files_new(profile, catalog_locator(catalog), snapshot, catalog_built_ns(catalog));
    g_autoptr(GHashTable) inlinings = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) builds = hash_text_table_new();
    struct importing importing = {profile, catalog, files, inlinings, builds, NONE};
    g_autoptr(GArray) symbols = catalog_symbols(catalog);
    for (guint i = 0; i < symbols->len; i++)
        describe_piece(&importing, &g_array_index(symbols, struct known_symbol, i));
    /* The bins of a gmon.out are wider than instructions. */
    if (!profile_run(profile, 0)->has_estimated_callers)
        undo_skid(profile, catalog);
    for (int i = 0; i < profile_count(profile, places); i++)
        describe_place(&importing, profile_place(profile, i));
    if (coverage)
        add_counts(&importing, coverage);
}
