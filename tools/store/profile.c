#include "store/profile.h"

#include <math.h>
#include <string.h>

#include "base/search.h"
#include "base/text.h"

enum { MOST_NOTES_ALIKE = 20 };

const char *const wait_kind_names[DWELL_WAIT_KINDS] = {
    [DWELL_WAIT_OTHER] = "other", [DWELL_WAIT_CPU] = "cpu",
    [DWELL_WAIT_LOCK] = "lock",   [DWELL_WAIT_CONDITION] = "condition",
    [DWELL_WAIT_JOIN] = "join",   [DWELL_WAIT_SLEEP] = "sleep",
    [DWELL_WAIT_IO] = "io",       [DWELL_WAIT_CHILD] = "child",
    [DWELL_WAIT_PEER] = "peer",
};

Profile *profile_new(void)
{
    Profile *profile = g_new0(Profile, 1);
#define X(row, table) profile->table = g_array_new(FALSE, TRUE, sizeof(struct row));
    PROFILE_TABLES(X)
#undef X
    profile->strings = hash_text_table_new();
    profile->bytes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return profile;
}

void profile_free(Profile *profile)
{
#define X(row, table) g_array_unref(profile->table);
    PROFILE_TABLES(X)
#undef X
    g_hash_table_unref(profile->strings);
    g_ptr_array_unref(profile->bytes);
    g_free(profile);
}

int64_t profile_rank_of(const Profile *profile, int index)
{
    const struct thread *thread = profile_thread(profile, index);
    return thread->rank != UNKNOWN ? thread->rank : profile_process(profile, thread->process)->rank;
}

int profile_function_id(const Profile *profile, int function)
{
    int id = profile_function(profile, function)->whole_id;
    return id ? id : profile->absent_functions + function + 1;
}

char *profile_path(const Profile *profile, int context, const GPtrArray *names)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t size = 0; context != NONE && size <= TEXT_LONGEST;
         context = profile_context(profile, context)->parent) {
        int function = profile_context(profile, context)->function;
        const char *name =
            names ? names->pdata[function] : profile_function(profile, function)->name;
        g_ptr_array_add(parts, (char *)name);
        size += strlen(name) + 1;
    }
    if (context != NONE)
        g_ptr_array_add(parts, "…");
    GString *path = g_string_new(NULL);
    for (guint i = parts->len; i--;)
        g_string_append(g_string_append(path, parts->pdata[i]), i ? ";" : "");
    return g_string_free(path, FALSE);
}

/* NONE if there are only regions from there up. */
static int skip_regions(const Profile *profile, int context)
{
    while (context != NONE && (profile_context(profile, context)->flags & CONTEXT_REGION))
        context = profile_context(profile, context)->parent;
    return context;
}

int profile_host_of(const Profile *profile, int context)
{
    int host = skip_regions(profile, context);
    return host == NONE ? context : host;
}

int profile_function_of(const Profile *profile, int context)
{
    return profile_context(profile, profile_host_of(profile, context))->function;
}

int profile_caller_of(const Profile *profile, int context)
{
    int caller = skip_regions(profile, profile_context(profile, context)->parent);
    return caller == NONE ? NONE : profile_context(profile, caller)->function;
}

bool profile_is_listed(const struct function *function)
{
    return !function->is_region || function->costs.self.cpu_ns || function->costs.self.wait_ns;
}

int64_t profile_status(const Profile *profile)
{
    for (int i = 0; i < profile_count(profile, repetitions); i++)
        if (!profile_repetition(profile, i)->is_cut_short)
            return profile_repetition(profile, i)->status;
    return UNKNOWN;
}

int profile_find_counter(const Profile *profile, const char *name)
{
    g_autofree char *column = counters_column(name);
    for (int i = 0; i < profile_count(profile, counters); i++)
        if (strcmp(profile_counter(profile, i)->name, column) == 0)
            return i;
    return NONE;
}

bool profile_has_ratio(const Profile *profile, const struct ratio *ratio, int terms[2])
{
    return profile_count(profile, counters) > 1 &&
           (terms[0] = profile_find_counter(profile, ratio->numerator)) != NONE &&
           (terms[1] = profile_find_counter(profile, ratio->denominator)) != NONE;
}

struct place profile_place_of(const Profile *profile, const struct spot *spot)
{
    return spot->place == NONE ? (struct place){.module = NONE, .source = NONE, .inlining = NONE}
                               : *profile_place(profile, spot->place);
}

/* Each row starts with its parent's index. */
static bool is_deeper_than(const GArray *rows, int most)
{
    size_t size = g_array_get_element_size((GArray *)rows);
    g_autofree int *depths = g_new(int, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        int parent = *(const int *)(rows->data + i * size);
        if ((depths[i] = parent == NONE ? 1 : depths[parent] + 1) > most)
            return true;
    }
    return false;
}

bool profile_is_too_deep(const Profile *profile)
{
    return is_deeper_than(profile->contexts, PROFILE_DEEPEST) ||
           is_deeper_than(profile->inlinings, PROFILE_DEEPEST_INLINING);
}

int profile_compare_counts(gconstpointer a, gconstpointer b)
{
    const struct line_count *first = a, *second = b;
    return first->source != second->source ? first->source - second->source
                                           : first->line - second->line;
}

int profile_first_count(const Profile *profile, int source, int line)
{
    return (int)search_lower_bound(profile->line_counts, &(struct line_count){source, line, 0},
                                   profile_compare_counts);
}

int profile_find_count(const Profile *profile, int source, int line)
{
    int index = profile_first_count(profile, source, line);
    const struct line_count *found =
        index < profile_count(profile, line_counts) ? profile_line_count(profile, index) : NULL;
    return found && found->source == source && found->line == line ? index : NONE;
}

const char *profile_keep(Profile *profile, const char *text)
{
    if (!text)
        return NULL;
    size_t plain = text_plain_length(text);
    g_autofree char *printable = NULL;
    if (text[plain] || plain > TEXT_LONGEST) {
        text = printable = text_printable(text);
        text_cut(printable, TEXT_LONGEST);
    }
    char *kept = g_hash_table_lookup(profile->strings, text);
    if (!kept)
        g_hash_table_add(profile->strings, kept = g_strdup(text));
    return kept;
}

GBytes *profile_keep_bytes(Profile *profile, GBytes *bytes)
{
    g_ptr_array_add(profile->bytes, bytes);
    return bytes;
}

static void add_note_once(Profile *profile, const char *text, const char *format)
{
    struct note note = {profile_keep(profile, text), format};
    for (int i = 0; i < profile_count(profile, notes); i++)
        if (profile_note(profile, i)->text == note.text)
            return;
    profile_add_note(profile, note);
}

void profile_remark(Profile *profile, const char *format, ...)
{
    int alike = 0;
    for (int i = 0; i < profile_count(profile, notes); i++)
        alike += profile_note(profile, i)->format == format;
    if (alike == MOST_NOTES_ALIKE) {
        add_note_once(profile, "Further notes like these are left out.", NULL);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_note_once(profile, text, format);
}

/* A database from a stranger may hold any numbers. */
static int64_t add_saturating(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

void times_add(struct times *sum, struct times more)
{
    sum->cpu_ns = add_saturating(sum->cpu_ns, more.cpu_ns);
    sum->wait_ns = add_saturating(sum->wait_ns, more.wait_ns);
    for (int i = 0; i < MOST_COUNTERS; i++)
        sum->counts[i] =
            (int64_t)(((uint64_t)sum->counts[i] + (uint64_t)more.counts[i]) & INT64_MAX);
    double a = (double)sum->error_ns, b = (double)more.error_ns;
    if (more.error_ns)
        sum->error_ns = llround(fmin(sqrt(a * a + b * b), 0x1p62));
}

struct times times_exchange(const Profile *profile, struct times times)
{
    struct times exchanged = times;
    if (profile->metric) {
        exchanged.cpu_ns = times.counts[profile->metric - 1];
        exchanged.counts[profile->metric - 1] = times.cpu_ns;
    }
    return exchanged;
}

void calls_add(int64_t *sum, int64_t more)
{
    if (more != UNKNOWN)
        *sum = add_saturating(MAX(*sum, 0), more);
}

const char *profile_event_kind(const Profile *profile, const struct event *event)
{
    if (event->wait_kind)
        return "wait";
    return profile_context(profile, event->context)->flags & CONTEXT_REGION ? "region" : "call";
}
