#include "store/profile.h"

#include <math.h>

#include "base/text.h"

Profile *profile_new(void)
{
    Profile *profile = g_new(Profile, 1);
#define X(row, table) profile->table = g_array_new(FALSE, TRUE, sizeof(struct row));
    PROFILE_TABLES(X)
#undef X
    profile->strings = g_string_chunk_new(65536);
    return profile;
}

void profile_free(Profile *profile)
{
#define X(row, table) g_array_unref(profile->table);
    PROFILE_TABLES(X)
#undef X
    g_string_chunk_free(profile->strings);
    g_free(profile);
}

const char *profile_keep(Profile *profile, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *printable = text_printable(text);
    return g_string_chunk_insert_const(profile->strings, printable);
}

void profile_remark(Profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct note note = {profile_keep(profile, text)};
    for (int i = 0; i < profile_count(profile, notes); i++)
        if (profile_note(profile, i)->text == note.text)
            return;
    profile_add_note(profile, note);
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
        sum->error_ns = llround(sqrt(a * a + b * b));
}

void calls_add(int64_t *sum, int64_t more)
{
    if (more != UNKNOWN)
        *sum = add_saturating(MAX(*sum, 0), more);
}
