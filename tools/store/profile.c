#include "store/profile.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { MOST_NOTES_ALIKE = 20 };

const char *const wait_kind_names[DWELL_WAIT_KINDS] = {
    [DWELL_WAIT_OTHER] = "other", [DWELL_WAIT_CPU] = "cpu",
    [DWELL_WAIT_LOCK] = "lock",   [DWELL_WAIT_CONDITION] = "condition",
    [DWELL_WAIT_JOIN] = "join",   [DWELL_WAIT_SLEEP] = "sleep",
    [DWELL_WAIT_IO] = "io",       [DWELL_WAIT_CHILD] = "child",
};

Profile *profile_new(void)
{
    Profile *profile = g_new0(Profile, 1);
#define X(row, table) profile->table = g_array_new(FALSE, TRUE, sizeof(struct row));
    PROFILE_TABLES(X)
#undef X
    profile->strings = hash_text_table_new();
    return profile;
}

void profile_free(Profile *profile)
{
#define X(row, table) g_array_unref(profile->table);
    PROFILE_TABLES(X)
#undef X
    g_hash_table_unref(profile->strings);
    g_free(profile);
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

const char *profile_keep(Profile *profile, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *printable = text_printable(text);
    text_cut(printable, TEXT_LONGEST);
    char *kept = g_hash_table_lookup(profile->strings, printable);
    if (!kept)
        g_hash_table_add(profile->strings, kept = g_strdup(printable));
    return kept;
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
    double a = (double)sum->error_ns, b = (double)more.error_ns;
    if (more.error_ns)
        sum->error_ns = llround(fmin(sqrt(a * a + b * b), 0x1p62));
}

void calls_add(int64_t *sum, int64_t more)
{
    if (more != UNKNOWN)
        *sum = add_saturating(MAX(*sum, 0), more);
}
