#include "analysis/symspec.h"

#include <string.h>

#include "analysis/labels.h"

/* Each part may be missing. */
struct pattern {
    char *file;
    const char *function;
    int line;
};

/* Unlike gprof, this does not take the last colon of a C++ name for the end of a file's. */
static struct pattern parse(const char *text)
{
    const char *colon = strchr(text, ':');
    while (colon && colon[1] == ':')
        colon = strchr(colon + 2, ':');
    if (!colon && strchr(text, '.'))
        return (struct pattern){.file = g_strdup(text)};
    const char *rest = colon ? colon + 1 : text;
    return (struct pattern){.file = colon && colon > text ? g_strndup(text, (gsize)(colon - text))
                                                          : NULL,
                            .function = *rest && !g_ascii_isdigit(*rest) ? rest : NULL,
                            .line = (int)MIN(g_ascii_strtoull(rest, NULL, 10), INT_MAX)};
}

static bool is_named(const struct classic_entry *entry, const char *name)
{
    if (strcmp(entry->symbol, name) == 0 || g_strcmp0(entry->name, name) == 0)
        return true;
    g_autofree char *bare = entry->name ? labels_bare(entry->name) : NULL;
    return g_strcmp0(bare, name) == 0;
}

static bool matches(const struct pattern *pattern, const struct classic_entry *entry)
{
    const char *slash = entry->file ? strrchr(entry->file, '/') : NULL;
    return (!pattern->file || g_strcmp0(slash ? slash + 1 : entry->file, pattern->file) == 0) &&
           (!pattern->line || pattern->line == entry->line) &&
           (!pattern->function || is_named(entry, pattern->function));
}

/* For each entry, whether it matches the part before a slash or, `is_callee`, after one. */
static bool *match_all(const Classic *classic, const char *text, bool is_callee)
{
    const char *slash = strchr(text, '/');
    g_autofree char *part = is_callee ? g_strdup(slash + 1) : g_strndup(text, strcspn(text, "/"));
    struct pattern pattern = parse(part);
    bool *found = g_new0(bool, classic->entries->len + 1);
    for (int i = 0; i < (int)classic->entries->len; i++)
        found[i] = matches(&pattern, classic_entry(classic, i));
    g_free(pattern.file);
    return found;
}

/* Returns whether it matches an entry. */
static bool apply(const Classic *classic, const struct symspec *spec, guint8 *verdicts)
{
    bool is_arc = spec->subject == SYMSPEC_ARCS;
    g_autofree bool *first = match_all(classic, spec->text, false);
    g_autofree bool *second =
        is_arc && strchr(spec->text, '/') ? match_all(classic, spec->text, true) : NULL;
    for (guint i = 0; i < (is_arc ? classic->arcs : classic->entries)->len; i++) {
        const struct classic_arc *arc =
            is_arc ? &g_array_index(classic->arcs, struct classic_arc, i) : NULL;
        bool is_match =
            arc ? second && arc->caller != NONE && first[arc->caller] && second[arc->callee]
                : first[i];
        if (is_match)
            verdicts[i] = MAX(verdicts[i], spec->excludes ? VERDICT_EXCLUDED : VERDICT_INCLUDED);
    }
    return memchr(first, true, classic->entries->len);
}

static bool is_hook(const char *symbol)
{
    static const char *const hooks[] = {
        "mcount", "_mcount", "__mcount", "_gprof_mcount", "__mcount_internal", "__mcleanup", NULL};
    return g_strv_contains(hooks, symbol);
}

guint8 *symspec_judge(const Classic *classic, const GArray *specs, enum symspec_subject subject)
{
    guint count = (subject == SYMSPEC_ARCS ? classic->arcs : classic->entries)->len;
    guint8 *verdicts = g_new0(guint8, count + 1);
    for (guint i = 0; subject <= SYMSPEC_TIME && i < count; i++)
        if (is_hook(classic_entry(classic, (int)i)->symbol))
            verdicts[i] = VERDICT_EXCLUDED;
    bool includes = false;
    for (guint i = 0; i < specs->len; i++) {
        const struct symspec *spec = &g_array_index(specs, struct symspec, i);
        if (spec->subject == subject)
            includes |= apply(classic, spec, verdicts) && !spec->excludes;
    }
    for (guint i = 0; !includes && i < count; i++)
        if (verdicts[i] == VERDICT_UNWANTED)
            verdicts[i] = VERDICT_NEUTRAL;
    return verdicts;
}

bool symspec_matches_any(const Classic *classic, const char *text)
{
    g_autofree bool *first = match_all(classic, text, false);
    g_autofree bool *second = match_all(classic, text, strchr(text, '/'));
    return memchr(first, true, classic->entries->len) &&
           memchr(second, true, classic->entries->len);
}
