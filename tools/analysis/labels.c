#include "analysis/labels.h"

#include <string.h>

#include "analysis/inlined.h"
#include "base/text.h"

enum { SHORT_ENOUGH = 48, LONGEST_PLACE = 255 };

enum detail { BARE, ELIDED, WITH_PARAMETERS, FULL };

/* The length of an operator's name, or of another word whose brackets are no lists. */
static size_t literal_length(const char *text)
{
    static const char *const literals[] = {"operator()",  "(anonymous namespace)",
                                           "operator<=>", "operator<<=",
                                           "operator>>=", "operator<<",
                                           "operator>>",  "operator<=",
                                           "operator>=",  "operator->",
                                           "operator<",   "operator>",
                                           "->"};
    for (size_t i = 0; strchr("o(-", *text) && i < G_N_ELEMENTS(literals); i++)
        if (g_str_has_prefix(text, literals[i]))
            return strlen(literals[i]);
    return 0;
}

/* Past the bracket that closes the one at `text`. */
static const char *skip_list(const char *text)
{
    char open = *text, close = open == '<' ? '>' : ')';
    int depth = 0;
    do {
        size_t literal = literal_length(text);
        if (!literal)
            depth += (*text == open) - (*text == close);
        text += literal ? literal : 1;
    } while (*text && depth > 0);
    return text;
}

static char *abridge(const char *name, enum detail detail)
{
    GString *result = g_string_new(NULL);
    while (*name) {
        size_t literal = literal_length(name);
        bool is_list = !literal && detail < FULL &&
                       (*name == '<' || (*name == '(' && detail < WITH_PARAMETERS));
        const char *next = is_list ? skip_list(name) : name + MAX(literal, 1);
        if (!is_list || (detail != BARE && next - name == 2))
            g_string_append_len(result, name, next - name);
        else if (detail != BARE)
            g_string_append(result, *name == '<' ? "<…>" : "(…)");
        name = next;
    }
    static const char *const suffixes[] = {INLINED_SUFFIX, " const"};
    for (size_t i = 0; detail == BARE && i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(result->str, suffixes[i]))
            g_string_truncate(result, result->len - strlen(suffixes[i]));
    return g_string_free(result, FALSE);
}

char *labels_bare(const char *name)
{
    return abridge(name, BARE);
}

/* What a template such as std::thread's runs is named only in its arguments. */
static char *with_lambda(const char *label, const char *name)
{
    /* A match may start only where a word does, or the search would be quadratic. */
    static GRegex *lambda;
    if (!lambda)
        lambda = g_regex_new("(?<![\\w:~])[:~]*+([\\w:~]+)(?:\\([^()]*\\))?(?: const)?::"
                             "\\{lambda\\([^{}]*\\)(#\\d+)\\}",
                             0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!strstr(name, "{lambda") || !g_regex_match(lambda, name, 0, &match))
        return g_strdup(label);
    g_autofree char *owner = g_match_info_fetch(match, 1);
    g_autofree char *number = g_match_info_fetch(match, 2);
    return g_strdup_printf("%s for lambda%s of %s", label, number, owner);
}

/* Each way of labelling is tried on the functions that the one before left alike. */
static char *label_of(const Profile *profile, int index, const char *previous, int way, bool full)
{
    const struct function *function = profile_function(profile, index);
    if (function->is_region)
        return g_strdup(function->name);
    bool is_long = !full && strlen(function->name) > SHORT_ENOUGH;
    if (way < 2)
        return abridge(function->name, !is_long   ? FULL
                                       : way == 0 ? ELIDED
                                                  : WITH_PARAMETERS); // NOLINT
    if (way == 2)
        return with_lambda(previous, function->name);
    if (way == 3) {
        const char *module =
            function->module == NONE ? "?" : profile_module(profile, function->module)->name;
        g_autofree char *place = g_path_get_basename(function->file ? function->file : module);
        text_cut(place, LONGEST_PLACE);
        return g_strdup_printf("%s in %s", previous, place);
    }
    return g_strdup_printf("%s #%d", previous, profile_function_id(profile, index));
}

static GHashTable *new_counts(void)
{
    return g_hash_table_new(hash_text, g_str_equal);
}

/* The table borrows the label. */
static void count_label(GHashTable *counts, const char *label)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, label));
    g_hash_table_insert(counts, (char *)label, GINT_TO_POINTER(count + 1));
}

/* A region is marked as one wherever it is shown, so it is like no function. */
static GHashTable *count_labels(const Profile *profile, gpointer const *labels)
{
    GHashTable *counts = new_counts();
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (!profile_function(profile, i)->is_region)
            count_label(counts, labels[i]);
    return counts;
}

static bool is_shared(GHashTable *counts, const char *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, label)) > 1;
}

/* A longer label is taken only where it helps. Returns whether any were alike. */
static bool lengthen(const Profile *profile, gpointer *labels, int way, bool full)
{
    int count = profile_count(profile, functions);
    g_autoptr(GHashTable) before = count_labels(profile, labels);
    g_autofree gpointer *longer = g_new(gpointer, (gsize)count + 1);
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    bool has_alike = false;
    for (int i = 0; i < count; i++) {
        longer[i] =
            is_shared(before, labels[i]) ? label_of(profile, i, labels[i], way, full) : labels[i];
        has_alike |= longer[i] != labels[i];
    }
    if (!has_alike)
        return false;
    g_autoptr(GHashTable) after = count_labels(profile, longer);
    for (int i = 0; i < count; i++) {
        if (longer[i] == labels[i])
            continue;
        bool helps = !is_shared(after, longer[i]);
        g_ptr_array_add(unused, helps ? labels[i] : longer[i]);
        labels[i] = helps ? longer[i] : labels[i];
    }
    return true;
}

GPtrArray *labels_for(const Profile *profile, bool full)
{
    enum { WAYS = 5 };
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < profile_count(profile, functions); i++)
        g_ptr_array_add(labels, label_of(profile, i, NULL, 0, full));
    for (int way = 1; way < WAYS; way++)
        if (!lengthen(profile, labels->pdata, way, full))
            break;
    return labels;
}

/* Null unless the label starts with a scope. */
static const char *after_scope(const char *label)
{
    const char *end = label;
    while (g_ascii_isalnum(*end) || *end == '_')
        end++;
    end += g_str_has_prefix(end, "<…>") ? strlen("<…>") : 0;
    return end > label && g_str_has_prefix(end, "::") ? end + 2 : NULL;
}

static const char *from_last_scope(const char *label)
{
    for (const char *next; (next = after_scope(label)) && after_scope(next);)
        label = next;
    return label;
}

char *labels_fit(const char *label, size_t room)
{
    while (strlen(label) > room && after_scope(label))
        label = after_scope(label);
    char *fitted = g_strdup(label);
    text_cut(fitted, room);
    return fitted;
}

GPtrArray *labels_for_boxes(const GPtrArray *labels)
{
    g_autoptr(GHashTable) counts = new_counts();
    for (guint i = 0; i < labels->len; i++)
        count_label(counts, from_last_scope(labels->pdata[i]));
    GPtrArray *shorter = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < labels->len; i++) {
        const char *tail = from_last_scope(labels->pdata[i]);
        g_ptr_array_add(shorter, g_strdup(is_shared(counts, tail) ? labels->pdata[i] : tail));
    }
    return shorter;
}
